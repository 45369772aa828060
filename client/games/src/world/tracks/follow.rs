//! What a round shows to everybody: whose turn it was, and how it was answered.

use anyhow::Result;

use super::{ArriveMove, Phase, State};
use crate::arena::{Played, Seats};
use crate::world::race::{decode, move_of};
use crate::world::{Deed, Progress};

pub fn follow(progress: &mut Progress, played: &Played) -> Result<()> {
    let State { race, phase, mover, .. } = decode(&played.round.state)?;
    match phase {
        Phase::Enrol if !played.moves.is_empty() => {
            progress.choosing = Seats(race.live).iter().take(1).collect()
        }
        Phase::Enrol => {}
        _ if played.dropped.has(mover) => progress.end_turn(played, &race, mover, false),
        _ if played.moves.is_empty() => {}
        Phase::Step => {
            progress.choosing = Seats(0);
            progress.note(played, Deed::Moved(mover));
        }
        Phase::Gather => {
            let is_short = move_of(played, mover)?.is_empty();
            progress.by_name = Some(is_short);
            if is_short {
                progress.note(played, Deed::ByName(mover));
            }
        }
        Phase::Answer => progress.by_name = Some(true),
        _ => {
            let escaped = decode::<ArriveMove>(move_of(played, mover)?)?.escaped;
            progress.end_turn(played, &race, mover, escaped);
        }
    }
    Ok(())
}
