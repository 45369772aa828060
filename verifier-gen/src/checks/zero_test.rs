//! Recognises the helper of a zero test, which is free when the tested value is zero.
//!
//! A zero test is two constraints, in which `x` and `flag` are any linear combinations and `k` is a
//! constant other than zero:
//!
//! ```text
//! x * helper     = flag
//! x * (flag - k) = 0
//! ```
//!
//! The first makes `flag` zero if `x` is, and the second makes it `k` otherwise. So a private helper
//! that appears nowhere else has no say in any other value. circomlib's `IsZero` has `1 - out` for
//! its flag, and arkworks' `is_neq` has its result.
//!
//! Compilers swap factors, scale them and substitute into them, so factors are compared up to a
//! multiple. Where `flag` is known to be zero, they reduce the second constraint to `x = 0`.

use std::collections::{HashMap, HashSet};

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, Zero};

use crate::R1cs;

/// Finds those of `candidates` that are the helper of a whole zero test, and nothing else.
pub fn helpers(r1cs: &R1cs, candidates: &[usize]) -> HashSet<usize> {
    let products = products_with_helpers(r1cs, candidates);
    if products.is_empty() {
        return HashSet::new();
    }
    let mut offsets: HashMap<&Shape, HashSet<Fr>> =
        products.iter().map(|(_, product)| (&product.shape, HashSet::new())).collect();
    for product in (0..r1cs.constraints()).flat_map(|row| zero_products(r1cs, row)) {
        if let Some(offsets) = offsets.get_mut(&product.shape) {
            offsets.insert(product.offset);
        }
    }
    // With equal offsets `k` would be zero, and the flag would not depend on `x`.
    let is_whole =
        |product: &Pair| offsets[&product.shape].iter().any(|&offset| offset != product.offset);
    products.iter().filter(|(_, product)| is_whole(product)).map(|&(helper, _)| helper).collect()
}

/// Finds each private candidate whose only use is `x * helper = flag`, with its `x` and `flag`.
fn products_with_helpers(r1cs: &R1cs, candidates: &[usize]) -> Vec<(usize, Pair)> {
    let mut uses = vec![0usize; r1cs.variables];
    for &(_, variable) in [&r1cs.a, &r1cs.b, &r1cs.c].into_iter().flatten().flatten() {
        uses[variable] += 1;
    }
    let is_possible = |variable: &usize| *variable > r1cs.inputs && uses[*variable] == 1;
    let possible: HashSet<usize> = candidates.iter().copied().filter(is_possible).collect();
    let mut products = Vec::new();
    for ((a, b), flag) in r1cs.a.iter().zip(&r1cs.b).zip(&r1cs.c) {
        for (tested, factor) in [(a, b), (b, a)] {
            if let [(coefficient, helper)] = factor[..]
                && possible.contains(&helper)
                && !coefficient.is_zero()
                && let tested = Sum::of(tested)
                && !tested.terms.is_empty()
            {
                products.push((helper, Pair::new(tested, Sum::of(flag))));
            }
        }
    }
    products
}

/// Lists the ways to read a constraint as `x * y = 0`. A linear one has the constant one for `y`.
fn zero_products(r1cs: &R1cs, row: usize) -> Vec<Pair> {
    let [a, b, c] = [&r1cs.a, &r1cs.b, &r1cs.c].map(|matrix| Sum::of(&matrix[row]));
    if a.terms.is_empty() || b.terms.is_empty() {
        let (scale, other) =
            if a.terms.is_empty() { (a.constant, &r1cs.b) } else { (b.constant, &r1cs.a) };
        let left = other[row].iter().map(|&(coefficient, at)| (-scale * coefficient, at));
        let difference: Vec<_> = left.chain(r1cs.c[row].iter().copied()).collect();
        vec![Pair::new(Sum::of(&difference), Sum::of(&[(Fr::ONE, 0)]))]
    } else if c.terms.is_empty() && c.constant.is_zero() {
        vec![Pair::new(a.clone(), b.clone()), Pair::new(b, a)]
    } else {
        Vec::new()
    }
}

/// A tested value and a second combination, split into what the two constraints of a test share and
/// what they must not.
struct Pair {
    shape: Shape,
    /// The constant of the second combination.
    offset: Fr,
}

/// A tested value, and the variable terms of a second combination.
type Shape = (Sum, Vec<(Fr, usize)>);

impl Pair {
    fn new(tested: Sum, second: Sum) -> Self {
        let Sum { constant, terms } = second.normalised();
        Self { shape: (tested.normalised(), terms), offset: constant }
    }
}

/// A linear combination with its variables in order, each once, and no coefficient of zero.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Sum {
    constant: Fr,
    terms: Vec<(Fr, usize)>,
}

impl Sum {
    fn of(terms: &[(Fr, usize)]) -> Self {
        let mut sorted = terms.to_vec();
        sorted.sort_unstable_by_key(|&(_, variable)| variable);
        let mut sum = Self { constant: Fr::ZERO, terms: Vec::new() };
        for run in sorted.chunk_by(|one, other| one.1 == other.1) {
            let coefficient: Fr = run.iter().map(|term| term.0).sum();
            match run[0].1 {
                0 => sum.constant = coefficient,
                variable if !coefficient.is_zero() => sum.terms.push((coefficient, variable)),
                _ => {}
            }
        }
        sum
    }

    /// Scales the sum so that its first variable has the coefficient one.
    fn normalised(mut self) -> Self {
        let Some(&(first, _)) = self.terms.first() else { return self };
        // Most coefficients are 1 or -1, which spare the costly inversion.
        let scale = if first.square() == Fr::ONE { first } else { Fr::ONE / first };
        self.constant *= scale;
        self.terms.iter_mut().for_each(|term| term.0 *= scale);
        self
    }
}
