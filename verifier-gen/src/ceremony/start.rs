use ark_bn254::{G1Affine, G2Affine};
use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use fogbound_prover::columns::{Row, sum_g1, sum_g2};
use fogbound_prover::{Matrix, ProvingKey, VerifyingKey};

use super::circuit_hash::circuit_hash;
use super::powers::{
    ALPHA_BASES, ALPHA_TAU_G1, BASES_G1, BASES_G2, BETA_BASES, BETA_G2, BETA_TAU_G1,
};
use super::{CeremonyError, Powers, Published, transcript};
use crate::R1cs;
use crate::progress::{self, Report};

/// The key before any contribution, with delta = 1. Anyone can forge its proofs.
pub fn start(
    circuit: &R1cs,
    powers: &Powers,
    report: Report<'_>,
) -> Result<ProvingKey, CeremonyError> {
    let (size, columns) = (circuit.domain_size(), circuit.variables);
    if size.ilog2() > powers.power() {
        let needed = Published::for_circuit(circuit);
        return Err(CeremonyError::TooFewPowers { found: powers.power(), needed });
    }
    let [a, b] = circuit.key_matrices();
    let [a_terms, b_terms, c_terms] =
        [&a, &b, &circuit.c].map(|matrix| matrix.iter().map(Vec::len).sum::<usize>());
    // A term costs three times as much in G2.
    let count = progress::counter(report, "deriving the key", 2 * a_terms + 5 * b_terms + c_terms);

    let basis = powers.basis(BASES_G1, size)?;
    let mixed = [
        rows(&powers.basis(BETA_BASES, size)?, &a),
        rows(&powers.basis(ALPHA_BASES, size)?, &b),
        rows(&basis, &circuit.c),
    ];
    let mut gamma_abc_g1 = sum_g1(&mixed.concat(), columns, &count);
    let l_query = gamma_abc_g1.split_off(circuit.inputs + 1);
    let b_rows = rows(&powers.basis(BASES_G2, size)?, &b);
    let points = ark_groth16::ProvingKey {
        vk: VerifyingKey {
            alpha_g1: powers.points(ALPHA_TAU_G1, 0, 1)?[0],
            beta_g2: powers.points(BETA_G2, 0, 1)?[0],
            gamma_g2: G2Affine::generator(),
            delta_g2: G2Affine::generator(),
            gamma_abc_g1,
        },
        beta_g1: powers.points(BETA_TAU_G1, 0, 1)?[0],
        delta_g1: G1Affine::generator(),
        a_query: sum_g1(&rows(&basis, &a), columns, &count),
        b_g1_query: sum_g1(&rows(&basis, &b), columns, &count),
        b_g2_query: sum_g2(&b_rows, columns, &|terms| count(3 * terms)),
        l_query,
        h_query: powers.basis(BASES_G1, 2 * size)?.into_iter().skip(1).step_by(2).collect(),
    };
    let transcript = transcript::empty(circuit_hash(&points, powers)?);
    Ok(ProvingKey { points, a, b, transcript })
}

fn rows<'a, C: SWCurveConfig>(basis: &[Affine<C>], matrix: &'a Matrix) -> Vec<Row<'a, C>> {
    basis.iter().copied().zip(matrix.iter().map(Vec::as_slice)).collect()
}
