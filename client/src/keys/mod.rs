//! Proving keys: from a public seed for development, and from a ceremony for real stakes.

mod set;
mod vault;

use std::fs;
use std::path::Path;

use alloy::primitives::{B256, Keccak256};
use anyhow::{Context, Result, ensure};
use fogbound_prover::{Prover, ProvingKey};
pub use set::KeySet;
pub use vault::{Standing, Vault};
use verifier_gen::development::{self, is_development_key};
use verifier_gen::progress::Report;
use verifier_gen::{R1cs, check_key, files};

use crate::chain::Network;
use crate::game::{Blueprint, Circuit};

/// The proving keys of one game.
pub struct Keys {
    pub(crate) game: Blueprint,
    /// The digest of their set, or zero for development keys.
    pub(crate) digest: B256,
    pub(crate) may_stake: bool,
    /// One for each circuit.
    provers: Vec<Prover>,
}

impl Keys {
    /// The game's development keys, with which anyone can forge a proof.
    ///
    /// They are read from the folder `cache`, and made anew if they are missing, damaged or for
    /// another circuit. A cache that cannot be written only costs that time again.
    pub fn development(game: &Blueprint, cache: Option<&Path>, report: Report<'_>) -> Result<Self> {
        let mut provers = Vec::new();
        for circuit in game.circuits {
            let r1cs = (circuit.r1cs)()?;
            let path = cache.map(|cache| cache.join(set::file_name(game, circuit)));
            let key = path.as_deref().and_then(|path| load(path, &r1cs)).unwrap_or_else(|| {
                let key = development::key(&r1cs, report);
                path.iter().for_each(|path| drop(store(path, &r1cs, &key)));
                key
            });
            check_key(&key.points.vk)?;
            provers.push(Prover::new(key));
        }
        Ok(Self { game: *game, digest: B256::ZERO, may_stake: true, provers })
    }

    /// The prover for one of the game's circuits.
    pub fn prover(&self, circuit: &Circuit) -> Result<&Prover> {
        let at = self.game.circuits.iter().position(|known| known.name == circuit.name);
        Ok(&self.provers
            [at.with_context(|| format!("there is no key for the {} circuit", circuit.name))?])
    }

    /// Refuses development keys on any chain where money could be real.
    pub fn permit(&self, network: Network) -> Result<()> {
        if !self.provers.iter().any(|prover| is_development_key(prover.verifying_key())) {
            return Ok(());
        }
        const RULE: &str = "development keys let anyone forge proofs, so they work only on the \
            embedded chain, or on a loopback node with chain id 31337 such as anvil";
        ensure!(network.local, "{RULE}; this node is not on a loopback address");
        ensure!(network.is_development(), "{RULE}; this node has chain id {}", network.chain_id);
        Ok(())
    }
}

/// Covers the circuit too, so that the key of an older circuit counts as damaged.
fn checksum(r1cs: &R1cs, file: &[u8]) -> String {
    let mut hasher = Keccak256::new();
    hasher.update(r1cs.digest());
    hasher.update(file);
    hasher.finalize().to_string()
}

fn load(path: &Path, r1cs: &R1cs) -> Option<ProvingKey> {
    let file = fs::read(path).ok()?;
    let intact = fs::read_to_string(path.with_extension("sum")).ok()? == checksum(r1cs, &file);
    intact
        .then(|| ProvingKey::from_zkey(&file).ok())?
        .filter(|key| is_development_key(&key.points.vk))
}

fn store(path: &Path, r1cs: &R1cs, key: &ProvingKey) -> Result<()> {
    let file = key.to_zkey();
    files::replace(path, &file)?;
    Ok(fs::write(path.with_extension("sum"), checksum(r1cs, &file))?)
}
