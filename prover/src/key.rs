use ark_bn254::{Bn254, Fr};

/// A sparse matrix: for each constraint, its `(coefficient, variable)` terms.
pub type Matrix = Vec<Vec<(Fr, usize)>>;

/// Tells for each of a circuit's `variables` whether `matrix` has a term with it.
pub fn used_variables(matrix: &Matrix, variables: usize) -> Vec<bool> {
    let mut is_used = vec![false; variables];
    for &(_, variable) in matrix.iter().flatten() {
        is_used[variable] = true;
    }
    is_used
}

/// A Groth16 proving key, with all that a `.zkey` file holds.
///
/// Variable 0 is the constant one, the public inputs follow, and then the private values.
#[derive(Clone, Debug, PartialEq)]
pub struct ProvingKey {
    /// The curve points. `h_query` has one for each row of the domain.
    pub points: ark_groth16::ProvingKey<Bn254>,
    /// The left factor of each constraint, one row for each point of the domain. After the
    /// circuit's own rows comes one for each public variable, which is what binds it to a proof.
    pub a: Matrix,
    /// The right factor of each constraint, one row for each point of the domain. A prover needs no
    /// third matrix: C is A times B.
    pub b: Matrix,
    /// The ceremony's transcript, as snarkjs stores it.
    pub transcript: Vec<u8>,
}

impl ProvingKey {
    /// The length of a witness, with its leading one.
    pub fn variables(&self) -> usize {
        self.points.a_query.len()
    }

    /// The number of public inputs.
    pub fn inputs(&self) -> usize {
        self.points.vk.gamma_abc_g1.len() - 1
    }
}
