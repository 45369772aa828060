//! Real relays and a real mixer, between which a test can lose, change or hold up messages.

use std::collections::BTreeSet;
use std::future::{pending, ready};
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use fogbound::arena::Seats;
use fogbound::chain::Url;
use fogbound::channel::{Kind, Message};
use fogbound::clock::{self, Clock, Sleep};
use fogbound::relay::{Batch, Complaint, Connect, Nostr, Relays, Ticket};

/// What goes wrong in a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fault {
    #[default]
    None,
    /// The mixer loses seat 2's answer, so the others' are withheld.
    Drops,
    /// The mixer changes every answer.
    Alters,
    /// The mover acts as if no batch had reached it.
    MoverIsDeaf,
    /// Seat 1's "ready" and its answer leave only once this is over.
    Late,
}

/// A fault, and what has got through since it began.
#[derive(Default)]
pub struct Traffic {
    pub fault: Fault,
    /// The tickets that the mixer has pooled.
    pub tickets: usize,
    /// The pools that the mixer has filled, each of which it lets out as a batch.
    pub full_pools: usize,
    /// The seats that have taken a batch from the mixer.
    pub got_batch: Seats,
    /// The seats that have passed on a batch.
    pub passed_batch: Seats,
    /// The round, sender and receiver of each "ready" that was delivered.
    pub readies: BTreeSet<(u32, u8, u8)>,
}

/// The traffic of one match, which its seats' relays and its mixer all report to.
#[derive(Clone, Default)]
pub struct Network(Arc<Mutex<Traffic>>);

impl Network {
    pub fn traffic(&self) -> MutexGuard<'_, Traffic> {
        self.0.lock().unwrap()
    }

    /// Connects this seat to its relays.
    pub fn connector(&self, seat: u8) -> Connect {
        let network = self.clone();
        Arc::new(move |addresses| {
            Box::new(FaultyRelays {
                relays: Nostr::connect(addresses, None, clock::system()),
                seat,
                network: network.clone(),
                held_packets: Vec::new(),
                held_ticket: None,
            })
        })
    }
}

/// The mixer's clock stands still, so that no pool expires, and it counts the mixer's waits.
///
/// The mixer starts a short delay when a pool is full, and after that a long time limit for the ticket.
/// So once a ticket is counted, it is known whether a batch will come of it.
impl Clock for Network {
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn uptime(&self) -> Duration {
        Duration::ZERO
    }

    fn sleep(&self, time: Duration) -> Sleep {
        if time < Duration::from_secs(1) {
            self.traffic().full_pools += 1;
            Box::pin(ready(()))
        } else {
            self.traffic().tickets += 1;
            Box::pin(pending())
        }
    }
}

fn holds(packet: &Bytes, kind: Kind) -> bool {
    Message::unpack(packet).iter().any(|message| message.kind() == Some(kind))
}

struct FaultyRelays {
    relays: Nostr,
    seat: u8,
    network: Network,
    held_packets: Vec<(B256, Bytes)>,
    held_ticket: Option<Ticket>,
}

impl FaultyRelays {
    fn fault(&self) -> Fault {
        self.network.traffic().fault
    }

    fn is_late(&self) -> bool {
        self.fault() == Fault::Late && self.seat == 1
    }

    fn send_what_is_held(&mut self) {
        for (topic, packet) in self.held_packets.drain(..) {
            self.relays.publish(topic, packet);
        }
        if let Some(ticket) = self.held_ticket.take() {
            self.relays.mix(&ticket);
        }
    }
}

impl Relays for FaultyRelays {
    fn add(&mut self, relay: &Url) {
        self.relays.add(relay)
    }

    fn follow(&mut self, topics: &[B256]) {
        self.relays.follow(topics)
    }

    fn publish(&mut self, topic: B256, packet: Bytes) {
        if self.is_late() && holds(&packet, Kind::Ready) {
            return self.held_packets.push((topic, packet));
        }
        if holds(&packet, Kind::Batch) {
            self.network.traffic().passed_batch.0 |= 1 << self.seat;
        }
        self.relays.publish(topic, packet)
    }

    fn post(&mut self, topic: B256, packet: Bytes, lifetime: Duration) {
        self.relays.post(topic, packet, lifetime);
    }

    fn poll_settled(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.relays.poll_settled(context)
    }

    fn mix(&mut self, ticket: &Ticket) {
        if self.is_late() {
            self.held_ticket = Some(ticket.clone());
            return;
        }
        let mut message = ticket.message.to_vec();
        match self.fault() {
            Fault::Drops if self.seat == 2 => return,
            Fault::Alters => message[400] ^= 1,
            _ => {}
        }
        self.relays.mix(&Ticket { message: message.into(), ..ticket.clone() })
    }

    fn batch(&mut self) -> Option<Batch> {
        let batch = self.relays.batch()?;
        self.network.traffic().got_batch.0 |= 1 << self.seat;
        Some(batch)
    }

    fn take(&mut self) -> Vec<Bytes> {
        if !self.is_late() {
            self.send_what_is_held();
        }
        let mut packets = self.relays.take();
        if self.fault() == Fault::MoverIsDeaf {
            packets.retain(|packet| !holds(packet, Kind::Batch));
        }
        let messages = packets.iter().flat_map(|packet| Message::unpack(packet));
        for message in messages.filter(|message| message.kind() == Some(Kind::Ready)) {
            self.network.traffic().readies.insert((message.round, message.seat, self.seat));
        }
        packets
    }

    fn reachable(&self) -> usize {
        self.relays.reachable()
    }

    fn complaints(&self) -> Vec<Complaint> {
        self.relays.complaints()
    }

    fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.relays.poll_news(context)
    }
}
