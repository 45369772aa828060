//! Each seat's gas budget, so that it holds across restarts and between processes.

use std::sync::Arc;

use alloy::primitives::{Address, B256};
use rusqlite::{Connection, Result};

use super::database::Journal;
use super::error::JournalError;
use super::rows::{self, Wanted};
use super::seats::{SeatKey, find_seat};
use super::tables::{BudgetRecord, ChargeRecord};
use crate::chain::{Charge, Ledger, Plan, Sheet};

/// One seat's rows of a journal.
pub(crate) struct SeatLedger {
    pub journal: Arc<Journal>,
    pub seat: SeatKey,
}

impl Ledger for SeatLedger {
    fn load(&self) -> Option<Sheet> {
        self.journal.budget(self.seat).ok().flatten()
    }

    fn save_charge(&self, nonce: u64, charge: &Charge) -> bool {
        let unseen = charge.unseen.concat().into();
        let record = ChargeRecord { nonce, gas: charge.gas, wei: charge.wei, unseen };
        self.journal.write(|db| rows::set(db, self.seat.0, record.clone())).is_ok()
    }

    fn save_plan(&self, plan: Plan) -> bool {
        let record = BudgetRecord { wei: plan.limit, gas: plan.gas };
        self.journal.write(|db| rows::set(db, self.seat.0, record.clone())).is_ok()
    }
}

impl Journal {
    /// What a seat may spend on gas, and has spent. A match from before budgets has none.
    pub fn budget(&self, seat: SeatKey) -> Result<Option<Sheet>, JournalError> {
        self.read(|db| sheet(db, seat.0))
    }

    /// The budget of `player` in the match with this context.
    pub(crate) fn budget_in(
        &self,
        context: B256,
        player: Address,
    ) -> Result<Option<Sheet>, JournalError> {
        self.read(|db| find_seat(db, context, player)?.map_or(Ok(None), |seat| sheet(db, seat.id)))
    }
}

fn sheet(db: &Connection, seat: i64) -> Result<Option<Sheet>> {
    let Some(BudgetRecord { wei, gas }) = rows::first_good(db, &Wanted::of(seat))? else {
        return Ok(None);
    };
    let charge = |ChargeRecord { nonce, gas, wei, unseen }| {
        let unseen = unseen.as_chunks().0.iter().map(B256::from).collect();
        (nonce, Charge { gas, wei, unseen })
    };
    let charges = rows::good(db, &Wanted::of(seat))?.into_iter().map(charge).collect();
    Ok(Some(Sheet { plan: Plan { limit: wei, gas }, charges }))
}
