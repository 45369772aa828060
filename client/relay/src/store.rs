//! A relay's events and subscriptions, by topic, so that one match costs the same among any number.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Weak};

use nostr::filter::MatchEventOptions;
use nostr::{Event, EventId, Filter, SubscriptionId, Timestamp};
use tokio::sync::mpsc::Sender;

use super::admission::Origin;
use super::limits::{MOST_NOTICES, MOST_RESULTS};
use super::stored::{Class, Stored};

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

/// An event's number in the order of arrival.
type Age = u64;

#[derive(Default)]
struct Topic {
    /// The events of each [`Class`].
    events: [BTreeMap<Age, Stored>; 3],
    subscriptions: Vec<Arc<Subscription>>,
}

/// All events of one [`Class`].
#[derive(Default)]
struct Shelf {
    /// Each event's topic.
    topics: BTreeMap<Age, String>,
    bytes: usize,
}

/// The newest events, in memory, and who waits for more.
#[derive(Default)]
pub struct Store {
    topics: HashMap<String, Topic>,
    ids: HashSet<EventId>,
    shelves: [Shelf; 3],
    arrivals: Age,
    capacity: usize,
}

impl Store {
    /// An empty store, whose oldest events make way once all take more than `capacity` bytes.
    pub fn new(capacity: usize) -> Self {
        Self { capacity, ..Self::default() }
    }

    /// Keeps and passes on an event under its first topic, unless it is known. Returns whether it was new.
    pub fn add(&mut self, stored: &Stored) -> bool {
        let name = stored.topic();
        let is_known_piece = stored.class == Class::Piece && self.renew_piece(name).is_some();
        if is_known_piece || self.ids.contains(&stored.event.id) {
            return false;
        }
        self.insert(stored.clone());
        let subscriptions = self.topics[name].subscriptions.iter();
        for subscription in subscriptions.filter(|known| known.wants(&stored.event)) {
            // A reader that has fallen behind holds up nobody. It asks again for what it missed.
            let delivery = (subscription.id.clone(), Arc::downgrade(&stored.event));
            _ = subscription.outbox.try_send(delivery);
        }
        if stored.class == Class::Notice {
            self.thin_notices(name);
        }
        self.make_room();
        true
    }

    /// Starts a subscription, and gives the stored events that it asks for.
    ///
    /// If there are too many, pieces come first, then notices, and then the newest packets.
    pub fn subscribe(&mut self, subscription: &Arc<Subscription>) -> Vec<Stored> {
        let mut found = Vec::new();
        let mut notices = Vec::new();
        let mut packets = Vec::new();
        for name in &subscription.topics {
            self.thin_notices(name);
            let piece = self.renew_piece(name);
            let topic = self.topics.entry(name.clone()).or_default();
            topic.subscriptions.push(subscription.clone());
            // Whatever else lies under a piece's topic is junk.
            if let Some(piece) = piece {
                found.push(piece);
                continue;
            }
            notices.extend(topic.events[Class::Notice as usize].clone());
            let newest = topic.events[Class::Packet as usize].values().rev().take(MOST_RESULTS);
            packets.extend(newest.cloned());
        }
        found.extend(in_fair_order(notices).take(MOST_NOTICES).map(|(_, notice)| notice));
        // Events sort as NIP-01 asks, with the newest first.
        packets.sort_by(|first, second| first.event.cmp(&second.event));
        found.extend(packets);
        found.retain(|stored| subscription.wants(&stored.event));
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

    fn insert(&mut self, stored: Stored) {
        self.arrivals += 1;
        self.ids.insert(stored.event.id);
        let name = stored.topic().to_owned();
        let shelf = &mut self.shelves[stored.class as usize];
        shelf.topics.insert(self.arrivals, name.clone());
        shelf.bytes += stored.footprint;
        let topic = self.topics.entry(name).or_default();
        topic.events[stored.class as usize].insert(self.arrivals, stored);
    }

    fn remove(&mut self, class: Class, age: Age) -> Option<Stored> {
        let shelf = &mut self.shelves[class as usize];
        let name = shelf.topics.remove(&age)?;
        let stored = self.topics.get_mut(&name)?.events[class as usize].remove(&age)?;
        shelf.bytes -= stored.footprint;
        self.ids.remove(&stored.event.id);
        self.tidy(&name);
        Some(stored)
    }

    /// Gives the piece under a topic, and makes it the newest, since somebody still needs it.
    fn renew_piece(&mut self, name: &str) -> Option<Stored> {
        let (&age, _) = self.topics.get(name)?.events[Class::Piece as usize].first_key_value()?;
        let piece = self.remove(Class::Piece, age)?;
        self.insert(piece.clone());
        Some(piece)
    }

    /// Drops a topic's expired notices. If too many are left, the origin with the most loses its oldest.
    fn thin_notices(&mut self, name: &str) {
        let Some(topic) = self.topics.get(name) else { return };
        let now = Timestamp::now();
        let notices = topic.events[Class::Notice as usize].clone().into_iter();
        let (expired, live): (Vec<_>, Vec<_>) =
            notices.partition(|(_, notice)| notice.expiry.is_some_and(|expiry| expiry <= now));
        for (age, _) in in_fair_order(live).skip(MOST_NOTICES).chain(expired) {
            self.remove(Class::Notice, age);
        }
    }

    /// Drops the oldest events of the class that is furthest over its share, until all fit.
    fn make_room(&mut self) {
        while self.shelves.iter().map(|shelf| shelf.bytes).sum::<usize>() > self.capacity {
            let load = |class: &Class| self.shelves[*class as usize].bytes / class.share();
            let class = Class::ALL.into_iter().max_by_key(load).expect("there are classes");
            let Some((&age, _)) = self.shelves[class as usize].topics.first_key_value() else {
                return;
            };
            self.remove(class, age);
        }
    }

    /// Forgets a topic that has no events or subscriptions left.
    fn tidy(&mut self, name: &str) {
        let is_unused = |topic: &Topic| {
            topic.events.iter().all(BTreeMap::is_empty) && topic.subscriptions.is_empty()
        };
        if self.topics.get(name).is_some_and(is_unused) {
            self.topics.remove(name);
        }
    }
}

/// Each origin's newest notice, then each origin's second newest, and so on.
fn in_fair_order(mut notices: Vec<(Age, Stored)>) -> impl Iterator<Item = (Age, Stored)> {
    notices.sort_by_key(|(age, _)| std::cmp::Reverse(*age));
    let mut counts: HashMap<Option<Origin>, usize> = HashMap::new();
    let mut ranked = Vec::new();
    for (age, notice) in notices {
        let count = counts.entry(notice.origin).or_default();
        *count += 1;
        ranked.push((*count, age, notice));
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    ranked.into_iter().map(|(_, age, notice)| (age, notice))
}
