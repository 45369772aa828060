//! Circuits, witnesses, keys and proofs on disk. Every error names its file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use ark_bn254::Fr;
use ark_serialize::CanonicalDeserialize;
use fogbound_prover::json::read as json;
use fogbound_prover::{Proof, ProvingKey, VerifyingKey, binfile, wtns};
use serde_json::Value;

use crate::ceremony::Transcript;
use crate::development::is_development_key;
use crate::r1cs_file::Signals;
use crate::{R1cs, UnsoundKey, check_key};

/// The most bytes of a proof, a list of inputs, or a verifying key in JSON. That is room for 80,000
/// public inputs.
const MAX_JSON_BYTES: u64 = 16 << 20;

/// Reads a `.r1cs`.
pub fn read_r1cs(path: impl AsRef<Path>) -> Result<R1cs> {
    read(path, |file| Ok(R1cs::from_r1cs(&binfile::load(file, "r1cs")?)?))
}

/// Reads a `.r1cs`, and the numbers that it gives its signals.
pub(crate) fn read_r1cs_and_signals(path: &Path) -> Result<(R1cs, Signals)> {
    read(path, |file| {
        let bytes = binfile::load(file, "r1cs")?;
        Ok((R1cs::from_r1cs(&bytes)?, Signals::from_r1cs(&bytes)?))
    })
}

/// Writes a `.r1cs`, which snarkjs reads too.
pub fn write_r1cs(path: impl AsRef<Path>, r1cs: &R1cs) -> Result<()> {
    replace(path, &r1cs.to_r1cs())
}

/// Reads a `.wtns`.
pub fn read_witness(path: impl AsRef<Path>) -> Result<Vec<Fr>> {
    read(path, |file| Ok(wtns::read(&binfile::load(file, "wtns")?)?))
}

/// Writes a `.wtns`, readable by its owner alone since it holds the secrets.
pub fn write_witness(path: impl AsRef<Path>, witness: &[Fr]) -> Result<()> {
    replace_with_mode(path.as_ref(), &wtns::write(witness), 0o600)
}

/// Reads a `.zkey`. This checks its form, and not its ceremony.
pub fn read_zkey(path: impl AsRef<Path>) -> Result<ProvingKey> {
    read(path, |file| Ok(ProvingKey::from_zkey(&binfile::load(file, "zkey")?)?))
}

/// Reads what a `.zkey` says of its ceremony, and skips the rest of the file. This verifies nothing.
pub fn read_transcript(path: impl AsRef<Path>) -> Result<Transcript> {
    read(path, |file| Ok(Transcript::from_reader(file)?))
}

/// Reads the verifying key from a `.zkey`, from snarkjs's JSON, or from an arkworks verifying or
/// proving key, compressed or not. It refuses a key that is malformed or plainly forgeable.
pub fn read_verifying_key(path: impl AsRef<Path>) -> Result<VerifyingKey> {
    read(path, |file| match parse_verifying_key(file)? {
        (key, None) => Ok(key),
        (_, Some(weakness)) => Err(weakness.into()),
    })
}

/// Reads what [`read_verifying_key`] does, but gives a weak key too, along with its weakness.
pub fn read_any_verifying_key(
    path: impl AsRef<Path>,
) -> Result<(VerifyingKey, Option<UnsoundKey>)> {
    read(path, parse_verifying_key)
}

fn parse_verifying_key(mut file: File) -> Result<(VerifyingKey, Option<UnsoundKey>)> {
    let mut bytes = head(&mut file, MAX_JSON_BYTES)?;
    let (key, has_only_beacons) = if bytes.starts_with(b"zkey") {
        file.read_to_end(&mut bytes)?;
        let key = ProvingKey::from_zkey(&bytes)?;
        let has_only_beacons = Transcript::of(&key)?.has_only_beacons();
        (key.points.vk, has_only_beacons)
    } else {
        let expected = "a .zkey, JSON or a BN254 arkworks key";
        (json_or_arkworks(&bytes, json::verifying_key, expected)?, false)
    };
    let fault = check_key(&key).err();
    if fault == Some(UnsoundKey::Malformed) {
        return Err(UnsoundKey::Malformed.into());
    }
    let weakness = if has_only_beacons {
        Some(UnsoundKey::OnlyBeacons)
    } else {
        fault.or_else(|| is_development_key(&key).then_some(UnsoundKey::Development))
    };
    Ok((key, weakness))
}

/// Reads a proof from snarkjs's JSON, from a JSON list of the eight numbers that a verifier takes, or
/// from arkworks' serialisation.
pub fn read_proof(path: impl AsRef<Path>) -> Result<Proof> {
    read(path, |file| {
        json_or_arkworks(
            &at_most(file, MAX_JSON_BYTES)?,
            json::proof,
            "JSON or a BN254 arkworks proof",
        )
    })
}

/// Reads a `public.json`.
pub fn read_inputs(path: impl AsRef<Path>) -> Result<Vec<Fr>> {
    read(path, |file| json::public_inputs(&parse_json(&head(file, MAX_JSON_BYTES)?)?))
}

/// Reads any JSON file of up to 16 MiB.
pub fn read_json(path: impl AsRef<Path>) -> Result<Value> {
    read_json_up_to(path, MAX_JSON_BYTES)
}

/// Reads a JSON file of up to `limit` bytes.
pub fn read_json_up_to(path: impl AsRef<Path>, limit: u64) -> Result<Value> {
    read(path, |file| parse_json(&at_most(file, limit)?))
}

/// Parses a text file of up to `limit` bytes, with or without a byte-order mark.
pub(crate) fn read_text<T>(
    path: &Path,
    limit: u64,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    read(path, |file| parse(&encoding_rs::UTF_8.decode(&at_most(file, limit)?).0))
}

/// Reads a file, or refuses it as soon as it has over `limit` bytes. The error does not name the file.
pub fn read_at_most(path: impl AsRef<Path>, limit: u64) -> io::Result<Vec<u8>> {
    at_most(File::open(path)?, limit)
}

/// Parses JSON as editors and provers save it: with a byte-order mark, or with the NUL bytes that
/// some versions of rapidsnark pad it with.
pub fn parse_json(file: &[u8]) -> Result<Value> {
    check_length(file, MAX_JSON_BYTES)?;
    Ok(serde_json::from_str(encoding_rs::UTF_8.decode(file).0.trim_end_matches('\0'))?)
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

fn read<T>(path: impl AsRef<Path>, parse: impl FnOnce(File) -> Result<T>) -> Result<T> {
    let path = path.as_ref();
    let file = File::open(path).with_context(|| format!("cannot read {path:?}"))?;
    parse(file).with_context(|| format!("cannot use {path:?}"))
}

/// Reads up to one byte more than `limit`, which shows whether there is too much.
fn head(file: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn at_most(file: File, limit: u64) -> io::Result<Vec<u8>> {
    let bytes = head(file, limit)?;
    check_length(&bytes, limit)?;
    Ok(bytes)
}

fn check_length(bytes: &[u8], limit: u64) -> io::Result<()> {
    if bytes.len() as u64 <= limit {
        return Ok(());
    }
    let (count, unit) = if limit < 1 << 20 { (limit >> 10, "KiB") } else { (limit >> 20, "MiB") };
    Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is over {count} {unit}")))
}

/// Parses `file` as JSON, or else in either of arkworks' serialisations. arkworks writes no header,
/// but only the right reading puts every point on its curve. A proving key starts with its
/// verifying key, so `file` may be just the head of one.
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
