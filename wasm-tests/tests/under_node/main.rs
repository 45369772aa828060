//! Builds this crate's library for WebAssembly, runs it under Node, and checks what it reports.

#![cfg(not(target_family = "wasm"))]

mod arithmetic;
mod dailies;
mod games;
mod module;
mod network;
mod servers;
