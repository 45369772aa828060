//! A WebSocket to a Nostr relay, with the same interface natively and in WebAssembly.

#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(not(target_family = "wasm"))]
mod tcp;
mod types;
#[cfg(target_family = "wasm")]
mod wasm;

#[cfg(not(target_family = "wasm"))]
pub use native::{QUIET_TIME, Reader, Writer, connect};
pub use types::{Disconnected, Incoming, Purpose};
#[cfg(target_family = "wasm")]
pub use wasm::{QUIET_TIME, Reader, Writer, connect};
