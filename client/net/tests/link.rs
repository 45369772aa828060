//! The link to a relay, against a relay whose every message the test reads and writes.

use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use alloy::primitives::{B256, Bytes};
use base64::prelude::{BASE64_STANDARD, Engine};
use fogbound_core::chain::Url;
use fogbound_core::relay::Relays;
use fogbound_core::relay::nostr::{LARGEST_MESSAGE, PACKET_KIND};
use fogbound_net::Nostr;
use nostr::{ClientMessage, EventBuilder, JsonUtil, Keys, Kind, RelayMessage, SubscriptionId};
use testkit::ManualClock;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

const TOPIC: B256 = B256::repeat_byte(7);
const TIME_LIMIT: Duration = Duration::from_secs(30);
const PING_INTERVAL: Duration = Duration::from_secs(55);

/// A client that is connected to a scripted relay.
struct Setup {
    client: Nostr,
    clock: Arc<ManualClock>,
    listener: TcpListener,
    socket: WebSocket<TcpStream>,
}

impl Setup {
    /// Connects, and waits until the client's request has arrived.
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let clock = ManualClock::at(1_800_000_000);
        let mut client = Nostr::connect(&[address(&listener, "")], None, clock.clone());
        client.follow(&[TOPIC]);
        let mut socket = accept(&listener, || {});
        assert!(matches!(read(&mut socket), ClientMessage::Req { .. }));
        Self { client, clock, listener, socket }
    }

    /// Sends the client an event with this packet.
    fn send(&mut self, packet: &[u8]) {
        let event = EventBuilder::new(Kind::Custom(PACKET_KIND), BASE64_STANDARD.encode(packet));
        let event = event.sign_with_keys(&Keys::generate()).unwrap();
        let message = RelayMessage::event(SubscriptionId::new("fog"), event);
        self.socket.send(message.as_json().into()).unwrap();
    }

    /// Waits until the client has at least this many packets.
    fn take(&mut self, count: usize) -> Vec<Bytes> {
        let mut packets = Vec::new();
        wait_for(|| {
            packets.extend(self.client.take());
            (packets.len() >= count).then_some(())
        });
        packets
    }
}

fn address(listener: &TcpListener, ending: &str) -> Url {
    format!("ws://{}{ending}", listener.local_addr().unwrap()).parse().unwrap()
}

fn wait_for<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + TIME_LIMIT;
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "it did not happen in time");
        sleep(Duration::from_millis(2));
    }
}

/// Takes the next connection, and calls `meanwhile` until there is one.
fn accept(listener: &TcpListener, meanwhile: impl Fn()) -> WebSocket<TcpStream> {
    let (stream, _) = wait_for(|| listener.accept().inspect_err(|_| meanwhile()).ok());
    stream.set_nonblocking(false).unwrap();
    stream.set_read_timeout(Some(TIME_LIMIT)).unwrap();
    tungstenite::accept(stream).unwrap()
}

fn read(socket: &mut WebSocket<TcpStream>) -> ClientMessage<'static> {
    ClientMessage::from_json(socket.read().unwrap().into_data()).unwrap()
}

fn read_packet(socket: &mut WebSocket<TcpStream>) -> Vec<u8> {
    let ClientMessage::Event(event) = read(socket) else { panic!("this is no event") };
    BASE64_STANDARD.decode(&event.content).unwrap()
}

#[test]
fn a_message_that_is_too_long_is_skipped_and_the_connection_stays() {
    let mut setup = Setup::new();
    setup.send(&[0; LARGEST_MESSAGE]);
    setup.send(b"short");
    assert_eq!(setup.take(1), [Bytes::from("short")]);
    assert_eq!(setup.client.reachable(), 1);
}

#[test]
fn queued_events_go_out_after_the_client_is_dropped() {
    let Setup { mut client, mut socket, .. } = Setup::new();
    for number in 0..50 {
        client.publish(TOPIC, [number].into());
    }
    drop(client);
    for number in 0..50 {
        assert_eq!(read_packet(&mut socket), [number]);
    }
    assert!(socket.read().unwrap().is_close());
}

#[test]
fn a_relay_that_returns_gets_the_request_and_the_last_four_events() {
    let Setup { mut client, clock, listener, socket } = Setup::new();
    drop(socket);
    wait_for(|| (client.reachable() == 0).then_some(()));
    for number in 0..6 {
        client.publish(TOPIC, [number].into());
    }
    let mut socket = accept(&listener, || clock.advance(Duration::from_millis(20)));
    assert!(matches!(read(&mut socket), ClientMessage::Req { .. }));
    for number in [5, 4, 3, 2] {
        assert_eq!(read_packet(&mut socket), [number]);
    }
}

#[test]
fn a_relay_is_pinged_and_given_up_once_it_stops_answering() {
    let mut setup = Setup::new();
    for _ in 0..2 {
        setup.clock.advance(PING_INTERVAL);
        assert!(matches!(setup.socket.read().unwrap(), Message::Ping(_)));
        setup.send(b"still here");
        setup.take(1);
    }
    // The answer to this ping is never flushed.
    setup.clock.advance(PING_INTERVAL);
    assert!(matches!(setup.socket.read().unwrap(), Message::Ping(_)));
    assert_eq!(setup.client.reachable(), 1);
    setup.clock.advance(PING_INTERVAL);
    wait_for(|| (setup.client.reachable() == 0).then_some(()));
}

#[test]
fn a_flood_is_decoded_a_hundred_messages_at_a_time() {
    let mut setup = Setup::new();
    for number in 0..150 {
        setup.send(&[number]);
    }
    assert_eq!(setup.take(100).len(), 100);
    // One sleep is for the next ping, and the other for the next burst.
    wait_for(|| (setup.clock.sleepers() == 2).then_some(()));
    assert!(setup.client.take().is_empty());
    setup.clock.advance(Duration::from_millis(100));
    assert_eq!(setup.take(50).len(), 50);
}

#[test]
fn a_relay_that_is_named_twice_gets_one_connection() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let clock = ManualClock::at(0);
    let addresses = ["", "/", "#mixer", "/other"].map(|ending| address(&listener, ending));
    let client = Nostr::connect(&addresses, None, clock.clone());
    let _sockets = [accept(&listener, || {}), accept(&listener, || {})];
    // Each link sleeps once, for its next ping or for the end of its time to connect.
    wait_for(|| (client.reachable() == 2 && clock.sleepers() == 2).then_some(()));
    assert!(listener.accept().is_err());
}
