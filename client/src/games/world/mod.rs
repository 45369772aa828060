//! The hidden world: a dungeon that nobody built and nobody knows.
//!
//! Each [`Mode`] is a protocol with Rules and keys of its own, and [`World`] makes a game of it.

mod controls;
mod palette;
mod playable;
mod screen;
mod sidebar;

pub use fogbound_games::world::*;
pub use playable::{Options, listings};
pub use screen::WorldScreen;
