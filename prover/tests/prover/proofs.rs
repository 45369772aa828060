use std::collections::HashSet;

use ark_bn254::G1Projective;
use ark_ec::VariableBaseMSM;
use fogbound_prover::{Options, Prover, TableBudget};

use crate::{circuit, rng};

/// Checks that equal randomness gives equal proofs, whatever the options. `prove` verifies each
/// with arkworks.
#[test]
fn every_choice_of_options_gives_the_same_valid_proof() {
    let sizes = [0, 1, 2, 7, 8, 9, 28, 29, 30, 59, 60, 61, 62, 63, 64, 200, 515, 1500];
    for (constraints, seed) in sizes.into_iter().zip(0..) {
        let (key, witness) = circuit(constraints, seed as usize % 4, seed);
        let mut proofs = Vec::new();
        for (portable, bytes) in
            [0, 1000 * constraints, 1 << 30].into_iter().flat_map(|b| [(true, b), (false, b)])
        {
            let options = Options { portable, budget: TableBudget::new(bytes) };
            let prover = Prover::with_options(key.clone(), options);
            assert!(prover.warm_up() <= bytes && !(portable && prover.is_vectorised()));
            proofs.push(prover.prove(&witness, &mut rng(seed)).unwrap());
        }
        assert!(proofs.iter().all(|proof| *proof == proofs[0]), "{constraints} constraints");
    }
}

#[test]
fn a_proof_is_the_same_on_any_number_of_threads() {
    let (key, witness) = circuit(3000, 2, 0);
    let prover = Prover::new(key);
    let proofs = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| prover.prove(&witness, &mut rng(0)).unwrap())
    });
    assert!(proofs[0] == proofs[1] && proofs[1] == proofs[2]);
}

/// Checks that proofs are blinded. Without blinding, A and B would be functions of the witness,
/// against which a guess could be tested.
#[test]
fn a_proof_does_not_confirm_a_guessed_witness() {
    use ark_bn254::{Bn254, G2Projective};
    use ark_ec::pairing::Pairing;

    let (key, witness) = circuit(40, 1, 0);
    let bare_a = G1Projective::msm(&key.points.a_query, &witness).unwrap() + key.points.vk.alpha_g1;
    let bare_b =
        G2Projective::msm(&key.points.b_g2_query, &witness).unwrap() + key.points.vk.beta_g2;
    let prover = Prover::new(key);
    let rng = &mut rng(0);
    let mut points = HashSet::from([bare_a]);
    let mut pairings = HashSet::from([Bn254::pairing(bare_a, bare_b)]);
    for _ in 0..20 {
        let proof = prover.prove(&witness, rng).unwrap();
        // Scaling A and B alone would leave their pairing as it was.
        assert!(points.insert(proof.a.into()) && pairings.insert(Bn254::pairing(proof.a, proof.b)));
    }
}
