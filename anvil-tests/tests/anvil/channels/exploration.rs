//! Seeded walks through the channel's state machine: one honest driver, cheaters that do anything
//! that they can think of, a relay with faults, crashes, lost journals, and a node that is sometimes away.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use alloy::sol_types::{SolError, SolValue};
use anyhow::{Context, Result, ensure};
use fogbound::arena::{IArena, Round, Seats};
use fogbound::chain::Chain;
use pollster::FutureExt;
use rand::Rng;
use rand::seq::SliceRandom;

use super::channel_match::{ChannelMatch, Flaw, in_a_channel};
use super::cheaters::Cheaters;
use super::faulty_relay::Faults;
use crate::support::CLOCK;

/// How often each thing came about, to show that the walks go somewhere.
type Coverage = BTreeMap<String, usize>;

fn walk(seed: u64, flaw: Option<Flaw>, coverage: &mut Coverage) -> Result<()> {
    let seats = [2, 2, 3, 4][seed as usize % 4];
    let own = (seed / 4 % u64::from(seats)) as u8;
    let reserve = [0, 0, 100, CLOCK][seed as usize / 16 % 4];
    let stakes = in_a_channel(seats, reserve);
    let game = &mut ChannelMatch::on_terms(stakes, Seats::only(own), 5, seed, flaw);
    let mut cheaters = Cheaters::of(game);
    if game.rng.gen_bool(0.3) {
        game.relay.state().faults = Faults { drops: 0.2, repeats: 0.2, delays: 0.3, floods: 0 };
    }
    // Each walk weighs the actions anew, so that some go deep before they turn hostile.
    let weights: Vec<u32> = (0..18).map(|_| game.rng.gen_range(0..4u32).pow(2)).collect();
    let fairness = game.rng.gen_range(10..80);
    let losses = u32::from(seed % 5 == 4) * 4;
    let actions: Vec<(usize, u32)> =
        (0..).zip(weights).chain([(18, fairness), (19, 25), (20, losses)]).collect();
    for _ in 0..120 {
        let (action, _) = *actions.choose_weighted(&mut game.rng, |action| action.1)?;
        if let Some(outcome) = act(game, &mut cheaters, own, action) {
            *coverage.entry(outcome.to_owned()).or_default() += 1;
        }
        game.choosing = game.rng.gen_bool(0.8);
        if game.rng.gen_bool(0.7) {
            game.step(own);
        }
        cheaters.catch_up(game);
        if game.on_chain().ending.is_some() {
            break;
        }
    }
    let record = game.check_outcome()?;
    ensure!(!record.resigned.has(own), "the honest seat was made to resign");
    for action in &game.actions {
        *coverage.entry(format!("honest {action:?}")).or_default() += 1;
    }
    Ok(())
}

