//! The contract that holds puzzles and their bounties.

use std::sync::Arc;
use std::time::{Duration, Instant};

use alloy::primitives::aliases::{U40, U96};
use alloy::primitives::{Address, U256, keccak256};
use alloy::sol_types::{SolCall, SolInterface, SolValue};
use anyhow::{Context, Result, anyhow, ensure};
use ark_ff::{BigInt, PrimeField};
pub use bindings::IPuzzleBoard;
use fogbound_circuits::lasers::{Grid, Inventory, Puzzle, Solution};
use fogbound_circuits::{Fr, witness};
use rand::rngs::OsRng;
use verifier_gen::evm::proof_words;

use super::{Level, SOLUTION};
use crate::chain::{self, Budget, Chain, ChainError, Receipt, Transaction, Wallet};
use crate::{Deployment, Keys};

/// More than publishing, the dearest call, takes under Amsterdam's rules.
pub const MOST_GAS: u64 = 1_500_000;

#[allow(missing_docs, reason = "PuzzleBoard.sol documents these")]
mod bindings {
    alloy::sol! {
        #![sol(extra_derives(Debug, PartialEq, Eq))]

        interface IPuzzleBoard {
            struct Puzzle {
                address author;
                uint96 bounty;
                uint40 expiry;
                uint128 inventory;
                uint256[6] grid;
                bytes title;
            }

            struct Proof {
                uint256[2] a;
                uint256[2][2] b;
                uint256[2] c;
            }

            error BadPuzzle();
            error WrongDeposit();
            error AlreadyPublished();
            error AlreadySolved();
            error InvalidProof();
            error NotTheAuthor();
            error NothingToReclaim();
            error TransferFailed();

            function publish(Puzzle puzzle, Proof proof) external payable;
            function solve(uint256 number, address solver, Proof proof) external;
            function reclaim(uint256 number, address to) external;
            function numbers(bytes32 hash) external view returns (uint256);
            function count() external view returns (uint256);
            function hasSolved(uint256 number, address solver) external view returns (bool);
            function posted(uint256 number) external view returns (Puzzle puzzle, uint8 bounty, uint256 solved, address[] first);
        }
    }
}

/// In what capacity a proof is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// To show that a puzzle can be solved.
    Author,
    /// To claim its bounty.
    Solver,
}

/// What became of a bounty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bounty {
    /// It is still in the contract, though it may have expired.
    Open,
    /// The first solver has it.
    Won,
    /// The author has it back.
    Reclaimed,
}

/// A published puzzle.
#[derive(Clone, Debug)]
pub struct Posting {
    /// As the contract has it.
    pub terms: IPuzzleBoard::Puzzle,
    /// None if its numbers stand for no puzzle.
    pub level: Option<Level>,
    /// What became of its bounty.
    pub bounty: Bounty,
    /// How many have solved it.
    pub solved: u64,
    /// The first few of them.
    pub solvers: Vec<Address>,
}

/// A puzzle board whose code has been checked.
pub struct Board {
    /// The contract.
    pub address: Address,
    chain: Arc<dyn Chain>,
    keys: Arc<Keys>,
    budget: Option<Arc<Budget>>,
}

impl Board {
    /// Fails unless `deployment` is this release's code with these keys.
    pub fn new(chain: Arc<dyn Chain>, deployment: &Deployment, keys: Arc<Keys>) -> Result<Self> {
        deployment.verify(&*chain, &keys)?;
        Ok(Self { address: deployment.rules, chain, keys, budget: None })
    }

    /// Pays for its transactions from `budget`.
    pub fn with_budget(self, budget: Arc<Budget>) -> Self {
        Self { budget: Some(budget), ..self }
    }

    /// The transaction that [`Self::publish`] sends.
    pub fn publishing(
        &self,
        terms: &IPuzzleBoard::Puzzle,
        proof: &IPuzzleBoard::Proof,
    ) -> Transaction {
        let call = IPuzzleBoard::publishCall { puzzle: terms.clone(), proof: proof.clone() };
        Transaction { value: terms.bounty.to(), ..Transaction::call(self.address, &call) }
    }

    /// The transaction that [`Self::solve`] sends.
    pub fn solving(
        &self,
        solver: Address,
        number: u64,
        proof: &IPuzzleBoard::Proof,
    ) -> Transaction {
        let call =
            IPuzzleBoard::solveCall { number: U256::from(number), solver, proof: proof.clone() };
        Transaction::call(self.address, &call)
    }

    /// The transaction that [`Self::reclaim`] sends.
    pub fn reclaiming(&self, author: Address, number: u64) -> Transaction {
        let call = IPuzzleBoard::reclaimCall { number: U256::from(number), to: author };
        Transaction::call(self.address, &call)
    }

    /// The terms on which `author` would publish a puzzle.
    pub fn terms(level: &Level, author: Address, bounty: U96, expiry: u64) -> IPuzzleBoard::Puzzle {
        IPuzzleBoard::Puzzle {
            author,
            bounty,
            expiry: U40::saturating_from(expiry),
            inventory: level.puzzle.inventory.code(),
            grid: level.puzzle.grid.words().map(|word| U256::from_limbs(word.into_bigint().0)),
            title: level.title.clone().into_bytes().into(),
        }
    }

