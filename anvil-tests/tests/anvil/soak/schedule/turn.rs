//! What a schedule does at each tick.

use fogbound::Follower;
use fogbound::chain::Rpc;

use super::state::Schedule;
use crate::support::Policy;

impl Schedule {
    /// Begins new faults. `truth` follows the match on `anvil` itself, once there is an invitation.
    pub fn strike(&mut self, truth: Option<&Follower>, anvil: &Rpc) {
        let is_final = self.world.chain.lock().unwrap().is_final();
        let running = truth.filter(|truth| truth.record().current.is_some());
        self.is_under_way |= running.is_some() && is_final;
        let running = running.filter(|_| self.is_under_way);
        for seat in 0..2 {
            self.strike_nodes(seat, running.map(Follower::record));
            self.strike_person(seat);
            let Some(truth) = running else { continue };
            self.strike_journal(seat);
            self.strike_processes(seat);
            // A reorg must not give a seat that is away an earlier deadline.
            if is_final {
                self.show_fork(seat, truth, anvil);
                self.misbehave(seat, truth.record());
            }
        }
        if running.is_some_and(|truth| truth.record().is_in_channel()) {
            self.strike_relays();
        }
        self.strike_chain();
    }

    /// Ends the faults whose time is up.
    pub fn mend(&mut self) {
        let now = self.log.now();
        self.seats.iter_mut().for_each(|seat| seat.mend(now));
        for (relay, &until) in self.world.relays.iter().zip(&self.relays_spoilt_until) {
            if until <= now {
                relay.set(Policy::default());
            }
        }
    }
}
