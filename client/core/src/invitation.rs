//! An invitation as text: `fog2`, and then its fields as RLP in Base58Check.

use std::fmt;
use std::str::FromStr;

use alloy::primitives::{Address, B256};
use alloy_rlp::{RlpDecodable, RlpEncodable};

use crate::arena::{self, Terms};
use crate::deployment::Deployment;
use crate::keys::KeyOrigin;

const PREFIX: &str = "fog2";
/// How the invitations of the first Arena start.
pub(crate) const EARLIER_PREFIX: &str = "fog1";
/// The most characters of an invitation. Eight seats and eight long relays take less.
const LONGEST: usize = 6000;

/// The chain id of a friendly match. No chain has it.
pub(crate) const NO_CHAIN: u64 = 0;

/// Why a text is no invitation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvitationError {
    /// The text is longer than any invitation.
    #[error("the invitation is over {LONGEST} characters")]
    TooLong,
    /// A later release wrote the invitation.
    #[error("the invitation is in a newer format")]
    NewerFormat,
    /// The earlier release wrote the invitation.
    #[error("the invitation is to a match in the first Arena, which this release does not play")]
    EarlierFormat,
    /// The text does not start as an invitation does.
    #[error("an invitation starts with fog2")]
    NoPrefix,
    /// The checksum or the fields are wrong.
    #[error("the invitation is cut short or mistyped: copy all of it again")]
    Damaged,
    /// The text is whole, but is not an offer that its host has signed.
    #[error("the offer has been changed since its host signed it, or does not hold together")]
    Forged,
}

/// All that is needed to find a match and to check it. It holds no secret.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Invitation {
    /// The version of the program that wrote it.
    pub release: String,
    /// The game's name.
    pub game: String,
    /// Who made its keys.
    pub keys: KeyOrigin,
    /// The chain that the match is on.
    pub chain_id: u64,
    /// The Arena that holds it.
    pub arena: Address,
    /// The verifiers that its Rules call.
    pub verifiers: Vec<Address>,
    /// Its terms.
    pub terms: Terms,
    /// A block at or before its first deposit.
    pub first_block: u64,
}

impl Invitation {
    /// An invitation from this release.
    pub fn new(
        game: &str,
        keys: KeyOrigin,
        at: Deployment,
        terms: Terms,
        first_block: u64,
    ) -> Self {
        let release = env!("CARGO_PKG_VERSION").to_owned();
        let game = game.to_owned();
        let Deployment { chain_id, arena, verifiers, .. } = at;
        Self { release, game, keys, chain_id, arena, verifiers, terms, first_block }
    }

    /// Whether it is to a friendly match, which has no chain and no stake.
    pub fn is_friendly(&self) -> bool {
        self.chain_id == NO_CHAIN
    }

    /// The contracts that it names.
    pub fn deployment(&self) -> Deployment {
        Deployment {
            chain_id: self.chain_id,
            arena: self.arena,
            rules: self.terms.rules,
            verifiers: self.verifiers.clone(),
        }
    }

    /// What the match's proofs are bound to.
    pub fn context(&self) -> B256 {
        arena::context(self.chain_id, self.arena, self.terms.id())
    }
}

impl fmt::Display for Invitation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_text(out, "", &alloy_rlp::encode(self))
    }
}

impl FromStr for Invitation {
    type Err = InvitationError;

    /// Reads an invitation, with any line breaks, quotes and full stop that a message has put in or
    /// around it.
    fn from_str(text: &str) -> Result<Self, InvitationError> {
        alloy_rlp::decode_exact(read_text(text, "")?).map_err(|_| InvitationError::Damaged)
    }
}

/// Writes bytes as an invitation's text. The `mark` tells what they are.
pub(crate) fn write_text(out: &mut fmt::Formatter<'_>, mark: &str, bytes: &[u8]) -> fmt::Result {
    write!(out, "{PREFIX}{mark}{}", bs58::encode(bytes).with_check().into_string())
}

/// The bytes of an invitation's text that has this mark.
pub(crate) fn read_text(text: &str, mark: &str) -> Result<Vec<u8>, InvitationError> {
    let text = text.replace(|c: char| !c.is_ascii_alphanumeric(), "");
    if text.len() > LONGEST {
        return Err(InvitationError::TooLong);
    }
    if text.starts_with(EARLIER_PREFIX) {
        return Err(InvitationError::EarlierFormat);
    }
    let Some(body) = text.strip_prefix(PREFIX) else {
        let is_newer =
            text.strip_prefix("fog").is_some_and(|rest| rest.starts_with(char::is_numeric));
        return Err(if is_newer {
            InvitationError::NewerFormat
        } else {
            InvitationError::NoPrefix
        });
    };
    let body = body.strip_prefix(mark).ok_or(InvitationError::Damaged)?;
    decode_body(body).ok_or(InvitationError::Damaged)
}

/// The bytes that follow an invitation's prefix and mark, if their checksum holds.
pub(crate) fn decode_body(body: &str) -> Option<Vec<u8>> {
    bs58::decode(body).with_check(None).into_vec().ok()
}
