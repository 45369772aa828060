//! The file in which a relay's events outlast it: SQLite, with one row for each event, oldest first.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use nostr::{Event, JsonUtil};
use rusqlite::{Connection, ErrorCode, Row};

use super::stored::Stored;

/// "FOGR".
const APPLICATION_ID: i32 = 0x464F_4752;
const VERSION: i32 = 1;
/// The bytes that are freed on a full disk besides the event's own, since SQLite reuses only whole pages.
const SPARE_ROOM: usize = 16 << 10;
/// How many rows in a row may be unreadable before a salvage gives up.
const LONGEST_GAP: usize = 20_000;

/// Why the file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum DatabaseError {
    #[error("it is damaged")]
    Damaged,
    #[error("it is not a relay's database")]
    Foreign,
    #[error("it has format {0}, and this release reads {VERSION}")]
    OtherVersion(i32),
    #[error("another relay is using it")]
    InUse,
    #[error(transparent)]
    Sqlite(rusqlite::Error),
    #[error(transparent)]
    File(#[from] io::Error),
}

impl From<rusqlite::Error> for DatabaseError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged,
            Some(ErrorCode::DatabaseBusy) => Self::InUse,
            _ => Self::Sqlite(error),
        }
    }
}

/// What a write has achieved.
#[derive(Debug, PartialEq, Eq)]
pub enum Written {
    All,
    /// The disk is full, so only the first event was written, in the place of the oldest.
    OnlyFirst,
}

/// An open file, which no other process can use meanwhile.
pub struct Database {
    connection: Connection,
    /// Each row's number and footprint, oldest first.
    rows: VecDeque<(i64, usize)>,
    /// The sum of those footprints.
    bytes: usize,
    capacity: usize,
}

impl Database {
    /// Opens or creates the file. Gives its newest events that fit `capacity`, oldest first, and deletes the rest.
    pub fn open(path: &Path, capacity: usize) -> Result<(Self, Vec<Stored>), DatabaseError> {
        let connection = Connection::open(path)?;
        prepare(&connection)?;
        let mut database = Self { connection, rows: VecDeque::new(), bytes: 0, capacity };
        let events = database.load()?;
        // On a full disk this fails, and the next write does it.
        let oldest = database.rows.front().map_or(i64::MAX, |(number, _)| *number);
        _ = database.connection.execute("DELETE FROM events WHERE number < ?1", [oldest]);
        Ok((database, events))
    }

    fn load(&mut self) -> Result<Vec<Stored>, DatabaseError> {
        let query = "SELECT number, json FROM events ORDER BY number DESC";
        let mut statement = self.connection.prepare(query).map_err(|_| DatabaseError::Damaged)?;
        let mut rows = statement.query([])?;
        let mut events = Vec::new();
        while let Some(row) = rows.next()? {
            let stored = event_in(row).ok_or(DatabaseError::Damaged)?;
            if self.bytes + stored.footprint > self.capacity {
                break;
            }
            self.bytes += stored.footprint;
            self.rows.push_front((row.get(0)?, stored.footprint));
            events.push(stored);
        }
        events.reverse();
        Ok(events)
    }

    /// Adds one or more events. The oldest make way, once the capacity is reached or the disk is full.
    pub fn append(&mut self, events: &[Stored]) -> Result<Written, DatabaseError> {
        match self.write(events, self.capacity) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DiskFull) => {
                self.write(&events[..1], self.bytes.saturating_sub(SPARE_ROOM))?;
                Ok(Written::OnlyFirst)
            }
            outcome => Ok(outcome.map(|()| Written::All)?),
        }
    }

    /// Adds events and deletes as many old ones as `room` requires. If either fails, neither happens.
    fn write(&mut self, events: &[Stored], room: usize) -> rusqlite::Result<()> {
        let mut bytes = self.bytes + events.iter().map(|stored| stored.footprint).sum::<usize>();
        let mut dropped = 0;
        while bytes > room && dropped < self.rows.len() {
            bytes -= self.rows[dropped].1;
            dropped += 1;
        }
        let oldest = self.rows.get(dropped).map_or(i64::MAX, |(number, _)| *number);

        let transaction = self.connection.transaction()?;
        transaction.execute("DELETE FROM events WHERE number < ?1", [oldest])?;
        let mut added = Vec::new();
        for stored in events {
            transaction
                .execute("INSERT INTO events (json) VALUES (?1)", [stored.event.as_json()])?;
            added.push((transaction.last_insert_rowid(), stored.footprint));
        }
        transaction.commit()?;

        self.rows.drain(..dropped);
        self.rows.extend(added);
        self.bytes = bytes;
        Ok(())
    }
}

