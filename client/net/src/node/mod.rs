//! An Ethereum node as the engine's chain, and the sender that gets transactions mined there.

mod connection;
mod delivery;
mod failure;
mod fees;
mod history;
mod logs;
mod market;
mod proof;
mod quote;
mod receipts;
mod rpc;
mod sender;
mod survey;

pub use rpc::Rpc;
