//! Table talk between two sessions: names, presence, phrases, secrets and rematches.

mod cheats;
mod friends;
mod harness;
mod stakes;
