//! Damaged input never makes a parser panic, and what a parser takes is what it should.

mod meeting;
mod proofs;
mod transport;

use std::fs;
use std::net::{Ipv4Addr, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};

use alloy::primitives::{Address, B256, Bytes};
use base64::prelude::{BASE64_STANDARD, Engine};
use fogbound::chain::development_wallet;
use fogbound::channel::{Kind, Message, SessionKey};
use fogbound::files::{export_journal, import_journal};
use fogbound::game::{Blueprint, Move, Tools};
use fogbound::hangman::{ANSWER, Hangman};
use fogbound::lasers::{Level, Progress, PuzzleName};
use fogbound::relay::{Server, Ticket, parse_addresses};
use fogbound::world::{Mode, Open, ShownRooms, Traceless};
use fogbound::{Day, Invitation, Journal, Tracker};
use fogbound_circuits::hangman::Answer;
use fogbound_circuits::witness;
use nostr::{EventBuilder, Keys, Tag, Timestamp};
use serde_json::{Value, json};
use testkit::fuzz;
use tokio_tungstenite::tungstenite::{self, WebSocket};

use crate::support::{invitation, rng};
use crate::world::harness::{Harness, terms};

#[test]
fn parsers_stand_up_to_damage() {
    fuzz_all_parsers(1);
}

#[test]
#[ignore = "long"]
fn parsers_stand_up_to_much_damage() {
    fuzz_all_parsers(100);
}

fn fuzz_all_parsers(scale: u64) {
    puzzles(3000 * scale);
    puzzle_texts(2000 * scale);
    puzzle_progress(500 * scale);
    invitations(1000 * scale);
    packets(5000 * scale);
    relay_messages(500 * scale);
    tickets(400 * scale);
    shown_rooms::<Traceless>(100 * scale);
    shown_rooms::<Open>(500 * scale);
    journals(300 * scale);
    crate::play_account::fuzz_files(500 * scale);
    meeting::offers(300 * scale);
    meeting::statuses(300 * scale);
    meeting::applications(200 * scale);
    meeting::cards(200 * scale);
    meeting::kept_offers(200 * scale);
    meeting::saved_matches(60 * scale);
    proofs::personal_keys(100 * scale);
    proofs::bulletproofs(100 * scale);
    proofs::solved_puzzles(20 * scale);
    transport::parcel_indexes(300 * scale);
    transport::backups(500 * scale);
    transport::http_requests(300 * scale);
}

fn is_printable(text: &str) -> bool {
    !text.contains(|c: char| c.is_control() || c == '\u{202e}')
}

fn puzzles(cases: u64) {
    let files = fs::read_dir("games/src/lasers/puzzles").unwrap();
    let mut samples: Vec<_> = files.map(|file| fs::read(file.unwrap().path()).unwrap()).collect();
    samples.sort();
    fuzz::run("puzzles", cases, &samples, |file| {
        let level = Level::parse(file).inspect_err(|error| {
            assert!(error.line >= 1 && is_printable(&error.cause), "{error:?}");
        });
        let Ok(Level { title, hint, puzzle, solution }) = level else { return false };
        assert!(is_printable(&title) && is_printable(&hint) && title.len() <= 64);
        assert!(solution.is_none_or(|solution| puzzle.is_solved_by(&solution)));
        true
    });
}

fn puzzle_texts(cases: u64) {
    let levels = Level::built_in();
    let texts: Vec<String> = levels.iter().map(Level::to_text).collect();
    let link = |text: &String| format!("https://example.org/#{text}").into_bytes();
    fuzz::run("puzzles' texts", cases, &texts.iter().map(link).collect::<Vec<_>>(), |link| {
        let read = Level::from_text(&String::from_utf8_lossy(link));
        read.inspect(|read| assert!(texts.contains(&read.to_text()))).is_ok()
    });
    // Whoever writes one can also write its checksum.
    let fields = |text: &String| bs58::decode(&text[6..]).with_check(None).into_vec().unwrap();
    fuzz::run("puzzles' fields", cases, &texts.iter().map(fields).collect::<Vec<_>>(), |fields| {
        let text = format!("light1{}", bs58::encode(fields).with_check().into_string());
        let Ok(level) = Level::from_text(&text) else { return false };
        assert!(is_printable(&level.title) && level.title.len() <= 64);
        assert_eq!(level.to_text(), text);
        true
    });
}

