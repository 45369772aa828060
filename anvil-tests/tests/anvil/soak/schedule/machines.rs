//! People who leave, processes that are killed, and journals that fail.

use rand::Rng;

use super::state::Schedule;
use crate::soak::log::Fault::*;
use crate::soak::seat::Crew;

impl Schedule {
    pub(super) fn strike_person(&mut self, seat: usize) {
        let machine = self.seats[seat].machine.clone();
        if self.once_in(1.5) && machine.away_until.get() <= self.log.now() {
            machine.away_until.set(self.within(3.0));
            let length = machine.away_until.get() - self.log.now();
            self.log.strike(format!("seat {seat}, for {length} s"), PersonWalksAway);
        }
        if self.is_under_way && self.once_in(20.0) {
            machine.set_clock_ahead();
        }
    }

    pub(super) fn strike_processes(&mut self, seat: usize) {
        if self.once_in(1.0)
            && self.seats[seat].may_restart(self.log.now())
            && let Some(end) = self.setback()
        {
            let crew = Crew::any(&mut self.dice);
            self.seats[seat].restart(crew, end);
            self.log.strike(format!("seat {seat}"), Restart);
        }
    }

    pub(super) fn strike_journal(&mut self, seat: usize) {
        let now = self.log.now();
        if !self.once_in(0.7) || self.seats[seat].obstacle.is_some() {
            return;
        }
        let machine = self.seats[seat].machine.clone();
        let disk = &machine.disk;
        let invitation = self.world.invitation.get().unwrap();
        let (fault, obstacle) = match self.dice.gen_range(0..6) {
            0 => (DiskIsFull, Some(disk.fill())),
            1 => (ReaderHoldsJournal, Some(disk.hold_for_reading())),
            2 => (CommitIsStopped, Some(disk.stop_in_commit())),
            3 if disk.flip_in_old_match(&mut self.dice) => (BitFlipsInOldMatch, None),
            4 if disk.flip_in_signature(&mut self.dice) => (BitFlipsInSignature, None),
            5 if disk.import_other_history(invitation, &machine.wallet, machine.seat) => {
                (ImportDiffers, None)
            }
            _ => return,
        };
        // A process that starts now has nothing but the journal to go by.
        if self.dice.r#gen() && self.seats[seat].may_restart(now) && self.setback().is_some() {
            let crew =
                if fault == CommitIsStopped { Crew::Guard } else { Crew::any(&mut self.dice) };
            self.seats[seat].restart(crew, now);
        }
        let Some(obstacle) = obstacle else { return self.log.strike(machine.name(), fault) };
        let until = self.within(2.0);
        self.log.strike(format!("seat {seat}, for {} s", until - now), fault);
        self.seats[seat].obstacle = Some((obstacle, until));
        self.seats[seat].fragile_until = until + self.pace.margin;
    }
}
