//! What a game supplies. Stakes, clocks, the journal and the front ends come from the library.

mod bot;
mod drawer;
mod erased;
mod json;
mod lines;
mod moves;
mod place;
mod programmable;
mod showing;
mod tools;
mod traits;

pub use bot::{Bot, Level};
pub use drawer::{Drawer, drawn_in};
pub(crate) use erased::{AnyGame, AnyPlayer, typed_view};
pub(crate) use json::AnyChoice;
pub use json::JsonCodec;
pub use lines::{Lines, Reply};
pub use moves::{Illegal, Move};
pub use place::{Place, Seat};
pub use programmable::{Programmable, choice_from_json};
pub use showing::{Figure, History, LARGEST_SECRETS, PublicBoard, ShownSecrets};
pub(crate) use tools::{ProvesBeside, words_for};
pub use tools::{SecretRng, Tools};
pub use traits::{Game, Player, Sequel};

pub use crate::keys::{Blueprint, Circuit};
