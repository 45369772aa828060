//! Serves one client: its limits, its events, its subscriptions and its tickets.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use fogbound_core::relay::Ticket;
use fogbound_core::relay::nostr::{
    LARGEST_MESSAGE, LARGEST_NOTICE, LONGEST_NOTICE_LIFE, MIXING, PACKET_KIND, TICKET_KIND,
};
use futures_util::{SinkExt, StreamExt};
use nostr::{
    Alphabet, ClientMessage, Event, Filter, JsonUtil, RelayMessage, SingleLetterTag,
    SubscriptionId, Timestamp,
};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use super::admission::Origin;
use super::archive::Archive;
use super::limits::{
    LARGEST_REQUEST, LONGEST_NAME, MOST_FILTERS, MOST_SUBSCRIPTIONS, MOST_TAG_PARTS, MOST_TOPICS,
};
use super::mixer::{Mixer, PendingBatch, VerifiedTicket};
use super::store::{Delivery, Store, Subscription};
use super::stored::{Class, Stored};

/// The started kilobytes that one connection may move each second.
const RATE: f64 = 500.0;
/// The started kilobytes that one connection may move at once.
const BURST: f64 = 2000.0;
/// How many bytes of a parcel's piece count as one.
const PIECE_DISCOUNT: usize = 16;
/// The allowance for which a connection waits after it has moved pieces. It covers any one message.
const HEADROOM: f64 = 100.0;
/// The seconds by which a client's clock may be ahead.
const CLOCK_SLACK: u64 = 300;
/// About the bytes of an event besides its content.
const ENVELOPE: usize = 500;
/// The bytes that verifying a proof counts as.
const PROOF_COST: usize = 50_000;
const LONGEST_OUTBOX: usize = 256;
/// How long a client has for each step of opening a connection.
pub const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// How long a client may send or read nothing. Clients ping far more often.
const LONGEST_SILENCE: Duration = Duration::from_secs(180);

/// What all connections of one relay use.
pub struct Shared {
    pub store: Store,
    pub archive: Option<Archive>,
    pub mixer: Mixer,
}

/// One client.
pub struct Connection {
    origin: Origin,
    shared: Arc<Mutex<Shared>>,
    outbox: Sender<Delivery>,
    deliveries: Receiver<Delivery>,
    subscriptions: HashMap<SubscriptionId, Arc<Subscription>>,
    /// The wait for its last ticket's batch. A connection has one at most, which bounds the mixer's pools.
    pending: Option<PendingBatch>,
    /// The last batch that came, which is kept for as long as it may be on its way.
    batch: Option<Arc<Event>>,
    /// The kilobytes that it could still move when it was last charged.
    allowance: f64,
    charged_at: Instant,
    /// Whether its last message brought or fetched pieces.
    has_moved_pieces: bool,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The bytes that a stored event counts as in an answer.
fn cost_of_reading(stored: &Stored) -> usize {
    let size = stored.event.content.len();
    ENVELOPE + if stored.class == Class::Piece { size / PIECE_DISCOUNT } else { size }
}

/// Gives the reason to refuse a notice of `size` bytes, if there is one.
fn check_notice(expiry: Timestamp, size: usize) -> Result<(), &'static str> {
    let now = Timestamp::now();
    if expiry <= now {
        return Err("invalid: the event has expired, or your clock is behind");
    }
    if expiry > now + LONGEST_NOTICE_LIFE + CLOCK_SLACK {
        return Err("invalid: the event expires too late, or your clock is ahead");
    }
    if size > LARGEST_NOTICE {
        return Err("invalid: the event is too large for one that expires");
    }
    Ok(())
}

/// Waits for a batch, or for ever if none is pending.
async fn batch_of(pending: &mut Option<PendingBatch>) -> Option<Arc<Event>> {
    match pending {
        Some(pending) => pending.wait().await,
        None => std::future::pending().await,
    }
}

impl Connection {
    /// A client that has asked for nothing yet.
    pub fn new(origin: Origin, shared: Arc<Mutex<Shared>>) -> Self {
        let (outbox, deliveries) = mpsc::channel(LONGEST_OUTBOX);
        Self {
            origin,
            shared,
            outbox,
            deliveries,
            subscriptions: HashMap::new(),
            pending: None,
            batch: None,
            allowance: BURST,
            charged_at: Instant::now(),
            has_moved_pieces: false,
        }
    }

