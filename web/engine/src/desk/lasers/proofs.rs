//! The two proofs of a solution: one claims a practice bounty from the contract, and one convinces a friend.
//!
//! What they need is set up by the first question, and lasts as long as the worker.

use std::cell::{LazyCell, OnceCell};
use std::sync::Arc;

use alloy::primitives::aliases::U96;
use anyhow::{Context, Result};
use fogbound_circuits::lasers::Grid;
use fogbound_core::Keys;
use fogbound_core::session::Sandbox;
use fogbound_games::lasers::{LASERS, Level, Notary, PracticeBoard, Solved};
use futures_util::FutureExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::play::LaserAttempt;
use crate::page;

/// The play money that a practice puzzle holds, in wei. It is 0.01 ether.
const BOUNTY: u64 = 10_000_000_000_000_000;

thread_local! {
    static BOARD: OnceCell<PracticeBoard> = const { OnceCell::new() };
    static NOTARY: LazyCell<Notary> = LazyCell::new(|| {
        page::begin("getting ready");
        Notary::default()
    });
}

/// What it took for the contract to accept a solution.
#[derive(Serialize, JsonSchema)]
pub struct LaserClaim {
    /// The play money that was won.
    bounty: String,
    proof_bytes: usize,
    proving_ms: u32,
    gas: u64,
}

#[derive(Deserialize, JsonSchema)]
pub struct LaserSolver {
    attempt: LaserAttempt,
    /// What the solver calls itself, which may be empty.
    name: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct LaserBoast {
    /// The puzzle's text.
    puzzle: String,
    /// The proof's text.
    proof: String,
}

/// Makes the keys and deploys the contract, so that a claim need not wait for that.
pub fn prepare_claim((): ()) -> Result<()> {
    with_board(|_| Ok(()))
}

/// Publishes the puzzle on the embedded chain, proves its solution and claims its bounty.
pub fn claim(attempt: LaserAttempt) -> Result<LaserClaim> {
    let (level, solution) = solution_of(&attempt)?;
    with_board(|board| {
        page::begin("proving your solution");
        let claimed = at_once(board.claim(&level, &solution))??;
        Ok(LaserClaim {
            bounty: board.bounty().to_string(),
            proof_bytes: claimed.proof_bytes,
            proving_ms: claimed.proving.as_millis().try_into()?,
            gas: claimed.solving_gas,
        })
    })
}

/// Gives the text of a proof that anybody can check.
pub fn prove(LaserSolver { attempt, name }: LaserSolver) -> Result<String> {
    Notary::check_name(&name)?;
    let (level, solution) = solution_of(&attempt)?;
    NOTARY.with(|notary| {
        let notary = LazyCell::force(notary);
        Ok(notary.prove(&level.puzzle, &solution, &name, &page::report)?.to_string())
    })
}

/// Gives the solver's name, and fails unless the proof holds.
pub fn verify(boast: LaserBoast) -> Result<String> {
    let level = Level::from_text(&boast.puzzle)?;
    let solved: Solved = boast.proof.parse()?;
    NOTARY.with(|notary| {
        let notary = LazyCell::force(notary);
        page::begin("checking the proof");
        notary.verify(&level.puzzle, &solved)
    })?;
    Ok(solved.name)
}

fn solution_of(attempt: &LaserAttempt) -> Result<(Level, Grid)> {
    let attempt = attempt.read()?;
    let solution = attempt.solution().context("the puzzle is not solved")?;
    Ok((attempt.level, solution))
}

fn with_board<T>(work: impl FnOnce(&PracticeBoard) -> Result<T>) -> Result<T> {
    BOARD.with(|kept| match kept.get() {
        Some(board) => work(board),
        None => {
            let board = open_board()?;
            work(kept.get_or_init(|| board))
        }
    })
}

fn open_board() -> Result<PracticeBoard> {
    let keys = Arc::new(Keys::development(&LASERS, None, &page::report)?);
    keys.preparation()();
    let sandbox = at_once(Sandbox::embedded(keys, PracticeBoard::ACCOUNTS))??;
    at_once(PracticeBoard::open(sandbox, U96::from(BOUNTY)))?
}

/// Runs a request to the embedded chain, which never waits.
fn at_once<T>(request: impl Future<Output = T>) -> Result<T> {
    request.now_or_never().context("the embedded chain did not answer")
}
