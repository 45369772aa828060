//! Battleship: two fleets on 10x10 boards, with shots and answers sealed from onlookers.
//!
//! Each player proves a [`Setup`] once, and then a [`Turn`] for every move.

mod board;
mod fleet;
mod seal;
mod setup;
mod square;
mod turn;

pub use board::{Answer, Board, Salt};
pub use fleet::{Direction, Fleet, FleetKind, PlacementError, SHIPS, Ship};
pub use seal::{MatchKey, Message, Sealed};
pub use setup::{Setup, SetupPublic};
pub use square::{ParseSquareError, SIDE, Square};
pub use turn::{SHOTS_EACH, Turn, TurnPublic};
