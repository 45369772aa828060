//! Reads and plays the rounds that only this mode has.

use alloy::sol_types::SolValue;
use fogbound::game::Move;
use fogbound::world::Tracks;
use fogbound::world::tracks::{Phase, State};
use fogbound_circuits::world::Step;

use crate::world::harness::{Harness, PROOF_BYTES};

pub type Game = Harness<Tracks>;

pub fn state(game: &Game) -> State {
    State::abi_decode(&game.round.state).unwrap()
}

/// The others' anonymous answers by seat, with zeros for their proofs.
pub fn unproved_answers(game: &mut Game) -> Vec<Vec<u8>> {
    assert_eq!(state(game).phase, Phase::Gather);
    let others = state(game).others();
    others
        .iter()
        .map(|seat| [game.draft(seat, Step::Stay).words, vec![0; PROOF_BYTES]].concat())
        .collect()
}

/// Closes a gathering round with these answers as the mover's batch.
pub fn bring(game: &mut Game, answers: &[Vec<u8>]) {
    let batch = Move { data: answers.concat().into(), secret: Vec::new() };
    game.advance(vec![(state(game).mover, batch)]);
}
