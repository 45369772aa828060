//! The hidden world: the rules of play, and each mode's proofs.

mod biome;
mod claim;
mod grid;
mod keyring;
pub mod open;
mod room;
mod stepping;
pub mod traceless;
pub mod tracks;

pub use biome::Biome;
pub use claim::TAG_BITS;
pub use grid::{Direction, FACTS, Position, SIDE, Step};
pub use keyring::Keyring;
pub use room::{Content, Door, Room};
