//! Which of our events one relay holds, and which it is still to be sent.

use std::collections::VecDeque;
use std::sync::Arc;

use alloy::primitives::B256;
use nostr::EventId;

use super::event::Outgoing;

/// The most events that are remembered. The oldest make way.
pub const LONGEST_OUTBOX: usize = 64;
/// How many of the newest events a relay that was away is sent unasked.
const RECENT_EVENTS: usize = 4;
/// The most packets that are remembered as having come from the relay.
const MOST_DELIVERED: usize = 512;

/// Our events, as one relay stands to them.
#[derive(Default)]
pub struct Outbox {
    /// The events, oldest first.
    entries: VecDeque<Entry>,
    /// The digests of the packets that have come over this connection, oldest first.
    delivered: VecDeque<B256>,
}

struct Entry {
    event: Arc<Outgoing>,
    status: Status,
    /// Whether it has gone missing during this connection. A relay that stores nothing is not asked twice.
    was_lost: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    /// It waits for its turn.
    Queued,
    /// It is sent only if the match publishes it again.
    Shelved,
    /// It is on its way, and the relay has not answered.
    Sent,
    /// The relay has accepted or delivered it.
    Held,
    /// The relay held it, and should deliver it with the stored events that are on their way.
    Expected,
    /// The relay held it before the connection broke, and may have lost it since.
    Doubted,
    /// The relay has called it invalid.
    Rejected,
}

impl Outbox {
    /// Queues an event, unless the relay has it or has it coming. Returns whether the event is new.
    pub fn publish(&mut self, event: &Arc<Outgoing>) -> bool {
        if let Some(entry) =
            self.entries.iter_mut().find(|entry| entry.event.digest == event.digest)
        {
            if entry.status == Status::Shelved {
                entry.status = Status::Queued;
            }
            return false;
        }
        if self.entries.len() == LONGEST_OUTBOX {
            self.entries.pop_front();
        }
        let is_held = self.delivered.contains(&event.digest);
        let status = if is_held { Status::Held } else { Status::Queued };
        self.entries.push_back(Entry { event: event.clone(), status, was_lost: false });
        true
    }

    /// Whether an event waits for its turn.
    pub fn has_queued(&self) -> bool {
        self.entries.iter().any(|entry| entry.status == Status::Queued)
    }

    /// Whether the relay holds every event that has not been shelved.
    pub fn is_settled(&self) -> bool {
        self.entries.iter().all(|entry| matches!(entry.status, Status::Held | Status::Shelved))
    }

    /// Takes the oldest event that waits.
    pub fn send_oldest(&mut self) -> Option<Arc<Outgoing>> {
        self.entries.iter_mut().find(|entry| entry.status == Status::Queued).map(Entry::send)
    }

    /// Takes the newest event that waits.
    pub fn send_newest(&mut self) -> Option<Arc<Outgoing>> {
        self.entries.iter_mut().rfind(|entry| entry.status == Status::Queued).map(Entry::send)
    }

    /// Shelves the events that wait, apart from those among the `newest` of all.
    pub fn shelve_all_but(&mut self, newest: usize) {
        for entry in self.entries.iter_mut().rev().skip(newest) {
            if entry.status == Status::Queued {
                entry.status = Status::Shelved;
            }
        }
    }

    /// Notes that the relay has taken the event with this id. Returns whether that is news.
    pub fn accepted(&mut self, id: EventId) -> bool {
        self.by_id(id).is_some_and(Entry::hold)
    }

    /// Notes that the relay has sent us a packet. Gives the id of our event for it, if we have one.
    pub fn delivered(&mut self, digest: B256) -> Option<EventId> {
        if !self.delivered.contains(&digest) {
            if self.delivered.len() == MOST_DELIVERED {
                self.delivered.pop_front();
            }
            self.delivered.push_back(digest);
        }
        let entry = self.entries.iter().find(|entry| entry.event.digest == digest);
        entry.map(|entry| entry.event.id)
    }

    /// Queues an event again that the relay has not taken.
    pub fn refused(&mut self, id: EventId) {
        if let Some(entry) = self.by_id(id) {
            entry.status = Status::Queued;
        }
    }

    /// Gives up an event, for as long as this connection lasts.
    pub fn rejected(&mut self, id: EventId) {
        if let Some(entry) = self.by_id(id) {
            entry.status = Status::Rejected;
        }
    }

    /// Expects the events that the relay holds under these topics among the answers to a request.
    pub fn requested(&mut self, topics: &[B256]) {
        for entry in &mut self.entries {
            let is_asked_for = topics.contains(&entry.event.topic);
            entry.status = match entry.status {
                Status::Held if is_asked_for && !entry.was_lost => Status::Expected,
                Status::Expected if !is_asked_for => Status::Held,
                Status::Doubted if !is_asked_for => Status::Shelved,
                status => status,
            };
        }
    }

    /// Takes the events that should have come by now as lost.
    pub fn stored_events_ended(&mut self) {
        for (age, entry) in self.entries.iter_mut().rev().enumerate() {
            entry.was_lost |= entry.status == Status::Expected;
            entry.status = match entry.status {
                Status::Doubted if age < RECENT_EVENTS => Status::Queued,
                Status::Doubted | Status::Expected => Status::Shelved,
                status => status,
            };
        }
    }

    /// Stops expecting stored events, since the relay will not show them.
    pub fn request_failed(&mut self) {
        for entry in self.entries.iter_mut().filter(|entry| entry.status == Status::Expected) {
            entry.status = Status::Held;
        }
        self.stored_events_ended();
    }

    /// Starts over with a new connection, behind which the relay may have lost anything.
    pub fn reconnected(&mut self) {
        self.delivered.clear();
        for entry in &mut self.entries {
            entry.was_lost = false;
            entry.status = match entry.status {
                Status::Held | Status::Expected => Status::Doubted,
                Status::Sent => Status::Queued,
                Status::Rejected => Status::Shelved,
                status => status,
            };
        }
        self.shelve_all_but(RECENT_EVENTS);
    }

    fn by_id(&mut self, id: EventId) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.event.id == id)
    }
}

impl Entry {
    fn send(&mut self) -> Arc<Outgoing> {
        self.status = Status::Sent;
        self.event.clone()
    }

    /// Marks it as held. Returns false if the relay was known to have taken it.
    fn hold(&mut self) -> bool {
        let before = std::mem::replace(&mut self.status, Status::Held);
        !matches!(before, Status::Held | Status::Expected | Status::Doubted)
    }
}
