//! A seat that another program plays, in JSON lines.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, bail};
use fogbound_core::game::Illegal;
use fogbound_core::session::{Command, Snapshot};

use super::remote::RemoteSession;
use crate::json::{self, Answer, Event, Reporter};
use crate::terminal::interrupt;

/// How long to wait for a snapshot or for a line, before looking at the other.
const POLL: Duration = Duration::from_millis(50);
/// The most lines that are read ahead in search of an answer about gas.
const MOST_HELD: usize = 256;

/// Plays until the match is over. If a bot has the seat, no input is read.
pub fn run(session: &mut RemoteSession, is_bot: bool) -> Result<()> {
    let mut program = Program {
        session,
        input: (!is_bot).then(json::read_answers),
        held: VecDeque::new(),
        asked: None,
    };
    let mut reporter = Reporter::default();
    while !program.session.now.is_all_told() && !interrupt::is_caught() {
        // While a question is open, the wait is on the input instead.
        let is_asking = program.asked.is_some() && !program.session.now.is_finished;
        let timeout = if is_asking { Duration::ZERO } else { POLL };
        if program.session.update(timeout)? {
            reporter.report(&program.session.now)?;
            program.ask()?;
        } else if is_asking {
            program.read()?;
        }
        program.read_gas_answer();
    }
    Ok(())
}

/// The time that a program has for its answer. A match without a clock has a week for each.
fn seconds_left(now: &Snapshot) -> Option<u64> {
    let whole = (!now.has_clock).then_some(now.clock.into());
    now.countdown.map(|countdown| countdown.seconds_left).or(whole)
}

struct Program<'a> {
    session: &'a mut RemoteSession,
    input: Option<Receiver<Result<Answer, Illegal>>>,
    /// The lines that came while no question was open. They answer the next ones.
    held: VecDeque<Result<Answer, Illegal>>,
    /// The question that awaits its answer, and its round. No other is asked meanwhile, so that an answer
    /// is never taken for that of a later question.
    asked: Option<(usize, Event)>,
}

impl Program<'_> {
    /// Puts the session's question, unless one is open.
    fn ask(&mut self) -> Result<()> {
        let now = &self.session.now;
        if let Some(question) = now.question.as_ref().filter(|_| self.asked.is_none()) {
            let ask = Event::Ask {
                round: now.round,
                view: serde_json::to_value(&now.view)?,
                choices: question.choices.clone(),
                seconds_left: seconds_left(now),
            };
            ask.print()?;
            self.asked = Some((now.round, ask));
        }
        Ok(())
    }

    /// Takes the answer to the open question, if it comes soon.
    fn read(&mut self) -> Result<()> {
        let (Some((round, ask)), Some(input)) = (&mut self.asked, &self.input) else {
            return Ok(());
        };
        let command = match self.held.pop_front().map_or_else(|| input.recv_timeout(POLL), Ok) {
            Ok(Ok(Answer::Choice(choice))) => {
                Command::Choose { round: *round, choice: choice.into() }
            }
            Ok(Ok(Answer::Resign(_))) => Command::Resign,
            Ok(Ok(Answer::MaxGas(limit))) => {
                if self.session.gas_needed().is_some() {
                    self.session.send(Command::AllowGas { limit });
                }
                return Ok(());
            }
            Ok(Ok(Answer::Say(phrase))) => {
                self.session.tell(Command::Say { phrase });
                return Ok(());
            }
            Ok(Err(Illegal(reason))) => {
                Event::Refused { reason }.print()?;
                if let Event::Ask { seconds_left: left, .. } = ask {
                    *left = seconds_left(&self.session.now);
                }
                return ask.print();
            }
            Err(RecvTimeoutError::Timeout) => return Ok(()),
            Err(RecvTimeoutError::Disconnected) if self.session.now.is_staked => {
                bail!("the input ended before the match did")
            }
            Err(RecvTimeoutError::Disconnected) => Command::Resign,
        };
        self.asked = None;
        self.session.send(command);
        Ok(())
    }

    /// Reads a line while a transaction waits for more gas. No question is open then, and the program may
    /// raise the budget or resign.
    fn read_gas_answer(&mut self) {
        let is_waiting = self.session.gas_needed().is_some()
            && self.asked.is_none()
            && self.held.len() < MOST_HELD;
        let Some(input) = self.input.as_ref().filter(|_| is_waiting) else { return };
        match input.try_recv() {
            Ok(Ok(Answer::MaxGas(limit))) => self.session.send(Command::AllowGas { limit }),
            Ok(Ok(Answer::Resign(_))) => self.session.send(Command::Resign),
            Ok(line) => self.held.push_back(line),
            Err(_) => {}
        }
    }
}
