//! Development keys on disk. Anything that is missing, damaged or for another circuit is made anew.
//!
//! Building a circuit and reading its key can take seconds, and a match needs only the verifying key
//! in order to start. So a summary holds that, for as long as the program and the key's file stay the same.

use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use alloy::primitives::{B256, Keccak256, keccak256};
use anyhow::Result;
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use fogbound_prover::{ProvingKey, VerifyingKey};
use verifier_gen::development::is_development_key;
use verifier_gen::files;

/// A circuit's digest, and its verifying key.
pub type Summary = (Vec<u8>, VerifyingKey);

/// Covers the circuit too, so that the key of an older circuit counts as damaged.
fn checksum(circuit: &[u8], file: &[u8]) -> String {
    let mut hasher = Keccak256::new();
    hasher.update(circuit);
    hasher.update(file);
    hasher.finalize().to_string()
}

pub fn load(path: &Path, circuit: &[u8]) -> Option<ProvingKey> {
    let file = fs::read(path).ok()?;
    let intact = fs::read_to_string(path.with_extension("sum")).ok()? == checksum(circuit, &file);
    intact
        .then(|| ProvingKey::from_zkey(&file).ok())?
        .filter(|key| is_development_key(&key.points.vk))
}

pub fn store(path: &Path, circuit: &[u8], key: &ProvingKey) -> Result<()> {
    let file = key.to_zkey();
    files::replace(path, &file)?;
    Ok(fs::write(path.with_extension("sum"), checksum(circuit, &file))?)
}

fn seal(path: &Path, summary: &[u8]) -> Result<B256> {
    let mut sealed = summary.to_vec();
    for file in [std::env::current_exe()?, path.to_owned(), path.with_extension("sum")] {
        let about = fs::metadata(file)?;
        sealed.extend(about.len().to_be_bytes());
        sealed.extend(about.modified()?.duration_since(UNIX_EPOCH)?.as_nanos().to_be_bytes());
    }
    Ok(keccak256(sealed))
}

pub fn load_summary(path: &Path) -> Option<Summary> {
    let file = fs::read(path.with_extension("summary")).ok()?;
    let (sealed, summary) = file.split_first_chunk::<32>()?;
    let is_current = seal(path, summary).ok()? == sealed;
    let summary = is_current.then(|| Summary::deserialize_uncompressed(summary).ok())?;
    summary.filter(|(_, key)| is_development_key(key))
}

pub fn store_summary(path: &Path, summary: &Summary) -> Result<()> {
    let mut bytes = Vec::new();
    summary.serialize_uncompressed(&mut bytes)?;
    files::replace(path.with_extension("summary"), &[&seal(path, &bytes)?[..], &bytes].concat())
}
