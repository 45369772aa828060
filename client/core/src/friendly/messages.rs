//! What the [`Message`]s of a friendly match hold, and under which topics they lie.
//!
//! A *position* is a hash of all that has happened. The first is the match's context. A message about a
//! round has that round's position in the place of a channel's epoch, so it counts in one history only.

use alloy::primitives::{B256, Bytes, keccak256};
use alloy_rlp::{RlpDecodable, RlpEncodable};

use crate::arena::{MOST_SEATS, Played};
use crate::channel::{self, Kind, Message};

/// The most bytes of a move with its proofs. Any packet of messages then fits a relay's event, so whatever
/// one seat has taken in, it can pass on.
pub const LARGEST_MOVE: usize = 15_000;
/// The kinds under which a cheater's one or two moves are kept. A journal has one place for each kind.
const EXHIBITS: [u8; 2] = [128, 129];

/// The content of a move's message.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct ProvenMove {
    /// What the Rules check.
    pub data: Bytes,
    /// The proofs whose hashes are in it.
    pub proofs: Vec<Bytes>,
}

impl ProvenMove {
    /// The most proofs of one move.
    const MOST_PROOFS: usize = 32;

    /// The content of the move's message.
    pub fn to_content(&self) -> Bytes {
        alloy_rlp::encode(self).into()
    }

    /// Reads the content of a move's message.
    pub fn from_content(content: &[u8]) -> Option<Self> {
        let made: Self = alloy_rlp::decode_exact(content).ok()?;
        (made.proofs.len() <= Self::MOST_PROOFS).then_some(made)
    }
}

/// The content of a vote to drop a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vote {
    /// The seat to drop.
    pub against: u8,
    /// Whether the voter holds an invalid move of that seat's, or two moves for one round.
    pub for_cheating: bool,
}

impl Vote {
    /// The content of the vote's message.
    pub fn to_content(self) -> Bytes {
        [self.against, self.for_cheating.into()].into()
    }

    /// The vote in a message, if it is one.
    pub fn of(message: &Message) -> Option<Self> {
        let [against, cause @ (0 | 1)] = message.content[..] else { return None };
        let is_vote = message.kind() == Some(Kind::Drop) && usize::from(against) < MOST_SEATS;
        is_vote.then_some(Self { against, for_cheating: cause == 1 })
    }

    /// The epoch of this vote at a position. Each vote has its own, so a journal has a place for each.
    pub fn epoch(self, position: B256) -> B256 {
        keccak256([&position[..], &self.to_content()].concat())
    }
}

/// A cheater's first or second move, marked so that nobody takes it for one that counts.
pub fn exhibit(number: usize, made: &Message) -> Message {
    Message { kind: EXHIBITS[number], ..made.clone() }
}

/// The move that a message holds, if it is an [`exhibit`].
pub fn move_in_exhibit(message: &Message) -> Option<Message> {
    EXHIBITS.contains(&message.kind).then(|| Message { kind: Kind::Move as u8, ..message.clone() })
}

/// Whether a message about a round was made at this position.
pub fn is_made_at(message: &Message, position: B256) -> bool {
    message.epoch == Vote::of(message).map_or(position, |vote| vote.epoch(position))
}

/// The position after a round that began at `position`.
pub fn position_after(position: B256, played: &Played) -> B256 {
    let mut bytes = [&position[..], &[played.dropped.0]].concat();
    bytes.extend(played.moves.iter().flat_map(|made| keccak256(&made.data)));
    keccak256(bytes)
}

/// Whether a message counts in any round, as resignations and verifying keys do.
pub fn is_standing(message: &Message) -> bool {
    matches!(message.kind(), Some(Kind::Resignation | Kind::Keys))
}

/// The topic of those messages in the match with this context.
pub fn standing_topic(context: B256) -> B256 {
    keccak256([&context[..], b"standing"].concat())
}

/// The topic of a message in the match with this context.
pub fn topic_of(message: &Message, context: B256) -> B256 {
    if is_standing(message) {
        standing_topic(context)
    } else {
        channel::topic(context, message.round)
    }
}
