//! Takes one event to a mixer, under a key and over a connection that serve nothing else.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::{SinkExt, StreamExt};
use nostr::{ClientMessage, JsonUtil, Keys, RelayMessage};
use tokio::net::TcpStream;
use tokio_socks::tcp::Socks5Stream;

use super::{MIXING, TICKET_KIND, event};
use crate::chain::Url;

/// Tor takes some seconds to build a circuit.
const TIME_LIMIT: Duration = Duration::from_secs(15);

/// Says whether a mixer took the packet. An empty one only asks whether the relay is a mixer.
pub(super) async fn deliver(relay: Url, proxy: Option<SocketAddr>, packet: Vec<u8>) -> bool {
    let reply = tokio::time::timeout(TIME_LIMIT, exchange(relay, proxy, packet)).await;
    matches!(reply, Ok(Ok(true)))
}

async fn exchange(relay: Url, proxy: Option<SocketAddr>, packet: Vec<u8>) -> Result<bool> {
    let host = relay.host_str().context("no host")?;
    let target = format!("{host}:{}", relay.port_or_known_default().context("no port")?);
    let stream = match proxy {
        // Tor gives each password a circuit of its own.
        Some(proxy) => {
            let password = rand::random::<u128>().to_string();
            Socks5Stream::connect_with_password(proxy, target, "fog", &password).await?.into_inner()
        }
        None => TcpStream::connect(target).await?,
    };
    let (mut socket, _) = tokio_tungstenite::client_async_tls(relay.as_str(), stream).await?;
    let ticket = ClientMessage::event(event(TICKET_KIND, None, &packet, &Keys::generate()));
    socket.send(ticket.as_json().into()).await?;
    while let Some(reply) = socket.next().await {
        if let Ok(RelayMessage::Ok { status, message, .. }) =
            RelayMessage::from_json(reply?.into_data())
        {
            return Ok(status && message == MIXING);
        }
    }
    Ok(false)
}
