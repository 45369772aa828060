//! Reads snarkjs's JSON forms. Numbers are strings, in decimal or in hex after `0x`.

use anyhow::{Context, Result, bail, ensure};
use ark_bn254::{Fq, Fr};
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{BigInt, Field, One, PrimeField, Zero};
use ruint::aliases::U256;
use serde_json::{Value, json};

use crate::{Proof, VerifyingKey};

/// The cause of an error where the form is right, and a value is one that no verifier takes.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadValue(&'static str);

/// Reads the contents of a `verification_key.json`.
pub fn verifying_key(json: &Value) -> Result<VerifyingKey> {
    check_system(json)?;
    ensure!(
        json["G1"].get("Alpha").is_none(),
        "it is a key in gnark's JSON, which is not read: convert it to snarkjs's verification_key.json"
    );
    let inputs = json["IC"].as_array().context("it has no \"IC\", so it is not a verifying key")?;
    let gamma_abc_g1 = inputs
        .iter()
        .enumerate()
        .map(|(at, json)| point(json).with_context(|| format!("in point {at} of \"IC\"")));
    if let Some(stated) = json.get("nPublic") {
        let stated: Fr = number(stated).context("in \"nPublic\"")?;
        let agrees = stated + Fr::ONE == Fr::from(inputs.len() as u64);
        ensure!(agrees, "\"nPublic\" does not fit the {} points of \"IC\"", inputs.len());
    }
    Ok(VerifyingKey {
        alpha_g1: member(json, "vk_alpha_1")?,
        beta_g2: member(json, "vk_beta_2")?,
        gamma_g2: member(json, "vk_gamma_2")?,
        delta_g2: member(json, "vk_delta_2")?,
        gamma_abc_g1: gamma_abc_g1.collect::<Result<_>>()?,
    })
}

/// Reads the contents of a `proof.json`, or the eight numbers that the EVM takes.
pub fn proof(json: &Value) -> Result<Proof> {
    const ORDER: &str = "the proof comes first, and then its public inputs";
    if let Some(numbers) = json.as_array() {
        let numbers = numbers[..].try_into().ok();
        let numbers = numbers.with_context(|| {
            format!("it is a list, but not of the eight numbers of a proof: {ORDER}")
        })?;
        return packed_proof(numbers)
            .with_context(|| format!("its eight numbers are no proof ({ORDER})"));
    }
    ensure!(
        json.get("Krs").is_none(),
        "it is a proof in gnark's JSON, which is not read: convert it to snarkjs's proof.json"
    );
    check_system(json)?;
    Ok(Proof { a: member(json, "pi_a")?, b: member(json, "pi_b")?, c: member(json, "pi_c")? })
}

/// Reads a proof in the order of the EVM, which has the imaginary part of each coordinate first.
fn packed_proof([ax, ay, bx1, bx0, by1, by0, cx, cy]: &[Value; 8]) -> Result<Proof> {
    Ok(Proof {
        a: point(&json!([ax, ay])).context("in A")?,
        b: point(&json!([[bx0, bx1], [by0, by1]])).context("in B")?,
        c: point(&json!([cx, cy])).context("in C")?,
    })
}

/// Reads the contents of a `public.json`.
pub fn public_inputs(json: &Value) -> Result<Vec<Fr>> {
    // rapidsnark writes this for a circuit without public inputs.
    if json.is_null() {
        return Ok(Vec::new());
    }
    let inputs = json.as_array().context("it is not a list of public inputs")?.iter().enumerate();
    inputs.map(|(at, json)| number(json).with_context(|| format!("in input {at}"))).collect()
}

fn check_system(json: &Value) -> Result<()> {
    let stated = |name: &str| json[name].as_str().map(str::to_ascii_lowercase);
    if let Some(protocol) = stated("protocol") {
        ensure!(protocol == "groth16", "it is for {protocol:?}, not Groth16");
    }
    if let Some(curve) = stated("curve") {
        let known = ["bn128", "bn254", "altbn128"].contains(&&*curve.replace(['_', '-'], ""));
        ensure!(known, "it is for the curve {curve:?}, not BN254");
    }
    Ok(())
}

fn member<C>(json: &Value, name: &str) -> Result<Affine<C>>
where
    C: SWCurveConfig<BaseField: Field<BasePrimeField = Fq>>,
{
    let json = json.get(name).with_context(|| format!("it has no {name:?}"))?;
    point(json).with_context(|| format!("in {name:?}"))
}

fn point<C>(json: &Value) -> Result<Affine<C>>
where
    C: SWCurveConfig<BaseField: Field<BasePrimeField = Fq>>,
{
    let parts = json.as_array().into_iter().flatten().map(coordinate);
    let point = match parts.collect::<Result<Vec<C::BaseField>>>()?[..] {
        [_, _, z] if z.is_zero() => Affine::identity(),
        [x, y, z] if z.is_one() => Affine::new_unchecked(x, y),
        [x, y] => Affine::new_unchecked(x, y),
        _ => bail!("a point must be [x, y, 1]"),
    };
    ensure!(point.is_on_curve(), BadValue("the point is not on the curve"));
    ensure!(
        point.is_in_correct_subgroup_assuming_on_curve(),
        BadValue("the point is outside its subgroup")
    );
    Ok(point)
}

fn coordinate<F: Field<BasePrimeField = Fq>>(json: &Value) -> Result<F> {
    let limbs = json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice);
    let limbs = limbs.iter().map(number).collect::<Result<Vec<Fq>>>()?;
    F::from_base_prime_field_elems(limbs).context("a coordinate has the wrong number of parts")
}

/// Reads a field element. A number past the modulus is refused, since a verifier refuses it too.
fn number<F: PrimeField<BigInt = BigInt<4>>>(json: &Value) -> Result<F> {
    let text = json.as_str().filter(|text| !text.trim_start_matches("0x").is_empty());
    let integer = json.as_u64().map(U256::from).or_else(|| text?.parse().ok());
    let integer = integer.context("expected a whole number below 2^256, in quotes")?;
    F::from_bigint(BigInt(integer.into_limbs()))
        .context(BadValue("the number is not below the field's order"))
}
