//! One file for each command, or for each family of commands.

pub mod deploy;
mod friendly_rows;
pub mod guard;
pub mod host;
pub mod join;
pub mod keys;
pub mod leave;
pub mod lobby;
pub mod matches;
mod narrator;
pub mod new;
mod offering;
mod onlooker;
pub mod practice;
pub mod rebuild;
pub mod relay;
pub mod rematch;
mod seating;
pub mod setup;
pub mod share;
pub mod stats;
mod summary;
pub mod transfer;
pub mod watch;
mod watch_friendly;
pub mod withdraw;
