//! circom's `.wtns` format, version 2: a witness as plain integers.

use ark_bn254::Fr;
use ark_ff::PrimeField;

use crate::FormatError;
use crate::binfile::{FIELD_BYTES, Reader, Sections, Writer};

const HEADER: u32 = 1;
const VALUES: u32 = 2;

/// Reads a `.wtns` file.
pub fn read(file: &[u8]) -> Result<Vec<Fr>, FormatError> {
    let sections = Sections::parse(file, "wtns", 2)?;
    let mut header = sections.open(HEADER)?;
    header.modulus::<Fr>()?;
    values(sections.open(VALUES)?, header.count()?)
}

/// Reads a witness that is only its values, as the runtime of circom 1 gives it.
pub fn read_values(bytes: &[u8]) -> Result<Vec<Fr>, FormatError> {
    values(Reader { section: VALUES, rest: bytes }, bytes.len() / FIELD_BYTES)
}

fn values(section: Reader<'_>, count: usize) -> Result<Vec<Fr>, FormatError> {
    section.records(count, FIELD_BYTES, |value| value.residue::<Fr>().map(Fr::new))
}

/// Writes a `.wtns` file.
pub fn write(witness: &[Fr]) -> Vec<u8> {
    let mut file = Writer::new("wtns", 2, VALUES);
    file.section(HEADER, |out| {
        out.modulus::<Fr>();
        out.count(witness.len());
    });
    file.section(VALUES, |out| witness.iter().for_each(|value| out.integer(value.into_bigint())));
    file.finish()
}
