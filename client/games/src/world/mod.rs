//! The hidden world: a dungeon that nobody built and nobody knows.
//!
//! Each [`Mode`] is a protocol with Rules and keys of its own, and [`World`] makes a game of it. The
//! view, the bot, the lines and the JSON forms serve all modes.

mod bot;
mod choice;
mod draft;
mod event;
mod game;
pub mod json;
mod lines;
pub mod map;
mod mode;
pub mod open;
mod path;
mod player;
mod programmable;
mod race;
mod routes;
mod shown_path;
mod shown_rooms;
mod spectator;
pub mod traceless;
pub mod tracks;
mod view;

pub use bot::WorldBot;
pub use choice::{Choice, Journey};
pub use draft::Draft;
pub use event::{Event, EventKind};
pub use game::{ABOUT, MOVES, SEATS, USUAL_MOVES, World, config, describe, most_gas, most_turns};
pub use lines::{WorldLines, advice, room_name};
pub use mode::Mode;
pub use open::Open;
pub use path::ShownPath;
pub use player::WorldPlayer;
pub use race::{Race, Terms};
pub use routes::{Route, Routes};
pub use shown_rooms::{ShownRoom, ShownRooms, check_rooms, show_rooms};
pub use spectator::commentary;
pub use traceless::Traceless;
pub use tracks::Tracks;
pub use view::{Progress, SeenRoom, Traces, View};
