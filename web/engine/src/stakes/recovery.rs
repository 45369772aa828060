//! Finds a play account's matches on the chain, and takes them up with nothing but its key.

use std::rc::Rc;
use std::sync::Arc;

use alloy::primitives::{B256, U256};
use anyhow::{Context, Result, bail, ensure};
use fogbound_core::chain::{Budget, Chain, Transaction};
use fogbound_core::lost::{LostSeat, Search};
use fogbound_core::play_account::PlayAccount;
use fogbound_core::relay::{Courier, as_step};
use fogbound_core::retry::persist;
use fogbound_core::staking::Quote;
use fogbound_core::{Belongings, Deployment};
use verifier_gen::progress::Report;

use super::job::Job;
use super::protocol::Payer;
use super::purse::Purse;
use super::signing_in::Signing;
use super::worker::Worker;
use crate::activity::relays;
use crate::games::Table;
use crate::page;
use crate::storage::Source;

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;
/// The most seconds that a match of the page's may last. A search that goes back so far finds every open one.
pub const LONGEST_MATCH: u64 = 3 * DAY;
/// By how many seconds a search reaches back into the last one, which a reorg or a lagging node may have misled.
const OVERLAP: u64 = 15 * 60;

impl Worker {
    /// Counts an account's open seats. Those that the journal lacks are listed as being elsewhere.
    pub async fn search(
        &self,
        purse: &Purse,
        chain: &dyn Chain,
        report: Report<'_>,
    ) -> Result<usize> {
        let now = chain.head().await?.timestamp;
        self.search_back(purse, chain, unsearched(purse, now), report).await
    }

    /// Does what [`Self::search`] does, among the deposits of the last so many `seconds`.
    async fn search_back(
        &self,
        purse: &Purse,
        chain: &dyn Chain,
        seconds: u64,
        report: Report<'_>,
    ) -> Result<usize> {
        let (clock, pause) = (&*self.gear().clock, chain.profile().poll());
        let account = purse.address();
        let head = persist(clock, pause, |_| (), async || chain.head().await).await?;
        // A seat that was found stays in view, however long ago it was paid for.
        let found = self.ledger.lost().into_iter().filter(|(owner, _)| *owner == account);
        let oldest = found.map(|(_, seat)| seat.terms.expiry.to::<u64>()).min();
        let known = oldest.map_or(0, |expiry| head.timestamp.saturating_sub(expiry));
        let seconds = seconds.max(known) + OVERLAP;

        let mut search = Search::new(Deployment::canonical_arena(), account, head, seconds);
        let seats = persist(clock, pause, |_| (), async || search.run(chain, report).await).await?;
        self.ledger.set_found(account, purse.account.chain_id, &seats)?;
        if seats.is_empty() && seconds >= unsearched(purse, head.timestamp) {
            // A full disk only makes the next search longer.
            _ = purse.note(|notes| notes.searched_to = head.timestamp);
        }
        self.tell_overview();
        Ok(seats.len())
    }
}

/// The seconds before the chain's time `now` in which the account may have paid for a match that is still open.
fn unsearched(purse: &Purse, now: u64) -> u64 {
    now.saturating_sub(purse.notes().searched_to).min(LONGEST_MATCH)
}

impl Job {
    /// Takes up the matches of a wallet's play account, and has its spare money sent back.
    pub async fn recover(&self, payer: &Payer, days: u16) -> Result<()> {
        let chain = &*self.worker.chains.get(payer.chain_id).await?;
        if let Some(purse) = self.purse_of(payer) {
            return self.take_up_all(&purse, chain, days).await;
        }
        match self.sign(payer, false).await? {
            Signing::Derived(account) if self.was_used(chain, &account).await? => {
                let purse = self.adopt(chain, account, Source::Signature).await?;
                self.take_up_all(&purse, chain, days).await
            }
            _ => bail!(
                "this wallet's signature leads to no play account that was used at this site on {}. \
                 If you have saved a play account as a file, restore that",
                chain.profile().name
            ),
        }
    }

