//! The sections of a `.zkey`, and the records that both of its readers share.

use ark_bn254::{Fq, Fr, G1Affine};
use ark_ff::FftField;

use crate::binfile::{FIELD_BYTES, Reader};
use crate::rows::Term;
use crate::{FormatError, VerifyingKey};

pub const GROTH16: u32 = 1;

pub const PROTOCOL: u32 = 1;
pub const HEADER: u32 = 2;
pub const INPUT_POINTS: u32 = 3;
pub const COEFFICIENTS: u32 = 4;
pub const A_POINTS: u32 = 5;
pub const B1_POINTS: u32 = 6;
pub const B2_POINTS: u32 = 7;
pub const L_POINTS: u32 = 8;
pub const H_POINTS: u32 = 9;
pub const TRANSCRIPT: u32 = 10;

/// The size of a term: its matrix, row, variable and coefficient.
pub const TERM_BYTES: usize = 12 + FIELD_BYTES;

/// A key's sizes, and its points that belong to no variable or row.
pub struct Header {
    pub variables: usize,
    pub inputs: usize,
    /// The number of rows.
    pub domain: usize,
    pub beta_g1: G1Affine,
    pub delta_g1: G1Affine,
    /// The verifying key, still without its points for the inputs.
    pub verifying_key: VerifyingKey,
}

impl Header {
    /// Checks that the key is for Groth16.
    pub fn check_protocol(mut section: Reader<'_>) -> Result<(), FormatError> {
        (section.u32()? == GROTH16).then_some(()).ok_or(FormatError::NotGroth16)
    }

    pub fn read(mut header: Reader<'_>) -> Result<Self, FormatError> {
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
        let verifying_key =
            VerifyingKey { alpha_g1, beta_g2, gamma_g2, delta_g2, gamma_abc_g1: Vec::new() };
        Ok(Self { variables, inputs, domain, beta_g1, delta_g1, verifying_key })
    }

    /// Reads a term of the A or B matrix. Its coefficient is stored times R^2, which is Montgomery
    /// form twice over.
    #[inline]
    pub fn term(&self, section: &mut Reader<'_>) -> Result<Term, FormatError> {
        let matrix = section.u32()?;
        let row = section.u32()?;
        let variable = section.u32()?;
        if matrix > 1 || row as usize >= self.domain || variable as usize >= self.variables {
            return Err(section.invalid("a term outside the circuit"));
        }
        Ok(Term { side: 2 * row + matrix, variable, coefficient: section.residue::<Fr>()?.0 })
    }
}
