//! snarkjs's `.zkey` format for Groth16, version 1.

use ark_bn254::{Fq, Fr};
use ark_ff::{FftField, PrimeField};

use crate::binfile::{FIELD_BYTES, Reader, Sections, Writer};
use crate::{FormatError, Matrix, ProvingKey, VerifyingKey};

const GROTH16: u32 = 1;

const PROTOCOL: u32 = 1;
const HEADER: u32 = 2;
const INPUT_POINTS: u32 = 3;
const COEFFICIENTS: u32 = 4;
const A_POINTS: u32 = 5;
const B1_POINTS: u32 = 6;
const B2_POINTS: u32 = 7;
const L_POINTS: u32 = 8;
const H_POINTS: u32 = 9;
const TRANSCRIPT: u32 = 10;

impl ProvingKey {
    /// Reads a `.zkey` file. This checks its form, and not that its set-up was honest.
    pub fn from_zkey(file: &[u8]) -> Result<Self, FormatError> {
        let sections = Sections::parse(file, "zkey", 1)?;
        if sections.open(PROTOCOL)?.u32()? != GROTH16 {
            return Err(FormatError::NotGroth16);
        }
        let mut header = sections.open(HEADER)?;
        header.modulus::<Fq>()?;
        header.modulus::<Fr>()?;
        let variables = header.count()?;
        let inputs = header.count()?;
        let domain = header.count()?;
        if inputs >= variables {
            return Err(header.invalid("more public inputs than variables"));
        }
        // The reduction evaluates on a domain of twice this size.
        if !domain.is_power_of_two() || domain.ilog2() >= Fr::TWO_ADICITY || domain <= inputs {
            return Err(header.invalid("an impossible domain size"));
        }
        let alpha_g1 = header.point()?;
        let beta_g1 = header.point()?;
        let beta_g2 = header.point()?;
        let gamma_g2 = header.point()?;
        let delta_g1 = header.point()?;
        let delta_g2 = header.point()?;
        let gamma_abc_g1 = sections.open(INPUT_POINTS)?.points(inputs + 1)?;
        let points = ark_groth16::ProvingKey {
            vk: VerifyingKey { alpha_g1, beta_g2, gamma_g2, delta_g2, gamma_abc_g1 },
            beta_g1,
            delta_g1,
            a_query: sections.open(A_POINTS)?.points(variables)?,
            b_g1_query: sections.open(B1_POINTS)?.points(variables)?,
            b_g2_query: sections.open(B2_POINTS)?.points(variables)?,
            l_query: sections.open(L_POINTS)?.points(variables - inputs - 1)?,
            h_query: sections.open(H_POINTS)?.points(domain)?,
        };
        // The H points above have shown that the file really is as large as `domain` claims.
        let [a, b] = read_matrices(sections.open(COEFFICIENTS)?, domain, variables)?;
        Ok(Self { points, a, b, transcript: sections.open(TRANSCRIPT)?.rest.to_vec() })
    }

    /// Writes a `.zkey` file.
    pub fn to_zkey(&self) -> Vec<u8> {
        let points = &self.points;
        let vk = &self.points.vk;
        let mut file = Writer::new("zkey", 1, TRANSCRIPT);
        file.section(PROTOCOL, |out| out.u32(GROTH16));
        file.section(HEADER, |out| {
            out.modulus::<Fq>();
            out.modulus::<Fr>();
            out.count(self.variables());
            out.count(self.inputs());
            out.count(points.h_query.len());
            out.points(&[vk.alpha_g1, points.beta_g1]);
            out.points(&[vk.beta_g2, vk.gamma_g2]);
            out.points(&[points.delta_g1]);
            out.points(&[vk.delta_g2]);
        });
        file.section(INPUT_POINTS, |out| out.points(&vk.gamma_abc_g1));
        file.section(COEFFICIENTS, |out| write_matrices(out, &self.a, &self.b));
        file.section(A_POINTS, |out| out.points(&points.a_query));
        file.section(B1_POINTS, |out| out.points(&points.b_g1_query));
        file.section(B2_POINTS, |out| out.points(&points.b_g2_query));
        file.section(L_POINTS, |out| out.points(&points.l_query));
        file.section(H_POINTS, |out| out.points(&points.h_query));
        file.section(TRANSCRIPT, |out| out.bytes(&self.transcript));
        file.finish()
    }
}

/// Reads the A and B matrices. A coefficient is stored times R^2: in Montgomery form twice over.
fn read_matrices(
    mut section: Reader<'_>,
    rows: usize,
    variables: usize,
) -> Result<[Matrix; 2], FormatError> {
    let count = section.count()?;
    let mut matrices = [vec![Vec::new(); rows], vec![Vec::new(); rows]];
    section.expect_records(count, 12 + FIELD_BYTES)?;
    for _ in 0..count {
        let matrix = section.count()?;
        let row = section.count()?;
        let variable = section.count()?;
        if matrix > 1 || row >= rows || variable >= variables {
            return Err(section.invalid("a term outside the circuit"));
        }
        let montgomery = Fr::new_unchecked(section.residue::<Fr>()?).into_bigint();
        let terms = &mut matrices[matrix][row];
        // Most rows have one term, for which a growing vector would take four times the room.
        terms.reserve_exact(usize::from(terms.is_empty()));
        terms.push((Fr::new_unchecked(montgomery), variable));
    }
    Ok(matrices)
}

fn write_matrices(out: &mut Writer, a: &Matrix, b: &Matrix) {
    out.count(a.iter().chain(b).map(Vec::len).sum());
    for (row, (left, right)) in a.iter().zip(b).enumerate() {
        for (matrix, terms) in [left, right].into_iter().enumerate() {
            for &(coefficient, variable) in terms {
                out.count(matrix);
                out.count(row);
                out.count(variable);
                out.integer(Fr::new(coefficient.0).0);
            }
        }
    }
}
