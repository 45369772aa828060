//! The TCP stream under a socket: direct, or through a SOCKS5 proxy.

use std::net::SocketAddr;
use std::time::Duration;

use fogbound_core::chain::Url;
use fogbound_core::clock::Clock;
use fogbound_core::wake::within;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::net::{TcpStream, lookup_host};
use tokio_socks::tcp::Socks5Stream;

use super::types::{Disconnected, Purpose};

/// How long one of a host's addresses is tried alone, as in RFC 8305.
const HEAD_START: Duration = Duration::from_millis(250);

/// Connects to the relay's host. A proxy is given the host's name, so that no DNS request goes around it.
pub async fn connect(
    relay: &Url,
    proxy: Option<SocketAddr>,
    purpose: Purpose,
    clock: &dyn Clock,
) -> Result<TcpStream, Disconnected> {
    let target = relay.host_str().zip(relay.port_or_known_default());
    let (host, port) =
        target.ok_or_else(|| Disconnected::new("its address has no host or port"))?;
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
    let stream = stream.map_err(|error| Disconnected::new(format!("the proxy failed: {error}")))?;
    Ok(stream.into_inner())
}

/// Races the host's addresses, so that a route which swallows IPv6 costs only a moment.
async fn connect_directly(target: &str, clock: &dyn Clock) -> Result<TcpStream, Disconnected> {
    let mut attempts = FuturesUnordered::new();
    let mut failure = Disconnected::new("its name has no address");
    for address in lookup_host(target).await.map_err(Disconnected::new)? {
        attempts.push(TcpStream::connect(address));
        match within(clock, HEAD_START, attempts.next()).await.flatten() {
            Some(Ok(stream)) => return Ok(stream),
            Some(Err(error)) => failure = Disconnected::new(error.kind()),
            None => {}
        }
    }
    while let Some(attempt) = attempts.next().await {
        match attempt {
            Ok(stream) => return Ok(stream),
            Err(error) => failure = Disconnected::new(error.kind()),
        }
    }
    Err(failure)
}
