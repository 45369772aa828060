//! What a round shows to everybody: who went where, and whose turn is next.

use anyhow::Result;
use fogbound_circuits::world::{Position, Step};
use fogbound_core::arena::{Played, Seats};

use super::state::{Phase, SettleMove, State, WalkMove};
use crate::world::event::EventKind;
use crate::world::race::{News, decode, move_of};
use crate::world::view::Progress;

pub fn follow(progress: &mut Progress, played: &Played) -> Result<()> {
    let state: State = decode(&played.round.state)?;
    let mover = state.mover;
    if state.phase != Phase::Enrol && played.dropped.has(mover) {
        progress.end_turn(played, &state.race, mover, false);
        return Ok(());
    }
    if played.moves.is_empty() {
        return Ok(());
    }
    let news = match state.phase {
        Phase::Enrol => {
            let living = Seats(state.race.live).without(played.dropped);
            progress.positions = living.iter().map(|seat| (seat, Position::start(seat))).collect();
            progress.choosing = living.iter().take(1).collect();
            return Ok(());
        }
        Phase::Settle => decode::<SettleMove>(move_of(played, mover)?)?.news,
        Phase::Walk => {
            let (step, position) = state.step(played)?;
            progress.note(played, EventKind::Stepped(mover, step, position));
            progress.positions.insert(mover, position);
            progress.choosing = Seats(0);
            if progress.trails.insert((position, mover)) && !position.is_hall() {
                return Ok(());
            }
            if step == Step::Hall {
                progress.note_keys(played, mover, false);
            }
            match step {
                Step::Walk(_) => decode::<WalkMove>(move_of(played, mover)?)?.news,
                Step::Stay | Step::Hall => News::default(),
            }
        }
        _ => return Ok(()),
    };
    if news.foundLastKey {
        progress.note_keys(played, mover, true);
    }
    progress.end_turn(played, &state.race, mover, news.escaped);
    Ok(())
}
