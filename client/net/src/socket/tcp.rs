//! The TCP stream under a socket: direct, or through a SOCKS5 proxy.

use std::net::SocketAddr;
use std::time::Duration;

use fogbound_core::chain::Url;
use fogbound_core::clock::Clock;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::net::{TcpStream, lookup_host};
use tokio_socks::tcp::Socks5Stream;

use super::types::{Disconnected, Purpose};
use crate::timeout::within;

/// How long one of a host's addresses is tried alone, as in RFC 8305.
const HEAD_START: Duration = Duration::from_millis(250);

/// Connects to the relay's host. A proxy is given the host's name, so that no DNS request goes around it.
pub async fn connect(
    relay: &Url,
    proxy: Option<SocketAddr>,
    purpose: Purpose,
    clock: &dyn Clock,
) -> Result<TcpStream, Disconnected> {
    let host = relay.host_str().ok_or(Disconnected)?;
    let port = relay.port_or_known_default().ok_or(Disconnected)?;
    let target = format!("{host}:{port}");
    let Some(proxy) = proxy else { return connect_directly(&target, clock).await };
    let stream = match purpose {
        Purpose::Packets => Socks5Stream::connect(proxy, target).await,
        // Tor gives each password a circuit of its own.
        Purpose::Ticket => {
            let password = rand::random::<u128>().to_string();
            Socks5Stream::connect_with_password(proxy, target, "fog", &password).await
        }
    };
    stream.map(Socks5Stream::into_inner).map_err(|_| Disconnected)
}

/// Races the host's addresses, so that a route which swallows IPv6 costs only a moment.
async fn connect_directly(target: &str, clock: &dyn Clock) -> Result<TcpStream, Disconnected> {
    let mut attempts = FuturesUnordered::new();
    for address in lookup_host(target).await.map_err(|_| Disconnected)? {
        attempts.push(TcpStream::connect(address));
        if let Some(Some(Ok(stream))) = within(clock, HEAD_START, attempts.next()).await {
            return Ok(stream);
        }
    }
    while let Some(attempt) = attempts.next().await {
        if let Ok(stream) = attempt {
            return Ok(stream);
        }
    }
    Err(Disconnected)
}
