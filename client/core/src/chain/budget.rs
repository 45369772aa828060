//! The most that one piece of work may spend on gas, and what it has spent.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use alloy::primitives::{B256, U256};

/// A transaction may pay this many times the price at which the rest of the work would use up the budget.
const SHARES: u64 = 4;
/// A match sets aside one part in this many for the transactions that end it.
const SET_ASIDE: u64 = 4;
/// The gas for ending a match, which is more than it takes to answer a dispute, close it, and pay out.
const ENDING_GAS: u64 = 1_000_000;

/// What a person has agreed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The most wei for all transactions together, with a rollup's own fees.
    pub limit: U256,
    /// The most gas that the work is expected to take. It sets each transaction's share.
    pub gas: u64,
}

/// What one nonce has cost. Until a receipt is seen, that is the most that it can cost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Charge {
    /// Its gas.
    pub gas: u64,
    /// Its fees.
    pub wei: U256,
    /// The hashes of the transactions that may have been mined, while no receipt is seen or a second is awaited.
    pub unseen: Vec<B256>,
}

/// A budget's plan and charges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    /// What was agreed.
    pub plan: Plan,
    /// The charges by nonce. Of all transactions with one nonce, only one can be mined.
    pub charges: BTreeMap<u64, Charge>,
}

/// Keeps a budget beyond one process, and shares it with others.
pub(crate) trait Ledger: Send + Sync {
    /// The sheet as it stands, if there is one and it can be read.
    fn load(&self) -> Option<Sheet>;

    /// Writes a charge, and says whether that worked.
    fn save_charge(&self, nonce: u64, charge: &Charge) -> bool;

    /// Writes a plan, and says whether that worked.
    fn save_plan(&self, plan: Plan) -> bool;
}

/// How much of a budget a transaction may draw on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Claim {
    /// The transaction gets only its share, and waits while gas costs more.
    #[default]
    Share,
    /// The transaction cannot wait, so its base fee may take all that is not set aside.
    /// Its tip keeps to its share.
    Pressing,
    /// The transaction ends a match or defends one, so it may take what is set aside too.
    Ending,
}

/// What one transaction may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    /// The most wei in all.
    pub total: U256,
    /// Its share, in wei.
    pub share: U256,
}

/// A limit on the fees of some transactions of one account.
pub struct Budget {
    state: Mutex<State>,
    /// Where a match keeps its budget. A single command has no ledger, and sets nothing aside.
    ledger: Option<Box<dyn Ledger>>,
}

/// A budget in memory. What the ledger has not taken counts all the same, because a full disk must not
/// stop a transaction.
struct State {
    sheet: Sheet,
    unsaved_charges: BTreeMap<u64, Charge>,
    unsaved_plan: Option<Plan>,
}

impl Budget {
    /// The budget of one command.
    pub fn new(plan: Plan) -> Self {
        let sheet = Sheet { plan, charges: BTreeMap::new() };
        Self {
            state: Mutex::new(State {
                sheet,
                unsaved_charges: BTreeMap::new(),
                unsaved_plan: None,
            }),
            ledger: None,
        }
    }

    /// The budget of a match. A plan in the ledger takes the place of `plan`.
    pub(crate) fn of_match(plan: Plan, ledger: impl Ledger + 'static) -> Self {
        Self { ledger: Some(Box::new(ledger)), ..Self::new(plan) }
    }

    /// Its plan and charges, with what other processes have added.
    pub fn sheet(&self) -> Sheet {
        let mut state = self.state();
        if let Some(mut sheet) = self.ledger.as_ref().and_then(|ledger| ledger.load()) {
            sheet.charges.extend(state.unsaved_charges.clone());
            sheet.plan = state.unsaved_plan.unwrap_or(sheet.plan);
            state.sheet = sheet;
        }
        state.sheet.clone()
    }

    /// Replaces its plan. What it has spent still counts.
    pub(crate) fn set_plan(&self, plan: Plan) {
        let mut state = self.state();
        state.sheet.plan = plan;
        let is_saved = self.ledger.as_ref().is_some_and(|ledger| ledger.save_plan(plan));
        state.unsaved_plan = (!is_saved).then_some(plan);
    }

    /// What a transaction of this much gas may cost. It replaces any other with its nonce.
    pub fn allowance(&self, nonce: u64, gas: u64, claim: Claim) -> Allowance {
        let mut sheet = self.sheet();
        // Nothing with a later nonce can have been mined, whatever some node has claimed.
        sheet.charges.retain(|&known, _| known < nonce);
        let mut total = sheet.plan.limit.saturating_sub(sheet.spent());
        let mut gas_to_come = sheet.gas_to_come();
        if claim == Claim::Ending {
            gas_to_come = gas_to_come.min(SHARES * ENDING_GAS);
        } else if self.ledger.is_some() {
            total = total.saturating_sub(sheet.plan.limit / U256::from(SET_ASIDE));
        }
        let price = total / U256::from(gas_to_come.max(gas).max(1));
        let share = price.saturating_mul(U256::from(SHARES) * U256::from(gas)).min(total);
        Allowance { total, share }
    }

    /// A limit that leaves room for a transaction of this much gas to cost twice `wei`.
    ///
    /// A single command has to finish, so its limit covers the rest at that price too. A match's does
    /// not: a short rise in the price must not talk a player into a huge budget.
    pub fn enough_for(&self, Charge { gas, wei, .. }: Charge) -> U256 {
        let sheet = self.sheet();
        let twice = wei.saturating_mul(U256::from(2));
        let needed = if self.ledger.is_some() {
            let usable = sheet.spent().saturating_add(twice);
            usable.saturating_add(usable / U256::from(SET_ASIDE - 1))
        } else {
            let rest = twice.saturating_mul(U256::from(sheet.gas_to_come().max(gas)));
            sheet.spent().saturating_add(rest / U256::from(gas.max(1)))
        };
        needed.max(sheet.plan.limit)
    }

    /// Notes what a transaction can cost, before it is sent. An earlier one with its nonce may still be
    /// the one that is mined, so the higher charge stands. It gives the charge from before.
    pub fn reserve(&self, nonce: u64, mut charge: Charge) -> Charge {
        let before = self.state().sheet.charges.get(&nonce).cloned().unwrap_or_default();
        charge.wei = charge.wei.max(before.wei);
        charge.unseen.retain(|hash| !before.unseen.contains(hash));
        charge.unseen.extend(&before.unseen);
        self.settle(nonce, charge);
        before
    }

    /// Sets the charge of a nonce.
    pub fn settle(&self, nonce: u64, charge: Charge) {
        let mut state = self.state();
        state.sheet.charges.insert(nonce, charge.clone());
        if let Some(ledger) = &self.ledger {
            state.unsaved_charges.insert(nonce, charge);
            while let Some(oldest) = state.unsaved_charges.first_entry()
                && ledger.save_charge(*oldest.key(), oldest.get())
            {
                oldest.remove();
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state().sheet.fmt(out)
    }
}

impl Sheet {
    /// The wei of all charges.
    pub fn spent(&self) -> U256 {
        self.charges.values().fold(U256::ZERO, |sum, charge| sum.saturating_add(charge.wei))
    }

    fn gas_to_come(&self) -> u64 {
        self.charges.values().fold(self.plan.gas, |rest, charge| rest.saturating_sub(charge.gas))
    }
}
