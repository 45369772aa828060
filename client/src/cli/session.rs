//! Runs a match on a thread of its own, so that proving and a slow node never freeze the
//! interface, and thinking never stops the clock from being watched.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use alloy::primitives::U256;
use anyhow::{Result, anyhow};

use super::report;
use super::table::Table;
use super::venue::Venue;
use crate::arena::Record;
use crate::chain::Shortfall;
use crate::game::{Illegal, Lines, Playable};
use crate::{Sent, Step};

/// The player's driver is the table's first.
const YOURS: u8 = 0;

/// The match at one moment, as the player may see it.
pub struct Snapshot<G: Playable> {
    pub view: Option<G::View>,
    pub record: Record,
    pub seat: Option<u8>,
    pub names: Vec<String>,
    /// This process's transactions and relayed moves, each with its seat.
    pub ledger: Vec<(u8, Sent)>,
    /// Whether the player owes a choice.
    pub asking: bool,
    /// Why the last choice was refused.
    pub refusal: Option<Illegal>,
    pub trouble: Option<String>,
    /// Set while a transaction waits because it is over budget.
    pub shortfall: Option<Shortfall>,
    pub venue: Option<Venue>,
    /// Whether resigning now can cost the bond too.
    pub risks_bond: bool,
    pub finished: bool,
    /// The chain's time.
    pub time: u64,
    /// When the round's clock runs out.
    pub deadline: Option<Instant>,
    /// How many of the player's commands this reflects.
    commands: u64,
}

enum Command<G: Playable> {
    /// A choice for the round of this number.
    Choose(usize, G::Choice),
    Resign,
    /// A new gas budget.
    AllowGas(U256),
}

/// The interface's end of a match.
pub struct Session<G: Playable> {
    pub now: Snapshot<G>,
    pub place: String,
    /// Whether the match goes on without this process, so that leaving is not resigning.
    pub staked: bool,
    /// Whether a bot plays the player's seat.
    pub automatic: bool,
    commands: Sender<Command<G>>,
    engine: Thread,
    issued: u64,
    snapshots: Receiver<Result<Snapshot<G>>>,
}

impl<G: Playable> Session<G> {
    pub fn start(table: Table<G>, automatic: bool) -> Self {
        let ((commands, inbox), (outbox, snapshots)) = (mpsc::channel(), mpsc::channel());
        let (place, staked) = (table.place.clone(), table.staked.is_some());
        let mut engine =
            Engine { table, automatic, inbox, outbox, handled: 0, choice: None, deadline: None };
        let now = engine.snapshot(&Step::Waiting);
        let engine = thread::spawn(move || {
            if let Err(error) = engine.run() {
                _ = engine.outbox.send(Err(error));
            }
        });
        let engine = engine.thread().clone();
        Self { now, place, staked, automatic, commands, engine, issued: 0, snapshots }
    }

    /// Waits up to `patience` for the next snapshot, and says whether one came.
    pub fn update(&mut self, patience: Duration) -> Result<bool> {
        match self.snapshots.recv_timeout(patience) {
            Ok(snapshot) => self.now = snapshot?,
            Err(RecvTimeoutError::Disconnected) if !self.now.finished => {
                return Err(anyhow!("the match stopped unexpectedly"));
            }
            Err(_) => return Ok(false),
        }
        // A snapshot from before the last command must not ask its question again.
        if self.now.commands != self.issued {
            (self.now.asking, self.now.shortfall) = (false, None);
        }
        Ok(true)
    }

    pub fn story(&self) -> Vec<String> {
        G::Lines::story(&Vec::from_iter(&self.now.view), &self.now.names)
    }

    /// Who won, what each seat was paid, and what this process sent.
    pub fn outcome(&self) -> Vec<String> {
        let totals = report::totals(&self.now.ledger);
        let totals =
            if self.staked { format!("In this sitting you sent {totals}") } else { totals };
        report::outcome(&self.now.record, &self.now.names).into_iter().chain([totals]).collect()
    }

    pub fn choose(&mut self, choice: G::Choice) {
        self.issue(Command::Choose(self.now.record.played.len(), choice));
    }

    pub fn resign(&mut self) {
        self.issue(Command::Resign);
    }

