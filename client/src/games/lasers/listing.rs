//! The place of laser puzzles in the command.

use fogbound_games::lasers::json::{LasersChoice, LasersView};
use fogbound_games::lasers::{ABOUT, LASERS, MOST_GAS};

use super::{commands, practice, saving};
use crate::cli::{Listing, Shortcut};
use crate::json::GameSchemas;

const DAILY: Shortcut = Shortcut {
    label: "Daily puzzle",
    about: "A laser puzzle that is the same for everybody today",
    arguments: "play lasers daily",
};

/// Lists the game, for the `fog` command.
pub fn listing() -> Listing {
    Listing::custom(LASERS, ABOUT, MOST_GAS, practice::PLAY, practice::DEMO)
        .with_command(commands::COMMAND)
        .with_schemas(GameSchemas::of::<LasersView, LasersChoice>())
        .on_request()
        .with_shortcuts(&[DAILY])
        .with_record(|home| Ok(saving::summary(&home.data()?)?.to_string()))
}
