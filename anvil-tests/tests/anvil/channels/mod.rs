//! Matches in channels: against a gang on the embedded chain, and as commands over real relays.

mod air;
mod attacks;
mod commands;
mod exploration;
mod gang;
mod load;
mod mixer;
mod network;
mod relays;
mod ring;
