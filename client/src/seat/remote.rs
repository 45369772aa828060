//! Runs a session on a thread of its own, so that proving and a slow node never freeze the
//! interface, and thinking never stops the clock from being watched.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use fogbound_core::Error;
use fogbound_core::session::{
    Choice, Command, Commands, GameResult, GasNeeded, Rematch, Session, Snapshot,
};
use pollster::FutureExt;

/// The most snapshots that wait for an interface which is held up. Each later one says all that they do.
const LONGEST_BACKLOG: usize = 256;
/// How long a player who leaves a running match waits for the others to be told.
const GOODBYE_TIME: Duration = Duration::from_millis(1500);

/// The interface's end of a session.
pub struct RemoteSession {
    /// The latest snapshot.
    pub now: Snapshot,
    /// What the match is called, if it is a challenge.
    pub title: Option<String>,
    /// Whether the proofs' times and the gas are shown.
    pub shows_costs: bool,
    /// What to do with the player's result, as soon as the match is finished.
    pub on_result: Option<Box<dyn FnOnce(GameResult)>>,
    commands: Commands,
    commands_sent: u64,
    /// How many commands had been sent with the last one that decides something.
    decisions_sent: u64,
    snapshots: Receiver<Result<Snapshot, Error>>,
    /// What the session gives when it is closed.
    sequel: Receiver<Result<Option<Rematch>, Error>>,
}

/// Plays until nobody listens, and stays at the table once the match is finished. It never waits for the
/// interface before that.
fn play(session: &mut Session, outbox: &SyncSender<Result<Snapshot, Error>>) {
    let mut refusal = None;
    let mut next = session.next().block_on();
    while let Some(snapshot) = next.as_mut().ok().filter(|snapshot| !snapshot.is_finished) {
        snapshot.refusal = snapshot.refusal.take().or(refusal.take());
        match outbox.try_send(next) {
            Ok(()) => {}
            Err(TrySendError::Full(dropped)) => refusal = dropped.ok().and_then(|it| it.refusal),
            Err(TrySendError::Disconnected(_)) => return,
        }
        next = session.next().block_on();
    }
    let is_finished = next.is_ok();
    while outbox.send(next).is_ok() && is_finished {
        next = Ok(session.linger().block_on());
    }
}

impl RemoteSession {
    pub fn start(mut session: Session) -> Self {
        let now = session.snapshot();
        let commands = session.commands();
        let (outbox, snapshots) = mpsc::sync_channel(LONGEST_BACKLOG);
        let (last_word, sequel) = mpsc::channel();
        thread::spawn(move || {
            play(&mut session, &outbox);
            last_word.send(session.close().block_on()).is_ok()
        });
        Self {
            now,
            title: None,
            shows_costs: false,
            on_result: None,
            commands,
            commands_sent: 0,
            decisions_sent: 0,
            snapshots,
            sequel,
        }
    }

    /// Ends the session, and gives the rematch that all have agreed to, if they have.
    pub fn close(mut self) -> Result<Option<Rematch>> {
        self.report_result();
        drop(self.snapshots);
        self.commands.wake();
        let patience = match (self.now.is_finished, self.now.has_talk) {
            (true, _) => Duration::MAX,
            (false, true) => GOODBYE_TIME,
            (false, false) => Duration::ZERO,
        };
        Ok(self.sequel.recv_timeout(patience).ok().transpose()?.flatten())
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
        if self.now.is_finished {
            self.report_result();
        }
        Ok(true)
    }

    /// Tells the session that the player is there, if the bot is standing in or is about to.
    pub fn take_over(&mut self) {
        let stand_in = &mut self.now.stand_in;
        if std::mem::take(&mut stand_in.is_playing) || stand_in.moves_at.is_some() {
            self.tell(Command::TakeOver);
        }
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
        self.tell(command);
        self.decisions_sent = self.commands_sent;
        self.drop_outdated_question();
    }

    /// Sends a command that answers no question, so that an open one stays open.
    pub fn tell(&mut self, command: Command) {
        self.commands_sent += 1;
        self.commands.send(command);
    }

    /// Whether the latest snapshot reflects every decision.
    pub fn is_current(&self) -> bool {
        self.now.commands_taken >= self.decisions_sent
    }

    fn report_result(&mut self) {
        if let Some((result, report)) = self.now.result().zip(self.on_result.take()) {
            report(result);
        }
    }

    fn drop_outdated_question(&mut self) {
        self.now.stand_in.is_playing &= self.now.commands_taken == self.commands_sent;
        if !self.is_current() {
            self.now.question = None;
        }
    }
}
