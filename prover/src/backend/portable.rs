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

    #[inline(always)]
    fn prefetch(self, _line: &Line) {
        #[cfg(target_arch = "x86_64")]
        super::ifma::prefetch(_line);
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
fn add<const N: usize>(mut left: [u64; N], right: [u64; N]) -> [u64; N] {
    let mut carry = false;
    for at in 0..N {
        (left[at], carry) = left[at].carrying_add(right[at], carry);
    }
    left
}

#[inline(always)]
fn sub<const N: usize>(mut left: [u64; N], right: [u64; N]) -> ([u64; N], bool) {
    let mut borrow = false;
    for at in 0..N {
        (left[at], borrow) = left[at].borrowing_sub(right[at], borrow);
    }
    (left, borrow)
}

#[inline(always)]
fn choose(condition: bool, yes: Limbs, no: Limbs) -> Limbs {
    std::array::from_fn(|at| select_unpredictable(condition, yes[at], no[at]))
}

/// `sum + limbs * factor`, with the fifth limb apart.
#[inline(always)]
fn multiply_add(sum: Limbs, limbs: Limbs, factor: u64) -> (Limbs, u64) {
    let (mut low, mut high) = ([0; 4], [0; 4]);
    for at in 0..4 {
        (low[at], high[at]) = limbs[at].carrying_mul(factor, 0);
    }
    let [first, a, b, c, d] = add([low[0], low[1], low[2], low[3], 0], [sum[0], sum[1], sum[2], sum[3], 0]);
    let [a, b, c, top] = add([a, b, c, d], high);
    ([first, a, b, c], top)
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

    /// From below 4p to below 2p.
    #[inline(always)]
    fn reduced(limbs: Limbs) -> Self {
        let (less, borrowed) = sub(limbs, Self::TWO_P);
        Self::new(choose(borrowed, limbs, less))
    }

    /// The sum of `N` products, over R. Each round's value stays below (2N + 1)p, which for
    /// N <= 2 fits four limbs, and the result is below (0.76N + 1)p.
    #[inline(always)]
    fn dot<const N: usize>(left: [Limbs; N], right: [Limbs; N]) -> Limbs {
        let mut sum = [0; 4];
        for at in 0..4 {
            let mut top = 0;
            for term in 0..N {
                let (next, carry) = multiply_add(sum, left[term], right[term][at]);
                (sum, top) = (next, top + carry);
            }
            let ([_, a, b, c], carry) = multiply_add(sum, Self::P, sum[0].wrapping_mul(M::INV));
            sum = [a, b, c, top + carry];
        }
        sum
    }
}

impl<M: Modulus> Lanes for Single<M> {
    #[inline(always)]
    fn scatter(pair: [Self; 2], lines: &mut [Line]) {
        lines[0] = Line([pair[0].0, pair[1].0]);
    }

    #[inline(always)]
    fn transpose(_: &mut [Self]) {}

    #[inline(always)]
    fn select(self, mask: u32, other: Self) -> Self {
        Self::new(choose(mask & 1 == 1, other.0, self.0))
    }

    #[inline(always)]
    fn negate(self, mask: u32) -> Self {
        self.select(mask, Self::new([0; 4]).sub(self))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::reduced(add(self.0, other.0))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        let (difference, borrowed) = sub(self.0, other.0);
        Self::new(add(difference, choose(borrowed, Self::TWO_P, [0; 4])))
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::new(Self::dot([self.0], [other.0]))
    }

    #[inline(always)]
    fn complex_mul([a, b]: [Self; 2], [c, d]: [Self; 2]) -> [Self; 2] {
        let minus_b = sub(Self::TWO_P, b.0).0;
        [Self::reduced(Self::dot([a.0, minus_b], [c.0, d.0])), Self::reduced(Self::dot([a.0, b.0], [d.0, c.0]))]
    }

    #[inline(always)]
    fn norm([a, b]: [Self; 2]) -> Self {
        Self::reduced(Self::dot([a.0, b.0], [a.0, b.0]))
    }
}
