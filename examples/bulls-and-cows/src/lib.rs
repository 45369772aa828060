//! Bulls and cows: each of two players hides four digits, and races to find the other's.

mod bot;
pub mod circuit;
mod game;
mod json;
mod lines;
mod playable;
mod player;
mod view;

pub use game::{Bulls, SCORE};
pub use view::View;
