//! A Nostr relay and mixer for Fogbound's channels, which can also serve Fogbound's page.
//!
//! It carries Fogbound's events alone. The nostr library's own relay cannot refuse a message before it has
//! read 64 MiB of it, bounds its store by count and not by size, and leaves Nagle's delay on.

mod admission;
mod archive;
mod connection;
mod database;
mod http;
mod limits;
mod mixer;
mod proxies;
mod server;
mod site;
mod store;
mod stored;

pub use proxies::{AddressRange, ForwardingHeader, NotARange, TrustedProxies};
pub use server::{Server, Settings};
pub use site::{Site, SiteError};
