//! The paths that explorers show after the end, and what a spectator sees.

use alloy::primitives::{B256, Bytes};
use fogbound::game::{Game, History, Player, Programmable, ShownSecrets};
use fogbound::world::{EventKind, Mode, Open, ShownPath, Traceless, Tracks, World, WorldScreen};
use fogbound_circuits::world::Position;
use rand::Rng;

use super::harness::{Harness, terms};
use super::interfaces::draw;
use crate::support::rng;

const MOVES: u16 = 6;

fn finished<M: Mode>(seed: u64) -> Harness<M> {
    let mut game = Harness::<M>::start(terms(2, MOVES), seed);
    game.until(|_| false);
    game
}

fn history<'a, M: Mode>(game: &'a Harness<M>, names: &'a [String]) -> History<'a> {
    const CONFIG: [u8; 2] = MOVES.to_be_bytes();
    History { context: B256::ZERO, config: &CONFIG, names, played: &game.played }
}

fn only_the_true_path_is_shown<M: Mode>() {
    let game = finished::<M>(0);
    let names = ["You", "Ada"].map(String::from);
    let history = history(&game, &names);
    let secrets = game.players[1].reveal(&mut rng(0)).unwrap();
    let check = |seat, secrets: &[u8]| {
        let mut view = game.view(0).clone();
        let sentence = World::<M>::check_secrets(history, seat, secrets, Some(&mut view));
        sentence.map(|sentence| (sentence, view)).map_err(|error| error.to_string())
    };

    let (sentence, view) = check(1, &secrets).unwrap();
    let rival = game.view(1);
    let events = rival.events.iter().chain(&rival.progress.events);
    let steps = events.filter_map(|event| match event.kind {
        EventKind::Stepped(1, _, to) => Some(to),
        _ => None,
    });
    let path = &view.progress.paths[&1];
    assert_eq!(path.steps, Vec::from_iter([Position::start(1)].into_iter().chain(steps)));
    assert_eq!(path.steps.len(), usize::from(MOVES) + 1);
    let outside = rival.rooms.iter().filter(|(position, _)| !position.is_hall());
    assert!(outside.clone().all(|(position, seen)| path.rooms[position] == seen.room));
    assert!(sentence.starts_with(&format!("Ada saw {} rooms", outside.count())), "{sentence}");
    assert_eq!(World::<M>::json_view(&view).shown_paths[0].steps.len(), path.steps.len());
    let drawn = draw(&mut WorldScreen::default(), &view);
    assert!(
        drawn.contains("The path of rival 1") && drawn.contains(['↑', '→', '↓', '←']),
        "{drawn}"
    );

    // A record that lacks the last visit gives the path up to there.
    let last = game.players[1].secrets().visits().pop().unwrap().0;
    let shorter = ShownPath::check::<M>(&game.played[..last as usize - 1], 1, &secrets).unwrap();
    assert!(path.steps.starts_with(&shorter.steps));

    // A cheater leaves a visit out, reorders two, or shows the path of another seat or match.
    let visits: Vec<Bytes> = alloy_rlp::decode_exact(&secrets[1..]).unwrap();
    let with = |visits: Vec<Bytes>| [vec![secrets[0]], alloy_rlp::encode(visits)].concat();
    assert!(check(1, &with(visits[1..].to_vec())).unwrap_err().contains("the record has"));
    let mut swapped = visits.clone();
    swapped.swap(1, 2);
    assert!(check(1, &with(swapped)).unwrap_err().contains("the path is false"));
    assert!(check(0, &secrets).is_err() && check(2, &secrets).is_err() && check(1, &[]).is_err());
    assert!(check(1, &finished::<M>(1).players[1].reveal(&mut rng(0)).unwrap()).is_err());
    let rng = &mut rng(1);
    for _ in 0..16 {
        let mut forged = secrets.clone();
        forged[rng.gen_range(0..secrets.len())] ^= 1 << rng.gen_range(0..8);
        assert!(check(1, &forged).map_or(true, |(_, view)| view.progress.paths[&1] == *path));
    }
}

#[test]
fn a_whole_true_path_is_shown_and_no_other() {
    only_the_true_path_is_shown::<Traceless>();
    only_the_true_path_is_shown::<Open>();
    only_the_true_path_is_shown::<Tracks>();
}

/// What a spectator sees before and after seat 1 shows its path.
fn pictures<M: Mode>() -> [String; 2] {
    let game = finished::<M>(0);
    let names = ["Ada", "Bo"].map(String::from);
    let shown = ShownSecrets::from([(1, game.players[1].reveal(&mut rng(0)).unwrap().into())]);
    [ShownSecrets::new(), shown].map(|shown| {
        World::<M>::public_board(history(&game, &names), None, &shown).unwrap().unwrap().picture
    })
}

#[test]
fn a_spectator_sees_explorers_only_in_the_open_mode_and_paths_once_they_are_shown() {
    let [before, after] = pictures::<Traceless>();
    assert_eq!(before, "6 of 6 moves\n0 Ada: unseen\n1 Bo: unseen");
    assert!(
        after.contains("The path of seat 1") && after.contains(['↑', '→', '↓', '←']),
        "{after}"
    );
    let [before, _] = pictures::<Open>();
    assert!(before.contains("1 Bo: at ") && before.contains('•'), "{before}");
    assert!(!before.contains(['"', '^', '~']), "{before}");
}
