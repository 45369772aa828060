//! The relays that a visitor has agreed to reach.

use anyhow::{Result, bail};
use fogbound_core::relay::{self, RelayError};
use url::Url;

use crate::protocol::Visitor;

/// The relays on which the visitor hosts.
pub fn own(visitor: &Visitor) -> Result<Vec<Url>, RelayError> {
    relay::parse_addresses(&visitor.relays.join(" "))
}

/// Reads the relays of somebody else's match. It fails unless the visitor has agreed to each, even to a public one.
pub fn agreed(visitor: &Visitor, addresses: &str) -> Result<Vec<Url>> {
    let known = visitor.relays.iter().chain(&visitor.allowed);
    let known: Vec<Url> = known.filter_map(|address| relay::parse_address(address).ok()).collect();
    let known = relay::distinct(&known);
    let relays = relay::distinct(&relay::parse_addresses(addresses)?);
    if let Some(unknown) = relays.iter().find(|relay| !known.contains(relay)) {
        bail!("the match is on the relay {unknown}, which you have not agreed to reach");
    }
    Ok(relays)
}
