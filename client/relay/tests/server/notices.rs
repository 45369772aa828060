//! Events that expire, as offers do.

use std::thread::sleep;
use std::time::Duration;

use fogbound_core::relay::nostr::{LARGEST_NOTICE, PACKET_KIND};
use fogbound_relay::{ForwardingHeader, Server, Settings, TrustedProxies};
use nostr::{EventBuilder, Keys, Kind, Tag, Timestamp};
use serde_json::{Value, json};

use crate::client::{Client, start};

fn post(client: &mut Client, content: impl ToString, expiry: Timestamp) -> Value {
    let event = EventBuilder::new(Kind::Custom(PACKET_KIND), content.to_string());
    let event = event.tags([Tag::hashtag("topic"), Tag::expiration(expiry)]);
    client.ask(json!(["EVENT", event.sign_with_keys(&Keys::generate()).unwrap()]))
}

fn from(server: &Server, address: &str) -> Client {
    Client::with_headers(server, &[("x-forwarded-for", address)]).unwrap()
}

#[test]
fn a_notice_is_served_until_it_expires() {
    let server = start(Settings::default());
    let mut client = Client::connect(&server);
    let soon = Timestamp::now() + 2;
    assert_eq!(post(&mut client, 1, soon)[2], true);
    assert_eq!(post(&mut client, 2, soon + 100)[2], true);
    while Timestamp::now() < soon {
        sleep(Duration::from_millis(50));
    }
    assert_eq!(client.stored(), [2]);
}

#[test]
fn a_notice_that_is_stale_lasting_or_large_is_refused() {
    let server = start(Settings::default());
    let mut client = Client::connect(&server);
    let now = Timestamp::now();
    let large = "1".repeat(LARGEST_NOTICE);
    for (content, expiry, cause) in
        [("1", now - 1, "expired"), ("1", now + 3600, "too late"), (&large, now + 60, "too large")]
    {
        let answer = post(&mut client, content, expiry);
        assert!(answer[2] == false && answer[3].as_str().unwrap().contains(cause), "{answer}");
    }
}

#[test]
fn a_flood_of_notices_and_packets_does_not_push_out_the_notice_of_another_address() {
    let ranges = vec!["127.0.0.1".parse().unwrap()];
    let proxies = TrustedProxies { ranges, header: ForwardingHeader::XForwardedFor };
    let server = start(Settings { proxies, ..Settings::default() });
    let expiry = Timestamp::now() + 300;
    assert_eq!(post(&mut from(&server, "192.0.2.1"), 0, expiry)[2], true);
    let mut flooder = from(&server, "192.0.2.2");
    for number in 1..600 {
        assert_eq!(post(&mut flooder, number, expiry)[2], true);
    }
    flooder.publish(600..1200);
    assert_eq!(Client::connect(&server).stored()[0], 0);
}