    /// Does what [`Self::recover`] does, for the account in a file.
    pub async fn restore(&self, file: &str, days: u16) -> Result<()> {
        let account = PlayAccount::from_file(file)?;
        let chain = &*self.worker.chains.get(account.chain_id).await?;
        let purse = self.adopt(chain, account, Source::File).await?;
        self.take_up_all(&purse, chain, days).await
    }

    /// Takes up one match that is elsewhere.
    pub async fn take_up(&self, id: B256) -> Result<()> {
        let found = self.worker.ledger.lost().into_iter().find(|(_, seat)| seat.terms.id() == id);
        let (account, seat) = found.context("that match is over, or is played here already")?;
        let purse = self.worker.purse(account)?;
        let chain = &*self.worker.chains.get(purse.account.chain_id).await?;
        self.take_up_seat(&purse, chain, &seat).await
    }

    async fn take_up_all(&self, purse: &Rc<Purse>, chain: &dyn Chain, days: u16) -> Result<()> {
        // No money goes back before the search has reached as far as the visitor asks.
        let _hold = purse.hold(U256::ZERO);
        purse.note(|notes| notes.is_due = true)?;
        let mut outcome = Ok(());
        let mut tried = Vec::new();
        // A match whose clock runs is most likely recent, and must not wait for the rest of the search.
        for seconds in [HOUR, u64::from(days) * DAY] {
            page::begin("looking for your matches");
            self.unless_left(self.worker.search_back(purse, chain, seconds, &page::report))
                .await??;
            for (account, seat) in self.worker.ledger.lost() {
                if account == purse.address() && !tried.contains(&seat.terms) {
                    outcome = outcome.and(self.take_up_seat(purse, chain, &seat).await);
                    tried.push(seat.terms);
                }
            }
        }
        outcome
    }

    /// Journals a match that has started, so that it gets a job. One that has not is called off.
    async fn take_up_seat(&self, purse: &Purse, chain: &dyn Chain, seat: &LostSeat) -> Result<()> {
        purse.note(|notes| notes.is_due = true)?;
        let outcome = match seat.has_started {
            true => self.rebuild(purse, chain, seat).await,
            false => self.call_off(purse, chain, seat).await,
        };
        self.worker.tell_overview();
        purse.wake();
        outcome
    }

    async fn rebuild(&self, purse: &Purse, chain: &dyn Chain, seat: &LostSeat) -> Result<()> {
        let (gear, player) = (self.worker.gear(), purse.address());
        let invitation = Table::match_of(seat, purse.account.chain_id)?;
        let invitation = invitation.context("this page lacks the match's game")?;
        let table = Table::named(&invitation.game)?;

        let relays = seat.backup_relays(player, &relays::own(&self.visitor)?, chain.network())?;
        let courier = Courier::new(gear.connect.clone(), &relays, gear.clock.clone());
        let progress = as_step("fetching your backup", &page::report);
        let fetching =
            Belongings::fetch(&courier, &purse.account.key, invitation.context(), progress);
        let backup = self.unless_left(fetching).await?.context(
            "the match's keys are in your backup, which these relays do not give. \
             Name the relays that you played with in the settings",
        )?;
        gear.keyring.restore(&table.blueprint, &seat.terms, player, &backup, &page::report)?;
        (table.staked.check_attachment)(&seat.terms.config, &backup.attachment)?;
        let entry = gear.journal.enter_rebuilt(&invitation, player, &backup.attachment, &relays)?;
        self.worker.ledger.update(&entry, |_| ());
        Ok(())
    }

    async fn call_off(&self, purse: &Purse, chain: &dyn Chain, seat: &LostSeat) -> Result<()> {
        page::begin("taking a deposit back");
        let payer = purse.address();
        let cancellation = seat.cancellation(Deployment::canonical_arena());
        let cost = self.persist(chain, async || chain.estimate(payer, &cancellation).await).await?;
        let quote = Quote { payer, balance: chain.balance(payer).await?, value: U256::ZERO, cost };
        let budget = Some(Arc::new(Budget::new(quote.plan(None)?)));
        let receipt =
            chain.send(&purse.account.key, Transaction { budget, ..cancellation }).await?;
        ensure!(receipt.success, "the match has just started or been called off: look again");
        Ok(())
    }
}
