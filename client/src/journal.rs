use std::fs::{DirBuilder, OpenOptions};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use alloy::primitives::{Address, B256};
use alloy::sol_types::SolValue;
use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};

use crate::Invitation;
use crate::arena::Terms;
use crate::game::Move;

/// "FOGJ", which tells this file from other SQLite databases.
const APPLICATION_ID: i32 = 0x464f_474a;
const FORMAT_VERSION: i32 = 1;
const SCHEMA: &str = "
    CREATE TABLE seats (
        id INTEGER PRIMARY KEY,
        chain_id TEXT NOT NULL,
        arena BLOB NOT NULL,
        match_id BLOB NOT NULL,
        player BLOB NOT NULL,
        game TEXT NOT NULL,
        terms BLOB NOT NULL,
        first_block INTEGER NOT NULL,
        UNIQUE (chain_id, arena, match_id, player)
    ) STRICT;
    CREATE TABLE moves (
        seat INTEGER NOT NULL REFERENCES seats,
        position BLOB NOT NULL,
        data BLOB NOT NULL,
        secret BLOB NOT NULL,
        PRIMARY KEY (seat, position)
    ) STRICT;";

/// Names one player's part in one match, within a journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeatKey(i64);

/// A player's matches, moves and secrets. Every write is on disk when its call returns, and
/// nothing is ever overwritten: a reorg can bring back any earlier position.
pub struct Journal(Mutex<Connection>);

impl Journal {
    /// Opens the journal at `path`, or creates it, readable by its owner alone.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            create_private(path)?;
            Self::prepare(Connection::open(path)?)
        };
        open().with_context(|| format!("cannot open the journal {}", path.display()))
    }

    /// A journal that ends with the process, for a chain that does too.
    pub fn in_memory() -> Result<Self> {
        Self::prepare(Connection::open_in_memory()?)
    }

    fn prepare(mut connection: Connection) -> Result<Self> {
        connection.busy_timeout(Duration::from_secs(10))?;
        // With a rollback journal, only EXTRA makes a commit survive a power cut.
        connection.pragma_update(None, "synchronous", "EXTRA")?;
        let setup = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let number = |query: &str| setup.query_row(query, [], |row| row.get::<_, i32>(0));
        if number("SELECT count(*) FROM sqlite_schema")? == 0 {
            setup.execute_batch(SCHEMA)?;
            setup.pragma_update(None, "application_id", APPLICATION_ID)?;
            setup.pragma_update(None, "user_version", FORMAT_VERSION)?;
        }
        ensure!(number("PRAGMA application_id")? == APPLICATION_ID, "it is another program's file");
        let version = number("PRAGMA user_version")?;
        ensure!(
            version == FORMAT_VERSION,
            "its format is version {version}: upgrade fog to open it"
        );
        setup.commit()?;
        Ok(Self(Mutex::new(connection)))
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that `player` is about to take a seat. It may be told so again.
    pub fn enter(&self, game: &str, invitation: &Invitation, player: Address) -> Result<SeatKey> {
        let Invitation { chain_id, arena, terms, first_block } = invitation;
        // The match's id covers all but the first block, which a forged invitation could set too high.
        let id = self.connection().query_one(
            "INSERT INTO seats (chain_id, arena, match_id, player, game, terms, first_block)
             VALUES (?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET first_block = min(first_block, excluded.first_block)
             RETURNING id",
            params![
                chain_id.to_string(),
                arena.as_slice(),
                terms.id().as_slice(),
                player.as_slice(),
                game,
                terms.abi_encode(),
                i64::try_from(*first_block)?,
            ],
            |row| row.get(0),
        );
        Ok(SeatKey(id.context("cannot write to the journal")?))
    }

    /// The matches that `player` has entered, oldest first.
    pub fn matches(&self, player: Address) -> Result<Vec<Invitation>> {
        let connection = self.connection();
        let mut query = connection.prepare(
            "SELECT chain_id, arena, terms, first_block FROM seats WHERE player = ? ORDER BY id",
        )?;
        let rows = query.query_and_then([player.as_slice()], |row| {
            Ok(Invitation {
                chain_id: row.get::<_, String>(0)?.parse()?,
                arena: row.get::<_, [u8; 20]>(1)?.into(),
                terms: Terms::abi_decode(&row.get::<_, Vec<u8>>(2)?)?,
                first_block: row.get::<_, i64>(3)?.try_into()?,
            })
        })?;
        rows.collect()
    }

    /// The move that this seat has settled on for `position`.
    pub fn recall(&self, seat: SeatKey, position: B256) -> Result<Option<Move>> {
        let found = self.connection().query_one(
            "SELECT data, secret FROM moves WHERE seat = ? AND position = ?",
            params![seat.0, position.as_slice()],
            |row| Ok(Move { data: row.get::<_, Vec<u8>>(0)?.into(), secret: row.get(1)? }),
        );
        found.optional().context("cannot read the journal")
    }

    /// Settles on a move for `position`, and returns the one to send. That is an earlier one if
    /// there is any, even another process's.
    pub fn settle(&self, seat: SeatKey, position: B256, proposed: &Move) -> Result<Move> {
        let written = self.connection().execute(
            "INSERT INTO moves VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
            params![seat.0, position.as_slice(), &proposed.data[..], proposed.secret],
        );
        written.context("cannot write to the journal")?;
        self.recall(seat, position)?.context("the journal lost a move")
    }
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
