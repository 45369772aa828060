//! A secret key times a point that the circuit fixes, for 2 constraints a bit where a ladder takes 6.
//!
//! The key's bits are read three at a time. Each window picks one of eight constant points, and the
//! picks are added up. With `B` twice the base, window `i` with the digit `d` picks `(d + 2) * 8^i * B`.
//! The sum of the picks before it is a positive multiple of `B` below `2 * 8^i`, and all multiples stay
//! far below the order. So Montgomery addition never meets two points with the same u, and every slope
//! has exactly one value. The last two bits pick a point that also makes up for the twos, and it is
//! added by the complete formulas.

use std::sync::LazyLock;

use ark_babyjubjub::{EdwardsConfig, EdwardsProjective};
use ark_bn254::Fr;
use ark_ec::twisted_edwards::MontCurveConfig;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, Field};

use super::bits::select;
use super::curve::{
    MULTIPLIED, PointWires, SECRET_BITS, SecretKey, SecretKeyWires, SubgroupPoint, add,
    product_minus,
};
use crate::builder::Builder;
use crate::wire::Wire;

const WINDOW_BITS: usize = 3;

/// The multiples of [`SubgroupPoint::GENERATOR`].
pub static GENERATOR: LazyLock<FixedBase> =
    LazyLock::new(|| FixedBase::new(&SubgroupPoint::GENERATOR));

/// The multiples of one point from which a circuit makes any key times that point.
pub struct FixedBase {
    /// Each whole window's eight points, in Montgomery coordinates.
    windows: Vec<Vec<[Fr; 2]>>,
    /// The last window's four points, in Edwards coordinates.
    last: Vec<[Fr; 2]>,
}

impl FixedBase {
    /// Works out the multiples of `base`.
    pub fn new(base: &SubgroupPoint) -> Self {
        let mut unit = base.0.into_group().double();
        let mut rest = SecretKey(Default::default()).times(base).0.into_group();
        let mut windows = Vec::new();
        for _ in 0..SECRET_BITS / WINDOW_BITS {
            let points = progression(unit.double(), unit, 1 << WINDOW_BITS);
            windows.push(points.into_iter().map(montgomery).collect());
            rest -= unit.double();
            unit = unit.double().double().double();
        }
        Self { windows, last: progression(rest, unit, 1 << (SECRET_BITS % WINDOW_BITS)) }
    }

    /// Computes [`SecretKey::times`] of the base in a circuit.
    pub fn times(&self, cs: &mut Builder<'_>, key: &SecretKeyWires) -> PointWires {
        let (windows, last_bits) = key.0.as_chunks::<WINDOW_BITS>();
        let mut sum: Option<[Wire; 2]> = None;
        for ([low, middle, high], points) in windows.iter().zip(&self.windows) {
            let both = cs.product(MULTIPLIED, low, middle);
            let [no, yes] = [0, 4].map(|at| pick(&points[at..], low, middle, &both));
            let picked = [0, 1].map(|at| select(cs, MULTIPLIED, high, &no[at], &yes[at]));
            sum = Some(match sum {
                Some(sum) => add_distinct(cs, &sum, &picked),
                None => picked,
            });
        }
        let [u, v] = sum.expect("a key has a whole window");
        let sum = PointWires::from_montgomery(cs, &u, &v).coordinates().map(Wire::clone);
        let both = cs.product(MULTIPLIED, &last_bits[0], &last_bits[1]);
        let product = add(cs, &sum, &pick(&self.last, &last_bits[0], &last_bits[1], &both));
        PointWires::unless_identity(cs, product)
    }
}

/// The Edwards coordinates of `count` points: `first`, and then each `step` beyond the one before.
fn progression(first: EdwardsProjective, step: EdwardsProjective, count: usize) -> Vec<[Fr; 2]> {
    let points = std::iter::successors(Some(first), |point| Some(*point + step));
    let points = EdwardsProjective::normalize_batch(&Vec::from_iter(points.take(count)));
    points.into_iter().map(|point| [point.x, point.y]).collect()
}

fn montgomery([x, y]: [Fr; 2]) -> [Fr; 2] {
    let v = (Fr::ONE + y) / ((Fr::ONE - y) * x);
    [v * x, v]
}

/// Picks one of the first four `points` by two bits, for no constraint. `both` is their product.
fn pick(points: &[[Fr; 2]], low: &Wire, high: &Wire, both: &Wire) -> [Wire; 2] {
    [0, 1].map(|axis| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| points[at][axis]);
        Wire::constant(a) + low * (b - a) + high * (c - a) + both * (a + d - b - c)
    })
}

/// Adds two points in Montgomery coordinates. They must be known to differ in u.
fn add_distinct(cs: &mut Builder<'_>, [u1, v1]: &[Wire; 2], [u2, v2]: &[Wire; 2]) -> [Wire; 2] {
    let a = Wire::constant(<EdwardsConfig as MontCurveConfig>::COEFF_A);
    let slope = cs.quotient(MULTIPLIED, &(v2 - v1), &(u2 - u1));
    let u = product_minus(cs, &slope, &slope, &(a + u1 + u2));
    let v = product_minus(cs, &slope, &(u1 - &u), v1);
    [u, v]
}
