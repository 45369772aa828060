//! Hangman's entries in the command and its menu.

use fogbound_games::hangman::Hangman;

use crate::cli::{Listing, Shortcut};

const DAILY: Shortcut = Shortcut {
    label: "Daily word",
    about: "A hangman word that is the same for everybody today",
    arguments: "play hangman daily",
};

/// Lists the game, for the `fog` command.
pub fn listing() -> Listing {
    Listing::of::<Hangman>().with_shortcuts(&[DAILY])
}
