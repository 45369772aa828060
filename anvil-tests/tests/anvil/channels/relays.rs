//! `fog relay`, as a client of NIP-01 sees it.

use std::net::Ipv4Addr;

use fogbound::chain::Url;
use fogbound::relay::Server;
use nostr_relay_builder::prelude::{EventBuilder, Keys, Tag};
use serde_json::{Value, json};

use crate::support::{self, NostrSocket, Person, event, wait_until};

#[track_caller]
fn assert_refused(reply: &Value, prefix: &str) {
    let reason = reply.as_array().unwrap().last().unwrap().as_str().unwrap();
    assert!(reason.starts_with(prefix) && reply[2] != true, "{reply}");
}

#[test]
fn fog_relay_listens_on_loopback_and_stores_and_passes_on_events_by_topic() {
    let person = Person::new(0);
    assert!(person.ok("relay --help").contains("127.0.0.1:4617"));
    let mut relay = person.start("relay --listen 127.0.0.1:0");
    let url: Url = relay.expect("ws://").parse().unwrap();
    person.refused(&format!("relay --listen {}", url.authority()), "cannot listen on");

    let [mut writer, mut reader] = [(); 2].map(|()| NostrSocket::connect(&url));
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
fn fog_relay_keeps_its_events_when_it_is_killed() {
    let person = Person::new(0);
    let start = |flags: &str| {
        let mut relay = person.start(format!("relay --listen 127.0.0.1:0 {flags}").trim());
        let socket = NostrSocket::connect(&relay.expect("ws://").parse().unwrap());
        (relay, socket)
    };
    let (relay, mut socket) = start("");
    socket.ask(json!(["EVENT", event("a", "kept")]));
    // The event is saved once SQLite's log holds a whole page.
    let log = person.path("data/relay.sqlite-wal");
    wait_until("the write", || log.metadata().is_ok_and(|log| log.len() > 4096));
    drop(relay);
    assert_eq!(start("").1.stored("a"), ["kept"]);
    assert_eq!(start("--database data/relay.sqlite --trusted-proxy ::1").1.stored("a"), ["kept"]);
    assert_eq!(start("--database other").1.stored("a"), [""; 0]);
    assert_eq!(start("--no-database").1.stored("a"), [""; 0]);
    person.refused("relay --trusted-proxy localhost", "neither an IP address nor a range");
}

#[test]
fn what_is_forged_foreign_too_large_or_too_fast_is_refused_and_others_are_served() {
    let relay = support::relay();
    let mut client = NostrSocket::connect(&relay.url());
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

    let mut other = NostrSocket::connect(&relay.url());
    assert_eq!(other.ask(json!(["EVENT", event("a", "served")]))[2], true);
    other.send(&json!(["EVENT", event("a", &"A".repeat(70_000))]));
    if let Some(notice) = other.read() {
        assert_refused(&notice, "invalid:");
    }
    assert_eq!(other.read(), None);
    assert_eq!(NostrSocket::connect(&relay.url()).stored("a"), ["served"]);
}

#[test]
fn a_full_relay_drops_its_oldest_events() {
    let relay = Server::start((Ipv4Addr::LOCALHOST, 0).into(), 40_000).unwrap();
    let mut client = NostrSocket::connect(&relay.url());
    for number in 0..10 {
        client.ask(json!(["EVENT", event("a", &number.to_string().repeat(10_000))]));
    }
    let kept: String = client.stored("a").iter().map(|content| &content[..1]).collect();
    assert_eq!(kept, "789");
}
