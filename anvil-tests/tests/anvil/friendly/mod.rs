//! Friendly matches. They need no anvil, and share these tests' games, relays and processes.

mod cheats;
mod clocks;
mod commands;
mod files;
mod meeting;
mod network;
mod table;
mod tables;
