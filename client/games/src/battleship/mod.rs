//! Battleship: sink a hidden fleet, with every answer proved.

mod bot;
mod game;
pub mod json;
mod lines;
mod moves;
mod player;
mod secrets;
mod spectator;
mod view;

pub use bot::DensityBot;
pub use fogbound_core::game::Place;
pub use game::{ABOUT, Battleship, MOST_GAS, MOST_TURNS, SEATS, config, describe};
#[cfg(feature = "testing")]
pub use game::{SETUP, TURN};
pub use lines::BattleshipLines;
#[cfg(feature = "testing")]
pub use moves::{SetupMove, TurnMove, setup_nonce, turn_challenge};
pub use player::BattleshipPlayer;
pub use spectator::commentary;
pub use view::{Choice, Mark, ShipState, Shot, ShotLog, View};
