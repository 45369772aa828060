//! Random circuits, which the library's unit tests use too.

use ark_bn254::Fr;
use ark_ff::{Field, UniformRand};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use verifier_gen::{ProvingKey, R1cs, development};

/// Makes the key of a [`random_r1cs`], and a witness.
pub fn circuit(constraints: usize, inputs: usize, seed: u64) -> (ProvingKey, Vec<Fr>) {
    let (r1cs, witness) = random_r1cs(constraints, inputs, seed);
    (development::key(&r1cs, &|_| ()), witness)
}

/// Makes a random circuit and a witness. It has empty, long and repeated combinations, unused
/// variables, and values of zero, one and minus one.
pub fn random_r1cs(constraints: usize, inputs: usize, seed: u64) -> (R1cs, Vec<Fr>) {
    let rng = &mut ChaCha20Rng::seed_from_u64(seed);
    let value = |rng: &mut ChaCha20Rng| {
        let random = Fr::rand(rng);
        *[Fr::from(0), Fr::ONE, Fr::ONE, -Fr::ONE, random, random].choose(rng).unwrap()
    };
    let mut witness: Vec<Fr> =
        [Fr::ONE].into_iter().chain((0..inputs + 3).map(|_| value(rng))).collect();
    let mut r1cs = R1cs { inputs, variables: 0, a: vec![], b: vec![], c: vec![] };
    for _ in 0..constraints {
        let [a, b] = [(); 2].map(|()| -> Vec<(Fr, usize)> {
            let length = *[0, 1, 1, 1, 2, 3, 9, 40].choose(rng).unwrap();
            (0..length).map(|_| (value(rng), rng.gen_range(0..witness.len()))).collect()
        });
        let b = if rng.gen_ratio(1, 4) { a.clone() } else { b };
        let [left, right] =
            [&a, &b].map(|terms| terms.iter().map(|(c, at)| c * &witness[*at]).sum::<Fr>());
        r1cs.a.push(a);
        r1cs.b.push(b);
        r1cs.c.push(vec![(Fr::ONE, witness.len())]);
        witness.push(left * right);
    }
    r1cs.variables = witness.len();
    (r1cs, witness)
}
