//! `fog play` in plain lines, for scripts and screen readers.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::local::POLL;
use super::report;
use super::session::Session;
use crate::game::{Illegal, Lines, Playable, Reply};

/// Far more than any move needs.
const LONGEST_LINE: u64 = 1000;
const HELP: &str = "Type board to see the position, clock for the time left, or resign to give up.";

pub fn run<G: Playable>(session: Session<G>) -> Result<()> {
    let mut console = Console {
        session,
        game: G::Lines::default(),
        input: read_lines(),
        replay: None,
        prompted: false,
        told: 0,
        shown: 0,
        trouble: None,
    };
    let terms = report::terms(&console.session.now.record);
    say(format!("{} on the {}: {terms}. {HELP}", G::NAME, console.session.place))?;
    while !console.session.now.finished {
        let patience = if console.session.now.asking { Duration::ZERO } else { POLL };
        if console.session.update(patience)? {
            console.narrate()?;
        } else if console.session.now.asking {
            console.ask()?;
        }
    }
    let Session { now, names, .. } = &console.session;
    say(report::outcome(&now.record, names, &now.ledger).join("\n"))
}

fn say(text: impl AsRef<str>) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", text.as_ref())?)
}

struct Console<G: Playable> {
    session: Session<G>,
    game: G::Lines,
    input: Receiver<Result<String, Illegal>>,
    /// A line that answers the next question too.
    replay: Option<String>,
    prompted: bool,
    /// The lines of the story, and the transactions, that have been printed.
    told: usize,
    shown: usize,
    trouble: Option<String>,
}

impl<G: Playable> Console<G> {
    fn narrate(&mut self) -> Result<()> {
        let (now, story) = (&self.session.now, self.session.story());
        for (seat, sent) in now.ledger[self.shown..].iter().filter(|(_, sent)| sent.proofs > 0) {
            let cost = report::cost(sent).split_whitespace().collect::<Vec<_>>().join(" ");
            say(format!("({}: {cost})", self.session.names[usize::from(*seat)]))?;
        }
        story.iter().skip(self.told).try_for_each(say)?;
        (self.told, self.shown) = (story.len(), now.ledger.len());
        if self.trouble != now.trouble {
            self.trouble.clone_from(&now.trouble);
            now.trouble.iter().try_for_each(|trouble| say(format!("Trying again: {trouble}")))?;
        }
        now.refusal.iter().try_for_each(refuse)
    }

    fn ask(&mut self) -> Result<()> {
        let Some(view) = &self.session.now.view else { return Ok(()) };
        if let Some(line) = self.replay.take() {
            return self.answer(line);
        }
        if !std::mem::replace(&mut self.prompted, true) {
            say(self.game.prompt(view))?;
        }
        match self.input.recv_timeout(POLL) {
            Ok(line) => {
                self.prompted = false;
                line.map_or_else(|reason| refuse(&reason), |line| self.answer(line))
            }
            Err(RecvTimeoutError::Timeout) => Ok(()),
            Err(RecvTimeoutError::Disconnected) => {
                self.session.resign();
                say("The input has ended, so you resign.")
            }
        }
    }

    fn answer(&mut self, line: String) -> Result<()> {
        let now = &self.session.now;
        let Some(view) = &now.view else { return Ok(()) };
        match line.to_lowercase().as_str() {
            "help" | "?" => say(HELP)?,
            "board" => say(G::Lines::picture(view))?,
            "clock" => say(format!("{} left.", super::units::time_left(now.deadline)))?,
            "resign" | "quit" => self.session.resign(),
            _ => match self.game.read(view, &line) {
                Ok(Reply::Chosen(choice)) => self.session.choose(choice),
                Ok(Reply::ChosenImplicitly(choice)) => {
                    self.session.choose(choice);
                    self.replay = Some(line);
                }
                Ok(Reply::Say(text)) => say(text)?,
                Err(reason) => refuse(&reason)?,
            },
        }
        Ok(())
    }
}

fn refuse(reason: &Illegal) -> Result<()> {
    say(format!("Illegal move: {reason}. Try again."))
}

/// The lines of standard input that are not blank. It reads at most one line ahead.
fn read_lines() -> Receiver<Result<String, Illegal>> {
    let (lines, receiver) = mpsc::sync_channel(0);
    thread::spawn(move || -> Option<()> {
        let mut input = io::stdin().lock();
        loop {
            let mut bytes = Vec::new();
            let length = (&mut input).take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok()?;
            let text = String::from_utf8_lossy(&bytes);
            let text = text.trim_start_matches('\u{feff}').trim();
            if length == 0 {
                return None;
            } else if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
                lines.send(Err(Illegal(format!("the line is over {LONGEST_LINE} bytes")))).ok()?;
                input.skip_until(b'\n').ok()?;
            } else if !text.is_empty() {
                lines.send(Ok(text.to_owned())).ok()?;
            }
        }
    });
    receiver
}
