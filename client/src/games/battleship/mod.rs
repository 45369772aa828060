//! Battleship: sink a hidden fleet, with every answer proved.

mod grid;
mod playable;
mod screen;

pub use fogbound_games::battleship::*;
pub use playable::Options;
pub use screen::BattleshipScreen;
