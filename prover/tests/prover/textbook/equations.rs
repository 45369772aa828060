//! Turns constraints into equations over wires, and then removes the private variables.

use std::collections::BTreeMap;

use ark_bn254::Fr;
use ark_ff::{Field, Zero};
use verifier_gen::R1cs;

/// Something that has a value. A wire holds the number of its gate.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    Left(usize),
    Right(usize),
    Output(usize),
    Public(usize),
    Private(usize),
}

/// A coefficient for each name, none of them zero. As an equation, it says that the sum is zero.
pub type Sum = BTreeMap<Name, Fr>;

/// A circuit in which only wires and public variables are left.
pub struct Wiring {
    pub gates: usize,
    pub spare_wires: usize,
    pub ties: Vec<Sum>,
}

impl Wiring {
    pub fn of(r1cs: &R1cs) -> Self {
        let (gates, mut equations) = equations(r1cs);
        let mut spare_wires = 0;
        let mut homes = Vec::new();
        // This says what each variable with a home is, in wires and public variables alone.
        let mut meanings = BTreeMap::new();
        while let Some(lowest) = equations.iter().flat_map(|sum| homeless(sum, &meanings)).min() {
            let first = equations.iter().position(|sum| homeless(sum, &meanings).len() == 1);
            let home = first.unwrap_or_else(|| {
                let gate = gates + spare_wires / 2;
                let wire = [Name::Left(gate), Name::Right(gate)][spare_wires % 2];
                spare_wires += 1;
                equations.push(minus(&alone(wire), &alone(lowest)));
                equations.len() - 1
            });
            let variable = homeless(&equations[home], &meanings)[0];
            let mut rest = substitute(&equations[home], &meanings);
            let coefficient = rest.remove(&variable).unwrap();
            meanings.insert(variable, times(&rest, -coefficient.inverse().unwrap()));
            homes.push(home);
        }
        let ties = (0..equations.len())
            .filter(|at| !homes.contains(at))
            .map(|at| substitute(&equations[at], &meanings))
            .collect();
        Self { gates: gates + spare_wires.div_ceil(2), spare_wires, ties }
    }
}

/// Returns the number of gates that the constraints need, and their equations.
fn equations(r1cs: &R1cs) -> (usize, Vec<Sum>) {
    let name = |at| if at <= r1cs.inputs { Name::Public(at) } else { Name::Private(at) };
    let mut gates = 0;
    let mut equations = Vec::new();
    let mut earlier: Vec<(Name, Sum)> = Vec::new();
    for row in 0..r1cs.constraints() {
        let [a, b, c] = [&r1cs.a, &r1cs.b, &r1cs.c]
            .map(|matrix| tidy(matrix[row].iter().map(|&(factor, at)| (name(at), factor))));
        // The equation `0 = k·b − c` has no wire, so `wire − sum` is `c − k·b`.
        if let Some(k) = constant(&a) {
            equations.push(minus(&c, &times(&b, k)));
        } else if let Some(k) = constant(&b) {
            equations.push(minus(&c, &times(&a, k)));
        } else {
            let wires = [Name::Left(gates), Name::Right(gates), Name::Output(gates)];
            for (wire, sum) in wires.into_iter().zip([a, b, c]) {
                equations.push(match earlier.iter().find(|(_, other)| *other == sum) {
                    Some(&(first, _)) if sum.len() >= 2 => minus(&alone(wire), &alone(first)),
                    _ => minus(&alone(wire), &sum),
                });
                earlier.push((wire, sum));
            }
            gates += 1;
        }
    }
    (gates, equations)
}

/// The private variables of `sum` that have no home yet.
fn homeless(sum: &Sum, meanings: &BTreeMap<Name, Sum>) -> Vec<Name> {
    let is_homeless =
        |name: &Name| matches!(name, Name::Private(_)) && !meanings.contains_key(name);
    sum.keys().copied().filter(is_homeless).collect()
}

/// Replaces each variable that has a meaning by that meaning.
fn substitute(sum: &Sum, meanings: &BTreeMap<Name, Sum>) -> Sum {
    tidy(
        sum.iter()
            .flat_map(|(name, &factor)| times(meanings.get(name).unwrap_or(&alone(*name)), factor)),
    )
}

/// The value of `sum`, if it has no name but the constant one.
fn constant(sum: &Sum) -> Option<Fr> {
    sum.keys().all(|name| *name == Name::Public(0)).then(|| sum.values().sum())
}

/// Adds up the terms of each name, and drops those that come to zero.
fn tidy(terms: impl Iterator<Item = (Name, Fr)>) -> Sum {
    let mut sum = Sum::new();
    for (name, factor) in terms {
        *sum.entry(name).or_default() += factor;
    }
    sum.retain(|_, factor| !factor.is_zero());
    sum
}

fn alone(name: Name) -> Sum {
    Sum::from([(name, Fr::ONE)])
}

fn times(sum: &Sum, k: Fr) -> Sum {
    tidy(sum.iter().map(|(&name, &factor)| (name, factor * k)))
}

fn minus(first: &Sum, second: &Sum) -> Sum {
    tidy(first.clone().into_iter().chain(times(second, -Fr::ONE)))
}
