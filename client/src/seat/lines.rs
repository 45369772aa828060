//! A match in plain lines, for scripts and screen readers.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use anyhow::{Result, bail};
use fogbound_core::session::{ChannelStatus, Choice, Command, GasNeeded};
use fogbound_core::units::Wei;

use super::remote::RemoteSession;
use super::table_lines::{self, TableLines};
use crate::game::{Illegal, Lines, Playable, Reply};
use crate::terminal::{FOG, TypedLines, interrupt, say};
use crate::words::warnings::{self, BELL, Complaints};
use crate::words::{amount, report};

const POLL: Duration = Duration::from_millis(100);
const HELP: &str = "Type board to see the position, help for the rules, or resign to give up.";
const MORE_HELP: &str =
    "Type clock for the time left, and /costs to see or hide each proof's time and gas.";
const COMMANDS: [&str; 5] = ["help", "board", "clock", "resign", "quit"];
const STAKED_HELP: &str = " Type quit to leave and come back later.";
const BOND_WARNING: &str = "Resigning now would cost your bond as well as your stake.";

/// Plays until the match is over or the player leaves. If a bot has the seat, no input is read.
pub fn run<G: Playable>(session: &mut RemoteSession, is_bot: bool) -> Result<()> {
    let mut mode = LineMode::<G> {
        input: (!is_bot).then(TypedLines::open),
        session,
        has_left: false,
        game: G::Lines::default(),
        typed_ahead: VecDeque::new(),
        prompted_in: None,
        counted_down: None,
        bot_choices: 0,
        has_rung: false,
        has_warned_of_bond: false,
        complaints: Complaints::default(),
        told: 0,
        shown: 0,
        table: TableLines::default(),
        trouble: None,
        gas_offer: None,
        channel: None,
    };
    let help = if is_bot { String::new() } else { format!(" {}", mode.help()) };
    say(format!("{}.{help}", report::heading(&mode.session.now)))?;
    mode.narrate()?;
    while !mode.session.now.is_finished {
        if mode.has_left || interrupt::is_caught() {
            return Ok(());
        }
        let timeout = if mode.session.is_asking() { Duration::ZERO } else { POLL };
        if mode.session.update(timeout)? {
            mode.narrate()?;
        } else if mode.session.is_asking() {
            mode.ask()?;
        }
        mode.read_gas_answer()?;
        mode.read_sign_of_life()?;
        mode.read_talk()?;
    }
    let LineMode { session, table, input, .. } = mode;
    table.conclude::<G>(session, input.filter(|_| io::stdin().is_terminal()))
}

struct LineMode<'a, G: Playable> {
    session: &'a mut RemoteSession,
    has_left: bool,
    game: G::Lines,
    input: Option<TypedLines>,
    /// Lines that have been read, and answer the next questions.
    typed_ahead: VecDeque<String>,
    /// The round of the prompt that awaits its line.
    prompted_in: Option<usize>,
    /// The seconds until the bot's move that were last told.
    counted_down: Option<u64>,
    /// How many of the bot's choices have been told.
    bot_choices: usize,
    /// Whether the bell has rung for the present trouble.
    has_rung: bool,
    /// Whether the player has been told that resigning costs the bond, since it began to.
    has_warned_of_bond: bool,
    complaints: Complaints,
    /// How many lines of the story have been printed.
    told: usize,
    /// How many transactions and relayed moves have been printed.
    shown: usize,
    table: TableLines,
    /// The trouble that was last reported.
    trouble: Option<String>,
    /// The gas budget that the player was last asked for.
    gas_offer: Option<Wei>,
    /// What was last said of where the match is played.
    channel: Option<String>,
}

