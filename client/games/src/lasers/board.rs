//! The contract that holds puzzles and their bounties, and the checks before money goes to it.

use std::sync::Arc;

use alloy::primitives::aliases::{U40, U96};
use alloy::primitives::{Address, Bytes, U256, keccak256};
use alloy::sol_types::{SolCall, SolEvent, SolValue};
use ark_ff::PrimeField;
use fogbound_circuits::lasers::{Grid, Puzzle, Solution};
use fogbound_circuits::{Fr, witness};
use fogbound_core::chain::{
    Budget, Chain, ChainError, Cost, Receipt, Selection, Transaction, Wallet,
};
use fogbound_core::relay::joined_addresses;
use fogbound_core::units::Wei;
use fogbound_core::{Deployment, Keys};
use rand::rngs::OsRng;
use verifier_gen::evm::proof_words;

use super::bindings::PuzzleBoard;
use super::error::BoardError;
use super::game::{LASERS, SOLUTION};
use super::key::{PuzzleKey, hash_of};
use super::level::Level;
use super::posting::{Bounty, Posting, puzzle_of};

type Result<T> = std::result::Result<T, BoardError>;

/// A proof that one address has solved one puzzle, with the key that checks it.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The verifying key.
    pub key: Bytes,
    /// The proof.
    pub proof: PuzzleBoard::Proof,
}

/// A puzzle board whose code has been checked. Each of its requests is safe to repeat.
#[derive(Clone)]
pub struct Board {
    /// The contract's address.
    pub address: Address,
    chain: Arc<dyn Chain>,
    budget: Option<Arc<Budget>>,
}

impl Board {
    /// Opens the board of `deployment`. It fails unless that is this release's code.
    pub async fn new(chain: Arc<dyn Chain>, deployment: &Deployment) -> Result<Self> {
        deployment.verify(&*chain, &LASERS).await?;
        Ok(Self { address: deployment.rules, chain, budget: None })
    }

    /// Pays for its transactions from `budget`.
    pub fn with_budget(self, budget: Arc<Budget>) -> Self {
        Self { budget: Some(budget), ..self }
    }

    /// The transaction that [`Self::publish`] sends.
    pub fn publishing(&self, terms: &PuzzleBoard::Puzzle, solvable: &Bytes) -> Transaction {
        let call = PuzzleBoard::publishCall { puzzle: terms.clone(), solvable: solvable.clone() };
        Transaction { value: terms.bounty.to(), ..Transaction::call(self.address, &call) }
    }

    /// The transaction that [`Self::solve`] sends.
    pub fn solving(&self, solver: Address, number: u64, claim: &Claim) -> Transaction {
        let Claim { key, proof } = claim.clone();
        let call = PuzzleBoard::solveCall { number: U256::from(number), solver, key, proof };
        Transaction::call(self.address, &call)
    }

    /// The transaction that sends an expired bounty `to` an address.
    pub fn reclaiming(&self, to: Address, number: u64) -> Transaction {
        let call = PuzzleBoard::reclaimCall { number: U256::from(number), to };
        Transaction::call(self.address, &call)
    }

    /// Makes the terms on which `author` would publish a puzzle. It checks nothing.
    pub fn terms(
        level: &Level,
        key: &PuzzleKey,
        author: Address,
        bounty: U96,
        expiry: u64,
    ) -> PuzzleBoard::Puzzle {
        PuzzleBoard::Puzzle {
            author,
            bounty,
            expiry: U40::saturating_from(expiry),
            inventory: level.puzzle.inventory.code(),
            key: key.hash,
            parcel: key.parcel.unwrap_or_default(),
            grid: level.puzzle.grid.words().map(|word| U256::from_limbs(word.into_bigint().0)),
            title: level.title.clone().into_bytes().into(),
            relays: joined_addresses(&key.relays).into_bytes().into(),
        }
    }

    /// Refuses a puzzle that is not fit for a bounty, because it is solved with no piece placed.
    pub fn check_puzzle(puzzle: &Puzzle) -> Result<()> {
        if puzzle.is_solved_by(&puzzle.grid) { Err(BoardError::NothingToSolve) } else { Ok(()) }
    }

