//! Matches in channels: against cheaters on the embedded chain, and as commands over real relays.

mod attacks;
mod channel_match;
mod cheaters;
mod commands;
mod doubts;
mod exploration;
mod faults;
mod faulty_relay;
mod load;
mod mixer;
mod network;
mod public_relays;
mod rebuilding;
mod relays;
mod stalling;
mod thrift;
mod tls;
