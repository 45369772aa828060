//! A puzzle board with play money, on which a solved puzzle is published and its bounty is claimed.

use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::Bytes;
use alloy::primitives::aliases::U96;
use alloy::sol_types::SolValue;
use anyhow::{Context, Result};
use fogbound_circuits::lasers::Grid;
use fogbound_core::chain::{Chain, development_wallet};
use fogbound_core::session::Sandbox;
use fogbound_core::units::Wei;
use fogbound_core::{Keys, clock};

use super::board::Board;
use super::key::PuzzleKey;
use super::level::Level;

/// A puzzle board for play money, with the bounty that each puzzle gets.
pub struct PracticeBoard {
    chain: Arc<dyn Chain>,
    board: Board,
    keys: Arc<Keys>,
    bounty: U96,
}

/// What it took to publish a puzzle, and to claim its bounty.
pub struct Claimed {
    /// The gas of the author's transaction.
    pub publishing_gas: u64,
    /// The time that the proof took.
    pub proving: Duration,
    /// The size of the proof, as the contract gets it.
    pub proof_bytes: usize,
    /// The gas of the solver's transaction.
    pub solving_gas: u64,
}

impl PracticeBoard {
    /// How many development accounts must be funded: the solver's and the author's.
    pub const ACCOUNTS: u8 = 2;

    /// Opens the board of a sandbox.
    pub async fn open(sandbox: Sandbox, bounty: U96) -> Result<Self> {
        let Sandbox { chain, deployment, keys, .. } = sandbox;
        let board = Board::new(chain.clone(), &deployment).await?;
        Ok(Self { chain, board, keys, bounty })
    }

    /// What the first solver of a puzzle gets.
    pub fn bounty(&self) -> Wei {
        Wei(self.bounty.to())
    }

    /// Publishes the puzzle and claims its bounty.
    pub async fn claim(&self, level: &Level, solution: &Grid) -> Result<Claimed> {
        const REPEATED: &str = "the puzzle was there already";
        let [solver, author] = [0, 1].map(development_wallet);
        // The count makes the terms new on a chain whose clock stands still.
        let expiry = self.chain.now().await? + 3600 + self.board.count().await?;
        let key = PuzzleKey::shared(&self.keys, self.chain.network())?;
        let terms = Board::terms(level, &key, author.address(), self.bounty, expiry);
        let (number, receipt) = self.board.publish(&author, &terms, &Bytes::new()).await?;
        let publishing_gas = receipt.context(REPEATED)?.gas;

        let started = clock::system().uptime();
        let claim = self.board.prove(&self.keys, &terms, solution, solver.address())?;
        let proving = clock::system().uptime().saturating_sub(started);
        let receipt = self.board.solve(&solver, number, &claim).await?;
        let solving_gas = receipt.context(REPEATED)?.gas;
        let proof_bytes = claim.proof.abi_encode().len();
        Ok(Claimed { publishing_gas, proving, proof_bytes, solving_gas })
    }
}
