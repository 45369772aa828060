//! The matches that a journal knows, and how far each has been followed.

use alloy::primitives::{Address, B256, keccak256};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, params};

use super::database::Journal;
use super::error::{Damage, JournalError};
use crate::game::Seat;
use crate::invitation::Invitation;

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

/// The name of one player's part in one match, within a journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SeatKey(pub(super) i64);

impl FromSql for Invitation {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map_err(FromSqlError::other)
    }
}

impl Journal {
    /// Notes that `player` is about to take a seat. It may be told so again.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn enter(
        &self,
        invitation: &Invitation,
        player: Address,
        attachment: &[u8],
    ) -> Result<Entry, JournalError> {
        // One row that cannot be read back would hide every match.
        let text = invitation.to_string();
        text.parse::<Invitation>().map_err(JournalError::Unstorable)?;
        let connection = self.connection();
        let enter = || {
            let key = insert_seat(&connection, invitation, player, attachment)?;
            // The context covers all but the first block, which a forged invitation could set too high.
            connection.execute(
                "UPDATE seats SET first_block = ?2, invitation = ?3 WHERE id = ?1 AND first_block > ?2",
                params![key.0, first_block(invitation)?, text],
            )?;
            let query = "SELECT invitation FROM seats WHERE id = ?";
            let invitation = connection.query_one(query, [key.0], |row| row.get(0))?;
            Ok(Entry { key, invitation, player, closed: false })
        };
        enter().map_err(JournalError::Write)
    }

    /// Every player's matches, oldest first.
    pub fn entries(&self) -> Result<Vec<Entry>, JournalError> {
        entries_of(&self.connection()).map_err(JournalError::Read)
    }

    /// What the journal has lost.
    pub fn damaged(&self) -> Result<Vec<Damage>, JournalError> {
        let connection = self.connection();
        let read = || {
            let mut query = connection.prepare("SELECT invitation FROM seats")?;
            let lost =
                query.query_map([], |row| row.get::<_, Invitation>(0))?.filter(Result::is_err);
            Ok(lost.map(|_| Damage { id: None, part: "an invitation" }).collect())
        };
        read().map_err(JournalError::Read)
    }

    /// The matches on one chain, of one player or of all, oldest first.
    pub fn entries_on(
        &self,
        chain_id: u64,
        player: Option<Address>,
    ) -> Result<Vec<Entry>, JournalError> {
        let mut entries = self.entries()?;
        entries.retain(|entry| {
            entry.invitation.chain_id == chain_id
                && player.is_none_or(|player| player == entry.player)
        });
        Ok(entries)
    }

    /// What a game's player is told of its place in a match.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn seat(&self, entry: &Entry, number: u8) -> Result<Seat, JournalError> {
        let attachment =
            attachment_of(&self.connection(), entry.key).map_err(JournalError::Read)?;
        let terms = &entry.invitation.terms;
        Ok(Seat {
            number,
            seats: terms.seats,
            context: entry.invitation.context(),
            config: terms.config.clone(),
            attachment: attachment.into(),
        })
    }

    /// The events of a match, as its follower last left them.
    pub(crate) fn checkpoint(&self, seat: SeatKey) -> Result<Option<Vec<u8>>, JournalError> {
        let query = "SELECT events FROM progress WHERE seat = ?";
        let events = self.connection().query_one(query, [seat.0], |row| row.get(0));
        events.optional().map_err(JournalError::Read)
    }

    /// Keeps the events of a match, and whether it is closed.
    pub(crate) fn save_checkpoint(
        &self,
        seat: SeatKey,
        closed: bool,
        events: &[u8],
    ) -> Result<(), JournalError> {
        let statement = "INSERT OR REPLACE INTO progress VALUES (?, ?, ?)";
        let written = self.connection().execute(statement, params![seat.0, closed, events]);
        written.map(drop).map_err(JournalError::Write)
    }
}

fn first_block(invitation: &Invitation) -> rusqlite::Result<i64> {
    i64::try_from(invitation.first_block)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

/// Adds a seat unless it is there, and gives its key.
pub(super) fn insert_seat(
    connection: &Connection,
    invitation: &Invitation,
    player: Address,
    attachment: &[u8],
) -> rusqlite::Result<SeatKey> {
    let context = invitation.context();
    let first_block = first_block(invitation)?;
    let hash = keccak256(attachment);
    connection
        .execute("INSERT OR IGNORE INTO attachments VALUES (?, ?)", params![hash.0, attachment])?;
    connection.execute(
        "INSERT OR IGNORE INTO seats VALUES (NULL, ?, ?, ?, ?, ?)",
        params![context.0, player.as_slice(), first_block, invitation.to_string(), hash.0],
    )?;
    find_seat(connection, context, player)
}

pub(super) fn find_seat(
    connection: &Connection,
    context: B256,
    player: Address,
) -> rusqlite::Result<SeatKey> {
    let query = "SELECT id FROM seats WHERE context = ? AND player = ?";
    connection
        .query_one(query, params![context.0, player.as_slice()], |row| row.get(0).map(SeatKey))
}

pub(super) fn attachment_of(connection: &Connection, seat: SeatKey) -> rusqlite::Result<Vec<u8>> {
    let query = "SELECT contents FROM seats JOIN attachments ON attachment = hash WHERE id = ?";
    connection.query_one(query, [seat.0], |row| row.get(0))
}

pub(super) fn entries_of(connection: &Connection) -> rusqlite::Result<Vec<Entry>> {
    let mut query = connection.prepare(
        "SELECT id, invitation, player, coalesce(closed, 0)
         FROM seats LEFT JOIN progress ON seat = id ORDER BY id",
    )?;
    let entries = query.query_map([], |row| {
        let (id, invitation, player, closed): (i64, Invitation, [u8; 20], bool) = row.try_into()?;
        Ok(Entry { key: SeatKey(id), invitation, player: player.into(), closed })
    })?;
    entries.collect()
}

/// Adds how far another journal has followed a match, unless this one has followed it too.
pub(super) fn import_checkpoint(
    source: &Connection,
    theirs: SeatKey,
    target: &Connection,
    ours: SeatKey,
) -> rusqlite::Result<()> {
    let query = "SELECT closed, events FROM progress WHERE seat = ?";
    let progress = source.query_one(query, [theirs.0], |row| <(bool, Vec<u8>)>::try_from(row));
    if let Some((closed, events)) = progress.optional()? {
        target.execute(
            "INSERT OR IGNORE INTO progress VALUES (?, ?, ?)",
            params![ours.0, closed, events],
        )?;
    }
    Ok(())
}
