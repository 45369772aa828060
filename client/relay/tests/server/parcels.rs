//! Parcels, between real clients and the real relay.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use alloy::primitives::{B256, Bytes};
use base64::prelude::{BASE64_STANDARD, Engine};
use fogbound_core::chain::Url;
use fogbound_core::clock;
use fogbound_core::relay::nostr::PACKET_KIND;
use fogbound_core::relay::{Courier, MemoryRelay, Parcel, ParcelError, Progress, piece_topic};
use fogbound_net::Nostr;
use fogbound_relay::{Server, Settings};
use futures_util::future::join;
use nostr::{EventBuilder, Keys, Kind, Tag};
use pollster::block_on;
use rand::rngs::StdRng;
use rand::{Rng, RngCore, SeedableRng};
use serde_json::{Value, json};

use crate::client::{Client, start};

fn random_bytes(size: usize) -> Bytes {
    let mut bytes = vec![0; size];
    StdRng::seed_from_u64(size as u64).fill_bytes(&mut bytes);
    bytes.into()
}

fn courier(relays: &[Url]) -> Courier {
    Courier::new(Nostr::connector(None, clock::system()), relays, clock::system())
}

fn send(courier: &Courier, parcel: &Parcel) {
    assert_eq!(block_on(courier.send(parcel).reach_all(drop)), Ok(Vec::new()));
}

fn fetch(courier: &Courier, digest: B256) -> Result<Bytes, ParcelError> {
    block_on(courier.fetch(digest, Parcel::LARGEST, drop))
}

/// Stores packets under any topics, as anybody can. Gives the relay's last answer.
fn plant<'a>(server: &Server, packets: impl IntoIterator<Item = &'a (B256, Bytes)>) -> Value {
    let mut client = Client::connect(server);
    let mut answer = Value::Null;
    for (topic, packet) in packets {
        let event = EventBuilder::new(Kind::Custom(PACKET_KIND), BASE64_STANDARD.encode(packet));
        let event = event.tag(Tag::hashtag(format!("{topic:x}"))).sign_with_keys(&Keys::generate());
        let message = json!(["EVENT", event.unwrap()]);
        assert!(message.to_string().len() <= 65_536, "strfry would refuse it");
        answer = client.ask(message);
        assert_eq!(answer[2], true);
    }
    answer
}

