//! Listens for clients.

use std::error::Error;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fogbound_core::chain::Url;
use fogbound_core::clock::{self, Clock};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::time::{sleep, timeout};

use super::admission::{Admissions, Origin, Place, Purpose};
use super::archive::Archive;
use super::connection::{Connection, HANDSHAKE_TIME, Shared};
use super::http::Request;
use super::mixer::Mixer;
use super::proxies::TrustedProxies;
use super::site::Site;
use super::store::Store;

/// How a [`Server`] runs. By default it keeps its events in memory alone, trusts no proxy and serves no page.
#[derive(Clone)]
pub struct Settings {
    /// The bytes of events to keep, in memory and in the database.
    pub capacity: usize,
    /// The SQLite file in which events outlast a restart. It is created if its folder exists.
    pub database: Option<PathBuf>,
    /// Takes a sentence for the operator, when the database gives trouble. The relay runs on regardless.
    pub report: Arc<dyn Fn(&str) + Send + Sync>,
    /// The proxies whose word on a client's address counts.
    pub proxies: TrustedProxies,
    /// The page that it serves on the same port.
    pub site: Option<Arc<Site>>,
    /// The mixer's clock. The limits on a connection's rate and silence follow the machine's time.
    pub clock: Arc<dyn Clock>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            capacity: Server::DEFAULT_CAPACITY,
            database: None,
            report: Arc::new(|_| ()),
            proxies: TrustedProxies::default(),
            site: None,
            clock: clock::system(),
        }
    }
}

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

    /// Listens at `address`, where port 0 picks a free one, and keeps `capacity` bytes of events in memory.
    pub fn start(address: SocketAddr, capacity: usize) -> io::Result<Self> {
        Self::start_with(address, Settings { capacity, ..Settings::default() })
    }

    /// Starts a relay whose mixer delays, waits for and drops batches by `clock`.
    ///
    /// The limits on a connection's rate and silence still follow the machine's time.
    pub fn start_with_clock(
        address: SocketAddr,
        capacity: usize,
        clock: Arc<dyn Clock>,
    ) -> io::Result<Self> {
        Self::start_with(address, Settings { capacity, clock, ..Settings::default() })
    }

    /// Listens at `address`, and serves clients once it has read its database.
    pub fn start_with(address: SocketAddr, settings: Settings) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let listener = runtime.block_on(TcpListener::bind(address)).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot listen on {address}: {error}"))
        })?;
        let address = listener.local_addr()?;

        let mut store = Store::new(settings.capacity);
        let mut archive = None;
        if let Some(path) = settings.database {
            let (opened, events) = Archive::open(path, settings.capacity, settings.report)?;
            archive = Some(opened);
            for stored in &events {
                store.add(stored);
            }
        }
        let shared =
            Arc::new(Mutex::new(Shared { store, archive, mixer: Mixer::new(settings.clock) }));
        runtime.spawn(accept(listener, Arc::new(settings.proxies), settings.site, shared));
        Ok(Self { address, _runtime: runtime })
    }

    /// The address and port on which it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where clients find it.
    pub fn url(&self) -> Url {
        format!("ws://{}", self.address).parse().expect("a socket address is a host and a port")
    }
}

async fn accept(
    listener: TcpListener,
    proxies: Arc<TrustedProxies>,
    site: Option<Arc<Site>>,
    shared: Arc<Mutex<Shared>>,
) {
    let admissions = Admissions::default();
    // A connection counts as this until its request has been read.
    let presumed = if site.is_some() { Purpose::Site } else { Purpose::Relay };
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // Most likely all files are in use, and some will close.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let peer = peer.ip();
        let Some(mut place) = admissions.admit() else { continue };
        // Whom a proxy brings is known only from its request.
        if proxies.include(peer) || place.settle(Origin::of(peer), presumed) {
            tokio::spawn(serve(stream, peer, place, proxies.clone(), site.clone(), shared.clone()));
        }
    }
}

/// Reads a connection's request, and answers it or serves the WebSocket that it asks for.
async fn serve(
    stream: TcpStream,
    peer: IpAddr,
    mut place: Place,
    proxies: Arc<TrustedProxies>,
    site: Option<Arc<Site>>,
    shared: Arc<Mutex<Shared>>,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    stream.set_nodelay(true)?;
    let request = timeout(HANDSHAKE_TIME, Request::read(stream)).await??;
    let origin = Origin::of(proxies.client_behind(peer, &request.header(proxies.header.name())));
    let site = site.filter(|_| request.wants_file() && !request.wants_socket());
    let purpose = if site.is_some() { Purpose::Site } else { Purpose::Relay };
    if !place.settle(origin, purpose) {
        return Ok(request.turn_away().await?);
    }
    if let Some(site) = site {
        return Ok(site.answer(request).await?);
    }
    if !request.wants_socket() {
        return Ok(request.answer().await?);
    }
    Connection::new(origin, shared).serve(request.rewind()).await
}
