//! A battleship turn on one thread, from the chosen square to the finished proof.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use ark_bn254::Bn254;
use ark_ff::UniformRand;
use ark_groth16::Groth16;
use fogbound_circuits::battleship::{MatchKey, Salt, Turn};
use fogbound_circuits::{Arkworks, Fr, witness};
use fogbound_prover::Prover;
use rand::rngs::OsRng;
use verifier_gen::{R1cs, development, witness_of};

pub fn run() -> Result<()> {
    let rng = &mut OsRng;
    let turn = Turn {
        challenge: Fr::rand(rng),
        key: MatchKey(Fr::rand(rng)),
        received_nonce: Fr::rand(rng),
        salt: Salt::random(rng),
        next_salt: Salt::random(rng),
        ..Turn::example()
    };
    let stock_key =
        Groth16::<Bn254>::generate_random_parameters_with_reduction(Arkworks(&turn), rng)?;
    let prover = Prover::new(development::key(&R1cs::of(Arkworks(&turn))?, &|_| ()));
    prover.warm_up();

    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let best = |work: &(dyn Fn() -> Result<()> + Sync)| -> Result<f64> {
        let once = |best: f64, _| {
            let started = Instant::now();
            work().map(|()| best.min(started.elapsed().as_secs_f64() * 1e3))
        };
        one_thread.install(|| (0..30).try_fold(f64::INFINITY, once))
    };
    let stock = best(&|| {
        black_box(turn.public());
        black_box(Groth16::<Bn254>::create_random_proof_with_reduction(
            Arkworks(&turn),
            &stock_key,
            &mut OsRng,
        )?);
        Ok(())
    })?;
    let synthesis =
        best(&|| Ok(R1cs::of(Arkworks(&turn)).and(witness_of(Arkworks(&turn))).map(drop)?))?;
    let ours = best(&|| {
        black_box(turn.public());
        black_box(prover.prove_unchecked(&witness(&turn)?, &mut OsRng)?);
        Ok(())
    })?;
    let our_witness = best(&|| Ok(witness(&turn).map(drop)?))?;
    println!("A battleship turn on one thread");
    println!(
        "  stock ark-groth16: {stock:.1} ms, of which about {synthesis:.1} build the constraints"
    );
    println!(
        "  fog: {ours:.2} ms, of which {our_witness:.2} build the witness: {:.1} times as fast",
        stock / ours
    );
    Ok(())
}
