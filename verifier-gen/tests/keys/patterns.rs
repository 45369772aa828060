//! Changes to many points of a key at once, which keep some sum or structure that a check might rest on.

use ark_bn254::{Fr, G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, Field, UniformRand};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use fogbound_prover::ProvingKey;
use testkit::forgery::{plant, top_component};
use verifier_gen::R1cs;
use verifier_gen::ceremony::CeremonyError::{self, BellmanForm, Changed, OtherPowers};
use verifier_gen::ceremony::{Powers, Tolerance, contribute, start, verify, verify_with};

use crate::{CUBE, ceremony_key, powers, rng, witness};

/// Returns why the most tolerant verification refuses `key`, if it does. Without the circuit hash,
/// the random sums are all that stands between a change and a secret.
fn refusal(key: ProvingKey, powers: &Powers) -> Option<CeremonyError> {
    let tolerance = Tolerance { any_circuit_hash: true, bellman_form: true, no_secret_yet: true };
    verify_with(tolerance, key, &R1cs::of(CUBE).unwrap(), powers, &|_| ()).err()
}

/// Lists patterns: multiples of one point to add to a section of this length.
fn patterns(length: usize) -> Vec<Vec<Fr>> {
    let domain = Radix2EvaluationDomain::<Fr>::new(length).unwrap();
    // Each frequency but the first has no sum, and is invisible to all weights that lack it.
    let waves = domain.elements().map(|root| (0..length).map(|at| root.pow([at as u64])).collect());
    let mut patterns: Vec<Vec<Fr>> = waves.collect();
    let values = witness().into_iter().cycle().take(length).collect::<Vec<_>>();
    for at in 1..length {
        // One pair cancels in a plain sum, and the other in a sum by the witness.
        for pair in [[Fr::ONE, -Fr::ONE], [values[at], -values[at - 1]]] {
            let mut pattern = vec![Fr::ZERO; length];
            pattern[at - 1..=at].copy_from_slice(&pair);
            patterns.push(pattern);
        }
    }
    patterns
}

fn add<P: AffineRepr<ScalarField = Fr>>(points: &mut [P], pattern: &[Fr]) {
    for (point, multiple) in points.iter_mut().zip(pattern) {
        *point = (P::generator() * multiple + *point).into_affine();
    }
}

fn scale<P: AffineRepr<ScalarField = Fr>>(points: &mut [P], factor: Fr) {
    points.iter_mut().for_each(|point| *point = (*point * factor).into_affine());
}

#[test]
fn a_change_to_many_points_of_any_section_is_refused() {
    type Section = fn(&mut ProvingKey) -> &mut [G1Affine];
    let sections: [(&str, Section); 5] = [
        ("IC section", |key| &mut key.points.vk.gamma_abc_g1),
        ("A section", |key| &mut key.points.a_query),
        ("B1 section", |key| &mut key.points.b_g1_query),
        ("L section", |key| &mut key.points.l_query),
        ("H section", |key| &mut key.points.h_query),
    ];
    let honest = ceremony_key(&[""]);
    let powers = powers(4, 0);
    assert_eq!(refusal(honest.clone(), &powers), None);
    let changed = |change: &dyn Fn(&mut ProvingKey)| {
        let mut key = honest.clone();
        change(&mut key);
        refusal(key, &powers)
    };
    for (name, section) in sections {
        let refused = Some(Changed(name));
        for pattern in patterns(section(&mut honest.clone()).len()) {
            assert_eq!(changed(&|key| add(section(key), &pattern)), refused, "{pattern:?}");
        }
        assert_eq!(changed(&|key| section(key).rotate_left(1)), refused);
        for factor in [Fr::ZERO, -Fr::ONE, Fr::from(2)] {
            assert_eq!(changed(&|key| scale(section(key), factor)), refused);
        }
    }
    for pattern in patterns(honest.variables()) {
        let in_g2 = |key: &mut ProvingKey| add(&mut key.points.b_g2_query, &pattern);
        assert_eq!(changed(&in_g2), Some(Changed("B2 section")));
        let in_both = |key: &mut ProvingKey| {
            in_g2(key);
            add(&mut key.points.b_g1_query, &pattern);
        };
        assert_eq!(changed(&in_both), Some(Changed("B1 section")));
    }
}

#[test]
fn changes_that_cancel_between_sections_are_refused() {
    type Change = fn(&mut ProvingKey, Fr);
    let cases: [(Change, CeremonyError); 4] = [
        // What an input's point gains, a private variable's loses.
        (
            |key, _| {
                let points = &mut key.points;
                let input = &mut points.vk.gamma_abc_g1[1];
                *input = (*input + points.delta_g1).into_affine();
                add(&mut points.l_query, &[-Fr::ONE]);
            },
            Changed("IC section"),
        ),
        (
            |key, factor| {
                add(&mut key.points.l_query, &[factor]);
                add(&mut key.points.h_query, &[-factor]);
            },
            Changed("L section"),
        ),
        // These two keep the verifier's equation for every proof.
        (
            |key, factor| {
                let vk = &mut key.points.vk;
                vk.gamma_g2 = (G2Affine::generator() * factor).into_affine();
                scale(&mut vk.gamma_abc_g1, factor.inverse().unwrap());
            },
            OtherPowers,
        ),
        (
            |key, factor| {
                let vk = &mut key.points.vk;
                vk.alpha_g1 = (vk.alpha_g1 * factor).into_affine();
                vk.beta_g2 = (vk.beta_g2 * factor.inverse().unwrap()).into_affine();
            },
            OtherPowers,
        ),
    ];
    let honest = ceremony_key(&[""]);
    let powers = powers(4, 0);
    let rng = &mut rng();
    for (change, expected) in cases {
        let mut key = honest.clone();
        change(&mut key, Fr::rand(rng));
        assert_eq!(refusal(key, &powers), Some(expected));
    }
}

/// Powers that a circuit fills lack the top one, so their H points differ from a larger file's.
#[test]
fn h_passes_only_with_a_top_component_from_the_same_powers() {
    let circuit = R1cs::of(CUBE).unwrap();
    let files = [powers(3, 0), powers(5, 0)];
    let keys = files.each_ref().map(|powers| {
        let mut key = start(&circuit, powers, &|_| ()).unwrap();
        contribute(&mut key, "", &mut rng(), &|_| ()).unwrap();
        key.into_key()
    });
    let [exact, larger] = keys.each_ref().map(top_component);
    assert_ne!(exact, larger);
    for powers in &files {
        let verdict = |top: G1Affine| {
            let mut key = keys[0].clone();
            plant(&mut key, top);
            verify(key, &circuit, powers, &|_| ()).err()
        };
        assert_eq!([exact, larger].map(verdict), [None, None]);
        assert_eq!(verdict(G1Affine::zero()), Some(BellmanForm));
        for other in [larger - exact, larger + exact, larger + larger - exact, (-exact).into()] {
            assert_eq!(verdict(other.into_affine()), Some(Changed("H section")));
        }
    }
}
