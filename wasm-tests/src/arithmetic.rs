//! Seeded work for every user of the prover's back end. The tests run it natively too, and the
//! results must be the same.

use std::io::Cursor;

use anyhow::{Result, bail};
use ark_bn254::{Fr, G1Affine, G2Affine};
use ark_serialize::CanonicalSerialize;
use fogbound_circuits::battleship::Turn;
use fogbound_circuits::{Arkworks, witness};
use fogbound_prover::{Bulletproofs, Prover, columns, compressed, generator, json};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use serde_json::{Value, json};
use verifier_gen::ceremony::{self, CeremonyError, Powers};
use verifier_gen::{R1cs, development};

pub fn results() -> Result<Value> {
    let rng = &mut ChaCha20Rng::seed_from_u64(0);
    Ok(json!({ "sums": sums(rng)?, "proofs": proofs(rng)?, "ceremony": ceremony(rng)? }))
}

/// Makes points, decompresses them and sums them. Many are equal or opposite, or are the identity.
fn sums(rng: &mut ChaCha20Rng) -> Result<Value> {
    let pool = [rng.r#gen(), Fr::from(0), Fr::from(1), Fr::from(-1), Fr::from(2), rng.r#gen()];
    let [logs, weights] =
        [(); 2].map(|()| [(); 61].map(|()| *pool.choose(rng).expect("it has six")));
    let [g1] = generator::times_g1([&logs], &|_| ());
    let [g2] = generator::times_g2([&logs], &|_| ());
    let g1: Vec<G1Affine> = compressed::read_g1(&bytes_of(&g1)?)?;
    let g2: Vec<G2Affine> = compressed::read_g2(&bytes_of(&g2)?)?;
    let [in_g1] = columns::dense_g1(&g1, [&weights]);
    let [in_g2] = columns::dense_g2(&g2, [&weights]);
    Ok(json!([in_g1.to_string(), in_g2.to_string()]))
}

fn bytes_of(points: &[impl CanonicalSerialize]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    points.iter().try_for_each(|point| point.serialize_compressed(&mut bytes))?;
    Ok(bytes)
}

/// Proves a battleship turn in both systems, before and after their tables are built in slices.
fn proofs(rng: &mut ChaCha20Rng) -> Result<Value> {
    let circuit = R1cs::of(Arkworks(&Turn::example()))?;
    let witness = witness(&Turn::example())?;
    let prover = Prover::new(development::key(&circuit, &|_| ()));
    let system = Bulletproofs::new(&circuit);
    let mut both = || {
        let groth16 = json::proof(&prover.prove(&witness, rng)?);
        anyhow::Ok(json!([groth16, system.prove(&witness, rng)?]))
    };
    let cold = both()?;
    while prover.warm_up_slice() || system.warm_up_slice() {}
    Ok(json!([cold, both()?]))
}

/// Starts a ceremony and contributes to it, and gives the key.
fn ceremony(rng: &mut ChaCha20Rng) -> Result<Value> {
    let row = |variable: usize| vec![(Fr::from(-3), variable), (Fr::from(7), 0)];
    let [a, b, c] = [2, 3, 4].map(|first| (first..first + 5).map(row).collect());
    let circuit = R1cs { inputs: 1, variables: 9, a, b, c };
    let ptau = testkit::powers::ptau(4, 0);
    let open = |trusted: &[_]| Powers::from_reader(Cursor::new(ptau.clone()), trusted, &|_| ());
    let Err(CeremonyError::UntrustedPowers(digest)) = open(&[]) else {
        bail!("the powers of a seed are trusted");
    };
    let mut key = ceremony::start(&circuit, &open(&[digest])?, &|_| ())?;
    ceremony::contribute(&mut key, "Ada", rng, &|_| ())?;
    Ok(key.key().to_zkey().into())
}
