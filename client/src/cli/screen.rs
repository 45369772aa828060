//! A match on the full screen: the clock, the log and the payout around a game's own part.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyModifiers};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Paragraph, Wrap};
use ratatui::{DefaultTerminal, Frame};

use super::session::Session;
use super::terminal::{FullScreen, key_line, panel};
use super::units::{ether, thousands, time_left};
use super::venue::Venue;
use super::{interrupt, report, say};
use crate::game::{Playable, Screen};

const WIDTH: u16 = 80;
/// The header, the prompt, the smallest log that holds a payout, and the keys.
const FRAME_HEIGHT: u16 = 9;
const LONGEST_LOG: u16 = 14;
const REDRAW: Duration = Duration::from_millis(100);

pub fn run<G: Playable>(session: &mut Session<G>) -> Result<()> {
    let mut ui =
        Ui { session, game: G::Screen::default(), notice: None, mode: Mode::Playing, rung: None };
    ui.run(&mut FullScreen::enter()?.0)?;
    if session.now.finished { say(session.outcome().join("\n")) } else { Ok(()) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Playing,
    /// Offers the choice between staying, resigning and leaving a staked match for later.
    Quitting,
    ConfirmingResignation,
    /// Leaves as soon as the resignation is mined.
    Leaving,
    Left,
}

struct Ui<'a, G: Playable> {
    session: &'a mut Session<G>,
    /// The round for which the bell last rang, and whether that was for more gas.
    rung: Option<(usize, bool)>,
    game: G::Screen,
    /// Why the last input was refused.
    notice: Option<String>,
    mode: Mode,
}

