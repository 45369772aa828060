//! Parcels and backups from a relay, and requests to one.

use std::fs;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::Bytes;
use fogbound::Belongings;
use fogbound::relay::{Courier, MemoryRelay, Parcel, Server, Settings, piece_topic};
use fogbound_relay::Site;
use futures_util::FutureExt;
use testkit::ManualClock;
use testkit::fuzz;

pub fn parcel_indexes(cases: u64) {
    const MOST: usize = 200_000;
    let parcel = Parcel::new(vec![7; 100_000]).unwrap();
    let [(_, index), pieces @ ..] = parcel.packets() else { panic!("a parcel has an index") };
    fuzz::run("parcels' indexes", cases, &[index.to_vec()], |index| {
        // Whoever writes an index also names its digest.
        let digest = piece_topic(index);
        let connect = MemoryRelay::default().connector();
        let mut relay = connect(&[]);
        relay.publish(digest, Bytes::copy_from_slice(index));
        pieces.iter().for_each(|(topic, piece)| relay.publish(*topic, piece.clone()));
        let courier = Courier::new(connect, &[MemoryRelay::address()], ManualClock::at(0));
        // The relay has all that will ever come, so a fetch that goes on waiting has failed.
        let mut fetch = pin!(courier.fetch(digest, MOST, |_| ()));
        let Some(Ok(bytes)) = (0..10).find_map(|_| fetch.as_mut().now_or_never()) else {
            return false;
        };
        assert_eq!(Parcel::new(bytes).unwrap().digest(), digest);
        true
    });
}

/// The cipher refuses all damage on the way, so this damages what lies inside it.
pub fn backups(cases: u64) {
    let mut belongings = Belongings::default();
    belongings.attachment = Bytes::from([5; 60]);
    fuzz::run("backups", cases, &[alloy_rlp::encode(belongings)], |plain| {
        let read = alloy_rlp::decode_exact::<Belongings>(plain);
        read.inspect(|read| assert_eq!(alloy_rlp::encode(read), plain)).is_ok()
    });
}

pub fn http_requests(cases: u64) {
    const SECRET: &str = "a file beside the site";
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("site");
    fs::create_dir(&page).unwrap();
    fs::write(page.join("index.html"), "page").unwrap();
    fs::write(folder.path().join("secret"), SECRET).unwrap();
    let mut settings =
        Settings { site: Some(Arc::new(Site::read(&page).unwrap())), ..Settings::default() };
    settings.proxies.ranges.push("127.0.0.1".parse().unwrap());
    let relay = Server::start_with((Ipv4Addr::LOCALHOST, 0).into(), settings).unwrap();

    let samples = [
        "GET /index.html?a=/../secret HTTP/1.1\r\nAccept-Encoding: gzip;q=0.5, br\r\nIf-None-Match: \"a\"",
        "HEAD /%69ndex.html HTTP/1.1\r\nHost: relay.example\r\nX-Forwarded-For: 192.0.2.1, [2001:db8::1]:80",
        "GET / HTTP/1.0\r\nAccept: application/nostr+json",
    ];
    let samples = samples.map(|head| format!("{head}\r\n\r\n").into_bytes());
    fuzz::run("HTTP requests", cases, &samples, |request| {
        let mut stream = TcpStream::connect(relay.address()).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        stream.write_all(request).unwrap();
        // The relay may have hung up already.
        _ = stream.shutdown(Shutdown::Write);
        let mut reply = Vec::new();
        _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8_lossy(&reply);
        // A task of the relay that panics hangs up, and so leaves a whole request unanswered.
        let mut headers = [httparse::EMPTY_HEADER; 16];
        let head = httparse::Request::new(&mut headers).parse(request);
        assert_eq!(reply.starts_with("HTTP/1.1 "), head.is_ok_and(|it| it.is_complete()));
        assert!(!reply.contains(SECRET));
        reply.starts_with("HTTP/1.1 200")
    });
}