fn puzzle_progress(cases: u64) {
    let today: Day = "2027-01-04".parse().unwrap();
    let mut progress = Progress::default();
    let name = PuzzleName::Campaign(1);
    for pieces in ["mirror D3 nw", "mirror D3 n"] {
        let mut attempt = progress.attempt(&name);
        attempt.place_all(pieces).unwrap();
        progress.keep(&PuzzleName::Daily(today), &attempt, today);
        progress.keep(&name, &attempt, today);
    }
    fuzz::run("puzzles' progress", cases, &[progress.to_json().into()], |json| {
        let read = Progress::from_json(json);
        let read = read.inspect_err(|error| assert!(is_printable(&error.to_string())));
        let Ok(read) = read else { return false };
        let attempt = read.attempt(&name);
        assert!(attempt.level.puzzle.spare(attempt.grid()).is_ok());
        assert!(is_printable(&read.resume(today).title()) && read.summary(today).streak <= 1);
        true
    });
}

fn invitations(cases: u64) {
    fuzz::run("invitations", cases, &[invitation().to_string().into()], |text| {
        let read = String::from_utf8_lossy(text).parse::<Invitation>();
        read.inspect(|read| assert_eq!(*read, invitation())).is_ok()
    });
    // Whoever writes one can also write its checksum.
    fuzz::run("invitations' fields", cases, &[alloy_rlp::encode(invitation())], |fields| {
        let text = format!("fog2{}", bs58::encode(fields).with_check().into_string());
        let Ok(read) = text.parse::<Invitation>() else { return false };
        assert_eq!(read.to_string(), text);
        assert_eq!(read.context() == invitation().context(), {
            let place = |it: &Invitation| (it.chain_id, it.arena, it.terms.clone());
            place(&read) == place(&invitation())
        });
        if let Err(error) = parse_addresses(&read.terms.relays) {
            assert!(is_printable(&error.to_string()), "{error:?}");
        }
        true
    });
}

fn messages() -> [Message; 3] {
    let key = SessionKey::new(&development_wallet(0), &invitation());
    [(Kind::Move, vec![7; 70]), (Kind::State, vec![8; 32]), (Kind::Resignation, vec![0, 1])]
        .map(|(kind, content)| key.sign(B256::repeat_byte(1), 5, kind, 0, content.into()))
}

fn packets(cases: u64) {
    let samples = [1, 3].map(|count| Message::pack(&messages()[..count]).to_vec());
    fuzz::run("packets", cases, &samples, |packet| {
        let read = Message::unpack(packet);
        for message in &read {
            assert!(message.kind().is_none_or(|kind| kind as u8 == message.kind));
            assert!(message.resignation().is_none() || message.content.len() == 2);
        }
        // No two packets say the same.
        assert!(read.is_empty() || Message::pack(&read)[..] == *packet);
        !read.is_empty()
    });
}

/// A relay on loopback that holds one event, and a connection to it.
struct RelayClient {
    relay: Server,
    socket: Option<WebSocket<TcpStream>>,
    sent: usize,
}

fn event(kind: u16, content: &str) -> Value {
    let event = EventBuilder::new(nostr::Kind::Custom(kind), content).tag(Tag::hashtag("topic"));
    let event = event.custom_created_at(Timestamp::from_secs(1_700_000_000));
    json!(event.sign_with_keys(&Keys::parse(&"01".repeat(32)).unwrap()).unwrap())
}

impl RelayClient {
    fn start() -> Self {
        let relay = Server::start((Ipv4Addr::LOCALHOST, 0).into(), 1 << 20).unwrap();
        Self { relay, socket: None, sent: 0 }
    }

    /// Whether the relay takes `text`. Whatever that is, the relay must go on answering, and hand
    /// out no event but `stored`.
    fn takes(&mut self, text: &str, stored: &Value) -> bool {
        // A new connection stays within the rate.
        self.sent += 1;
        self.socket.take_if(|_| self.sent.is_multiple_of(30));
        let socket = self.socket.get_or_insert_with(|| {
            let url = self.relay.url();
            let stream = TcpStream::connect(&*url.socket_addrs(|| None).unwrap()).unwrap();
            stream.set_nodelay(true).unwrap();
            stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
            tungstenite::client(url.as_str(), stream).unwrap().0
        });
        socket.send(text.into()).unwrap();
        socket.send(json!(["REQ", "probe", {"#t": ["topic"]}]).to_string().into()).unwrap();
        let mut is_taken = true;
        let deadline = Instant::now() + Duration::from_secs(30);
        loop {
            assert!(Instant::now() < deadline, "the relay does not end its reply");
            let reply: Value = serde_json::from_slice(&socket.read().unwrap().into_data()).unwrap();
            match reply[0].as_str().unwrap() {
                "EOSE" | "CLOSED" if reply[1] == "probe" => return is_taken,
                "EVENT" => assert_eq!(reply[2], *stored),
                "OK" => is_taken = reply[2] == true,
                "NOTICE" | "CLOSED" => is_taken = false,
                other => assert_eq!(other, "EOSE"),
            }
        }
    }
}

