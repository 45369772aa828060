//! The world's terms, and what a spectator is told.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use alloy::primitives::Bytes;
use anyhow::{Result, ensure};
use fogbound_core::arena::Played;

use super::mode::Mode;
use super::race::Terms;
use super::view::Progress;

/// The game of the hidden world, in the mode `M`.
pub struct World<M>(PhantomData<M>);

/// One line about the game.
pub const ABOUT: &str = "Race through a dungeon that nobody built and nobody knows";
/// The numbers of seats that a match can have.
pub const SEATS: RangeInclusive<u8> = 2..=4;
/// The limits on moves that a match can have, and the numbers of moves between its shifts.
pub const MOVES: RangeInclusive<u16> = 1..=1000;
/// The limit on moves of a match whose host names none.
pub const USUAL_MOVES: u16 = 160;

/// Makes the config of a match on these terms. It fails if they ask for shifts in a mode that has none.
pub fn config<M: Mode>(terms: Terms) -> Result<Bytes> {
    ensure!(M::SHIFTS || terms.period == 0, "the dungeon does not shift in the {} mode", M::LABEL);
    Ok(terms.encode(M::SHIFTS))
}

/// Names the game and its terms in a few words, for a config that its Rules accept.
pub fn describe<M: Mode>(config: &[u8]) -> String {
    let Terms { limit, period } = Terms::decode(config);
    let shifts = if period == 0 { String::new() } else { format!(" and a shift every {period}") };
    format!("{} with {limit} moves each{shifts},", M::NAME)
}

/// The most gas that one seat can need in a match with this many seats and this limit on moves.
pub const fn most_gas<M: Mode>(seats: u8, limit: u16) -> u64 {
    // Three more moves cover the start, the last claim, and asking again after deaths.
    let moves = limit as u64 + 3;
    let rivals = (seats as u64).saturating_sub(1);
    moves * (M::MOVE_GAS + rivals * M::RIVAL_GAS) + 1_000_000
}

/// The most rounds in which one seat can owe a move, in a match with this many seats and this limit on moves.
pub fn most_turns<M: Mode>(seats: u8, limit: u16) -> u32 {
    let [own, rival] = M::TURNS;
    let rivals = u32::from(seats).saturating_sub(1);
    // One more is the enrolment or the last claim, and each death can have a move made again.
    u32::from(limit) * (own + rivals * rival) + 1 + rivals
}

/// Tells a spectator what these rounds show. `names` has a name for each seat.
///
/// No one key opens a world. An explorer shares rooms by choice, with [`show_rooms`](super::show_rooms).
pub fn commentary<M: Mode>(played: &[Played], names: &[String]) -> Result<Vec<String>> {
    let mut progress = Progress::default();
    for round in played {
        progress.observe::<M>(round)?;
    }
    Ok(progress.events.iter().map(|event| event.tell(names)).collect())
}
