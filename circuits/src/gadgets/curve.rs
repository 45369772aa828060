//! Diffie-Hellman on Baby Jubjub (ERC-2494).
//!
//! A secret key is 248 bits `b`, and stands for the scalar `2^248 + 1 + 2b`. That is never zero
//! and always below the subgroup's order, so no comparison is needed and no key has an alias.
//! It also keeps the multiplication away from the cases that Montgomery addition cannot handle,
//! which makes it cost 6 constraints a bit where complete Edwards formulas cost 13.

use std::iter::successors;

use ark_babyjubjub::{EdwardsAffine, EdwardsConfig, EdwardsProjective, Fr as Scalar};
use ark_bn254::Fr;
use ark_ec::twisted_edwards::{MontCurveConfig, TECurveConfig};
use ark_ec::{AffineRepr, CurveConfig, CurveGroup};
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField, serial_batch_inversion_and_mul};
use rand::{CryptoRng, Rng};

use super::bits::{enforce_nonzero, pack, private_bits};
use crate::builder::Builder;
use crate::wire::Wire;

pub(super) const SECRET_BITS: usize = 248;
const IN_SUBGROUP: &str = "a point is in the prime-order subgroup";
pub(super) const MULTIPLIED: &str = "a point is multiplied faithfully";
const ADDED: &str = "points are added faithfully";
const COEFF_A: Fr = <EdwardsConfig as TECurveConfig>::COEFF_A;

/// A secret for key agreement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SecretKey(pub [u8; SECRET_BITS / 8]);

impl SecretKey {
    /// Draws a fresh key.
    pub fn random(rng: &mut (impl Rng + CryptoRng)) -> Self {
        Self(rng.r#gen())
    }

    /// The scalar that this key stands for.
    pub fn scalar(&self) -> Scalar {
        let floor = Scalar::from(2).pow([SECRET_BITS as u64]) + Scalar::ONE;
        floor + Scalar::from_le_bytes_mod_order(&self.0).double()
    }

    /// Multiplies `point` by this key. That gives the public key for the generator, and else a
    /// shared secret.
    pub fn times(&self, point: &SubgroupPoint) -> SubgroupPoint {
        SubgroupPoint((point.0 * self.scalar()).into_affine())
    }

    /// Divides `point` by this key, which undoes [`Self::times`].
    pub fn divide(&self, point: &SubgroupPoint) -> SubgroupPoint {
        SubgroupPoint((point.0 * self.inverse()).into_affine())
    }

    fn inverse(&self) -> Scalar {
        self.scalar().inverse().expect("no key stands for zero")
    }

    /// The key's bits as one field element, for hashing.
    pub fn packed(&self) -> Fr {
        Fr::from_le_bytes_mod_order(&self.0)
    }

    /// Allocates the key's bits as private variables.
    pub fn wires(&self, cs: &mut Builder<'_>) -> SecretKeyWires {
        SecretKeyWires(private_bits(cs, "a secret key is made of bits", self.packed(), SECRET_BITS))
    }
}

/// A point of the prime-order subgroup other than the identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SubgroupPoint(pub(crate) EdwardsAffine);

impl SubgroupPoint {
    /// ERC-2494's base point.
    pub const GENERATOR: Self = Self(<EdwardsConfig as TECurveConfig>::GENERATOR);

    /// The point with these Edwards coordinates, if it is in the subgroup and is not the identity.
    pub fn new([x, y]: [Fr; 2]) -> Option<Self> {
        let point = EdwardsAffine::new_unchecked(x, y);
        let valid = point.is_on_curve() && point.is_in_correct_subgroup_assuming_on_curve();
        (valid && !point.is_zero()).then_some(Self(point))
    }

    /// The Edwards coordinates.
    pub fn coordinates(&self) -> [Fr; 2] {
        [self.0.x, self.0.y]
    }

    /// The Edwards x coordinate, which is enough to name the point: the curve's other point with
    /// that x is outside the subgroup.
    pub fn x(&self) -> Fr {
        self.0.x
    }

    /// The Edwards y coordinate, which this point shares with its negative and with no other.
    pub fn y(&self) -> Fr {
        self.0.y
    }

