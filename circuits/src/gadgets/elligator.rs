//! Elligator 2: from a hash to a point of Baby Jubjub's subgroup whose logarithm nobody knows.
//!
//! A hash `t` gives two Montgomery abscissas, `u = -A / (1 + 5t^2)` and `-u - A`. Five is no square,
//! so exactly one of them is on the curve. Its two ordinates give a point and its negative, and a
//! prover may take either: a test of parity would cost 385 constraints. So whatever must have one value
//! may depend only on the Edwards y of the point's multiples, which is the same for both.

use ark_babyjubjub::{EdwardsAffine, EdwardsConfig};
use ark_bn254::Fr;
use ark_ec::AffineRepr;
use ark_ec::twisted_edwards::MontCurveConfig;
use ark_ff::{BigInteger, Field, PrimeField};

use super::bits::{bit, select};
use super::curve::{PointWires, SubgroupPoint, eightfold};
use crate::builder::Builder;
use crate::wire::Wire;

const A: Fr = <EdwardsConfig as MontCurveConfig>::COEFF_A;
const NON_SQUARE: u64 = 5;
const MAPPED: &str = "a hash is mapped to the curve faithfully";

/// The even ordinate at `u`, if the curve has a point there.
fn ordinate(u: Fr) -> Option<Fr> {
    let v = (u * (u * (u + A) + Fr::ONE)).sqrt()?;
    Some(if v.into_bigint().is_even() { v } else { -v })
}

/// Maps `hash` to a point of the subgroup. It panics for a handful of values, which no hash can be
/// made to take.
pub fn map_to_curve(hash: Fr) -> SubgroupPoint {
    let first = -A / (Fr::ONE + hash.square() * Fr::from(NON_SQUARE));
    let point = [first, -first - A].into_iter().find_map(|u| {
        let (x, y) = (u * ordinate(u)?.inverse()?, (u - Fr::ONE) / (u + Fr::ONE));
        SubgroupPoint::unless_identity(
            EdwardsAffine::new_unchecked(x, y).mul_by_cofactor_to_group(),
        )
    });
    point.expect("a hash does not map to a point of small order")
}

/// Computes [`map_to_curve`] in a circuit, or its negative if the prover so chooses.
pub fn map_to_curve_wires(cs: &mut Builder<'_>, hash: &Wire) -> PointWires {
    let one = Wire::constant(1);
    let a = Wire::constant(A);
    let square = cs.product(MAPPED, hash, hash);
    let first = cs.quotient(MAPPED, &-a.clone(), &(square * NON_SQUARE + &one));
    let is_second = bit(cs, "which abscissa is taken", ordinate(first.value()).is_none().into());
    let u = select(cs, MAPPED, &is_second, &first, &-(&first + a));

    let v = cs.private("the ordinate", ordinate(u.value()).unwrap_or_default());
    let (uu, vv) = (cs.product(MAPPED, &u, &u), cs.product(MAPPED, &v, &v));
    cs.enforce("the mapped point is on the curve", &u, &(uu + &u * A + &one), &vv);

    let edwards = [cs.quotient(MAPPED, &u, &v), cs.quotient(MAPPED, &(&u - &one), &(&u + &one))];
    let point = eightfold(cs, edwards);
    PointWires::unless_identity(cs, point)
}
