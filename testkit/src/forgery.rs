//! What a cheater does to a ceremony's key, for the tests that play one.

use ark_bn254::{Fr, G1Affine, G1Projective};
use ark_ec::{CurveGroup, VariableBaseMSM};
use ark_ff::Field;
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use fogbound_prover::{Proof, ProvingKey};

fn domain(key: &ProvingKey) -> Radix2EvaluationDomain<Fr> {
    Radix2EvaluationDomain::new(key.points.h_query.len()).expect("the key has this domain")
}

/// The one component of the H points that no proof depends on.
pub fn top_component(key: &ProvingKey) -> G1Affine {
    let inverse_roots: Vec<Fr> = domain(key).elements().filter_map(|root| root.inverse()).collect();
    G1Projective::msm_unchecked(&key.points.h_query, &inverse_roots).into_affine()
}

/// Makes `point` the top component. The key's proofs stay as they were.
pub fn plant(key: &mut ProvingKey, point: G1Affine) {
    let domain = domain(key);
    let step = (point - top_component(key)) * domain.size_inv;
    for (h_point, root) in key.points.h_query.iter_mut().zip(domain.elements()) {
        *h_point = (step * root + *h_point).into_affine();
    }
}

/// Does to the points what a tool does that contributes without verifying.
pub fn apply_secret(key: &mut ProvingKey, secret: Fr) {
    let points = &mut key.points;
    let inverse = secret.inverse().expect("a secret is not zero");
    for point in points.l_query.iter_mut().chain(&mut points.h_query) {
        *point = (*point * inverse).into_affine();
    }
    points.delta_g1 = (points.delta_g1 * secret).into_affine();
    points.vk.delta_g2 = (points.vk.delta_g2 * secret).into_affine();
}

/// Turns a proof into one for a public input that is `change` higher. `lever` is that input's IC point
/// over delta.
pub fn shift_input(proof: &Proof, lever: G1Affine, change: Fr) -> Proof {
    Proof { c: (proof.c - lever * change).into_affine(), ..proof.clone() }
}
