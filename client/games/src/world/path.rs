//! Where an explorer went, as it has shown after the end.

use std::collections::BTreeMap;

use fogbound_circuits::world::{Position, Room};
use fogbound_core::units::counted;

/// Where an explorer went, and what it saw. The match's record bears all of it out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShownPath {
    /// Its starting room, and then the room in which each of its moves ended.
    pub steps: Vec<Position>,
    /// Each room that it stood in, as it last saw it.
    pub rooms: BTreeMap<Position, Room>,
}

impl ShownPath {
    /// The room in which it ends.
    pub fn end(&self) -> Position {
        *self.steps.last().expect("a path has its starting room")
    }

    /// Sums it up in a sentence about the explorer with this name.
    pub(super) fn tell(&self, name: &str) -> String {
        let outside = self.rooms.keys().filter(|position| !position.is_hall());
        let shrines = outside.clone().filter(|position| position.is_shrine());
        let rooms = counted(outside.count(), "room");
        let shrines = counted(shrines.count(), "shrine");
        format!("{name} saw {rooms} and {shrines}.")
    }
}
