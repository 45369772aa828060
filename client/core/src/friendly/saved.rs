//! A finished friendly match as one file, which needs nothing else to be checked and replayed.

use alloy::primitives::B256;
use alloy_rlp::{RlpDecodable, RlpEncodable};

use crate::channel::Message;
use crate::error::FriendlyError;
use crate::invitation::Invitation;

const MAGIC: &[u8] = b"\0fogmatch";
const FORMAT_VERSION: u8 = 1;

/// A match's terms and signed messages. Nothing about them is trusted until an
/// [`Audience`](super::Audience) has replayed them.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
#[rlp(trailing)]
pub struct SavedMatch {
    /// The match.
    pub invitation: Invitation,
    /// The messages that its rounds rest on.
    pub messages: Vec<Message>,
    /// The match key, with which a spectator sees what both players saw of each other.
    pub key: Option<B256>,
}

impl SavedMatch {
    /// The most bytes of a file. That is room for over 30,000 moves with a Bulletproof each.
    pub const LARGEST: u64 = 64 << 20;

    /// The file's contents: a zero byte and `fogmatch`, the format's version, and then the fields as RLP.
    pub fn to_bytes(&self) -> Vec<u8> {
        [MAGIC, &[FORMAT_VERSION], &alloy_rlp::encode(self)].concat()
    }

    /// Reads a file's contents.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FriendlyError> {
        match bytes.strip_prefix(MAGIC).ok_or(FriendlyError::NotSaved)? {
            [FORMAT_VERSION, fields @ ..] => {
                alloy_rlp::decode_exact(fields).map_err(|_| FriendlyError::Damaged)
            }
            [version, ..] if *version > FORMAT_VERSION => Err(FriendlyError::NewerFormat),
            _ => Err(FriendlyError::Damaged),
        }
    }
}
