//! A move's secret travels sealed, so its length must tell nothing of the choice.

use std::collections::BTreeSet;
use std::sync::Arc;

use alloy::primitives::Bytes;
use fogbound::battleship::{self, Battleship};
use fogbound::chain::development_wallet;
use fogbound::game::{Bot, Playable, Player, Programmable, Tools};
use fogbound::hangman::{self, Hangman, Legs, Role, WordList};
use fogbound::world::{Mode, Open, Traceless, Tracks, World};
use fogbound::{Client, Deployment, Driver, Journal, StepResult, clock};
use fogbound_circuits::battleship::FleetKind;
use pollster::FutureExt;

use crate::support::{funded_chain, keys, rng, stakes};
use crate::world::harness::{Harness, terms};

/// The lengths of the secrets of some of the choices that the seat has now.
fn lengths_of_choices<G: Programmable>(driver: &Driver<G>) -> BTreeSet<usize> {
    let round = &driver.record().current.as_ref().unwrap().round;
    let player = driver.player().unwrap();
    let choices = match player.forced_choice() {
        Some(forced) => vec![forced],
        None => {
            // The end of the list has both of hangman's kinds of guess.
            let listed = G::choices(player.view(), &mut rng(0)).into_iter().rev().take(6);
            listed.map(|choice| G::read_choice(player.view(), choice).unwrap()).collect()
        }
    };
    let length = |choice| {
        let made = player.make_move(round, choice, &mut Tools::new(&keys::<G>(), &mut rng(1)));
        made.unwrap().secret.len()
    };
    choices.into_iter().map(length).collect()
}

/// The length of the secret in each of the first rounds of a game whose two seats take turns.
fn lengths<G: Playable + Programmable>(config: Bytes, words: Bytes, rounds: usize) -> Vec<usize> {
    let chain = funded_chain(clock::system());
    let deployment =
        Deployment::create(&chain, &development_wallet(0), keys::<G>().game()).unwrap();
    let [host, guest] = [0, 1].map(|seat| {
        let journal = Arc::new(Journal::in_memory().unwrap());
        let wallet = development_wallet(seat);
        let client = Client::new(chain.clone(), deployment.clone(), keys::<G>(), journal, wallet);
        client.block_on().unwrap().with_attachment(words.clone())
    });
    let host: Driver<G> = host.host(stakes(), 2, config).block_on().unwrap();
    let guest = guest.join(host.invitation().clone()).block_on().unwrap();
    let mut drivers = [host, guest];
    let mut bot = G::Bot::new(rng(2));

    let play = |round: usize| {
        let driver = &mut drivers[round % 2];
        driver.refresh().block_on().unwrap();
        let lengths = lengths_of_choices(driver);
        assert_eq!(lengths.len(), 1, "round {round}: {lengths:?}");
        let step = driver.step(|view| Some(bot.choose(view))).block_on().unwrap();
        assert!(matches!(step, StepResult::Sent(_)), "{step:?}");
        lengths.into_iter().sum()
    };
    (0..rounds).map(play).collect()
}

#[test]
fn battleships_secrets_have_one_length_in_each_round() {
    let config = battleship::config(FleetKind::Classic);
    assert_eq!(lengths::<Battleship>(config, Bytes::new(), 4), [73, 73, 32, 32]);
}

#[test]
fn hangmans_secrets_have_one_length_in_each_round() {
    // The length gives each of these words away, so a leg has three rounds.
    let words = WordList::parse(b"fog\nbanana\nuncopyrightables").unwrap().attachment();
    let config = hangman::config(Role::Setter, Legs::Two, &words).unwrap();
    assert_eq!(lengths::<Hangman>(config, words, 6), [48, 0, 0, 48, 0, 0]);
}

/// The longest secret of a short race, in which each step of each round is drafted.
fn longest_in_the_world<M: Mode>() -> usize {
    let mut game = Harness::<M>::start(terms(2, 6), 0);
    let mut longest = 0;
    while game.shares.is_none() {
        for seat in game.round.owing.iter() {
            let length = game.bot_draft(seat).secret.len();
            longest = longest.max(length);
            let view = game.view(seat).clone();
            let listed = World::<M>::choices(&view, &mut rng(0));
            for choice in if game.chooses(seat) { listed } else { Vec::new() } {
                let step = World::<M>::read_choice(&view, choice).unwrap().step(&view).unwrap();
                assert_eq!(game.draft(seat, step).secret.len(), length, "{step:?}");
            }
        }
        game.play(Harness::bot_draft);
    }
    longest
}

#[test]
fn the_worlds_secrets_have_one_length_in_each_round() {
    assert_eq!(longest_in_the_world::<Open>(), 63);
    assert_eq!(longest_in_the_world::<Traceless>(), 95);
    assert_eq!(longest_in_the_world::<Tracks>(), 125);
}
