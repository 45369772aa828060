//! A proof that somebody has solved a puzzle, which anybody can check with no keys and no chain.

use std::fmt;
use std::str::FromStr;

use alloy::primitives::{Address, Bytes, keccak256};
use alloy_rlp::{RlpDecodable, RlpEncodable};
use ark_ff::PrimeField;
use fogbound_circuits::lasers::{Grid, Puzzle, Solution};
use fogbound_circuits::{Fr, witness};
use fogbound_core::meeting::check_name;
use fogbound_prover::{Bulletproofs, Options, TableBudget};
use rand::rngs::OsRng;
use verifier_gen::evm::word;
use verifier_gen::progress::{Progress, Report};

use super::game::SOLUTION;

/// How a proof's text starts. The digit is the format's version.
const PREFIX: &str = "lasers1";
/// The most characters of a proof's text. One with the longest name has about 2,200.
const LONGEST_TEXT: usize = 3000;

/// Why a puzzle's proof cannot be made, or does not hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum SolvedError {
    #[error("a name has 32 characters at most, and no control codes")]
    BadName,
    #[error("these pieces do not solve the puzzle")]
    NoSolution,
    #[error("a proof starts with {PREFIX}")]
    NoPrefix,
    #[error("the proof is in a newer format")]
    NewerFormat,
    #[error("the proof is over {LONGEST_TEXT} characters")]
    TooLong,
    #[error("the proof is cut short or mistyped: copy all of it again")]
    Damaged,
    #[error("the proof is for another puzzle")]
    OtherPuzzle,
    #[error("the proof does not hold")]
    False,
}

/// A claim that somebody has solved a puzzle. Nothing about it is trusted until a [`Notary`] has checked it.
///
/// Its text is `lasers1`, and then its fields as RLP in Base58Check.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Solved {
    /// The start of the puzzle's hash, which only serves to tell a slip from a forgery.
    puzzle: [u8; 4],
    /// What the solver calls itself. It may be empty, and the proof holds for no other.
    pub name: String,
    proof: Bytes,
}

/// Makes and checks such proofs. Setting one up takes about a second.
pub struct Notary(Bulletproofs);

impl Default for Notary {
    fn default() -> Self {
        let r1cs = (SOLUTION.r1cs)().expect("the circuit's own tests build it");
        // Tables would take longer to build than the few proofs of one command.
        let options = Options { budget: TableBudget::new(0), ..Options::default() };
        Self(Bulletproofs::with_options(&r1cs, options))
    }
}

impl Notary {
    /// Fails unless a solver may go by this name.
    pub fn check_name(name: &str) -> Result<(), SolvedError> {
        check_name(name).map_err(|_| SolvedError::BadName)
    }

    /// Proves that whoever goes by `name` has a solution.
    pub fn prove(
        &self,
        puzzle: &Puzzle,
        solution: &Grid,
        name: &str,
        report: Report<'_>,
    ) -> Result<Solved, SolvedError> {
        Self::check_name(name)?;
        let proof = self.prove_for(puzzle, solution, solver_challenge(name), report)?;
        Ok(Solved { puzzle: fingerprint(puzzle), name: name.to_owned(), proof })
    }

    /// Fails unless the claim holds for this puzzle.
    pub fn verify(&self, puzzle: &Puzzle, solved: &Solved) -> Result<(), SolvedError> {
        if solved.puzzle != fingerprint(puzzle) {
            return Err(SolvedError::OtherPuzzle);
        }
        let holds = self.holds_for(puzzle, &solved.proof, solver_challenge(&solved.name));
        if holds { Ok(()) } else { Err(SolvedError::False) }
    }

    /// Proves that the `author` of a bounty has a solution.
    pub fn prove_solvable(
        &self,
        puzzle: &Puzzle,
        solution: &Grid,
        author: Address,
        report: Report<'_>,
    ) -> Result<Bytes, SolvedError> {
        self.prove_for(puzzle, solution, author_challenge(author), report)
    }

    /// Whether this is a proof from [`Self::prove_solvable`] for this puzzle and this author.
    pub fn shows_solvable(&self, puzzle: &Puzzle, proof: &[u8], author: Address) -> bool {
        self.holds_for(puzzle, proof, author_challenge(author))
    }

    fn prove_for(
        &self,
        puzzle: &Puzzle,
        solution: &Grid,
        challenge: Fr,
        report: Report<'_>,
    ) -> Result<Bytes, SolvedError> {
        let statement = Solution { challenge, puzzle: *puzzle, attempt: *solution };
        let witness = witness(&statement).map_err(|_| SolvedError::NoSolution)?;
        let report = |done, total| report(Progress { step: "proving your solution", done, total });
        let proof = self.0.prove_reporting(&witness, &mut OsRng, &report);
        proof.map(Bytes::from).map_err(|_| SolvedError::NoSolution)
    }

    fn holds_for(&self, puzzle: &Puzzle, proof: &[u8], challenge: Fr) -> bool {
        self.0.verify(proof, &[&[challenge][..], &numbers(puzzle)].concat())
    }
}

/// A puzzle as the circuit's public inputs.
fn numbers(puzzle: &Puzzle) -> Vec<Fr> {
    [&puzzle.grid.words()[..], &[puzzle.inventory.code().into()]].concat()
}

fn fingerprint(puzzle: &Puzzle) -> [u8; 4] {
    let bytes: Vec<u8> = numbers(puzzle).into_iter().flat_map(word).collect();
    *keccak256(bytes).first_chunk().expect("a hash has 32 bytes")
}

fn solver_challenge(name: &str) -> Fr {
    challenge(b"Fogbound lasers: solved by ", name.as_bytes())
}

fn author_challenge(author: Address) -> Fr {
    challenge(b"Fogbound lasers: published by ", author.as_slice())
}

fn challenge(purpose: &[u8], whose: &[u8]) -> Fr {
    Fr::from_be_bytes_mod_order(&keccak256([purpose, whose].concat()).0)
}

impl fmt::Display for Solved {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{PREFIX}{}", bs58::encode(alloy_rlp::encode(self)).with_check().into_string())
    }
}

impl FromStr for Solved {
    type Err = SolvedError;

    /// Reads a proof, with any line breaks, quotes and full stop that a message has put in or around it.
    fn from_str(text: &str) -> Result<Self, SolvedError> {
        let text = text.replace(|c: char| !c.is_ascii_alphanumeric(), "");
        if text.len() > LONGEST_TEXT {
            return Err(SolvedError::TooLong);
        }
        let Some(body) = text.strip_prefix(PREFIX) else {
            let is_newer =
                text.strip_prefix("lasers").is_some_and(|it| it.starts_with(char::is_numeric));
            return Err(if is_newer { SolvedError::NewerFormat } else { SolvedError::NoPrefix });
        };
        let bytes =
            bs58::decode(body).with_check(None).into_vec().map_err(|_| SolvedError::Damaged)?;
        let solved: Self = alloy_rlp::decode_exact(bytes).map_err(|_| SolvedError::Damaged)?;
        Notary::check_name(&solved.name)?;
        Ok(solved)
    }
}