impl<G: Playable> LineMode<'_, G> {
    fn help(&self) -> String {
        [HELP, if self.session.now.is_staked { STAKED_HELP } else { "" }].concat()
    }

    /// Prints what is new in the latest snapshot.
    fn narrate(&mut self) -> Result<()> {
        let now = &self.session.now;
        let shows_costs = self.session.shows_costs;
        for sent in now.sent[self.shown..].iter().filter(|sent| sent.proofs > 0 && shows_costs) {
            say(format!("({}: {})", now.name(sent.seat), report::short_cost(sent, now)))?;
        }
        self.shown = now.sent.len();
        if std::mem::replace(&mut self.bot_choices, now.stand_in.choices) < now.stand_in.choices {
            let how = if now.stand_in.is_playing { " Type anything to take over." } else { "" };
            say(format!("The bot has moved for you.{how}"))?;
        }
        now.story.iter().skip(self.told).try_for_each(say)?;
        self.told = now.story.len();
        self.table.tell_remarks(now)?;

        // A friendly match is always in its channel, so only a break in that is news.
        let is_news = |channel: &&ChannelStatus| {
            let is_broken = channel.is_on_hold() && !now.relay_complaints.is_empty();
            if now.is_friendly { is_broken || self.channel.is_some() } else { now.has_channel }
        };
        let status = now.channel.as_ref().filter(is_news);
        let channel = status.map(ChannelStatus::sentence);
        if let Some(status) = status.filter(|_| channel != self.channel) {
            say(report::hold_up(status, now))?;
        }
        self.channel = channel;

        self.complaints.new_in(now).try_for_each(say)?;

        self.count_down()?;
        self.offer_gas()?;
        let now = &self.session.now;
        let is_over_budget =
            now.trouble.as_ref().is_some_and(|trouble| trouble.gas_needed.is_some());
        let trouble = warnings::trouble(now).filter(|_| !is_over_budget);
        let is_alarming = warnings::is_alarming(now);
        let rings = is_alarming && !self.has_rung;
        self.has_rung = is_alarming;
        if let Some(reason) = trouble.as_ref().filter(|_| trouble != self.trouble || rings) {
            say(format!("{}Trying again: {reason}", if rings { BELL } else { "" }))?;
        }
        self.trouble = trouble;
        now.refusal.as_deref().map_or(Ok(()), refuse)
    }

    /// Rings when the countdown to the bot's move begins, and whenever half of what was left is gone.
    fn count_down(&mut self) -> Result<()> {
        let Some(left) = warnings::time_until_bot(&self.session.now).map(|left| left.as_secs())
        else {
            self.counted_down = None;
            return Ok(());
        };
        if self.counted_down.is_none_or(|told| left > 0 && left <= told / 2) {
            self.counted_down = Some(left);
            say(format!("{BELL}Your time is running out. The bot moves for you in {left} s."))?;
        }
        Ok(())
    }

    /// Gives the player the seat back if a line comes while the bot plays. The line may answer a question
    /// that is long gone, so it is no move.
    fn read_sign_of_life(&mut self) -> Result<()> {
        let input = self.input.filter(|_| self.session.now.stand_in.is_playing);
        let Some(line) = input.and_then(|input| input.next(Duration::ZERO).ok()) else {
            return Ok(());
        };
        self.session.take_over();
        say("You have your seat back.")?;
        match line {
            Ok(line) if COMMANDS.contains(&line.trim_start_matches('/')) => self.answer(line),
            _ => Ok(()),
        }
    }

    /// Lets a person at a terminal talk while others move. Any other line waits for its turn.
    fn read_talk(&mut self) -> Result<()> {
        let now = &self.session.now;
        let is_idle = now.has_talk && !self.session.is_asking() && self.gas_offer.is_none();
        let is_person = !now.stand_in.is_playing && io::stdin().is_terminal();
        let input = self.input.filter(|_| is_idle && is_person);
        match input.map(|input| input.next(Duration::ZERO)) {
            Some(Ok(Ok(line))) if line.starts_with('/') => self.answer(line)?,
            Some(Ok(Ok(line))) => self.typed_ahead.push_back(line),
            Some(Ok(Err(Illegal(reason)))) => refuse(&reason)?,
            _ => {}
        }
        Ok(())
    }

    /// Tells the player once what a transaction that is over budget needs.
    fn offer_gas(&mut self) -> Result<()> {
        let Some(GasNeeded { cost, limit }) = self.session.gas_needed() else {
            self.gas_offer = None;
            return Ok(());
        };
        if self.gas_offer.is_some() {
            return Ok(());
        }
        self.gas_offer = Some(limit);
        let how = match self.input {
            Some(_) => format!("Type + to pay it, within a budget of {limit}"),
            None => format!("`{FOG} resume --max-gas {}` pays it", amount(limit.0)),
        };
        say(format!(
            "Gas is dear, and this would cost {cost}. {how}. Otherwise it waits. If the budget cannot pay for \
             a move in time, you resign."
        ))
    }

    /// Reads a line while the player is asked for more gas. No move is owed then, so one waits for its turn.
    fn read_gas_answer(&mut self) -> Result<()> {
        let Some((limit, input)) = self.gas_offer.zip(self.input) else { return Ok(()) };
        let line = match input.next(Duration::ZERO) {
            Ok(Ok(line)) => line,
            Ok(Err(Illegal(reason))) => return refuse(&reason),
            Err(_) => return Ok(()),
        };
        if line == "+" {
            self.gas_offer = None;
            self.session.send(Command::AllowGas { limit });
            return say(format!("The gas budget is now {limit}."));
        }
        // A script's later lines keep their order.
        if self.typed_ahead.is_empty() && COMMANDS.contains(&line.trim_start_matches('/')) {
            return self.answer(line);
        }
        self.typed_ahead.push_back(line);
        Ok(())
    }

    /// Prompts for the choice that is owed, and takes the next line if it comes soon.
    fn ask(&mut self) -> Result<()> {
        let now = &self.session.now;
        let (Some(view), Some(input)) = (&now.view, self.input) else { return Ok(()) };
        if let Some(line) = self.typed_ahead.pop_front() {
            return self.answer(line);
        }
        if self.prompted_in.replace(now.round) != Some(now.round) {
            if !std::mem::replace(&mut self.has_warned_of_bond, now.risks_bond) && now.risks_bond {
                say(BOND_WARNING)?;
            }
            let bell = if now.is_staked && io::stdout().is_terminal() { BELL } else { "" };
            say(self.game.prompt(view.of::<G>()) + bell)?;
        }
        match input.next(POLL) {
            Ok(line) => {
                self.prompted_in = None;
                self.session.take_over();
                line.map_or_else(|Illegal(reason)| refuse(&reason), |line| self.answer(line))
            }
            Err(RecvTimeoutError::Timeout) => Ok(()),
            Err(RecvTimeoutError::Disconnected) if now.is_staked => {
                bail!("the input ended before the match did")
            }
            Err(RecvTimeoutError::Disconnected) => {
                self.session.send(Command::Resign);
                say("The input has ended, so you resign.")
            }
        }
    }

    /// Takes a line as a command or as a move.
    fn answer(&mut self, line: String) -> Result<()> {
        let now = &self.session.now;
        let Some(view) = now.view.as_ref().map(|view| view.of::<G>()) else { return Ok(()) };
        let word = line.to_lowercase();
        if COMMANDS.contains(&&*word) && G::Lines::could_be_a_move(view, &word) {
            return say(format!(
                "That could be a move. Type \"{word}\" in quotes for the move, or /{word} for the command."
            ));
        }
        match word.strip_prefix('/').unwrap_or(&word) {
            "help" | "?" => {
                let talk = if now.has_talk { "Type /say to talk." } else { "" };
                let parts = [G::HOW_TO_PLAY, &self.help(), MORE_HELP, talk];
                parts.into_iter().filter(|part| !part.is_empty()).try_for_each(say)?;
            }
            "costs" if word.starts_with('/') => {
                say(report::totals(now))?;
                self.session.shows_costs = !self.session.shows_costs;
            }
            _ if let Some(phrase) = word.strip_prefix("/say") => {
                table_lines::say_phrase(self.session, phrase)?;
            }
            "clock" if !now.has_clock => say("This match has no clock.")?,
            "board" => say(G::Lines::picture(view))?,
            "clock" => say(format!("{} left.", report::time_left(now)))?,
            "quit" if now.is_staked => self.has_left = true,
            "resign" | "quit" => self.session.send(Command::Resign),
            _ => match self.game.read(view, line.trim_matches('"')) {
                Ok(Reply::Chosen(choice)) => self.session.choose(Choice::of::<G>(choice)),
                Ok(Reply::ChosenImplicitly(choice)) => {
                    self.session.choose(Choice::of::<G>(choice));
                    self.typed_ahead.push_front(line);
                }
                Ok(Reply::Say(text)) => say(text)?,
                Err(Illegal(reason)) => refuse(&reason)?,
            },
        }
        Ok(())
    }
}

fn refuse(reason: &str) -> Result<()> {
    say(format!("Illegal move: {reason}. Try again."))
}
