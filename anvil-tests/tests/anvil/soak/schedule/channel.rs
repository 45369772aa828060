//! Relays that fail, and opponents who force a dispute.

use alloy::primitives::Bytes;
use fogbound::arena::{IArena, Record};

use super::state::{Challenge, Schedule};
use crate::soak::log::Fault::*;
use crate::soak::relays;
use crate::soak::seat::Crew;

impl Schedule {
    pub(super) fn misbehave(&mut self, seat: usize, record: &Record) {
        if !record.is_in_channel() || record.window.is_some() {
            return;
        }
        if self.once_in(3.0) {
            self.seats[seat].mute_until = self.log.now() + 2 * self.pace.patience;
            self.log.strike(format!("seat {seat}"), OpponentStopsSigning);
        } else if self.once_in(0.7) {
            self.show_old_state(seat, record);
        }
    }

    /// Has a seat dispute with the state that opened the channel, and leave the answer to the other.
    fn show_old_state(&mut self, seat: usize, record: &Record) {
        let now = self.log.now();
        let other = &self.seats[1 - seat];
        // The last move may be its own, which the seat that disputes has not signed for.
        let round = other.machine.round.get().saturating_sub(1);
        let opening = &record.current.as_ref().unwrap().round;
        let is_old = (opening.number as usize) < round;
        if !is_old || other.next_crew.is_some() || !self.seats[seat].may_restart(now) {
            return;
        }
        let dispute = IArena::disputeCall {
            table: record.terms.table(),
            round: opening.pack(),
            latest: Bytes::new(),
            signatures: Bytes::new(),
        };
        let arena = self.world.deployment.arena;
        if self.world.chain.lock().unwrap().send(record.terms.players()[seat], arena, &dispute) {
            self.log.strike(format!("seat {seat}"), OpponentShowsOldState);
            // A cheater's own client knows of its disputes, and does not stand back for them.
            let journal = self.seats[seat].machine.disk.open();
            let key = journal.entries().unwrap().pop().unwrap().key;
            journal.note_dispute(key, record.epochs.last().unwrap().id).unwrap();
            self.challenges.push(Challenge { epoch: record.epochs.len() - 1, round });
            self.seats[seat].restart(Crew::Session, now + self.pace.clock + self.pace.reserve);
        }
    }

    pub(super) fn strike_relays(&mut self) {
        for place in 0..self.world.relays.len() {
            if self.once_in(0.15) && self.relays_spoilt_until[place] <= self.log.now() {
                let until = self.within(1.0);
                self.relays_spoilt_until[place] = until;
                let fault = relays::spoil(&self.world.relays[place], &mut self.dice);
                self.log.strike(format!("relay {place}, for {} s", until - self.log.now()), fault);
            }
        }
    }
}