/// Locks the file, and makes sure that it is ours and sound. An empty one gets its table.
fn prepare(connection: &Connection) -> Result<(), DatabaseError> {
    connection.busy_timeout(Duration::ZERO)?;
    connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    // With this SQLite reads the header of a file that is cut short, so that a stranger's is left alone.
    connection.pragma_update(None, "writable_schema", true)?;
    let number = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (number("application_id")?, number("user_version")?, number("schema_version")?) {
        (APPLICATION_ID, VERSION, _) => {}
        (APPLICATION_ID, version, _) => return Err(DatabaseError::OtherVersion(version)),
        (0, 0, 0) => connection.execute_batch(&format!(
            "BEGIN;
             PRAGMA application_id = {APPLICATION_ID};
             PRAGMA user_version = {VERSION};
             CREATE TABLE events (number INTEGER PRIMARY KEY, json TEXT NOT NULL);
             COMMIT;"
        ))?,
        _ => return Err(DatabaseError::Foreign),
    }
    connection.pragma_update(None, "writable_schema", "RESET")?;
    let verdict: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(DatabaseError::Damaged);
    }
    // A commit then waits for no disk. A power cut can undo the last ones, which clients send again.
    connection.pragma_update(None, "journal_mode", "WAL")?;
    connection.pragma_update(None, "synchronous", "NORMAL")?;
    Ok(())
}

/// The event in a row, if that is intact.
fn event_in(row: &Row) -> Option<Stored> {
    let json = row.get_ref(1).ok()?.as_str().ok()?;
    let event = Event::from_json(json).ok().filter(Event::verify_id)?;
    Some(Stored::new(event, json.len()))
}

/// The events that can still be read from a damaged file, oldest first.
pub fn salvage(path: &Path) -> Vec<Stored> {
    let mut events = Vec::new();
    let Ok(connection) = Connection::open(path) else { return events };
    _ = connection.pragma_update(None, "locking_mode", "EXCLUSIVE");
    _ = connection.pragma_update(None, "writable_schema", true);
    let query = "SELECT number, json FROM events WHERE number >= ?1 ORDER BY number";
    let Ok(mut statement) = connection.prepare(query) else { return events };

    // A scan stops at a damaged page. The next one starts further on, until it is past that page.
    let mut next = 0i64;
    let mut gap = 0;
    while gap < LONGEST_GAP {
        let Ok(mut rows) = statement.query([next]) else { break };
        loop {
            let row = match rows.next() {
                Ok(Some(row)) => row,
                Ok(None) => return events,
                Err(_) => break,
            };
            if let Ok(number) = row.get::<_, i64>(0)
                && number >= next
            {
                next = number.saturating_add(1);
                gap = 0;
                events.extend(event_in(row));
            }
        }
        // With no row read yet, the first one's number is unknown and may be large.
        next = next.saturating_add(if events.is_empty() { 1 + next / 256 } else { 1 });
        gap += 1;
    }
    events
}

/// Renames a damaged file, in place of any that was set aside before. Gives its new path.
pub fn set_aside(path: &Path) -> Result<PathBuf, DatabaseError> {
    let with_ending = |ending: &str| {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        PathBuf::from(name)
    };
    fs::rename(path, with_ending(".damaged"))?;
    // SQLite leaves its log behind only if it could not fold that into the file.
    _ = fs::rename(with_ending("-wal"), with_ending(".damaged-wal"));
    Ok(with_ending(".damaged"))
}

#[cfg(test)]
mod tests {
    use nostr::{EventBuilder, Keys};

    use super::*;

    #[test]
    fn on_a_full_disk_the_oldest_events_make_way_for_the_newest() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("events");
        let (mut database, _) = Database::open(&path, usize::MAX).unwrap();
        // At this limit SQLite reports what it does on a full disk.
        database.connection.pragma_update(None, "max_page_count", 30).unwrap();
        let keys = Keys::generate();
        let mut outcomes = Vec::new();
        for number in 0..100 {
            let event = EventBuilder::text_note(format!("{number:3000}")).sign_with_keys(&keys);
            outcomes.push(database.append(&[Stored::new(event.unwrap(), 3400)]).unwrap());
        }
        assert!(outcomes.contains(&Written::OnlyFirst));
        drop(database);

        let (_, events) = Database::open(&path, usize::MAX).unwrap();
        let kept: Vec<usize> =
            events.iter().map(|stored| stored.event.content.trim().parse().unwrap()).collect();
        assert!(kept.len() >= 20, "{kept:?}");
        assert_eq!(kept, (100 - kept.len()..100).collect::<Vec<_>>());
    }
}
