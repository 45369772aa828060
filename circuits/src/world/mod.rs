//! The hidden world: the rules of play, and each mode's proofs.

mod claim;
mod grid;
mod keyring;
pub mod open;
mod room;
pub mod traceless;
pub mod tracks;

pub use claim::TAG_BITS;
pub use grid::{Direction, FACTS, Position, SIDE, Step};
pub use keyring::Keyring;
pub use room::{Biome, Content, Room};
