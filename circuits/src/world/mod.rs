//! The hidden world: the rules of play, and each mode's proofs.
//!
//! Each statement lists its inputs. It is proved [folded](crate::gadgets::fold), so that those come to
//! three.

mod biome;
mod claim;
mod grid;
mod keyring;
mod names;
pub mod open;
mod room;
mod stepping;
pub mod traceless;
pub mod tracks;

pub use biome::Biome;
pub use claim::TAG_BITS;
pub use grid::{Direction, FACTS, Position, SIDE, Step};
pub use keyring::Keyring;
pub use names::PARTS;
pub use room::{Content, Door, Room};
