//! A journal with rows in every table.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use alloy::primitives::{Address, B256, U256, keccak256};
use fogbound::channel::Message;
use fogbound::files::{KeyFolders, export_journal, open_journal};
use fogbound::game::Move;
use fogbound::{Invitation, Journal, Vault};
use rusqlite::{Connection, params};
use tempfile::TempDir;

use crate::support::{Run, fog_command, invitation};

pub const PLAYER: Address = Address::repeat_byte(1);
pub const POSITION: B256 = B256::repeat_byte(2);
/// The moves of each match, and its messages.
pub const ROUNDS: u8 = 4;

pub fn position(round: u8) -> B256 {
    keccak256([round])
}

pub fn made(byte: u8) -> Move {
    Move { data: keccak256([1, byte]).repeat(6).into(), secret: keccak256([2, byte]).to_vec() }
}

/// One of the messages that could be in a round's place.
pub fn message(round: u8, variant: u8) -> Message {
    let content = keccak256([3, round, variant]);
    let signature = keccak256(content).repeat(3)[..65].try_into().unwrap();
    let epoch = B256::repeat_byte(4);
    Message { epoch, round: round.into(), kind: 1, seat: 0, content: content.into(), signature }
}

pub fn nth_invitation(number: u32) -> Invitation {
    let mut invitation = invitation();
    invitation.terms.sitters[0].nonce = keccak256(number.to_be_bytes());
    invitation
}

pub fn vault(journal: Arc<Journal>) -> Vault {
    Vault::new(KeyFolders { root: PathBuf::new(), games: Vec::new() }, journal)
}

/// All that the journal says of each match.
pub fn contents(journal: &Journal) -> Vec<String> {
    let describe = |entry: &fogbound::Entry| {
        let seat = entry.key;
        let moves: Vec<_> = (0..=ROUNDS)
            .map(|round| {
                let made = journal.recall(seat, position(round))?;
                let secret =
                    made.as_ref().map(|it| journal.secret(seat, position(round), &it.data));
                Ok((made.map(|made| (made.data, made.secret)), secret.transpose()?))
            })
            .collect::<Vec<Result<_, fogbound::JournalError>>>();
        let attachment = journal.seat(entry, 0).map(|seat| seat.attachment);
        let messages = journal.messages(seat, &mut 0);
        let events = journal.checkpoint(seat).map(|events| events.map(keccak256));
        let budget = journal.budget(seat);
        let wait = journal.wait(seat);
        format!("{:?}", (entry, attachment, moves, messages, events, budget, wait))
    };
    journal.entries().unwrap().iter().map(describe).collect()
}

/// A home folder, with a journal in its folder `data`.
pub struct Sample {
    pub home: TempDir,
    pub path: PathBuf,
}

impl Sample {
    pub fn empty() -> Self {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir(home.path().join("data")).unwrap();
        Self { path: home.path().join("data/journal-2.sqlite"), home }
    }

    /// A journal of two matches whose rows have no checks, as those of release 0.1.0 have none.
    pub fn unchecked() -> Self {
        let sample = Self::new(2);
        sample.sql("DROP TABLE checks; DROP TABLE budgets; DROP TABLE charges; VACUUM");
        sample
    }

    /// A journal with so many matches, of which every second one is closed.
    pub fn new(matches: u8) -> Self {
        let sample = Self::empty();
        let journal = Arc::new(sample.open());
        for number in 0..matches {
            let words = format!("words {number}");
            let entry = journal.enter(&nth_invitation(number.into()), PLAYER, words.as_bytes());
            let seat = entry.unwrap().key;
            for round in 0..ROUNDS {
                journal.settle(seat, position(round), &made(number * ROUNDS + round)).unwrap();
            }
            let messages: Vec<_> = (0..ROUNDS).map(|round| message(round, number)).collect();
            assert!(journal.keep(seat, &messages, None).unwrap());
            journal.waiting_since(seat, POSITION, 100).unwrap();
            journal.save_checkpoint(seat, number % 2 == 1, &[number; 5000]).unwrap();

            // Only a driver writes a budget, so these rows get their checks when the journal is opened.
            let row = params![number + 1, U256::from(number).to_be_bytes::<32>()];
            let db = sample.connect();
            db.execute("INSERT INTO budgets VALUES (?, ?, 900)", row).unwrap();
            db.execute("INSERT INTO charges VALUES (?1, 5, 300, ?2, ?2)", row).unwrap();
        }
        vault(journal).pin_powers(verifier_gen::ceremony::Hash([7; 64])).unwrap();
        sample.open();
        sample
    }

    /// Another home, whose journal has these bytes.
    pub fn with_bytes(bytes: &[u8]) -> Self {
        let sample = Self::empty();
        fs::write(&sample.path, bytes).unwrap();
        sample
    }

    pub fn open(&self) -> Journal {
        open_journal(&self.path).unwrap()
    }

    /// A connection that knows nothing of checks, as release 0.1.0 has.
    pub fn connect(&self) -> Connection {
        Connection::open(&self.path).unwrap()
    }

    pub fn sql(&self, statements: &str) {
        self.connect().execute_batch(statements).unwrap();
    }

    pub fn bytes(&self) -> Vec<u8> {
        fs::read(&self.path).unwrap()
    }

    /// The bytes of each copy of the journal that has been set aside.
    pub fn set_aside(&self) -> Vec<Vec<u8>> {
        let files = fs::read_dir(self.path.parent().unwrap()).unwrap().map(|it| it.unwrap().path());
        let copies = files.filter(|path| path.to_str().unwrap().contains("sqlite.before-"));
        copies.map(|path| fs::read(path).unwrap()).collect()
    }

    pub fn export(&self) -> PathBuf {
        let path = self.home.path().join("export");
        export_journal(&self.open(), &path, &[]).unwrap();
        path
    }

    pub fn command(&self, arguments: &str) -> Command {
        fog_command(&format!("--data-dir data {arguments}"), self.home.path())
    }

    pub fn fog(&self, arguments: &str) -> Run {
        run(self.command(arguments))
    }
}

pub fn run(mut command: Command) -> Run {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code(), out, err }
}
