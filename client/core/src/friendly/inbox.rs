//! The authentic messages about the rounds that are not over, and about the last one that is.

use std::collections::BTreeMap;

use alloy::primitives::B256;

use super::messages::{Vote, is_made_at};
use crate::arena::{MOST_SEATS, Seats};
use crate::channel::{Kind, Message};

/// A message, and what is known of it.
pub(super) struct Held {
    pub message: Message,
    /// Whether the Rules accept it, if it is a move and they have been asked.
    pub is_valid: Option<bool>,
}

/// A few messages for each round, kind and seat.
#[derive(Default)]
pub(super) struct Inbox(BTreeMap<(u32, Kind, u8), Vec<Held>>);

impl Inbox {
    /// Whether the inbox lacks what this message says, and has room for it. Two different moves show that
    /// their seat cheats, so a third is of no use. A message that `is_awaited` always has room.
    pub fn wants(&self, kind: Kind, message: &Message, is_awaited: bool) -> bool {
        let room = if kind == Kind::Drop { 2 * MOST_SEATS } else { 2 };
        let mut held = self.at(message.round, kind, message.seat);
        (is_awaited || held.len() < room)
            && !held.any(|it| (it.epoch, &it.content) == (message.epoch, &message.content))
    }

    pub fn add(&mut self, kind: Kind, held: Held) {
        self.0.entry((held.message.round, kind, held.message.seat)).or_default().push(held);
    }

    /// Forgets what cannot count once `round` has begun at `position`.
    pub fn begin(&mut self, round: u32, position: B256) {
        self.0 = self.0.split_off(&(round.saturating_sub(1), Kind::Move, 0));
        for (_, held) in self.0.range_mut((round, Kind::Move, 0)..(round + 1, Kind::Move, 0)) {
            held.retain(|held| is_made_at(&held.message, position));
        }
    }

    /// The messages in one place, in the order in which they came.
    pub fn at(&self, round: u32, kind: Kind, seat: u8) -> impl ExactSizeIterator<Item = &Message> {
        self.0.get(&(round, kind, seat)).map_or(&[][..], |held| held).iter().map(|it| &it.message)
    }

    pub fn moves_mut(&mut self, round: u32, seat: u8) -> &mut [Held] {
        self.0.get_mut(&(round, Kind::Move, seat)).map_or(&mut [], |held| held)
    }

    /// What shows that `seat` has cheated in `round`: an invalid move, or else its two moves.
    pub fn evidence(&self, round: u32, seat: u8) -> Vec<&Message> {
        let mut held = self.0.get(&(round, Kind::Move, seat)).into_iter().flatten();
        match held.find(|held| held.is_valid == Some(false)) {
            Some(invalid) => vec![&invalid.message],
            None => self.at(round, Kind::Move, seat).collect(),
        }
    }

    /// All messages about one round.
    pub fn about(&self, round: u32) -> impl Iterator<Item = &Message> {
        let places = self.0.range((round, Kind::Move, 0)..(round + 1, Kind::Move, 0));
        places.flat_map(|(_, held)| held).map(|held| &held.message)
    }

    /// The signatures which say that `round` leads to `next`.
    pub fn states(&self, round: u32, next: B256) -> impl Iterator<Item = &Message> {
        let is_state =
            move |it: &&Message| it.kind() == Some(Kind::State) && it.content == next[..];
        self.about(round).filter(is_state)
    }

    /// The votes in `round` that were cast at `position`, each with its message.
    pub fn votes(&self, (round, position): (u32, B256)) -> impl Iterator<Item = (Vote, &Message)> {
        let votes = self.about(round).filter_map(|message| Some((Vote::of(message)?, message)));
        votes.filter(move |(_, message)| is_made_at(message, position))
    }

    /// The seats against which `voter` has voted there.
    pub fn accused_by(&self, ballot: (u32, B256), voter: u8) -> Seats {
        self.votes(ballot).filter(|vote| vote.1.seat == voter).map(|vote| vote.0.against).collect()
    }
}
