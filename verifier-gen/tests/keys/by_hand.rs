//! Circuits written as rows of small numbers.

use ark_bn254::Fr;
use verifier_gen::R1cs;

/// A linear combination, as pairs of a coefficient and a variable.
pub type Terms<'a> = &'a [(i64, usize)];

/// The two factors of a constraint, and their product.
pub type Row<'a> = [Terms<'a>; 3];

/// Builds a circuit and its witness. `values` start at variable 1, and the first `inputs` are public.
pub fn circuit(inputs: usize, values: &[i64], rows: &[Row]) -> (R1cs, Vec<Fr>) {
    let [a, b, c] = [0, 1, 2].map(|side| {
        let terms = |row: &Row| row[side].iter().map(|&(by, at)| (Fr::from(by), at)).collect();
        rows.iter().map(terms).collect()
    });
    let witness: Vec<Fr> = [1].iter().chain(values).map(|&value| Fr::from(value)).collect();
    (R1cs { inputs, variables: witness.len(), a, b, c }, witness)
}
