//! How a seat's transactions are sent and paid for.

use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::U256;
use alloy::sol_types::SolCall;
use anyhow::{Result, ensure};

use super::{Action, Driver, Sent, Step};
use crate::chain::{Budget, ChainError, Claim, Plan, Receipt, Sheet, Transaction};
use crate::game::Game;
use crate::journal::SeatLedger;
use crate::{Client, Entry};

/// The most that paying one seat can cost beyond its estimate. A receiver can take money cheaply while
/// gas is estimated, and then burn its 50,000 and be credited in a new slot, which takes 98,000 more
/// under Amsterdam's rules.
const PAYMENT_GAS: u64 = 175_000;
/// A seat that cannot pay for its move waits until no more than these seconds are left.
const TIME_TO_RESIGN: u64 = 180;
/// What a match is expected to take when nobody has said: a long game of battleship.
const USUAL_GAS: u64 = 30_000_000;

/// The seat's budget: the client's plan, or else the journal's, or else what giving up would lose. Play
/// money needs none.
pub(super) fn budget_of<G>(client: &Client<G>, entry: &Entry) -> Result<Option<Arc<Budget>>> {
    let journaled = client.journal.budget(entry.key)?.map(|sheet| sheet.plan);
    let usual = Plan { limit: entry.invitation.terms.at_risk(), gas: USUAL_GAS };
    let usual = (!client.chain.network().is_development()).then_some(usual);
    let Some(plan) = client.gas_plan.or(journaled).or(usual) else { return Ok(None) };
    let budget = journaled_budget(client, entry, plan);
    if journaled != Some(plan) {
        budget.set_plan(plan);
    }
    Ok(Some(budget))
}

fn journaled_budget<G>(client: &Client<G>, entry: &Entry, plan: Plan) -> Arc<Budget> {
    Arc::new(Budget::of_match(
        plan,
        SeatLedger { journal: client.journal.clone(), seat: entry.key },
    ))
}

impl<G: Game> Driver<G> {
    /// What the seat may spend on gas, and has spent.
    pub fn budget(&self) -> Option<Sheet> {
        self.budget.as_ref().map(|budget| budget.sheet())
    }

    /// Lets the seat spend up to `limit` on gas, counting what it has spent. Its next transaction no
    /// longer waits for a lower price. Only a person should say so.
    pub fn set_gas_limit(&mut self, limit: U256) {
        let plan = Plan { limit, gas: self.budget().map_or(USUAL_GAS, |sheet| sheet.plan.gas) };
        let first = || journaled_budget(&self.client, &self.tracker.entry, plan);
        self.budget.get_or_insert_with(first).set_plan(plan);
        self.pays_over_share = true;
    }

    /// The seconds until the Arena's deadline, while there is one ahead.
    fn time_left(&self) -> Option<u64> {
        self.record().deadline()?.checked_sub(self.time())
    }

    /// How many quarters of the time until the Arena's deadline are gone, from 0 to 3.
    fn urgency(&self) -> u8 {
        let clock = u64::from(self.invitation().terms.clock);
        self.time_left()
            .map_or(0, |left| (4 * clock.saturating_sub(left) / clock.max(1)).min(3) as u8)
    }

    /// Whether a move that failed with `error` will not get through in time, so that resigning at
    /// least saves the bond.
    pub(super) fn must_give_up(&self, error: &anyhow::Error) -> bool {
        let is_lasting =
            matches!(error.downcast_ref(), Some(ChainError::OverBudget(_) | ChainError::Failed(_)));
        let is_late =
            self.urgency() == 3 && self.time_left().is_some_and(|left| left <= TIME_TO_RESIGN);
        is_lasting && is_late && !self.risks_bond()
    }

    pub(super) fn call(&mut self, action: Action, call: &impl SolCall) -> Result<Step> {
        let spare_gas = PAYMENT_GAS * u64::from(self.invitation().terms.seats);
        let transaction = Transaction {
            spare_gas,
            urgency: self.urgency(),
            ..Transaction::call(self.invitation().arena, call)
        };
        self.send(action, transaction).map(Step::Sent)
    }

    pub(super) fn send(&mut self, action: Action, transaction: Transaction) -> Result<Sent> {
        // A move waits out a high price for half of its clock.
        let claim = claim(action, self.pays_over_share || transaction.urgency >= 2);
        let transaction = Transaction { budget: self.budget.clone(), claim, ..transaction };
        let patience = Duration::from_secs(self.invitation().terms.clock.into()) / 16;
        let _turn = self.client.journal.turn_to_send(self.address(), patience);
        let receipt = self.client.chain.send(&self.client.wallet, transaction);
        self.synced = None;
        if matches!(receipt, Err(ChainError::Reverted(_)) | Ok(Receipt { success: false, .. })) {
            // The Arena knows something that the record does not.
            self.tracker.follower.distrust();
        }
        let sent = self.account_for(action, receipt?);
        self.pays_over_share = false;
        ensure!(
            sent.receipt.success,
            ChainError::Node("the transaction was mined, but reverted".into())
        );
        Ok(sent)
    }

    pub(super) fn account_for(&mut self, action: Action, receipt: Receipt) -> Sent {
        let (proofs, proving) = std::mem::take(&mut self.unsent_work);
        let sent = Sent { action, receipt, proofs, proving };
        self.sent.push(sent);
        sent
    }
}

/// How much of the budget an action may draw on.
fn claim(action: Action, is_pressing: bool) -> Claim {
    use Action::*;
    match action {
        Answer | Close | Settle | Slash | Resign | Leave | Withdraw => Claim::Ending,
        Dispute => Claim::Pressing,
        Offer | Join | Move | Advance | Return | Relay | Mix if is_pressing => Claim::Pressing,
        Offer | Join | Move | Advance | Return | Relay | Mix => Claim::Share,
    }
}
