//! The WebAssembly side of the npm package. Natively this library is empty.
//!
//! An instance holds at most one key. Each export reads its arguments from the host, and answers there.

#![cfg(target_family = "wasm")]
#![allow(unsafe_code, reason = "exports and imports need it")]

mod host;

use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use fogbound_prover::json::read::{self, BadValue};
use fogbound_prover::{Fr, Options, Proof, Prover, TableBudget, Verifier, json, wtns};
use host::{Argument, answer};
use rand::rngs::OsRng;
use serde_json::{Value, json};

/// The most bytes of a key, a proof or public signals as JSON. That is about 90,000 signals.
const MAX_JSON_BYTES: u64 = 16 << 20;
/// By how many bytes a witness may be too long, and still be read in order to tell its length.
const WITNESS_EXCESS: u64 = 64 << 20;

static PROVER: OnceLock<Prover> = OnceLock::new();

fn prover() -> Result<&'static Prover> {
    PROVER.get().context("no key is loaded")
}

/// Loads the `.zkey` that is argument 0, and allows its tables so many bytes.
#[unsafe(no_mangle)]
pub extern "C" fn load(table_bytes: f64) {
    answer(|| {
        let options = Options { budget: TableBudget::new(table_bytes as usize), portable: false };
        let prover =
            Prover::read_zkey(Argument::open(0), options).context("cannot read the key")?;
        ensure!(PROVER.set(prover).is_ok(), "a key is loaded already");
        Ok(Value::Null)
    });
}

/// Proves the witness that is argument 0: a `.wtns` file, or else only its values, as circom 1 gives them.
#[unsafe(no_mangle)]
pub extern "C" fn prove(only_values: bool) {
    answer(|| {
        let prover = prover()?;
        let read = || {
            let limit = (size_of::<Fr>() * prover.variables()) as u64 + WITNESS_EXCESS;
            let bytes = Argument::open(0).load(limit)?;
            anyhow::Ok(if only_values { wtns::read_values(&bytes)? } else { wtns::read(&bytes)? })
        };
        let witness = read().context("cannot read the witness")?;
        let proof = prover.prove(&witness, &mut OsRng)?;
        let inputs = &witness[1..prover.verifying_key().gamma_abc_g1.len()];
        Ok(json!({ "proof": json::proof(&proof), "publicSignals": json::public_inputs(inputs) }))
    });
}

/// Builds a slice of the tables, and tells whether more remain.
#[unsafe(no_mangle)]
pub extern "C" fn warm_up_slice() {
    answer(|| Ok(prover()?.warm_up_slice().into()));
}

/// Gives the loaded key's `verification_key.json`.
#[unsafe(no_mangle)]
pub extern "C" fn verification_key() {
    answer(|| Ok(json::verifying_key(prover()?.verifying_key())));
}

/// Checks the public signals and the proof that are arguments 0 and 1, under the loaded key.
#[unsafe(no_mangle)]
pub extern "C" fn verify() {
    answer(|| {
        let prover = prover()?;
        objection(prover.verifying_key().gamma_abc_g1.len(), |proof, inputs| {
            prover.verify(proof, inputs)
        })
    });
}

/// Checks the public signals and the proof that are arguments 0 and 1, under the key that is argument 2.
#[unsafe(no_mangle)]
pub extern "C" fn verify_with_key() {
    answer(|| {
        let key = parse(2, read::verifying_key).context("cannot read the verification key")?;
        objection(key.gamma_abc_g1.len(), |proof, inputs| Verifier::new(key).verify(proof, inputs))
    });
}

/// Says why the proof is not valid, or gives null if it is. Only an argument of the wrong form is an
/// error. `points` is the number of the key's points for inputs.
fn objection(points: usize, is_valid: impl FnOnce(&Proof, &[Fr]) -> bool) -> Result<Value> {
    let read = || {
        let inputs = parse(0, read::public_inputs).context("cannot read the public signals")?;
        anyhow::Ok((inputs, parse(1, read::proof).context("cannot read the proof")?))
    };
    Ok(match read() {
        Err(error) if error.is::<BadValue>() => format!("{error:#}").into(),
        Err(error) => return Err(error),
        Ok((inputs, _)) if inputs.len() + 1 != points => {
            let expected = points.saturating_sub(1);
            format!("there are {} public signals, but the key has {expected}", inputs.len()).into()
        }
        Ok((inputs, proof)) if is_valid(&proof, &inputs) => Value::Null,
        Ok(_) => "Invalid proof".into(),
    })
}

fn parse<T>(argument: u32, read: fn(&Value) -> Result<T>) -> Result<T> {
    read(&serde_json::from_slice(&Argument::open(argument).load(MAX_JSON_BYTES)?)?)
}
