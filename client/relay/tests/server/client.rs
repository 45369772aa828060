//! A client that speaks NIP-01 by hand.

use std::net::{Ipv4Addr, TcpStream};
use std::time::{Duration, Instant};

use fogbound_core::relay::nostr::PACKET_KIND;
use fogbound_relay::{Server, Settings};
use nostr::{EventBuilder, Keys, Kind, Tag};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, HandshakeError, WebSocket};

pub fn start(settings: Settings) -> Server {
    Server::start_with((Ipv4Addr::LOCALHOST, 0).into(), settings).unwrap()
}

pub fn dial(server: &Server) -> TcpStream {
    let stream = TcpStream::connect(server.url().authority()).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream
}

pub struct Client(WebSocket<TcpStream>);

impl Client {
    pub fn connect(server: &Server) -> Self {
        Self::with_headers(server, &[]).unwrap()
    }

    /// Connects with these headers in its request, unless it is told that its address has too many connections.
    pub fn with_headers(server: &Server, headers: &[(&'static str, &str)]) -> Option<Self> {
        let mut request = server.url().as_str().into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().append(*name, value.parse().unwrap());
        }
        match tungstenite::client(request, dial(server)) {
            Ok((socket, _)) => Some(Self(socket)),
            Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => {
                assert_eq!(response.status(), 429);
                None
            }
            Err(error) => panic!("{error}"),
        }
    }

    pub fn ask(&mut self, message: Value) -> Value {
        self.0.send(message.to_string().into()).unwrap();
        self.read()
    }

    fn read(&mut self) -> Value {
        serde_json::from_str(self.0.read().unwrap().to_text().unwrap()).unwrap()
    }

    /// Publishes an event of about 1,400 bytes for each number. Gives how long each took to be accepted.
    pub fn publish(&mut self, numbers: impl IntoIterator<Item = usize>) -> Vec<Duration> {
        let mut times = Vec::new();
        let keys = Keys::generate();
        for number in numbers {
            let event = EventBuilder::new(Kind::Custom(PACKET_KIND), format!("{number:01000}"));
            let event = event.tag(Tag::hashtag("topic")).sign_with_keys(&keys).unwrap();
            let message = json!(["EVENT", event]);
            let start = Instant::now();
            assert_eq!(self.ask(message)[2], true);
            times.push(start.elapsed());
        }
        times
    }

    /// The numbers of the stored events, in ascending order.
    pub fn stored(mut self) -> Vec<usize> {
        let mut numbers = Vec::new();
        let mut reply = self.ask(json!(["REQ", "all", {"#t": ["topic"]}]));
        while reply[0] == "EVENT" {
            numbers.push(reply[2]["content"].as_str().unwrap().parse().unwrap());
            reply = self.read();
        }
        numbers.sort();
        numbers
    }
}
