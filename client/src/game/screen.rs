//! A game on the full screen.

use fogbound_core::game::{Game, Illegal};
use ratatui::Frame;
use ratatui::crossterm::event::{Event, KeyCode};
use ratatui::layout::{Rect, Size};

/// A game's part of the full screen.
pub trait Screen<G: Game>: Default {
    /// The rows that it needs. It must fit in 80 columns.
    const HEIGHT: u16;
    /// The rows that it can put to use.
    const TALLEST: u16 = Self::HEIGHT;
    /// The columns that it can put to use.
    const WIDEST: u16 = 80;
    /// More keys, each with what it does. The help lists them after those of [`Self::keys`].
    const MORE_KEYS: &'static [(&'static str, &'static str)] = &[];
    /// Whether `q` is its own, so that only Esc quits.
    const TAKES_ALL_LETTERS: bool = false;
    /// Whether choices that are made early line up, as the steps of a walk do. Otherwise only the last counts.
    const TYPES_AHEAD: bool = false;

    /// The rows that it takes of an area of this size. The rest goes to the moves.
    fn rows_in(room: Size) -> u16 {
        room.height
    }

    /// Draws the position. `asking` says whether the seat owes a choice.
    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, view: &G::View, asking: bool);

    /// Draws one seat's position in a narrow column, for [`Playable::SIDE_BY_SIDE`](super::Playable::SIDE_BY_SIDE).
    fn draw_small(&mut self, frame: &mut Frame<'_>, area: Rect, view: &G::View, _name: &str) {
        self.draw(frame, area, view, false);
    }

    /// What to do now, when the seat owes a choice.
    fn prompt(&self, view: &G::View) -> String;

    /// The keys that work now, each with what it does.
    fn keys(&self, view: &G::View) -> &'static [(&'static str, &'static str)];

    /// Takes a key press or a mouse event. A choice that is not yet owed waits for its turn.
    fn handle(&mut self, view: &G::View, event: &Event) -> Result<Option<G::Choice>, Illegal>;

    /// Whether a line is half typed, so that `?`, `$` and `/` belong to it.
    fn is_typing(&self) -> bool {
        false
    }

    /// Whether an event takes back the choices that wait for their turn. It is handled as usual too.
    fn takes_back(&self, _view: &G::View, event: &Event) -> bool {
        event.as_key_event().is_some_and(|key| key.code == KeyCode::Backspace)
    }
}
