//! The hidden world's Rules take each kind of move in one length alone, and read nothing past it.

use fogbound::world::{Mode, Open, Traceless, Tracks};

use super::harness::{Harness, PROOF_BYTES, terms};
use crate::support::error;

fn other_lengths_are_malformed<M: Mode>() {
    let mut game = Harness::<M>::start(terms(2, 9), 0);
    for _ in 0..8 {
        let seat = game.round.owing.iter().next().unwrap();
        let draft = game.bot_draft(seat);
        let mut data = draft.words;
        let length = data.len() + PROOF_BYTES * draft.statements.len();
        for tried in [length, length + 1, length + PROOF_BYTES, length - 1, 1] {
            data.resize(tried, 0);
            let is_malformed = game.verdict(seat, &data) == error("MalformedMove");
            assert_eq!(is_malformed, tried != length, "round {}, {tried} bytes", game.round.number);
        }
        game.play(Harness::bot_draft);
    }
}

#[test]
fn a_move_of_another_length_is_malformed_in_the_open_mode() {
    other_lengths_are_malformed::<Open>();
}

#[test]
fn a_move_of_another_length_is_malformed_in_the_traceless_mode() {
    other_lengths_are_malformed::<Traceless>();
}

#[test]
fn a_move_of_another_length_is_malformed_in_the_tracks_mode() {
    other_lengths_are_malformed::<Tracks>();
}