    /// Pays for the transaction that waits, within a budget of `limit`, which the player has been shown.
    pub fn allow_gas(&mut self, limit: U256) {
        self.now.shortfall = None;
        self.issue(Command::AllowGas(limit));
    }

    fn issue(&mut self, command: Command<G>) {
        self.issued += 1;
        self.now.asking = false;
        // If the match has ended meanwhile, the next snapshot says so.
        _ = self.commands.send(command);
        self.engine.unpark();
    }
}

struct Engine<G: Playable> {
    table: Table<G>,
    automatic: bool,
    inbox: Receiver<Command<G>>,
    outbox: Sender<Result<Snapshot<G>>>,
    handled: u64,
    choice: Option<(usize, G::Choice)>,
    /// The round's deadline by the chain's clock, and by this machine's.
    deadline: Option<(u64, Instant)>,
}

impl<G: Playable> Engine<G> {
    fn run(&mut self) -> Result<()> {
        // A journal that lacks a secret is reported at once, while there is time to mend it.
        self.table.refresh()?;
        loop {
            let transactions = self.table.ledger.len();
            let step =
                if self.automatic { self.table.step_bot(YOURS)? } else { self.step_person()? };
            if let Step::Sent(_) = step {
                self.table.refresh()?;
            }
            let snapshot = self.snapshot(&step);
            if self.outbox.send(Ok(snapshot)).is_err() || step == Step::Finished {
                return Ok(());
            }
            for bot in 1..self.table.drivers.len() as u8 {
                self.table.step_bot(bot)?;
            }
            // A relay can wake this thread at will, which must not become requests to a failing node.
            if self.table.trouble().is_some() {
                thread::sleep(self.table.poll());
            } else if self.table.ledger.len() == transactions {
                thread::park_timeout(self.table.poll());
            }
            for command in self.inbox.try_iter() {
                self.handled += 1;
                match command {
                    Command::Choose(round, choice) => self.choice = Some((round, choice)),
                    Command::Resign => self.table.drivers[usize::from(YOURS)].resign(),
                    Command::AllowGas(limit) => {
                        self.table.drivers[usize::from(YOURS)].set_gas_limit(limit)
                    }
                }
            }
        }
    }

    fn step_person(&mut self) -> Result<Step> {
        if self.choice.is_some() {
            self.table.refresh()?;
            let round = self.table.drivers[usize::from(YOURS)].record().played.len();
            self.choice.take_if(|(meant_for, _)| *meant_for != round);
        }
        self.table.step(YOURS, |_| self.choice.take().map(|(_, choice)| choice))
    }

    /// The chain's time moves a block at a time, and lags if the node does, so the earliest reading
    /// of a deadline stands.
    fn deadline(&mut self, deadline: u64, time: u64) -> Instant {
        let reading = Instant::now() + Duration::from_secs(deadline.saturating_sub(time));
        let earlier = self.deadline.filter(|known| known.0 == deadline).map(|known| known.1);
        self.deadline.insert((deadline, earlier.map_or(reading, |earlier| earlier.min(reading)))).1
    }

    fn snapshot(&mut self, step: &Step) -> Snapshot<G> {
        let (driver, staked) =
            (&self.table.drivers[usize::from(YOURS)], self.table.staked.is_some());
        let (record, view, time) = (driver.record().clone(), driver.view().cloned(), driver.time());
        let seat = if staked { record.seat_of(driver.address()) } else { Some(YOURS) };
        let by_seat =
            |&(at, sent): &(u8, Sent)| (if staked { seat.unwrap_or(at) } else { at }, sent);
        let names =
            report::names(record.terms.seats, seat, if staked { "Opponent" } else { "Bot" });
        let (venue, deadline) = (Venue::of(driver, &names), driver.deadline());
        Snapshot {
            risks_bond: driver.risks_bond(),
            names,
            venue,
            ledger: self.table.ledger.iter().map(by_seat).collect(),
            asking: matches!(step, Step::Asking | Step::Refused(_)),
            refusal: if let Step::Refused(reason) = step { Some(reason.clone()) } else { None },
            trouble: self.table.trouble(),
            shortfall: self.table.shortfall(),
            finished: *step == Step::Finished,
            deadline: deadline.map(|deadline| self.deadline(deadline, time)),
            commands: self.handled,
            view,
            record,
            seat,
            time,
        }
    }
}
