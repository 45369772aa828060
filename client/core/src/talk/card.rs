//! What a seat says at the table, and where that lies on the relays.

use alloy::primitives::{Address, B256, keccak256};
use alloy_rlp::{RlpDecodable, RlpEncodable};

use crate::game::LARGEST_SECRETS;
use crate::meeting::Statement;

/// The most bytes of one piece of a seat's secrets, which fits any relay's event.
pub const PIECE_BYTES: usize = 30_000;
/// The most pieces of one seat's secrets.
pub const MOST_PIECES: usize = LARGEST_SECRETS / PIECE_BYTES;
/// How many of its latest phrases a card holds.
pub const PHRASES_KEPT: usize = 4;

/// All that one seat has to say at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Card {
    /// The match.
    pub context: B256,
    /// The seat's signer in the match's terms.
    pub signer: Address,
    /// When it was written, in milliseconds since 1970. A later card replaces an earlier one.
    pub time: u64,
    /// What the player goes by, which may be any text.
    pub name: String,
    /// Whether the player is still at the table.
    pub is_here: bool,
    /// The latest phrases, oldest first.
    pub phrases: Vec<Said>,
    /// Whether the seat will show its secrets as soon as the match is over.
    pub will_show: bool,
    /// The Keccak-256 of each piece of its secrets, once it shows them.
    pub secrets: Vec<B256>,
    /// The signer that it would have in a rematch. It is zero unless the player wants one.
    pub rematch: Address,
    /// The invitation to a rematch for stakes, from the seat that hosts it.
    pub invitation: String,
}

/// One use of a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Said {
    /// When it was said, which tells it from an earlier use.
    pub time: u64,
    /// The phrase's number.
    pub phrase: u8,
}

impl Statement for Card {
    const HEADING: &str = "Fogbound table talk";

    fn author(&self) -> Option<Address> {
        let fits = self.phrases.len() <= PHRASES_KEPT && self.secrets.len() <= MOST_PIECES;
        fits.then_some(self.signer)
    }
}

/// The topic of the cards of the match with this context.
pub fn card_topic(context: B256) -> B256 {
    keccak256([&context[..], b"talk"].concat())
}

/// The topic of the secrets whose pieces have these hashes.
pub fn secrets_topic(pieces: &[B256]) -> B256 {
    keccak256(pieces.concat())
}
