//! What the seats are called, and who of them is at the table.

use crate::arena::Seats;
use crate::talk::{Presence, Talk};

/// The words that stand for a seat which has no name. No player can go by one of them.
const RESERVED: [&str; 5] = ["you", "opponent", "bot", "seat", "player"];

/// The seats of a match, as one seat or a spectator knows them.
pub(super) struct Roster<'a> {
    /// A name for each seat.
    pub names: Vec<String>,
    /// The seats whose players have given those names.
    pub own_names: Seats,
    pub talk: Option<&'a Talk>,
    own: Option<u8>,
}

impl<'a> Roster<'a> {
    /// Calls the player's `own` seat "You". Another has the name that its player has given, or else `other`
    /// with a number where that is needed.
    pub fn new(seats: u8, own: Option<u8>, other: &str, talk: Option<&'a Talk>) -> Self {
        let given = |seat| talk.filter(|_| Some(seat) != own).map(|talk| talk.name(seat));
        let given: Vec<Option<String>> =
            (0..seats).map(|seat| given(seat).filter(|name| is_usable(name))).collect();
        let is_shared = |name: &str| {
            given.iter().flatten().filter(|other| other.eq_ignore_ascii_case(name)).count() > 1
        };
        let name = |(seat, given): (u8, &Option<String>)| match given {
            _ if Some(seat) == own => "You".to_owned(),
            Some(name) if is_shared(name) || could_read_as_you(name) => format!("{name} ({seat})"),
            Some(name) => name.clone(),
            None if seats == 2 && own.is_some() => other.to_owned(),
            None => format!("{other} {seat}"),
        };
        Self {
            names: (0..seats).zip(&given).map(name).collect(),
            own_names: (0..seats).filter(|&seat| given[usize::from(seat)].is_some()).collect(),
            talk,
            own,
        }
    }

    /// Calls each seat without a name of its own "Player", counted from 1.
    pub fn count_players(&mut self) {
        for (seat, name) in
            (0..).zip(&mut self.names).filter(|(seat, _)| !self.own_names.has(*seat))
        {
            *name = format!("Player {}", seat + 1);
        }
    }

    /// Whether the player in another seat is at the table, if that is known.
    pub fn presence(&self, seat: u8) -> Option<Presence> {
        self.talk.filter(|_| Some(seat) != self.own)?.presence(seat)
    }
}

/// Whether a name starts with a word that cannot be taken for another seat.
fn is_usable(name: &str) -> bool {
    let first = name.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
    first.is_some_and(|word| !RESERVED.contains(&&*word.to_lowercase()))
}

/// Whether a name lacks any Latin letter that "You" lacks. Other scripts have look-alikes, and invisible letters.
fn could_read_as_you(name: &str) -> bool {
    !name.contains(|c: char| c.is_ascii_alphabetic() && !"youYOU".contains(c))
}
