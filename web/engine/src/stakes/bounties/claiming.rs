//! Proves a solution, and claims its bounty for the visitor's wallet.

use std::pin::pin;
use std::time::Duration;

use alloy::primitives::U256;
use anyhow::{Context, Result, ensure};
use fogbound_core::staking::Summary;
use fogbound_core::units::ether;
use fogbound_games::lasers::{Attempt, BoardError, Posting};
use futures_util::future::select;

use super::errand::{Errand, tell};
use super::protocol::BountyNews;
use crate::activity::let_messages_in;
use crate::page;
use crate::stakes::protocol::Payer;

/// How often the bounty is read while a claim waits for the visitor or the wallet.
const LOOK_EVERY: Duration = Duration::from_secs(3);
const GONE: &str = "the bounty has just gone, so your claim was not sent. Any ether that your wallet sent for it goes back";

impl Errand<'_> {
    /// Gets the wallet listed as a solver. The proof names the wallet, so the bounty goes straight there.
    pub async fn claim(&self, payer: &Payer, number: u64, pieces: &str) -> Result<()> {
        let solver = payer.wallet;
        let board = self.board().await?;
        let posting = self.find(&board, number).await?;
        if self.persist(async || board.has_solved(number, solver).await).await? {
            tell(BountyNews::Claimed { has_won: posting.is_won_by(solver), hash: None });
            return Ok(());
        }
        let level = posting.level.clone().context(BoardError::NotAPuzzle)?;
        let solution = Attempt::resume(level, pieces, 0, 0).solution();
        let solution = solution.context("these pieces do not solve the puzzle")?;
        let keys = self.solvers_keys(&posting).await?;
        let purse = self.job.sign_in(payer).await?;
        page::begin("proving your solution");
        let_messages_in().await;
        let claim = board.prove(&keys, &posting.terms, &solution, solver)?;
        drop(keys);

        let transaction = board.solving(solver, number, &claim);
        let cost =
            self.persist(async || board.estimate(purse.address(), &transaction).await).await?;
        // Somebody else may have won while the proof was made.
        let posting = self.persist(async || board.posting(number).await).await?;
        let now = self.now().await?;
        let is_for_money = posting.can_be_won(now);
        let summary = self.claim_summary(&posting, payer, now);
        // A visitor who means to pay for a bounty does not pay for a mere listing.
        let check = async || {
            let posting = self.persist(async || board.posting(number).await).await?;
            let is_there = posting.can_be_won(self.now().await?) || posting.is_won_by(solver);
            ensure!(is_there || !is_for_money, GONE);
            Ok(())
        };
        let funding = self.fund(&purse, summary, U256::ZERO, cost);
        let (_hold, budget) = self.while_passing(&check, funding).await?;
        check().await?;

        page::begin("sending your proof");
        let board = board.with_budget(budget);
        let send = async || board.solve_for(solver, &purse.account.key, number, &claim).await;
        let hash = self.persist(send).await?.map(|receipt| receipt.hash);
        let after = self.persist(async || board.posting(number).await).await?;
        tell(BountyNews::Claimed { has_won: after.is_won_by(solver), hash });
        Ok(())
    }

    /// Runs work that waits for the visitor, and ends it as soon as a check fails.
    async fn while_passing<T>(
        &self,
        check: impl AsyncFn() -> Result<()>,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let watch = async {
            loop {
                self.job.worker.gear().clock.sleep(LOOK_EVERY).await;
                check().await?;
            }
        };
        select(pin!(work), pin!(watch)).await.factor_first().0
    }

    fn claim_summary(&self, posting: &Posting, payer: &Payer, now: u64) -> Summary {
        let bounty = ether(posting.terms.bounty.to());
        let (outcome, remark, question) = if posting.can_be_won(now) {
            (
                format!("{bounty}, paid straight to {}", payer.wallet),
                "If another claim is mined just before yours, you get nothing and the gas is spent.",
                format!("Claim {bounty}?"),
            )
        } else {
            (
                format!("none for you: it was {}", posting.status(now)),
                "The bounty is gone. A solution only gets you listed, and costs gas.",
                "Pay the gas to be listed as a solver?".to_owned(),
            )
        };
        let puzzle = format!("{} on {}", posting.title(), self.chain.profile().name);
        let rows = vec![("Puzzle", puzzle), ("Bounty", outcome)];
        Summary { rows, remarks: vec![remark.to_owned()], question }
    }
}
