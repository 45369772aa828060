//! Finds the visitor's own bounties, and sends expired ones back to the wallet.

use std::cmp::Reverse;
use std::rc::Rc;
use std::sync::Arc;

use alloy::primitives::U256;
use anyhow::{Result, ensure};
use fogbound_core::chain::{Budget, Cost, Plan, Receipt};
use fogbound_core::staking::{Summary, usual_limit};
use fogbound_core::units::ether;
use fogbound_games::lasers::{Board, Bounty};
use verifier_gen::progress::Progress;

use super::errand::{Errand, TURN, tell};
use super::listing::Numbered;
use super::protocol::BountyNews;
use crate::page;
use crate::stakes::protocol::Payer;
use crate::stakes::purse::Purse;

/// The gas that is kept for taking back one bounty, which leaves room for the price to rise.
const RETURN_GAS: u64 = 120_000;
/// The bytes of the transaction that takes back a bounty.
const RETURN_BYTES: u64 = 200;
/// How many of the newest puzzles are read again, since a reorg may have given their numbers to others.
const READ_AGAIN: u64 = 8;
/// How many puzzles are read between two notes of how far a search has come.
const STRETCH: u64 = 64;

impl Errand<'_> {
    /// Lists the puzzles of all play accounts on this chain, and sends back the expired bounties for which
    /// gas was kept.
    pub async fn list_own(&self) -> Result<()> {
        let mut all = Vec::new();
        if let Some(board) = self.board_if_deployed().await? {
            for purse in self.purses() {
                all.extend(self.look_after(&board, &purse).await?);
            }
        }
        all.sort_by_key(|&(number, _)| Reverse(number));
        tell(BountyNews::Listed { rows: self.rows(&all).await?, older: None });
        Ok(())
    }

    /// Sends an expired bounty back, with gas from the wallet.
    pub async fn reclaim(&self, payer: &Payer, number: u64) -> Result<()> {
        let board = self.board().await?;
        let posting = self.persist(async || board.reclaimable(number).await).await?;
        let purse = self.job.sign_in(payer).await?;
        ensure!(
            posting.terms.author == purse.address(),
            "another account offered this bounty: choose that one in your wallet"
        );
        let bounty = ether(posting.terms.bounty.to());
        let rows = vec![
            ("Puzzle", format!("{} on {}", posting.title(), self.chain.profile().name)),
            ("Bounty", format!("{bounty}, which goes straight back to {}", purse.account.wallet)),
        ];
        let summary =
            Summary { rows, remarks: Vec::new(), question: format!("Take back {bounty}?") };
        let cost = self.cost_of_return(&board, &purse, number).await?;
        let (_hold, budget) = self.fund(&purse, summary, U256::ZERO, cost).await?;
        self.send_back(&board, &purse, number, budget).await?;
        Ok(())
    }

    /// What a play account keeps for each bounty, so that it can take that back without the wallet.
    pub async fn gas_for_return(&self) -> Result<U256> {
        Ok(usual_limit(
            self.persist(async || self.chain.cost(RETURN_GAS, RETURN_BYTES).await).await?,
        ))
    }

    /// The puzzles that a play account has published. Nodes search only recent events, so it reads the board.
    pub async fn published_by(&self, board: &Board, purse: &Purse) -> Result<Vec<Numbered>> {
        let is_own = |(_, posting): &Numbered| posting.terms.author == purse.address();
        let count = self.persist(async || board.count().await).await?;
        let mut searched = purse.notes().puzzles;
        searched.up_to = searched.up_to.min(count).saturating_sub(READ_AGAIN);
        searched.found.retain(|&number| number <= searched.up_to);
        while searched.up_to < count {
            let [done, total] =
                [searched.up_to, count].map(|it| it.try_into().unwrap_or(usize::MAX));
            page::report(Progress { step: "looking for your bounties", done, total });
            let end = count.min(searched.up_to + STRETCH);
            let read = self.read_all(board, searched.up_to + 1..=end).await?;
            searched.found.extend(read.into_iter().filter(is_own).map(|(number, _)| number));
            searched.up_to = end;
            purse.note(|notes| notes.puzzles = searched.clone())?;
        }
        let mut own = self.read_all(board, searched.found.into_iter()).await?;
        own.retain(is_own);
        Ok(own)
    }

    /// Gives a play account's puzzles, after sending back what it can. Once no bounty is left, the gas that
    /// was kept goes to the wallet too.
    async fn look_after(&self, board: &Board, purse: &Rc<Purse>) -> Result<Vec<Numbered>> {
        let turn = TURN.with(Rc::clone);
        let _turn = turn.lock().await;
        let mut own = self.published_by(board, purse).await?;
        let now = self.now().await?;
        for (number, posting) in own.iter_mut().filter(|(_, posting)| posting.has_expired(now)) {
            match self.send_back_unasked(board, purse, *number).await {
                Ok(true) => posting.bounty = Bounty::Reclaimed,
                Ok(false) => {}
                Err(error) => page::notify(format!("Bounty {number} is not back yet: {error:#}.")),
            }
        }
        if own.iter().all(|(_, posting)| posting.bounty != Bounty::Open) {
            purse.note(|notes| {
                notes.is_due |= !notes.kept_back.0.is_zero();
                notes.kept_back.0 = U256::ZERO;
            })?;
            purse.wake();
        }
        Ok(own)
    }

    /// Sends a bounty back if the gas that was kept covers that, and says whether it did.
    async fn send_back_unasked(
        &self,
        board: &Board,
        purse: &Rc<Purse>,
        number: u64,
    ) -> Result<bool> {
        let cost = self.cost_of_return(board, purse, number).await?;
        let balance = self.persist(async || self.chain.balance(purse.address()).await).await?;
        let limit = purse.notes().kept_back.0.min(balance).min(usual_limit(cost));
        if limit < cost.total() {
            return Ok(false);
        }
        let _hold = purse.hold(U256::ZERO);
        let budget = Arc::new(Budget::new(Plan { limit, gas: cost.gas }));
        if let Some(receipt) = self.send_back(board, purse, number, budget).await? {
            purse
                .note(|notes| notes.kept_back.0 = notes.kept_back.0.saturating_sub(receipt.fee))?;
        }
        Ok(true)
    }

    async fn cost_of_return(&self, board: &Board, purse: &Purse, number: u64) -> Result<Cost> {
        let transaction = board.reclaiming(purse.account.wallet, number);
        self.persist(async || board.estimate(purse.address(), &transaction).await).await
    }

    async fn send_back(
        &self,
        board: &Board,
        purse: &Purse,
        number: u64,
        budget: Arc<Budget>,
    ) -> Result<Option<Receipt>> {
        page::begin("sending your bounty back");
        let board = board.clone().with_budget(budget);
        let send =
            async || board.reclaim_to(purse.account.wallet, &purse.account.key, number).await;
        let receipt = self.job.insist(&*self.chain, send).await?;
        tell(BountyNews::Reclaimed { number, hash: receipt.map(|it| it.hash) });
        Ok(receipt)
    }
}
