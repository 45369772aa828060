//! Questions that the page asks of the rules outside any match, such as whether a ship fits.
//!
//! A worker of its own answers them, so that an answer never waits for a proof. None has a side effect.

mod battleship;
mod chains;
mod hangman;
mod invitations;
mod lasers;
mod question;
mod world;

pub use invitations::describe_invitation;
pub use lasers::{LaserAppraisal, read_bounty};
pub use question::Desk;

/// The desk with every question.
pub fn desk() -> Desk {
    let mut desk = Desk::default();
    battleship::add_to(&mut desk);
    chains::add_to(&mut desk);
    hangman::add_to(&mut desk);
    invitations::add_to(&mut desk);
    lasers::add_to(&mut desk);
    world::add_to(&mut desk);
    desk
}
