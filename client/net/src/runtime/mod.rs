//! What drives sockets and background tasks: tokio natively, and JavaScript's event loop in WebAssembly.

#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(target_family = "wasm")]
mod wasm;

#[cfg(not(target_family = "wasm"))]
pub use native::{enter, spawn};
#[cfg(target_family = "wasm")]
pub use wasm::{enter, spawn};
