//! A relay and a mixer for seats that share one process.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use rand::rngs::OsRng;
use rand::seq::SliceRandom;
use url::Url;

use super::address::mark_as_mixer;
use super::complaint::Complaint;
use super::interface::{Connect, Relays};
use super::ticket::{Batch, Ticket};
use crate::wake::Signal;

/// A relay in memory, for matches against bots. It loses nothing, and its mixer trusts every ticket.
#[derive(Clone, Default)]
pub struct MemoryRelay(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    packets: HashMap<B256, Vec<Bytes>>,
    /// The senders and messages of each pool of tickets that is not yet full.
    pools: HashMap<B256, Vec<(usize, Bytes)>>,
    inboxes: Vec<Inbox>,
}

/// What waits for one connection.
#[derive(Default)]
struct Inbox {
    topics: Vec<B256>,
    packets: Vec<Bytes>,
    batch: Option<Batch>,
    news: Signal,
}

impl MemoryRelay {
    /// An address to put in the terms. It is marked as a mixer, and nothing ever connects to it.
    pub fn address() -> Url {
        let mut address = "ws://localhost:0".parse().expect("this is a URL");
        mark_as_mixer(&mut address);
        address
    }

    /// Connects clients to this relay, whatever addresses their terms name.
    pub fn connector(self) -> Connect {
        Arc::new(move |_| {
            let mut shared = self.shared();
            shared.inboxes.push(Inbox::default());
            Box::new(Connection { relay: self.clone(), inbox: shared.inboxes.len() - 1 })
        })
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Connection {
    relay: MemoryRelay,
    inbox: usize,
}

impl Relays for Connection {
    /// Every address leads to this relay, so there is none to add.
    fn add(&mut self, _: &Url) {}

    fn follow(&mut self, topics: &[B256]) {
        let Shared { packets, inboxes, .. } = &mut *self.relay.shared();
        let inbox = &mut inboxes[self.inbox];
        inbox.topics = topics.to_vec();
        inbox
            .packets
            .extend(topics.iter().filter_map(|topic| packets.get(topic)).flatten().cloned());
        inbox.news.raise();
    }

    fn publish(&mut self, topic: B256, packet: Bytes) {
        let mut shared = self.relay.shared();
        for inbox in shared.inboxes.iter_mut().filter(|inbox| inbox.topics.contains(&topic)) {
            inbox.packets.push(packet.clone());
            inbox.news.raise();
        }
        let stored = shared.packets.entry(topic).or_default();
        if !stored.contains(&packet) {
            stored.push(packet);
        }
    }

    /// Keeps the notice for good, as a relay may. Whoever reads a notice checks its age.
    fn post(&mut self, topic: B256, packet: Bytes, _: Duration) {
        self.publish(topic, packet);
    }

    fn mix(&mut self, ticket: &Ticket) {
        let Shared { pools, inboxes, .. } = &mut *self.relay.shared();
        let pool = pools.entry(ticket.pool()).or_default();
        pool.push((self.inbox, ticket.message.clone()));
        if pool.len() < ticket.senders.into() {
            return;
        }
        pool.shuffle(&mut OsRng);
        let (senders, messages): (Vec<usize>, Vec<Bytes>) = pool.drain(..).unzip();
        for sender in senders {
            inboxes[sender].batch = Some(Batch { messages: messages.clone() });
            inboxes[sender].news.raise();
        }
    }

    fn batch(&mut self) -> Option<Batch> {
        self.relay.shared().inboxes[self.inbox].batch.take()
    }

    fn take(&mut self) -> Vec<Bytes> {
        std::mem::take(&mut self.relay.shared().inboxes[self.inbox].packets)
    }

    fn reachable(&self) -> usize {
        1
    }

    fn complaints(&self) -> Vec<Complaint> {
        Vec::new()
    }

    fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.relay.shared().inboxes[self.inbox].news.poll(context)
    }

    fn poll_settled(&mut self, _: &mut Context<'_>) -> Poll<()> {
        Poll::Ready(())
    }
}
