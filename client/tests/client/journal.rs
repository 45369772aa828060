use std::fs;
use std::path::Path;

use alloy::primitives::aliases::{U40, U96};
use alloy::primitives::{Address, B256, Bytes};
use fogbound::arena::Terms;
use fogbound::game::Move;
use fogbound::{Invitation, Journal};

const PLAYER: Address = Address::repeat_byte(1);
const POSITION: B256 = B256::repeat_byte(2);

fn invitation() -> Invitation {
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
    };
    Invitation { chain_id: u64::MAX, arena: Address::repeat_byte(9), terms, first_block: 10 }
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
    let seat = first.enter("game", &forged, PLAYER).unwrap();
    assert_eq!(second.enter("game", &invitation(), PLAYER).unwrap(), seat);

    assert!(first.recall(seat, POSITION).unwrap().is_none());
    assert!(first.settle(seat, POSITION, &made(1)).unwrap() == made(1));
    assert!(second.settle(seat, POSITION, &made(2)).unwrap() == made(1));

    let other = first.enter("game", &invitation(), Address::ZERO).unwrap();
    assert!(first.recall(other, POSITION).unwrap().is_none());
    drop((first, second));
    assert_eq!(Journal::open(&path).unwrap().matches(PLAYER).unwrap(), [invitation()]);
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