    /// Answers the client until it leaves, falls silent or breaks the protocol.
    pub async fn serve(
        mut self,
        stream: impl AsyncRead + AsyncWrite + Unpin,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        let limits = WebSocketConfig::default()
            .read_buffer_size(4096)
            .max_frame_size(Some(LARGEST_MESSAGE))
            .max_message_size(Some(LARGEST_MESSAGE));
        let handshake = tokio_tungstenite::accept_async_with_config(stream, Some(limits));
        let mut socket = timeout(HANDSHAKE_TIME, handshake).await??;
        loop {
            let (events, reply) = tokio::select! {
                Some(delivery) = self.deliveries.recv() => (vec![delivery], None),
                batch = batch_of(&mut self.pending) => (self.take_batch(batch), None),
                message = timeout(LONGEST_SILENCE, socket.next()) => match message? {
                    Some(Ok(message)) => self.answer(&message),
                    Some(Err(error)) => {
                        let notice = RelayMessage::notice(format!("invalid: {error}")).as_json();
                        return Ok(timeout(HANDSHAKE_TIME, socket.send(notice.into())).await??);
                    }
                    None => return Ok(()),
                },
            };
            let events = events.into_iter().filter_map(|(id, event)| {
                Some(RelayMessage::event(id, (*event.upgrade()?).clone()))
            });
            let write = async {
                for message in events.chain(reply) {
                    socket.feed(message.as_json().into()).await?;
                }
                socket.flush().await
            };
            timeout(LONGEST_SILENCE, write).await??;
            // Refusing takes work too, so whoever ignores the refusals is read no faster than the rate.
            // A parcel is slowed down and not refused, since a refusal makes a client rest for a minute.
            let floor = if std::mem::take(&mut self.has_moved_pieces) { HEADROOM } else { -BURST };
            if self.allowance < floor {
                sleep(Duration::from_secs_f64((floor - self.allowance) / RATE)).await;
            }
        }
    }

    /// Ends the wait for a batch, and gives that if it came.
    fn take_batch(&mut self, batch: Option<Arc<Event>>) -> Vec<Delivery> {
        self.pending = None;
        self.batch = batch;
        self.batch
            .iter()
            .map(|batch| (SubscriptionId::new("batch"), Arc::downgrade(batch)))
            .collect()
    }

    /// Counts `bytes` against the rate, and says whether they are within it.
    fn charge(&mut self, bytes: usize) -> bool {
        let left = BURST.min(self.allowance + self.charged_at.elapsed().as_secs_f64() * RATE);
        self.allowance = left - (bytes / 1000 + 1) as f64;
        self.charged_at = Instant::now();
        self.allowance >= 0.0
    }

    /// The stored events and the reply that a message calls for.
    fn answer(&mut self, message: &Message) -> (Vec<Delivery>, Option<RelayMessage<'static>>) {
        let within_rate = self.charge(message.len()).then_some(()).ok_or("rate-limited: slow down");
        let Message::Text(text) = message else { return (Vec::new(), None) };
        let reply = match ClientMessage::from_json(text.as_bytes()) {
            Ok(ClientMessage::Event(event)) => {
                let id = event.id;
                match within_rate.and_then(|()| self.publish(event.into_owned(), text.len())) {
                    Ok(remark) => RelayMessage::ok(id, true, remark),
                    Err(reason) => RelayMessage::ok(id, false, reason),
                }
            }
            Ok(ClientMessage::Req { .. }) if text.len() > LARGEST_REQUEST => {
                RelayMessage::notice("blocked: the request is too long")
            }
            Ok(ClientMessage::Req { subscription_id, filters }) => {
                let id = subscription_id.into_owned();
                let filters = filters.into_iter().map(|filter| filter.into_owned()).collect();
                self.unsubscribe(&id);
                match within_rate.and_then(|()| self.subscribe(id.clone(), filters)) {
                    Ok(stored) => return (stored, Some(RelayMessage::eose(id))),
                    Err(reason) => RelayMessage::closed(id, reason),
                }
            }
            Ok(ClientMessage::Close(id)) => {
                self.unsubscribe(&id);
                return (Vec::new(), None);
            }
            _ => RelayMessage::notice("invalid: this relay takes only EVENT, REQ and CLOSE"),
        };
        (Vec::new(), Some(reply))
    }

