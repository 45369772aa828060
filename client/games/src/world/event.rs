//! What has happened, in words.

use fogbound_circuits::world::{Biome, Direction, Position, Step};

/// What happened in an [`Event`]. The first number is the explorer's seat, where there is one explorer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// An explorer made this step, which ended there.
    Stepped(u8, Step, Position),
    /// All explorers made the move of this number, unseen.
    AllMoved(u16),
    /// An explorer made a step, unseen.
    Moved(u8),
    /// An explorer brought no batch of anonymous answers, so the others answer by name.
    ByName(u8),
    /// An explorer found that so many others had been in its room.
    FoundFootprints(u8, u8),
    /// An explorer found that another had been in the next room in this direction.
    FoundFootprintsNextDoor(u8, Direction),
    /// An explorer found so many others in its room.
    Met(u8, u8),
    /// An explorer took a key that it lacked.
    FoundKey(u8, Biome),
    /// An explorer showed that it has found the last of the three keys.
    FoundLastKey(u8),
    /// An explorer saw an exit that it did not know.
    FoundExit(u8),
    /// An explorer showed that it has won.
    Escaped(u8),
    /// An explorer resigned, or was slashed.
    Died(u8),
    /// A new era began.
    Shifted,
    /// The move limit was reached.
    TimeRanOut,
}

/// Something that happened, with its round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// The round's number.
    pub round: u32,
    /// What happened in it.
    pub kind: EventKind,
}

impl Event {
    pub(super) fn tell(&self, names: &[String]) -> String {
        let by = |seat: u8, did: &str| {
            format!("{} {did}.", names.get(usize::from(seat)).map_or("", String::as_str))
        };
        match self.kind {
            EventKind::Stepped(seat, Step::Walk(way), to) => {
                by(seat, &format!("went {way} to {to}"))
            }
            EventKind::Stepped(seat, Step::Stay, _) => by(seat, "stayed"),
            EventKind::Stepped(seat, Step::Hall, _) => {
                by(seat, "returned to the hall, with no keys")
            }
            EventKind::AllMoved(number) => format!("All made move {number}, unseen."),
            EventKind::Moved(seat) => by(seat, "moved, unseen"),
            EventKind::ByName(seat) => by(seat, "got answers by name"),
            EventKind::FoundFootprints(seat, 1) => by(seat, "found footprints"),
            EventKind::FoundFootprints(seat, count) => {
                by(seat, &format!("found {count} sets of footprints"))
            }
            EventKind::FoundFootprintsNextDoor(seat, way) => {
                by(seat, &format!("sensed footprints one room {way}"))
            }
            EventKind::Met(seat, 1) => by(seat, "sensed that someone is here"),
            EventKind::Met(seat, count) => {
                by(seat, &format!("sensed that {count} others are here"))
            }
            EventKind::FoundKey(seat, biome) => {
                by(seat, &format!("found the {} key", biome.name()))
            }
            EventKind::FoundLastKey(seat) => by(seat, "found the last of the three keys"),
            EventKind::FoundExit(seat) => by(seat, "found an exit"),
            EventKind::Escaped(seat) => by(seat, "escaped with all three keys"),
            EventKind::Died(seat) => by(seat, "dropped out"),
            EventKind::Shifted => "The dungeon shifted.".to_owned(),
            EventKind::TimeRanOut => "The moves ran out.".to_owned(),
        }
    }
}
