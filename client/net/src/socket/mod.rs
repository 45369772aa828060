//! A WebSocket to a Nostr relay, with the same interface natively and in WebAssembly.
//!
//! Its callers only ever try again, so a failure carries no reason.

#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(not(target_family = "wasm"))]
mod tcp;
mod types;
#[cfg(target_family = "wasm")]
mod wasm;

#[cfg(not(target_family = "wasm"))]
pub use native::{Reader, Writer, connect};
pub use types::{Disconnected, Incoming, Purpose};
#[cfg(target_family = "wasm")]
pub use wasm::{Reader, Writer, connect};