/// Does one thing, and names it if the Arena took it.
fn act(
    game: &mut ChannelMatch,
    cheaters: &mut Cheaters,
    own: u8,
    action: usize,
) -> Option<&'static str> {
    let newest = cheaters.newest();
    let card = game.rng.r#gen::<u8>();
    let seat = *cheaters.among(cheaters.seats).choose(&mut game.rng)?;
    let any = cheaters.states.choose(&mut game.rng)?.clone();
    match action {
        0 => game.relay.send(&cheaters.sign_move(seat, &[card % 3 * 127])),
        1 => game.relay.send(&cheaters.sign_move(seat, &[card; 2])),
        2 => {
            let next = cheaters.successors(game).choose(&mut game.rng)?.clone();
            game.relay.send(&cheaters.sign_state(newest.epoch, &next, seat));
        }
        3 => return cheaters.show(game, &any).then_some("any state shown"),
        4 => return cheaters.show(game, &newest).then_some("newest state shown"),
        5 => {
            let shares: Vec<u32> =
                (0..game.invitation.terms.seats()).map(|at| (at == seat).into()).collect();
            let won = Round { owing: Seats(0), state: shares.abi_encode().into(), ..newest.state };
            // The newest state may be the end of a game that this seat has really won.
            let outcome =
                if won.pack() == newest.state.pack() { "true win shown" } else { "forgery" };
            return cheaters
                .show(game, &cheaters.signed(game, newest.epoch, won).0)
                .then_some(outcome);
        }
        6 if card < 64 => return Cheaters::resign(game, seat).then_some("resigned"),
        7 if card < 128 => game.relay.send(&cheaters.resignation(
            seat,
            [seat, own][usize::from(card % 2)],
            card < 64,
        )),
        8 => {
            return cheaters
                .concede(game, [seat, own][usize::from(card % 2)])
                .then_some("conceded");
        }
        9 => return cheaters.reopen(game).then_some("reopened"),
        10 => game.restart(own),
        11 => cheaters.enforce_deadlines(game),
        12 => cheaters.move_and_withhold(game),
        13 => {
            // The last word in a dispute, just before the window closes.
            let window = game.on_chain().window?;
            game.run_for(0);
            let left = window.saturating_sub(game.node.chain.now().block_on().ok()?);
            game.wait(left as u32);
            let shown = cheaters.show(game, if card < 128 { &any } else { &newest });
            game.wait(1);
            cheaters.enforce_deadlines(game);
            return shown.then_some("state shown at the last moment");
        }
        14 => return Cheaters::confirm(game, seat).then_some("confirmed"),
        15 => return Cheaters::send_move(game, seat, &[card; 2]).then_some("false move"),
        16 => return Cheaters::challenge(game, seat).then_some("false challenge"),
        17 if card < 192 => return Cheaters::justify(game, seat).then_some("justified"),
        17 => return Cheaters::justify_and_resign(game, seat).then_some("justified and resigned"),
        18 if game.on_chain().is_in_channel() => cheaters.play(game, 1),
        18 => {
            cheaters.offer_return(game);
            game.step(own);
            for seat in cheaters.among(cheaters.seats) {
                Cheaters::move_on_chain(game, seat, card);
            }
        }
        19 => {
            // The honest seat is promised only that it can act once in each clock period.
            game.choosing = true;
            game.run_for(50);
            game.node.is_down.store(card < 64, Ordering::Relaxed);
            let seconds = game.rng.gen_range(0..CLOCK * 2 / 3);
            game.wait(seconds);
            cheaters.play(game, usize::from(card < 64));
            cheaters.enforce_deadlines(game);
            game.node.is_down.store(false, Ordering::Relaxed);
            game.run_for(50);
        }
        20 => {
            game.rebuild(own);
            return Some("rebuilt");
        }
        _ => {}
    }
    None
}

fn explore(seeds: u64) {
    let mut coverage = Coverage::new();
    for seed in 0..seeds {
        walk(seed, None, &mut coverage).with_context(|| format!("seed {seed}")).unwrap();
    }
    println!("{coverage:#?}");
    let honest = [
        "Settle",
        "Dispute",
        "Answer",
        "Close",
        "Return",
        "Move",
        "Advance",
        "Slash",
        "Confirm",
        "Challenge",
        "Justify",
    ];
    let hostile = [
        "any state shown",
        "state shown at the last moment",
        "resigned",
        "reopened",
        "confirmed",
        "false move",
        "false challenge",
        "rebuilt",
    ];
    for outcome in
        honest.map(|action| format!("honest {action}")).into_iter().chain(hostile.map(String::from))
    {
        assert!(coverage.contains_key(&outcome), "no walk came to this: {outcome}");
    }
    assert!(!coverage.contains_key("forgery"));
}

#[test]
fn no_walk_leaves_the_honest_seat_worse_off() {
    explore(300);
}

#[test]
#[ignore = "long"]
fn none_of_ten_thousand_walks_leaves_the_honest_seat_worse_off() {
    explore(10_000);
}

#[test]
fn the_walks_find_each_planted_flaw() {
    let flaws = [
        (Flaw::ArenaSkips(IArena::NotLater::SELECTOR), "a move was rewound"),
        (Flaw::ArenaSkips(IArena::BadSignature::SELECTOR), "and not"),
        (Flaw::ClientAnswersNoDispute, "a move was rewound"),
        (Flaw::ClientJournalsNothing, "a seat said two things"),
    ];
    for (flaw, harm) in flaws {
        let finds = |&seed: &u64| {
            let verdict = walk(seed, Some(flaw), &mut Coverage::new());
            verdict.is_err_and(|error| error.to_string().contains(harm))
        };
        let seed = (0..300).find(finds).unwrap_or_else(|| panic!("{flaw:?} goes unnoticed"));
        println!("{flaw:?} is found at seed {seed}");
    }
}
