//! What a journal takes from the earlier release's: the names of its matches, and the trust in keys.

use rusqlite::{Connection, Result};

use super::column::Column;
use super::database::Journal;
use super::earlier_match::EarlierMatch;
use super::earlier_store::{EarlierFile, EarlierStore};
use super::error::JournalError;
use super::rows::{self, Wanted};
use super::seats::SeatKey;
use super::tables::{FactRecord, ProgressRecord, SeatRecord};

impl Journal {
    /// Puts the earlier release's journal beside this one, and takes over which keys the player trusts.
    /// Only an import of that release's matches ever writes to the file.
    pub fn with_earlier(mut self, file: impl EarlierFile + 'static) -> Self {
        self.earlier = EarlierStore::new(Box::new(file));
        // Neither file may keep a running match from going on. The next opening tries again.
        _ = self.take_over_facts();
        self
    }

    /// The matches of the first Arena, oldest first.
    pub fn earlier_matches(&self) -> Result<Vec<EarlierMatch>, JournalError> {
        let Some(store) = self.earlier.existing()? else { return Ok(Vec::new()) };
        Ok(store.read(listing)?.into_iter().filter_map(|(_, found)| found).collect())
    }

    fn take_over_facts(&self) -> Result<(), JournalError> {
        let Some(store) = self.earlier.existing()? else { return Ok(()) };
        let all_facts = |db: &Connection| rows::good::<FactRecord>(db, &Wanted::default());
        let known = self.read(all_facts)?;
        let mut facts = store.read(all_facts)?;
        facts.retain(|fact| !known.contains(fact));
        if facts.is_empty() {
            return Ok(());
        }
        self.write(|db| facts.iter().try_for_each(|fact| rows::ensure(db, 0, fact.clone())))
    }
}

/// Each seat of a journal of format 1, with its match unless the row is lost.
pub(super) fn listing(db: &Connection) -> Result<Vec<(SeatKey, Option<EarlierMatch>)>> {
    // Release 0.1.0 closes a match in the table alone, and leaves any check as it was.
    let wanted = Wanted { key: Some(vec![true.value()]), ..Wanted::default() };
    let closed = rows::search::<ProgressRecord>(db, &wanted)?.in_table;
    let seats = rows::read::<SeatRecord>(db, &Wanted::default())?.into_iter().map(|row| {
        let found = row.record().and_then(|seat| EarlierMatch::new(&seat.invitation, seat.player));
        let closed = closed.contains(&row.id);
        (SeatKey(row.id), found.map(|found| EarlierMatch { closed, ..found }))
    });
    Ok(seats.collect())
}