    /// Takes an event of `size` bytes. Gives the remark for its sender, or the reason to refuse it.
    fn publish(&mut self, event: Event, size: usize) -> Result<&'static str, &'static str> {
        event.verify().map_err(|_| "invalid: the id or the signature is wrong")?;
        if event.kind.as_u16() == TICKET_KIND {
            return self.mix(&event.content).map(|()| MIXING);
        }
        let parts = || event.tags.iter().flat_map(|tag| tag.as_slice());
        let is_plain =
            parts().count() <= MOST_TAG_PARTS && parts().all(|part| part.len() <= LONGEST_NAME);
        let has_topic = event.tags.hashtags().next().is_some();
        if event.kind.as_u16() != PACKET_KIND || !has_topic || !is_plain {
            return Err("blocked: this relay carries only Fogbound's matches");
        }
        let stored = Stored { origin: Some(self.origin), ..Stored::new(event, size) };
        if let Some(expiry) = stored.expiry {
            check_notice(expiry, size)?;
        }
        if stored.class == Class::Piece {
            self.allowance += (size / 1000 - size / PIECE_DISCOUNT / 1000) as f64;
            self.has_moved_pieces = true;
        }
        let mut shared = lock(&self.shared);
        if !shared.store.add(&stored) {
            return Ok("duplicate: it is here already");
        }
        if let Some(archive) = shared.archive.as_ref().filter(|_| stored.class != Class::Notice) {
            archive.save(stored);
        }
        Ok("")
    }

    /// Hands a ticket to the mixer, and sends its batch back later. An empty ticket only asks whether this is a mixer.
    fn mix(&mut self, content: &str) -> Result<(), &'static str> {
        if content.is_empty() {
            return Ok(());
        }
        self.charge(PROOF_COST);
        let packet = BASE64_STANDARD.decode(content).unwrap_or_default();
        let ticket: Ticket =
            alloy_rlp::decode_exact(packet).map_err(|_| "invalid: this is no ticket")?;
        // Proofs are verified one at a time and beside the other work, so that they cannot stall it.
        static VERIFIER: Mutex<()> = Mutex::new(());
        let ticket = tokio::task::block_in_place(|| {
            let _turn = VERIFIER.lock();
            VerifiedTicket::new(ticket)
        })?;
        self.pending = None;
        self.pending = Some(lock(&self.shared).mixer.add(ticket, self.origin)?);
        Ok(())
    }

    /// Starts a subscription, and gives the stored events that it asks for.
    fn subscribe(
        &mut self,
        id: SubscriptionId,
        filters: Vec<Filter>,
    ) -> Result<Vec<Delivery>, &'static str> {
        let tag = SingleLetterTag::lowercase(Alphabet::T);
        let lists: Option<Vec<_>> = filters.iter().map(|by| by.generic_tags.get(&tag)).collect();
        let lists = lists.ok_or("unsupported: each filter must name topics in #t")?;
        let topics: HashSet<String> = lists.into_iter().flatten().cloned().collect();
        if self.subscriptions.len() == MOST_SUBSCRIPTIONS
            || filters.len() > MOST_FILTERS
            || topics.len() > MOST_TOPICS
            || id.as_str().len() > LONGEST_NAME
        {
            return Err("blocked: too many subscriptions, filters or topics, or too long an id");
        }
        let outbox = self.outbox.clone();
        let subscription = Arc::new(Subscription { id: id.clone(), filters, topics, outbox });
        let stored = lock(&self.shared).store.subscribe(&subscription);
        self.subscriptions.insert(id.clone(), subscription);
        // The next request pays for this one's answer.
        self.charge(stored.iter().map(cost_of_reading).sum());
        self.has_moved_pieces = stored.iter().any(|stored| stored.class == Class::Piece);
        Ok(stored.iter().map(|stored| (id.clone(), Arc::downgrade(&stored.event))).collect())
    }

    fn unsubscribe(&mut self, id: &SubscriptionId) {
        if let Some(subscription) = self.subscriptions.remove(id) {
            lock(&self.shared).store.unsubscribe(&subscription);
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let mut shared = lock(&self.shared);
        for subscription in self.subscriptions.values() {
            shared.store.unsubscribe(subscription);
        }
    }
}
