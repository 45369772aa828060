//! The addresses of a match's relays.

use url::Url;

use super::complaint::{Complaint, joined};
use crate::arena::Terms;
use crate::chain::{Network, is_loopback};
use crate::text::quoted;

/// The fragment of a relay's address that names it as the match's mixer.
const MIXER: &str = "mixer";
/// The most relays in a list that travels, such as that of some terms.
pub const MOST_RELAYS: usize = 8;
const LONGEST_ADDRESS: usize = 100;

/// Why a match's relays cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RelayError {
    /// This quoted text is no WebSocket address.
    #[error("{0} is not a relay's address, which starts with wss:// or ws://")]
    NotAnAddress(String),
    /// An address is too long for the terms.
    #[error("a relay's address has {LONGEST_ADDRESS} characters at most")]
    TooLong,
    /// An address holds a user name or a password.
    #[error("a relay's address goes on the chain for all to see, so it cannot hold a password")]
    HoldsPassword,
    /// The terms name no relay.
    #[error("the match needs a relay")]
    NoRelay,
    /// The terms name too many relays.
    #[error("a match can have {MOST_RELAYS} relays at most")]
    TooMany,
    /// Somebody else named this relay, and it could be inside the player's own network.
    #[error("the match's relay {0} is not a public wss:// one")]
    NotPublic(String),
    /// The match has a channel, and the client was given no way to reach relays.
    #[error("this client cannot reach relays, so it cannot play in a channel")]
    NoTransport,
    /// No relay gave a test packet back. There is a complaint about each.
    #[error("no relay will carry the match ({})", joined(.0))]
    NoneCarries(Vec<Complaint>),
    /// No relay could be asked. There is a complaint about each that has failed.
    #[error("no relay answers ({})", joined(.0))]
    NoneAnswers(Vec<Complaint>),
    /// The guest has chosen none of the match's relays, and has none to add.
    #[error("the match would run on the host's relays alone, which could drop your moves")]
    HostsAlone,
    /// No relay of the guest's choice gave a test packet back. There is a complaint about each.
    #[error("only the host's relays would carry the match, since none of yours does ({})", joined(.0))]
    OwnFail(Vec<Complaint>),
}

/// Marks a relay as the match's mixer.
pub fn mark_as_mixer(relay: &mut Url) {
    relay.set_fragment(Some(MIXER));
}

/// The address of the relay that is marked as the mixer, without the mark.
pub fn mixer_of(relays: &[Url]) -> Option<Url> {
    relays.iter().find(|relay| relay.fragment() == Some(MIXER)).map(unmarked)
}

/// The address to connect to.
pub fn unmarked(relay: &Url) -> Url {
    let mut plain = relay.clone();
    plain.set_fragment(None);
    plain
}

/// The addresses to connect to, each once.
pub fn distinct(relays: &[Url]) -> Vec<Url> {
    let mut addresses = Vec::new();
    for address in relays.iter().map(unmarked) {
        if !addresses.contains(&address) {
            addresses.push(address);
        }
    }
    addresses
}

/// Reads the address of one relay.
pub fn parse_address(text: &str) -> Result<Url, RelayError> {
    let url = text.parse::<Url>().ok().filter(|url| ["ws", "wss"].contains(&url.scheme()));
    let url = url.ok_or_else(|| RelayError::NotAnAddress(quoted(text)))?;
    if url.as_str().len() > LONGEST_ADDRESS {
        return Err(RelayError::TooLong);
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(RelayError::HoldsPassword);
    }
    Ok(url)
}

/// Reads the relays of some terms.
pub fn parse_addresses(text: &str) -> Result<Vec<Url>, RelayError> {
    let addresses: Vec<&str> = text.split_whitespace().take(MOST_RELAYS + 1).collect();
    match addresses.len() {
        0 => Err(RelayError::NoRelay),
        1..=MOST_RELAYS => addresses.into_iter().map(parse_address).collect(),
        _ => Err(RelayError::TooMany),
    }
}

/// The addresses as terms and offers hold them.
pub fn joined_addresses(relays: &[Url]) -> String {
    relays.iter().map(Url::as_str).collect::<Vec<_>>().join(" ")
}

/// Whether a relay that somebody else has named may be reached without the player's consent.
///
/// Nobody must be able to aim a player at the player's own network. Behind a certificate for a name, only
/// that name's owner hears anything. Loopback is for those whose node is there too.
pub fn is_safe_to_reach(relay: &Url, network: Network) -> bool {
    if is_loopback(relay) {
        return network.local;
    }
    relay.scheme() == "wss" && relay.domain().is_some()
}

/// The relays of a match's channel. Terms without one have none, whatever they name, since nobody checks that.
pub(crate) fn of_channel(terms: &Terms) -> Option<Vec<Url>> {
    parse_addresses(&terms.relays).ok().filter(|_| terms.has_channel())
}

/// The relays of somebody else's terms, if each is safe to reach or among those that the player has `allowed`.
pub fn relays_of(terms: &Terms, network: Network, allowed: &[Url]) -> Result<Vec<Url>, RelayError> {
    if !terms.has_channel() {
        return Ok(Vec::new());
    }
    permitted(&terms.relays, network, allowed)
}

/// Reads somebody else's list of relays, if each is safe to reach or among those that the player has `allowed`.
pub fn permitted(text: &str, network: Network, allowed: &[Url]) -> Result<Vec<Url>, RelayError> {
    let relays = parse_addresses(text)?;
    let allowed = distinct(allowed);
    for relay in &relays {
        if !is_safe_to_reach(relay, network) && !allowed.contains(&unmarked(relay)) {
            return Err(RelayError::NotPublic(relay.to_string()));
        }
    }
    Ok(relays)
}