    /// Proves that `solution` solves the puzzle, for this role and payee alone. It also gives the time taken.
    pub fn prove(
        &self,
        terms: &IPuzzleBoard::Puzzle,
        solution: &Grid,
        role: Role,
        payee: Address,
    ) -> Result<(IPuzzleBoard::Proof, Duration)> {
        let (started, puzzle) =
            (Instant::now(), puzzle_of(terms).context("the puzzle is malformed")?);
        let place = (
            self.chain.network().chain_id,
            self.address,
            keccak256(terms.abi_encode()),
            role as u32,
            payee,
        );
        let challenge = Fr::from_be_bytes_mod_order(&keccak256(place.abi_encode()).0);
        let witness = witness(&Solution { challenge, puzzle, attempt: *solution })?;
        let proof = self.keys.prover(&SOLUTION)?.prove(&witness, &mut OsRng)?;
        Ok((SolValue::abi_decode(proof_words(&proof).as_flattened())?, started.elapsed()))
    }

    /// Pays in the bounty, unless that was done, and gives the puzzle's number.
    pub fn publish(
        &self,
        author: &Wallet,
        terms: &IPuzzleBoard::Puzzle,
        proof: &IPuzzleBoard::Proof,
    ) -> Result<(u64, Option<Receipt>)> {
        ensure!(self.keys.may_stake, "these keys were not checked for staking");
        let number =
            || self.read(&IPuzzleBoard::numbersCall { hash: keccak256(terms.abi_encode()) });
        let send = || self.send(author, self.publishing(terms, proof));
        let receipt = number()?.is_zero().then(send).transpose()?;
        let number = number()?.saturating_to();
        ensure!(number > 0, ChainError::Node("the node does not show the puzzle yet".into()));
        Ok((number, receipt))
    }

    /// Gets the wallet listed as a solver, unless it is.
    pub fn solve(
        &self,
        solver: &Wallet,
        number: u64,
        proof: &IPuzzleBoard::Proof,
    ) -> Result<Option<Receipt>> {
        let address = solver.address();
        let send = || self.send(solver, self.solving(address, number, proof));
        let receipt = (!self.has_solved(number, address)?).then(send).transpose()?;
        ensure!(
            self.has_solved(number, address)?,
            ChainError::Node("the node does not show the solution yet".into())
        );
        Ok(receipt)
    }

    /// Takes back an expired bounty, unless that was done.
    pub fn reclaim(&self, author: &Wallet, number: u64) -> Result<Option<Receipt>> {
        (self.posting(number)?.bounty != Bounty::Reclaimed)
            .then(|| self.send(author, self.reclaiming(author.address(), number)))
            .transpose()
    }

    /// Puzzles are numbered from 1 to this.
    pub fn count(&self) -> Result<u64> {
        Ok(self.read(&IPuzzleBoard::countCall {})?.saturating_to())
    }

    /// Whether an address is listed for a puzzle.
    pub fn has_solved(&self, number: u64, solver: Address) -> Result<bool> {
        self.read(&IPuzzleBoard::hasSolvedCall { number: U256::from(number), solver })
    }

    /// The puzzle with this number.
    pub fn posting(&self, number: u64) -> Result<Posting> {
        let posted = self.read(&IPuzzleBoard::postedCall { number: U256::from(number) })?;
        Ok(Posting {
            level: puzzle_of(&posted.puzzle)
                .map(|puzzle| Level::new(&String::from_utf8_lossy(&posted.puzzle.title), puzzle)),
            terms: posted.puzzle,
            bounty: [Bounty::Open, Bounty::Won]
                .get(usize::from(posted.bounty))
                .copied()
                .unwrap_or(Bounty::Reclaimed),
            solved: posted.solved.saturating_to(),
            solvers: posted.first,
        })
    }

    fn read<C: SolCall>(&self, call: &C) -> Result<C::Return> {
        Ok(chain::read(&*self.chain, self.address, call)?)
    }

    fn send(&self, from: &Wallet, transaction: Transaction) -> Result<Receipt> {
        let transaction = Transaction { budget: self.budget.clone(), ..transaction };
        let receipt = self.chain.send(from, transaction).map_err(in_words)?;
        ensure!(
            receipt.success,
            ChainError::Node("the transaction was mined, but reverted".into())
        );
        Ok(receipt)
    }
}

/// Puts a refusal of the puzzle board into words.
pub(super) fn in_words(error: ChainError) -> anyhow::Error {
    match &error {
        ChainError::Reverted(data) if let Some(reason) = explain(data) => {
            anyhow!("the puzzle board refused: {reason}")
        }
        _ => error.into(),
    }
}

fn puzzle_of(terms: &IPuzzleBoard::Puzzle) -> Option<Puzzle> {
    let words: Option<Vec<Fr>> =
        terms.grid.iter().map(|word| Fr::from_bigint(BigInt(word.into_limbs()))).collect();
    Some(Puzzle {
        grid: Grid::from_words(words?.try_into().ok()?)?,
        inventory: Inventory::from_code(terms.inventory)?,
    })
}

fn explain(revert: &[u8]) -> Option<&'static str> {
    use IPuzzleBoard::IPuzzleBoardErrors::*;
    Some(match IPuzzleBoard::IPuzzleBoardErrors::abi_decode(revert).ok()? {
        BadPuzzle(_) => "the expiry has passed, or the title is too long",
        WrongDeposit(_) => "the deposit is not the bounty",
        AlreadyPublished(_) => "this puzzle is already published",
        AlreadySolved(_) => "this address has already solved it",
        InvalidProof(_) => "the proof is invalid",
        NotTheAuthor(_) => "this account is not the puzzle's author",
        NothingToReclaim(_) => "the bounty is gone, or has not expired",
        TransferFailed(_) => "the receiver did not take the money",
    })
}
