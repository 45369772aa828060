//! What a player must not lose.

mod budgets;
mod messages;
mod tracker;
mod transfer;

use std::fs::{DirBuilder, File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use alloy::primitives::{Address, B256, keccak256};
use anyhow::{Context, Result, ensure};
pub(crate) use budgets::SeatLedger;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
pub use tracker::Tracker;
pub use transfer::KeyFiles;

use crate::Invitation;
use crate::game::{Move, Seat};
use crate::text::FOG;

/// "FOGJ", which tells this file from other SQLite databases.
const APPLICATION_ID: i32 = 0x464f_474a;
const FORMAT_VERSION: i32 = 1;
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS attachments (hash BLOB PRIMARY KEY, contents BLOB NOT NULL) STRICT;
    CREATE TABLE IF NOT EXISTS seats (
        id INTEGER PRIMARY KEY,
        context BLOB NOT NULL,
        player BLOB NOT NULL,
        first_block INTEGER NOT NULL,
        invitation TEXT NOT NULL,
        attachment BLOB NOT NULL REFERENCES attachments,
        UNIQUE (context, player)
    ) STRICT;
    CREATE TABLE IF NOT EXISTS moves (
        seat INTEGER NOT NULL REFERENCES seats,
        position BLOB NOT NULL,
        data BLOB NOT NULL,
        secret BLOB NOT NULL,
        UNIQUE (seat, position, data)
    ) STRICT;
    CREATE TABLE IF NOT EXISTS messages (
        id INTEGER PRIMARY KEY,
        seat INTEGER NOT NULL REFERENCES seats,
        epoch BLOB NOT NULL,
        round INTEGER NOT NULL,
        kind INTEGER NOT NULL,
        sender INTEGER NOT NULL,
        content BLOB NOT NULL,
        signature BLOB NOT NULL,
        UNIQUE (seat, epoch, round, kind, sender)
    ) STRICT;
    CREATE INDEX IF NOT EXISTS messages_in_order ON messages (seat, id);
    CREATE TABLE IF NOT EXISTS waits (
        seat INTEGER PRIMARY KEY REFERENCES seats,
        stage BLOB NOT NULL,
        since INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE IF NOT EXISTS progress (
        seat INTEGER PRIMARY KEY REFERENCES seats,
        closed INTEGER NOT NULL,
        events BLOB NOT NULL
    ) STRICT;
    CREATE TABLE IF NOT EXISTS budgets (
        seat INTEGER PRIMARY KEY REFERENCES seats,
        wei BLOB NOT NULL,
        gas INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE IF NOT EXISTS charges (
        seat INTEGER NOT NULL REFERENCES seats,
        nonce INTEGER NOT NULL,
        gas INTEGER NOT NULL,
        wei BLOB NOT NULL,
        unseen BLOB NOT NULL,
        PRIMARY KEY (seat, nonce)
    ) STRICT;
    CREATE TABLE IF NOT EXISTS facts (kind INTEGER NOT NULL, hash BLOB NOT NULL, UNIQUE (kind, hash)) STRICT;";

/// What a noted hash stands for. The numbers are part of the format.
#[derive(Clone, Copy)]
pub(crate) enum Fact {
    Contribution = 1,
    PinnedKeys = 2,
    PinnedPowers = 3,
    Admitted = 5,
    /// Kind 4 stood for a check that let a forgeable key pass. Its rows are ignored.
    Verified = 6,
}

/// A match that a player has entered, or was about to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its name within the journal.
    pub key: SeatKey,
    /// The match.
    pub invitation: Invitation,
    /// The account that plays it.
    pub player: Address,
    /// Whether it is over for this player, beyond the reach of a reorg.
    pub closed: bool,
}

/// Names one player's part in one match, within a journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeatKey(i64);

/// A player's matches, moves and secrets. Every write is on disk when its call returns, and
/// no move is ever overwritten: a reorg can bring back any earlier position.
pub struct Journal {
    connection: Mutex<Connection>,
    path: Option<PathBuf>,
}

impl Journal {
    /// Opens the journal at `path`, or creates it, readable by its owner alone.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            create_private(path)?;
            Self::prepare(Connection::open(path)?, Some(path.to_owned()))
        };
        open().with_context(|| format!("cannot open the journal {}", path.display()))
    }

    /// A journal that ends with the process, for a chain that does too.
    pub fn in_memory() -> Result<Self> {
        Self::prepare(Connection::open_in_memory()?, None)
    }

    fn prepare(mut connection: Connection, path: Option<PathBuf>) -> Result<Self> {
        connection.busy_timeout(Duration::from_secs(10))?;
        // With a rollback journal, only EXTRA makes a commit survive a power cut.
        connection.pragma_update(None, "synchronous", "EXTRA")?;
        let setup = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if number(&setup, "SELECT count(*) FROM sqlite_schema")? == 0 {
            setup.pragma_update(None, "application_id", APPLICATION_ID)?;
            setup.pragma_update(None, "user_version", FORMAT_VERSION)?;
        }
        check_format(&setup)?;
        setup.execute_batch(SCHEMA)?;
        setup.commit()?;
        Ok(Self { connection: Mutex::new(connection), path })
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that `player` is about to take a seat. It may be told so again.
    pub fn enter(
        &self,
        invitation: &Invitation,
        player: Address,
        attachment: &[u8],
    ) -> Result<Entry> {
        let connection = self.connection();
        let enter = || {
            let key = insert_seat(&connection, invitation, player, attachment)?;
            // The context covers all but the first block, which a forged invitation could set too high.
            connection.execute(
                "UPDATE seats SET first_block = ?2, invitation = ?3 WHERE id = ?1 AND first_block > ?2",
                params![key.0, i64::try_from(invitation.first_block)?, invitation.to_string()],
            )?;
            let query = "SELECT invitation FROM seats WHERE id = ?";
            let invitation =
                connection.query_one(query, [key.0], |row| row.get::<_, String>(0))?.parse()?;
            anyhow::Ok(Entry { key, invitation, player, closed: false })
        };
        enter().context("cannot write to the journal")
    }

    /// Every player's matches, oldest first.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        entries_of(&self.connection()).context("cannot read the journal")
    }

    /// What a game's player is told of its place in a match.
    pub fn seat(&self, entry: &Entry, number: u8) -> Result<Seat> {
        let attachment =
            attachment_of(&self.connection(), entry.key).context("cannot read the journal")?.into();
        let (terms, context) = (&entry.invitation.terms, entry.invitation.context());
        Ok(Seat { number, seats: terms.seats, context, config: terms.config.clone(), attachment })
    }

    /// The move that this seat has settled on for `position`.
    pub fn recall(&self, seat: SeatKey, position: B256) -> Result<Option<Move>> {
        let found = self.connection().query_one(
            "SELECT data, secret FROM moves WHERE seat = ? AND position = ? ORDER BY rowid LIMIT 1",
            params![seat.0, position.as_slice()],
            |row| Ok(Move { data: row.get::<_, Vec<u8>>(0)?.into(), secret: row.get(1)? }),
        );
        found.optional().context("cannot read the journal")
    }

    /// The secret of a move. An import can have brought a second move for one position.
    pub fn secret(&self, seat: SeatKey, position: B256, data: &[u8]) -> Result<Option<Vec<u8>>> {
        let found = self.connection().query_one(
            "SELECT secret FROM moves WHERE seat = ? AND position = ? AND data = ?",
            params![seat.0, position.as_slice(), data],
            |row| row.get(0),
        );
        found.optional().context("cannot read the journal")
    }

    /// Settles on a move for `position`, and returns the one to send. That is an earlier one if
    /// there is any, even another process's.
    pub fn settle(&self, seat: SeatKey, position: B256, proposed: &Move) -> Result<Move> {
        let written = self.connection().execute(
            "INSERT INTO moves SELECT ?1, ?2, ?3, ?4
             WHERE NOT EXISTS (SELECT 1 FROM moves WHERE seat = ?1 AND position = ?2)",
            params![seat.0, position.as_slice(), &proposed.data[..], proposed.secret],
        );
        written.context("cannot write to the journal")?;
        self.recall(seat, position)?.context("the journal lost a move")
    }

    /// While the result is held, other processes wait before they send from `account`, so that
    /// they do not outbid each other for one nonce. That only saves gas, so a process that hangs
    /// holds up the others for no longer than their `patience`.
    pub(crate) fn turn_to_send(&self, account: Address, patience: Duration) -> Option<File> {
        let lock =
            File::create(self.path.as_ref()?.with_extension(format!("{account:x}.lock"))).ok()?;
        let started = Instant::now();
        while matches!(lock.try_lock(), Err(TryLockError::WouldBlock))
            && started.elapsed() < patience
        {
            thread::sleep(Duration::from_millis(20));
        }
        Some(lock)
    }

    pub(crate) fn note(&self, kind: Fact, hash: &[u8]) -> Result<()> {
        let written = self
            .connection()
            .execute("INSERT OR IGNORE INTO facts VALUES (?, ?)", params![kind as u8, hash]);
        written.map(drop).context("cannot write to the journal")
    }

    /// Oldest first.
    pub(crate) fn facts(&self, kind: Fact) -> Result<Vec<Vec<u8>>> {
        let connection = self.connection();
        let mut query =
            connection.prepare("SELECT hash FROM facts WHERE kind = ? ORDER BY rowid")?;
        Ok(query.query_map([kind as u8], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn knows(&self, kind: Fact, hash: &[u8]) -> Result<bool> {
        Ok(self.facts(kind)?.iter().any(|known| known == hash))
    }
}

fn number(connection: &Connection, query: &str) -> Result<i32> {
    Ok(connection.query_row(query, [], |row| row.get(0))?)
}

fn check_format(connection: &Connection) -> Result<()> {
    let ours = number(connection, "PRAGMA application_id")? == APPLICATION_ID;
    ensure!(ours, "it is another program's file");
    let version = number(connection, "PRAGMA user_version")?;
    ensure!(version == FORMAT_VERSION, "its format is version {version}: upgrade {FOG} to open it");
    Ok(())
}

fn insert_seat(
    connection: &Connection,
    invitation: &Invitation,
    player: Address,
    attachment: &[u8],
) -> Result<SeatKey> {
    // One row that cannot be read back would hide every match.
    invitation.to_string().parse::<Invitation>()?;
    let (context, first_block) = (invitation.context(), i64::try_from(invitation.first_block)?);
    let hash = keccak256(attachment);
    connection
        .execute("INSERT OR IGNORE INTO attachments VALUES (?, ?)", params![hash.0, attachment])?;
    connection.execute(
        "INSERT OR IGNORE INTO seats VALUES (NULL, ?, ?, ?, ?, ?)",
        params![context.0, player.as_slice(), first_block, invitation.to_string(), hash.0],
    )?;
    Ok(find_seat(connection, context, player)?)
}

fn find_seat(connection: &Connection, context: B256, player: Address) -> rusqlite::Result<SeatKey> {
    let query = "SELECT id FROM seats WHERE context = ? AND player = ?";
    connection
        .query_one(query, params![context.0, player.as_slice()], |row| row.get(0).map(SeatKey))
}

fn attachment_of(connection: &Connection, seat: SeatKey) -> Result<Vec<u8>> {
    let query = "SELECT contents FROM seats JOIN attachments ON attachment = hash WHERE id = ?";
    Ok(connection.query_one(query, [seat.0], |row| row.get(0))?)
}

fn entries_of(connection: &Connection) -> Result<Vec<Entry>> {
    let mut query = connection.prepare(
        "SELECT id, invitation, player, coalesce(closed, 0)
         FROM seats LEFT JOIN progress ON seat = id ORDER BY id",
    )?;
    let entries = query.query_and_then([], |row| {
        let (id, invitation, player, closed): (i64, String, [u8; 20], bool) = row.try_into()?;
        Ok(Entry {
            key: SeatKey(id),
            invitation: invitation.parse()?,
            player: player.into(),
            closed,
        })
    })?;
    entries.collect()
}

/// SQLite gives its side files the permissions of the main one. Outside Unix, the user's data
/// folder is private already.
fn create_private(path: &Path) -> Result<()> {
    let (mut folder, mut file) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folder.mode(0o700);
        file.mode(0o600);
    }
    folder.recursive(true).create(path.parent().context("its path has no folder")?)?;
    // Opening and closing a file that SQLite has open in this process would drop SQLite's locks.
    match file.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => return Err(error.into()),
        _ => {}
    }
    // A journal restored from a backup may have lost its permissions.
    #[cfg(unix)]
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    Ok(())
}
