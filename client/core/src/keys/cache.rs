//! Development keys in a cache. Anything that is missing, damaged or for another circuit is made anew.
//!
//! Building a circuit and reading its key can take seconds, and a match needs only the verifying key
//! in order to start. So a summary holds that, for as long as the program and the key stay the same.

use std::sync::Arc;

use alloy::primitives::{B256, Keccak256, keccak256};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use fogbound_prover::{ProvingKey, VerifyingKey};
use verifier_gen::development::is_development_key;

use crate::cache::Cache;

/// A circuit's digest, and its verifying key.
pub(super) type Summary = (Vec<u8>, VerifyingKey);

/// The entries of a cache that belong to one circuit.
pub(super) struct CachedKey {
    cache: Arc<dyn Cache>,
    key_name: String,
    checksum_name: String,
    summary_name: String,
}

impl CachedKey {
    pub fn new(cache: Arc<dyn Cache>, game: &str, circuit: &str) -> Self {
        let [key_name, checksum_name, summary_name] =
            ["zkey", "sum", "summary"].map(|ending| format!("{game}-{circuit}.{ending}"));
        Self { cache, key_name, checksum_name, summary_name }
    }

    /// The key, if it is intact and for the circuit with this digest.
    pub fn load(&self, circuit: &[u8]) -> Option<ProvingKey> {
        let file = self.cache.get(&self.key_name)?;
        if self.cache.get(&self.checksum_name)? != checksum(circuit, &file).as_bytes() {
            return None;
        }
        ProvingKey::from_zkey(&file).ok().filter(|key| is_development_key(&key.points.vk))
    }

    pub fn store(&self, circuit: &[u8], key: &ProvingKey) {
        let file = key.to_zkey();
        self.cache.put(&self.key_name, &file);
        self.cache.put(&self.checksum_name, checksum(circuit, &file).as_bytes());
    }

    /// The summary, if neither the program nor the key has changed since it was stored.
    pub fn load_summary(&self) -> Option<Summary> {
        let file = self.cache.get(&self.summary_name)?;
        let (seal, summary) = file.split_first_chunk::<32>()?;
        if self.seal(summary)? != seal {
            return None;
        }
        Summary::deserialize_uncompressed(summary).ok().filter(|(_, key)| is_development_key(key))
    }

    pub fn store_summary(&self, summary: &Summary) {
        let mut bytes = Vec::new();
        summary.serialize_uncompressed(&mut bytes).expect("a vector takes any bytes");
        if let Some(seal) = self.seal(&bytes) {
            self.cache.put(&self.summary_name, &[&seal[..], &bytes].concat());
        }
    }

    /// A hash that ties a summary to this program, and to the key as it is now.
    fn seal(&self, summary: &[u8]) -> Option<B256> {
        let key = self.cache.stamp(&self.key_name)?;
        let checksum = self.cache.stamp(&self.checksum_name)?;
        Some(keccak256([summary, &key, &checksum].concat()))
    }
}

/// The hash of a key and its circuit's digest, so that the key of an older circuit counts as damaged.
fn checksum(circuit: &[u8], file: &[u8]) -> String {
    let mut hasher = Keccak256::new();
    hasher.update(circuit);
    hasher.update(file);
    hasher.finalize().to_string()
}
