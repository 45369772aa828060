//! Personal keys. The tests play a maker who keeps the secrets.

mod accepted;
mod refused;

use ark_bn254::Fr;
use ark_ff::Field;
use testkit::maker::Maker;
use verifier_gen::personal::{self, BadKey};
use verifier_gen::{Prover, R1cs};

/// The number of secret bits in [`circuit`].
const BITS: usize = 5;
/// The variable of the lowest bit.
const FIRST_BIT: usize = 3;

/// The circuit for "I know five bits. The first input is how many are set, and the second is a salt."
/// The last variable is the product of the two lowest bits, and is in no factor.
fn circuit() -> R1cs {
    let alone = |variable| vec![(Fr::ONE, variable)];
    let bits = FIRST_BIT..FIRST_BIT + BITS;
    let mut rows: Vec<_> = bits.clone().map(|bit| [(); 3].map(|()| alone(bit))).collect();
    rows.push([bits.flat_map(alone).collect(), alone(0), alone(1)]);
    rows.push([FIRST_BIT, FIRST_BIT + 1, FIRST_BIT + BITS].map(alone));
    let [a, b, c] = [0, 1, 2].map(|side| rows.iter().map(|row| row[side].clone()).collect());
    R1cs { inputs: 2, variables: FIRST_BIT + BITS + 1, a, b, c }
}

fn witness(secret: u32) -> Vec<Fr> {
    let bits = (0..BITS).map(|at| secret >> at & 1);
    let product = secret & secret >> 1 & 1;
    [1, secret.count_ones(), 77].into_iter().chain(bits).chain([product]).map(Fr::from).collect()
}

fn maker_for(r1cs: &R1cs, seed: u64) -> Maker {
    Maker::honest([&r1cs.a, &r1cs.b, &r1cs.c], r1cs.inputs, r1cs.variables, seed)
}

fn maker() -> Maker {
    maker_for(&circuit(), 0)
}

fn refusal(key: &[u8]) -> Option<BadKey> {
    personal::check(&circuit(), key, &|_| ()).err()
}

fn prover(key: &[u8]) -> Prover {
    personal::check(&circuit(), key, &|_| ()).unwrap().into_prover(Default::default())
}
