//! Decides by the dice what goes wrong, and keeps that within the soak's bounds.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use alloy::primitives::Bytes;
use fogbound::Follower;
use fogbound::arena::{IArena, Record};
use fogbound::chain::Rpc;
use rand::Rng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha20Rng;

use super::disk::Obstacle;
use super::executor::Process;
use super::lies::{FalseHistory, Lie};
use super::log::Fault::*;
use super::log::Log;
use super::machine::{Machine, World};
use super::node::Ailment;
use super::setting::Pace;
use super::{fork, processes, relays};
use crate::support::Policy;

/// The programs that look after a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crew {
    Session,
    SessionAndGuard,
    Guard,
}

/// A machine, with what runs on it and what ails it.
pub struct Seat {
    pub machine: Rc<Machine>,
    pub processes: Vec<Process>,
    /// What is started next, and when.
    next_crew: Option<(Crew, u64)>,
    /// What keeps the journal from being written, and until when.
    obstacle: Option<(Obstacle, u64)>,
    /// Until when a move may be in memory alone.
    fragile_until: u64,
    mute_until: u64,
    /// The place of the one node that may fail for long.
    bad_node: usize,
}

impl Seat {
    /// Kills the seat's processes, and starts others at the time `at`.
    pub fn restart(&mut self, crew: Crew, at: u64) {
        self.processes.clear();
        self.machine.is_finished.set(false);
        self.next_crew = Some((crew, at));
    }

    /// Whether its processes may be killed.
    pub fn may_restart(&self, now: u64) -> bool {
        self.next_crew.is_none() && self.fragile_until <= now
    }