impl<G: Playable> Ui<'_, G> {
    fn run(&mut self, terminal: &mut DefaultTerminal) -> Result<()> {
        loop {
            while self.update(Duration::ZERO)? {}
            let now = &self.session.now;
            if self.mode == Mode::Left
                || (self.mode == Mode::Leaving && now.finished)
                || interrupt::is_caught()
            {
                return Ok(());
            }
            let round = now.record.played.len();
            let question = (round, now.shortfall.is_some());
            let is_asked = self.session.staked && (now.asking || question.1);
            if is_asked && self.rung.replace(question) != Some(question) {
                write!(io::stdout(), "\x07")?;
            }
            terminal.draw(|frame| self.draw(frame))?;
            let mut pause = if self.session.now.asking || self.session.now.finished {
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

    fn update(&mut self, patience: Duration) -> Result<bool> {
        let is_news = self.session.update(patience)?;
        if let Some(refusal) = self.session.now.refusal.as_ref().filter(|_| is_news) {
            self.notice = Some(refusal.to_string());
        }
        Ok(is_news)
    }

    /// While others move, this waits on the match and only glances at the keys, so that their move
    /// shows at once.
    fn await_news(&mut self) -> Result<()> {
        let started = Instant::now();
        while started.elapsed() < REDRAW
            && !event::poll(Duration::ZERO)?
            && !self.update(REDRAW / 10)?
        {}
        Ok(())
    }

    fn handle(&mut self, event: &Event) {
        if event.is_key_release() {
            return;
        }
        let key = event.as_key_event();
        let code = key.map(|key| key.code);
        let control = key.is_some_and(|key| key.modifiers.contains(KeyModifiers::CONTROL));
        let interrupt = control && code == Some(KeyCode::Char('c'));
        let is_q = matches!(code, Some(KeyCode::Char('q' | 'Q')));
        let quit = code == Some(KeyCode::Esc) || (is_q && self.quit_key() == "q");
        match self.mode {
            // Not Enter: a player who is firing quickly would never see the payout.
            _ if self.session.now.finished && (quit || interrupt) => self.mode = Mode::Left,
            _ if self.session.now.finished => {}
            _ if interrupt && (self.session.staked || self.mode == Mode::Leaving) => {
                self.mode = Mode::Left
            }
            _ if interrupt => {
                self.session.resign();
                self.mode = Mode::Leaving;
            }
            Mode::ConfirmingResignation if code.is_some() => {
                if matches!(code, Some(KeyCode::Char('y' | 'Y'))) {
                    self.session.resign();
                }
                self.mode = Mode::Playing;
            }
            Mode::Quitting if code.is_some() => {
                self.mode = match code {
                    Some(KeyCode::Char('l' | 'L')) => Mode::Left,
                    Some(KeyCode::Char('r' | 'R')) => Mode::ConfirmingResignation,
                    _ => Mode::Playing,
                };
            }
            Mode::Playing if quit && self.session.staked => self.mode = Mode::Quitting,
            Mode::Playing if quit => self.mode = Mode::ConfirmingResignation,
            Mode::Playing
                if let (Some(KeyCode::Char('+')), Some(shortfall)) =
                    (code, self.session.now.shortfall) =>
            {
                self.session.allow_gas(shortfall.enough)
            }
            Mode::Playing if !control => self.play(event),
            _ => {}
        }
    }

    fn quit_key(&self) -> &'static str {
        if G::Screen::TAKES_ALL_LETTERS && !self.session.now.finished { "esc" } else { "q" }
    }

    fn play(&mut self, event: &Event) {
        let Some(view) = &self.session.now.view else { return };
        self.notice = None;
        match self.game.handle(view, event) {
            Ok(Some(choice)) if self.session.now.asking => self.session.choose(choice),
            Err(reason) if self.session.now.asking => self.notice = Some(reason.to_string()),
            _ => {}
        }
    }

    fn draw(&mut self, frame: &mut Frame<'_>) {
        let (whole, height) = (frame.area(), G::Screen::HEIGHT + FRAME_HEIGHT);
        if whole.width < WIDTH || whole.height < height {
            let advice = format!("Enlarge the terminal to {WIDTH}x{height}, or run with --lines.");
            return frame.render_widget(Paragraph::new(advice).wrap(Wrap::default()), whole);
        }
        let spare = whole.height - height;
        let game = (G::Screen::HEIGHT + spare * 2 / 3).min(G::Screen::TALLEST);
        let log = (whole.height - game - 3).min(LONGEST_LOG);
        // The payout of a large table takes rows from the game.
        let payout =
            if self.session.now.finished { self.session.outcome().len() as u16 + 2 } else { 0 };
        let (game, log) = (game - payout.saturating_sub(log), log.max(payout));
        let rows = Layout::vertical([1, game, 1, log, 1].map(Constraint::Length));
        let [header, game, prompt, log, keys] =
            rows.areas(whole.centered_horizontally(Constraint::Length(WIDTH)));

        self.draw_header(frame, header);
        if let Some(view) = &self.session.now.view {
            self.game.draw(frame, game, view, self.session.now.asking);
        }
        frame.render_widget(self.prompt(), prompt);
        if self.session.now.finished {
            self.draw_payout(frame, log);
        } else {
            self.draw_log(frame, log);
        }
        frame.render_widget(self.keys(), keys);
    }

    fn draw_header(&self, frame: &mut Frame<'_>, area: Rect) {
        let Session { now, place, .. } = &*self.session;
        let pot = ether(
            now.record.terms.stake.to::<alloy::primitives::U256>()
                * alloy::primitives::U256::from(now.names.len()),
        );
        let title = format!(" Fogbound {}", G::NAME).bold();
        frame.render_widget(Line::from_iter([title, format!("  {place}, pot {pot}").dim()]), area);
        if now.deadline.is_none() {
            return;
        }
        let clock = match self.owes_a_move() {
            _ if now.record.window.is_some() => {
                format!(" dispute {} ", time_left(now.deadline)).yellow().bold()
            }
            true => format!(" your clock {} ", time_left(now.deadline)).green().bold(),
            false => format!(" their clock {} ", time_left(now.deadline)).dim(),
        };
        frame.render_widget(Line::from(clock).right_aligned(), area);
    }

    fn prompt(&self) -> Line<'static> {
        let now = &self.session.now;
        let text = match (self.mode, &now.trouble, &self.notice, &now.view) {
            _ if now.finished => self.session.story().pop().unwrap_or_default().into(),
            (Mode::Quitting, ..) => {
                "l leaves for now, with the clock running. r resigns. Any other key stays."
                    .yellow()
                    .bold()
            }
            (Mode::ConfirmingResignation, ..) => {
                let stake = ether(now.record.terms.stake.to());
                let bond = if now.risks_bond { ", and your bond" } else { "" };
                format!("Resign and lose your stake of {stake}{bond}? y/n").yellow().bold()
            }
            (Mode::Leaving, ..) => "Resigning. Press Ctrl-C again to leave at once.".yellow(),
            _ if let Some(shortfall) = now.shortfall => {
                let (cost, enough) = (ether(shortfall.cost), ether(shortfall.enough));
                format!("Gas is dear. Wait, or press + to pay {cost}, of {enough} in all.")
                    .yellow()
                    .bold()
            }
            (_, Some(trouble), ..) => format!("Trying again: {trouble}").red(),
            (_, _, Some(notice), _) => format!("Illegal move: {notice}.").red().bold(),
            (.., Some(view)) if now.asking => self.game.prompt(view).bold(),
            _ if let Some(venue) = now.venue.as_ref().filter(|venue| venue.is_on_hold()) => {
                venue.sentence().yellow()
            }
            _ if self.session.staked && !self.owes_a_move() => "Waiting for their move…".dim(),
            _ if self.session.staked && !now.record.is_in_channel() => {
                "Waiting for the chain…".dim()
            }
            _ => "Proving and checking moves…".dim(),
        };
        Line::from_iter([" ".into(), text])
    }

    /// A match that has ended waits only for confirmations, as an owed move may.
    fn owes_a_move(&self) -> bool {
        let now = &self.session.now;
        now.record
            .current
            .as_ref()
            .zip(now.seat)
            .is_none_or(|(current, seat)| current.waiting_for().has(seat))
    }

    fn keys(&self) -> Line<'static> {
        let now = &self.session.now;
        let own = now.view.as_ref().filter(|_| !now.finished).map(|view| self.game.keys(view));
        let quit =
            (self.quit_key(), if now.finished || self.session.staked { "quit" } else { "resign" });
        key_line(own.unwrap_or_default().iter().copied().chain([quit]))
    }

    fn draw_log(&self, frame: &mut Frame<'_>, area: Rect) {
        let now = &self.session.now;
        let [left, right] = Layout::horizontal([Constraint::Fill(1); 2]).areas(area);
        draw_tail(frame, left, panel(" Moves "), self.session.story());

        let entry = |(seat, sent): &(u8, crate::Sent)| {
            let name = &now.names[usize::from(*seat)];
            let cost = report::cost(sent);
            let label = match sent.proofs {
                0 => format!("{name} {}", report::action(sent.action)),
                _ => name.clone(),
            };
            format!(
                "{label:<width$}{}",
                cost.trim_start(),
                width = 36usize.saturating_sub(cost.trim_start().len())
            )
        };
        let total = format!(" {} gas in all ", thousands(report::total_gas(&now.ledger)));
        let title = format!(" {} ", now.venue.as_ref().map_or("On chain", Venue::title));
        let panel = panel(&title).title_bottom(Line::from(total.reset().dim()).right_aligned());
        let reason = now.venue.as_ref().and_then(|venue| venue.reason.as_ref());
        let reason = reason.map(|reason| format!("({reason})"));
        draw_tail(frame, right, panel, now.ledger.iter().map(entry).chain(reason).collect());
    }

    fn draw_payout(&self, frame: &mut Frame<'_>, area: Rect) {
        let now = &self.session.now;
        let won =
            now.record.ending.zip(now.seat).is_some_and(|(ending, seat)| ending.winners.has(seat));
        let colour = if won { Color::Green } else { Color::Red };
        let outcome = self.session.outcome();
        let mut lines: Vec<Line<'_>> = outcome.into_iter().map(Line::from).collect();
        lines[0] = lines[0].clone().fg(colour).bold();
        let panel = panel(" Game over ").border_style(colour);
        frame.render_widget(Paragraph::new(lines).centered().block(panel), area);
    }
}

/// Draws as many of the last `lines` as fit.
fn draw_tail(frame: &mut Frame<'_>, area: Rect, panel: Block<'_>, lines: Vec<String>) {
    let hidden = lines.len().saturating_sub(panel.inner(area).height.into());
    let lines: Vec<Line<'_>> = lines.into_iter().skip(hidden).map(Line::from).collect();
    frame.render_widget(Paragraph::new(lines).block(panel), area);
}
