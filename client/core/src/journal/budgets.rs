//! Each seat's gas budget, so that it holds across restarts and between processes.

use std::sync::Arc;

use alloy::primitives::{Address, B256, U256};
use rusqlite::{Connection, OptionalExtension, Result, params};

use super::database::Journal;
use super::error::JournalError;
use super::seats::{SeatKey, find_seat};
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
        write_charge(&self.journal.connection(), "REPLACE", self.seat, nonce, charge).is_ok()
    }

    fn save_plan(&self, plan: Plan) -> bool {
        write_plan(&self.journal.connection(), "REPLACE", self.seat, plan).is_ok()
    }
}

impl Journal {
    /// What a seat may spend on gas, and has spent. A match from before budgets has none.
    pub fn budget(&self, seat: SeatKey) -> Result<Option<Sheet>, JournalError> {
        read(&self.connection(), seat).map_err(JournalError::Read)
    }

    /// The budget of `player` in the match with this context.
    pub(crate) fn budget_in(
        &self,
        context: B256,
        player: Address,
    ) -> Result<Option<Sheet>, JournalError> {
        let seat = find_seat(&self.connection(), context, player).optional();
        seat.map_err(JournalError::Read)?.map_or(Ok(None), |seat| self.budget(seat))
    }
}

/// Adds a seat's budget from another journal, and replaces nothing.
pub(super) fn import(
    source: &Connection,
    theirs: SeatKey,
    target: &Connection,
    ours: SeatKey,
) -> Result<()> {
    if source.table_exists(None, "budgets")?
        && let Some(Sheet { plan, charges }) = read(source, theirs)?
    {
        write_plan(target, "IGNORE", ours, plan)?;
        for (nonce, charge) in charges {
            write_charge(target, "IGNORE", ours, nonce, &charge)?;
        }
    }
    Ok(())
}

fn read(connection: &Connection, seat: SeatKey) -> Result<Option<Sheet>> {
    let plan =
        connection.query_one("SELECT wei, gas FROM budgets WHERE seat = ?", [seat.0], |row| {
            Ok(Plan {
                limit: U256::from_be_bytes::<32>(row.get(0)?),
                gas: row.get::<_, i64>(1)?.cast_unsigned(),
            })
        });
    let Some(plan) = plan.optional()? else { return Ok(None) };
    let mut query =
        connection.prepare("SELECT nonce, gas, wei, unseen FROM charges WHERE seat = ?")?;
    let charges = query.query_map([seat.0], |row| {
        let (nonce, gas, wei, unseen): (i64, i64, [u8; 32], Vec<u8>) = row.try_into()?;
        let unseen = unseen.as_chunks().0.iter().map(B256::from).collect();
        Ok((
            nonce.cast_unsigned(),
            Charge { gas: gas.cast_unsigned(), wei: U256::from_be_bytes(wei), unseen },
        ))
    })?;
    Ok(Some(Sheet { plan, charges: charges.collect::<Result<_, _>>()? }))
}

/// Writes a seat's plan. `on_conflict` is SQLite's word for what to do if the seat has a plan.
fn write_plan(
    connection: &Connection,
    on_conflict: &'static str,
    seat: SeatKey,
    plan: Plan,
) -> Result<()> {
    connection.execute(
        &format!("INSERT OR {on_conflict} INTO budgets VALUES (?, ?, ?)"),
        params![seat.0, plan.limit.to_be_bytes::<32>(), plan.gas.cast_signed()],
    )?;
    Ok(())
}

/// Writes a charge. `on_conflict` is SQLite's word for what to do if the nonce has a charge.
fn write_charge(
    connection: &Connection,
    on_conflict: &'static str,
    seat: SeatKey,
    nonce: u64,
    charge: &Charge,
) -> Result<()> {
    connection.execute(
        &format!("INSERT OR {on_conflict} INTO charges VALUES (?, ?, ?, ?, ?)"),
        params![
            seat.0,
            nonce.cast_signed(),
            charge.gas.cast_signed(),
            charge.wei.to_be_bytes::<32>(),
            charge.unseen.concat()
        ],
    )?;
    Ok(())
}
