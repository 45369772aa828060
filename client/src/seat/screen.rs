//! A match on the full screen: the clock, the log and the payout around a game's own part.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use fogbound_core::ChannelState;
use fogbound_core::session::{ChannelStatus, Choice, Command, GasNeeded, SentBy, Timer};
use fogbound_core::units::thousands;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyModifiers};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph, Wrap};
use ratatui::{DefaultTerminal, Frame};

use super::remote::RemoteSession;
use crate::game::{Playable, Screen};
use crate::terminal::{FullScreen, interrupt, key_line, panel, say};
use crate::words::report;
use crate::words::warnings::{self, BELL};

const WIDTH: u16 = 80;
/// The rows of the header, the prompt, the smallest log that holds a payout, and the keys.
const FRAME_HEIGHT: u16 = 9;
const LONGEST_LOG: u16 = 14;
const REDRAW: Duration = Duration::from_millis(100);

/// Plays until the player leaves.
pub fn run<G: Playable>(session: &mut RemoteSession) -> Result<()> {
    let mut ui = Ui::<G> {
        session,
        game: G::Screen::default(),
        notice: None,
        mode: Mode::Playing,
        rung: None,
        bot_choices: 0,
    };
    ui.run(&mut FullScreen::enter()?.0)?;
    if session.now.is_finished { say(report::ending(&session.now).join("\n")) } else { Ok(()) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Playing,
    /// The player is offered the choice between staying, resigning and leaving a staked match for later.
    Quitting,
    ConfirmingResignation,
    /// The screen closes as soon as the resignation is mined.
    Leaving,
    Left,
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

struct Ui<'a, G: Playable> {
    session: &'a mut RemoteSession,
    /// What the bell last rang for.
    rung: Option<Alarm>,
    /// How many choices the bot had made for the player when they last pressed a key.
    bot_choices: usize,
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
                || (self.mode == Mode::Leaving && now.is_finished)
                || interrupt::is_caught()
            {
                return Ok(());
            }
            self.ring()?;
            terminal.draw(|frame| self.draw(frame))?;
            let mut pause = if self.session.is_asking() || self.session.now.is_finished {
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

    fn ring(&mut self) -> Result<()> {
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
            self.rung.take_if(|rung| *rung == Alarm::Trouble);
            return Ok(());
        };
        if now.is_staked && self.rung.replace(alarm) != Some(alarm) {
            write!(io::stdout(), "{BELL}")?;
        }
        Ok(())
    }

    fn update(&mut self, timeout: Duration) -> Result<bool> {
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
        let is_staked = self.session.now.is_staked;
        if self.session.now.is_finished {
            // Enter does not leave, since a player who is firing quickly would never see the payout.
            if quit || interrupt {
                self.mode = Mode::Left;
            }
            return;
        }
        if interrupt {
            if is_staked || self.mode == Mode::Leaving {
                self.mode = Mode::Left;
            } else {
                self.session.send(Command::Resign);
                self.mode = Mode::Leaving;
            }
            return;
        }
        if key.is_some() || event.as_mouse_event().is_some_and(|mouse| mouse.kind.is_down()) {
            let was_away = self.session.now.stand_in.is_playing;
            self.bot_choices = self.session.now.stand_in.choices;
            self.session.take_over();
            // The key that takes the seat back was not aimed at this position.
            if was_away && !quit {
                return;
            }
        }
        match (self.mode, code) {
            (Mode::ConfirmingResignation, Some(KeyCode::Char('y' | 'Y'))) => {
                self.session.send(Command::Resign);
                self.mode = Mode::Playing;
            }
            (Mode::Quitting, Some(KeyCode::Char('l' | 'L'))) => self.mode = Mode::Left,
            (Mode::Quitting, Some(KeyCode::Char('r' | 'R'))) => {
                self.mode = Mode::ConfirmingResignation
            }
            (Mode::ConfirmingResignation | Mode::Quitting, Some(_)) => self.mode = Mode::Playing,
            (Mode::Playing, _) if quit => {
                self.mode = if is_staked { Mode::Quitting } else { Mode::ConfirmingResignation };
            }
            (Mode::Playing, Some(KeyCode::Char('+')))
                if let Some(needed) = self.session.gas_needed() =>
            {
                self.session.send(Command::AllowGas { limit: needed.limit });
            }
            (Mode::Playing, _) if !control => self.play(event),
            _ => {}
        }
    }

    fn quit_key(&self) -> &'static str {
        if G::Screen::TAKES_ALL_LETTERS && !self.session.now.is_finished { "esc" } else { "q" }
    }

    /// Gives an event to the game. A choice that is not yet owed is queued.
    fn play(&mut self, event: &Event) {
        let now = &self.session.now;
        let Some(view) = now.view.as_ref().map(|view| view.of::<G>()) else { return };
        let round = now.round;
        let is_asking = self.session.is_asking();
        let takes_back = !is_asking && self.game.takes_back(view, event);
        let handled = self.game.handle(view, event);
        self.notice = handled.as_ref().err().map(ToString::to_string);
        if takes_back {
            self.session.send(Command::ClearQueue);
        }
        let Ok(Some(choice)) = handled.map(|choice| choice.map(Choice::of::<G>)) else { return };
        self.session.send(if is_asking {
            Command::Choose { round, choice }
        } else if G::Screen::TYPES_AHEAD {
            Command::Queue { choice }
        } else {
            Command::ChooseEarly { round, choice }
        });
    }

    fn draw(&mut self, frame: &mut Frame<'_>) {
        let whole = frame.area();
        let height = G::Screen::HEIGHT + FRAME_HEIGHT;
        if whole.width < WIDTH || whole.height < height {
            let advice = format!("Enlarge the terminal to {WIDTH}x{height}, or run with --lines.");
            return frame.render_widget(Paragraph::new(advice).wrap(Wrap::default()), whole);
        }
        let spare = whole.height - height;
        let game = (G::Screen::HEIGHT + spare * 2 / 3).min(G::Screen::TALLEST);
        let log = (whole.height - game - 3).min(LONGEST_LOG);
        // The payout of a large table takes rows from the game.
        let payout = if self.session.now.is_finished {
            report::ending(&self.session.now).len() as u16 + 2
        } else {
            0
        };
        let game = game - payout.saturating_sub(log);
        let log = log.max(payout);
        let rows = Layout::vertical([1, game, 1, log, 1].map(Constraint::Length));
        let [header, game, prompt, log, keys] =
            rows.areas(whole.centered_horizontally(Constraint::Length(WIDTH)));

        self.draw_header(frame, header);
        if let Some(view) = &self.session.now.view {
            self.game.draw(frame, game, view.of::<G>(), self.session.is_asking());
        }
        frame.render_widget(self.prompt(), prompt);
        if self.session.now.is_finished {
            self.draw_payout(frame, log);
        } else {
            self.draw_log(frame, log);
        }
        frame.render_widget(self.keys(), keys);
    }

    fn draw_header(&self, frame: &mut Frame<'_>, area: Rect) {
        let now = &self.session.now;
        let title = format!(" Fogbound {}", G::NAME).bold();
        let terms = format!("  {}", report::setting(now)).dim();
        frame.render_widget(Line::from_iter([title, terms]), area);
        let Some(countdown) = now.countdown else { return };
        let left = report::time_left(now);
        let clock = match countdown.timer {
            Timer::Dispute => format!(" dispute {left} ").yellow().bold(),
            Timer::Yours => format!(" your clock {left} ").green().bold(),
            Timer::Theirs => format!(" their clock {left} ").dim(),
        };
        frame.render_widget(Line::from(clock).right_aligned(), area);
    }

    fn prompt(&self) -> Line<'static> {
        let now = &self.session.now;
        if now.is_finished {
            return format!(" {}", now.story.last().map_or("", String::as_str)).into();
        }
        let text = match self.mode {
            Mode::Quitting => {
                "l leaves for now, with the clock running. r resigns. Any other key stays."
                    .yellow()
                    .bold()
            }
            Mode::ConfirmingResignation if now.is_friendly => "Resign? y/n".yellow().bold(),
            Mode::ConfirmingResignation => {
                let bond = if now.risks_bond { ", and your bond" } else { "" };
                format!("Resign and lose your stake of {}{bond}? y/n", now.stake).yellow().bold()
            }
            Mode::Leaving => "Resigning. Press Ctrl-C again to leave at once.".yellow(),
            Mode::Playing | Mode::Left => self.state_of_play(),
        };
        Line::from_iter([" ".into(), text])
    }

    /// What the player should do or wait for. The most pressing thing is told.
    fn state_of_play(&self) -> Span<'static> {
        let now = &self.session.now;
        if let Some(GasNeeded { cost, limit }) = self.session.gas_needed() {
            return format!("Gas is dear. Wait, or press + to pay {cost}, of {limit} in all.")
                .yellow()
                .bold();
        }
        if let Some(left) = warnings::time_until_bot(now) {
            return format!("Move now! The bot moves for you in {} s.", left.as_secs())
                .red()
                .bold();
        }
        if let Some(trouble) = warnings::trouble(now) {
            return format!("Trying again: {trouble}").red();
        }
        if now.stand_in.is_playing {
            return "The bot is playing for you. Press any key to take over.".yellow().bold();
        }
        if now.stand_in.choices > self.bot_choices {
            return "Your time was running out, so the bot has moved for you.".yellow().bold();
        }
        if let Some(notice) = &self.notice {
            return format!("Illegal move: {notice}.").red().bold();
        }
        match now.queued {
            0 => {}
            1 => return "Your move is queued for your turn. Backspace takes it back.".cyan(),
            count => return format!("{count} moves are queued. Backspace takes them back.").cyan(),
        }
        if let Some(view) = now.view.as_ref().filter(|_| self.session.is_asking()) {
            return self.game.prompt(view.of::<G>()).bold();
        }
        if let Some(channel) = now.channel.as_ref().filter(|channel| channel.is_on_hold()) {
            return channel.sentence().yellow();
        }
        let state = now.channel.as_ref().map(|channel| channel.state);
        // A match that has ended waits only for confirmations, as an owed move may.
        let owes_move = now.seat.is_none_or(|seat| now.seats[usize::from(seat)].owes_move);
        if now.is_staked && state.is_some() && !owes_move {
            "Waiting for their move…".dim()
        } else if now.is_friendly && state.is_none() {
            "Telling the relays…".dim()
        } else if now.is_staked && !matches!(state, Some(ChannelState::Channel { .. })) {
            "Waiting for the chain…".dim()
        } else {
            "Proving and checking moves…".dim()
        }
    }

    fn keys(&self) -> Line<'static> {
        let now = &self.session.now;
        let own = now
            .view
            .as_ref()
            .filter(|_| !now.is_finished)
            .map(|view| self.game.keys(view.of::<G>()));
        let quit = (
            self.quit_key(),
            if now.is_finished || self.session.now.is_staked { "quit" } else { "resign" },
        );
        key_line(own.unwrap_or_default().iter().copied().chain([quit]))
    }

    fn draw_log(&self, frame: &mut Frame<'_>, area: Rect) {
        let now = &self.session.now;
        let [left, right] = Layout::horizontal([Constraint::Fill(1); 2]).areas(area);
        draw_tail(frame, left, panel(" Moves "), now.story.clone());

        let entry = |sent: &SentBy| {
            let name = now.name(sent.seat);
            let cost = report::cost(sent, now);
            let label = match sent.proofs {
                0 => format!("{name} {}", report::action(sent.action)),
                _ => name.to_owned(),
            };
            format!(
                "{label:<width$}{}",
                cost.trim_start(),
                width = 36usize.saturating_sub(cost.trim_start().len())
            )
        };
        let (title, total) = if now.is_friendly {
            ("Proofs", report::total_bytes(&now.sent))
        } else {
            let gas = thousands(report::total_gas(&now.sent));
            (now.channel.as_ref().map_or("On chain", ChannelStatus::title), format!("{gas} gas"))
        };
        let (title, total) = (format!(" {title} "), format!(" {total} in all "));
        let panel = panel(&title).title_bottom(Line::from(total.reset().dim()).right_aligned());
        let reason = now.channel.as_ref().and_then(|channel| channel.reason.as_ref());
        let remarks =
            reason.into_iter().chain(&now.relay_complaints).map(|text| format!("({text})"));
        draw_tail(frame, right, panel, now.sent.iter().map(entry).chain(remarks).collect());
    }

    fn draw_payout(&self, frame: &mut Frame<'_>, area: Rect) {
        let now = &self.session.now;
        let won = now.winners.iter().flatten().any(|&winner| Some(winner) == now.seat);
        let colour = if won { Color::Green } else { Color::Red };
        let outcome = report::ending(&self.session.now);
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
