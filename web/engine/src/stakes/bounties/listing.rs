//! Lists published puzzles, and checks their authors' proofs.

use std::cell::RefCell;
use std::collections::HashMap;

use alloy::primitives::{B256, keccak256};
use alloy::sol_types::SolValue;
use anyhow::{Context, Result};
use fogbound_core::units::ether;
use fogbound_games::lasers::{
    Board, BoardError, Bounty, Level, Posting, Solvable, page_of_numbers,
};
use futures_util::{StreamExt, TryStreamExt, stream};
use verifier_gen::progress::Progress;

use super::errand::{Errand, NOTARY, tell};
use super::protocol::{BountyNews, BountyRow, BountyState};
use crate::activity::let_messages_in;
use crate::page;

/// How many puzzles are asked of a node at once.
const AT_ONCE: usize = 8;

thread_local! {
    /// What each author's proof has shown in this visit, by its chain's id and the hash of its terms.
    static CHECKED: RefCell<HashMap<(u64, B256), Solvable>> = RefCell::default();
}

/// A published puzzle with its number.
pub type Numbered = (u64, Posting);

impl Errand<'_> {
    /// Lists a page of puzzles, and checks the proofs of those whose bounties can still be won.
    pub async fn list(&self, before: Option<u64>) -> Result<()> {
        let Some(board) = self.board_if_deployed().await? else {
            tell(BountyNews::Listed { rows: Vec::new(), older: None });
            return Ok(());
        };
        let numbers = page_of_numbers(self.persist(async || board.count().await).await?, before);
        let older = Some(numbers.start).filter(|&oldest| oldest > 1);
        let postings = self.read_all(&board, numbers.rev()).await?;
        self.tell_checked(&board, &postings, older).await
    }

    /// Lists one puzzle, and checks its author's proof.
    pub async fn show(&self, number: u64) -> Result<()> {
        let board = self.board_if_deployed().await?.context(BoardError::NoSuchPuzzle(number))?;
        let posting = self.find(&board, number).await?;
        self.tell_checked(&board, &[(number, posting)], None).await
    }

    /// Reads the puzzles with these numbers, in their order.
    pub async fn read_all(
        &self,
        board: &Board,
        numbers: impl Iterator<Item = u64>,
    ) -> Result<Vec<Numbered>> {
        let read = async |number| {
            anyhow::Ok((number, self.persist(async || board.posting(number).await).await?))
        };
        stream::iter(numbers).map(read).buffered(AT_ONCE).try_collect().await
    }

    /// Puts puzzles into the page's form, as they stand now.
    pub async fn rows(&self, postings: &[Numbered]) -> Result<Vec<BountyRow>> {
        let now = self.now().await?;
        Ok(postings.iter().map(|(number, posting)| self.row(*number, posting, now)).collect())
    }

    /// Tells the page of puzzles at once, and again after each proof that is checked.
    async fn tell_checked(
        &self,
        board: &Board,
        postings: &[Numbered],
        older: Option<u64>,
    ) -> Result<()> {
        let mut rows = self.rows(postings).await?;
        tell(BountyNews::Listed { rows: rows.clone(), older });
        let open: Vec<usize> =
            (0..rows.len()).filter(|&at| rows[at].state == BountyState::Open).collect();
        for (done, &at) in open.iter().enumerate() {
            page::report(Progress {
                step: "checking the authors' proofs",
                done,
                total: open.len(),
            });
            // A check takes a second or two, and matches must not wait for all of them.
            let_messages_in().await;
            rows[at].solvable = Some(self.solvable(board, &postings[at]).await);
            tell(BountyNews::Listed { rows: rows.clone(), older });
        }
        Ok(())
    }

    async fn solvable(&self, board: &Board, (number, posting): &Numbered) -> Solvable {
        let name = (self.chain_id(), keccak256(posting.terms.abi_encode()));
        if let Some(known) = CHECKED.with_borrow(|checked| checked.get(&name).copied()) {
            return known;
        }
        let solvable = Solvable::check(board, *number, posting, &NOTARY.with(Clone::clone)).await;
        if solvable != Solvable::Unknown {
            CHECKED.with_borrow_mut(|checked| checked.insert(name, solvable));
        }
        solvable
    }

    fn row(&self, number: u64, posting: &Posting, now: u64) -> BountyRow {
        let Posting { terms, solvers, .. } = posting;
        let key = posting.key();
        let own = self.purses().into_iter().find(|purse| purse.address() == terms.author);
        BountyRow {
            chain_id: self.chain_id(),
            number,
            title: posting.title().to_owned(),
            puzzle: posting.level.as_ref().and_then(playable_text),
            author: terms.author,
            own_wallet: own.map(|purse| purse.account.wallet),
            amount: ether(terms.bounty.to()),
            expiry: terms.expiry.to(),
            state: match posting.bounty {
                Bounty::Open if posting.has_expired(now) => BountyState::Expired,
                Bounty::Open => BountyState::Open,
                Bounty::Won => BountyState::Won,
                Bounty::Reclaimed => BountyState::Reclaimed,
            },
            solved: posting.solved,
            winner: solvers.first().copied().filter(|&first| posting.is_won_by(first)),
            solvable: None,
            needs_fog: key.parcel().is_none(),
            relays: key.safe_relays(self.chain.network()).iter().map(ToString::to_string).collect(),
        }
    }
}

/// A puzzle's text. The contract takes boards that no text holds, such as one without a source.
fn playable_text(level: &Level) -> Option<String> {
    Board::check_puzzle(&level.puzzle).ok()?;
    let text = level.to_text();
    Level::from_text(&text).is_ok_and(|read| read.puzzle == level.puzzle).then_some(text)
}
