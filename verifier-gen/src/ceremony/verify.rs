use ark_bn254::{Fr, G1Affine, G1Projective, G2Affine};
use ark_ec::{AffineRepr, CurveGroup, VariableBaseMSM};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use fogbound_prover::ProvingKey;
use rand::Rng;

use super::transcript::same_ratio;
use super::{CeremonyError, Powers, Transcript, start};
use crate::development::is_development_key;
use crate::progress::Report;
use crate::{R1cs, UnsoundKey, check_key};

/// Checks that all of `key` follows from `circuit`, `powers` and its contributions, and that at
/// least one of those claims a secret. Whether any contributor was honest is for the caller to judge.
pub fn verify(
    key: &ProvingKey,
    circuit: &R1cs,
    powers: &Powers,
    report: Report<'_>,
) -> Result<Transcript, CeremonyError> {
    let points = &key.points;
    if is_development_key(&points.vk) {
        return Err(UnsoundKey::Development.into());
    }
    if (key.inputs(), key.variables()) != (circuit.inputs, circuit.variables) {
        return Err(CeremonyError::OtherCircuit("numbers of inputs or variables"));
    }
    let [a, b] = circuit.key_matrices();
    if key.a != a || key.b != b {
        return Err(CeremonyError::OtherCircuit("constraints"));
    }
    drop((a, b));
    let transcript = Transcript::of(key)?;
    transcript.check(key, report)?;

    let first = start(circuit, powers, report)?;
    let fixed = |key: &ProvingKey| {
        let (points, vk) = (&key.points, &key.points.vk);
        (vk.alpha_g1, points.beta_g1, vk.beta_g2, vk.gamma_g2)
    };
    if fixed(key) != fixed(&first) {
        return Err(CeremonyError::OtherPowers);
    }
    if transcript.circuit_hash != Transcript::of(&first)?.circuit_hash {
        return Err(CeremonyError::OtherCircuit("circuit hashes"));
    }
    let (first, delta) = (first.points, points.vk.delta_g2);
    let l_weights = random_weights(first.l_query.len());
    let h_weights = blind_to_the_top_power(random_weights(first.h_query.len()));
    let sections = [
        ("IC section", points.vk.gamma_abc_g1 == first.vk.gamma_abc_g1),
        ("A section", points.a_query == first.a_query),
        ("B1 section", points.b_g1_query == first.b_g1_query),
        ("B2 section", points.b_g2_query == first.b_g2_query),
        ("L section", divided_by(delta, [&points.l_query, &first.l_query], &l_weights)),
        ("H section", divided_by(delta, [&points.h_query, &first.h_query], &h_weights)),
    ];
    if let Some((name, _)) = sections.into_iter().find(|(_, follows)| !follows) {
        return Err(CeremonyError::Changed(name));
    }

    if transcript.contributions.is_empty() {
        return Err(CeremonyError::NoContribution);
    }
    if transcript.has_only_beacons() {
        return Err(UnsoundKey::OnlyBeacons.into());
    }
    check_key(&points.vk)?;
    Ok(transcript)
}

/// Whether each point is its first value over delta. A wrong one passes with odds of 2^-128.
fn divided_by(delta: G2Affine, sections: [&[G1Affine]; 2], weights: &[Fr]) -> bool {
    match sections.map(|points| G1Projective::msm(points, weights)) {
        [Ok(now), Ok(first)] => {
            same_ratio([now.into_affine(), first.into_affine()], [G2Affine::generator(), delta])
        }
        _ => false,
    }
}

fn random_weights(count: usize) -> Vec<Fr> {
    let mut rng = rand::thread_rng();
    (0..count).map(|_| Fr::from(rng.r#gen::<u128>())).collect()
}

/// A·B − C has degree at most 2n − 2, so no proof depends on what the H points hold of
/// tau^(2n − 1), and a key that went through bellman's format has lost that. These weights, like
/// those of every proof, cancel it.
fn blind_to_the_top_power(mut weights: Vec<Fr>) -> Vec<Fr> {
    let domain = Radix2EvaluationDomain::<Fr>::new(weights.len()).expect("the key has this domain");
    let top: Fr = domain.elements().zip(&weights).map(|(root, weight)| root * weight).sum();
    weights[0] -= top;
    weights
}
