//! What a game supplies. Stakes, clocks, the journal and the commands come from the library.

mod line_screen;
mod playable;
mod players;
mod screen;

pub use fogbound_core::game::*;
pub use line_screen::LineScreen;
pub use playable::{Challenge, Excerpts, NoMaterials, Playable};
pub use players::Players;
pub use screen::Screen;
