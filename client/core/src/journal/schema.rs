//! The journal's tables, and the marks that tell its format.

use rusqlite::{Connection, TransactionBehavior};

use super::error::JournalError;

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

/// Marks an empty database as a journal, and creates the tables that a journal lacks.
pub(super) fn prepare(connection: &mut Connection) -> Result<(), JournalError> {
    let setup = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if number(&setup, "SELECT count(*) FROM sqlite_schema")? == 0 {
        setup.pragma_update(None, "application_id", APPLICATION_ID)?;
        setup.pragma_update(None, "user_version", FORMAT_VERSION)?;
    }
    check_format(&setup)?;
    setup.execute_batch(SCHEMA)?;
    Ok(setup.commit()?)
}

/// Writes the format's version, which SQLite does even if it is there already.
pub(super) fn mark(connection: &Connection) -> rusqlite::Result<()> {
    connection.pragma_update(None, "user_version", FORMAT_VERSION)
}

/// Fails unless the database is a journal in a format that this release knows.
pub(super) fn check_format(connection: &Connection) -> Result<(), JournalError> {
    if number(connection, "PRAGMA application_id")? != APPLICATION_ID {
        return Err(JournalError::ForeignFile);
    }
    match number(connection, "PRAGMA user_version")? {
        FORMAT_VERSION => Ok(()),
        version => Err(JournalError::NewerFormat(version)),
    }
}

fn number(connection: &Connection, query: &str) -> rusqlite::Result<i32> {
    connection.query_row(query, [], |row| row.get(0))
}
