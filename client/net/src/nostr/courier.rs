//! Takes one event to a mixer, under a key and over a connection that serve nothing else. The batch
//! comes back the same way, so nobody but the mixer can put another in its place.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::{SinkExt, StreamExt};
use nostr::{ClientMessage, JsonUtil, Keys, RelayMessage};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_socks::tcp::Socks5Stream;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use super::{Batch, MIXING, TICKET_KIND, event, socket_limits};
use crate::chain::Url;

/// Tor takes some seconds to build a circuit.
const CONNECTING_TIME: Duration = Duration::from_secs(10);
const TRIES: usize = 5;
const PAUSE: Duration = Duration::from_secs(2);

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// A mixer takes an empty ticket as this question.
pub(super) async fn is_mixer(relay: Url, proxy: Option<SocketAddr>) -> bool {
    matches!(timeout(CONNECTING_TIME, hand_in(&relay, proxy, &[])).await, Ok(Ok(_)))
}

pub(super) async fn exchange(
    mixer: Url,
    proxy: Option<SocketAddr>,
    ticket: Vec<u8>,
) -> Option<Batch> {
    let attempt = async || {
        let mut socket = timeout(CONNECTING_TIME, hand_in(&mixer, proxy, &ticket)).await??;
        let RelayMessage::Event { event, .. } = reply(&mut socket).await? else {
            anyhow::bail!("no batch");
        };
        Ok(alloy_rlp::decode_exact(BASE64_STANDARD.decode(&event.content)?)?)
    };
    for _ in 0..TRIES {
        if let Ok(batch) = attempt().await {
            return Some(batch);
        }
        sleep(PAUSE).await;
    }
    None
}

async fn hand_in(relay: &Url, proxy: Option<SocketAddr>, ticket: &[u8]) -> Result<Socket> {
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
    let limits = Some(socket_limits());
    let (mut socket, _) =
        tokio_tungstenite::client_async_tls_with_config(relay.as_str(), stream, limits, None)
            .await?;
    let ticket = ClientMessage::event(event(TICKET_KIND, None, ticket, &Keys::generate()));
    socket.send(ticket.as_json().into()).await?;
    let answer = reply(&mut socket).await?;
    ensure!(matches!(answer, RelayMessage::Ok { status: true, message, .. } if message == MIXING));
    Ok(socket)
}

async fn reply(socket: &mut Socket) -> Result<RelayMessage<'static>> {
    loop {
        let message = socket.next().await.context("the mixer has left")??;
        if message.is_text() {
            return Ok(RelayMessage::from_json(message.into_data())?);
        }
    }
}
