//! How a seat's transactions are sent and paid for.

use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::U256;
use alloy::sol_types::SolCall;

use super::margins::TIME_TO_RESIGN;
use super::outcome::{Action, Sent, StepResult};
use super::state::{AnyDriver, Resources};
use crate::chain::{Budget, ChainError, Claim, Plan, Receipt, Sheet, Transaction};
use crate::error::Error;
use crate::journal::{JournalError, SeatLedger};
use crate::staking::USUAL_GAS;

/// The most that paying one seat can cost beyond its estimate. A receiver can take money cheaply while
/// gas is estimated, and then burn its 50,000 and be credited in a new slot, which takes 98,000 more
/// under Amsterdam's rules.
const PAYMENT_GAS: u64 = 175_000;

impl AnyDriver {
    /// Gives the seat its budget: `plan`, or else the journal's, or else what giving up would lose. Play
    /// money needs none.
    pub(crate) fn open_budget(&mut self, plan: Option<Plan>) -> Result<(), JournalError> {
        let journaled =
            self.resources.journal.budget(self.tracker.entry.key)?.map(|sheet| sheet.plan);
        let is_play_money = self.resources.chain.network().is_development();
        let usual =
            (!is_play_money).then(|| Plan { limit: self.terms().at_risk(), gas: USUAL_GAS });
        if let Some(plan) = plan.or(journaled).or(usual) {
            let budget = self.budget_or(plan);
            if journaled != Some(plan) {
                budget.set_plan(plan);
            }
        }
        Ok(())
    }

    /// The seat's budget, which starts with `plan` if it has none.
    fn budget_or(&mut self, plan: Plan) -> &Budget {
        let ledger =
            SeatLedger { journal: self.resources.journal.clone(), seat: self.tracker.entry.key };
        self.budget.get_or_insert_with(|| Arc::new(Budget::of_match(plan, ledger)))
    }

    /// What the seat may spend on gas, and has spent.
    pub fn budget(&self) -> Option<Sheet> {
        self.budget.as_ref().map(|budget| budget.sheet())
    }

    /// Lets the seat spend up to `limit` on gas, counting what it has spent. Its next transaction no
    /// longer waits for a lower price. Only a person should say so.
    pub fn set_gas_limit(&mut self, limit: U256) {
        let plan = Plan { limit, gas: self.budget().map_or(USUAL_GAS, |sheet| sheet.plan.gas) };
        self.budget_or(plan).set_plan(plan);
        self.pays_over_share = true;
    }

    /// How many quarters of a round's free time, or of a dispute's window, are gone, from 0 to 3.
    fn urgency(&self) -> u8 {
        let record = self.record();
        if self.arena_deadline().is_none_or(|deadline| self.time() > deadline) {
            return 0;
        }
        let (end, period) = match (record.window, &record.current) {
            (None, Some(current)) => (current.round.deadline, record.terms.clock.into()),
            (window, _) => (window.unwrap_or_default(), record.terms.window()),
        };
        let left = end.saturating_sub(self.latest_time());
        (4 * period.saturating_sub(left) / period.max(1)).min(3) as u8
    }

    /// Whether a move that failed with `error` will not get through in time, so that resigning at
    /// least saves the bond.
    pub(super) fn must_give_up(&self, error: &Error) -> bool {
        // Giving up is final, so it goes by a time that has surely come, and by no single node of several.
        let deadline = self.arena_deadline().filter(|_| self.tracker.is_unanimous());
        let Some(deadline) = deadline else { return false };
        let nodes = self.resources.chain.nodes().map_or(1, |nodes| nodes.members().len());
        let left = Duration::from_secs(deadline.saturating_sub(self.time()));
        let is_late = match error {
            Error::Chain(ChainError::OverBudget(_) | ChainError::Failed(_)) => {
                self.refusals >= nodes
                    && left
                        <= TIME_TO_RESIGN.min(Duration::from_secs(self.terms().clock.into()) / 4)
            }
            Error::Chain(_) => false,
            _ => left <= self.margins().hopeless,
        };
        is_late && !self.risks_bond()
    }

    /// Sends a call to the Arena.
    pub(super) async fn call(
        &mut self,
        action: Action,
        call: &impl SolCall,
    ) -> Result<StepResult, ChainError> {
        let spare_gas = PAYMENT_GAS * u64::from(self.terms().seats());
        let transaction = Transaction {
            spare_gas,
            urgency: self.urgency(),
            ..Transaction::call(self.invitation().arena, call)
        };
        self.send(action, transaction).await
    }

    /// Sends a transaction from the seat's budget, and waits until it is mined.
    pub(super) async fn send(
        &mut self,
        action: Action,
        transaction: Transaction,
    ) -> Result<StepResult, ChainError> {
        // A move waits out a high price for half of its clock.
        let is_pressing = self.pays_over_share || transaction.urgency >= 2;
        let claim = claim(action, is_pressing, self.is_last_round());
        let transaction = Transaction { budget: self.budget.clone(), claim, ..transaction };
        let longest_wait = Duration::from_secs(self.terms().clock.into()) / 16;
        let Resources { journal, chain, wallet, clock, .. } = &self.resources;
        let _turn = journal.turn_to_send(wallet.address(), &**clock, longest_wait).await;
        let sent_at = clock.now();
        self.tracker.note_sending(&**chain);
        let receipt = chain.send(wallet, transaction).await;
        self.synced_at = None;
        self.refusals = match receipt {
            Err(ChainError::OverBudget(_) | ChainError::Failed(_)) => self.refusals + 1,
            Ok(_) | Err(ChainError::Unsettled(_)) => 0,
            Err(_) => self.refusals,
        };
        self.last_sent_at = receipt.as_ref().is_ok_and(|mined| mined.success).then_some(sent_at);
        if matches!(receipt, Err(ChainError::Reverted(_)) | Ok(Receipt { success: false, .. })) {
            // The Arena knows something that the record does not.
            self.tracker.distrust();
        }
        let sent = self.account_for(action, receipt?);
        self.pays_over_share = false;
        if sent.receipt.success {
            Ok(StepResult::Sent(sent))
        } else {
            Err(ChainError::Overtaken(sent.receipt.hash))
        }
    }

    /// Whether all moves of a round on the chain are in, and end the match.
    fn is_last_round(&self) -> bool {
        let complete = self.record().current_on_chain().filter(|it| it.waiting_for().is_empty());
        let next = complete.and_then(|current| {
            let mut in_order = current.clone();
            in_order.moves.sort_by_key(|made| made.seat);
            self.resources.referee.advance(&in_order, self.terms().sitters.len())
        });
        next.is_some_and(|next| next.owing.is_empty())
    }

    /// Notes what was sent, with the proofs that were made for it.
    pub(super) fn account_for(&mut self, action: Action, receipt: Receipt) -> Sent {
        let sent = Sent::of(action, receipt, std::mem::take(&mut self.unsent_work));
        self.sent.push(sent);
        sent
    }
}

/// How much of the budget an action may draw on. `is_last` says whether the round's moves end the match.
fn claim(action: Action, is_pressing: bool, is_last: bool) -> Claim {
    use Action::*;
    match action {
        Answer | Close | Settle | Slash | Resign | Leave | Withdraw => Claim::Ending,
        Challenge | Justify => Claim::Ending,
        Advance if is_last => Claim::Ending,
        Dispute | Confirm => Claim::Pressing,
        Offer | Join | Move | Advance | Return | Relay | Mix if is_pressing => Claim::Pressing,
        Offer | Join | Move | Advance | Return | Relay | Mix => Claim::Share,
    }
}
