//! `fog play lasers` on the full screen: from one puzzle to the next, by way of their list.

use anyhow::Result;
use fogbound_games::Day;
use fogbound_games::lasers::{Level, PuzzleName};
use ratatui::Frame;
use ratatui::crossterm::event::{self, Event, KeyCode};
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};

use super::chooser::Chooser;
use super::screen::{
    Key, LasersScreen, Surroundings, is_interrupt, is_leaving, pressed, wants_letters,
};
use super::sitting::{Claim, Reward, Sitting};
use crate::cli::{FullScreen, note};

const KEYS_IN_PLAY: &[Key] = &[("l", "puzzles")];
const KEYS_WHEN_SOLVED: &[Key] =
    &[("n", "next puzzle"), ("r", "play it again"), ("l", "puzzles"), ("$", "gas")];
const ALL_KEYS: &[Key] =
    &[("l", "list the puzzles"), ("n p", "next, previous"), ("$", "gas and the proof's time")];

/// Slow work, which waits until the screen has said that it is under way.
enum Work {
    Open(PuzzleName),
    Claim,
}

/// The screen of a sitting.
pub struct Tour {
    sitting: Sitting,
    screen: LasersScreen,
    chooser: Option<Chooser>,
    work: Option<Work>,
    /// What solving the open puzzle has won.
    reward: Option<Reward>,
    shows_costs: bool,
}

/// Plays from this puzzle on, until the player leaves.
pub fn run(sitting: Sitting, first: PuzzleName, claim: Claim<'_>) -> Result<()> {
    let mut tour = Tour::new(sitting, first, wants_letters());
    let mut terminal = FullScreen::enter()?;
    loop {
        terminal.0.draw(|frame| tour.draw(frame))?;
        if tour.is_busy() {
            tour.work(claim)?;
            continue;
        }
        let event = event::read()?;
        if tour.is_ended_by(&event) {
            break;
        }
        tour.handle(&event);
    }
    drop(terminal);
    tour.sitting.trouble().inspect(|trouble| note(trouble));
    Ok(())
}

impl Tour {
    /// Opens the first puzzle. With `letters`, beams name their colour from the start.
    pub fn new(mut sitting: Sitting, first: PuzzleName, letters: bool) -> Self {
        let screen = LasersScreen::new(sitting.open(first), letters);
        Self { sitting, screen, chooser: None, work: None, reward: None, shows_costs: false }
    }

    /// Whether [`Self::work`] has something to do.
    pub fn is_busy(&self) -> bool {
        self.work.is_some()
    }

    /// Opens the puzzle that was asked for, or claims the bounty of one that was solved.
    pub fn work(&mut self, claim: Claim<'_>) -> Result<()> {
        let attempt = self.screen.attempt();
        match (self.work.take(), attempt.solution()) {
            (Some(Work::Open(name)), _) => {
                self.screen.show(self.sitting.open(name));
                self.reward = None;
            }
            (Some(Work::Claim), Some(solution)) => {
                self.reward = Some(claim(&attempt.level, &solution)?);
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether the player leaves with this event. Esc only closes a page that lies over the puzzle.
    pub fn is_ended_by(&self, event: &Event) -> bool {
        let closes_list = self.chooser.is_some() && pressed(event) == Some(KeyCode::Esc);
        is_interrupt(event) || (is_leaving(event) && !closes_list && !self.screen.shows_help())
    }

    /// Takes a key press or a mouse event.
    pub fn handle(&mut self, event: &Event) {
        if let Some(chooser) = &mut self.chooser {
            self.work = chooser.handle(event).map(Work::Open);
            if self.is_busy() || matches!(pressed(event), Some(KeyCode::Esc | KeyCode::Char('l'))) {
                self.chooser = None;
            }
            return;
        }
        let before = *self.screen.attempt().grid();
        if !self.screen.handle(event) {
            return pressed(event).map_or((), |key| self.key(key));
        }
        if *self.screen.attempt().grid() != before {
            self.sitting.keep(self.screen.attempt_mut());
            self.work = self.screen.attempt().solution().map(|_| Work::Claim);
        }
    }

    fn key(&mut self, key: KeyCode) {
        let name = self.sitting.name();
        let is_solved = self.screen.attempt().solution().is_some();
        let mut opened = None;
        match key {
            KeyCode::Char('l') => {
                self.chooser = Some(Chooser::new(self.sitting.progress(), name, Day::today()));
            }
            KeyCode::Char('$' | 'g') => self.shows_costs ^= true,
            KeyCode::Char('r') => opened = Some(name.clone()),
            KeyCode::Char('p') => opened = name.previous(),
            KeyCode::Char('n') => {
                let following = name.following(Day::today()).filter(|_| !is_solved);
                opened = Some(following.unwrap_or_else(|| self.sitting.next()));
            }
            _ => {}
        }
        self.work = opened.map(Work::Open);
    }

    /// Draws the whole screen.
    pub fn draw(&mut self, frame: &mut Frame<'_>) {
        if let Some(chooser) = &mut self.chooser {
            return chooser.draw(frame);
        }
        let is_solved = self.screen.attempt().solution().is_some();
        let around = Surroundings {
            place: self.place(),
            news: self.news(),
            remark: self.remark(),
            keys: if is_solved { KEYS_WHEN_SOLVED } else { KEYS_IN_PLAY },
            all_keys: ALL_KEYS,
        };
        self.screen.draw(frame, &around);
    }

    fn place(&self) -> String {
        let name = self.sitting.name();
        let mark = if self.sitting.progress().best(name).is_some() { "✓ " } else { "" };
        match name {
            PuzzleName::Campaign(number) => format!("{mark}{number} of {}", Level::CAMPAIGN),
            PuzzleName::Generated(..) => format!("{mark}{name}"),
            PuzzleName::Daily(_) | PuzzleName::Custom(_) => mark.to_owned(),
        }
    }

    fn news(&self) -> Option<Text<'static>> {
        let sequel = match (&self.work, &self.reward) {
            (Some(Work::Open(name)), _) => {
                return Some(format!("Opening {}…", name.title()).into());
            }
            (Some(Work::Claim), _) => "Proving it…".to_owned(),
            (None, Some(reward)) if self.shows_costs => reward.costs.clone(),
            (None, Some(reward)) => {
                format!("{} Next: {}.", reward.bounty, self.sitting.next().title())
            }
            (None, None) => return None,
        };
        let praise = self.sitting.praise(self.screen.attempt());
        Some(Text::from_iter([Line::from(praise.green().bold()), sequel.into()]))
    }

    fn remark(&self) -> Line<'static> {
        if self.sitting.trouble().is_some() {
            return "Progress is not saved. Quit to see why.".yellow().bold().into();
        }
        let remark = match self.sitting.progress().best(self.sitting.name()) {
            _ if self.shows_costs => {
                "Gas and the proof's time show once you have solved it.".into()
            }
            Some(best) => format!("Your best: {best}."),
            None => String::new(),
        };
        remark.dim().into()
    }
}
