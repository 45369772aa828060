//! A match's Nostr relays and mixer, as the engine sees them.

use std::net::SocketAddr;
use std::sync::Arc;
use std::task::{Context, Poll};

use alloy::primitives::{B256, Bytes};
use fogbound_core::chain::Url;
use fogbound_core::clock::Clock;
use fogbound_core::relay::nostr::PACKET_KIND;
use fogbound_core::relay::{Batch, Complaint, Connect, Relays, Ticket, mixer_of, unmarked};
use nostr::{ClientMessage, Filter, JsonUtil, Keys, Kind, SubscriptionId};
use tokio::sync::oneshot;

use super::link::{Link, LinkGuard};
use super::mailbox::Mailbox;
use super::{event, mixing};
use crate::runtime;

/// The most relays of one match: eight in its terms, and one from each seat.
const MOST_RELAYS: usize = 16;

/// Connections to Nostr relays, which come back by themselves.
///
/// When it is dropped, the events that wait for a connected relay still go out.
///
/// ```no_run
/// use std::future::poll_fn;
///
/// use alloy::primitives::B256;
/// use fogbound_core::clock;
/// use fogbound_core::relay::{Relays, parse_addresses};
/// use fogbound_net::Nostr;
///
/// # async fn example() -> Result<(), fogbound_core::relay::RelayError> {
/// let addresses = parse_addresses("ws://127.0.0.1:7447")?;
/// let mut relays = Nostr::connect(&addresses, None, clock::system());
/// let topic = B256::repeat_byte(1);
/// relays.follow(&[topic]);
/// relays.publish(topic, "hello".into());
/// while relays.take().is_empty() {
///     poll_fn(|context| relays.poll_news(context)).await;
/// }
/// # Ok(())
/// # }
/// ```
pub struct Nostr {
    /// The key that signs the events. It means nothing: the messages in them have their own signatures.
    identity: Keys,
    mixer: Option<Url>,
    /// Where the last ticket's batch arrives. Dropping it calls that ticket's exchange off.
    batch: Option<oneshot::Receiver<Batch>>,
    proxy: Option<SocketAddr>,
    clock: Arc<dyn Clock>,
    mailbox: Arc<Mailbox>,
    links: Vec<LinkGuard>,
}

impl Nostr {
    /// Starts to connect, and does not wait for it. All goes through the SOCKS5 `proxy`, if there is one.
    ///
    /// WebAssembly cannot use a proxy and never goes around one, so with one, no relay becomes reachable there.
    pub fn connect(addresses: &[Url], proxy: Option<SocketAddr>, clock: Arc<dyn Clock>) -> Self {
        let mut relays = Self {
            identity: Keys::generate(),
            mixer: mixer_of(addresses),
            batch: None,
            proxy,
            clock,
            mailbox: Arc::default(),
            links: Vec::new(),
        };
        for address in addresses {
            relays.add(address);
        }
        relays
    }

    /// Connects each of a client's matches to its relays, as [`Self::connect`] does.
    pub fn connector(proxy: Option<SocketAddr>, clock: Arc<dyn Clock>) -> Connect {
        Arc::new(move |addresses| Box::new(Self::connect(addresses, proxy, clock.clone())))
    }
}

impl Relays for Nostr {
    fn add(&mut self, relay: &Url) {
        let address = unmarked(relay);
        if self.links.len() < MOST_RELAYS
            && let Some(index) = self.mailbox.add(&address)
        {
            let link = Link {
                address,
                proxy: self.proxy,
                clock: self.clock.clone(),
                mailbox: self.mailbox.clone(),
                index,
            };
            self.links.push(link.start());
        }
    }

    fn follow(&mut self, topics: &[B256]) {
        // A request replaces the one with the same id.
        let id = SubscriptionId::new("fog");
        if topics.is_empty() {
            self.mailbox.unsubscribe(&ClientMessage::close(id).as_json());
        } else {
            let hashtags = topics.iter().map(event::hashtag);
            let filter = Filter::new().kind(Kind::Custom(PACKET_KIND)).hashtags(hashtags);
            self.mailbox.subscribe(ClientMessage::req(id, filter).as_json());
        }
    }

    fn publish(&mut self, topic: B256, packet: Bytes) {
        let event = event::encode(PACKET_KIND, Some(topic), &packet, &self.identity, &*self.clock);
        self.mailbox.publish(event);
    }

    fn mix(&mut self, ticket: &Ticket) {
        let Some(mixer) = self.mixer.clone() else { return };
        let (mut sender, receiver) = oneshot::channel();
        self.batch = Some(receiver);
        let ticket = alloy_rlp::encode(ticket);
        let proxy = self.proxy;
        let clock = self.clock.clone();
        let mailbox = self.mailbox.clone();
        runtime::spawn(async move {
            let batch = tokio::select! {
                biased;
                () = sender.closed() => None,
                batch = mixing::exchange(&mixer, proxy, &ticket, &*clock) => batch,
            };
            if let Some(batch) = batch {
                _ = sender.send(batch);
                mailbox.news.raise();
            }
        });
    }

    fn batch(&mut self) -> Option<Batch> {
        self.batch.as_mut()?.try_recv().ok()
    }

    fn take(&mut self) -> Vec<Bytes> {
        self.mailbox.take()
    }

    fn reachable(&self) -> usize {
        self.mailbox.connected()
    }

    fn complaints(&self) -> Vec<Complaint> {
        self.mailbox.complaints()
    }

    fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.mailbox.news.poll(context)
    }
}

impl Drop for Nostr {
    fn drop(&mut self) {
        self.mailbox.close();
    }
}
