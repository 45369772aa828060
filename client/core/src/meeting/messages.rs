//! What a host and its guests tell each other, and the topics under which they do.

use std::time::Duration;

use alloy::primitives::{Address, B256, Bytes, keccak256};
use alloy::sol_types::SolValue;
use alloy_rlp::{BufMut, Decodable, Encodable, RlpDecodable, RlpEncodable};

use super::offer::{Offer, PublishedKeys};
use super::signed::{Signed, Statement};
use crate::arena::{Sitter, Terms};

/// How long relays keep a message. A host who has vanished stays in the lobby for so long.
pub const LIFETIME: Duration = Duration::from_secs(120);
/// The seconds for which the lobby has one topic. On a relay that lets nothing expire, old offers stay behind.
const LOBBY_PERIOD: u64 = 600;

/// A guest's random request for a new [`Status`]. It is not signed, since anybody may ask.
pub type Knock = [u8; 8];

/// Whether an offer still stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The host waits for guests.
    Open,
    /// The host has started a match.
    Taken,
    /// The host has left.
    Withdrawn,
}

/// How an offer stands. One status answers all guests, so a flood of them costs the host no more than one.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
#[rlp(trailing)]
pub struct Status {
    /// The account that hosts.
    pub host: Address,
    /// The signed offer. For one that is not in the lobby it is only the hash.
    pub offer: Bytes,
    /// When it was made, in Unix milliseconds. Each status of an offer has a later time than the one before.
    pub time: u64,
    /// Whether the offer still stands.
    pub phase: Phase,
    /// The seats whose players are there.
    pub present: u8,
    /// The last knocks that the host has heard.
    pub knocks: Vec<Knock>,
    /// The last matches that the host will not start, and why.
    pub refusals: Vec<Refusal>,
    /// The terms of the match that has started. Before that, an offer for three or more seats has here the
    /// terms to pay for, while all guests are there.
    pub terms: Option<Terms>,
}

/// A host's no to a guest who has paid.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Refusal {
    /// The id of the match.
    pub id: B256,
    /// The cause, in the host's words.
    pub reason: String,
}

/// A guest's request for a seat.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
#[rlp(trailing)]
pub struct Application {
    /// The id of the offer. A friendly guest who is ready names the terms instead.
    pub offer: B256,
    /// When it was made, in Unix milliseconds.
    pub time: u64,
    /// The guest's seat, as the terms must name it.
    pub sitter: Sitter,
    /// The guest's personal keys, under which the host is to prove.
    pub keys: Option<PublishedKeys>,
    /// A friendly guest's [`pass`].
    pub pass: Option<B256>,
}

impl Status {
    /// Whether it claims to be the word of this offer's host about it.
    pub fn is_about(&self, offer: &Signed<Offer>) -> bool {
        let names_it = self.offer == *offer.bytes() || self.offer == keccak256(offer.bytes())[..];
        self.host == offer.host() && names_it
    }
}

impl Statement for Status {
    const HEADING: &str = "Fogbound status";

    fn author(&self) -> Option<Address> {
        Some(self.host)
    }
}

impl Statement for Application {
    const HEADING: &str = "Fogbound application";

    fn author(&self) -> Option<Address> {
        Some(self.sitter.player)
    }
}

impl Encodable for Phase {
    fn encode(&self, out: &mut dyn BufMut) {
        (*self as u8).encode(out);
    }
}

impl Decodable for Phase {
    fn decode(bytes: &mut &[u8]) -> alloy_rlp::Result<Self> {
        let phases = [Self::Open, Self::Taken, Self::Withdrawn];
        let phase = phases.get(usize::from(u8::decode(bytes)?));
        phase.copied().ok_or(alloy_rlp::Error::Custom("unknown phase"))
    }
}

/// Shows that a guest has the signed offer. Relays never see a private one, and a pass serves no other guest.
pub fn pass(offer: &Signed<Offer>, guest: Address) -> B256 {
    keccak256(("fogbound pass", offer.bytes().clone(), guest).abi_encode_params())
}

/// The topic of the statuses of an Arena's offers, at a Unix time in seconds.
pub fn lobby_topic(chain_id: u64, arena: Address, time: u64) -> B256 {
    keccak256(("fogbound lobby", chain_id, arena, time / LOBBY_PERIOD).abi_encode_params())
}

/// The topics under which a status can lie that is alive at this time.
pub fn lobby_topics(chain_id: u64, arena: Address, time: u64) -> Vec<B256> {
    let life = LIFETIME.as_secs();
    let times = [time.saturating_sub(life), time + life];
    let mut topics = times.map(|time| lobby_topic(chain_id, arena, time)).to_vec();
    topics.dedup();
    topics
}

/// The topic of one offer's statuses.
pub fn status_topic(offer: B256) -> B256 {
    keccak256(("fogbound status", offer).abi_encode_params())
}

/// The topic of the knocks at one offer.
pub fn knock_topic(offer: B256) -> B256 {
    keccak256(("fogbound knock", offer).abi_encode_params())
}

/// The topic of one account's applications for one offer. All friendly guests share that of the zero address.
pub fn application_topic(offer: B256, guest: Address) -> B256 {
    keccak256(("fogbound application", offer, guest).abi_encode_params())
}

/// The time for a message whose predecessor had the time `last`, even if the clock has been set back.
pub fn time_after(last: u64, now: Duration) -> u64 {
    u64::try_from(now.as_millis()).unwrap_or(u64::MAX).max(last.saturating_add(1))
}
