//! The information document, and clients' addresses behind a proxy.

use std::io::{Read, Write};

use fogbound_relay::{ForwardingHeader, Server, Settings, TrustedProxies};
use serde_json::{Value, json};

use super::client::{self, Client};

const MOST_FROM_ONE_ADDRESS: usize = 32;
const XFF: &str = "X-Forwarded-For";

/// The head and the body of the response to a request.
fn fetch(server: &Server, method: &str, accept: &str) -> (String, String) {
    let mut stream = client::dial(server);
    write!(stream, "{method} / HTTP/1.1\r\nHost: relay\r\nAccept: {accept}\r\n\r\n").unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    (head.to_owned(), body.to_owned())
}

fn trusting(ranges: &[&str], header: ForwardingHeader) -> Server {
    let ranges = ranges.iter().map(|range| range.parse().unwrap()).collect();
    client::start(Settings { proxies: TrustedProxies { ranges, header }, ..Settings::default() })
}

/// Takes all the places of the address that a header names.
fn crowd(server: &Server, header: (&'static str, &str)) -> Vec<Client> {
    let connect = |_| Client::with_headers(server, &[header]).unwrap();
    (0..MOST_FROM_ONE_ADDRESS).map(connect).collect()
}

fn is_admitted(server: &Server, headers: &[(&'static str, &str)]) -> bool {
    Client::with_headers(server, headers).is_some()
}

#[test]
fn any_page_may_read_the_information_document_and_its_limits_are_the_real_ones() {
    let server = client::start(Settings::default());
    for method in ["GET", "OPTIONS"] {
        let (head, _) = fetch(&server, method, "application/nostr+json");
        assert!(head.starts_with("HTTP/1.1 200"), "{head}");
        for permission in ["Origin: *", "Headers: *", "Methods: GET"] {
            assert!(head.contains(&format!("Access-Control-Allow-{permission}")), "{head}");
        }
    }
    assert!(fetch(&server, "GET", "text/html").1.contains("fog host --relay"));
    assert_eq!(fetch(&server, "HEAD", "application/nostr+json").1, "");

    let (head, body) = fetch(&server, "GET", "application/nostr+json");
    assert!(head.contains("Content-Type: application/nostr+json"), "{head}");
    let document: Value = serde_json::from_str(&body).unwrap();
    assert_eq!(document["supported_nips"], json!([1, 11, 40]));
    let limit = |name: &str| document["limitation"][name].as_u64().unwrap() as usize;

    let mut client = Client::connect(&server);
    let mut request = |id: String| client.ask(json!(["REQ", id, {"#t": ["none"]}]))[0] == "EOSE";
    assert!(!request("a".repeat(limit("max_subid_length") + 1)));
    assert!(request("a".repeat(limit("max_subid_length"))));
    let more = (0..10).take_while(|id| request(id.to_string())).count();
    assert_eq!(1 + more, limit("max_subscriptions"));

    Client::connect(&server).publish(0..limit("max_limit") + 1);
    assert_eq!(Client::connect(&server).stored().len(), limit("max_limit"));
}

#[test]
fn a_request_that_is_no_http_or_has_no_end_is_hung_up_on() {
    let server = client::start(Settings::default());
    for request in ["\0\0\0".to_owned(), format!("GET / HTTP/1.1\r\nA: {}", "a".repeat(40_000))] {
        let mut stream = client::dial(&server);
        _ = stream.write_all(request.as_bytes());
        let outcome = stream.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(outcome, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{outcome:?}");
    }
}

#[test]
fn behind_trusted_proxies_the_last_address_that_one_of_them_wrote_is_limited() {
    let server = trusting(&["127.0.0.1", "10.0.0.0/8"], ForwardingHeader::XForwardedFor);
    let _crowd = crowd(&server, (XFF, "192.0.2.1"));
    assert!(is_admitted(&server, &[(XFF, "192.0.2.2")]));
    assert!(is_admitted(&server, &[(XFF, "192.0.2.1, 192.0.2.2")]));
    assert!(is_admitted(&server, &[]));
    for headers in [
        &[(XFF, "192.0.2.1")][..],
        &[(XFF, "192.0.2.1:5000")],
        &[(XFF, "::ffff:192.0.2.1")],
        &[(XFF, "192.0.2.2, 192.0.2.1")],
        &[(XFF, "junk, 127.0.0.1, 192.0.2.1, 10.1.2.3")],
        &[(XFF, "192.0.2.2"), (XFF, "192.0.2.1")],
        &[(XFF, "192.0.2.1"), ("Forwarded", "for=192.0.2.2")],
    ] {
        assert!(!is_admitted(&server, headers), "{headers:?}");
    }
}

#[test]
fn addresses_of_ipv6_are_limited_by_their_first_64_bits() {
    let server = trusting(&["127.0.0.1"], ForwardingHeader::Forwarded);
    let _crowd = crowd(&server, ("Forwarded", r#"for="[2001:db8:0:1::1]:4711";proto=https"#));
    assert!(is_admitted(&server, &[("Forwarded", r#"for="[2001:db8:0:2::1]""#)]));
    let same = ("Forwarded", r#"for=192.0.2.9, proto=https;For="[2001:db8:0:1:ffff::2]""#);
    assert!(!is_admitted(&server, &[same, (XFF, "192.0.2.2")]));
}

#[test]
fn a_peer_that_is_not_trusted_cannot_use_up_somebody_elses_places() {
    for ranges in [&[][..], &["10.0.0.0/8"]] {
        let server = trusting(ranges, ForwardingHeader::XForwardedFor);
        let _crowd = crowd(&server, (XFF, "192.0.2.1"));
        assert!(is_admitted(&server, &[(XFF, "192.0.2.1")]));
    }
}
