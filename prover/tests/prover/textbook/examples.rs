//! Small circuits, each of which needs one rule of the specification.

use ark_bn254::Fr;
use verifier_gen::R1cs;

/// A circuit and a witness that satisfies it.
pub type Example = (R1cs, Vec<Fr>);

/// Each term is a coefficient and a variable.
type Row<'a> = &'a [(i64, usize)];

/// Makes a circuit with one input, which is variable 1.
fn example(witness: &[i64], constraints: &[[Row; 3]]) -> Example {
    let row = |row: Row| row.iter().map(|&(factor, at)| (Fr::from(factor), at)).collect();
    let [a, b, c] = [0, 1, 2].map(|side| constraints.iter().map(|rows| row(rows[side])).collect());
    let r1cs = R1cs { inputs: 1, variables: witness.len(), a, b, c };
    (r1cs, witness.iter().map(|&value| Fr::from(value)).collect())
}

/// No sum has just one private variable. A spare wire for the lowest gives the others their homes.
pub fn spare_wires() -> Example {
    example(
        &[1, 35, 2, 3, 4],
        &[
            [&[(1, 2), (1, 3)], &[(1, 3), (1, 4)], &[(1, 1)]],
            [&[(1, 2), (1, 4)], &[(3, 2), (-1, 4)], &[(1, 2), (2, 3), (1, 4)]],
        ],
    )
}

/// Three spare wires fill one further gate and half of another. Variable 2 is not used.
pub fn many_spare_wires() -> Example {
    example(
        &[1, 280, 9, 2, 3, 4, 5],
        &[[&[(1, 3), (1, 4), (1, 5), (1, 6)], &[(2, 3), (1, 4), (2, 5), (1, 6)], &[(1, 1)]]],
    )
}

/// There is a constant on the left, on the right and on both sides, and there are untidy rows.
pub fn linear_constraints() -> Example {
    example(
        &[1, 35, 5, 7, 24, 15],
        &[
            [&[(2, 0)], &[(1, 2), (1, 3)], &[(1, 4)]],
            [&[(1, 2)], &[(1, 0), (2, 0)], &[(1, 5)]],
            [&[(1, 2)], &[(1, 3)], &[(1, 1)]],
            [&[], &[(1, 2)], &[(1, 4), (-1, 5), (-9, 0)]],
            [&[(1, 3), (5, 0), (-1, 3)], &[(1, 3)], &[(1, 1), (0, 2)]],
            [&[(3, 0)], &[(5, 0)], &[(1, 5)]],
            [&[], &[], &[]],
            [&[(1, 2), (1, 3)], &[(2, 0)], &[(1, 4)]],
        ],
    )
}

/// One sum recurs on every kind of wire, once in another order. Its double is no repeat.
pub fn repeated_sums() -> Example {
    example(
        &[1, 36, 2, 4, 3, 72],
        &[
            [&[(1, 2), (1, 3)], &[(1, 2), (1, 3)], &[(1, 1)]],
            [&[(1, 2)], &[(1, 4)], &[(1, 3), (1, 2)]],
            [&[(2, 2), (2, 3)], &[(2, 2), (1, 3), (-1, 2)], &[(1, 5)]],
            [&[(1, 1), (-30, 0)], &[(1, 1), (-30, 0)], &[(1, 1)]],
        ],
    )
}

/// Two bits, whose gates have empty outputs, make up the input.
pub fn bits() -> Example {
    example(
        &[1, 2, 0, 1],
        &[
            [&[(1, 2)], &[(1, 0), (-1, 2)], &[]],
            [&[(1, 3)], &[(1, 0), (-1, 3)], &[]],
            [&[(1, 0)], &[(1, 2), (2, 3)], &[(1, 1)]],
        ],
    )
}

/// The only constraint says that the input is 7, so there is no gate.
pub fn no_gates() -> Example {
    example(&[1, 7], &[[&[(1, 0)], &[(1, 1)], &[(7, 0)]]])
}

/// Squares a private number `gates` times. The input is the result.
pub fn squares(gates: usize) -> Example {
    let (mut r1cs, mut witness) = example(&[1, 0, 3], &[]);
    for _ in 0..gates {
        let last = witness.len() - 1;
        r1cs.a.push(vec![(Fr::from(1), last)]);
        r1cs.b.push(vec![(Fr::from(1), last)]);
        r1cs.c.push(vec![(Fr::from(1), last + 1)]);
        witness.push(witness[last] * witness[last]);
    }
    r1cs.c[gates - 1] = vec![(Fr::from(1), 1)];
    witness[1] = witness.pop().unwrap();
    r1cs.variables = witness.len();
    (r1cs, witness)
}
