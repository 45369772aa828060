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
const QUIET_TIME: Duration = Duration::from_secs(4);
const PATIENCE: Duration = Duration::from_secs(5);

/// A client that is connected to a scripted relay.
struct Setup {
    client: Nostr,
    clock: Arc<ManualClock>,
    listener: TcpListener,
    socket: WebSocket<TcpStream>,
}

impl Setup {
    /// Connects, and answers the client's request.
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let clock = ManualClock::at(1_800_000_000);
        let mut client = Nostr::connect(&[address(&listener, "")], None, clock.clone());
        client.follow(&[TOPIC]);
        let mut socket = accept(&listener, || {});
        answer_request(&mut socket);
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

/// Reads a request, and answers that nothing is stored.
fn answer_request(socket: &mut WebSocket<TcpStream>) {
    let ClientMessage::Req { subscription_id, .. } = read(socket) else {
        panic!("this is no request")
    };
    socket.send(RelayMessage::eose(subscription_id.into_owned()).as_json().into()).unwrap();
}

/// Reads an event and accepts it. Gives its packet.
fn accept_packet(socket: &mut WebSocket<TcpStream>) -> Vec<u8> {
    let ClientMessage::Event(event) = read(socket) else { panic!("this is no event") };
    socket.send(RelayMessage::ok(event.id, true, "").as_json().into()).unwrap();
    BASE64_STANDARD.decode(&event.content).unwrap()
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
    answer_request(&mut socket);
    for number in 2..6 {
        assert_eq!(accept_packet(&mut socket), [number]);
    }
}

#[test]
fn a_packet_that_is_too_large_for_an_event_is_left_out() {
    let mut setup = Setup::new();
    setup.client.publish(TOPIC, vec![0; 50_000].into());
    setup.client.publish(TOPIC, vec![0; 48_000].into());
    assert_eq!(read_packet(&mut setup.socket).len(), 48_000);
}

#[test]
fn a_relay_that_stops_answering_pings_is_replaced_after_nine_seconds() {
    let mut setup = Setup::new();
    for _ in 0..3 {
        setup.send(b"still here");
        setup.take(1);
        wait_for(|| (setup.clock.sleepers() == 1).then_some(()));
        setup.clock.advance(QUIET_TIME);
        assert!(matches!(setup.socket.read().unwrap(), Message::Ping(_)));
    }
    // The answer to the last ping is never flushed.
    assert_eq!(setup.client.reachable(), 1);
    setup.clock.advance(PATIENCE);
    answer_request(&mut accept(&setup.listener, || {}));
}

#[test]
fn a_relays_last_words_are_kept_as_the_reason() {
    let mut setup = Setup::new();
    setup.socket.send(RelayMessage::notice("closing for the night").as_json().into()).unwrap();
    setup.socket.close(None).unwrap();
    let complaint = wait_for(|| setup.client.complaints().pop());
    assert_eq!(complaint.reason, "it hung up, after saying: closing for the night");
    assert_eq!(complaint.relay, setup.listener.local_addr().unwrap().to_string());
}

#[test]
fn a_flood_is_decoded_a_hundred_messages_at_a_time() {
    let mut setup = Setup::new();
    for number in 0..150 {
        setup.send(&[number]);
    }
    // The first message was the end of the stored events.
    assert_eq!(setup.take(99).len(), 99);
    // One sleep is for the next ping, and the other for the next burst.
    wait_for(|| (setup.clock.sleepers() == 2).then_some(()));
    assert!(setup.client.take().is_empty());
    setup.clock.advance(Duration::from_millis(100));
    assert_eq!(setup.take(51).len(), 51);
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
