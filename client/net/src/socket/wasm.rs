//! JavaScript's WebSocket.

use std::net::SocketAddr;
use std::time::Duration;

use fogbound_core::chain::Url;
use fogbound_core::clock::Clock;
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use nostr::{ClientMessage, EventId, Filter, JsonUtil, SubscriptionId};
use ws_stream_wasm::{WsMessage, WsMeta, WsStream};

use super::types::{Disconnected, Incoming, Purpose};

/// How long a relay may be quiet before it is pinged. A ping is a request here, which a relay may count.
pub const QUIET_TIME: Duration = Duration::from_secs(10);

/// The sending half of a socket.
pub struct Writer(SplitSink<WsStream, WsMessage>);

/// The receiving half of a socket.
pub struct Reader(SplitStream<WsStream>);

/// Opens a socket. It has no time limit.
///
/// With a `proxy` it always fails: JavaScript cannot use one, and going around it would show the relay
/// the address that the proxy is there to hide.
pub async fn connect(
    relay: &Url,
    proxy: Option<SocketAddr>,
    _: Purpose,
    _: &dyn Clock,
) -> Result<(Writer, Reader), Disconnected> {
    if proxy.is_some() {
        return Err(Disconnected::new("JavaScript cannot use a SOCKS proxy"));
    }
    // A browser does not tell a page why a connection failed.
    let socket = WsMeta::connect(relay, None).await;
    let (_, socket) = socket.map_err(|_| Disconnected::new("it cannot be reached"))?;
    let (sink, stream) = socket.split();
    Ok((Writer(sink), Reader(stream)))
}

impl Writer {
    /// Sends a text.
    pub async fn send(&mut self, text: String) -> Result<(), Disconnected> {
        self.0.send(WsMessage::Text(text)).await.map_err(|_| Disconnected::hung_up())
    }

    /// Asks the relay for a sign of life.
    ///
    /// JavaScript cannot send a WebSocket's ping, so this asks for an event that does not exist. A relay
    /// answers that it has none, or that it refuses the request.
    pub async fn ping(&mut self) -> Result<(), Disconnected> {
        let nothing = Filter::new().id(EventId::all_zeros());
        self.send(ClientMessage::req(SubscriptionId::new("ping"), nothing).as_json()).await
    }

    /// Tells the relay that nothing more will come.
    pub async fn close(&mut self) {
        _ = self.0.close().await;
    }
}

impl Reader {
    /// Waits for the next message.
    pub async fn receive(&mut self) -> Result<Incoming, Disconnected> {
        match self.0.next().await.ok_or_else(Disconnected::hung_up)? {
            WsMessage::Text(text) => Ok(Incoming::from_text(&text)),
            WsMessage::Binary(_) => Ok(Incoming::Other),
        }
    }
}