    /// Makes the terms for a bounty that stands for `seconds` from now. It fails unless the puzzle
    /// is fit for a bounty, and the author can pay it in.
    pub async fn checked_terms(
        &self,
        level: &Level,
        key: &PuzzleKey,
        author: Address,
        bounty: U96,
        seconds: u32,
    ) -> Result<PuzzleBoard::Puzzle> {
        Self::check_puzzle(&level.puzzle)?;
        let balance = Wei(self.chain.balance(author).await?);
        if balance.0 < U256::from(bounty) {
            return Err(BoardError::TooLittleMoney { author, bounty: Wei(bounty.to()), balance });
        }
        let expiry = self.chain.now().await? + u64::from(seconds);
        Ok(Self::terms(level, key, author, bounty, expiry))
    }

    /// Proves that `solution` solves the puzzle, for this solver alone. The keys must be those that it names.
    pub fn prove(
        &self,
        keys: &Keys,
        terms: &PuzzleBoard::Puzzle,
        solution: &Grid,
        solver: Address,
    ) -> Result<Claim> {
        if hash_of(keys.own()) != terms.key {
            return Err(BoardError::OtherKeys);
        }
        let puzzle = puzzle_of(terms).ok_or(BoardError::NotAPuzzle)?;
        let chain_id = self.chain.network().chain_id;
        let place = (chain_id, self.address, keccak256(terms.abi_encode()), solver);
        let challenge = Fr::from_be_bytes_mod_order(&keccak256(place.abi_encode()).0);
        let proof = proof_of(keys, &Solution { challenge, puzzle, attempt: *solution });
        Ok(Claim { key: keys.own().0[0].clone(), proof: proof.map_err(BoardError::Proving)? })
    }

    /// Asks what a transaction would cost now. It fails if the contract would refuse it.
    pub async fn estimate(&self, payer: Address, transaction: &Transaction) -> Result<Cost> {
        Ok(self.chain.estimate(payer, transaction).await?)
    }

    /// Pays in the bounty, unless that was done, and gives the puzzle's number. `solvable` is the author's
    /// [proof](super::Notary::prove_solvable), or empty.
    ///
    /// Unless the money is play money, it refuses a puzzle with nothing to solve.
    pub async fn publish(
        &self,
        author: &Wallet,
        terms: &PuzzleBoard::Puzzle,
        solvable: &Bytes,
    ) -> Result<(u64, Option<Receipt>)> {
        if !self.chain.network().is_development() {
            Self::check_puzzle(&puzzle_of(terms).ok_or(BoardError::NotAPuzzle)?)?;
        }
        if let Some(number) = self.number_of(terms).await? {
            return Ok((number, None));
        }
        let receipt = self.send(author, self.publishing(terms, solvable)).await?;
        let number = self.number_of(terms).await?.ok_or_else(|| not_shown("puzzle"))?;
        Ok((number, Some(receipt)))
    }

    /// Gets the wallet listed as a solver, unless it is.
    pub async fn solve(
        &self,
        solver: &Wallet,
        number: u64,
        claim: &Claim,
    ) -> Result<Option<Receipt>> {
        self.solve_for(solver.address(), solver, number, claim).await
    }

    /// Gets `solver` listed, unless it is, while another account pays for the gas.
    pub async fn solve_for(
        &self,
        solver: Address,
        payer: &Wallet,
        number: u64,
        claim: &Claim,
    ) -> Result<Option<Receipt>> {
        if self.has_solved(number, solver).await? {
            return Ok(None);
        }
        let receipt = self.send(payer, self.solving(solver, number, claim)).await?;
        if !self.has_solved(number, solver).await? {
            return Err(not_shown("solution"));
        }
        Ok(Some(receipt))
    }

    /// Takes back an expired bounty, unless that was done.
    pub async fn reclaim(&self, author: &Wallet, number: u64) -> Result<Option<Receipt>> {
        self.reclaim_to(author.address(), author, number).await
    }

