//! What a round shows to everybody: moves, escapes and shifts.

use anyhow::Result;
use fogbound_core::arena::{Played, Seats};

use super::state::{Phase, State, StrideMove};
use crate::world::event::EventKind;
use crate::world::race::{decode, move_of};
use crate::world::view::Progress;

pub fn follow(progress: &mut Progress, played: &Played) -> Result<()> {
    let State { race, period, phase, .. } = decode(&played.round.state)?;
    let is_cut_off = played.moves.is_empty();
    let living = Seats(race.live & !played.dropped.0);
    let is_due = phase == Phase::Answer && period != 0 && race.moves % period == 0;
    if living.iter().count() > 1 && (!played.dropped.is_empty() || (is_due && !is_cut_off)) {
        progress.era += 1;
        progress.note(played, EventKind::Shifted);
    }
    let strides_next = phase == if is_cut_off { Phase::Stride } else { Phase::Answer };
    progress.choosing = if strides_next && race.moves < race.limit { living } else { Seats(0) };
    if is_cut_off || phase != Phase::Stride {
        return Ok(());
    }
    for seat in living.iter() {
        let StrideMove { news, .. } = decode(move_of(played, seat)?)?;
        if news.foundLastKey {
            progress.note_keys(played, seat, true);
        }
        if news.escaped {
            progress.note_escape(played, seat);
        }
    }
    if progress.escaped.is_empty() && race.moves == race.limit {
        progress.note(played, EventKind::TimeRanOut);
    } else if progress.escaped.is_empty() {
        progress.moves += 1;
        progress.note(played, EventKind::AllMoved(progress.moves));
    }
    Ok(())
}
