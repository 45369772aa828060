//! The helper of a whole zero test is no fault, and anything that only resembles one still is.

use ark_bn254::Fr;
use ark_r1cs_std::fields::fp::FpVar;
use ark_r1cs_std::prelude::*;
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
use rand::Rng;
use verifier_gen::checks::{Fault, audit, audit_witness, first_broken, unconstrained_variables};
use verifier_gen::{R1cs, witness_of};

use crate::by_hand::{Row, circuit};
use crate::rng;

const ONE: usize = 0;
const INV: usize = 1;
const IN: usize = 2;
const OUT: usize = 3;
/// A variable that is pinned to zero.
const ZERO: usize = 4;
/// A variable that is pinned to five.
const FIVE: usize = 5;
const VALUES: [i64; 5] = [0, 0, 1, 0, 5];
const PINS: [Row; 2] = [[&[], &[], &[(1, ZERO)]], [&[], &[], &[(1, FIVE), (-5, ONE)]]];

/// `in * inv = 1 - out`.
const FIRST: Row = [&[(1, IN)], &[(1, INV)], &[(1, ONE), (-1, OUT)]];
/// `in * out = 0`.
const SECOND: Row = [&[(1, IN)], &[(1, OUT)], &[]];

/// Audits rows in which `inv` can change alone.
#[track_caller]
fn faults(inputs: usize, rows: &[Row]) -> Vec<Fault> {
    let (r1cs, witness) = circuit(inputs, &VALUES, &[rows, &PINS].concat());
    assert_eq!(first_broken(&r1cs, &witness), None, "{rows:?}");
    assert!(unconstrained_variables(&r1cs, &witness).contains(&INV), "{rows:?}");
    audit_witness(&r1cs, &witness)
}

#[track_caller]
fn assert_reported(rows: &[Row]) {
    assert!(faults(0, rows).contains(&Fault::FreeVariable(INV)), "{rows:?}");
}

#[test]
fn a_zero_test_passes_in_any_order_and_at_any_scale() {
    let swapped = |[a, b, c]: Row<'static>| [b, a, c];
    let scaled_first: Row = [&[(-2, IN)], &[(3, INV)], &[(7, OUT), (-7, ONE)]];
    let scaled_second: Row = [&[(5, IN)], &[(-4, OUT)], &[]];
    for first in [FIRST, swapped(FIRST), scaled_first] {
        for second in [SECOND, swapped(SECOND), scaled_second] {
            assert_eq!(faults(0, &[first, second]), []);
            assert_eq!(faults(0, &[second, first]), []);
        }
    }
}

#[test]
fn a_zero_test_passes_with_sums_substituted_into_it() {
    // The tested value is in + 2·five - 10, and the result is 3·out - zero - 2.
    let first: Row =
        [&[(1, IN), (2, FIVE), (-10, ONE)], &[(1, INV)], &[(3, ONE), (-3, OUT), (1, ZERO)]];
    let second: Row = [
        &[(10, ONE), (-1, FIVE), (0, OUT), (-1, IN), (-1, FIVE)],
        &[(-1, ZERO), (3, OUT), (-2, ONE)],
        &[],
    ];
    assert_eq!(faults(0, &[first, second]), []);
}

#[test]
fn a_zero_test_passes_with_its_result_folded_to_true() {
    let first: Row = [&[(1, IN)], &[(1, INV)], &[]];
    let result: Row = [&[], &[], &[(1, OUT), (-1, ONE)]];
    let linear_forms: [Row; 3] = [
        [&[], &[], &[(-1, IN)]],
        [&[(1, IN)], &[(1, ONE)], &[]],
        [&[(2, ONE)], &[(1, IN)], &[(1, IN)]],
    ];
    for second in linear_forms {
        assert_eq!(faults(0, &[first, second, result]), []);
    }
    assert_reported(&[first, result]);
    assert_reported(&[first, [&[(1, ONE)], &[(1, IN)], &[(1, IN)]], result]);
}

#[test]
fn a_cheater_who_can_call_five_zero_is_reported() {
    let lacking: [&[Row]; 5] = [
        &[FIRST],
        // The result is only required to be a bit.
        &[FIRST, [&[(1, OUT)], &[(1, OUT), (-1, ONE)], &[]]],
        // The second constraint is about another value.
        &[FIRST, [&[(1, ZERO)], &[(1, OUT)], &[]]],
        // The second constraint is about another result.
        &[FIRST, [&[(1, IN)], &[(1, ZERO)], &[]]],
        // The second constraint has the result the wrong way round.
        &[FIRST, [&[(1, IN)], &[(1, ONE), (-1, OUT)], &[]]],
    ];
    let holds_for_cheater = |rows: &[Row]| {
        let (r1cs, lie) = circuit(0, &[0, 5, 1, 0, 5], &[rows, &PINS].concat());
        first_broken(&r1cs, &lie).is_none()
    };
    assert!(!holds_for_cheater(&[FIRST, SECOND]));
    for rows in lacking {
        assert!(holds_for_cheater(rows), "{rows:?}");
        assert_reported(rows);
    }
}

