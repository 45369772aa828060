//! Development keys. Their trapdoor comes from a public seed, so **anyone can forge their proofs**.

use ark_bn254::{Fr, G1Affine, G1Projective, G2Affine, G2Projective};
use ark_ec::scalar_mul::{BatchMulPreprocessing, ScalarMul};
use ark_ec::{AffineRepr, CurveGroup, PrimeGroup};
use ark_ff::{AdditiveGroup, Field, PrimeField};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use blake2::{Blake2b512, Digest};
use fogbound_prover::{Matrix, ProvingKey, VerifyingKey};

use crate::R1cs;
use crate::progress::{self, Report};

const SEED: &str = "fogbound development keys v1";

/// The transcript of a development key: a zero circuit hash and a count of zero contributions.
const EMPTY_TRANSCRIPT: [u8; 68] = [0; 68];

fn trapdoor(name: &str) -> Fr {
    Fr::from_le_bytes_mod_order(&Blake2b512::digest(format!("{SEED}: {name}")))
}

/// Whether `key` was made from the public seed, for whichever circuit.
///
/// A later contribution would change delta but keep alpha, and its tau would still be public.
pub fn is_development_key(key: &VerifyingKey) -> bool {
    key.alpha_g1 == G1Affine::generator() * trapdoor("alpha")
        || key.delta_g2 == G2Affine::generator() * trapdoor("delta")
}

/// Derives the development key of a circuit. Anyone can forge its proofs.
pub fn key(r1cs: &R1cs, report: Report<'_>) -> ProvingKey {
    let [tau, alpha, beta, delta] = ["tau", "alpha", "beta", "delta"].map(trapdoor);
    let over_delta = delta.inverse().expect("the seed's delta is not zero");
    let size = r1cs.domain_size();
    let public = r1cs.inputs + 1;

    let [a, b] = r1cs.key_matrices();
    let basis = lagrange_basis(size, tau);
    let [u, v, w] = [&a, &b, &r1cs.c].map(|matrix| columns_at(matrix, &basis, r1cs.variables));
    let mut inputs: Vec<Fr> =
        (0..r1cs.variables).map(|at| beta * u[at] + alpha * v[at] + w[at]).collect();
    let l: Vec<Fr> = inputs.drain(public..).map(|value| value * over_delta).collect();
    // circom's reduction: A·B − C is zero on the even points of the doubled domain, so its values
    // on the odd ones are all that a proof needs.
    let odd_points = lagrange_basis(2 * size, tau).into_iter().skip(1).step_by(2);
    let h: Vec<Fr> = odd_points.map(|value| value * over_delta).collect();

    let (g1, g2) = (G1Projective::generator(), G2Projective::generator());
    let total = 4 * r1cs.variables + size;
    let count = progress::counter(report, "making a development key", total);
    let table = BatchMulPreprocessing::new(g1, total - r1cs.variables);
    let [gamma_abc_g1, a_query, b_g1_query, l_query, h_query] =
        [&inputs, &u, &v, &l, &h].map(|scalars| {
            let points = table.batch_mul(scalars);
            count(points.len());
            points
        });
    let b_g2_query = g2.batch_mul(&v);
    count(b_g2_query.len());

    let vk = VerifyingKey {
        alpha_g1: (g1 * alpha).into_affine(),
        beta_g2: (g2 * beta).into_affine(),
        gamma_g2: g2.into_affine(),
        delta_g2: (g2 * delta).into_affine(),
        gamma_abc_g1,
    };
    let beta_g1 = (g1 * beta).into_affine();
    let delta_g1 = (g1 * delta).into_affine();
    let points = ark_groth16::ProvingKey {
        vk,
        beta_g1,
        delta_g1,
        a_query,
        b_g1_query,
        b_g2_query,
        h_query,
        l_query,
    };
    ProvingKey { points, a, b, transcript: EMPTY_TRANSCRIPT.to_vec() }
}

fn lagrange_basis(size: usize, tau: Fr) -> Vec<Fr> {
    let domain = Radix2EvaluationDomain::new(size).expect("R1cs::of bounds the domain");
    domain.evaluate_all_lagrange_coefficients(tau)
}

/// Each variable's polynomial at the point where `basis` was evaluated.
fn columns_at(matrix: &Matrix, basis: &[Fr], variables: usize) -> Vec<Fr> {
    let mut columns = vec![Fr::ZERO; variables];
    for (terms, weight) in matrix.iter().zip(basis) {
        for &(coefficient, variable) in terms {
            columns[variable] += coefficient * weight;
        }
    }
    columns
}
