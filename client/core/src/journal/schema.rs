//! The journal's tables, and the marks that tell its format.

use rusqlite::{Connection, Result, ffi};

use super::error::{JournalError, failure, unless_corrupt};

/// "FOGJ", which tells this file from other SQLite databases.
const APPLICATION_ID: i32 = 0x464f_474a;
/// Inspecting reads the whole file under its lock, so it is left out beyond 256 MB.
const MOST_PAGES_TO_INSPECT: u32 = 1 << 16;
/// The tables that every journal has had.
const FIRST_TABLES: [&str; 7] =
    ["attachments", "seats", "moves", "messages", "waits", "progress", "facts"];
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
    CREATE TABLE IF NOT EXISTS tallies (seat INTEGER PRIMARY KEY REFERENCES seats, used BLOB NOT NULL) STRICT;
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
    CREATE TABLE IF NOT EXISTS notes (
        seat INTEGER NOT NULL REFERENCES seats,
        kind INTEGER NOT NULL,
        content BLOB NOT NULL,
        UNIQUE (seat, kind, content)
    ) STRICT;
    CREATE TABLE IF NOT EXISTS facts (kind INTEGER NOT NULL, hash BLOB NOT NULL, UNIQUE (kind, hash)) STRICT;
    CREATE TABLE IF NOT EXISTS checks (
        id INTEGER PRIMARY KEY,
        summed_id INTEGER NOT NULL,
        seat INTEGER NOT NULL,
        place INTEGER NOT NULL,
        adopted INTEGER NOT NULL,
        sum BLOB NOT NULL,
        copy BLOB NOT NULL
    ) STRICT;
    CREATE INDEX IF NOT EXISTS checks_of_seats ON checks (seat, id, place);";

/// The formats that this release knows. They have the same tables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    /// It holds matches of the first Arena, and the earlier release opens it.
    Earlier = 1,
    Current = 2,
}

/// What a database says of itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    /// It holds nothing yet.
    Empty,
    /// It is a journal in the format with this version.
    Journal(i32),
    Foreign,
}

impl Format {
    pub fn of(db: &Connection) -> Result<Self> {
        let number = |query| db.query_row(query, [], |row| row.get::<_, i32>(0));
        Ok(if number("PRAGMA application_id")? == APPLICATION_ID {
            Self::Journal(number("PRAGMA user_version")?)
        } else if number("SELECT count(*) FROM sqlite_schema")? == 0 {
            Self::Empty
        } else {
            Self::Foreign
        })
    }

    /// Its version. This fails unless it is a journal in a format that this release knows.
    pub fn version(self) -> Result<Version, JournalError> {
        match self {
            Self::Journal(1) => Ok(Version::Earlier),
            Self::Journal(2) => Ok(Version::Current),
            Self::Journal(version) => Err(JournalError::NewerFormat(version)),
            Self::Empty | Self::Foreign => Err(JournalError::ForeignFile),
        }
    }
}

/// Sets up a connection, without touching its file. A seat's damaged row must not block its moves, and
/// a damaged page must be noticed before it is written to.
pub(super) fn configure(db: &Connection) -> Result<()> {
    db.execute_batch("PRAGMA foreign_keys = OFF; PRAGMA cell_size_check = ON")
}

/// Has SQLite read the tables' definitions. If one is damaged, it is told to go on with the others. This
/// fails if a table and its copies are both gone, which would otherwise look like having no rows.
pub(super) fn load(db: &Connection) -> Result<()> {
    const ANY_QUERY: &str = "SELECT 1 FROM sqlite_schema";
    if unless_corrupt(db.prepare(ANY_QUERY))?.is_none() {
        db.execute_batch("PRAGMA writable_schema = ON")?;
    }
    if db.table_exists(None, "checks")? || Format::of(db)?.version().is_err() {
        return Ok(());
    }
    // Running a query makes SQLite notice tables that another process has just made.
    db.prepare(ANY_QUERY)?.exists([])?;
    for table in FIRST_TABLES {
        if !db.table_exists(None, table)? {
            return Err(failure(ffi::SQLITE_CORRUPT, "its list of tables is damaged".to_owned()));
        }
    }
    Ok(())
}

/// Fails if SQLite's own structure is damaged. A write that follows a wrong link between pages could
/// destroy a row and its copy at once.
pub(super) fn inspect(db: &Connection) -> Result<()> {
    if db.query_row("PRAGMA page_count", [], |row| row.get::<_, u32>(0))? > MOST_PAGES_TO_INSPECT {
        return Ok(());
    }
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| {
        Ok(String::from_utf8_lossy(row.get_ref(0)?.as_bytes()?).into_owned())
    })?;
    if verdict == "ok" { Ok(()) } else { Err(failure(ffi::SQLITE_CORRUPT, verdict)) }
}

/// Marks an empty database as a journal, and creates the tables that a journal lacks.
pub(super) fn create(db: &Connection, version: Version) -> Result<()> {
    if Format::of(db)? == Format::Empty {
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
        db.pragma_update(None, "user_version", version as i32)?;
    }
    db.execute_batch(SCHEMA)
}

/// Writes the database's first page without changing what it says.
pub(super) fn touch(db: &Connection) -> Result<()> {
    db.pragma_update(None, "application_id", APPLICATION_ID)
}
