//! What has happened, in words.

use fogbound_circuits::world::{Biome, Position, Step};

use super::View;

/// Something that happened. A number is a seat, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    /// It made this step, which ended there.
    Stepped(u8, Step, Position),
    /// All made the move of this number, unseen.
    AllMoved(u16),
    /// It made a step, unseen.
    Moved(u8),
    /// It brought no batch of anonymous answers, so the others answer by name.
    ByName(u8),
    /// It found that so many others had been in its room.
    FoundFootprints(u8, u8),
    /// It found so many others in its room.
    Met(u8, u8),
    /// It took a key that it lacked.
    FoundKey(u8, Biome),
    /// It saw an exit that it did not know.
    FoundExit(u8),
    /// It showed that it has won.
    Escaped(u8),
    /// It resigned, or was slashed.
    Died(u8),
    /// A new era began.
    Shifted,
    /// The move limit was reached.
    TimeRanOut,
}

/// A deed, and when it was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// The round's number.
    pub round: u32,
    /// What happened in it.
    pub deed: Deed,
}

impl Event {
    pub(super) fn tell(&self, names: &[String]) -> String {
        let by = |seat: u8, did: &str| {
            format!("{} {did}.", names.get(usize::from(seat)).map_or("", String::as_str))
        };
        match self.deed {
            Deed::Stepped(seat, Step::Walk(way), to) => by(seat, &format!("went {way} to {to}")),
            Deed::Stepped(seat, Step::Stay, _) => by(seat, "stayed"),
            Deed::Stepped(seat, Step::Hall, _) => by(seat, "returned to the hall"),
            Deed::AllMoved(number) => format!("All made move {number}, unseen."),
            Deed::Moved(seat) => by(seat, "moved, unseen"),
            Deed::ByName(seat) => by(seat, "got answers by name"),
            Deed::FoundFootprints(seat, 1) => by(seat, "found footprints"),
            Deed::FoundFootprints(seat, count) => {
                by(seat, &format!("found {count} sets of footprints"))
            }
            Deed::Met(seat, 1) => by(seat, "sensed that someone is here"),
            Deed::Met(seat, count) => by(seat, &format!("sensed that {count} others are here")),
            Deed::FoundKey(seat, biome) => by(seat, &format!("found the {} key", biome.name())),
            Deed::FoundExit(seat) => by(seat, "found an exit"),
            Deed::Escaped(seat) => by(seat, "escaped with all three keys"),
            Deed::Died(seat) => by(seat, "dropped out"),
            Deed::Shifted => "The dungeon shifted.".to_owned(),
            Deed::TimeRanOut => "The moves ran out.".to_owned(),
        }
    }
}

/// All that these views know, in order.
pub fn story(views: &[&View], names: &[String]) -> Vec<String> {
    let public = views.iter().map(|view| &view.progress.events).max_by_key(|events| events.len());
    let is_news = |event: &&Event| match event.deed {
        Deed::Moved(seat) => views.iter().all(|view| view.seat != seat),
        deed => !matches!(deed, Deed::AllMoved(_)),
    };
    let public = public.into_iter().flatten().filter(is_news);
    let mut events: Vec<&Event> =
        views.iter().flat_map(|view| &view.events).chain(public).collect();
    events.sort_by_key(|event| event.round);
    events.into_iter().map(|event| event.tell(names)).collect()
}
