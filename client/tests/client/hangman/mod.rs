//! Hangman, on the real contracts.

mod cheats;
mod endings;
mod harness;
mod interfaces;
mod secrets;
