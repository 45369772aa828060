use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use nostr::{ClientMessage, Filter, Keys, RelayMessage, SubscriptionId};
use nostr_relay_pool::{
    ConnectionMode, Relay, RelayLimits, RelayNotification, RelayOptions, RelayPool,
    RelayPoolOptions, RelayStatus,
};
use tokio::runtime::Runtime;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;
use tokio::task::JoinHandle;
use tokio::time::MissedTickBehavior;

use super::courier::{exchange, is_mixer};
use super::{Batch, KIND, LARGEST_MESSAGE, MIXER, Relays, Ticket, event, mixer_of, unmarked};
use crate::chain::Url;

/// Each relay has a queue of its own, so one that floods crowds out no other.
const LONGEST_QUEUE: usize = 512;
/// What a relay is told again when it comes back.
const RECENT_EVENTS: usize = 4;
/// The most that one relay is heard ten times a second, which leaves the player time to play.
const BURST: usize = 100;
const FIRST_RETRY: Duration = Duration::from_secs(2);

/// One thread carries all the matches of a process.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    // With two providers linked in, rustls picks none by itself.
    _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    builder.worker_threads(1).enable_all().build().expect("a thread can be started")
});

/// Connections to Nostr relays, which come back by themselves.
pub struct Nostr {
    /// It signs the events, and means nothing: the messages in them have their own signatures.
    identity: Keys,
    mixer: Option<Url>,
    /// Carries the last ticket, and brings its batch.
    courier: Option<(JoinHandle<()>, Arc<OnceLock<Batch>>)>,
    proxy: Option<SocketAddr>,
    pool: Option<RelayPool>,
    relays: Vec<(Relay, JoinHandle<()>)>,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    queues: Vec<VecDeque<Bytes>>,
    reader: Option<Thread>,
    request: Option<ClientMessage<'static>>,
    recent: VecDeque<ClientMessage<'static>>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Nostr {
    /// Starts to connect, and does not wait for it. All goes through the SOCKS5 `proxy`, if there is one.
    pub fn connect(addresses: &[Url], proxy: Option<SocketAddr>) -> Result<Self> {
        let _runtime = RUNTIME.enter();
        let quiet = RelayPoolOptions::new().automatic_authentication(false);
        let pool = RelayPool::builder().opts(quiet.notification_channel_size(1)).build();
        let mut limits = RelayLimits::default();
        limits.messages.max_size = Some(LARGEST_MESSAGE as u32);
        let options = RelayOptions::new().limits(limits).retry_interval(FIRST_RETRY);
        let options = options.notification_channel_size(LONGEST_QUEUE);
        let options =
            options.connection_mode(proxy.map_or(ConnectionMode::Direct, ConnectionMode::Proxy));

        let queues = vec![VecDeque::new(); addresses.len()];
        let shared = Arc::new(Mutex::new(Shared { queues, ..Shared::default() }));
        let mut relays = Vec::new();
        for address in addresses.iter().map(unmarked) {
            if RUNTIME.block_on(pool.add_relay(address.as_str(), options.clone()))? {
                let relay = RUNTIME.block_on(pool.relay(address.as_str()))?;
                let task =
                    listen(relay.clone(), relay.notifications(), relays.len(), shared.clone());
                relay.connect();
                relays.push((relay, tokio::spawn(task)));
            }
        }
        Ok(Self {
            identity: Keys::generate(),
            mixer: mixer_of(addresses),
            courier: None,
            proxy,
            pool: Some(pool),
            relays,
            shared,
        })
    }

    /// A relay that is away gets the request and the recent events when it returns.
    fn send(&self, message: &ClientMessage<'_>) {
        for (relay, _) in self.relays.iter().filter(|(relay, _)| relay.is_connected()) {
            _ = relay.send_msg(message.clone());
        }
    }
}

