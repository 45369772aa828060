//! Whoever hands on a key can change any part of it.

use std::fs;

use ark_bn254::{Fr, G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::Field;
use fogbound_prover::{FormatError, Prover, ProvingKey};
use rand::Rng;
use verifier_gen::ceremony::CeremonyError::{self, *};
use verifier_gen::ceremony::{
    Beacon, Powers, Published, Tolerance, Transcript, apply_beacon, contribute, start, verify,
    verify_with,
};
use verifier_gen::{R1cs, UnsoundKey};

use crate::{CUBE, ceremony_key, powers, rng, verified_key, witness};

/// The number of bytes in a contribution that has no name.
const CONTRIBUTION: usize = 392;

fn verdict(key: &ProvingKey) -> Result<Transcript, CeremonyError> {
    let verified = verify(key.clone(), &R1cs::of(CUBE).unwrap(), &powers(4, 0), &|_| ())?;
    Ok(verified.transcript().clone())
}

/// Why a contributor would refuse the key.
fn refusal_to_contribute(key: ProvingKey) -> Option<CeremonyError> {
    let tolerance = Tolerance { no_secret_yet: true, ..Tolerance::default() };
    verify_with(tolerance, key, &R1cs::of(CUBE).unwrap(), &powers(4, 0), &|_| ()).err()
}

fn beacon(power: u8) -> Beacon {
    Beacon { value: vec![7; 32], power }
}

fn shift(point: &mut G1Affine) {
    *point = (*point + G1Affine::generator()).into_affine();
}

fn shift_g2(point: &mut G2Affine) {
    *point = (*point + G2Affine::generator()).into_affine();
}

#[test]
fn a_ceremony_gives_a_key_that_verifies_and_proves() {
    let mut key = verified_key(&["Ada", "\u{1b}[2J\u{202e}"]);
    let last = apply_beacon(&mut key, "", beacon(10), &|_| ()).unwrap();
    let key = ProvingKey::from_zkey(&key.key().to_zkey()).unwrap();
    let contributions = verdict(&key).unwrap().contributions;
    assert_eq!(contributions[2], last);
    assert_eq!(contributions[0].to_string(), "\"Ada\"");
    assert_eq!(contributions[1].to_string(), r#""\u{1b}[2J\u{202e}""#);
    assert!(Prover::new(key).prove(&witness(), &mut rng()).is_ok());
}

#[test]
fn a_key_with_any_section_changed_fails_to_verify() {
    type Damage = fn(&mut ProvingKey);
    let cases: [(Damage, CeremonyError); 15] = [
        (|key| shift(&mut key.points.vk.alpha_g1), OtherPowers),
        (|key| shift(&mut key.points.beta_g1), OtherPowers),
        (|key| shift_g2(&mut key.points.vk.beta_g2), OtherPowers),
        (|key| shift_g2(&mut key.points.vk.gamma_g2), OtherPowers),
        (|key| shift(&mut key.points.delta_g1), Delta),
        (|key| shift_g2(&mut key.points.vk.delta_g2), Delta),
        (|key| shift(&mut key.points.vk.gamma_abc_g1[1]), Changed("IC section")),
        (|key| key.a[0][0].0 += Fr::ONE, OtherCircuit("constraints")),
        (|key| key.b[7].push((Fr::ONE, 3)), OtherCircuit("constraints")),
        (|key| shift(&mut key.points.a_query[3]), Changed("A section")),
        (|key| shift(&mut key.points.b_g1_query[1]), Changed("B1 section")),
        (|key| shift_g2(&mut key.points.b_g2_query[3]), Changed("B2 section")),
        (|key| key.points.l_query.swap(0, 1), Changed("L section")),
        (|key| key.points.h_query.truncate(4), Changed("H section")),
        (|key| key.transcript.push(0), FormatError::SectionSize(10).into()),
    ];
    let honest = ceremony_key(&[""]);
    for (damage, refusal) in cases {
        let mut key = honest.clone();
        damage(&mut key);
        assert_eq!(verdict(&key), Err(refusal));
    }
    for at in 0..honest.points.h_query.len() {
        let mut key = honest.clone();
        shift(&mut key.points.h_query[at]);
        assert_eq!(verdict(&key), Err(Changed("H section")));
    }
}

#[test]
fn a_zkey_with_a_flipped_bit_fails_to_verify() {
    let file = ceremony_key(&["", ""]).to_zkey();
    let rng = &mut rng();
    let circuit = R1cs::of(CUBE).unwrap();
    let powers = powers(4, 0);
    for at in (0..file.len()).step_by(3) {
        let mut file = file.clone();
        file[at] ^= 1 << rng.gen_range(0..8);
        if let Ok(key) = ProvingKey::from_zkey(&file) {
            assert!(verify(key, &circuit, &powers, &|_| ()).is_err(), "byte {at}");
        }
    }
}

#[test]
fn a_dropped_or_reordered_contribution_fails() {
    let honest = ceremony_key(&["", "", ""]);
    for kept in [&[1, 2][..], &[0, 2], &[0, 1], &[1, 0, 2], &[2], &[]] {
        let mut key = honest.clone();
        key.transcript.truncate(64);
        key.transcript.extend((kept.len() as u32).to_le_bytes());
        for at in kept {
            key.transcript.extend(&honest.transcript[68 + at * CONTRIBUTION..][..CONTRIBUTION]);
        }
        assert!(matches!(verdict(&key), Err(Contribution(..) | Delta)), "{kept:?}");
        assert!(refusal_to_contribute(key).is_some());
    }
}

/// The forger keeps the victim's contribution on show, but sets delta to a value that it knows.
#[test]
fn a_contribution_cannot_cancel_an_earlier_one() {
    let mut forged = ceremony_key(&["", ""]);
    let mut forgers_own = verified_key(&[]);
    contribute(&mut forgers_own, "", &mut rand::thread_rng(), &|_| ()).unwrap();
    let forgers_own = forgers_own.into_key();
    forged.points = forgers_own.points;
    forged.transcript[68 + CONTRIBUTION..][..64]
        .copy_from_slice(&forgers_own.transcript[68..][..64]);
    assert_eq!(verdict(&forged), Err(Contribution(2, "it does not prove knowledge of its secret")));
}

#[test]
fn a_key_fails_to_verify_against_another_circuit_or_other_powers() {
    let key = ceremony_key(&[""]);
    let honest = R1cs::of(CUBE).unwrap();
    // A key does not hold the products, so only its points can show this change.
    let mut other_product = honest.clone();
    other_product.c[0][0].0 += Fr::ONE;
    let more_variables = R1cs { variables: honest.variables + 1, ..honest.clone() };
    let verdict = |circuit, powers| verify(key.clone(), circuit, &powers, &|_| ()).err();
    assert!(matches!(verdict(&other_product, powers(4, 0)), Some(Changed("L section"))));
    assert!(matches!(verdict(&more_variables, powers(4, 0)), Some(OtherCircuit(_))));
    assert_eq!(verdict(&honest, powers(4, 1)), Some(OtherPowers));
    for power in [3, 6] {
        assert_eq!(verdict(&honest, powers(power, 0)), None);
    }
    let needed = Published::for_circuit(&honest);
    assert_eq!(
        start(&honest, &powers(2, 0), &|_| ()).err(),
        Some(TooFewPowers { found: 2, needed })
    );
}

#[test]
fn a_key_without_a_secret_fails() {
    let mut key = verified_key(&[]);
    assert_eq!(verdict(key.key()), Err(NoContribution));
    assert_eq!(refusal_to_contribute(key.key().clone()), None);
    apply_beacon(&mut key, "", beacon(10), &|_| ()).unwrap();
    assert_eq!(verdict(key.key()), Err(UnsoundKey::OnlyBeacons.into()));
    assert_eq!(refusal_to_contribute(crate::key()), Some(UnsoundKey::Development.into()));
}

#[test]
fn a_false_or_endless_beacon_fails_at_once() {
    let mut key = verified_key(&[""]);
    assert_eq!(apply_beacon(&mut key, "", beacon(63), &|_| ()), Err(SlowBeacons));
    assert_eq!(apply_beacon(&mut key, "", beacon(9), &|_| ()), Err(BeaconParameters));
    assert_eq!(apply_beacon(&mut key, &"n".repeat(65), beacon(10), &|_| ()), Err(LongName));
    apply_beacon(&mut key, "", beacon(10), &|_| ()).unwrap();
    let mut key = key.into_key();
    let power = 68 + 2 * CONTRIBUTION + 1;
    key.transcript[power] = 11;
    assert_eq!(verdict(&key), Err(Contribution(2, "it does not follow from its beacon")));
    key.transcript[power] = 255;
    assert_eq!(verdict(&key), Err(SlowBeacons));
}

#[test]
fn a_ptau_or_r1cs_that_is_cut_or_has_a_false_count_is_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let ptau = testkit::powers::ptau(2, 0);
    for length in (0..ptau.len()).step_by(97) {
        fs::write(&file, &ptau[..length]).unwrap();
        assert!(matches!(Powers::open(file.path(), &[], &|_| ()), Err(Format(_))));
    }
    let circuit = R1cs::of(CUBE).unwrap();
    let r1cs = circuit.to_r1cs();
    assert_eq!(R1cs::from_r1cs(&r1cs), Ok(circuit));
    assert!((0..r1cs.len()).all(|length| R1cs::from_r1cs(&r1cs[..length]).is_err()));
    // The counts of variables, outputs, constraints, and the first row's terms.
    for at in [60, 64, 84, 100] {
        let mut lying = r1cs.clone();
        lying[at..at + 4].fill(0xff);
        assert!(R1cs::from_r1cs(&lying).is_err(), "{at}");
    }
}
