//! A relay in memory, whose faults a test chooses.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use fogbound::chain::Url;
use fogbound::channel::Message;
use fogbound::relay::{Batch, Complaint, Connect, MemoryRelay, Relays, Ticket};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

/// The chance of each fault for one packet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Faults {
    pub drops: f64,
    pub repeats: f64,
    pub delays: f64,
    /// How many mangled copies come with each packet.
    pub floods: usize,
}

/// A relay for up to eight seats. Its clones are the same relay.
#[derive(Clone)]
pub struct FaultyRelay(Arc<Mutex<State>>);

pub struct State {
    pub faults: Faults,
    /// All that honest seats have sent, whether it arrived or not.
    pub published: Vec<Message>,
    stored: Vec<(B256, Bytes)>,
    listeners: [Listener; 8],
    rng: ChaCha20Rng,
}

/// What one seat follows, and what waits for it.
#[derive(Default)]
struct Listener {
    topics: Vec<B256>,
    queue: Vec<Bytes>,
}

impl FaultyRelay {
    pub fn new(seed: u64) -> Self {
        Self(Arc::new(Mutex::new(State {
            faults: Faults::default(),
            published: Vec::new(),
            stored: Vec::new(),
            listeners: Default::default(),
            rng: ChaCha20Rng::seed_from_u64(seed),
        })))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    /// Connects a seat's driver, in place of any that the seat had before.
    pub fn connector(&self, seat: u8) -> Connect {
        let seat = usize::from(seat);
        self.state().listeners[seat] = Listener::default();
        let relay = self.clone();
        Arc::new(move |_| Box::new(Connection { relay: relay.clone(), seat }))
    }

    pub fn send(&self, message: &Message) {
        self.state().carry(message.topic(), Message::pack(std::slice::from_ref(message)));
    }

    /// Delivers to one seat alone, whatever it follows.
    pub fn send_only_to(&self, seat: u8, message: &Message) {
        let packet = Message::pack(std::slice::from_ref(message));
        self.state().listeners[usize::from(seat)].queue.push(packet);
    }
}

impl State {
    /// How many different packets it holds. A client sends a real relay no repeat of one that it has taken.
    pub fn distinct_packets(&self) -> usize {
        self.stored.iter().map(|(_, packet)| packet).collect::<BTreeSet<_>>().len()
    }

    /// All messages that it holds.
    pub fn messages(&self) -> Vec<Message> {
        self.stored.iter().flat_map(|(_, packet)| Message::unpack(packet)).collect()
    }

    /// Forgets all that it holds of this round and later ones.
    pub fn forget_from(&mut self, round: u32) {
        self.stored
            .retain(|(_, packet)| Message::unpack(packet).iter().all(|said| said.round < round));
    }

    fn carry(&mut self, topic: B256, packet: Bytes) {
        if !self.rng.gen_bool(self.faults.drops) {
            self.stored.push((topic, packet.clone()));
        }
        for seat in 0..self.listeners.len() {
            if self.listeners[seat].topics.contains(&topic) {
                self.deliver(seat, &packet);
            }
        }
    }

    fn deliver(&mut self, seat: usize, packet: &Bytes) {
        let Self { rng, faults, listeners, .. } = self;
        let queue = &mut listeners[seat].queue;
        for _ in 0..faults.floods {
            let mut mangled = packet.to_vec();
            *mangled.choose_mut(rng).unwrap() ^= rng.gen_range(1..=255);
            queue.push(mangled.into());
        }
        while !rng.gen_bool(faults.drops) {
            queue.push(packet.clone());
            if !rng.gen_bool(faults.repeats) {
                break;
            }
        }
    }
}

struct Connection {
    relay: FaultyRelay,
    seat: usize,
}

impl Relays for Connection {
    /// Every address leads to this relay, so there is none to add.
    fn add(&mut self, _: &Url) {}

    fn follow(&mut self, topics: &[B256]) {
        let mut state = self.relay.state();
        state.listeners[self.seat].topics = topics.to_vec();
        for (_, packet) in state.stored.clone().iter().filter(|(topic, _)| topics.contains(topic)) {
            state.deliver(self.seat, packet);
        }
    }

    fn publish(&mut self, topic: B256, packet: Bytes) {
        let mut state = self.relay.state();
        state.published.extend(Message::unpack(&packet));
        state.carry(topic, packet);
    }

    fn post(&mut self, topic: B256, packet: Bytes, _: Duration) {
        self.relay.state().carry(topic, packet);
    }

    fn poll_settled(&mut self, _: &mut Context<'_>) -> Poll<()> {
        Poll::Ready(())
    }

    fn mix(&mut self, _: &Ticket) {
        unreachable!("high card has no side messages");
    }

    fn batch(&mut self) -> Option<Batch> {
        None
    }

    fn take(&mut self) -> Vec<Bytes> {
        let State { listeners, rng, faults, .. } = &mut *self.relay.state();
        let queue = &mut listeners[self.seat].queue;
        if faults.delays > 0.0 {
            queue.shuffle(rng);
        }
        queue.extract_if(.., |_| !rng.gen_bool(faults.delays)).collect()
    }

    fn reachable(&self) -> usize {
        usize::from(self.relay.state().faults.drops < 1.0)
    }

    fn complaints(&self) -> Vec<Complaint> {
        let complaint = Complaint::new(&MemoryRelay::address(), "it drops every packet");
        if self.reachable() == 0 { vec![complaint] } else { Vec::new() }
    }

    /// Wakes nobody, since the tests step each driver themselves.
    fn poll_news(&mut self, _: &mut Context<'_>) -> Poll<()> {
        Poll::Pending
    }
}
