//! Reads and writes a `.zkey` as a whole, for those who check or change a key.

use ark_bn254::{Fq, Fr};
use ark_ff::{BigInt, PrimeField};

use super::format::*;
use crate::binfile::{Reader, Sections, Writer};
use crate::rows::Term;
use crate::{FormatError, Matrix, ProvingKey, VerifyingKey};

impl ProvingKey {
    /// Reads a `.zkey` file. This checks its form, and not that its set-up was honest.
    pub fn from_zkey(file: &[u8]) -> Result<Self, FormatError> {
        let sections = Sections::parse(file, "zkey", 1)?;
        Header::check_protocol(sections.open(PROTOCOL)?)?;
        let header = Header::read(sections.open(HEADER)?)?;
        let Header { variables, inputs, domain, beta_g1, delta_g1, .. } = header;
        let gamma_abc_g1 = sections.open(INPUT_POINTS)?.points(inputs + 1)?;
        let points = ark_groth16::ProvingKey {
            vk: VerifyingKey { gamma_abc_g1, ..header.verifying_key },
            beta_g1,
            delta_g1,
            a_query: sections.open(A_POINTS)?.points(variables)?,
            b_g1_query: sections.open(B1_POINTS)?.points(variables)?,
            b_g2_query: sections.open(B2_POINTS)?.points(variables)?,
            l_query: sections.open(L_POINTS)?.points(variables - inputs - 1)?,
            h_query: sections.open(H_POINTS)?.points(domain)?,
        };
        // The H points above have shown that the file really is as large as `domain` claims.
        let [a, b] = read_matrices(sections.open(COEFFICIENTS)?, &header)?;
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

fn read_matrices(mut section: Reader<'_>, header: &Header) -> Result<[Matrix; 2], FormatError> {
    let count = section.count()?;
    let mut matrices = [(); 2].map(|()| vec![Vec::new(); header.domain]);
    section.expect_records(count, TERM_BYTES)?;
    for _ in 0..count {
        let Term { side, variable, coefficient } = header.term(&mut section)?;
        let montgomery = Fr::new_unchecked(BigInt(coefficient)).into_bigint();
        let terms = &mut matrices[side as usize % 2][side as usize / 2];
        // Most rows have one term, for which a growing vector would take four times the room.
        terms.reserve_exact(usize::from(terms.is_empty()));
        terms.push((Fr::new_unchecked(montgomery), variable as usize));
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
