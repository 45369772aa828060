//! Books what transactions have really cost. Of several nodes, none can use up a budget by overstating a fee.

use std::sync::Arc;

use alloy::primitives::{B256, U256};
use fogbound_core::chain::{Budget, Charge, GRACE};
use fogbound_core::wake::within;
use futures_util::future::join_all;

use super::connection::Connection;
use super::delivery::{self, Mined};
use super::market::RollupFees;

/// How many of an account's last transactions have their receipts looked for.
const RECENT_NONCES: u64 = 16;
/// A fee of more than one part in this many of the budget is worth a second node's word.
const PARTS: u64 = 200;

/// Whether a fee that one of several nodes has reported should stay open until another has too.
pub fn needs_second_word(budget: &Budget, wei: U256) -> bool {
    wei > budget.sheet().plan.limit / U256::from(PARTS)
}

/// Replaces the open charges before `nonce` with the least fee that any node reports. They are those that a
/// stopped process could not book, and those that only one of several nodes has vouched for.
pub async fn book(
    budget: &Budget,
    nonce: u64,
    quoted: RollupFees,
    node: &Connection,
    others: &[Arc<Connection>],
) {
    let book_one = async |(&nonce, charge): (&u64, &Charge)| {
        for &hash in &charge.unseen {
            let receipts = ask_all(hash, node, others).await;
            let charges = receipts.iter().map(|mined| mined.charge(quoted));
            let Some(least) = charges.min_by_key(|told| told.wei) else { continue };
            let wei = least.wei.min(charge.wei.saturating_add(quoted.total()));
            let is_open =
                receipts.len() == 1 && !others.is_empty() && needs_second_word(budget, wei);
            let unseen = if is_open { vec![hash] } else { Vec::new() };
            let booked =
                Charge { wei: if is_open { wei.min(charge.wei) } else { wei }, unseen, ..least };
            if booked != *charge {
                budget.settle(nonce, booked);
            }
            return;
        }
    };
    let sheet = budget.sheet();
    join_all(sheet.charges.range(nonce.saturating_sub(RECENT_NONCES)..nonce).map(book_one)).await;
}

/// The receipts that the nodes have for a transaction.
async fn ask_all(hash: B256, node: &Connection, others: &[Arc<Connection>]) -> Vec<Mined> {
    let asking =
        others.iter().map(|other| within(node.clock(), GRACE, delivery::receipt(other, hash)));
    let (own, others) = tokio::join!(delivery::receipt(node, hash), join_all(asking));
    others.into_iter().flatten().chain([own]).filter_map(|answer| answer.ok()?).collect()
}
