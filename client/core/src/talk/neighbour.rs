//! What is known of another seat from its cards.

use std::collections::BTreeMap;
use std::time::Duration;

use alloy::primitives::{B256, Bytes, keccak256};
use schemars::JsonSchema;
use serde::Serialize;

use super::card::{Card, PIECE_BYTES};
use super::phrase::Phrase;

/// How long a seat may be silent before it counts as away. One that is there speaks twice in this time.
pub(super) const AWAY_AFTER: Duration = Duration::from_secs(70);
/// The most characters of a name that are shown.
const LONGEST_NAME: usize = 16;

/// Whether a player is at the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    /// Their client has moved or spoken lately.
    Here,
    /// They have left, or nothing has come from them for over a minute.
    Away,
}

/// Something that has happened at the table, and not in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Remark {
    /// The seat that it is about.
    pub seat: u8,
    /// What has happened.
    #[serde(flatten)]
    pub kind: RemarkKind,
}

/// What a [`Remark`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "kind", content = "phrase", rename_all = "snake_case")]
pub enum RemarkKind {
    /// The player has come to the table, or come back.
    Joined,
    /// The player has left, or fallen silent.
    Left,
    /// The player has said this.
    Said(Phrase),
    /// The player wants a rematch.
    Rematch,
}

impl Remark {
    /// The remark as a line, about the seat with this name.
    pub fn line(self, name: &str) -> String {
        match self.kind {
            RemarkKind::Joined => format!("{name} joined."),
            RemarkKind::Left => format!("{name} left."),
            RemarkKind::Said(phrase) => format!("{name}: {}", phrase.text()),
            RemarkKind::Rematch => format!("{name} asked for a rematch."),
        }
    }
}

/// One seat, as the others hear it.
#[derive(Default)]
pub(super) struct Neighbour {
    /// Its latest card.
    pub card: Option<Card>,
    /// The clock's uptime when it last showed a sign of life.
    pub heard_at: Option<Duration>,
    /// Whether the remarks so far have it at the table.
    pub is_announced: bool,
    /// Those pieces of its secrets that have come, by their hashes.
    pieces: BTreeMap<B256, Bytes>,
}

impl Neighbour {
    /// Whether it is at the table at the clock's `uptime`. That is unknown until something has come from it.
    pub fn presence(&self, uptime: Duration) -> Option<Presence> {
        match self.heard_at {
            Some(heard_at) if uptime < heard_at + AWAY_AFTER => Some(Presence::Here),
            None if self.card.is_none() => None,
            _ => Some(Presence::Away),
        }
    }

    /// Its name, with nothing in it but letters, digits, single spaces, hyphens and apostrophes.
    pub fn name(&self) -> String {
        let is_plain = |c: &char| c.is_alphanumeric() || matches!(c, ' ' | '-' | '\'');
        let given = self.card.iter().flat_map(|card| card.name.chars());
        let plain: String = given.filter(is_plain).take(LONGEST_NAME).collect();
        plain.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Takes a newer card, and gives what is new in it. A seat's first secrets stand, and so does its first
    /// name, which could otherwise spell out any text.
    pub fn replace_card(&mut self, mut card: Card) -> Vec<RemarkKind> {
        let before = self.card.take().unwrap_or_default();
        let last_said = before.phrases.iter().map(|said| said.time).max().unwrap_or_default();
        let said = card.phrases.iter().filter(|said| said.time > last_said);
        let phrases = said.filter_map(|said| Phrase::ALL.get(usize::from(said.phrase)).copied());
        let mut news: Vec<RemarkKind> = phrases.map(RemarkKind::Said).collect();
        if before.rematch.is_zero() && !card.rematch.is_zero() {
            news.push(RemarkKind::Rematch);
        }
        if !before.secrets.is_empty() {
            card.secrets = before.secrets;
        }
        if !before.name.is_empty() {
            card.name = before.name;
        }
        self.card = Some(card);
        news
    }

    /// The hashes of the pieces of its secrets. There are none until it shows them.
    pub fn shown_pieces(&self) -> &[B256] {
        self.card.as_ref().map_or(&[], |card| &card.secrets)
    }

    /// Whether it has shown secrets that have not all come.
    pub fn lacks_pieces(&self) -> bool {
        self.shown_pieces().iter().any(|hash| !self.pieces.contains_key(hash))
    }

    /// Keeps a packet if it is a piece of this seat's secrets.
    pub fn offer_piece(&mut self, packet: &Bytes) {
        if self.lacks_pieces() && packet.len() <= PIECE_BYTES {
            let hash = keccak256(packet);
            if self.shown_pieces().contains(&hash) {
                self.pieces.insert(hash, packet.clone());
            }
        }
    }

    /// What it says that its secrets were, once all of that has come.
    pub fn secrets(&self) -> Option<Bytes> {
        let pieces = self.shown_pieces().iter().map(|hash| Some(&self.pieces.get(hash)?[..]));
        let whole = pieces.collect::<Option<Vec<_>>>()?.concat();
        (!self.shown_pieces().is_empty()).then(|| whole.into())
    }
}
