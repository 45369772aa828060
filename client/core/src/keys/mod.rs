//! Proving keys: from a public seed for development, and from a ceremony for real stakes.

mod cache;
mod set;
mod vault;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Weak};
use std::thread;

use alloy::primitives::B256;
use anyhow::{Context, Result, anyhow, ensure};
use fogbound_prover::{Prover, ProvingKey, VerifyingKey};
pub use set::KeySet;
pub use vault::{Standing, Vault};
use verifier_gen::check_key;
use verifier_gen::development::{self, is_development_key};
use verifier_gen::progress::Report;

use crate::chain::Network;
use crate::game::{Blueprint, Circuit};

/// The proving keys of one game.
pub struct Keys {
    pub(crate) game: Blueprint,
    /// The digest of their set, or zero for development keys.
    pub(crate) digest: B256,
    pub(crate) may_stake: bool,
    /// One for each circuit.
    keys: Vec<Key>,
}

type Load = Box<dyn FnOnce() -> Result<Prover, String> + Send>;

struct Key {
    verifying: VerifyingKey,
    prover: Arc<LazyLock<Result<Prover, String>, Load>>,
}

impl Key {
    fn new(key: ProvingKey) -> Self {
        Self::later(key.points.vk.clone(), || Ok(key))
    }

    fn later(
        verifying: VerifyingKey,
        load: impl FnOnce() -> Result<ProvingKey> + Send + 'static,
    ) -> Self {
        let load: Load = Box::new(|| load().map(Prover::new).map_err(|error| format!("{error:#}")));
        Self { verifying, prover: Arc::new(LazyLock::new(load)) }
    }

    fn development(circuit: Circuit, path: Option<PathBuf>, report: Report<'_>) -> Result<Self> {
        let Some((digest, verifying)) = path.as_deref().and_then(cache::load_summary) else {
            return development_key(circuit, path.as_deref(), report).map(Self::new);
        };
        Ok(Self::later(verifying, move || {
            let cached = path.as_deref().and_then(|path| cache::load(path, &digest));
            cached.map_or_else(|| development_key(circuit, path.as_deref(), &|_| ()), Ok)
        }))
    }
}

fn development_key(
    circuit: Circuit,
    path: Option<&Path>,
    report: Report<'_>,
) -> Result<ProvingKey> {
    let r1cs = (circuit.r1cs)()?;
    let digest = r1cs.digest().to_vec();
    let key = path.and_then(|path| cache::load(path, &digest)).unwrap_or_else(|| {
        let key = development::key(&r1cs, report);
        path.iter().for_each(|path| drop(cache::store(path, &digest, &key)));
        key
    });
    check_key(&key.points.vk)?;
    let summary = (digest, key.points.vk.clone());
    path.iter().for_each(|path| drop(cache::store_summary(path, &summary)));
    Ok(key)
}

impl Keys {
    /// The game's development keys, with which anyone can forge a proof.
    ///
    /// They are read from the folder `cache`, and made anew if they are missing, damaged or for
    /// another circuit. A cache that cannot be written only costs that time again.
    pub fn development(game: &Blueprint, cache: Option<&Path>, report: Report<'_>) -> Result<Self> {
        let path = |circuit| cache.map(|cache| cache.join(set::file_name(game, circuit)));
        let keys =
            game.circuits.iter().map(|circuit| Key::development(*circuit, path(circuit), report));
        Ok(Self::loading(*game, B256::ZERO, true, keys.collect::<Result<_>>()?))
    }

    /// The provers get ready on a thread of their own, while the match starts.
    fn loading(game: Blueprint, digest: B256, may_stake: bool, keys: Vec<Key>) -> Self {
        let provers: Vec<_> = keys.iter().map(|key| Arc::downgrade(&key.prover)).collect();
        thread::spawn(move || {
            provers.iter().filter_map(Weak::upgrade).for_each(|prover| _ = LazyLock::force(&prover))
        });
        Self { game, digest, may_stake, keys }
    }

    fn key(&self, circuit: &Circuit) -> Result<&Key> {
        let at = self.game.circuits.iter().position(|known| known.name == circuit.name);
        Ok(&self.keys
            [at.with_context(|| format!("there is no key for the {} circuit", circuit.name))?])
    }

    /// The prover for one of the game's circuits. It waits until that is ready.
    pub fn prover(&self, circuit: &Circuit) -> Result<&Prover> {
        self.key(circuit)?.prover.as_ref().as_ref().map_err(|error| anyhow!("{error}"))
    }

    pub(crate) fn verifying_key(&self, circuit: &Circuit) -> Result<&VerifyingKey> {
        Ok(&self.key(circuit)?.verifying)
    }

    /// Refuses development keys on any chain where money could be real.
    pub fn permit(&self, network: Network) -> Result<()> {
        if !self.keys.iter().any(|key| is_development_key(&key.verifying)) {
            return Ok(());
        }
        const RULE: &str = "development keys let anyone forge proofs, so they work only on the \
            embedded chain, or on a loopback node with chain id 31337 such as anvil";
        ensure!(network.local, "{RULE}; this node is not on a loopback address");
        ensure!(network.is_development(), "{RULE}; this node has chain id {}", network.chain_id);
        Ok(())
    }
}
