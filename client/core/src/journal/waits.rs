//! How long a seat has been kept waiting in a channel, so that a restart resets no patience and no reserve.

use alloy::primitives::B256;
use rusqlite::{Connection, Result};

use super::database::Journal;
use super::error::JournalError;
use super::rows::{self, Wanted};
use super::seats::SeatKey;
use super::tables::{TallyRecord, WaitRecord};

impl Journal {
    /// The stage at which the seat was last noted to wait, and since when in seconds.
    pub fn wait(&self, seat: SeatKey) -> Result<Option<(B256, i64)>, JournalError> {
        self.read(|db| wait(db, seat))
    }

    /// Notes that the seat has waited at `stage` since a time in seconds, and gives the earliest such
    /// time that any run has noted. It writes only if that is news.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn waiting_since(
        &self,
        seat: SeatKey,
        stage: B256,
        since: i64,
    ) -> Result<i64, JournalError> {
        match self.read(|db| earlier(db, seat, stage, since))? {
            Some(earlier) => Ok(earlier),
            None => self.write(|db| note(db, seat, stage, since)),
        }
    }

    /// The milliseconds that each seat of a match has taken from its reserve in the channel.
    pub(crate) fn tally(&self, seat: SeatKey) -> Result<Vec<u64>, JournalError> {
        let tally = self.read(|db| rows::first_good(db, &Wanted::of(seat.0)))?;
        let used = tally.and_then(|TallyRecord { used }| alloy_rlp::decode_exact(used).ok());
        Ok(used.unwrap_or_default())
    }

    /// Keeps what [`Self::tally`] gives.
    pub(crate) fn save_tally(&self, seat: SeatKey, used: Vec<u64>) -> Result<(), JournalError> {
        let record = TallyRecord { used: alloy_rlp::encode(used).into() };
        self.write(|db| rows::set(db, seat.0, record.clone()))
    }
}

/// Notes a wait unless it is known to have begun earlier, and gives its beginning.
pub(super) fn note(db: &Connection, seat: SeatKey, stage: B256, since: i64) -> Result<i64> {
    if let Some(earlier) = earlier(db, seat, stage, since)? {
        return Ok(earlier);
    }
    rows::set(db, seat.0, WaitRecord { stage, since: since.cast_unsigned() })?;
    Ok(since)
}

/// The noted beginning of a wait at `stage`, if it is no later than `since`.
fn earlier(db: &Connection, seat: SeatKey, stage: B256, since: i64) -> Result<Option<i64>> {
    let noted = wait(db, seat)?.filter(|noted| noted.0 == stage && noted.1 <= since);
    Ok(noted.map(|(_, earlier)| earlier))
}

fn wait(db: &Connection, seat: SeatKey) -> Result<Option<(B256, i64)>> {
    let wait = rows::first_good(db, &Wanted::of(seat.0))?;
    Ok(wait.map(|WaitRecord { stage, since }| (stage, since.cast_signed())))
}
