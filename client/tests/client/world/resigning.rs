//! What it costs an explorer to resign.

use fogbound::world::{Mode, Open, Traceless, Tracks};

use super::harness::{Harness, terms};
use crate::support::{assert_in_order, fog};

/// A death redraws some of the dungeon, which allies must not get for free.
fn all_are_flagged_until_only_two_live<M: Mode>() {
    let mut game = Harness::<M>::start(terms(4, 30), 0);
    for dying in [3, 1] {
        for _ in 0..12 {
            assert_eq!(game.round.flagged, game.round.live, "round {}", game.round.number);
            game.play(Harness::bot_draft);
        }
        game.kill(dying);
    }
    assert!(game.until(|game| game.round.flagged.is_empty()));
}

#[test]
fn with_three_alive_resigning_costs_the_bond_in_every_round_of_every_mode() {
    all_are_flagged_until_only_two_live::<Open>();
    all_are_flagged_until_only_two_live::<Traceless>();
    all_are_flagged_until_only_two_live::<Tracks>();
}

#[test]
fn a_person_is_warned_before_resigning_costs_the_bond() {
    const WARNING: &str = "Resigning now would cost your bond";
    let play =
        |players| fog(&format!("play world --mode open --players {players}"), Some(b"resign\n"));
    assert_in_order(&play(3).out, &[WARNING, "You resigned."]);
    assert!(!play(2).out.contains(WARNING));
}
