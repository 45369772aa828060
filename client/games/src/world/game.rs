//! The world's terms.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use alloy::primitives::Bytes;
use anyhow::{Result, ensure};

use super::mode::Mode;
use super::race::Terms;

/// The game of the hidden world, in the mode `M`.
pub struct World<M>(PhantomData<M>);

/// One line about the game.
pub const ABOUT: &str = "Race through a dungeon that nobody built and nobody knows";
/// The rules for a newcomer.
pub(super) const HOW_TO_PLAY: &str = "\
This is a race. The first to stand on an exit ⌂ with the moss, ember and tide keys ♦ wins. If the moves run out, all share the pot.
Keys and exits lie only in shrines ○. Half of them hold a key, one in eight an exit, and the rest are empty ×. A key stays there for others too.
A shrine's key is that of its floor: \" moss, ^ ember or ~ tide. Each block of 2 by 2 rooms has one floor, so a room beside a shrine can tell you which.
A locked door M, E or T needs the key with that initial, and keys are not used up. You can always return to the hall, but that costs all your keys.
You @ see only the rooms that you stand in, with fog ░ behind their doors, and hear when a rival finds the last key.";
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
