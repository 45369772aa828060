//! What a round shows to everybody: whose turn it was, and how it was answered.

use anyhow::Result;
use fogbound_core::arena::{Played, Seats};

use super::state::{ArriveMove, Phase, State};
use crate::world::event::EventKind;
use crate::world::race::{decode, move_of};
use crate::world::view::Progress;

pub fn follow(progress: &mut Progress, played: &Played) -> Result<()> {
    let State { race, phase, mover, .. } = decode(&played.round.state)?;
    if phase != Phase::Enrol && played.dropped.has(mover) {
        progress.end_turn(played, &race, mover, false);
        return Ok(());
    }
    if played.moves.is_empty() {
        return Ok(());
    }
    match phase {
        Phase::Enrol => progress.choosing = Seats(race.live).iter().take(1).collect(),
        Phase::Step => {
            progress.choosing = Seats(0);
            progress.note(played, EventKind::Moved(mover));
        }
        Phase::Gather => {
            let is_short = move_of(played, mover)?.is_empty();
            progress.by_name = Some(is_short);
            if is_short {
                progress.note(played, EventKind::ByName(mover));
            }
        }
        Phase::Answer => progress.by_name = Some(true),
        _ => {
            let ArriveMove { news, .. } = decode(move_of(played, mover)?)?;
            if news.foundLastKey {
                progress.note_keys(played, mover, true);
            }
            progress.end_turn(played, &race, mover, news.escaped);
        }
    }
    Ok(())
}
