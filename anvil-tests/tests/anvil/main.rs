//! Whole games, cheats and faults, against anvils that these tests start on loopback.

mod amsterdam;
mod budgets;
mod channels;
mod cheats;
mod command;
mod crashes;
mod faults;
mod fees;
mod guides;
mod hangman;
mod keys;
mod lasers;
mod many_seats;
mod matches;
mod nodes;
mod pace;
mod privacy;
mod refusals;
mod scale;
mod soak;
mod support;
mod trust;
mod verifiers;
mod wallets;
mod world;
