//! What the full screen keeps between two frames.

use crate::game::{Playable, Screen};
use crate::seat::remote::RemoteSession;

/// What the next key is taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Playing,
    /// The rules and the keys cover the game, scrolled down by so many lines.
    Reading(u16),
    /// The player is choosing a phrase.
    Talking,
    /// The player is offered the choice between staying, resigning and leaving a staked match for later.
    Quitting,
    ConfirmingResignation,
    /// The screen closes as soon as the resignation is mined.
    Leaving,
    Left,
}

pub(super) struct Ui<'a, G: Playable> {
    pub session: &'a mut RemoteSession,
    pub game: G::Screen,
    pub mode: Mode,
    /// Why the last input was refused.
    pub notice: Option<String>,
    /// How many choices the bot had made for the player when they last pressed a key.
    pub bot_choices: usize,
    /// Whether the match has been over for long enough that a key is meant for its ending.
    pub has_seen_ending: bool,
}

impl<'a, G: Playable> Ui<'a, G> {
    pub fn new(session: &'a mut RemoteSession) -> Self {
        Self {
            session,
            game: G::Screen::default(),
            mode: Mode::Playing,
            notice: None,
            bot_choices: 0,
            has_seen_ending: false,
        }
    }

    pub fn quit_key(&self) -> &'static str {
        if G::Screen::TAKES_ALL_LETTERS && !self.session.now.is_finished { "esc" } else { "q" }
    }
}