fn relay_messages(cases: u64) {
    let mut client = RelayClient::start();
    let event = event(4617, "AAAA");
    let filter = json!({"#t": ["topic"], "kinds": [4617], "limit": 5, "since": 1});
    let samples = [json!(["EVENT", event]), json!(["REQ", "s", filter]), json!(["CLOSE", "s"])];
    fuzz::run("relay messages", cases, &samples.map(|it| it.to_string().into()), |text| {
        client.takes(&String::from_utf8_lossy(text), &event)
    });
}

fn tickets(cases: u64) {
    let game = Blueprint { circuits: &[ANSWER], ..Blueprint::of::<Hangman>() };
    let keys = fogbound::Keys::development(&game, None, &|_| ()).unwrap();
    let witness = witness(&Answer::example()).unwrap();
    let credential = Tools::new(&keys, &mut rng(0)).vouch(&ANSWER, &witness, 1).unwrap().1;
    let ticket = Ticket { round: B256::ZERO, senders: 2, credential, message: [1; 9].into() };
    let mut client = RelayClient::start();
    fuzz::run("tickets", cases, &[alloy_rlp::encode(ticket)], |ticket| {
        let text = json!(["EVENT", event(24617, &BASE64_STANDARD.encode(ticket))]).to_string();
        client.takes(&text, &Value::Null)
    });
}

fn shown_rooms<M: Mode>(cases: u64) {
    let mut game = Harness::<M>::start(terms(2, 30), 0);
    assert!(game.until(|game| game.view(1).rooms.len() == 4 + 2 && game.chooses(1)));
    let known = &game.view(1).rooms;
    let show =
        |&room| alloy_rlp::encode(ShownRooms::of(&game.players[1], &[room], &mut rng(0)).unwrap());
    let samples: Vec<_> = known.keys().filter(|room| !room.is_hall()).map(show).collect();
    fuzz::run(&format!("rooms of {}", M::NAME), cases, &samples, |fields| {
        let shown = format!("rooms1{}", alloy::hex::encode(fields)).parse::<ShownRooms>();
        let Ok(rooms) = shown.and_then(|it| it.check::<M>(&game.played)) else { return false };
        assert!(rooms.iter().all(|shown| known[&shown.position].room == shown.room));
        true
    });
}

fn journals(cases: u64) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("export");
    let position = B256::repeat_byte(2);
    let with_move = |byte: u8| {
        let journal = Arc::new(Journal::in_memory().unwrap());
        let seat = journal.enter(&invitation(), Address::ZERO, b"words").unwrap().key;
        let made = Move { data: Bytes::from([byte; 40]), secret: vec![byte; 40] };
        journal.settle(seat, position, &made).unwrap();
        (journal, seat, made)
    };
    export_journal(&with_move(1).0, &path, &[]).unwrap();
    // This leaves a journal with no checksum, which would stop all damage. On small pages, little of that
    // hits padding.
    let small = "DROP TABLE key_files; PRAGMA page_size = 512; VACUUM";
    rusqlite::Connection::open(&path).unwrap().execute_batch(small).unwrap();

    fuzz::run("journal imports", cases, &[fs::read(&path).unwrap()], |file| {
        fs::write(&path, file).unwrap();
        let (journal, seat, made) = with_move(2);
        let is_taken = import_journal(&journal, &path).is_ok();
        // The player's own match can still be played, and every other can be listed.
        let entries = journal.entries().unwrap();
        assert!(is_taken || entries.len() == 1);
        assert_eq!(entries[0].invitation, invitation());
        assert_eq!(journal.seat(&entries[0], 0).unwrap().attachment[..], *b"words");
        assert!(journal.recall(seat, position).unwrap() == Some(made));
        for entry in entries {
            journal.messages(entry.key, &mut 0).unwrap();
            Tracker::new(journal.clone(), entry).unwrap();
        }
        is_taken
    });
}
