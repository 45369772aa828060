//! The plain rules, and the one proof.
//!
//! *My commitment hides four different digits, in which this guess finds so many bulls and cows.*

use fogbound_circuits::gadgets::bits::{enforce_at_most, enforce_nonzero, is_zero, pack, unpack};
use fogbound_circuits::gadgets::poseidon::Domain;
use fogbound_circuits::{Builder, Fr, Statement, Wire};

const COMMITMENT: Domain = Domain::new("bulls-and-cows.code");

/// Four different digits.
pub type Code = [u8; 4];

/// Every code.
pub fn codes() -> impl Iterator<Item = Code> {
    let all = (0..10_000u16).map(|n| [1000, 100, 10, 1].map(|unit| (n / unit % 10) as u8));
    all.filter(|code| (1..4).all(|at| !code[..at].contains(&code[at])))
}

/// Counts the bulls, which are digits in the right place, and the cows, which belong in another.
pub fn score(code: Code, guess: Code) -> [u8; 2] {
    let bulls = (0..4).filter(|&at| code[at] == guess[at]).count() as u8;
    [bulls, guess.iter().filter(|digit| code.contains(digit)).count() as u8 - bulls]
}

/// Hides a code. Without a salt, trying all 5,040 would open it.
pub fn commitment(code: Code, salt: Fr) -> Fr {
    COMMITMENT.hash(u32::from_be_bytes(code).into(), salt)
}

/// The statement, with its secrets. Its inputs are the place, commitment, guess, bulls and cows.
#[derive(Clone, Copy, Default)]
pub struct Score {
    /// The hash that binds the proof to its match, round and seat.
    pub place: Fr,
    /// The prover's code.
    pub code: Code,
    /// The salt of its commitment.
    pub salt: Fr,
    /// The other seat's guess.
    pub guess: Code,
}

impl Statement for Score {
    fn build(&self, cs: &mut Builder<'_>) {
        cs.input(self.place);
        let code = self.code.map(|digit| cs.private("a digit", digit.into()));
        for (at, digit) in code.iter().enumerate() {
            enforce_at_most(cs, "a digit is at most 9", digit, 9);
            for earlier in &code[..at] {
                enforce_nonzero(cs, "the digits differ", &(digit - earlier));
            }
        }
        let packed = code.iter().fold(Wire::default(), |high, digit| high * 256 + digit);
        let salt = cs.private("the salt", self.salt);
        let commitment = COMMITMENT.hash_wires(cs, &packed, &salt);
        cs.output("the code is the one committed to", &commitment);

        let guess = cs.input(u32::from_be_bytes(self.guess).into());
        let guess = unpack(cs, "a guess is four bytes", &guess, 32);
        let mut counts = [Wire::default(), Wire::default()];
        for (guessed_at, guessed) in guess.chunks(8).rev().map(pack).enumerate() {
            for (at, digit) in code.iter().enumerate() {
                let count = &mut counts[usize::from(at != guessed_at)];
                *count = is_zero(cs, "equal digits count", &(digit - &guessed)) + &*count;
            }
        }
        for count in &counts {
            cs.output("the score is true", count);
        }
    }
}
