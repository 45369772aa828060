//! One file for each command, or for each family of commands.

pub mod deploy;
pub mod guard;
pub mod host;
pub mod join;
pub mod keys;
pub mod leave;
pub mod lobby;
pub mod matches;
mod narrator;
pub mod practice;
pub mod rebuild;
pub mod relay;
pub mod setup;
pub mod share;
mod summary;
pub mod transfer;
pub mod watch;
pub mod withdraw;