    /// The point that cancels this one.
    pub fn negative(&self) -> Self {
        Self(-self.0)
    }

    /// Lists `count` points: this one, and then twice the one before.
    pub fn doublings(&self, count: usize) -> Vec<Self> {
        let doublings = successors(Some(self.0.into_group()), |point| Some(point.double()));
        let doublings = EdwardsProjective::normalize_batch(&Vec::from_iter(doublings.take(count)));
        doublings.into_iter().map(Self).collect()
    }

    /// The point with this [`Self::x`], if there is one.
    pub fn from_x(x: Fr) -> Option<Self> {
        Self::unless_identity(eighth_of(x)?.mul_by_cofactor_to_group())
    }

    /// Adds up `points`, or returns `None` if their sum is the identity.
    pub fn sum(points: impl IntoIterator<Item = Self>) -> Option<Self> {
        Self::unless_identity(points.into_iter().map(|point| point.0).sum())
    }

    pub(super) fn unless_identity(point: EdwardsProjective) -> Option<Self> {
        Some(Self(point.into_affine())).filter(|point| !point.0.is_zero())
    }
}

/// An eighth of the subgroup's point with this x.
fn eighth_of(x: Fr) -> Option<EdwardsAffine> {
    let xx = x.square();
    let yy = (Fr::ONE - COEFF_A * xx) * (Fr::ONE - EdwardsConfig::COEFF_D * xx).inverse()?;
    let eighth = EdwardsAffine::new_unchecked(x, yy.sqrt()?).mul_by_cofactor_inv();
    // The wrong root is minus the point, plus the point of order two, which the cofactor clears.
    [eighth, -eighth].into_iter().find(|eighth| eighth.mul_by_cofactor().x == x)
}

/// A [`SubgroupPoint`] in a circuit, in Edwards coordinates.
#[derive(Clone)]
pub struct PointWires {
    x: Wire,
    y: Wire,
}

impl PointWires {
    /// A point that the circuit fixes.
    pub fn constant(point: &SubgroupPoint) -> Self {
        let [x, y] = point.coordinates().map(Wire::constant);
        Self { x, y }
    }

    /// Requires the coordinates to be a [`SubgroupPoint`], by showing that they are eight times
    /// some point of the curve.
    pub fn checked(cs: &mut Builder<'_>, [x, y]: [Wire; 2]) -> Self {
        let claimed = EdwardsAffine::new_unchecked(x.value(), y.value());
        // The library's formulas may divide by zero for coordinates that are off the curve.
        let eighth = if claimed.is_on_curve() { claimed.mul_by_cofactor_inv() } else { claimed };
        let point = private_eightfold(cs, eighth);
        cs.enforce_equal(IN_SUBGROUP, &point[0], &x);
        cs.enforce_equal(IN_SUBGROUP, &point[1], &y);
        Self::unless_identity(cs, [x, y])
    }

    /// Computes [`SubgroupPoint::from_x`] in a circuit.
    pub fn from_x(cs: &mut Builder<'_>, x: &Wire) -> Self {
        let point = subgroup_point_at(cs, x);
        Self::unless_identity(cs, point)
    }

    /// Adds to this point those whose x coordinates are `others`, where zero stands for no point.
    /// The formulas are complete, so the terms may cancel on the way, but the sum must not be the
    /// identity.
    pub fn plus(&self, cs: &mut Builder<'_>, others: &[Wire]) -> Self {
        let mut sum = [self.x.clone(), self.y.clone()];
        for x in others {
            let other = subgroup_point_at(cs, x);
            sum = add(cs, &sum, &other);
        }
        Self::unless_identity(cs, sum)
    }

    /// Computes [`SubgroupPoint::doublings`] in a circuit.
    pub fn doublings(&self, cs: &mut Builder<'_>, count: usize) -> Vec<Self> {
        let mut points = vec![self.clone()];
        for at in 1..count {
            let [x, y] = double_on_curve(cs, &points[at - 1].coordinates().map(Wire::clone));
            points.push(Self { x, y });
        }
        points
    }

