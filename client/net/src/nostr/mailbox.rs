//! What passes between a match and the tasks that serve its relays.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use alloy::primitives::Bytes;
use fogbound_core::chain::Url;
use fogbound_core::relay::Complaint;
use fogbound_core::wake::Signal;
use tokio::sync::mpsc;

/// The most packets that wait from one relay. Each has its own queue, so one that floods crowds out no other.
pub const LONGEST_INBOX: usize = 512;
/// The most messages that wait for one relay.
const LONGEST_OUTBOX: usize = 1024;
/// How many events a relay is sent again when it comes back.
const RECENT_EVENTS: usize = 4;

/// The queues to and from each of a match's relays, which are known by their index.
#[derive(Default)]
pub struct Mailbox {
    state: Mutex<State>,
    /// The signal that is raised when a packet or a batch arrives, or a relay connects.
    pub news: Signal,
}

#[derive(Default)]
struct State {
    addresses: Vec<Url>,
    /// Whether the last connection to each relay failed.
    has_failed: Vec<bool>,
    inboxes: Vec<Vec<Bytes>>,
    /// A queue for each relay that is connected.
    outboxes: Vec<Option<mpsc::Sender<String>>>,
    /// The request for the topics that are followed.
    request: Option<String>,
    /// The last events, newest first.
    recent: VecDeque<String>,
    is_closed: bool,
}

impl Mailbox {
    /// Makes room for a relay and gives its index, unless it is known.
    pub fn add(&self, address: &Url) -> Option<usize> {
        let mut state = self.state();
        if state.addresses.contains(address) {
            return None;
        }
        state.addresses.push(address.clone());
        state.has_failed.push(false);
        state.inboxes.push(Vec::new());
        state.outboxes.push(None);
        Some(state.addresses.len() - 1)
    }

    /// A complaint about each relay whose last connection failed.
    pub fn complaints(&self) -> Vec<Complaint> {
        let state = self.state();
        let failed =
            state.addresses.iter().zip(&state.has_failed).filter(|(_, has_failed)| **has_failed);
        failed.map(|(address, _)| Complaint::new(address, "it cannot be reached")).collect()
    }

    /// Sends a request to the relays that are connected, and to each that connects later.
    pub fn subscribe(&self, request: String) {
        let mut state = self.state();
        state.send(&request);
        state.request = Some(request);
    }

    /// Sends the message that ends the request.
    pub fn unsubscribe(&self, message: &str) {
        let mut state = self.state();
        state.send(message);
        state.request = None;
    }

    /// Sends an event to the relays that are connected, and keeps it a while for the others.
    pub fn publish(&self, event: String) {
        let mut state = self.state();
        state.send(&event);
        state.recent.push_front(event);
        state.recent.truncate(RECENT_EVENTS);
    }

    /// Empties the inboxes.
    pub fn take(&self) -> Vec<Bytes> {
        self.state().inboxes.iter_mut().flat_map(std::mem::take).collect()
    }

    /// How many relays are connected.
    pub fn connected(&self) -> usize {
        self.state().outboxes.iter().flatten().count()
    }

    /// Ends every outbox, after the messages that are in it.
    pub fn close(&self) {
        let mut state = self.state();
        state.is_closed = true;
        state.outboxes.fill(None);
    }

    /// Marks a relay as connected. Its outbox starts with the request and the recent events.
    pub fn open_outbox(&self, relay: usize) -> mpsc::Receiver<String> {
        let (sender, outbox) = mpsc::channel(LONGEST_OUTBOX);
        let mut state = self.state();
        for message in state.request.iter().chain(&state.recent) {
            _ = sender.try_send(message.clone());
        }
        state.has_failed[relay] = false;
        if !state.is_closed {
            state.outboxes[relay] = Some(sender);
        }
        drop(state);
        self.news.raise();
        outbox
    }

    /// Marks a relay as away.
    pub fn close_outbox(&self, relay: usize) {
        let mut state = self.state();
        state.outboxes[relay] = None;
        state.has_failed[relay] = true;
    }

    /// Keeps a packet from a relay, unless that relay's inbox is full.
    pub fn deliver(&self, relay: usize, packet: Bytes) {
        let mut state = self.state();
        if state.inboxes[relay].len() < LONGEST_INBOX {
            state.inboxes[relay].push(packet);
            drop(state);
            self.news.raise();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Queues a message for each connected relay. One whose outbox is full goes without.
    fn send(&self, message: &str) {
        for outbox in self.outboxes.iter().flatten() {
            _ = outbox.try_send(message.to_owned());
        }
    }
}
