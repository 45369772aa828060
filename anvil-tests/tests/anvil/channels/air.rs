//! A relay in memory, whose faults a test chooses.

use std::sync::{Arc, Mutex, MutexGuard};

use alloy::primitives::{B256, Bytes};
use fogbound::channel::Message;
use fogbound::relay::{Batch, Relays, Ticket};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

/// The chance of each fault for one packet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weather {
    pub drops: f64,
    pub repeats: f64,
    pub delays: f64,
    /// How many mangled copies come with each packet.
    pub floods: usize,
}

#[derive(Clone)]
pub struct Air(Arc<Mutex<State>>);

pub struct State {
    pub weather: Weather,
    /// All that honest seats have sent, whether it arrived or not.
    pub overheard: Vec<Message>,
    stored: Vec<(B256, Bytes)>,
    /// The topics and the queue of each seat.
    listeners: [(Vec<B256>, Vec<Bytes>); 8],
    rng: ChaCha20Rng,
}

impl Air {
    pub fn new(seed: u64) -> Self {
        let (weather, overheard, stored, listeners) = Default::default();
        let rng = ChaCha20Rng::seed_from_u64(seed);
        Self(Arc::new(Mutex::new(State { weather, overheard, stored, listeners, rng })))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub fn link(&self, seat: u8) -> Link {
        self.state().listeners[usize::from(seat)] = Default::default();
        Link(self.clone(), seat.into())
    }

    pub fn send(&self, message: &Message) {
        self.state().carry(message.topic(), Message::pack(std::slice::from_ref(message)));
    }

    /// Delivers to one seat alone, whatever it follows.
    pub fn whisper(&self, seat: u8, message: &Message) {
        let packet = Message::pack(std::slice::from_ref(message));
        self.state().listeners[usize::from(seat)].1.push(packet);
    }
}

impl State {
    fn carry(&mut self, topic: B256, packet: Bytes) {
        if !self.rng.gen_bool(self.weather.drops) {
            self.stored.push((topic, packet.clone()));
        }
        for seat in 0..self.listeners.len() {
            if self.listeners[seat].0.contains(&topic) {
                self.deliver(seat, &packet);
            }
        }
    }

    fn deliver(&mut self, seat: usize, packet: &Bytes) {
        let (Self { rng, weather, .. }, queue) = (&mut *self, &mut Vec::new());
        for _ in 0..weather.floods {
            let mut mangled = packet.to_vec();
            *mangled.choose_mut(rng).unwrap() ^= rng.gen_range(1..=255);
            queue.push(mangled.into());
        }
        while !rng.gen_bool(weather.drops) {
            queue.push(packet.clone());
            if !rng.gen_bool(weather.repeats) {
                break;
            }
        }
        self.listeners[seat].1.append(queue);
    }
}

pub struct Link(Air, usize);

impl Relays for Link {
    fn follow(&mut self, topics: &[B256]) {
        let mut state = self.0.state();
        state.listeners[self.1].0 = topics.to_vec();
        for (_, packet) in state.stored.clone().iter().filter(|(topic, _)| topics.contains(topic)) {
            state.deliver(self.1, packet);
        }
    }

    fn publish(&mut self, topic: B256, packet: Bytes) {
        let mut state = self.0.state();
        state.overheard.extend(Message::unpack(&packet));
        state.carry(topic, packet);
    }

    fn mix(&mut self, _: &Ticket) {
        unreachable!("high card has no side messages");
    }

    fn batch(&mut self) -> Option<Batch> {
        None
    }

    fn take(&mut self) -> Vec<Bytes> {
        let State { listeners, rng, weather, .. } = &mut *self.0.state();
        let queue = &mut listeners[self.1].1;
        if weather.delays > 0.0 {
            queue.shuffle(rng);
        }
        queue.extract_if(.., |_| !rng.gen_bool(weather.delays)).collect()
    }

    fn reachable(&self) -> usize {
        usize::from(self.0.state().weather.drops < 1.0)
    }
}
