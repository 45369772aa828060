//! A relay for Fogbound's events alone. The library's own relay cannot refuse a message before it
//! has read 64 MiB of it, bounds its store by count and not by size, and leaves Nagle's delay on.

use std::collections::{HashMap, HashSet};
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::{SinkExt, StreamExt};
use nostr::{
    Alphabet, ClientMessage, Event, Filter, JsonUtil, RelayMessage, SingleLetterTag, SubscriptionId,
};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{self, Sender};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use super::mixer::{LONGEST_WAIT, Mixer, Ticket};
use super::store::{Delivery, Store, Subscription};
use super::{KIND, MIXING, TICKET_KIND, socket_limits};
use crate::chain::Url;

/// It leaves room under the usual limit of 1,024 open files.
const MOST_CONNECTIONS: usize = 1000;
/// Loopback is exempt, since a proxy for TLS brings everyone from there.
const MOST_FROM_ONE_ADDRESS: usize = 32;
const MOST_SUBSCRIPTIONS: usize = 4;
const MOST_TOPICS: usize = 64;
const MOST_FILTERS: usize = 4;
/// An event's tags, taken together, have so many strings of so many bytes at most.
const MOST_TAG_PARTS: usize = 4;
const LONGEST_NAME: usize = 64;
const LARGEST_REQUEST: usize = 5000;
/// What one connection may move, in started kilobytes: each second, and at once.
const RATE: f64 = 500.0;
const BURST: f64 = 2000.0;
/// About the bytes of an event besides its content.
const ENVELOPE: usize = 500;
/// The bytes that verifying a proof counts as.
const PROOF_COST: usize = 50_000;
const LONGEST_OUTBOX: usize = 256;
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// Clients ping every minute.
const LONGEST_SILENCE: Duration = Duration::from_secs(180);

/// A running relay, which stops when this is dropped.
pub struct Server {
    address: SocketAddr,
    _runtime: Runtime,
}

struct Shared {
    store: Store,
    mixer: Mixer,
    connections: HashMap<IpAddr, usize>,
}

impl Server {
    /// The bytes of events that `fog relay` keeps unless told otherwise.
    pub const DEFAULT_CAPACITY: usize = 256 << 20;

    /// Listens at `address`, where port 0 picks a free one, and keeps `capacity` bytes of events.
    pub fn start(address: SocketAddr, capacity: usize) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let listener = runtime.block_on(TcpListener::bind(address));
        let listener = listener.with_context(|| format!("cannot listen on {address}"))?;
        let address = listener.local_addr()?;
        let shared = Shared {
            store: Store::new(capacity),
            mixer: Mixer::default(),
            connections: HashMap::new(),
        };
        runtime.spawn(accept(listener, Arc::new(Mutex::new(shared))));
        Ok(Self { address, _runtime: runtime })
    }

    /// Where clients find it.
    pub fn url(&self) -> Url {
        format!("ws://{}", self.address).parse().expect("a socket address is a host and a port")
    }
}

async fn accept(listener: TcpListener, shared: Arc<Mutex<Shared>>) {
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // Most likely all files are in use, and some will close.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let (outbox, deliveries) = mpsc::channel(LONGEST_OUTBOX);
        if let Some(connection) = Connection::admit(peer.ip(), &shared, outbox) {
            tokio::spawn(connection.serve(stream, deliveries));
        }
    }
}

struct Connection {
    peer: IpAddr,
    shared: Arc<Mutex<Shared>>,
    outbox: Sender<Delivery>,
    subscriptions: HashMap<SubscriptionId, Arc<Subscription>>,
    /// What it may still move, and when that was so.
    allowance: (f64, Instant),
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Connection {
    fn admit(peer: IpAddr, shared: &Arc<Mutex<Shared>>, outbox: Sender<Delivery>) -> Option<Self> {
        let (peer, connections) = (peer.to_canonical(), &mut lock(shared).connections);
        let from_peer = connections.get(&peer).copied().unwrap_or(0);
        let has_room = connections.values().sum::<usize>() < MOST_CONNECTIONS
            && (peer.is_loopback() || from_peer < MOST_FROM_ONE_ADDRESS);
        has_room.then(|| {
            connections.insert(peer, from_peer + 1);
            let (shared, allowance) = (shared.clone(), (BURST, Instant::now()));
            Self { peer, shared, outbox, subscriptions: HashMap::new(), allowance }
        })
    }

    async fn serve(
        mut self,
        stream: TcpStream,
        mut deliveries: mpsc::Receiver<Delivery>,
    ) -> Result<()> {
        stream.set_nodelay(true)?;
        let handshake = tokio_tungstenite::accept_async_with_config(stream, Some(socket_limits()));
        let mut socket = timeout(HANDSHAKE_TIME, handshake).await??;
        loop {
            let (events, reply) = tokio::select! {
                Some(delivery) = deliveries.recv() => (vec![delivery], None),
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
            if self.allowance.0 < -BURST {
                sleep(Duration::from_secs_f64((-BURST - self.allowance.0) / RATE)).await;
            }
        }
    }

    /// Counts `bytes` against the rate, and says whether they are within it.
    fn charge(&mut self, bytes: usize) -> bool {
        let (left, since) = self.allowance;
        let left = BURST.min(left + since.elapsed().as_secs_f64() * RATE);
        self.allowance = (left - (bytes / 1000 + 1) as f64, Instant::now());
        self.allowance.0 >= 0.0
    }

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

    fn publish(&mut self, event: Event, size: usize) -> Result<&'static str, &'static str> {
        event.verify().map_err(|_| "invalid: the id or the signature is wrong")?;
        if event.kind == TICKET_KIND {
            return self.mix(&event.content).map(|()| MIXING);
        }
        let parts = || event.tags.iter().flat_map(|tag| tag.as_slice());
        let is_plain =
            parts().count() <= MOST_TAG_PARTS && parts().all(|part| part.len() <= LONGEST_NAME);
        let topic = event.tags.hashtags().next().map(str::to_owned);
        let topic = topic.filter(|_| event.kind == KIND && is_plain);
        let topic = topic.ok_or("blocked: this relay carries only Fogbound's matches")?;
        let is_new = lock(&self.shared).store.add(topic, event, size);
        Ok(if is_new { "" } else { "duplicate: it is here already" })
    }

    /// An empty ticket only asks whether this is a mixer.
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
        let admitted = tokio::task::block_in_place(|| (VERIFIER.lock(), ticket.admit()).1)?;
        let (mut outcome, outbox) =
            (lock(&self.shared).mixer.add(admitted, self.peer), self.outbox.clone());
        tokio::spawn(timeout(LONGEST_WAIT, async move {
            let batch =
                outcome.wait_for(Option::is_some).await.ok()?.as_ref().map(Arc::downgrade)?;
            outbox.try_send((SubscriptionId::new("batch"), batch)).ok()
        }));
        Ok(())
    }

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
        self.charge(stored.iter().map(|event| event.content.len() + ENVELOPE).sum());
        Ok(stored.into_iter().map(|event| (id.clone(), Arc::downgrade(&event))).collect())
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
        self.subscriptions.values().for_each(|known| shared.store.unsubscribe(known));
        shared.connections.entry(self.peer).and_modify(|count| *count -= 1);
        shared.connections.retain(|_, count| *count > 0);
    }
}
