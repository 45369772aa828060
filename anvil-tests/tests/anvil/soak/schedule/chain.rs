//! Reorgs, fee spikes and forks.

use fogbound::Follower;
use fogbound::chain::Rpc;
use rand::Rng;

use super::state::Schedule;
use crate::soak::fork;
use crate::soak::log::Fault::*;
use crate::soak::seat::Crew;

impl Schedule {
    pub(super) fn strike_chain(&mut self) {
        if self.pace.block_time.is_some()
            && self.once_in(0.3)
            && let Some(end) = self.setback()
        {
            let mut chain = self.world.chain.lock().unwrap();
            let is_reorg = self.dice.gen_ratio(2, 3);
            if is_reorg {
                chain.plan_reorg(end)
            } else {
                chain.spike_fees(end)
            }
            let victim = format!("the chain, for {} s", end - self.log.now());
            self.log.strike(victim, if is_reorg { Reorg } else { FeeSpike });
        }
    }

    /// Closes the match in the journal on the word of a fork, and leaves the seat to a new process.
    pub(super) fn show_fork(&mut self, seat: usize, truth: &Follower, anvil: &Rpc) {
        let now = self.log.now();
        // With fast blocks, an ending takes hundreds of them to grow old.
        let is_slow = self.pace.block_time.is_some() && !self.pace.is_fast();
        if !(self.once_in(2.0) && is_slow && self.seats[seat].may_restart(now))
            || self.setback().is_none()
        {
            return;
        }
        let journal = self.seats[seat].machine.disk.open();
        let mut entries = journal.entries().unwrap().into_iter();
        let entry = entries.find(|entry| entry.invitation.terms == truth.record().terms).unwrap();
        let chain = self.world.chain.clone();
        if fork::look(&mut chain.lock().unwrap(), anvil, truth.clone(), journal, entry, now) {
            self.log.strike(format!("seat {seat}"), LookThroughFork);
            let crew = if self.dice.r#gen() { Crew::Guard } else { Crew::any(&mut self.dice) };
            self.seats[seat].restart(crew, now);
        }
    }
}
