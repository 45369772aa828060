//! Three public inputs in place of many, since each costs gas to check and adds to the verifying key.
//!
//! A contract has a list of words, and can afford their Keccak hash. A circuit has a list of its own,
//! and can afford its Poseidon hash, the digest, which the prover sends with the proof. Each side
//! evaluates its list as a polynomial at the sum of the two hashes. The inputs are both hashes and
//! that one value.
//!
//! The point depends on both lists, so nobody can choose two that agree there. Two different lists
//! of `n` words agree at fewer than `n` points, and `q` hashes give `q^2 / 4` pairs of lists to try.
//! For 80 words that takes 2^124 hashes. `Fold.sol` is the contract's side.

use ark_bn254::Fr;
use ark_ff::{BigInteger, PrimeField};
use sha3::{Digest, Keccak256};

use super::poseidon::Domain;
use crate::builder::{Builder, Statement};
use crate::wire::Wire;

const WORDS: Domain = Domain::new("fogbound.fold");

/// Where the digest is in the witness of a folded statement: it is the second public input.
pub const DIGEST_AT: usize = 2;

/// A statement whose public inputs are folded into three: their Keccak hash, their digest and their
/// polynomial's value.
#[derive(Clone)]
pub struct Folded<S>(pub S);

impl<S: Statement> Statement for Folded<S> {
    fn build(&self, cs: &mut Builder<'_>) {
        let words = cs.gather_inputs(&self.0);
        let hash = input_keccak(cs, &words);
        let digest = WORDS.hash_many_wires(cs, &words);
        cs.output("the digest fixes the words", &digest);
        output_value(cs, &words, &hash, &digest);
    }

    #[cfg(feature = "mutants")]
    fn name(&self) -> &'static str {
        self.0.name()
    }
}

/// Makes the first 31 bytes of the words' Keccak hash the next public input. Only the contract
/// checks it.
pub(crate) fn input_keccak(cs: &mut Builder<'_>, words: &[Wire]) -> Wire {
    let mut hasher = Keccak256::new();
    for word in words {
        hasher.update(word.value().into_bigint().to_bytes_be());
    }
    cs.input(Fr::from_be_bytes_mod_order(&hasher.finalize()[..31]))
}

/// Makes the value of the words' polynomial the next public input. The first word is its highest
/// coefficient. `digest` must be a public input, and a hash that fixes every word.
pub(crate) fn output_value(cs: &mut Builder<'_>, words: &[Wire], keccak: &Wire, digest: &Wire) {
    const SAME: &str = "the words are those of the contract";
    let point = keccak + digest;
    let horner = |sum: Wire, word: &Wire| cs.product(SAME, &sum, &point) + word;
    let value = words[1..].iter().fold(words[0].clone(), horner);
    cs.output(SAME, &value);
}