#[test]
fn a_second_constraint_that_only_agrees_on_these_values_is_reported() {
    let near_misses: [Row; 5] = [
        [&[(1, IN)], &[(1, OUT)], &[(1, ZERO)]],
        [&[(1, IN)], &[(1, OUT)], &[(1, IN)]],
        [&[(1, IN), (1, ZERO)], &[(1, OUT)], &[]],
        [&[(1, IN)], &[(1, OUT), (1, ZERO)], &[]],
        [&[(1, IN), (1, ONE)], &[(1, OUT), (-1, ONE)], &[]],
    ];
    for second in near_misses {
        assert_reported(&[FIRST, second]);
    }
}

#[test]
fn a_helper_with_another_use_is_reported() {
    assert_reported(&[FIRST, SECOND, [&[(1, ZERO)], &[(1, INV)], &[]]]);
    assert_reported(&[FIRST, SECOND, [&[(1, INV)], &[(1, INV), (-1, ONE)], &[]]]);
    assert_reported(&[FIRST, SECOND, [&[(1, FIVE)], &[(1, INV)], &[(5, INV)]]]);
}

#[test]
fn a_public_helper_is_reported() {
    assert_eq!(faults(1, &[FIRST, SECOND]), [Fault::FreeInput(0)]);
}

#[test]
fn a_value_that_is_multiplied_by_nothing_is_reported() {
    assert_reported(&[[&[], &[(1, INV)], &[]], [&[], &[], &[]]]);
    assert_reported(&[[&[(1, IN)], &[(0, INV)], &[(1, ONE), (-1, OUT)]], SECOND]);
}

#[test]
fn a_whole_zero_test_does_not_excuse_a_broken_one_of_the_same_value() {
    let broken: Row = [&[(1, IN)], &[(1, 4)], &[(1, ONE), (-1, 5)]];
    let (r1cs, witness) = circuit(0, &[0, 0, 1, 0, 1], &[FIRST, SECOND, broken]);
    assert_eq!(audit_witness(&r1cs, &witness), [Fault::FreeVariable(4)]);
}

#[derive(Clone, Copy)]
enum Gadget {
    Zero,
    Equal,
    UnequalToConstant,
}

impl ConstraintSynthesizer<Fr> for Gadget {
    fn generate_constraints(self, cs: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
        let left = FpVar::new_input(cs.clone(), || Ok(Fr::from(7)))?;
        let right = FpVar::new_witness(cs, || Ok(Fr::from(7)))?;
        right.square_equals(&(&left * Fr::from(7)))?;
        match self {
            Self::Zero => (left - right).is_zero().map(drop),
            Self::Equal => left.is_eq(&right)?.enforce_equal(&Boolean::TRUE),
            Self::UnequalToConstant => left.is_neq(&FpVar::constant(Fr::from(7))).map(drop),
        }
    }
}

#[test]
fn the_comparisons_of_arkworks_pass_on_equal_values() {
    for gadget in [Gadget::Zero, Gadget::Equal, Gadget::UnequalToConstant] {
        let witness = witness_of(gadget).unwrap();
        assert_eq!(unconstrained_variables(&R1cs::of(gadget).unwrap(), &witness).len(), 1);
        assert_eq!(audit(gadget).unwrap(), []);
    }
}

#[test]
fn the_free_variables_are_those_that_trying_each_change_finds() {
    let rng = &mut rng();
    let mut satisfied = 0;
    while satisfied < 500 {
        let sides: [Vec<(i64, usize)>; 6] = std::array::from_fn(|_| {
            (0..rng.gen_range(0..4)).map(|_| (rng.gen_range(-1..2), rng.gen_range(0..4))).collect()
        });
        let rows = [0, 3].map(|at| [&sides[at][..], &sides[at + 1], &sides[at + 2]]);
        let (r1cs, witness) = circuit(0, &[0, 1, rng.gen_range(-1..3)], &rows);
        if first_broken(&r1cs, &witness).is_some() {
            continue;
        }
        satisfied += 1;
        let survives = |at: usize, change: i64| {
            let mut changed = witness.clone();
            changed[at] += Fr::from(change);
            first_broken(&r1cs, &changed).is_none()
        };
        let free: Vec<_> = (1..4).filter(|&at| survives(at, 1) || survives(at, -1)).collect();
        assert_eq!(unconstrained_variables(&r1cs, &witness), free, "{rows:?}");
    }
}

/// An audit that is quadratic in the tests of one value, or in the length of a row, takes minutes here.
#[test]
fn fifty_thousand_zero_tests_and_their_sum_pass() {
    const TESTS: usize = 50_000;
    let (mut r1cs, mut witness) = circuit(1, &[0], &[]);
    let one = Fr::from(1);
    let mut add_row = |a, b, c| {
        r1cs.a.push(a);
        r1cs.b.push(b);
        r1cs.c.push(c);
    };
    let mut total = vec![(-Fr::from(TESTS as u64), ONE)];
    for _ in 0..TESTS {
        let (inv, out) = (witness.len(), witness.len() + 1);
        witness.extend([Fr::from(0), one]);
        add_row(vec![(one, 1)], vec![(one, inv)], vec![(one, ONE), (-one, out)]);
        add_row(vec![(one, 1)], vec![(one, out)], Vec::new());
        total.push((one, out));
    }
    // The sum comes first, so that no other row settles a variable before it does.
    r1cs.a.insert(0, Vec::new());
    r1cs.b.insert(0, Vec::new());
    r1cs.c.insert(0, total);
    r1cs.variables = witness.len();
    assert_eq!(audit_witness(&r1cs, &witness), []);
}
