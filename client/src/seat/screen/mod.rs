//! A match on the full screen: the seats, the clock, the moves and the ending around a game's own part.

mod drawing;
mod help;
mod input;
mod layout;
mod panels;
mod prompt;
mod running;
mod state;
#[cfg(test)]
mod tests;
mod top;

pub use running::run;