/// Asks the relays whether they are mixers, and marks the first that is.
pub fn with_mixer(mut relays: Vec<Url>, proxy: Option<SocketAddr>) -> Vec<Url> {
    if mixer_of(&relays).is_none() {
        let ask = |relay: &Url| RUNTIME.spawn(is_mixer(relay.clone(), proxy));
        let replies: Vec<_> = relays.iter().map(ask).collect();
        let first = replies.into_iter().position(|reply| RUNTIME.block_on(reply).unwrap_or(false));
        first.into_iter().for_each(|at| relays[at].set_fragment(Some(MIXER)));
    }
    relays
}

async fn listen(
    relay: Relay,
    mut news: Receiver<RelayNotification>,
    queue: usize,
    shared: Arc<Mutex<Shared>>,
) {
    let mut pace = tokio::time::interval(Duration::from_millis(100));
    pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
    for count in (1..=BURST).cycle() {
        if count == BURST {
            pace.tick().await;
        }
        match news.recv().await {
            Ok(RelayNotification::Message { message: RelayMessage::Event { event, .. } }) => {
                let Ok(packet) = BASE64_STANDARD.decode(&event.content) else { continue };
                let mut shared = lock(&shared);
                if shared.queues[queue].len() < LONGEST_QUEUE {
                    shared.queues[queue].push_back(packet.into());
                    shared.reader.iter().for_each(Thread::unpark);
                }
            }
            Ok(RelayNotification::RelayStatus { status: RelayStatus::Connected }) => {
                let shared = lock(&shared);
                _ = relay.batch_msg(shared.request.iter().chain(&shared.recent).cloned().collect());
                shared.reader.iter().for_each(Thread::unpark);
            }
            Err(RecvError::Closed) => return,
            _ => {}
        }
    }
}

impl Relays for Nostr {
    fn follow(&mut self, topics: &[B256]) {
        // A request replaces the one with the same id.
        let id = SubscriptionId::new("fog");
        let filter = Filter::new().kind(KIND).hashtags(topics.iter().map(|t| format!("{t:x}")));
        let request = (!topics.is_empty()).then(|| ClientMessage::req(id.clone(), filter));
        lock(&self.shared).request.clone_from(&request);
        self.send(&request.unwrap_or(ClientMessage::close(id)));
    }

    fn publish(&mut self, topic: B256, packet: Bytes) {
        let event = ClientMessage::event(event(KIND, Some(topic), &packet, &self.identity));
        let mut shared = lock(&self.shared);
        self.send(&event);
        shared.recent.push_front(event);
        shared.recent.truncate(RECENT_EVENTS);
    }

    fn mix(&mut self, ticket: &Ticket) {
        let Some(mixer) = self.mixer.clone() else { return };
        let (exchange, slot) =
            (exchange(mixer, self.proxy, alloy_rlp::encode(ticket)), Arc::new(OnceLock::new()));
        let (shared, filled) = (self.shared.clone(), slot.clone());
        let task = RUNTIME.spawn(async move {
            exchange.await.map(|batch| filled.set(batch));
            lock(&shared).reader.iter().for_each(Thread::unpark);
        });
        self.courier.replace((task, slot)).iter().for_each(|(earlier, _)| earlier.abort());
    }

    fn batch(&mut self) -> Option<Batch> {
        self.courier.take_if(|(_, slot)| slot.get().is_some())?.1.get().cloned()
    }

    fn take(&mut self) -> Vec<Bytes> {
        let mut shared = lock(&self.shared);
        shared.reader = Some(thread::current());
        shared.queues.iter_mut().flat_map(std::mem::take).collect()
    }

    fn reachable(&self) -> usize {
        self.relays.iter().filter(|(relay, _)| relay.is_connected()).count()
    }
}

impl Drop for Nostr {
    fn drop(&mut self) {
        let _runtime = RUNTIME.enter();
        for (relay, task) in self.relays.drain(..) {
            task.abort();
            relay.disconnect();
        }
        self.courier.iter().for_each(|(task, _)| task.abort());
        self.pool = None;
    }
}
