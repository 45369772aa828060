//! A whole game's personal keys: those that the player made, and an opponent's that passed the check.
//!
//! They travel as one string of bytes, which is each circuit's key in the game's order.

use alloy::primitives::{B256, Bytes};
use rand::rngs::OsRng;
use verifier_gen::R1cs;
use verifier_gen::personal::{self, BadKey, CheckedKey, Layout};
use verifier_gen::progress::Report;

use super::blueprint::Blueprint;
use super::error::KeyError;
use super::outline::Outline;
use super::verifying::VerifyingKeys;

/// The exact number of bytes in anybody's personal keys for `game`.
pub fn personal_keys_size(game: &Blueprint) -> Result<usize, KeyError> {
    game.circuits.iter().map(|circuit| Ok(Outline::of(circuit)?.personal_key_size)).sum()
}

/// Keys that this player made, so that nobody can forge proofs under them. Opponents prove with them.
///
/// Only a [`Keyring`](crate::Keyring) gives them out.
#[derive(Clone)]
pub struct OwnKeys {
    pub(crate) game: Blueprint,
    pub(crate) verifying: VerifyingKeys,
    pub(crate) bytes: Bytes,
}

impl OwnKeys {
    /// Makes a key for each circuit, from fresh secrets.
    pub(crate) fn make(game: &Blueprint, report: Report<'_>) -> Result<Self, KeyError> {
        let mut bytes = Vec::new();
        let mut verifying_keys = Vec::new();
        for circuit in game.circuits {
            let made = personal::make(&(circuit.r1cs)()?, &mut OsRng, report);
            bytes.extend(made.bytes);
            verifying_keys.push(made.verifying_key);
        }
        let verifying = VerifyingKeys::new(&verifying_keys)?;
        Ok(Self { game: *game, verifying, bytes: bytes.into() })
    }

    /// What a match's terms say of them.
    pub fn commitment(&self) -> B256 {
        self.verifying.commitment()
    }

    /// The keys that check an opponent's proofs.
    pub fn verifying(&self) -> &VerifyingKeys {
        &self.verifying
    }

    /// What to send to an opponent. It holds no secret.
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }
}

/// Somebody else's keys, under which this player can prove every true statement and shows nothing.
pub struct CheckedKeys {
    pub(super) game: Blueprint,
    pub(super) verifying: VerifyingKeys,
    pub(super) keys: Vec<CheckedKey>,
    bytes: Bytes,
}

impl CheckedKeys {
    /// Checks that `bytes` are keys for this program's circuits, and have the wanted commitment. A key
    /// is spared the check if its own receipt is among `receipts`, which must come from the player's store.
    pub(crate) fn new(
        game: &Blueprint,
        commitment: B256,
        bytes: Bytes,
        receipts: &[B256],
        report: Report<'_>,
    ) -> Result<Self, KeyError> {
        let parts = split(game, &bytes)?;
        let verifying = verifying_keys(&parts)?;
        if verifying.commitment() != commitment {
            return Err(KeyError::OtherCommitment(commitment));
        }
        let check = |(at, part): (usize, &Part<'_>)| {
            let restore = |receipt: &B256| CheckedKey::restore(&part.r1cs, part.bytes, receipt.0);
            match receipts.get(at).and_then(restore) {
                Some(key) => Ok(key),
                None => personal::check(&part.r1cs, part.bytes, report)
                    .map_err(|cause| part.refusal(cause)),
            }
        };
        let keys = parts.iter().enumerate().map(check).collect::<Result<_, _>>()?;
        Ok(Self { game: *game, verifying, keys, bytes })
    }

    /// What a match's terms say of them.
    pub fn commitment(&self) -> B256 {
        self.verifying.commitment()
    }

    /// The keys that check this player's proofs.
    pub fn verifying(&self) -> &VerifyingKeys {
        &self.verifying
    }

    /// The keys as their maker sent them.
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// What spares each key its next check.
    pub(crate) fn receipts(&self) -> Vec<B256> {
        self.keys.iter().map(|key| key.receipt().into()).collect()
    }
}

/// Reads the verifying keys in a game's personal keys, and checks nothing else.
pub(crate) fn verifying_keys_in(game: &Blueprint, bytes: &[u8]) -> Result<VerifyingKeys, KeyError> {
    verifying_keys(&split(game, bytes)?)
}

/// A circuit, with the bytes that should be its key.
struct Part<'a> {
    name: &'static str,
    r1cs: R1cs,
    layout: Layout,
    bytes: &'a [u8],
}

impl Part<'_> {
    fn refusal(&self, cause: BadKey) -> KeyError {
        KeyError::Refused(self.name, cause)
    }
}

/// Gives each circuit as many bytes as its key has. The last gets all that are left, so a wrong size shows.
fn split<'a>(game: &Blueprint, mut rest: &'a [u8]) -> Result<Vec<Part<'a>>, KeyError> {
    let mut parts = Vec::new();
    for circuit in game.circuits {
        let r1cs = (circuit.r1cs)()?;
        let layout = Layout::of(&r1cs);
        let is_last = parts.len() + 1 == game.circuits.len();
        let bytes;
        (bytes, rest) =
            rest.split_at(if is_last { rest.len() } else { layout.size().min(rest.len()) });
        parts.push(Part { name: circuit.name, r1cs, layout, bytes });
    }
    Ok(parts)
}

fn verifying_keys(parts: &[Part<'_>]) -> Result<VerifyingKeys, KeyError> {
    let read = |part: &Part<'_>| {
        part.layout.verifying_key(part.bytes).map_err(|cause| part.refusal(cause))
    };
    VerifyingKeys::new(&parts.iter().map(read).collect::<Result<Vec<_>, _>>()?)
}
