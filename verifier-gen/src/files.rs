//! Circuits, witnesses, keys and proofs on disk. Every error names its file.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use ark_bn254::Fr;
use ark_serialize::CanonicalDeserialize;
use fogbound_prover::{Proof, ProvingKey, VerifyingKey, wtns};
use serde_json::Value;

use crate::ceremony::Transcript;
use crate::development::is_development_key;
use crate::{R1cs, UnsoundKey, check_key, json};

/// Reads a `.r1cs`.
pub fn read_r1cs(path: impl AsRef<Path>) -> Result<R1cs> {
    read(path, |file| Ok(R1cs::from_r1cs(file)?))
}

/// Writes a `.r1cs`, which snarkjs reads too.
pub fn write_r1cs(path: impl AsRef<Path>, r1cs: &R1cs) -> Result<()> {
    replace(path, &r1cs.to_r1cs())
}

/// Reads a `.wtns`.
pub fn read_witness(path: impl AsRef<Path>) -> Result<Vec<Fr>> {
    read(path, |file| Ok(wtns::read(file)?))
}

/// Writes a `.wtns`, readable by its owner alone since it holds the secrets.
pub fn write_witness(path: impl AsRef<Path>, witness: &[Fr]) -> Result<()> {
    replace_with_mode(path.as_ref(), &wtns::write(witness), 0o600)
}

/// Reads a `.zkey`. This checks its form, and not its ceremony.
pub fn read_zkey(path: impl AsRef<Path>) -> Result<ProvingKey> {
    read(path, |file| Ok(ProvingKey::from_zkey(file)?))
}

/// Reads the verifying key from a `.zkey`, from snarkjs's JSON, or from an arkworks verifying or
/// proving key, compressed or not. It refuses a key that is malformed or plainly forgeable.
pub fn read_verifying_key(path: impl AsRef<Path>) -> Result<VerifyingKey> {
    read(path, |file| {
        let key = if file.starts_with(b"zkey") {
            let key = ProvingKey::from_zkey(file)?;
            ensure!(!Transcript::of(&key)?.has_only_beacons(), UnsoundKey::OnlyBeacons);
            key.points.vk
        } else {
            json_or_arkworks(file, json::verifying_key, "a .zkey, JSON or a BN254 arkworks key")?
        };
        check_key(&key)?;
        ensure!(!is_development_key(&key), UnsoundKey::Development);
        Ok(key)
    })
}

/// Reads a proof from snarkjs's JSON or from arkworks' serialisation.
pub fn read_proof(path: impl AsRef<Path>) -> Result<Proof> {
    read(path, |file| json_or_arkworks(file, json::proof, "JSON or a BN254 arkworks proof"))
}

/// Reads a `public.json`.
pub fn read_inputs(path: impl AsRef<Path>) -> Result<Vec<Fr>> {
    read(path, |file| json::public_inputs(&parse_json(file)?))
}

/// Reads any JSON file.
pub fn read_json(path: impl AsRef<Path>) -> Result<Value> {
    read(path, |file| Ok(parse_json(file)?))
}

/// Writes a file so that an interruption leaves either the old one or the new one.
pub fn replace(path: impl AsRef<Path>, contents: &[u8]) -> Result<()> {
    replace_with_mode(path.as_ref(), contents, 0o666)
}

fn replace_with_mode(path: &Path, contents: &[u8], _mode: u32) -> Result<()> {
    let write = || {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        ensure!(path.is_file() || !path.exists(), "it is not a regular file");
        let folder = path.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(_mode));
        let mut temporary = builder.tempfile_in(folder)?;
        temporary.write_all(contents)?;
        temporary.as_file().sync_all()?;
        temporary.persist(&path)?;
        // Not every system can sync a folder, and the file is whole either way.
        _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    };
    write().with_context(|| format!("cannot write {path:?}"))
}

fn read<T>(path: impl AsRef<Path>, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let path = path.as_ref();
    let file = fs::read(path).with_context(|| format!("cannot read {path:?}"))?;
    parse(&file).with_context(|| format!("cannot use {path:?}"))
}

fn parse_json(file: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_str(&encoding_rs::UTF_8.decode(file).0)
}

/// arkworks writes no header, but only the right reading puts every point on its curve.
fn json_or_arkworks<T: CanonicalDeserialize>(
    file: &[u8],
    from_json: fn(&Value) -> Result<T>,
    expected: &str,
) -> Result<T> {
    match parse_json(file) {
        Ok(json) => from_json(&json),
        Err(as_json) => T::deserialize_compressed(file)
            .or_else(|_| T::deserialize_uncompressed(file))
            .map_err(|_| anyhow!("it is damaged, or is not {expected} (as JSON: {as_json})")),
    }
}
