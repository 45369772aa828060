//! A look at a match through a fork with the same chain id, on which it ended long ago.

use std::sync::Arc;

use fogbound::arena::IArena;
use fogbound::chain::{Chain, Rpc};
use fogbound::{Entry, Follower, Journal, Tracker};
use pollster::FutureExt;
use serde_json::json;

use super::chain::TrueChain;

/// Does what `fog matches` would on such a fork, and tells whether that closed the match in the journal.
///
/// The fork is the anvil itself, which is put back before any other client can ask it.
pub fn look(
    chain: &mut TrueChain,
    anvil: &Rpc,
    mut truth: Follower,
    journal: Arc<Journal>,
    entry: Entry,
    mut time: u64,
) -> bool {
    let snapshot = chain.must("evm_snapshot", json!([]));
    let arena = entry.invitation.arena;
    let record = truth.record();
    let table = record.terms.table();
    let round = record.current.as_ref().unwrap().round.pack();
    let resignation = IArena::resignCall { table: table.clone(), round: round.clone() };
    chain.send(entry.player, arena, &resignation);
    chain.mine(time);

    truth.sync(anvil).block_on().unwrap();
    if let Some((window, epoch)) = truth.record().window.zip(truth.record().epochs.last()) {
        let latest = epoch.latest.pack();
        chain.send(entry.player, arena, &IArena::closeCall { table, round, latest });
        time = time.max(window + 1);
    }
    for _ in 0..=anvil.profile().reorg_depth() {
        chain.mine(time);
    }

    let mut tracker = Tracker::new(journal, entry).unwrap();
    // A checkpoint that a lying node has left takes more than one try, and then this look closes nothing.
    _ = tracker.catch_up(anvil).block_on();
    chain.revert(snapshot);
    tracker.entry.closed
}
