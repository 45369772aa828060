//! The WebAssembly side of the tests under Node. Natively this library is empty.
//!
//! The standard library's clocks and threads compile for this target, and panic only when they are used.
//! So the engine has to be run there, not just built.

#![cfg(target_family = "wasm")]

mod arithmetic;
mod dailies;
mod entry;
mod games;
mod network;