    /// Sends an expired bounty `to` an address of its author's choice, unless it was taken back.
    pub async fn reclaim_to(
        &self,
        to: Address,
        author: &Wallet,
        number: u64,
    ) -> Result<Option<Receipt>> {
        if self.posting(number).await?.bounty == Bounty::Reclaimed {
            return Ok(None);
        }
        self.send(author, self.reclaiming(to, number)).await.map(Some)
    }

    /// The number of puzzles, which are numbered from 1.
    pub async fn count(&self) -> Result<u64> {
        Ok(self.read(&PuzzleBoard::countCall {}).await?.saturating_to())
    }

    /// Whether an address is listed as a solver of a puzzle.
    pub async fn has_solved(&self, number: u64, solver: Address) -> Result<bool> {
        self.read(&PuzzleBoard::hasSolvedCall { number: U256::from(number), solver }).await
    }

    /// Reads the puzzle with this number, which is known to exist.
    pub async fn posting(&self, number: u64) -> Result<Posting> {
        Ok(self.read(&PuzzleBoard::postedCall { number: U256::from(number) }).await?.into())
    }

    /// What the author of the puzzle with this number sent to show that it can be solved. There is nothing
    /// if the node no longer has that block's events.
    pub async fn authors_proof(&self, number: u64, posting: &Posting) -> Result<Option<Bytes>> {
        let subject = Selection::Subject(U256::from(number).into());
        let logs = self.chain.logs(self.address, subject, posting.block..=posting.block).await?;
        let mut events =
            logs.iter().filter_map(|log| PuzzleBoard::Published::decode_log_data(&log.data).ok());
        Ok(events.next().map(|published| published.solvable))
    }

    /// Reads a puzzle that `solver` can still be listed for. It fails if there is no such puzzle, or
    /// the solver has solved it.
    pub async fn solvable(&self, number: u64, solver: Address) -> Result<(Posting, Level)> {
        let posting = self.find(number).await?;
        if self.has_solved(number, solver).await? {
            return Err(BoardError::AlreadySolved(number));
        }
        let level = posting.level.clone().ok_or(BoardError::NotAPuzzle)?;
        Ok((posting, level))
    }

    /// Reads a puzzle whose bounty its author can take back. It fails for any other.
    pub async fn reclaimable(&self, number: u64) -> Result<Posting> {
        let posting = self.find(number).await?;
        let now = self.chain.now().await?;
        if !posting.has_expired(now) {
            return Err(BoardError::NothingToReclaim(posting.status(now)));
        }
        Ok(posting)
    }

    /// Reads the puzzle with this number. It fails if there is none.
    pub async fn find(&self, number: u64) -> Result<Posting> {
        if !(1..=self.count().await?).contains(&number) {
            return Err(BoardError::NoSuchPuzzle(number));
        }
        self.posting(number).await
    }

    async fn number_of(&self, terms: &PuzzleBoard::Puzzle) -> Result<Option<u64>> {
        let number =
            self.read(&PuzzleBoard::numbersCall { hash: keccak256(terms.abi_encode()) }).await?;
        Ok(Some(number.saturating_to()).filter(|&number| number != 0))
    }

    async fn read<C: SolCall>(&self, call: &C) -> Result<C::Return> {
        Ok(self.chain.read(self.address, call).await?)
    }

    async fn send(&self, from: &Wallet, transaction: Transaction) -> Result<Receipt> {
        let transaction = Transaction { budget: self.budget.clone(), ..transaction };
        let receipt = self.chain.send(from, transaction).await?;
        if !receipt.success {
            return Err(ChainError::Overtaken(receipt.hash).into());
        }
        Ok(receipt)
    }
}

fn proof_of(keys: &Keys, statement: &Solution) -> anyhow::Result<PuzzleBoard::Proof> {
    let proof = keys.prover(&SOLUTION)?.prove(&witness(statement)?, &mut OsRng)?;
    Ok(SolValue::abi_decode(proof_words(&proof).as_flattened())?)
}

/// The error for a node that lags behind a transaction which it has mined.
fn not_shown(what: &str) -> BoardError {
    ChainError::Node(format!("the node does not show the {what} yet")).into()
}
