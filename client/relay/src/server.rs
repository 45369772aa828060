//! Listens for clients.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fogbound_core::chain::Url;
use fogbound_core::clock::{self, Clock};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::time::sleep;

use super::connection::{Connection, Shared};
use super::mixer::Mixer;
use super::store::Store;

/// A running relay and mixer, which stops when this is dropped. It has threads of its own.
///
/// ```
/// use fogbound_relay::Server;
///
/// let relay = Server::start(([127, 0, 0, 1], 0).into(), Server::DEFAULT_CAPACITY)?;
/// assert!(relay.url().as_str().starts_with("ws://127.0.0.1:"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Server {
    address: SocketAddr,
    _runtime: Runtime,
}

impl Server {
    /// The bytes of events that `fog relay` keeps unless told otherwise.
    pub const DEFAULT_CAPACITY: usize = 256 << 20;

    /// Listens at `address`, where port 0 picks a free one, and keeps `capacity` bytes of events.
    pub fn start(address: SocketAddr, capacity: usize) -> io::Result<Self> {
        Self::start_with_clock(address, capacity, clock::system())
    }

    /// Starts a relay whose mixer delays, waits for and drops batches by `clock`.
    ///
    /// The limits on a connection's rate and silence still follow the machine's time.
    pub fn start_with_clock(
        address: SocketAddr,
        capacity: usize,
        clock: Arc<dyn Clock>,
    ) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let listener = runtime.block_on(TcpListener::bind(address)).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot listen on {address}: {error}"))
        })?;
        let address = listener.local_addr()?;
        let shared = Shared::new(Store::new(capacity), Mixer::new(clock));
        runtime.spawn(accept(listener, Arc::new(Mutex::new(shared))));
        Ok(Self { address, _runtime: runtime })
    }

    /// Where clients find it.
    pub fn url(&self) -> Url {
        format!("ws://{}", self.address).parse().expect("a socket address is a host and a port")
    }
}

async fn accept(listener: TcpListener, shared: Arc<Mutex<Shared>>) {
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // Most likely all files are in use, and some will close.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        if let Some(connection) = Connection::admit(peer.ip(), &shared) {
            tokio::spawn(connection.serve(stream));
        }
    }
}
