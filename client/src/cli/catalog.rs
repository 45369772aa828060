//! The games of a program, as far as flags, keys and help need to know them.

use fogbound_core::game::{Blueprint, Game};
use fogbound_games::battleship::Battleship;
use fogbound_games::hangman::Hangman;
use fogbound_games::lasers::LASERS;
use fogbound_games::world::{Mode, Open, Traceless, Tracks};

/// Whether `fog` itself has the game with this name.
pub(super) fn is_built_in(game: &str) -> bool {
    let worlds = [Traceless::NAME, Open::NAME, Tracks::NAME];
    [Battleship::NAME, Hangman::NAME, LASERS.name].contains(&game) || worlds.contains(&game)
}

/// Games that go by one name on the command line, and that `--mode` tells apart. They must have
/// the same flags, and the first to be listed is the default.
#[derive(Clone, Copy)]
pub struct Variant {
    /// The name that they share.
    pub game: &'static str,
    /// This game's value of `--mode`.
    pub mode: &'static str,
    /// One line about it.
    pub about: &'static str,
}

/// An entry that a game adds to the menu.
#[derive(Clone, Copy)]
pub struct Shortcut {
    /// What the menu calls it.
    pub label: &'static str,
    /// One line about it.
    pub about: &'static str,
    /// The command that it runs, without the program's name.
    pub arguments: &'static str,
}

/// One game, without its commands.
#[derive(Clone, Copy)]
pub(super) struct GameInfo {
    pub blueprint: Blueprint,
    pub about: &'static str,
    /// The most gas that one player can need, on the usual terms.
    pub most_gas: u64,
    /// Which mode of a game it is, if that game has several.
    pub variant: Option<Variant>,
    /// Whether `fog keys new` and `fog deploy` include it without being told to.
    pub is_usual: bool,
    /// Whether it is played in the Arena's matches.
    pub has_matches: bool,
    pub shortcuts: &'static [Shortcut],
}

impl GameInfo {
    /// Its name after `fog play`.
    pub fn command_name(&self) -> &'static str {
        self.variant.map_or(self.blueprint.name, |variant| variant.game)
    }

    /// Its name after `fog play`, with the flag that picks this mode.
    pub fn arguments(&self) -> String {
        let flag = self.variant.map(|variant| format!(" --mode {}", variant.mode));
        self.command_name().to_owned() + &flag.unwrap_or_default()
    }
}
