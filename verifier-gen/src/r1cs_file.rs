//! circom's `.r1cs` format, version 1.

use ark_bn254::Fr;
use ark_ff::PrimeField;
use fogbound_prover::FormatError;
use fogbound_prover::binfile::{Reader, Sections, Writer};

use crate::R1cs;

const HEADER: u32 = 1;
const CONSTRAINTS: u32 = 2;
const LABELS: u32 = 3;
const GATE_USES: u32 = 5;

impl R1cs {
    /// Reads a `.r1cs` file. Its outputs become the first public inputs, as they do in snarkjs.
    pub fn from_r1cs(file: &[u8]) -> Result<Self, FormatError> {
        let sections = Sections::parse(file, "r1cs", 1)?;
        if let Ok(mut gates) = sections.open(GATE_USES)
            && gates.count()? > 0
        {
            return Err(gates.invalid("custom gates, which Groth16 would not enforce"));
        }
        let mut header = sections.open(HEADER)?;
        header.modulus::<Fr>()?;
        let variables = header.count()?;
        let outputs = header.count()?;
        let inputs = outputs.saturating_add(header.count()?);
        let _private_inputs = header.u32()?;
        let _labels = header.u64()?;
        if inputs >= variables {
            return Err(header.invalid("more public inputs than variables"));
        }
        // Nothing else in the file vouches for the number of variables.
        sections.open(LABELS)?.expect_records(variables, 8)?;

        let mut r1cs = Self { inputs, variables, a: Vec::new(), b: Vec::new(), c: Vec::new() };
        let mut rows = sections.open(CONSTRAINTS)?;
        for _ in 0..header.count()? {
            for matrix in [&mut r1cs.a, &mut r1cs.b, &mut r1cs.c] {
                matrix.push(read_terms(&mut rows, variables)?);
            }
        }
        rows.expect_records(0, 0)?;
        if r1cs.is_too_large() {
            return Err(header.invalid("more than 2^27 rows, which BN254 does not allow"));
        }
        Ok(r1cs)
    }

    /// Writes a `.r1cs` file.
    pub fn to_r1cs(&self) -> Vec<u8> {
        let mut file = Writer::new("r1cs", 1, LABELS);
        file.section(HEADER, |out| {
            out.modulus::<Fr>();
            for count in [self.variables, 0, self.inputs, self.variables - self.inputs - 1] {
                out.count(count);
            }
            out.bytes(&(self.variables as u64).to_le_bytes());
            out.count(self.constraints());
        });
        file.section(CONSTRAINTS, |out| {
            for row in 0..self.constraints() {
                for terms in [&self.a[row], &self.b[row], &self.c[row]] {
                    out.count(terms.len());
                    for &(coefficient, variable) in terms {
                        out.count(variable);
                        out.integer(coefficient.into_bigint());
                    }
                }
            }
        });
        file.section(LABELS, |out| {
            (0..self.variables as u64).for_each(|label| out.bytes(&label.to_le_bytes()));
        });
        file.finish()
    }
}

/// How a `.r1cs` file numbers the signals of its source, which ties a `.sym` file to it.
#[cfg(feature = "cli")]
pub struct Signals {
    /// The number of signals, with the constant one and those that the compiler removed.
    pub count: u64,
    /// The signal on each wire.
    pub by_wire: Vec<u64>,
}

#[cfg(feature = "cli")]
impl Signals {
    /// Reads the numbering from a `.r1cs` file.
    pub fn from_r1cs(file: &[u8]) -> Result<Self, FormatError> {
        let sections = Sections::parse(file, "r1cs", 1)?;
        let mut header = sections.open(HEADER)?;
        header.modulus::<Fr>()?;
        let wires = header.count()?;
        let _outputs_and_inputs = header.array::<12>()?;
        let count = header.u64()?;
        Ok(Self { count, by_wire: sections.open(LABELS)?.records(wires, 8, Reader::u64)? })
    }
}

fn read_terms(rows: &mut Reader<'_>, variables: usize) -> Result<Vec<(Fr, usize)>, FormatError> {
    let count = rows.count()?;
    let mut terms = Vec::with_capacity(count.min(rows.rest.len() / size_of::<Fr>()));
    for _ in 0..count {
        let variable = rows.count()?;
        if variable >= variables {
            return Err(rows.invalid("a term outside the circuit"));
        }
        terms.push((Fr::new(rows.residue::<Fr>()?), variable));
    }
    Ok(terms)
}
