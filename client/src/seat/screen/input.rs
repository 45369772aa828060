//! What each key does on the full screen.

use fogbound_core::session::{Choice, Command};
use fogbound_core::talk::Phrase;
use ratatui::crossterm::event::{Event, KeyCode, KeyModifiers};

use super::state::{Mode, Ui};
use crate::game::{Playable, Screen};

impl<G: Playable> Ui<'_, G> {
    pub(super) fn handle(&mut self, event: &Event) {
        if event.is_key_release() {
            return;
        }
        let key = event.as_key_event();
        let code = key.map(|key| key.code);
        let letter = code.and_then(|code| code.as_char()).map(|letter| letter.to_ascii_lowercase());
        // Some keyboards need AltGr for a symbol, which a terminal may report as Ctrl and Alt.
        let modifiers = key.map_or(KeyModifiers::NONE, |key| key.modifiers);
        let control =
            modifiers.contains(KeyModifiers::CONTROL) && !modifiers.contains(KeyModifiers::ALT);
        let quit = code == Some(KeyCode::Esc) || (letter == Some('q') && self.quit_key() == "q");
        let is_finished = self.session.now.is_finished;
        if control {
            if letter == Some('c') {
                self.interrupt();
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
        if is_finished && matches!(self.mode, Mode::Quitting | Mode::ConfirmingResignation) {
            self.mode = Mode::Playing;
        }
        match (self.mode, code) {
            (Mode::Playing, _) if quit && is_finished => self.mode = Mode::Left,
            (Mode::Playing, _) if quit && self.session.now.is_staked => self.mode = Mode::Quitting,
            (Mode::Playing, _) if quit => self.mode = Mode::ConfirmingResignation,
            (Mode::Playing, _) => self.act(letter, event),
            (Mode::Reading(top), Some(KeyCode::Down)) => self.mode = Mode::Reading(top + 1),
            (Mode::Reading(top), Some(KeyCode::Up)) => {
                self.mode = Mode::Reading(top.saturating_sub(1))
            }
            (Mode::Leaving | Mode::Left, _) | (_, None) => {}
            (mode, Some(_)) => self.mode = self.answer(mode, letter),
        }
    }

    /// Takes Ctrl-C. It resigns a practice match, and only leaves any other.
    fn interrupt(&mut self) {
        let now = &self.session.now;
        if now.is_staked || now.is_finished || self.mode == Mode::Leaving {
            self.mode = Mode::Left;
        } else {
            self.session.send(Command::Resign);
            self.mode = Mode::Leaving;
        }
    }

    /// Takes the key that answers the question of a mode, and gives the next mode.
    fn answer(&mut self, mode: Mode, letter: Option<char>) -> Mode {
        let number = letter.and_then(|digit| digit.to_digit(10)?.checked_sub(1));
        match (mode, letter) {
            (Mode::Quitting, Some('l')) => return Mode::Left,
            (Mode::Quitting, Some('r')) => return Mode::ConfirmingResignation,
            (Mode::ConfirmingResignation, Some('y')) => self.session.send(Command::Resign),
            (Mode::Talking, _)
                if let Some(&phrase) = number.and_then(|at| Phrase::ALL.get(at as usize)) =>
            {
                self.session.tell(Command::Say { phrase });
            }
            _ => {}
        }
        Mode::Playing
    }

    /// Takes a key of the frame's, or else gives the event to the game.
    fn act(&mut self, letter: Option<char>, event: &Event) {
        let now = &self.session.now;
        let is_typing = self.game.is_typing() && !now.is_finished;
        match letter.filter(|_| !is_typing) {
            Some('?') => self.mode = Mode::Reading(0),
            Some('$') => self.session.shows_costs = !self.session.shows_costs,
            Some('/') if now.has_talk => self.mode = Mode::Talking,
            Some('a') if self.has_seen_ending => self.session.tell(Command::PlayAgain),
            Some('r') if self.has_seen_ending => self.session.tell(Command::Rematch),
            Some('s') if self.has_seen_ending => self.session.tell(Command::ShowSecrets),
            _ if let Some(needed) = self.session.gas_needed().filter(|_| letter == Some('+')) => {
                self.session.send(Command::AllowGas { limit: needed.limit });
            }
            _ => self.play(event),
        }
    }

    /// Gives an event to the game. A choice that is not yet owed is queued.
    fn play(&mut self, event: &Event) {
        let now = &self.session.now;
        let Some(view) = now.view.as_ref().map(|view| view.of::<G>()) else { return };
        let round = now.round;
        let is_asking = self.session.is_asking();
        let takes_back = !is_asking && self.game.takes_back(view, event);
        let handled = self.game.handle(view, event);
        if now.is_finished {
            return;
        }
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
}
