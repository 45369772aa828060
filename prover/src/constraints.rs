use ark_ff::PrimeField;
use blake2::{Blake2s256, Digest};

use crate::Matrix;

/// A circuit's matrices: a witness `w` satisfies them if `(a·w) * (b·w) = c·w` in every row.
///
/// Variable 0 is the constant one, the public inputs follow, and then the private values. A
/// reference to verifier-gen's `R1cs` converts into this.
#[derive(Clone, Copy, Debug)]
pub struct Constraints<'a> {
    /// The number of public inputs.
    pub inputs: usize,
    /// The length of a witness.
    pub variables: usize,
    /// The left factors.
    pub a: &'a Matrix,
    /// The right factors.
    pub b: &'a Matrix,
    /// The products.
    pub c: &'a Matrix,
}

impl Constraints<'_> {
    /// A BLAKE2s hash that changes with any change to the circuit.
    pub fn digest(&self) -> [u8; 32] {
        let mut bytes = Vec::new();
        let mut put = |word: u64| bytes.extend(word.to_le_bytes());
        for size in [self.inputs, self.variables, self.a.len()] {
            put(size as u64);
        }
        for row in self.a.iter().chain(self.b).chain(self.c) {
            put(row.len() as u64);
            for (coefficient, variable) in row {
                put(*variable as u64);
                coefficient.into_bigint().0.into_iter().for_each(&mut put);
            }
        }
        Blake2s256::digest(bytes).into()
    }
}
