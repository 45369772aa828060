//! Runs a session on a thread of its own, so that proving and a slow node never freeze the
//! interface, and thinking never stops the clock from being watched.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use fogbound_core::Error;
use fogbound_core::session::{Choice, Command, Commands, GasNeeded, Session, Snapshot};
use pollster::FutureExt;

/// The interface's end of a session.
pub struct RemoteSession {
    /// The latest snapshot.
    pub now: Snapshot,
    commands: Commands,
    commands_sent: u64,
    snapshots: Receiver<Result<Snapshot, Error>>,
}

impl RemoteSession {
    pub fn start(mut session: Session) -> Self {
        let now = session.snapshot();
        let commands = session.commands();
        let (outbox, snapshots) = mpsc::channel();
        thread::spawn(move || {
            loop {
                let snapshot = session.next().block_on();
                let goes_on = snapshot.as_ref().is_ok_and(|snapshot| !snapshot.is_finished);
                if outbox.send(snapshot).is_err() || !goes_on {
                    return;
                }
            }
        });
        Self { now, commands, commands_sent: 0, snapshots }
    }

    /// Waits up to `timeout` for the next snapshot, and says whether one came.
    pub fn update(&mut self, timeout: Duration) -> Result<bool> {
        match self.snapshots.recv_timeout(timeout) {
            Ok(snapshot) => self.now = snapshot?,
            Err(RecvTimeoutError::Disconnected) if !self.now.is_finished => {
                bail!("the match stopped unexpectedly")
            }
            Err(_) => return Ok(false),
        }
        self.drop_outdated_question();
        Ok(true)
    }

    /// Whether the player owes a choice.
    pub fn is_asking(&self) -> bool {
        self.now.question.is_some()
    }

    /// What a transaction that is over budget needs, unless the player has answered since.
    pub fn gas_needed(&self) -> Option<GasNeeded> {
        self.now.trouble.as_ref().filter(|_| self.is_current())?.gas_needed
    }

    /// Answers the question of the latest snapshot.
    pub fn choose(&mut self, choice: Choice) {
        self.send(Command::Choose { round: self.now.round, choice });
    }

    /// Sends a command. If the match has ended meanwhile, the next snapshot says so.
    pub fn send(&mut self, command: Command) {
        self.commands_sent += 1;
        self.commands.send(command);
        self.drop_outdated_question();
    }

    /// Whether the latest snapshot reflects every command.
    pub fn is_current(&self) -> bool {
        self.now.commands_taken == self.commands_sent
    }

    fn drop_outdated_question(&mut self) {
        if !self.is_current() {
            self.now.question = None;
        }
    }
}
