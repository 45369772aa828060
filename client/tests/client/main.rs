//! The library and the command, on the embedded chain.

mod bot;
mod calldata;
mod command;
mod custom_game;
mod friendly;
mod fuzz;
mod hangman;
mod invitation;
mod journal;
mod keyring;
mod keys;
mod lasers;
mod matches;
mod programs;
mod puzzle_screen;
mod puzzles;
mod released;
mod screen;
mod secrets;
mod session;
mod solved;
mod stats;
mod support;
mod table;
mod world;
