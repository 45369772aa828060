//! How a channel's packets travel: as Nostr events (NIP-01), through relays that are trusted for nothing.

#[path = "../../../net/src/nostr/courier.rs"]
mod courier;
#[path = "../../../net/src/nostr/link.rs"]
mod link;
#[path = "../../../relay/src/mixer.rs"]
mod mixer;
#[path = "../../../relay/src/server.rs"]
mod server;
#[path = "../../../relay/src/store.rs"]
mod store;

use alloy::primitives::{B256, Bytes};
use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
pub use link::{Nostr, with_mixer};
pub use mixer::{Batch, Credential, Ticket};
use nostr::{Event, EventBuilder, Keys, Kind, Tag};
pub use server::Server;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use crate::chain::Url;
use crate::text::quoted;

/// A regular kind, which relays store.
const KIND: Kind = Kind::Custom(4617);
/// An ephemeral kind, for a mixer alone, and what a mixer answers to it.
const TICKET_KIND: Kind = Kind::Custom(24617);
const MIXING: &str = "mixing";
/// The fragment of a relay's address that names it as the match's mixer.
const MIXER: &str = "mixer";
/// The bytes of one message to or from a relay. Common relays take events of 64 KiB.
const LARGEST_MESSAGE: usize = 66_000;
const MOST_RELAYS: usize = 8;
const LONGEST_ADDRESS: usize = 100;

/// The relays of one match. Any packet may be lost, repeated, late or forged. No call blocks.
pub trait Relays: Send {
    /// Asks for the stored and future packets under these topics, in place of any others.
    fn follow(&mut self, topics: &[B256]);

    /// Sends a packet to every relay.
    fn publish(&mut self, topic: B256, packet: Bytes);

    /// Sends a ticket to the match's mixer, in a way that nothing links to the other calls.
    fn mix(&mut self, ticket: &Ticket);

    /// What the mixer gave back for the last ticket, once.
    fn batch(&mut self) -> Option<Batch>;

    /// What has arrived since the last call. The calling thread is unparked when more does.
    fn take(&mut self) -> Vec<Bytes>;

    /// How many relays are connected.
    fn reachable(&self) -> usize;
}

fn socket_limits() -> WebSocketConfig {
    let config = WebSocketConfig::default().read_buffer_size(4096);
    config.max_frame_size(Some(LARGEST_MESSAGE)).max_message_size(Some(LARGEST_MESSAGE))
}

fn event(kind: Kind, topic: Option<B256>, packet: &[u8], keys: &Keys) -> Event {
    let tags = topic.map(|topic| Tag::hashtag(format!("{topic:x}")));
    let event = EventBuilder::new(kind, BASE64_STANDARD.encode(packet)).tags(tags);
    event.sign_with_keys(keys).expect("the event is this key's own")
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

/// Reads the address of one relay.
pub fn parse_address(text: &str) -> Result<Url> {
    let url = text.parse::<Url>().ok().filter(|url| ["ws", "wss"].contains(&url.scheme()));
    let url = url.with_context(|| {
        format!("{} is not a relay's address, which starts with wss:// or ws://", quoted(text))
    })?;
    ensure!(
        url.as_str().len() <= LONGEST_ADDRESS,
        "a relay's address has {LONGEST_ADDRESS} characters at most"
    );
    ensure!(
        url.username().is_empty() && url.password().is_none(),
        "a relay's address goes on the chain for all to see, so it cannot hold a password"
    );
    Ok(url)
}

/// Reads the relays of some terms.
pub fn parse_addresses(text: &str) -> Result<Vec<Url>> {
    let addresses: Vec<&str> = text.split_whitespace().take(MOST_RELAYS + 1).collect();
    ensure!(!addresses.is_empty(), "a channel needs a relay");
    ensure!(addresses.len() <= MOST_RELAYS, "a match can have {MOST_RELAYS} relays at most");
    addresses.into_iter().map(parse_address).collect()
}