    fn start(&mut self, crew: Crew) {
        let machine = &self.machine;
        machine.world.log.tell(format_args!("{}: starts {crew:?}", machine.name()));
        if crew != Crew::Guard {
            self.processes.push(processes::resume(machine.clone()));
        }
        if crew != Crew::Session {
            self.processes.push(processes::guard(machine.clone(), crew != Crew::Guard));
        }
        if crew == Crew::Guard {
            machine.world.log.count(GuardIsAlone);
        }
    }
}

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
    world: Rc<World>,
    log: Arc<Log>,
    pace: Pace,
    dice: ChaCha20Rng,
    /// The time before which no setback may begin.
    next_setback: u64,
    /// When each relay mends its ways.
    relays_spoilt_until: Vec<u64>,
    /// Whether the deposits are beyond a reorg.
    is_under_way: bool,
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
                set_clock_ahead(&machine);
            }
            Seat {
                processes: vec![processes::stake(machine.clone())],
                bad_node: dice.gen_range(0..machine.nodes.len()) * dice.gen_range(0..2),
                machine,
                next_crew: None,
                obstacle: None,
                fragile_until: 0,
                mute_until: 0,
            }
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

    /// Ends the faults whose time is up.
    pub fn mend(&mut self) {
        let now = self.log.now();
        for seat in &mut self.seats {
            seat.obstacle.take_if(|(_, until)| *until <= now);
            seat.machine.is_mute.store(now < seat.mute_until, Ordering::SeqCst);
            if let Some((crew, _)) = seat.next_crew.take_if(|(_, at)| *at <= now) {
                seat.start(crew);
            }
        }
        for (relay, &until) in self.world.relays.iter().zip(&self.relays_spoilt_until) {
            if until <= now {
                relay.set(Policy::default());
            }
        }
    }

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

    /// Decides whether something happens now that does so about once in so many clocks.
    fn once_in(&mut self, clocks: f64) -> bool {
        self.dice.gen_bool(self.pace.tick as f64 / (clocks * self.pace.clock as f64))
    }

    /// The end of a fault that lasts for up to so many clocks. Short ones are the likelier.
    fn within(&mut self, clocks: f64) -> u64 {
        let length = self.dice.r#gen::<f64>().powi(2) * clocks * self.pace.clock as f64;
        self.log.now() + self.pace.tick + length as u64
    }

    /// The end of a setback that begins now, if one may.
    fn setback(&mut self) -> Option<u64> {
        let now = self.log.now();
        (self.next_setback <= now).then(|| {
            let end = now + self.dice.gen_range(self.pace.tick..=self.pace.longest_setback());
            self.next_setback = end + self.pace.margin;
            end
        })
    }

    fn strike_chain(&mut self) {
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

    fn strike_nodes(&mut self, seat: usize, record: Option<&Record>) {
        let nodes = self.seats[seat].machine.nodes.clone();
        // A chain that mines on demand is a single node, with nothing to balance.
        if self.pace.block_time.is_some() && self.once_in(2.0) {
            let until = self.within(1.0);
            nodes.choose(&mut self.dice).unwrap().balance(until);
        }
        let node = &nodes[self.seats[seat].bad_node];
        if nodes.len() > 1 {
            if self.once_in(0.1) && !node.is_ailing() {
                let until = self.within(2.0);
                let (fault, ailment) = self.ailment(record);
                node.afflict(fault, ailment, until);
            }
        } else if self.once_in(0.5)
            && let Some(until) = self.setback()
        {
            if self.dice.r#gen() {
                node.afflict(OnlyNodeIsDown, Ailment::Refuses, until);
            } else {
                node.afflict(OnlyNodeLags, self.standstill(), until);
            }
        }
    }

    fn standstill(&self) -> Ailment {
        Ailment::StuckAt(self.world.chain.lock().unwrap().height())
    }

    /// What one of several nodes does next. It lies only about a match that is under way.
    fn ailment(&mut self, record: Option<&Record>) -> (super::log::Fault, Ailment) {
        let kind = self.dice.gen_range(0..if record.is_some() { 10 } else { 3 });
        let either = self.dice.r#gen();
        let sign = if either { 1 } else { -1 };
        let shift = sign * self.dice.gen_range(1..=self.pace.clock) as i64;
        let history = || {
            let arena = self.world.deployment.arena;
            let chain = &mut self.world.chain.lock().unwrap();
            let mut history = FalseHistory::frozen(chain, arena, record.unwrap());
            history.gives_proofs = either;
            history
        };
        let (fault, lie) = match kind {
            0 => return (OneNodeRefuses, Ailment::Refuses),
            1 => return (OneNodeHangs, Ailment::Hangs),
            2 => return (OneNodeLags, self.standstill()),
            3 => (NodeHidesEvents, Lie::History(history())),
            4 => (NodeInventsEnding, Lie::History(history().with_ending(record.unwrap()))),
            5 => {
                let history = history().with_event(record.unwrap(), self.log.now());
                (NodeInventsEvents, Lie::History(history))
            }
            6 => (NodeInventsReceipts, Lie::Receipts),
            7 => (NodeLiesAboutTime, Lie::Time(shift)),
            8 => (NodeLiesAboutGas, if either { Lie::LowGas } else { Lie::DearGas }),
            _ => (NodeLiesAboutNonce, Lie::Nonce(sign)),
        };
        (fault, Ailment::Lies(lie))
    }

    fn strike_person(&mut self, seat: usize) {
        let machine = self.seats[seat].machine.clone();
        if self.once_in(1.5) && machine.away_until.get() <= self.log.now() {
            machine.away_until.set(self.within(3.0));
            let length = machine.away_until.get() - self.log.now();
            self.log.strike(format!("seat {seat}, for {length} s"), PersonWalksAway);
        }
        if self.is_under_way && self.once_in(20.0) {
            set_clock_ahead(&machine);
        }
    }

    fn crew(&mut self) -> Crew {
        let crews = [Crew::Session, Crew::Session, Crew::SessionAndGuard, Crew::Guard];
        *crews.choose(&mut self.dice).unwrap()
    }

    fn strike_processes(&mut self, seat: usize) {
        if self.once_in(1.0)
            && self.seats[seat].may_restart(self.log.now())
            && let Some(end) = self.setback()
        {
            let crew = self.crew();
            self.seats[seat].restart(crew, end);
            self.log.strike(format!("seat {seat}"), Restart);
        }
    }

    fn strike_journal(&mut self, seat: usize) {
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
            let crew = if fault == CommitIsStopped { Crew::Guard } else { self.crew() };
            self.seats[seat].restart(crew, now);
        }
        let Some(obstacle) = obstacle else { return self.log.strike(machine.name(), fault) };
        let until = self.within(2.0);
        self.log.strike(format!("seat {seat}, for {} s", until - now), fault);
        self.seats[seat].obstacle = Some((obstacle, until));
        self.seats[seat].fragile_until = until + self.pace.margin;
    }

    /// Closes the match in the journal on the word of a fork, and leaves the seat to a new process.
    fn show_fork(&mut self, seat: usize, truth: &Follower, anvil: &Rpc) {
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
            let crew = if self.dice.r#gen() { Crew::Guard } else { self.crew() };
            self.seats[seat].restart(crew, now);
        }
    }

    /// Has a seat keep its signatures back, or dispute with the state that opened the channel.
    fn misbehave(&mut self, seat: usize, record: &Record) {
        let now = self.log.now();
        if !self.once_in(1.5) || !record.is_in_channel() || record.window.is_some() {
            return;
        }
        if self.dice.r#gen() {
            self.seats[seat].mute_until = now + 2 * self.pace.patience;
            return self.log.strike(format!("seat {seat}"), OpponentStopsSigning);
        }
        let other = &self.seats[1 - seat];
        // The last move may be its own, which the seat that disputes has not signed for.
        let round = other.machine.round.get().saturating_sub(1);
        let opening = &record.current.as_ref().unwrap().round;
        let is_old = (opening.number as usize) < round;
        if !is_old || other.next_crew.is_some() || !self.seats[seat].may_restart(now) {
            return;
        }
        let dispute = IArena::disputeCall {
            table: record.table(),
            round: opening.pack(),
            latest: Bytes::new(),
            signatures: Bytes::new(),
        };
        let arena = self.world.deployment.arena;
        if self.world.chain.lock().unwrap().send(record.players[seat], arena, &dispute) {
            self.log.strike(format!("seat {seat}"), OpponentShowsOldState);
            self.challenges.push(Challenge { epoch: record.epochs.len() - 1, round });
            self.seats[seat].restart(Crew::Session, now + self.pace.clock);
        }
    }

    fn strike_relays(&mut self) {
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

fn set_clock_ahead(machine: &Machine) {
    if !machine.clock.is_fast.swap(true, Ordering::SeqCst) {
        machine.world.log.strike(machine.name(), ClockIsFast);
    }
}
