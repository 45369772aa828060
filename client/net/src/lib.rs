//! Fogbound's clients of Ethereum nodes, Nostr relays and mixers.
//!
//! [`Rpc`] is the engine's chain, and [`Nostr`] its relays. Both run natively, where any executor can poll
//! their futures, and in WebAssembly.

mod node;
mod nostr;
mod runtime;
mod socket;
#[cfg(not(target_family = "wasm"))]
mod tls;

pub use node::Rpc;
#[cfg(not(target_family = "wasm"))]
pub use tls::install_tls_provider;

pub use self::nostr::{Nostr, with_mixer};
