//! The mode with footprints: against a model that knows everything, and against cheaters.

mod cheats;
mod mixing;
mod model;

use alloy::sol_types::SolValue;
use fogbound::game::Move;
use fogbound::world::Tracks;
use fogbound::world::tracks::{Phase, State};
use fogbound_circuits::world::Step;

use super::expedition::Expedition;

type Game = Expedition<Tracks>;

fn state(game: &Game) -> State {
    State::abi_decode(&game.round.state).unwrap()
}

/// The others' anonymous answers by seat, with zeros for their proofs.
fn unproved_answers(game: &mut Game) -> Vec<Vec<u8>> {
    assert_eq!(state(game).phase, Phase::Gather);
    let others = state(game).others();
    others.iter().map(|seat| [game.draft(seat, Step::Stay).words, vec![0; 256]].concat()).collect()
}

fn bring(game: &mut Game, answers: &[Vec<u8>]) {
    let batch = Move { data: answers.concat().into(), secret: Vec::new() };
    game.advance(vec![(state(game).mover, batch)]);
}
