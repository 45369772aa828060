//! Runs a person's match against bots on a thread of its own, so that proving and a slow node
//! never freeze the interface, and thinking never stops the clock from being watched.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::local::{LocalMatch, POLL};
use crate::arena::Record;
use crate::game::{Illegal, Lines, Playable};
use crate::{Sent, Step};

/// The person's seat.
pub const YOU: u8 = 0;

/// The match at one moment, as the person may see it.
pub struct Snapshot<G: Playable> {
    pub view: Option<G::View>,
    pub record: Record,
    pub ledger: Vec<(u8, Sent)>,
    /// Whether the person owes a choice.
    pub asking: bool,
    /// Why the last choice was refused.
    pub refusal: Option<Illegal>,
    pub trouble: Option<String>,
    pub finished: bool,
    /// When the round's clock runs out.
    pub deadline: Option<Instant>,
    /// How many of the person's commands this reflects.
    commands: u64,
}

enum Command<G: Playable> {
    /// A choice for the round of this number.
    Choose(usize, G::Choice),
    Resign,
}

/// The interface's end of a match.
pub struct Session<G: Playable> {
    pub now: Snapshot<G>,
    pub names: Vec<String>,
    pub place: &'static str,
    commands: Sender<Command<G>>,
    issued: u64,
    snapshots: Receiver<Result<Snapshot<G>>>,
}

impl<G: Playable> Session<G> {
    pub fn start(local: LocalMatch<G>) -> Self {
        let names = match local.drivers.len() {
            2 => vec!["You".to_owned(), "Bot".to_owned()],
            seats => ["You".to_owned()]
                .into_iter()
                .chain((1..seats).map(|n| format!("Bot {n}")))
                .collect(),
        };
        let ((commands, inbox), (outbox, snapshots)) = (mpsc::channel(), mpsc::channel());
        let place = local.place;
        let mut engine = Engine { local, inbox, outbox, handled: 0, choice: None };
        let now = engine.snapshot(&Step::Waiting);
        thread::spawn(move || {
            if let Err(error) = engine.run() {
                _ = engine.outbox.send(Err(error));
            }
        });
        Self { now, names, place, commands, issued: 0, snapshots }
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
        self.now.asking &= self.now.commands == self.issued;
        Ok(true)
    }

    pub fn story(&self) -> Vec<String> {
        G::Lines::story(&Vec::from_iter(&self.now.view), &self.names)
    }

    pub fn choose(&mut self, choice: G::Choice) {
        self.issue(Command::Choose(self.now.record.played.len(), choice));
    }

    pub fn resign(&mut self) {
        self.issue(Command::Resign);
    }

    fn issue(&mut self, command: Command<G>) {
        self.issued += 1;
        self.now.asking = false;
        // If the match has ended meanwhile, the next snapshot says so.
        _ = self.commands.send(command);
    }
}

struct Engine<G: Playable> {
    local: LocalMatch<G>,
    inbox: Receiver<Command<G>>,
    outbox: Sender<Result<Snapshot<G>>>,
    handled: u64,
    choice: Option<(usize, G::Choice)>,
}

impl<G: Playable> Engine<G> {
    fn run(&mut self) -> Result<()> {
        loop {
            let transactions = self.local.ledger.len();
            let step = self.step_person()?;
            if self.outbox.send(Ok(self.snapshot(&step))).is_err() || step == Step::Finished {
                return Ok(());
            }
            for seat in 1..self.local.drivers.len() as u8 {
                self.local.step_bot(seat)?;
            }
            let pause = if self.local.ledger.len() == transactions { POLL } else { Duration::ZERO };
            let Ok(command) = self.inbox.recv_timeout(pause) else { continue };
            self.handled += 1;
            match command {
                Command::Choose(round, choice) => self.choice = Some((round, choice)),
                Command::Resign => self.local.drivers[usize::from(YOU)].resign(),
            }
        }
    }

    fn step_person(&mut self) -> Result<Step> {
        self.local.refresh()?;
        let round = self.local.drivers[usize::from(YOU)].record().played.len();
        self.choice.take_if(|(meant_for, _)| *meant_for != round);
        let step = self.local.step(YOU, |_| self.choice.take().map(|(_, choice)| choice))?;
        if let Step::Sent(_) = step {
            self.local.refresh()?;
        }
        Ok(step)
    }

    fn snapshot(&self, step: &Step) -> Snapshot<G> {
        let driver = &self.local.drivers[usize::from(YOU)];
        let record = driver.record().clone();
        let deadline = record.current.as_ref().and_then(|current| {
            let left = current.round.deadline.saturating_sub(self.local.chain.now().ok()?);
            Some(Instant::now() + Duration::from_secs(left))
        });
        Snapshot {
            view: driver.view().cloned(),
            record,
            ledger: self.local.ledger.clone(),
            asking: matches!(step, Step::Asking | Step::Refused(_)),
            refusal: if let Step::Refused(reason) = step { Some(reason.clone()) } else { None },
            trouble: self.local.trouble.as_ref().map(|(message, _)| message.clone()),
            finished: *step == Step::Finished,
            deadline,
            commands: self.handled,
        }
    }
}