/// The address of a port that hangs up on every caller.
fn dead_relay() -> Url {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("ws://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    url.parse().unwrap()
}

fn time_parcel(size: usize) {
    let server = start(Settings::default());
    let courier = courier(&[server.url()]);
    let bytes = random_bytes(size);
    let start = Instant::now();
    let parcel = Parcel::new(bytes.clone()).unwrap();
    send(&courier, &parcel);
    let sending = start.elapsed();
    let mut reports = Vec::new();
    let fetched = block_on(courier.fetch(parcel.digest(), size, |report| reports.push(report)));
    println!("{size} bytes: sent in {sending:.1?}, fetched in {:.1?}", start.elapsed() - sending);
    assert!(fetched.unwrap() == bytes);
    assert!(reports.is_sorted_by_key(|report| report.done));
    assert_eq!(reports.last(), Some(&Progress { done: size, total: size }));
}

#[test]
fn parcels_of_the_size_of_keys_travel_with_progress() {
    [840_000, 5_000_000].into_iter().for_each(time_parcel);
}

#[test]
#[ignore = "long"]
fn the_largest_parcels_are_slowed_down_and_not_refused() {
    [20_000_000, Parcel::LARGEST].into_iter().for_each(time_parcel);
}

#[test]
fn any_bytes_come_back_as_they_went() {
    let relay = MemoryRelay::default();
    let courier = Courier::new(relay.connector(), &[MemoryRelay::address()], clock::system());
    let mut dice = StdRng::seed_from_u64(1);
    let edges = [0, 1, 47_999, 48_000, 48_001, 96_000, 16 * 48_000];
    for size in edges.into_iter().chain((0..10).map(|_| dice.gen_range(0..1_000_000))) {
        for bytes in [random_bytes(size), vec![0; size].into()] {
            let parcel = Parcel::new(bytes.clone()).unwrap();
            send(&courier, &parcel);
            assert!(fetch(&courier, parcel.digest()).unwrap() == bytes, "{size}");
        }
    }
}

#[test]
fn a_fetch_takes_pieces_from_several_relays_past_junk_and_a_dead_relay() {
    let servers = [(); 2].map(|()| start(Settings::default()));
    let bytes = random_bytes(500_000);
    let parcel = Parcel::new(bytes.clone()).unwrap();
    plant(&servers[0], &parcel.packets()[..6]);
    plant(&servers[1], &parcel.packets()[6..]);
    let junk: Vec<_> = (0..600).map(|size| (parcel.packets()[3].0, random_bytes(size))).collect();
    for server in &servers {
        plant(server, &junk);
    }
    let courier = courier(&[dead_relay(), servers[0].url(), servers[1].url()]);
    assert!(fetch(&courier, parcel.digest()).unwrap() == bytes);
}

#[test]
fn a_fetch_may_start_before_the_sending() {
    let server = start(Settings::default());
    let courier = courier(&[server.url()]);
    let bytes = random_bytes(2_000_000);
    let parcel = Parcel::new(bytes.clone()).unwrap();
    let send = async {
        clock::system().sleep(Duration::from_millis(100)).await;
        courier.send(&parcel).reach_one(drop).await
    };
    let (fetched, sent) = block_on(join(courier.fetch(parcel.digest(), bytes.len(), drop), send));
    assert!(sent.is_ok() && fetched.unwrap() == bytes);
}

#[test]
fn a_missing_piece_is_named_and_sending_again_brings_it() {
    let server = start(Settings::default());
    let courier = courier(&[server.url()]);
    let hasty = courier.clone().with_patience(Duration::from_secs(2));
    let parcel = Parcel::new(random_bytes(200_000)).unwrap();
    assert_eq!(fetch(&hasty, parcel.digest()), Err(ParcelError::NotFound(Vec::new())));
    plant(&server, &parcel.packets()[..5]);
    let error = fetch(&hasty, parcel.digest()).unwrap_err();
    assert_eq!(error.to_string(), "no relay has 1 of its 5 pieces");
    send(&courier, &parcel);
    assert!(fetch(&courier, parcel.digest()).is_ok());
    assert_eq!(plant(&server, &parcel.packets()[5..])[3], "duplicate: it is here already");
}

#[test]
fn a_parcel_that_is_too_large_or_lies_about_itself_is_refused() {
    let server = start(Settings::default());
    let courier = courier(&[server.url()]);
    let parcel = Parcel::new(random_bytes(1000)).unwrap();
    send(&courier, &parcel);
    let outcome = block_on(courier.fetch(parcel.digest(), 999, drop));
    assert_eq!(outcome, Err(ParcelError::TooLarge { size: 1000, most: 999 }));

    #[derive(alloy_rlp::RlpEncodable)]
    struct Index(u8, u64, Vec<B256>);
    let piece = parcel.packets()[1].0;
    let lies = [Index(2, 1000, vec![piece]), Index(1, 999, vec![piece]), Index(1, 1000, vec![])];
    for index in lies.iter().map(alloy_rlp::encode).chain([b"junk".to_vec()]) {
        let digest = piece_topic(&index);
        plant(&server, &[(digest, index.into())]);
        assert_eq!(fetch(&courier, digest), Err(ParcelError::Malformed));
    }
}

#[test]
fn a_dead_relay_is_named_to_the_sender_and_to_the_receiver() {
    let courier = courier(&[dead_relay()]);
    let parcel = Parcel::new(random_bytes(1000)).unwrap();
    let mut sending = courier.send(&parcel);
    let (sent, fetched) =
        block_on(join(sending.reach_one(drop), courier.fetch(parcel.digest(), 1000, drop)));
    assert!(sent.unwrap_err().to_string().starts_with("no relay will carry it (127.0.0.1:"));
    assert!(fetched.unwrap_err().to_string().starts_with("no relay has it (127.0.0.1:"));
}

#[test]
fn a_flood_of_pieces_leaves_the_packets_of_matches_alone() {
    let server = start(Settings { capacity: 1_000_000, ..Settings::default() });
    Client::connect(&server).publish(0..10);
    send(&courier(&[server.url()]), &Parcel::new(random_bytes(3_000_000)).unwrap());
    assert_eq!(Client::connect(&server).stored().len(), 10);
}
