//! A relay in memory whose deliveries a test controls.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use fogbound::arena::Seats;
use fogbound::chain::Url;
use fogbound::channel::Message;
use fogbound::relay::{Batch, Complaint, Connect, Relays, Ticket};

pub const EVERYBODY: Seats = Seats(u8::MAX);
/// The number under which somebody without a seat connects.
pub const SPECTATOR: u8 = 7;

#[derive(Clone, Default)]
pub struct Network(Arc<Mutex<Shared>>);

#[derive(Default)]
pub struct Shared {
    pub packets: Vec<Packet>,
    /// Those whose packets are kept from everybody.
    pub muted: Seats,
    /// Those whose packets the relay takes and then loses.
    pub losing: Seats,
    /// Those who cannot reach the relay.
    pub cut_off: Seats,
}

pub struct Packet {
    pub topic: B256,
    pub bytes: Bytes,
    pub sender: u8,
    pub shown_to: Seats,
}

impl Network {
    pub fn get(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap()
    }

    pub fn connector(&self, owner: u8) -> Connect {
        let network = self.clone();
        Arc::new(move |_| {
            let (topics, given, outbox, held) = Default::default();
            Box::new(Connection { network: network.clone(), owner, topics, given, outbox, held })
        })
    }

    /// All messages that `sender` has published, whether they were shown or not.
    pub fn sent_by(&self, sender: u8) -> Vec<Message> {
        let shared = self.get();
        let packets = shared.packets.iter().filter(|packet| packet.sender == sender);
        packets.flat_map(|packet| Message::unpack(&packet.bytes)).collect()
    }
}

struct Connection {
    network: Network,
    owner: u8,
    topics: Vec<B256>,
    /// The places of the packets that it has been given since it last asked.
    given: BTreeSet<usize>,
    outbox: Vec<(B256, Bytes)>,
    /// The packets that the relay holds of this connection, which are not sent again.
    held: BTreeSet<Bytes>,
}

impl Connection {
    /// Sends what waits, and gives the places of the packets that are new to it.
    fn exchange(&mut self) -> Vec<usize> {
        let mut shared = self.network.get();
        if shared.cut_off.has(self.owner) {
            return Vec::new();
        }
        let shown_to = if shared.muted.has(self.owner) { Seats(0) } else { EVERYBODY };
        for (topic, bytes) in self.outbox.drain(..) {
            if !shared.losing.has(self.owner) && self.held.insert(bytes.clone()) {
                shared.packets.push(Packet { topic, bytes, sender: self.owner, shown_to });
            }
        }
        let is_new = |(at, packet): &(usize, &Packet)| {
            packet.shown_to.has(self.owner)
                && self.topics.contains(&packet.topic)
                && !self.given.contains(at)
        };
        shared.packets.iter().enumerate().filter(is_new).map(|(at, _)| at).collect()
    }
}

impl Relays for Connection {
    fn add(&mut self, _: &Url) {}

    fn follow(&mut self, topics: &[B256]) {
        self.topics = topics.to_vec();
        self.given.clear();
    }

    fn publish(&mut self, topic: B256, packet: Bytes) {
        self.outbox.push((topic, packet));
        self.exchange();
    }

    fn post(&mut self, topic: B256, packet: Bytes, _: Duration) {
        self.publish(topic, packet);
    }

    fn mix(&mut self, _: &Ticket) {
        panic!("a friendly match has no mixer");
    }

    fn batch(&mut self) -> Option<Batch> {
        None
    }

    fn take(&mut self) -> Vec<Bytes> {
        let places = self.exchange();
        self.given.extend(&places);
        let shared = self.network.get();
        places.into_iter().map(|at| shared.packets[at].bytes.clone()).collect()
    }

    fn reachable(&self) -> usize {
        usize::from(!self.network.get().cut_off.has(self.owner))
    }

    fn complaints(&self) -> Vec<Complaint> {
        Vec::new()
    }

    fn poll_news(&mut self, _: &mut Context<'_>) -> Poll<()> {
        if self.exchange().is_empty() { Poll::Pending } else { Poll::Ready(()) }
    }

    fn poll_settled(&mut self, _: &mut Context<'_>) -> Poll<()> {
        self.exchange();
        if self.reachable() > 0 { Poll::Ready(()) } else { Poll::Pending }
    }
}
