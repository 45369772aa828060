use std::fs;
use std::path::Path;

use alloy::primitives::aliases::{U40, U96};
use alloy::primitives::{Address, B256, Bytes};
use fogbound::arena::Terms;
use fogbound::game::Move;
use fogbound::{Deployment, Invitation, Journal};

const PLAYER: Address = Address::repeat_byte(1);
const POSITION: B256 = B256::repeat_byte(2);

pub fn invitation() -> Invitation {
    let terms = Terms {
        host: PLAYER,
        salt: B256::repeat_byte(3),
        rules: Address::repeat_byte(4),
        config: Bytes::from([1]),
        seats: 2,
        stake: U96::MAX,
        bond: U96::from(5),
        clock: 600,
        expiry: U40::from(7),
        confirmations: 2,
        guests: vec![Address::repeat_byte(8)],
        patience: 60,
        relays: "wss://relay.example".to_owned(),
    };
    let (arena, rules, verifiers) =
        (Address::repeat_byte(9), terms.rules, vec![Address::repeat_byte(6)]);
    let deployment = Deployment { chain_id: u64::MAX, arena, rules, verifiers };
    Invitation::new("game", B256::repeat_byte(5), deployment, terms, 10)
}

fn made(byte: u8) -> Move {
    Move { data: Bytes::from([byte]), secret: vec![byte; 3] }
}

fn refusal(path: &Path) -> String {
    let before = fs::read(path).unwrap();
    let message = format!("{:#}", Journal::open(path).err().unwrap());
    assert_eq!(fs::read(path).unwrap(), before);
    message
}

#[test]
fn the_first_move_for_a_position_stands_even_between_two_processes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal.sqlite");
    let [first, second] = [(); 2].map(|()| Journal::open(&path).unwrap());
    let forged = Invitation { first_block: 1 << 40, ..invitation() };
    let seat = first.enter(&forged, PLAYER, b"words").unwrap().key;
    assert_eq!(second.enter(&invitation(), PLAYER, b"words").unwrap().key, seat);

    assert!(first.recall(seat, POSITION).unwrap().is_none());
    assert!(first.settle(seat, POSITION, &made(1)).unwrap() == made(1));
    assert!(second.settle(seat, POSITION, &made(2)).unwrap() == made(1));

    let other = first.enter(&invitation(), Address::ZERO, b"words").unwrap().key;
    assert!(first.recall(other, POSITION).unwrap().is_none());
    drop((first, second));
    assert_eq!(Journal::open(&path).unwrap().entries().unwrap()[0].invitation, invitation());
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_it() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/journal.sqlite");
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    Journal::open(&path).unwrap();
    assert_eq!((mode(&path), mode(path.parent().unwrap())), (0o600, 0o700));

    fs::set_permissions(&path, PermissionsExt::from_mode(0o644)).unwrap();
    Journal::open(&path).unwrap();
    assert_eq!(mode(&path), 0o600);
}

#[test]
fn a_newer_or_foreign_file_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [newer, foreign, text] = ["newer", "foreign", "text"].map(|name| folder.path().join(name));
    Journal::open(&newer).unwrap();
    rusqlite::Connection::open(&newer).unwrap().pragma_update(None, "user_version", 99).unwrap();
    rusqlite::Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE t (c)").unwrap();
    fs::write(&text, "shopping list ".repeat(20)).unwrap();

    assert!(refusal(&newer).contains("version 99"));
    assert!(refusal(&foreign).contains("another program's file"));
    assert!(refusal(&text).contains("not a database"));
}

#[test]
fn an_import_adds_secrets_and_replaces_none() {
    let folder = tempfile::tempdir().unwrap();
    let [here, there, export] = ["here", "there", "export"].map(|name| folder.path().join(name));
    let [here, there] = [here, there].map(|path| Journal::open(&path).unwrap());
    here.enter(&invitation(), Address::ZERO, b"words").unwrap();
    let [own, other] = [(&here, 1), (&there, 2)].map(|(journal, byte)| {
        let seat = journal.enter(&invitation(), PLAYER, b"words").unwrap().key;
        journal.settle(seat, POSITION, &made(byte)).unwrap();
        seat
    });
    there.settle(other, B256::ZERO, &made(3)).unwrap();
    let keys = vec![(B256::repeat_byte(5), vec![("a.zkey".to_owned(), vec![1, 2])])];
    there.export(&export, &keys).unwrap();
    assert!(there.export(&export, &[]).is_err());

    for _ in 0..2 {
        assert_eq!(here.import(&export).unwrap(), (1, keys.clone()));
    }
    assert_eq!(here.entries().unwrap().len(), 2);
    assert!(here.recall(own, POSITION).unwrap() == Some(made(1)));
    assert!(here.recall(own, B256::ZERO).unwrap() == Some(made(3)));
    assert_eq!(here.secret(own, POSITION, &[2]).unwrap(), Some(made(2).secret));

    fs::write(&export, &fs::read(&export).unwrap()[..9000]).unwrap();
    assert!(here.import(&export).is_err());
}

#[test]
fn a_damaged_export_adds_nothing_and_a_whole_one_still_does() {
    let folder = tempfile::tempdir().unwrap();
    let [export, damaged] = ["export", "damaged"].map(|name| folder.path().join(name));
    let [here, there] = [(); 2].map(|()| Journal::in_memory().unwrap());
    let seat = there.enter(&invitation(), PLAYER, b"words").unwrap().key;
    let made = Move { data: vec![1].into(), secret: b"where the ships are".to_vec() };
    there.settle(seat, POSITION, &made).unwrap();
    there.export(&export, &[]).unwrap();

    let whole = fs::read(&export).unwrap();
    let secret = whole.windows(made.secret.len()).position(|part| part == made.secret).unwrap();
    let flipped = [0, secret, whole.len() - 1].map(|at| {
        let mut file = whole.clone();
        file[at] ^= 1;
        file
    });
    let cut = [1, 33, 32 + 4096].map(|lost| whole[..whole.len() - lost].to_vec());
    for file in flipped.iter().chain(&cut) {
        fs::write(&damaged, file).unwrap();
        let error = format!("{:#}", here.import(&damaged).unwrap_err());
        assert!(error.contains("damaged, or") || error.contains("malformed"), "{error}");
        assert!(here.entries().unwrap().is_empty());
    }
    here.import(&export).unwrap();
    assert!(here.recall(here.entries().unwrap()[0].key, POSITION).unwrap() == Some(made));
}
