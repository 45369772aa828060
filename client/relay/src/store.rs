//! A relay's events and subscriptions, by topic, so that one match costs the same among any number.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, Weak};

use nostr::filter::MatchEventOptions;
use nostr::{Event, EventId, Filter, SubscriptionId};
use tokio::sync::mpsc::Sender;

use super::limits::MOST_RESULTS;

/// About what an event takes in memory besides its text.
const OVERHEAD: usize = 1500;

/// An event that the relay keeps.
#[derive(Clone)]
pub struct Stored {
    pub event: Arc<Event>,
    /// The bytes that it counts as against the capacity.
    pub footprint: usize,
}

impl Stored {
    /// An event whose text has `size` bytes.
    pub fn new(event: Event, size: usize) -> Self {
        Self { event: Arc::new(event), footprint: size + OVERHEAD }
    }
}

/// An event on its way to a subscriber.
///
/// It is held weakly, so that a reader who stalls keeps none beyond the store's capacity.
pub type Delivery = (SubscriptionId, Weak<Event>);

/// What one client has asked for, and where that goes.
pub struct Subscription {
    pub id: SubscriptionId,
    pub filters: Vec<Filter>,
    pub topics: HashSet<String>,
    pub outbox: Sender<Delivery>,
}

impl Subscription {
    fn wants(&self, event: &Event) -> bool {
        self.filters.iter().any(|filter| filter.match_event(event, MatchEventOptions::new()))
    }
}

#[derive(Default)]
struct Topic {
    events: VecDeque<Arc<Event>>,
    subscriptions: Vec<Arc<Subscription>>,
}

/// The newest events, in memory, and who waits for more.
#[derive(Default)]
pub struct Store {
    topics: HashMap<String, Topic>,
    ids: HashSet<EventId>,
    /// Each event's topic and size, oldest first.
    ages: VecDeque<(String, usize)>,
    bytes: usize,
    capacity: usize,
}

impl Store {
    /// An empty store, whose oldest events make way once all take more than `capacity` bytes.
    pub fn new(capacity: usize) -> Self {
        Self { capacity, ..Self::default() }
    }

    /// Keeps and passes on an event under its first topic, unless it is known. Returns whether it was new.
    pub fn add(&mut self, stored: &Stored) -> bool {
        let Stored { event, footprint } = stored;
        if !self.ids.insert(event.id) {
            return false;
        }
        let name = event.tags.hashtags().next().unwrap_or_default().to_owned();
        let topic = self.topics.entry(name.clone()).or_default();
        for subscription in topic.subscriptions.iter().filter(|known| known.wants(event)) {
            // A reader that has fallen behind holds up nobody. It asks again for what it missed.
            _ = subscription.outbox.try_send((subscription.id.clone(), Arc::downgrade(event)));
        }
        topic.events.push_back(event.clone());
        self.ages.push_back((name, *footprint));
        self.bytes += footprint;
        while self.bytes > self.capacity
            && let Some((name, size)) = self.ages.pop_front()
        {
            let oldest = self.topics.get_mut(&name).and_then(|topic| topic.events.pop_front());
            if let Some(event) = oldest {
                self.ids.remove(&event.id);
            }
            self.bytes -= size;
            self.tidy(&name);
        }
        true
    }

    /// Starts a subscription, and gives the newest stored events that it asks for.
    pub fn subscribe(&mut self, subscription: &Arc<Subscription>) -> Vec<Arc<Event>> {
        let mut found = Vec::new();
        for name in &subscription.topics {
            let topic = self.topics.entry(name.clone()).or_default();
            topic.subscriptions.push(subscription.clone());
            let newest = topic.events.iter().rev().take(MOST_RESULTS);
            found.extend(newest.filter(|event| subscription.wants(event)).cloned());
        }
        // Events sort as NIP-01 asks, with the newest first.
        found.sort();
        let limits = subscription.filters.iter().map(|filter| filter.limit.unwrap_or(MOST_RESULTS));
        found.truncate(limits.fold(0, usize::saturating_add).min(MOST_RESULTS));
        found
    }

    /// Ends a subscription.
    pub fn unsubscribe(&mut self, subscription: &Arc<Subscription>) {
        for name in &subscription.topics {
            if let Some(topic) = self.topics.get_mut(name) {
                topic.subscriptions.retain(|known| !Arc::ptr_eq(known, subscription));
            }
            self.tidy(name);
        }
    }

    /// Forgets a topic that has no events or subscriptions left.
    fn tidy(&mut self, name: &str) {
        let is_unused = |topic: &Topic| topic.events.is_empty() && topic.subscriptions.is_empty();
        if self.topics.get(name).is_some_and(is_unused) {
            self.topics.remove(name);
        }
    }
}