    /// Converts a point of the subgroup from Montgomery coordinates.
    pub(super) fn from_montgomery(cs: &mut Builder<'_>, u: &Wire, v: &Wire) -> Self {
        let one = Wire::constant(1);
        let x = cs.quotient(MULTIPLIED, u, v);
        Self { x, y: cs.quotient(MULTIPLIED, &(u - &one), &(u + &one)) }
    }

    /// Requires a point not to be the identity. The coordinates must be known to be in the
    /// subgroup.
    pub(super) fn unless_identity(cs: &mut Builder<'_>, [x, y]: [Wire; 2]) -> Self {
        enforce_nonzero(cs, "a point is not the identity", &x);
        Self { x, y }
    }

    /// The Edwards x coordinate, which is enough to name the point.
    pub fn x(&self) -> &Wire {
        &self.x
    }

    /// Computes [`SubgroupPoint::y`] in a circuit.
    pub fn y(&self) -> &Wire {
        &self.y
    }

    /// The Edwards coordinates.
    pub fn coordinates(&self) -> [&Wire; 2] {
        [&self.x, &self.y]
    }
}

fn subgroup_point_at(cs: &mut Builder<'_>, x: &Wire) -> [Wire; 2] {
    let point = private_eightfold(cs, eighth_of(x.value()).unwrap_or_default());
    cs.enforce_equal(IN_SUBGROUP, &point[0], x);
    point
}

fn private_eightfold(cs: &mut Builder<'_>, eighth: EdwardsAffine) -> [Wire; 2] {
    let point = [eighth.x, eighth.y].map(|value| cs.private(IN_SUBGROUP, value));
    eightfold(cs, point)
}

/// Requires a point to be on the curve, and takes it into the subgroup.
pub(super) fn eightfold(cs: &mut Builder<'_>, point: [Wire; 2]) -> [Wire; 2] {
    (0..3).fold(point, |point, _| double_on_curve(cs, &point))
}

/// Adds two points in Edwards coordinates. On the curve, no denominator is zero.
pub(super) fn add(cs: &mut Builder<'_>, [x1, y1]: &[Wire; 2], [x2, y2]: &[Wire; 2]) -> [Wire; 2] {
    let (xy, yx) = (cs.product(ADDED, x1, y2), cs.product(ADDED, y1, x2));
    let mixed = cs.product(ADDED, &(y1 - x1 * COEFF_A), &(x2 + y2));
    let twist = cs.product(ADDED, &xy, &yx) * EdwardsConfig::COEFF_D;
    [
        cs.quotient(ADDED, &(&xy + &yx), &(Wire::constant(1) + &twist)),
        cs.quotient(ADDED, &(mixed + xy * COEFF_A - yx), &twist.not()),
    ]
}

/// Doubles a point and requires it to be on the curve, where no denominator of the doubling is
/// zero.
fn double_on_curve(cs: &mut Builder<'_>, [x, y]: &[Wire; 2]) -> [Wire; 2] {
    let axx = cs.product(IN_SUBGROUP, x, x) * COEFF_A;
    let yy = cs.product(IN_SUBGROUP, y, y);
    let xy = cs.product(IN_SUBGROUP, x, y);
    let sum = &axx + &yy;
    cs.enforce(IN_SUBGROUP, &(&xy * EdwardsConfig::COEFF_D), &xy, &(&sum - Wire::constant(1)));
    [
        cs.quotient(IN_SUBGROUP, &(xy * 2), &sum),
        cs.quotient(IN_SUBGROUP, &(yy - axx), &(Wire::constant(2) - &sum)),
    ]
}

/// A [`SecretKey`] in a circuit.
pub struct SecretKeyWires(pub(super) Vec<Wire>);

impl SecretKeyWires {
    /// Computes [`SecretKey::packed`] in a circuit.
    pub fn packed(&self) -> Wire {
        pack(&self.0)
    }

