//! Notices matches that were closed on the word of another chain.
//!
//! A fork has the id of the chain that it copies, and a match can end there while it goes on here. The
//! journal keeps the block at which each match was closed, and that block is on one chain only.

use std::sync::Arc;

use futures_util::future::try_join_all;

use super::tracking::Tracker;
use crate::chain::Chain;
use crate::error::Error;
use crate::journal::{Entry, Journal};

/// How many of the newest closed matches are looked at, for one request each.
const CHECKED: usize = 8;

/// Opens those of the newest closed `entries` that were closed at a block which is not on this chain. The
/// entries must be of the chain's id, and oldest first.
pub async fn reopen_forked(
    chain: &dyn Chain,
    journal: &Arc<Journal>,
    entries: &mut [Entry],
) -> Result<(), Error> {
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
    try_join_all(closed.map(check)).await.map(drop)
}
