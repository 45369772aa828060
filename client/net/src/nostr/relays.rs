//! A match's Nostr relays and mixer, as the engine sees them.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use fogbound_core::chain::Url;
use fogbound_core::clock::Clock;
use fogbound_core::relay::nostr::LARGEST_MESSAGE;
use fogbound_core::relay::{Batch, Complaint, Connect, Relays, Ticket, mixer_of, unmarked};
use fogbound_core::wake::Signal;
use nostr::Keys;
use tokio::sync::oneshot;

use super::conversation::Conversation;
use super::event::{Outgoing, digest};
use super::link::{Link, LinkGuard};
use super::mailbox::Mailbox;
use super::mixing;
use super::outbox::LONGEST_OUTBOX;
use crate::runtime;

/// The most relays of one match: eight in its terms, and one from each seat.
const MOST_RELAYS: usize = 16;

/// Connections to Nostr relays, which come back by themselves.
///
/// Each relay is sent only what it has not accepted, and no faster than it allows. When this is dropped,
/// the events that wait for a connected relay still go out.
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
    relays: Vec<Relay>,
    /// The topics that are followed.
    topics: Vec<B256>,
    /// The last events, oldest first.
    recent: VecDeque<Arc<Outgoing>>,
    news: Arc<Signal>,
    /// Is raised when a relay has nothing left to answer.
    settled: Arc<Signal>,
}

struct Relay {
    address: Url,
    mailbox: Arc<Mailbox>,
    _link: LinkGuard,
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
            relays: Vec::new(),
            topics: Vec::new(),
            recent: VecDeque::new(),
            news: Arc::default(),
            settled: Arc::default(),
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

    /// The event for a packet: the one that it had before, or a new one. A packet may be too large for any.
    fn event_for(
        &mut self,
        topic: B256,
        packet: &[u8],
        lifetime: Option<Duration>,
    ) -> Option<Arc<Outgoing>> {
        let digest = digest(topic, packet);
        if let Some(known) = self.recent.iter().find(|event| event.digest == digest) {
            return Some(known.clone());
        }
        let event = Arc::new(Outgoing::new(topic, packet, lifetime, &self.identity, &*self.clock));
        // A relay would hang up on it, and on each connection after that.
        if event.message.len() > LARGEST_MESSAGE {
            return None;
        }
        if self.recent.len() == LONGEST_OUTBOX {
            self.recent.pop_front();
        }
        self.recent.push_back(event.clone());
        Some(event)
    }

    fn send(&mut self, topic: B256, packet: &[u8], lifetime: Option<Duration>) {
        let Some(event) = self.event_for(topic, packet, lifetime) else { return };
        for mailbox in self.mailboxes() {
            mailbox.prompt(|conversation| conversation.publish(&event));
        }
    }

    fn mailboxes(&self) -> impl Iterator<Item = &Mailbox> {
        self.relays.iter().map(|relay| &*relay.mailbox)
    }
}

impl Relays for Nostr {
    fn add(&mut self, relay: &Url) {
        let address = unmarked(relay);
        let is_known = self.relays.iter().any(|relay| relay.address == address);
        if is_known || self.relays.len() == MOST_RELAYS {
            return;
        }
        let mut conversation =
            Conversation::new(address.clone(), self.identity.clone(), self.clock.clone());
        conversation.follow(&self.topics);
        for event in &self.recent {
            conversation.publish(event);
        }
        let mailbox = Arc::new(Mailbox::new(conversation, self.news.clone(), self.settled.clone()));
        let link = Link::start(address.clone(), self.proxy, self.clock.clone(), mailbox.clone());
        self.relays.push(Relay { address, mailbox, _link: link });
    }

    fn follow(&mut self, topics: &[B256]) {
        self.topics = topics.to_vec();
        for mailbox in self.mailboxes() {
            mailbox.prompt(|conversation| conversation.follow(topics));
        }
    }

    fn publish(&mut self, topic: B256, packet: Bytes) {
        self.send(topic, &packet, None);
    }

    fn post(&mut self, topic: B256, packet: Bytes, lifetime: Duration) {
        self.send(topic, &packet, Some(lifetime));
    }

    fn mix(&mut self, ticket: &Ticket) {
        let Some(mixer) = self.mixer.clone() else { return };
        let (mut sender, receiver) = oneshot::channel();
        self.batch = Some(receiver);
        let ticket = alloy_rlp::encode(ticket);
        let proxy = self.proxy;
        let clock = self.clock.clone();
        let news = self.news.clone();
        runtime::spawn(async move {
            let batch = tokio::select! {
                biased;
                () = sender.closed() => None,
                batch = mixing::exchange(&mixer, proxy, &ticket, &*clock) => batch,
            };
            if let Some(batch) = batch {
                _ = sender.send(batch);
                news.raise();
            }
        });
    }

    fn batch(&mut self) -> Option<Batch> {
        self.batch.as_mut()?.try_recv().ok()
    }

    fn take(&mut self) -> Vec<Bytes> {
        self.mailboxes().flat_map(Mailbox::take).collect()
    }

    fn reachable(&self) -> usize {
        self.mailboxes().filter(|mailbox| mailbox.read(Conversation::is_reachable)).count()
    }

    fn complaints(&self) -> Vec<Complaint> {
        self.mailboxes().filter_map(|mailbox| mailbox.read(Conversation::complaint)).collect()
    }

    fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.news.poll(context)
    }

    fn poll_settled(&mut self, context: &mut Context<'_>) -> Poll<()> {
        _ = self.settled.poll(context);
        let is_settled = self.mailboxes().all(|mailbox| mailbox.read(Conversation::is_settled));
        if is_settled { Poll::Ready(()) } else { Poll::Pending }
    }
}
