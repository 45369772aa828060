//! One element at a time, in four 64-bit limbs, on any machine.
//!
//! Unlike arkworks' arithmetic it never branches on a value, which would be mispredicted half the
//! time, and a product needs no final subtraction: with R = 2^256 > 5p, factors below 2p give a
//! result below 4p^2/R + p < 2p. Loose values are therefore simply reduced ones.

use std::hint::select_unpredictable;
use std::marker::PhantomData;

use super::{Backend, Lanes, Line, Modulus};

/// The back end that needs no special instructions.
#[derive(Clone, Copy)]
pub struct Portable;

impl Backend for Portable {
    const NAME: &'static str = "portable";
    const WIDTH: usize = 1;
    const RADIX_RATIO: u64 = 1;

    type Lanes<M: Modulus> = Single<M>;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn gather<'a, M: Modulus>(self, line: impl Fn(usize) -> &'a Line) -> [Single<M>; 2] {
        line(0).0.map(Single::new)
    }
}

type Limbs = [u64; 4];

pub struct Single<M>(Limbs, PhantomData<M>);

impl<M> Copy for Single<M> {}

impl<M> Clone for Single<M> {
    fn clone(&self) -> Self {
        *self
    }
}

#[inline(always)]
fn add(mut left: Limbs, right: Limbs) -> Limbs {
    let mut carry = false;
    for at in 0..4 {
        (left[at], carry) = left[at].carrying_add(right[at], carry);
    }
    left
}

#[inline(always)]
fn sub(mut left: Limbs, right: Limbs) -> Limbs {
    let mut borrow = false;
    for at in 0..4 {
        (left[at], borrow) = left[at].borrowing_sub(right[at], borrow);
    }
    left
}

#[inline(always)]
fn choose(condition: bool, yes: Limbs, no: Limbs) -> Limbs {
    let pick = |at: usize| select_unpredictable(condition, yes[at], no[at]);
    [pick(0), pick(1), pick(2), pick(3)]
}

/// Computes `sum + limbs * factor`, with the fifth limb apart.
#[inline(always)]
fn multiply_add(mut sum: Limbs, limbs: Limbs, factor: u64) -> (Limbs, u64) {
    let mut carry = 0;
    for at in 0..4 {
        (sum[at], carry) = limbs[at].carrying_mul_add(factor, sum[at], carry);
    }
    (sum, carry)
}

impl<M: Modulus> Single<M> {
    const P: Limbs = M::MODULUS.0;
    const TWO_P: Limbs = {
        let [a, b, c, d] = Self::P;
        [a << 1, b << 1 | a >> 63, c << 1 | b >> 63, d << 1 | c >> 63]
    };

    #[inline(always)]
    fn new(limbs: Limbs) -> Self {
        Self(limbs, PhantomData)
    }

    #[inline(always)]
    fn less<const K: usize>(mut self, minus: [&Self; K]) -> Self {
        for value in minus {
            self = self.sub(value);
        }
        self
    }

    /// Reduces a value from below 4p to below 2p.
    #[inline(always)]
    fn reduced(limbs: Limbs) -> Self {
        Self::not_negative(sub(limbs, Self::TWO_P))
    }

    /// Takes a signed value within 2p of zero, which is less than 2^255, to one from 0 to 2p.
    #[inline(always)]
    fn not_negative(limbs: Limbs) -> Self {
        let sign = (limbs[3].cast_signed() >> 63).cast_unsigned();
        let [a, b, c, d] = Self::TWO_P;
        Self::new(add(limbs, [a & sign, b & sign, c & sign, d & sign]))
    }

    /// Computes the sum of `N` products, divided by R. Each round's value stays below (2N + 1)p,
    /// which for N <= 2 fits four limbs, and the result is below (0.76N + 1)p.
    #[inline(always)]
    fn dot<const N: usize>(left: [Limbs; N], right: [Limbs; N]) -> Limbs {
        // The compiler would not unroll a loop over the four rounds.
        let sum = Self::round([0; 4], left, right, 0);
        let sum = Self::round(sum, left, right, 1);
        let sum = Self::round(sum, left, right, 2);
        Self::round(sum, left, right, 3)
    }

    #[inline(always)]
    fn round<const N: usize>(
        mut sum: Limbs,
        left: [Limbs; N],
        right: [Limbs; N],
        at: usize,
    ) -> Limbs {
        let mut top = 0;
        for term in 0..N {
            let (next, carry) = multiply_add(sum, left[term], right[term][at]);
            sum = next;
            top += carry;
        }
        let ([_, a, b, c], carry) = multiply_add(sum, Self::P, sum[0].wrapping_mul(M::INV));
        [a, b, c, top + carry]
    }
}

impl<M: Modulus> Lanes for Single<M> {
    #[inline(always)]
    fn scatter(pair: [&Self; 2], lines: &mut [Line]) {
        lines[0] = Line([pair[0].0, pair[1].0]);
    }

    #[inline(always)]
    fn transpose(_: &mut [Self]) {}

    #[inline(always)]
    fn select(&self, mask: u32, other: &Self) -> Self {
        Self::new(choose(mask & 1 == 1, other.0, self.0))
    }

    #[inline(always)]
    fn negate(&self, mask: u32) -> Self {
        self.select(mask, &Self::new(sub(Self::TWO_P, self.0)))
    }

    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        Self::reduced(add(self.0, other.0))
    }

    #[inline(always)]
    fn sub(&self, other: &Self) -> Self {
        Self::not_negative(sub(self.0, other.0))
    }

    #[inline(always)]
    fn mul_sub<const K: usize>(&self, other: &Self, minus: [&Self; K]) -> Self {
        Self::new(Self::dot([self.0], [other.0])).less(minus)
    }

    #[inline(always)]
    fn complex_mul_sub<const K: usize>(
        [a, b]: [&Self; 2],
        [c, d]: [&Self; 2],
        minus: [[&Self; K]; 2],
    ) -> [Self; 2] {
        let minus_b = sub(Self::TWO_P, b.0);
        [
            Self::reduced(Self::dot([a.0, minus_b], [c.0, d.0])).less(minus[0]),
            Self::reduced(Self::dot([a.0, b.0], [d.0, c.0])).less(minus[1]),
        ]
    }

    #[inline(always)]
    fn complex_square_sub<const K: usize>([a, b]: [&Self; 2], minus: [[&Self; K]; 2]) -> [Self; 2] {
        [a.add(b).mul_sub(&a.sub(b), minus[0]), a.add(a).mul_sub(b, minus[1])]
    }

    #[inline(always)]
    fn norm([a, b]: [&Self; 2]) -> Self {
        Self::reduced(Self::dot([a.0, b.0], [a.0, b.0]))
    }
}
