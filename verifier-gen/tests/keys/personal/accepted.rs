//! Keys that pass the check give a valid proof for every witness, and the proofs show nothing.

use std::collections::HashSet;
use std::sync::Mutex;

use ark_bn254::{Fr, G1Affine, G2Affine};
use ark_ec::AffineRepr;
use ark_ff::{AdditiveGroup, Field, UniformRand};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use verifier_gen::personal::{self, CheckedKey, Layout};
use verifier_gen::progress::Progress;
use verifier_gen::{R1cs, check_key, evm};

use super::{BITS, FIRST_BIT, circuit, maker, maker_for, prover, witness};
use crate::rng;

fn assert_proves_every_witness(key: &[u8]) {
    let prover = prover(key);
    assert!(prover.is_hardened());
    assert!(evm::key_words(prover.verifying_key()).is_ok());
    for secret in 0..1 << BITS {
        if secret == 16 {
            assert!(prover.warm_up() > 0);
        }
        let proof = prover.prove(&witness(secret), &mut rng()).unwrap();
        assert!(!proof.a.is_zero() && !proof.b.is_zero() && !proof.c.is_zero(), "{secret}");
    }
}

#[test]
fn an_honest_key_proves_what_is_true_and_nothing_else() {
    let made = personal::make(&circuit(), &mut rng(), &|_| ());
    assert_eq!(check_key(&made.verifying_key), Ok(()));
    assert_proves_every_witness(&made.bytes);

    let prover = prover(&made.bytes);
    assert_eq!(prover.verifying_key(), &made.verifying_key);
    for variable in [1, FIRST_BIT, FIRST_BIT + BITS] {
        let mut false_witness = witness(9);
        false_witness[variable] += Fr::ONE;
        assert!(prover.prove(&false_witness, &mut rng()).is_err());
    }
    let proof = prover.prove(&witness(9), &mut rng()).unwrap();
    assert!(!prover.verify(&proof, &[2, 78].map(Fr::from)), "the salt is bound");
}

#[test]
fn each_key_has_secrets_of_its_own() {
    let rng = &mut rng();
    let [first, second] = [(); 2].map(|()| personal::make(&circuit(), rng, &|_| ()).bytes);
    let words = |key: &[u8]| key[5..].chunks(32).map(<[u8]>::to_vec).collect::<HashSet<_>>();
    assert!(words(&first).is_disjoint(&words(&second)));
}

/// The circuits have empty, repeated and cancelling terms, unused variables, and full domains.
#[test]
fn keys_of_random_circuits_have_the_documented_form_and_pass() {
    let rng = &mut rng();
    for (constraints, seed) in [0, 1, 2, 5, 6, 7, 13, 61, 62, 300].into_iter().zip(0..) {
        let inputs = seed as usize % 3;
        let variables = inputs + 1 + constraints / 2;
        let mut row = || {
            let length = rng.gen_range(0..4);
            let term = |_| (Fr::from(rng.gen_range(-1..=2)), rng.gen_range(0..variables));
            (0..length).map(term).collect()
        };
        let [a, b, c] = [(); 3].map(|()| (0..constraints).map(|_| row()).collect());
        let r1cs = R1cs { inputs, variables, a, b, c };

        let made = personal::make(&r1cs, &mut ChaCha20Rng::seed_from_u64(seed), &|_| ());
        assert_eq!(made.bytes.len(), Layout::of(&r1cs).size());
        assert_eq!(made.bytes[..made.bytes.len() - 64], maker_for(&r1cs, seed).points());
        let checked = personal::check(&r1cs, &made.bytes, &|_| ()).unwrap();
        assert_eq!(checked.verifying_key(), &made.verifying_key);
    }
}

#[test]
fn degenerate_keys_that_pass_prove_every_witness() {
    let random = Fr::rand(&mut rng());
    let choices: [&dyn Fn(usize) -> Fr; 5] = [
        &|variable| random.pow([variable as u64 + 1]),
        &|_| Fr::ONE,
        &|variable| if variable % 2 == 0 { random } else { -random },
        &|variable| Fr::from(1u64 << variable),
        // Only the inputs have points, and the constant's IC point is the identity.
        &|variable| if matches!(variable, 1 | 2) { Fr::ONE } else { Fr::ZERO },
    ];
    for a in choices {
        assert_proves_every_witness(&maker().degenerate(a).bytes());
    }
}

#[test]
fn a_key_whose_inputs_sum_to_the_identity_proves_every_witness() {
    // With two bits set and the salt of 77, the verifier's sum is the identity.
    let a = |variable| Fr::from([-79, 1, 1].get(variable).copied().unwrap_or(5));
    assert_proves_every_witness(&maker().degenerate(a).bytes());
}

#[test]
fn proofs_show_nothing_though_a_vanishes_on_a_secret_bit() {
    let alpha = maker().alpha;
    // With one bit set, the unblinded A is the generator if that is the lowest, and else the identity.
    let crafted = maker().degenerate(|variable| match variable {
        0 => -alpha - Fr::from(78),
        1 | 2 | FIRST_BIT => Fr::ONE,
        _ => Fr::ZERO,
    });
    assert_proves_every_witness(&crafted.bytes());

    // Both secrets have the same public inputs.
    let prover = prover(&crafted.bytes());
    let rng = &mut rng();
    let mut seen_in_g1 = HashSet::from([G1Affine::identity(), G1Affine::generator()]);
    let mut seen_in_g2 = HashSet::from([G2Affine::identity(), prover.verifying_key().delta_g2]);
    for secret in [0b01, 0b10].repeat(8) {
        let proof = prover.prove(&witness(secret), rng).unwrap();
        assert!(seen_in_g1.insert(proof.a) && seen_in_g1.insert(proof.c));
        assert!(seen_in_g2.insert(proof.b));
    }

    // With the same coins, A is the same point for both. B differs as it would for another s.
    let [set, clear] = [0b01, 0b10].map(|secret| prover.prove(&witness(secret), &mut crate::rng()));
    assert_eq!(set.unwrap().a, clear.unwrap().a);
}

#[test]
fn a_receipt_restores_only_its_own_key_for_its_own_circuit() {
    let key = maker().bytes();
    let receipt = personal::check(&circuit(), &key, &|_| ()).unwrap().receipt();
    let restored = CheckedKey::restore(&circuit(), &key, receipt).unwrap();
    let restored = restored.into_prover(Default::default());
    assert!(restored.is_hardened() && restored.prove(&witness(3), &mut rng()).is_ok());

    let mut changed = maker();
    changed.h[0] += Fr::ONE;
    assert!(CheckedKey::restore(&circuit(), &changed.bytes(), receipt).is_none());
    let mut other_circuit = circuit();
    other_circuit.c[0][0].0 += Fr::ONE;
    assert!(CheckedKey::restore(&other_circuit, &key, receipt).is_none());
}

#[test]
fn making_and_checking_report_progress_to_its_end() {
    let reports = Mutex::new(Vec::new());
    let report = |progress: Progress| reports.lock().unwrap().push(progress);
    let made = personal::make(&circuit(), &mut rng(), &report);
    personal::check(&circuit(), &made.bytes, &report).unwrap();
    for step in ["making a personal key", "checking a personal key"] {
        let reports = reports.lock().unwrap();
        let own = reports.iter().filter(|progress| progress.step == step);
        let last = own.max_by_key(|progress| progress.done).unwrap();
        assert_eq!(last.done, last.total, "{step}");
    }
}
