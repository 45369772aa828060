//! A match in plain lines, for scripts and screen readers.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use alloy::primitives::U256;
use anyhow::{Result, bail};

use super::session::Session;
use super::terminal::read_lines;
use super::units::{amount, ether};
use super::venue::Venue;
use super::{interrupt, report, say};
use crate::chain::Shortfall;
use crate::game::{Illegal, Lines, Playable, Reply};
use crate::text::FOG;

const POLL: Duration = Duration::from_millis(100);
const HELP: &str = "Type board to see the position, clock for the time left, or resign to give up.";
const COMMANDS: [&str; 5] = ["help", "board", "clock", "resign", "quit"];
const STAKED_HELP: &str = " Type quit to leave and come back later.";

pub fn run<G: Playable>(session: &mut Session<G>) -> Result<()> {
    let mut console = Console {
        input: (!session.automatic).then(read_lines),
        session,
        left: false,
        game: G::Lines::default(),
        typed_ahead: VecDeque::new(),
        prompted: false,
        told: 0,
        shown: 0,
        trouble: None,
        gas_offer: None,
        venue: None,
    };
    let terms = report::terms(&console.session.now.record);
    let help =
        if console.session.automatic { String::new() } else { format!(" {}", console.help()) };
    say(format!("{} on {}: {terms}.{help}", G::NAME, console.session.place))?;
    console.narrate()?;
    while !console.session.now.finished {
        if console.left || interrupt::is_caught() {
            return Ok(());
        }
        let patience = if console.session.now.asking { Duration::ZERO } else { POLL };
        if console.session.update(patience)? {
            console.narrate()?;
        } else if console.session.now.asking {
            console.ask()?;
        }
        console.hear_gas_answer()?;
    }
    say(console.session.outcome().join("\n"))
}

struct Console<'a, G: Playable> {
    session: &'a mut Session<G>,
    left: bool,
    game: G::Lines,
    input: Option<Receiver<Result<String, Illegal>>>,
    /// Lines that have been read, and answer the next questions.
    typed_ahead: VecDeque<String>,
    prompted: bool,
    /// The lines of the story, and the transactions, that have been printed.
    told: usize,
    shown: usize,
    trouble: Option<String>,
    /// The gas budget that the player was last asked for.
    gas_offer: Option<U256>,
    /// What was last said of where the match is played.
    venue: Option<String>,
}

impl<G: Playable> Console<'_, G> {
    fn help(&self) -> String {
        [HELP, if self.session.staked { STAKED_HELP } else { "" }].concat()
    }

    fn narrate(&mut self) -> Result<()> {
        let (now, story) = (&self.session.now, self.session.story());
        for (seat, sent) in now.ledger[self.shown..].iter().filter(|(_, sent)| sent.proofs > 0) {
            let cost = report::cost(sent).split_whitespace().collect::<Vec<_>>().join(" ");
            say(format!("({}: {cost})", now.names[usize::from(*seat)]))?;
        }
        story.iter().skip(self.told).try_for_each(say)?;
        (self.told, self.shown) = (story.len(), now.ledger.len());
        let venue =
            now.venue.as_ref().filter(|_| now.record.terms.has_channel()).map(Venue::sentence);
        if self.venue != venue {
            venue.iter().try_for_each(say)?;
            self.venue = venue;
        }
        if now.shortfall.is_some() {
            self.trouble.clone_from(&now.trouble);
        }
        if self.gas_offer.is_none()
            && let Some(Shortfall { cost, enough }) = now.shortfall
        {
            let how = match self.input {
                Some(_) => format!("Type + to pay it, within a budget of {}", ether(enough)),
                None => format!("`{FOG} resume --max-gas {}` pays it", amount(enough)),
            };
            say(format!(
                "Gas is dear, and this would cost {}. {how}. Otherwise it waits. If the budget cannot pay for a move in time, you resign.",
                ether(cost)
            ))?;
        }
        self.gas_offer = now.shortfall.map(|shortfall| self.gas_offer.unwrap_or(shortfall.enough));
        if self.trouble != now.trouble {
            self.trouble.clone_from(&now.trouble);
            now.trouble.iter().try_for_each(|trouble| say(format!("Trying again: {trouble}")))?;
        }
        now.refusal.iter().try_for_each(refuse)
    }

    /// While the player is asked for more gas, no move is owed, so a move waits for its turn.
    fn hear_gas_answer(&mut self) -> Result<()> {
        let Some((limit, input)) = self.gas_offer.zip(self.input.as_ref()) else { return Ok(()) };
        match input.try_recv() {
            Ok(Ok(line)) if line == "+" => {
                self.gas_offer = None;
                self.session.allow_gas(limit);
                say(format!("The gas budget is now {}.", ether(limit)))
            }
            // A script's later lines keep their order.
            Ok(Ok(line))
                if self.typed_ahead.is_empty()
                    && COMMANDS.contains(&line.trim_start_matches('/')) =>
            {
                self.answer(line)
            }
            Ok(Ok(line)) => {
                self.typed_ahead.push_back(line);
                Ok(())
            }
            Ok(Err(reason)) => refuse(&reason),
            Err(_) => Ok(()),
        }
    }

    fn ask(&mut self) -> Result<()> {
        let (Some(view), Some(input)) = (&self.session.now.view, &self.input) else {
            return Ok(());
        };
        if let Some(line) = self.typed_ahead.pop_front() {
            return self.answer(line);
        }
        if !std::mem::replace(&mut self.prompted, true) {
            let bell = if self.session.staked && io::stdout().is_terminal() { "\x07" } else { "" };
            say(self.game.prompt(view) + bell)?;
        }
        match input.recv_timeout(POLL) {
            Ok(line) => {
                self.prompted = false;
                line.map_or_else(|reason| refuse(&reason), |line| self.answer(line))
            }
            Err(RecvTimeoutError::Timeout) => Ok(()),
            Err(RecvTimeoutError::Disconnected) if self.session.staked => {
                bail!("the input ended before the match did")
            }
            Err(RecvTimeoutError::Disconnected) => {
                self.session.resign();
                say("The input has ended, so you resign.")
            }
        }
    }

    fn answer(&mut self, line: String) -> Result<()> {
        let now = &self.session.now;
        let Some(view) = &now.view else { return Ok(()) };
        let word = line.to_lowercase();
        if COMMANDS.contains(&&*word) && G::Lines::could_be_a_move(view, &word) {
            return say(format!(
                "That could be a move. Type \"{word}\" in quotes for the move, or /{word} for the command."
            ));
        }
        match word.strip_prefix('/').unwrap_or(&word) {
            "help" | "?" => say(self.help())?,
            "board" => say(G::Lines::picture(view))?,
            "clock" => say(format!("{} left.", super::units::time_left(now.deadline)))?,
            "quit" if self.session.staked => self.left = true,
            "resign" | "quit" => self.session.resign(),
            _ => match self.game.read(view, line.trim_matches('"')) {
                Ok(Reply::Chosen(choice)) => self.session.choose(choice),
                Ok(Reply::ChosenImplicitly(choice)) => {
                    self.session.choose(choice);
                    self.typed_ahead.push_front(line);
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
