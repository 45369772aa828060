//! Puts a bounty on a puzzle.

use std::rc::Rc;

use alloy::primitives::aliases::U96;
use alloy::primitives::{Address, Bytes, U256};
use anyhow::{Context, Result, ensure};
use fogbound_core::Deployment;
use fogbound_core::chain::Cost;
use fogbound_core::staking::{Summary, deployment_in_words};
use fogbound_core::units::ether;
use fogbound_games::lasers::{
    Attempt, Board, LASERS, Level, MOST_GAS, PuzzleBoard, PuzzleKey, terms_in_words,
};

use super::errand::{Errand, NOTARY, TURN, tell};
use super::protocol::{BountyNews, BountyOffer};
use crate::activity::{let_messages_in, relays};
use crate::desk::read_bounty;
use crate::page;
use crate::stakes::protocol::Payer;
use crate::stakes::purse::Purse;

/// The most bytes in the transaction that publishes a puzzle.
const MOST_BYTES: u64 = 3000;

impl Errand<'_> {
    /// Publishes a puzzle, unless the visitor's bounty on it still stands. No money moves before the key is
    /// with the relays.
    pub async fn publish(&self, payer: &Payer, offer: &BountyOffer) -> Result<()> {
        let level = Level::from_text(&offer.puzzle)?;
        Board::check_puzzle(&level.puzzle)?;
        let solution = Attempt::resume(level.clone(), &offer.pieces, 0, 0).solution();
        let solution = solution.context("these pieces do not solve the puzzle")?;
        let bounty = read_bounty(&offer.amount)?;
        ensure!(offer.open_for > 0, "a bounty stands for at least a second");
        let relays = relays::own(&self.job.visitor)?;

        let purse = self.job.sign_in(payer).await?;
        let author = purse.address();
        if self.tell_if_standing(&purse, &level).await? {
            return Ok(());
        }
        let own = self.job.worker.gear().keyring.own(&LASERS, &page::report)?;
        let key = self.send_key(own, relays).await?;
        page::begin("proving your solution");
        let_messages_in().await;
        let notary = NOTARY.with(Rc::clone);
        let solvable = notary.prove_solvable(&level.puzzle, &solution, author, &page::report)?;

        let expiry = self.now().await? + u64::from(offer.open_for);
        let draft = Board::terms(&level, &key, author, bounty, expiry);
        let (missing, cost) = self.price(author, &draft, &solvable).await?;
        let for_return = self.gas_for_return().await?;
        let summary = self.offer_summary(&draft, offer, missing, for_return);
        let value = U256::from(bounty) + for_return;
        let (_hold, budget) = self.fund(&purse, summary, value, cost).await?;

        let turn = TURN.with(Rc::clone);
        let _turn = turn.lock().await;
        if missing > 0 {
            page::begin("deploying the contracts");
            let budget = || Some(budget.clone());
            self.persist(async || {
                Deployment::deploy(&*self.chain, &purse.account.key, &LASERS, budget()).await
            })
            .await?;
        }
        // The transaction of a page that was reloaded may have been mined meanwhile.
        if self.tell_if_standing(&purse, &level).await? {
            return Ok(());
        }
        page::begin("publishing your puzzle");
        let board = self.board().await?.with_budget(budget);
        // The wallet may have taken a while, so the expiry counts from here.
        let draw_up =
            async || board.checked_terms(&level, &key, author, bounty, offer.open_for).await;
        let terms = self.persist(draw_up).await?;
        let (number, receipt) = self
            .persist(async || board.publish(&purse.account.key, &terms, &solvable).await)
            .await?;
        // If this cannot be stored, the wallet pays for that gas.
        _ = purse.note(|notes| notes.kept_back.0 += for_return);
        tell(BountyNews::Published { number, is_new: true, hash: receipt.map(|it| it.hash) });
        Ok(())
    }

    /// Tells the page of the visitor's bounty on this puzzle if one can still be won, and says whether it did.
    async fn tell_if_standing(&self, purse: &Purse, level: &Level) -> Result<bool> {
        let Some(board) = self.board_if_deployed().await? else { return Ok(false) };
        let own = self.published_by(&board, purse).await?;
        let now = self.now().await?;
        let standing = own.into_iter().find(|(_, posting)| {
            posting.can_be_won(now)
                && posting.level.as_ref().is_some_and(|it| it.puzzle == level.puzzle)
        });
        if let Some((number, _)) = standing {
            tell(BountyNews::Published { number, is_new: false, hash: None });
        }
        Ok(standing.is_some())
    }

    /// How many contracts are missing, and what it costs to deploy those and to publish.
    async fn price(
        &self,
        author: Address,
        terms: &PuzzleBoard::Puzzle,
        solvable: &Bytes,
    ) -> Result<(usize, Cost)> {
        let chain = &*self.chain;
        let (missing, deploying) =
            self.persist(async || Deployment::price(chain, author, &[LASERS]).await).await?;
        let publishing = if missing > 0 {
            self.persist(async || chain.cost(MOST_GAS, MOST_BYTES).await).await?
        } else {
            // The play account is still empty. The bounty shares a word with the author, so its size costs no gas.
            let board = self.board().await?;
            let unpaid = PuzzleBoard::Puzzle { bounty: U96::ZERO, ..terms.clone() };
            let transaction = board.publishing(&unpaid, solvable);
            self.persist(async || board.estimate(author, &transaction).await).await?
        };
        Ok((missing, deploying.and(publishing)))
    }

    fn offer_summary(
        &self,
        terms: &PuzzleBoard::Puzzle,
        offer: &BountyOffer,
        missing: usize,
        for_return: U256,
    ) -> Summary {
        let chain = self.chain.profile().name;
        let mut rows = terms_in_words(terms, &chain, PuzzleKey::PERSONAL);
        rows.push(("Bot", format!("{}. {}", offer.appraisal.verdict, offer.appraisal.warning)));
        if missing > 0 {
            rows.push(("Deploy", deployment_in_words(missing, &chain)));
        }
        let kept = ether(for_return);
        rows.push((
            "Kept",
            format!(
                "{kept} stays in your play account, for the gas that brings back an expired bounty"
            ),
        ));
        let question = format!("Pay in {}?", ether(terms.bounty.to()));
        Summary { rows, remarks: Vec::new(), question }
    }
}
