//! How each match stands, whether this browser plays it, has played it, or has only found it on the chain.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use alloy::primitives::{Address, B256, U256};
use anyhow::Result;
use fogbound_core::lost::LostSeat;
use fogbound_core::meeting::offer_id;
use fogbound_core::session::SeatStatus;
use fogbound_core::staking::longest;
use fogbound_core::units::Wei;
use fogbound_core::{Entry, Invitation, Journal};

use super::protocol::MatchRow;
use crate::games::Table;

/// The rows of all matches.
pub struct Ledger {
    journal: Arc<Journal>,
    /// The matches, by their ids and play accounts.
    lines: RefCell<BTreeMap<(B256, Address), Line>>,
}

struct Line {
    row: MatchRow,
    /// What is left of the match's gas budget.
    gas_left: U256,
    /// What the chain says of a match that is elsewhere.
    lost: Option<LostSeat>,
}

impl Line {
    fn new(invitation: &Invitation, account: Address) -> Result<Self> {
        let (table, terms) = (Table::named(&invitation.game)?, &invitation.terms);
        let turns = (table.staked.most_turns)(terms.seats(), &terms.config).unwrap_or(1);
        let starts_by: u64 = terms.expiry.to();
        let row = MatchRow {
            id: terms.id(),
            offer: offer_id(terms),
            job: None,
            account,
            chain_id: invitation.chain_id,
            game: table.info(terms.seats(), &terms.config),
            opponent: terms.players().into_iter().find(|&it| it != account).unwrap_or_default(),
            stake: Wei(terms.stake.to()),
            bond: Wei(terms.bond.to()),
            gas_spent: Wei::default(),
            starts_by,
            over_by: starts_by + longest(terms, turns).whole,
            status: None,
            is_finished: false,
            is_elsewhere: false,
        };
        Ok(Self { row, gas_left: terms.at_risk(), lost: None })
    }
}

impl Ledger {
    /// A ledger with the journal's matches, of which no node has said anything yet.
    pub fn new(journal: Arc<Journal>) -> Result<Self> {
        let ledger = Self { journal, lines: RefCell::default() };
        for entry in ledger.journal.entries()? {
            ledger.update(&entry, |row| row.is_finished = entry.closed);
        }
        Ok(ledger)
    }

    /// Changes the row of a match of the journal's. A match of a game that this page lacks has no row.
    pub fn update(&self, entry: &Entry, change: impl FnOnce(&mut MatchRow)) {
        let key = (entry.invitation.terms.id(), entry.player);
        let mut lines = self.lines.borrow_mut();
        let known = lines.remove(&key).filter(|line| !line.row.is_elsewhere);
        let Some(mut line) = known.or_else(|| Line::new(&entry.invitation, entry.player).ok())
        else {
            return;
        };
        change(&mut line.row);
        if let Ok(Some(sheet)) = self.journal.budget(entry.key) {
            line.row.gas_spent = Wei(sheet.spent());
            line.gas_left = sheet.plan.limit.saturating_sub(sheet.spent());
        }
        lines.insert(key, line);
    }

    /// The row of a match of the journal's.
    pub fn row(&self, entry: &Entry) -> Option<MatchRow> {
        let key = (entry.invitation.terms.id(), entry.player);
        self.lines.borrow().get(&key).map(|line| line.row.clone())
    }

    /// Notes that a job has ended.
    pub fn release(&self, job: &str) {
        for line in self.lines.borrow_mut().values_mut() {
            line.row.job.take_if(|name| name == job);
        }
    }

    /// Lists those of an account's open `seats` that the journal lacks, in place of any found before.
    pub fn set_found(&self, account: Address, chain_id: u64, seats: &[LostSeat]) -> Result<()> {
        let mut lines = self.lines.borrow_mut();
        lines.retain(|_, line| line.row.account != account || !line.row.is_elsewhere);
        for seat in seats {
            let Some(invitation) = Table::match_of(seat, chain_id)? else { continue };
            let mut line = Line::new(&invitation, account)?;
            line.row.is_elsewhere = true;
            line.row.status =
                (!seat.has_started).then_some(SeatStatus::OnOffer { until: line.row.starts_by });
            line.lost = Some(seat.clone());
            lines.entry((seat.terms.id(), account)).or_insert(line);
        }
        Ok(())
    }

    /// The seats that are elsewhere, each with its play account.
    pub fn lost(&self) -> Vec<(Address, LostSeat)> {
        let lines = self.lines.borrow();
        lines.values().filter_map(|line| Some((line.row.account, line.lost.clone()?))).collect()
    }

    /// Whether this browser has a match of the account's with something left to do.
    pub fn has_unfinished(&self, account: Address) -> bool {
        let is_open = |row: &MatchRow| !row.is_finished && !row.is_elsewhere;
        self.lines.borrow().values().any(|line| line.row.account == account && is_open(&line.row))
    }

    /// What an account's open matches may still spend on gas, with or without those that are elsewhere.
    pub fn gas_left(&self, account: Address, counts_elsewhere: bool) -> U256 {
        let counts = |row: &MatchRow| match row.is_elsewhere {
            true => counts_elsewhere,
            false => !row.is_finished && row.status.is_some(),
        };
        let lines = self.lines.borrow();
        let open = lines.values().filter(|line| line.row.account == account && counts(&line.row));
        open.map(|line| line.gas_left).sum()
    }

    /// All rows, newest first.
    pub fn rows(&self) -> Vec<MatchRow> {
        let mut rows: Vec<MatchRow> =
            self.lines.borrow().values().map(|it| it.row.clone()).collect();
        rows.sort_by_key(|row| Reverse(row.starts_by));
        rows
    }
}
