//! Phase 2 of a Groth16 set-up (Bowe, Gabizon and Miers, ePrint 2017/1050), in snarkjs's formats.
//!
//! [`start`] derives a key from a circuit and [`Powers`]. Each [`contribute`] multiplies its delta
//! by a secret and proves knowledge of it. A key that passes [`verify`] is sound if one contributor
//! to the powers and one to the key were honest: they verified what they got, and forgot their secrets.
//!
//! Whoever can have a secret applied to a point of their choice can forge proofs. So [`contribute`]
//! takes only a [`VerifiedKey`], which only [`start`] and [`verify`] give.

mod circuit_hash;
mod contribute;
mod h_section;
mod hermez;
mod overrun;
mod powers;
mod sampling;
mod sections;
mod start;
mod transcript;
mod verify;

use std::fmt;
use std::str::FromStr;

pub use contribute::{apply_beacon, contribute};
use fogbound_prover::FormatError;
pub use hermez::Published;
pub use powers::Powers;
pub use start::start;
pub use transcript::{Beacon, Contribution, MAX_BEACON_ITERATIONS, Transcript};
pub use verify::{Tolerance, VerifiedKey, verify, verify_with};

use crate::UnsoundKey;

/// A BLAKE2b-512 hash, as `b2sum` prints it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hash(pub [u8; 64]);

impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&const_hex::encode(self.0))
    }
}

impl FromStr for Hash {
    type Err = &'static str;

    /// Parses hex digits, and takes the spaces and line breaks with which snarkjs prints a hash.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits: String = text.split_whitespace().collect();
        const_hex::decode_to_array(digits).map(Self).map_err(|_| "expected 128 hex digits")
    }
}

/// Why a step of a ceremony failed. Contributions are numbered from 1.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum CeremonyError {
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error("the powers of tau are not prepared: run `snarkjs powersoftau prepare phase2` on them")]
    Unprepared,
    #[error(
        "this is no published Hermez file, and whoever made it alone could forge proofs; its digest is {0}"
    )]
    UntrustedPowers(Hash),
    #[error("the powers of tau reach 2^{found} rows, and the circuit needs {needed}")]
    TooFewPowers { found: u32, needed: Published },
    #[error("a contributor's name has at most 64 characters")]
    LongName,
    #[error("a beacon is 1 to 255 bytes, hashed 2^10 times or more")]
    BeaconParameters,
    #[error("a key's beacons may take {MAX_BEACON_ITERATIONS} hashes in all, and these take more")]
    SlowBeacons,
    #[error("contribution {0} is invalid: {1}")]
    Contribution(usize, &'static str),
    #[error("the key's delta is not the product of its contributions: one was dropped or changed")]
    Delta,
    #[error("the key is for another circuit, or was changed: its {0} differ")]
    OtherCircuit(&'static str),
    #[error("the key was started from other powers of tau, or its header was changed")]
    OtherPowers,
    #[error("the key was changed: its {0} does not follow from this circuit and the contributions")]
    Changed(&'static str),
    #[error(
        "the key was changed: a part of its H section is zero, which can hide a forgery. Bellman's format does that too"
    )]
    BellmanForm,
    #[error(
        "anyone can forge proofs for this key: it is well formed, but nobody has contributed to it"
    )]
    NoContribution,
    #[error(transparent)]
    Unsound(#[from] UnsoundKey),
}
