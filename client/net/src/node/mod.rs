//! An Ethereum node as the engine's chain, and the sender that gets transactions mined there.

mod connection;
mod delivery;
mod failure;
mod fees;
mod history;
mod market;
mod quote;
mod rpc;
mod sender;

pub use rpc::Rpc;
