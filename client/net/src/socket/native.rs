//! A WebSocket over the operating system's TCP.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::time::Duration;

use fogbound_core::chain::Url;
use fogbound_core::clock::Clock;
use fogbound_core::relay::nostr::LARGEST_MESSAGE;
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, client_async_tls_with_config};

use super::tcp;
use super::types::{Disconnected, Incoming, Purpose};
use crate::tls::relay_config;

/// How long a relay may be quiet before it is pinged.
pub const QUIET_TIME: Duration = Duration::from_secs(4);

/// The most bytes of a message that is read only to be skipped.
///
/// Anyone can store an event under a match's topic. If one that is too long for us but not for the relay
/// broke the connection, it would break each new one too.
const LARGEST_SKIPPED: usize = 16 << 20;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// The sending half of a socket.
pub struct Writer(SplitSink<Socket, Message>);

/// The receiving half of a socket.
pub struct Reader(SplitStream<Socket>);

/// Opens a socket, through the SOCKS5 `proxy` if there is one. It has no time limit.
pub async fn connect(
    relay: &Url,
    proxy: Option<SocketAddr>,
    purpose: Purpose,
    clock: &dyn Clock,
) -> Result<(Writer, Reader), Disconnected> {
    let stream = tcp::connect(relay, proxy, purpose, clock).await?;
    stream.set_nodelay(true).map_err(Disconnected::new)?;
    let largest = match purpose {
        Purpose::Packets => LARGEST_SKIPPED,
        Purpose::Ticket => LARGEST_MESSAGE,
    };
    let limits = WebSocketConfig::default()
        .read_buffer_size(4096)
        .max_frame_size(Some(largest))
        .max_message_size(Some(largest));
    let tls = (relay.scheme() == "wss").then(|| Connector::Rustls(relay_config()));
    let handshake = client_async_tls_with_config(relay.as_str(), stream, Some(limits), tls);
    let (socket, _) = Box::pin(handshake).await.map_err(explain)?;
    let (sink, stream) = socket.split();
    Ok((Writer(sink), Reader(stream)))
}

impl Writer {
    /// Sends a text.
    pub async fn send(&mut self, text: String) -> Result<(), Disconnected> {
        self.0.send(text.into()).await.map_err(explain)
    }

    /// Asks the relay for a sign of life.
    pub async fn ping(&mut self) -> Result<(), Disconnected> {
        self.0.send(Message::Ping(Default::default())).await.map_err(explain)
    }

    /// Tells the relay that nothing more will come.
    pub async fn close(&mut self) {
        _ = self.0.close().await;
    }
}

impl Reader {
    /// Waits for the next message.
    pub async fn receive(&mut self) -> Result<Incoming, Disconnected> {
        match self.0.next().await {
            Some(Ok(Message::Text(text))) => Ok(Incoming::from_text(&text)),
            Some(Ok(Message::Close(Some(frame)))) if !frame.reason.is_empty() => {
                Err(Disconnected::new(format!("it hung up: {}", frame.reason)))
            }
            Some(Ok(Message::Close(_))) | None => Err(Disconnected::hung_up()),
            Some(Err(error)) => Err(explain(error)),
            Some(Ok(_)) => Ok(Incoming::Other),
        }
    }
}

/// Puts a WebSocket's failure into plain words.
fn explain(error: Error) -> Disconnected {
    use ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    use ProtocolError::{HandshakeIncomplete, ResetWithoutClosingHandshake};
    match error {
        Error::Http(response) => {
            Disconnected::new(format!("it answered HTTP {}", response.status()))
        }
        Error::Io(error)
            if matches!(error.kind(), BrokenPipe | ConnectionReset | UnexpectedEof) =>
        {
            Disconnected::hung_up()
        }
        Error::Io(error) => Disconnected::new(error),
        Error::ConnectionClosed
        | Error::AlreadyClosed
        | Error::Protocol(HandshakeIncomplete | ResetWithoutClosingHandshake) => {
            Disconnected::hung_up()
        }
        error => Disconnected::new(error),
    }
}
