//! What somebody without a seat is shown.

use anyhow::Result;
use fogbound_core::arena::Played;
use fogbound_core::game::{History, PublicBoard, ShownSecrets};

use super::json::PublicWorld;
use super::map::Map;
use super::mode::Mode;
use super::path::ShownPath;
use super::race::Terms;
use super::view::Progress;

/// The most columns of a spectator's picture.
const WIDTH: i32 = 80;

/// Tells a spectator what these rounds show. `names` has a name for each seat.
///
/// No one key opens a world. An explorer shares rooms by choice, with [`show_rooms`](super::show_rooms).
pub fn commentary<M: Mode>(played: &[Played], names: &[String]) -> Result<Vec<String>> {
    Ok(Progress::of::<M>(played)?.events.iter().map(|event| event.tell(names)).collect())
}

/// Draws the standings, the explorers where the mode shows them, and each path that has been shown.
pub(super) fn board<M: Mode>(history: History<'_>, shown: &ShownSecrets) -> Result<PublicBoard> {
    let mut progress = Progress::of::<M>(history.played)?;
    for (&seat, secrets) in shown {
        progress.paths.insert(seat, ShownPath::check::<M>(history.played, seat, secrets)?);
    }
    let terms = Terms::decode(history.config);
    let mut lines = vec![format!("{} of {} moves", progress.moves, terms.limit)];
    let standing = |(seat, name)| format!("{seat} {name}: {}", progress.standing(seat));
    lines.extend((0..).zip(history.names).map(standing));
    if progress.paths.is_empty() && !progress.positions.is_empty() {
        lines.push(Map::of_explorers(&progress).text_within(WIDTH));
    }
    for (&seat, path) in &progress.paths {
        lines.push(format!("The path of seat {seat}:"));
        lines.push(Map::of_path(seat, path).text_within(WIDTH));
    }
    let world = PublicWorld::of::<M>(&progress, terms, history.names.len() as u8);
    Ok(PublicBoard { picture: lines.join("\n"), position: serde_json::to_value(world)? })
}
