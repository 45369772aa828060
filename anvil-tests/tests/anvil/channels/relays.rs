//! `fog relay`, as a client of NIP-01 sees it.

use std::net::{Ipv4Addr, TcpStream};

use fogbound::chain::Url;
use fogbound::relay::Server;
use nostr_relay_builder::prelude::{EventBuilder, Keys, Kind, Tag};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, WebSocket};

use crate::support::{self, Person};

pub struct Raw(WebSocket<TcpStream>);

impl Raw {
    pub fn accept(stream: TcpStream) -> Self {
        Self(tungstenite::accept(stream).unwrap())
    }

    fn connect(url: &Url) -> Self {
        let stream = TcpStream::connect(&*url.socket_addrs(|| None).unwrap()).unwrap();
        Self(tungstenite::client(url.as_str(), stream).unwrap().0)
    }

    pub fn send(&mut self, message: &Value) -> bool {
        self.0.send(message.to_string().into()).is_ok()
    }

    fn read(&mut self) -> Option<Value> {
        serde_json::from_str(self.0.read().ok()?.to_text().unwrap()).ok()
    }

    fn ask(&mut self, message: Value) -> Value {
        self.send(&message);
        self.read().unwrap()
    }

    /// The contents of the stored events under a topic, to which it stays subscribed.
    fn stored(&mut self, topic: &str) -> Vec<String> {
        self.send(&json!(["REQ", "s", {"#t": [topic]}]));
        let events = std::iter::from_fn(|| self.read()).take_while(|reply| reply[0] != "EOSE");
        let mut contents: Vec<_> =
            events.map(|reply| reply[2]["content"].as_str().unwrap().to_owned()).collect();
        contents.sort();
        contents
    }
}

pub fn event(topic: &str, content: &str) -> Value {
    let event = EventBuilder::new(Kind::Custom(4617), content).tag(Tag::hashtag(topic));
    json!(event.sign_with_keys(&Keys::generate()).unwrap())
}

#[track_caller]
fn assert_refused(reply: &Value, prefix: &str) {
    let reason = reply.as_array().unwrap().last().unwrap().as_str().unwrap();
    assert!(reason.starts_with(prefix) && reply[2] != true, "{reply}");
}

#[test]
fn the_command_listens_on_loopback_and_stores_and_passes_on_by_topic() {
    let person = Person::new(0);
    assert!(person.ok("relay --help").contains("127.0.0.1:4617"));
    let mut relay = person.start("relay --listen 127.0.0.1:0");
    let url: Url = relay.expect("ws://").parse().unwrap();
    person.refused(&format!("relay --listen {}", url.authority()), "cannot listen on");

    let [mut writer, mut reader] = [(); 2].map(|()| Raw::connect(&url));
    let first = event("a", "first");
    assert_eq!(writer.ask(json!(["EVENT", first])), json!(["OK", first["id"], true, ""]));
    assert_eq!(writer.ask(json!(["EVENT", first]))[2], true);
    assert_eq!(reader.stored("a"), ["first"]);
    writer.ask(json!(["EVENT", event("b", "other")]));
    writer.ask(json!(["EVENT", event("a", "second")]));
    assert_eq!(reader.read().unwrap()[2]["content"], "second");

    // A request takes the place of the one with its id.
    assert_eq!(reader.stored("b"), ["other"]);
    writer.ask(json!(["EVENT", event("a", "unwanted")]));
    writer.ask(json!(["EVENT", event("b", "wanted")]));
    assert_eq!(reader.read().unwrap()[2]["content"], "wanted");
}

#[test]
fn what_is_forged_foreign_too_large_or_too_fast_is_refused_and_others_are_served() {
    let relay = support::relay();
    let mut client = Raw::connect(&relay.url());
    let mut forged = event("a", "true");
    forged["content"] = json!("false");
    assert_refused(&client.ask(json!(["EVENT", forged])), "invalid:");
    let note =
        EventBuilder::text_note("hello").tag(Tag::hashtag("a")).sign_with_keys(&Keys::generate());
    assert_refused(&client.ask(json!(["EVENT", note.unwrap()])), "blocked:");
    assert_refused(&client.ask(json!(["EVENT", event(&"a".repeat(65), "")])), "blocked:");
    assert_refused(&client.ask(json!(["REQ", "long", {"#t": ["a".repeat(5000)]}])), "blocked:");
    assert_refused(&client.ask(json!(["REQ", "all", {}])), "unsupported:");
    assert_refused(&client.ask(json!({"not": "nostr"})), "invalid:");
    let topics: Vec<String> = (0..65).map(|topic| topic.to_string()).collect();
    assert_refused(&client.ask(json!(["REQ", "wide", {"#t": topics}])), "blocked:");
    let replies: Vec<Value> =
        (0..5).map(|id| client.ask(json!(["REQ", id.to_string(), {"#t": ["z"]}]))).collect();
    assert!(replies[..4].iter().all(|reply| reply[0] == "EOSE"));
    assert_refused(&replies[4], "blocked:");

    let large = json!(["EVENT", event("flood", &"A".repeat(60_000))]);
    let refusal = (0..1000).map(|_| client.ask(large.clone())).find(|reply| reply[2] == false);
    assert_refused(&refusal.unwrap(), "rate-limited:");

    let mut other = Raw::connect(&relay.url());
    assert_eq!(other.ask(json!(["EVENT", event("a", "served")]))[2], true);
    other.send(&json!(["EVENT", event("a", &"A".repeat(70_000))]));
    other.read().iter().for_each(|notice| assert_refused(notice, "invalid:"));
    assert_eq!(other.read(), None);
    assert_eq!(Raw::connect(&relay.url()).stored("a"), ["served"]);
}

#[test]
fn the_oldest_events_make_way() {
    let relay = Server::start((Ipv4Addr::LOCALHOST, 0).into(), 40_000).unwrap();
    let mut client = Raw::connect(&relay.url());
    for number in 0..10 {
        client.ask(json!(["EVENT", event("a", &number.to_string().repeat(10_000))]));
    }
    let kept: String = client.stored("a").iter().map(|content| &content[..1]).collect();
    assert_eq!(kept, "789");
}
