//! Fogbound's games, for any front end: battleship, hangman, laser puzzles and the hidden world.
//!
//! Each module has a game's player, view, bot, lines of text, JSON forms and bytecode, and the plain
//! functions that make and describe its terms. None touches a terminal, a disk or the system's clock,
//! so all of them run in WebAssembly too.
//!
//! ```
//! use fogbound_circuits::battleship::FleetKind;
//! use fogbound_core::game::Programmable;
//! use fogbound_games::battleship::{self, Battleship, View};
//!
//! let config = battleship::config(FleetKind::Ladder);
//! assert_eq!(battleship::describe(&config), "battleship with the ladder fleet");
//!
//! let view = View::new(0, FleetKind::Ladder);
//! let fleets = Battleship::choices(&view, &mut rand::thread_rng());
//! assert!(Battleship::read_choice(&view, fleets[0].clone()).is_ok());
//! ```

pub mod battleship;
mod day;
mod dice;
pub mod hangman;
pub mod lasers;
pub mod world;

pub use day::{Day, NotADay};
