//! A back end for tests: eight lanes of arkworks' field elements, on any machine.
//!
//! It has the vector back end's width and Montgomery radix, so the code above it takes the same
//! paths. It also holds that code to the contract of [`Lanes`]: it stores values that are not fully
//! reduced, and panics if a loose value is used where a reduced one is due.

use std::array;

use ark_ff::{BigInt, BigInteger};

use super::{Backend, Element, Lanes, Line, MAX_WIDTH, Modulus, as_element};

/// The back end that emulates several lanes.
#[derive(Clone, Copy)]
pub struct Software;

impl Backend for Software {
    const NAME: &'static str = "software";
    const WIDTH: usize = MAX_WIDTH;
    const RADIX_RATIO: u64 = 16;

    type Lanes<M: Modulus> = Elements<M>;

    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    fn gather<'a, M: Modulus>(self, line: impl Fn(usize) -> &'a Line) -> [Elements<M>; 2] {
        // arkworks' radix is 2^256, so the digits 2^252 stand for one sixteenth.
        let over_ratio = Element::<M>::new_unchecked(BigInt([0, 0, 0, 1 << 60]));
        [0, 1].map(|half| Elements::from_fn(|lane| as_element(line(lane).0[half]) * over_ratio))
    }
}

/// One field element in each lane.
pub struct Elements<M: Modulus> {
    values: [Element<M>; MAX_WIDTH],
    is_loose: bool,
}

impl<M: Modulus> Copy for Elements<M> {}

impl<M: Modulus> Clone for Elements<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Modulus> Elements<M> {
    fn from_fn(value: impl Fn(usize) -> Element<M>) -> Self {
        Self { values: array::from_fn(value), is_loose: false }
    }

    fn loosened(self) -> Self {
        Self { is_loose: true, ..self }
    }

    /// Returns the value in a lane. Panics if it is loose.
    fn reduced(&self, lane: usize) -> Element<M> {
        assert!(!self.is_loose, "a loose value is good only as a factor");
        self.values[lane]
    }
}

// Nothing is inlined, which keeps the tests quick to compile.
impl<M: Modulus> Lanes for Elements<M> {
    #[inline(never)]
    fn scatter(pair: [&Self; 2], lines: &mut [Line]) {
        for (lane, line) in lines[..MAX_WIDTH].iter_mut().enumerate() {
            line.0 = pair.map(|half| {
                let mut stored = BigInt(Software::encode(half.reduced(lane)));
                for _ in 0..lane % 3 {
                    stored.add_with_carry(&M::MODULUS);
                }
                stored.0
            });
        }
    }

    #[inline(never)]
    fn transpose(block: &mut [Self]) {
        let rows: [Self; MAX_WIDTH] = block.try_into().expect("a block is square");
        for (row, transposed) in block.iter_mut().enumerate() {
            *transposed = Self::from_fn(|lane| rows[lane].reduced(row));
        }
    }

    #[inline(never)]
    fn select(&self, mask: u32, other: &Self) -> Self {
        Self::from_fn(|lane| if mask >> lane & 1 == 1 { other } else { self }.reduced(lane))
    }

    #[inline(never)]
    fn negate(&self, mask: u32) -> Self {
        self.select(mask, &Self::from_fn(|lane| -self.reduced(lane)))
    }

    #[inline(never)]
    fn add(&self, other: &Self) -> Self {
        Self::from_fn(|lane| self.reduced(lane) + other.reduced(lane))
    }

    #[inline(never)]
    fn sub(&self, other: &Self) -> Self {
        Self::from_fn(|lane| self.reduced(lane) - other.reduced(lane))
    }

    #[inline(never)]
    fn mul_sub<const K: usize>(&self, other: &Self, minus: [&Self; K]) -> Self {
        assert!(K == 0 || !(self.is_loose && other.is_loose), "both factors are loose");
        let product = Self::from_fn(|lane| self.values[lane] * other.values[lane]);
        minus.into_iter().fold(product, |rest, value| rest.sub(value))
    }

    fn signed_sub(&self, mask: u32, other: &Self) -> Self {
        self.negate(mask).sub(other).loosened()
    }

    fn loose_add(&self, other: &Self) -> Self {
        self.add(other).loosened()
    }

    fn loose_sub(&self, other: &Self) -> Self {
        self.sub(other).loosened()
    }

    fn complex_mul_sub<const K: usize>(
        [a, b]: [&Self; 2],
        [c, d]: [&Self; 2],
        minus: [[&Self; K]; 2],
    ) -> [Self; 2] {
        [a.mul_sub(c, minus[0]).sub(&b.mul(d)), a.mul_sub(d, minus[1]).add(&b.mul(c))]
    }

    fn complex_square_sub<const K: usize>(value: [&Self; 2], minus: [[&Self; K]; 2]) -> [Self; 2] {
        Self::complex_mul_sub(value, value, minus)
    }

    fn norm([a, b]: [&Self; 2]) -> Self {
        a.mul(a).add(&b.mul(b))
    }
}
