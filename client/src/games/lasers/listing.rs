//! The place of laser puzzles in the command.

use fogbound_games::lasers::json::{LasersChoice, LasersView};
use fogbound_games::lasers::{ABOUT, LASERS, MOST_GAS};

use super::{commands, practice};
use crate::cli::Listing;
use crate::json::GameSchemas;

/// Lists the game, for the `fog` command.
pub fn listing() -> Listing {
    Listing::custom(LASERS, ABOUT, MOST_GAS, practice::PLAY, practice::DEMO)
        .with_command(commands::COMMAND)
        .with_schemas(GameSchemas::of::<LasersView, LasersChoice>())
        .on_request()
}
