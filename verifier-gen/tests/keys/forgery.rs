//! Cheaters who want an input's point divided by an honest contributor's secret. Each test shows that
//! the trick would forge a proof, and that it is stopped.

use ark_bn254::{Fr, G1Affine};
use ark_ec::AffineRepr;
use ark_ff::{Field, UniformRand};
use fogbound_prover::{Prover, ProvingKey};
use testkit::forgery::{apply_secret, plant, shift_input, top_component};
use verifier_gen::ceremony::CeremonyError::{BellmanForm, Changed, OtherCircuit};
use verifier_gen::ceremony::{Tolerance, contribute, start, verify, verify_with};
use verifier_gen::{R1cs, files};

use crate::command::Folder;
use crate::{CUBE, ceremony_key, powers, rng, witness};

/// The variable that the cheater wants to set: the cube.
const TARGET: usize = 1;
const LENIENT: Tolerance =
    Tolerance { no_secret_yet: true, bellman_form: true, any_circuit_hash: true };

/// The secret of the first contribution in [`ceremony_key`].
fn victims_secret() -> Fr {
    Fr::rand(&mut rng())
}

/// Whether `stolen_point`, an input's point over delta, lets the cheater prove that 3 is a cube
/// root of 28.
fn forges(key: &ProvingKey, stolen_point: G1Affine) -> bool {
    let prover = Prover::new(key.clone());
    let honest = prover.prove(&witness(), &mut rng()).unwrap();
    prover.verify(&shift_input(&honest, stolen_point, Fr::ONE), &[28, 8].map(Fr::from))
}

#[track_caller]
fn assert_every_step_refuses(key: &ProvingKey, circuit: &R1cs, cause: &str) {
    let folder = Folder::new();
    let sources = folder.add_powers(4);
    files::write_r1cs(folder.path("cube.r1cs"), circuit).unwrap();
    folder.write("key.zkey", key.to_zkey());
    folder.refuses(&format!("ceremony contribute key.zkey {sources}"), cause);
    folder.refuses(&format!("ceremony beacon key.zkey 0x01 {sources}"), cause);
    folder.refuses(&format!("ceremony verify {} key.zkey", folder.sources()), cause);
    assert!(folder.read("key.zkey") == key.to_zkey());
}

#[test]
fn a_key_with_a_point_planted_in_h_gets_no_contribution() {
    let circuit = R1cs::of(CUBE).unwrap();
    let powers = powers(4, 0);
    let mut key = ceremony_key(&[]);
    let input_point = key.points.vk.gamma_abc_g1[TARGET];
    plant(&mut key, input_point);
    assert_every_step_refuses(&key, &circuit, "its H section");

    apply_secret(&mut key, victims_secret());
    key.transcript = ceremony_key(&[""]).transcript;
    assert!(forges(&key, top_component(&key)));
    let verdict = verify_with(LENIENT, key.clone(), &circuit, &powers, &|_| ());
    assert_eq!(verdict.err(), Some(Changed("H section")));

    // The cheater can take the point out again, but cannot put the true one back.
    plant(&mut key, G1Affine::zero());
    assert_eq!(verify(key.clone(), &circuit, &powers, &|_| ()).err(), Some(BellmanForm));
    assert!(verify_with(LENIENT, key, &circuit, &powers, &|_| ()).unwrap().is_in_bellman_form());
}

#[test]
fn a_key_with_an_appended_variable_gets_no_contribution() {
    let mut key = ceremony_key(&[]);
    let points = &mut key.points;
    points.l_query.push(points.vk.gamma_abc_g1[TARGET]);
    points.a_query.push(Default::default());
    points.b_g1_query.push(Default::default());
    points.b_g2_query.push(Default::default());
    assert_every_step_refuses(&key, &R1cs::of(CUBE).unwrap(), "numbers of inputs or variables");

    apply_secret(&mut key, victims_secret());
    let honest = ceremony_key(&[""]);
    let stolen_point = key.points.l_query.pop().unwrap();
    assert!(key.points.l_query == honest.points.l_query && forges(&honest, stolen_point));
}

/// The cheater hands out the circuit too: the real one, with one more variable that copies an input.
#[test]
fn a_contribution_to_another_circuit_cannot_be_passed_off() {
    let mut real = R1cs::of(CUBE).unwrap();
    let powers = powers(4, 0);
    for matrix in [&mut real.a, &mut real.b, &mut real.c] {
        matrix.resize(6, Vec::new());
    }
    let real_key = start(&real, &powers, &|_| ()).unwrap().into_key();
    let rows = real.constraints() + real.inputs + 1;
    let mut decoy = R1cs {
        variables: real.variables + 1,
        a: real_key.a[..rows].to_vec(),
        b: real_key.b[..rows].to_vec(),
        ..real.clone()
    };
    decoy.c.resize(rows, Vec::new());
    for terms in decoy.a.iter_mut().chain(&mut decoy.b).chain(&mut decoy.c) {
        let target = terms.iter().find(|term| term.1 == TARGET).copied();
        terms.extend(target.map(|(coefficient, _)| (coefficient, real.variables)));
    }
    let mut decoy_key = start(&decoy, &powers, &|_| ()).unwrap().into_key();
    decoy_key.transcript.clone_from(&real_key.transcript);
    assert_every_step_refuses(&decoy_key, &decoy, "circuit hashes");

    // Only the circuit hash stands in the way.
    let mut decoy_key = verify_with(LENIENT, decoy_key, &decoy, &powers, &|_| ()).unwrap();
    contribute(&mut decoy_key, "victim", &mut rng(), &|_| ()).unwrap();
    let mut decoy_key = decoy_key.into_key();
    let strict = verify(decoy_key.clone(), &decoy, &powers, &|_| ());
    assert_eq!(strict.err(), Some(OtherCircuit("circuit hashes")));
    let stolen_point = decoy_key.points.l_query.pop().unwrap();
    let mut key = ProvingKey { transcript: decoy_key.transcript, ..real_key };
    key.points.l_query = decoy_key.points.l_query;
    key.points.h_query = decoy_key.points.h_query;
    key.points.delta_g1 = decoy_key.points.delta_g1;
    key.points.vk.delta_g2 = decoy_key.points.vk.delta_g2;
    assert!(forges(&key, stolen_point) && verify(key, &real, &powers, &|_| ()).is_ok());
}

#[test]
fn the_top_component_of_an_honest_key_forges_nothing() {
    let key = ceremony_key(&[""]);
    assert!(!forges(&key, top_component(&key)));
}
