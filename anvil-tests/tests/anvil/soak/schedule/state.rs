//! What a schedule holds, and how it draws times.

use std::rc::Rc;
use std::sync::Arc;

use rand::Rng;
use rand_chacha::ChaCha20Rng;

use crate::soak::log::Log;
use crate::soak::machine::{Machine, World};
use crate::soak::seat::Seat;
use crate::soak::setting::Pace;

/// A dispute with an old state, which must be answered.
pub struct Challenge {
    /// The epoch's place in the record.
    pub epoch: usize,
    /// A round for which the other seat had all signatures.
    pub round: usize,
}

pub struct Schedule {
    pub seats: [Seat; 2],
    pub challenges: Vec<Challenge>,
    pub(super) world: Rc<World>,
    pub(super) log: Arc<Log>,
    pub(super) pace: Pace,
    pub(super) dice: ChaCha20Rng,
    /// The time before which no setback may begin.
    next_setback: u64,
    /// When each relay mends its ways.
    pub(super) relays_spoilt_until: Vec<u64>,
    /// Whether the deposits are beyond a reorg.
    pub(super) is_under_way: bool,
}

impl Schedule {
    /// Starts a host and a guest.
    pub fn new(world: Rc<World>) -> Self {
        let mut dice = world.setting.dice("schedule");
        let pace = world.setting.pace;
        let seats = [0, 1].map(|seat| {
            let machine = Machine::new(seat, world.clone());
            // Where blocks are fast, a client whose clock is so far ahead refuses to stake.
            if !pace.is_fast() && dice.gen_ratio(1, 5) {
                machine.set_clock_ahead();
            }
            // A client begins with its first node, so that one can do the most harm.
            let bad_node = if dice.r#gen() { 0 } else { dice.gen_range(0..machine.nodes.len()) };
            Seat::new(machine, bad_node)
        });
        Self {
            seats,
            challenges: Vec::new(),
            log: world.log.clone(),
            pace,
            dice,
            next_setback: 0,
            relays_spoilt_until: vec![0; world.relays.len()],
            is_under_way: false,
            world,
        }
    }

    /// Decides whether something happens now that does so about once in so many clocks.
    pub(super) fn once_in(&mut self, clocks: f64) -> bool {
        self.dice.gen_bool(self.pace.tick as f64 / (clocks * self.pace.clock as f64))
    }

    /// The end of a fault that lasts for up to so many clocks. Short ones are the likelier.
    pub(super) fn within(&mut self, clocks: f64) -> u64 {
        let length = self.dice.r#gen::<f64>().powi(2) * clocks * self.pace.clock as f64;
        self.log.now() + self.pace.tick + length as u64
    }

    /// The end of a setback that begins now, if one may.
    pub(super) fn setback(&mut self) -> Option<u64> {
        let now = self.log.now();
        (self.next_setback <= now).then(|| {
            let end = now + self.dice.gen_range(self.pace.tick..=self.pace.longest_setback());
            self.next_setback = end + self.pace.margin;
            end
        })
    }
}
