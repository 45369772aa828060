//! Relays on loopback, and ways to reach them.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;

use fogbound::chain::Url;
use fogbound::clock;
use fogbound::relay::{Connect, Nostr, Server};
use nostr_relay_builder::prelude::{EventBuilder, Keys, Kind, Tag};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, WebSocket};

use super::deadline::LONGEST_WAIT;

/// Starts a relay on a free loopback port.
pub fn relay() -> Server {
    Server::start((Ipv4Addr::LOCALHOST, 0).into(), Server::DEFAULT_CAPACITY).unwrap()
}

/// The address of a loopback port that hangs up on every caller.
pub fn dead_relay() -> Url {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("ws://{}", listener.local_addr().unwrap());
    thread::spawn(move || listener.incoming().for_each(drop));
    url.parse().unwrap()
}

/// Connects a client to its relays, with no proxy.
pub fn nostr() -> Connect {
    Nostr::connector(None, clock::system())
}

/// A WebSocket over which a test speaks NIP-01 itself.
pub struct NostrSocket(WebSocket<TcpStream>);

impl NostrSocket {
    pub fn accept(stream: TcpStream) -> Self {
        Self(tungstenite::accept(stream).unwrap())
    }

    pub fn connect(url: &Url) -> Self {
        let stream = TcpStream::connect(&*url.socket_addrs(|| None).unwrap()).unwrap();
        stream.set_read_timeout(Some(LONGEST_WAIT)).unwrap();
        Self(tungstenite::client(url.as_str(), stream).unwrap().0)
    }

    pub fn send(&mut self, message: &Value) -> bool {
        self.0.send(message.to_string().into()).is_ok()
    }

    /// The next message, unless the other side has hung up.
    pub fn read(&mut self) -> Option<Value> {
        let message = self.0.read();
        if let Err(tungstenite::Error::Io(error)) = &message {
            assert_ne!(error.kind(), ErrorKind::WouldBlock, "the relay is silent");
        }
        serde_json::from_str(message.ok()?.to_text().unwrap()).ok()
    }

    pub fn ask(&mut self, message: Value) -> Value {
        self.send(&message);
        self.read().unwrap()
    }

    /// The contents of the stored events under a topic, to which it stays subscribed.
    pub fn stored(&mut self, topic: &str) -> Vec<String> {
        self.send(&json!(["REQ", "s", {"#t": [topic]}]));
        let events = std::iter::from_fn(|| self.read()).take_while(|reply| reply[0] != "EOSE");
        let mut contents: Vec<_> =
            events.map(|reply| reply[2]["content"].as_str().unwrap().to_owned()).collect();
        contents.sort();
        contents
    }
}

/// A packet under a topic, signed by a new key.
pub fn event(topic: &str, content: &str) -> Value {
    let event = EventBuilder::new(Kind::Custom(4617), content).tag(Tag::hashtag(topic));
    json!(event.sign_with_keys(&Keys::generate()).unwrap())
}