    /// Computes [`SecretKey::divide`] in a circuit. Outside the subgroup there could be eight
    /// quotients.
    pub fn divide(&self, cs: &mut Builder<'_>, point: &PointWires) -> PointWires {
        let bytes = self.packed().value().into_bigint().to_bytes_le();
        let key = SecretKey(std::array::from_fn(|at| bytes[at]));
        let known = EdwardsAffine::new_unchecked(point.x.value(), point.y.value());
        let known = Some(known).filter(EdwardsAffine::is_on_curve).unwrap_or_default();
        let eighth = known * (key.inverse() * EdwardsConfig::COFACTOR_INV);
        let quotient = private_eightfold(cs, eighth.into_affine());
        let quotient = PointWires::unless_identity(cs, quotient);
        let product = self.times(cs, &quotient);
        cs.enforce_equal("a quotient times the key is the point", &product.x, &point.x);
        quotient
    }

    /// Computes [`SecretKey::times`] in a circuit.
    ///
    /// The sum starts at 2P and each bit takes it from kP to (2k ± 1)P, as (kP ± P) + kP. Since
    /// 2 <= k and 2k + 1 < 3 * 2^248 is below the order of P, neither addition ever meets two
    /// points with the same u, so every slope has exactly one value.
    pub fn times(&self, cs: &mut Builder<'_>, point: &PointWires) -> PointWires {
        let one = Wire::constant(1);
        let a = Wire::constant(<EdwardsConfig as MontCurveConfig>::COEFF_A);
        let base_u = cs.quotient(MULTIPLIED, &(&one + &point.y), &(&one - &point.y));
        let base_v = cs.quotient(MULTIPLIED, &base_u, &point.x);

        let square = cs.product(MULTIPLIED, &base_u, &base_u);
        let rise = square * 3 + &base_u * a.value().double() + &one;
        let tangent = cs.quotient(MULTIPLIED, &rise, &(&base_v * 2));
        let mut u = product_minus(cs, &tangent, &tangent, &(&a + &base_u * 2));
        let mut v = product_minus(cs, &tangent, &(&base_u - &u), &base_v);

        let hints = self.ladder_inverses(point, base_u.value());
        for (bit, hints) in self.0.iter().rev().zip(hints.chunks(2)) {
            let signed_v = cs.product(MULTIPLIED, &(bit * 2 - &one), &base_v);
            let first = cs.quotient_by(MULTIPLIED, &(&v - signed_v), &(&u - &base_u), hints[0]);
            let middle_u = product_minus(cs, &first, &first, &(&a + &u + &base_u));
            // The two slopes add up to this, which saves computing the middle point's v.
            let second = cs.quotient_by(MULTIPLIED, &(&v * 2), &(&u - &middle_u), hints[1]) - first;
            let next_u = product_minus(cs, &second, &second, &(&a + &u + middle_u));
            v = product_minus(cs, &second, &(&u - &next_u), &v);
            u = next_u;
        }
        PointWires::from_montgomery(cs, &u, &v)
    }

    /// The inverses of the two denominators of each bit in [`Self::times`]. One by one they would
    /// be most of a witness's time.
    fn ladder_inverses(&self, point: &PointWires, base_u: Fr) -> Vec<Fr> {
        let base = EdwardsAffine::new_unchecked(point.x.value(), point.y.value());
        let mut sum = base + base;
        let mut numerators = Vec::new();
        let mut denominators = Vec::new();
        for bit in self.0.iter().rev() {
            let middle = sum + if bit.value() == Fr::ONE { base } else { -base };
            // A point's u is (z + y) / (z - y).
            let [(up, down), (middle_up, middle_down)] =
                [sum, middle].map(|p| (p.z + p.y, p.z - p.y));
            numerators.extend([down, down * middle_down]);
            denominators.extend([up - base_u * down, up * middle_down - middle_up * down]);
            sum += middle;
        }
        serial_batch_inversion_and_mul(&mut denominators, &Fr::ONE);
        numerators
            .into_iter()
            .zip(denominators)
            .map(|(numerator, inverse)| numerator * inverse)
            .collect()
    }
}

/// Computes `a * b - c` as one variable, which keeps the ladder's linear combinations short.
pub(super) fn product_minus(cs: &mut Builder<'_>, a: &Wire, b: &Wire, c: &Wire) -> Wire {
    let result = cs.private(MULTIPLIED, a.value() * b.value() - c.value());
    cs.enforce(MULTIPLIED, a, b, &(&result + c));
    result
}
