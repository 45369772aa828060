use ark_bn254::{G1Affine, G2Affine};
use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use fogbound_prover::columns::{Row, sum_g1, sum_g2};
use fogbound_prover::{FormatError, Matrix, ProvingKey, VerifyingKey};

use super::circuit_hash::circuit_hash;
use super::powers::{
    ALPHA_BASES, ALPHA_TAU_G1, BASES_G1, BASES_G2, BETA_BASES, BETA_G2, BETA_TAU_G1,
};
use super::{CeremonyError, Powers, Transcript, VerifiedKey, transcript};
use crate::R1cs;
use crate::progress::{self, Report};

/// Derives a circuit's key before any contribution, with delta = 1. Anyone can forge its proofs.
pub fn start(
    circuit: &R1cs,
    powers: &Powers,
    report: Report<'_>,
) -> Result<VerifiedKey, CeremonyError> {
    powers.check_serves(circuit)?;
    let size = circuit.domain_size();
    let columns = circuit.variables;
    let [a, b] = circuit.key_matrices();
    // A term costs three times as much in G2.
    let total = 2 * terms(&a) + 5 * terms(&b) + terms(&circuit.c);
    let count = progress::counter(report, "deriving the key", total);

    let bases = Bases::load(powers, size)?;
    let mut gamma_abc_g1 = bases.mixed_points([&a, &b, &circuit.c], columns, &count);
    let l_query = gamma_abc_g1.split_off(circuit.inputs + 1);
    let b_rows = rows(&powers.basis(BASES_G2, size)?, &b);
    let points = ark_groth16::ProvingKey {
        vk: VerifyingKey {
            alpha_g1: powers.point(ALPHA_TAU_G1, 0)?,
            beta_g2: powers.point(BETA_G2, 0)?,
            gamma_g2: G2Affine::generator(),
            delta_g2: G2Affine::generator(),
            gamma_abc_g1,
        },
        beta_g1: powers.point(BETA_TAU_G1, 0)?,
        delta_g1: G1Affine::generator(),
        a_query: sum_g1(&rows(&bases.plain, &a), columns, &count),
        b_g1_query: sum_g1(&rows(&bases.plain, &b), columns, &count),
        b_g2_query: sum_g2(&b_rows, columns, &|terms| count(3 * terms)),
        l_query,
        h_query: powers.h_points(size)?,
    };
    let circuit_hash = circuit_hash(&points, &points.l_query, powers)?;
    Ok(VerifiedKey {
        key: ProvingKey { points, a, b, transcript: transcript::empty(circuit_hash) },
        transcript: Transcript { circuit_hash, contributions: Vec::new() },
        in_bellman_form: false,
    })
}

/// The Lagrange basis of a circuit's domain in G1, by itself and times alpha and beta.
pub(super) struct Bases {
    pub plain: Vec<G1Affine>,
    pub times_alpha: Vec<G1Affine>,
    pub times_beta: Vec<G1Affine>,
}

impl Bases {
    pub fn load(powers: &Powers, size: usize) -> Result<Self, FormatError> {
        Ok(Self {
            plain: powers.basis(BASES_G1, size)?,
            times_alpha: powers.basis(ALPHA_BASES, size)?,
            times_beta: powers.basis(BETA_BASES, size)?,
        })
    }

    /// Derives beta·A + alpha·B + C for each variable: a first key's IC points, and then its L points.
    pub fn mixed_points(
        &self,
        [a, b, c]: [&Matrix; 3],
        variables: usize,
        done: &(dyn Fn(usize) + Sync),
    ) -> Vec<G1Affine> {
        let mixed = [rows(&self.times_beta, a), rows(&self.times_alpha, b), rows(&self.plain, c)];
        sum_g1(&mixed.concat(), variables, done)
    }
}

/// The number of terms in a matrix, which measures the work of deriving points from it.
pub(super) fn terms(matrix: &Matrix) -> usize {
    matrix.iter().map(Vec::len).sum()
}

fn rows<'a, C: SWCurveConfig>(basis: &[Affine<C>], matrix: &'a Matrix) -> Vec<Row<'a, C>> {
    basis.iter().copied().zip(matrix.iter().map(Vec::as_slice)).collect()
}
