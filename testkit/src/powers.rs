//! Prepared powers of tau from a public seed, for tests and benchmarks. Anyone can forge proofs
//! for keys made from them.

use ark_bn254::{Fq, Fr, G1Projective, G2Projective};
use ark_ec::PrimeGroup;
use ark_ec::scalar_mul::{BatchMulPreprocessing, ScalarMul};
use ark_ff::{Field, UniformRand};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use fogbound_prover::binfile::Writer;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

/// A `.ptau` file for circuits of up to two to the `power` rows.
pub fn ptau(power: u32, seed: u64) -> Vec<u8> {
    let rng = &mut ChaCha20Rng::seed_from_u64(seed);
    let [tau, alpha, beta] = [(); 3].map(|()| Fr::rand(rng));
    let size = 1 << power;
    let powers: Vec<Fr> =
        std::iter::successors(Some(Fr::ONE), |last| Some(*last * tau)).take(2 * size - 1).collect();
    // The largest domain lacks its top power, as it does in snarkjs.
    let bases: Vec<Fr> = (0..=power + 1)
        .filter_map(|power| Radix2EvaluationDomain::<Fr>::new(1 << power))
        .flat_map(|domain| domain.ifft(&powers[..domain.size().min(powers.len())]))
        .collect();
    let few_powers = &powers[..size];
    let few_bases = &bases[..2 * size - 1];

    let table = BatchMulPreprocessing::new(G1Projective::generator(), 12 * size);
    let g1 = |file: &mut Writer, section: u32, factor: Fr, scalars: &[Fr]| {
        let scalars: Vec<Fr> = scalars.iter().map(|scalar| factor * scalar).collect();
        file.section(section, |out| out.points(&table.batch_mul(&scalars)));
    };
    let g2 = |file: &mut Writer, section: u32, scalars: &[Fr]| {
        file.section(section, |out| out.points(&G2Projective::generator().batch_mul(scalars)));
    };
    let mut file = Writer::new("ptau", 1, 11);
    file.section(1, |out| {
        out.modulus::<Fq>();
        out.u32(power);
        out.u32(power);
    });
    g1(&mut file, 2, Fr::ONE, &powers);
    g2(&mut file, 3, few_powers);
    g1(&mut file, 4, alpha, few_powers);
    g1(&mut file, 5, beta, few_powers);
    g2(&mut file, 6, &[beta]);
    file.section(7, |contributions| contributions.u32(0));
    g1(&mut file, 12, Fr::ONE, &bases);
    g2(&mut file, 13, few_bases);
    g1(&mut file, 14, alpha, few_bases);
    g1(&mut file, 15, beta, few_bases);
    file.finish()
}
