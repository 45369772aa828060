//! Notices matches that were closed on the word of another chain.
//!
//! A fork has the id of the chain that it copies, and a match can end there while it goes on here. The
//! journal keeps the block at which each match was closed, and that block is on one chain only.

use std::sync::Arc;

use alloy::primitives::Address;
use futures_util::future::try_join_all;

use super::tracking::Tracker;
use crate::chain::Chain;
use crate::error::Error;
use crate::journal::{Entry, Journal};

/// How many of the newest closed matches are looked at, for one request each.
const CHECKED: usize = 8;

/// The journal's matches on this chain, of one player or of all, oldest first. A recent one counts as
/// closed only if the block at which it was closed is on this chain.
pub async fn current_entries(
    chain: &dyn Chain,
    journal: &Arc<Journal>,
    player: Option<Address>,
) -> Result<Vec<Entry>, Error> {
    let mut entries = journal.entries_on(chain.network().chain_id, player)?;
    let closed = entries.iter_mut().rev().filter(|entry| entry.closed).take(CHECKED);
    let check = async |entry: &mut Entry| -> Result<(), Error> {
        let mut tracker = Tracker::new(journal.clone(), entry.clone())?;
        let Some(head) = tracker.follower.head() else { return Ok(()) };
        if chain.block(head.number).await? != Some(head) {
            entry.closed = false;
            tracker.entry.closed = false;
            tracker.keep();
        }
        Ok(())
    };
    try_join_all(closed.map(check)).await?;
    Ok(entries)
}
