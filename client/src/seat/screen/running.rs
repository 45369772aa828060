//! The full screen's loop: it takes snapshots and keys, rings, and draws.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use fogbound_core::session::RematchStatus;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event;

use super::state::{Mode, Ui};
use crate::game::Playable;
use crate::seat::remote::RemoteSession;
use crate::terminal::{FullScreen, interrupt, say};
use crate::words::ending;
use crate::words::warnings::{self, BELL};

const REDRAW: Duration = Duration::from_millis(100);
/// How long an ending takes no key but those that leave. A player who is typing quickly would never see it.
const ENDING_PAUSE: Duration = Duration::from_millis(700);

/// Plays until the player leaves, or all agree to a rematch.
pub fn run<G: Playable>(session: &mut RemoteSession) -> Result<()> {
    Ui::<G>::new(session).run(&mut FullScreen::enter()?.0)?;
    if session.now.is_finished { say(ending::summary(&session.now).join("\n")) } else { Ok(()) }
}

/// A reason to ring. The bell rings again when it changes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Alarm {
    /// A choice is owed in this round.
    Question(usize),
    /// More gas is needed in this round.
    Gas(usize),
    /// The bot moves within so many times five seconds.
    Countdown(u64),
    Trouble,
}

impl<G: Playable> Ui<'_, G> {
    fn run(&mut self, terminal: &mut DefaultTerminal) -> Result<()> {
        let mut rung = None;
        let mut ended_at = None;
        loop {
            while self.update(Duration::ZERO)? {}
            let is_finished = self.session.now.is_finished;
            if self.mode == Mode::Left
                || (self.mode == Mode::Leaving && is_finished)
                || self.session.now.rematch() == RematchStatus::Agreed
                || interrupt::is_caught()
            {
                return Ok(());
            }
            if is_finished {
                self.has_seen_ending =
                    ended_at.get_or_insert_with(Instant::now).elapsed() > ENDING_PAUSE;
            }
            self.ring(&mut rung)?;
            terminal.draw(|frame| self.draw(frame))?;
            let mut pause = if self.session.is_asking() {
                REDRAW
            } else {
                self.await_news()?;
                Duration::ZERO
            };
            while event::poll(std::mem::take(&mut pause))? {
                self.handle(&event::read()?);
            }
        }
    }

    /// Rings for a new reason. `rung` is what the bell last rang for.
    fn ring(&self, rung: &mut Option<Alarm>) -> Result<()> {
        let now = &self.session.now;
        let alarm = if self.session.gas_needed().is_some() {
            Alarm::Gas(now.round)
        } else if warnings::is_alarming(now) {
            Alarm::Trouble
        } else if let Some(left) = warnings::time_until_bot(now) {
            Alarm::Countdown(left.as_secs().div_ceil(5))
        } else if self.session.is_asking() {
            Alarm::Question(now.round)
        } else {
            rung.take_if(|rung| *rung == Alarm::Trouble);
            return Ok(());
        };
        if now.is_staked && rung.replace(alarm) != Some(alarm) {
            write!(io::stdout(), "{BELL}")?;
        }
        Ok(())
    }

    pub(super) fn update(&mut self, timeout: Duration) -> Result<bool> {
        let round = self.session.now.round;
        let is_news = self.session.update(timeout)?;
        self.notice.take_if(|_| round != self.session.now.round);
        if let Some(refusal) = self.session.now.refusal.as_ref().filter(|_| is_news) {
            self.notice = Some(refusal.to_string());
        }
        Ok(is_news)
    }

    /// Waits on the match while others move. It only glances at the keys, so that their move
    /// shows at once.
    fn await_news(&mut self) -> Result<()> {
        let started = Instant::now();
        while started.elapsed() < REDRAW
            && !event::poll(Duration::ZERO)?
            && !self.update(REDRAW / 10)?
        {}
        Ok(())
    }
}
