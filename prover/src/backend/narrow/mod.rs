//! Several elements to a register, in nine limbs of 29 bits, for CPUs whose vector instructions
//! multiply 32 bits by 32: those with AVX2, and any that runs WebAssembly.
//!
//! # Bounds
//!
//! R = 2^261, which is more than 169p. Between operations every limb is in [0, 2^29). Reduced values
//! are at most 3p, and loose ones at most 9p. Within an operation a limb is a signed 32-bit word.
#![allow(clippy::needless_range_loop, reason = "closures are not always inlined")]

mod columns;
mod register;

use std::marker::PhantomData;

pub use columns::BITS;
use columns::{Columns, Limbs, MASK, limbs_of, product, reduce, square};
pub use register::{Register, Repeated, Wide};

use super::{Backend, Lanes, Line, MAX_WIDTH, Modulus};

/// The back end on registers of one kind. It holds one as proof of the CPU.
#[derive(Clone, Copy)]
pub struct Narrow<R>(pub R);

impl<R: Register> Backend for Narrow<R> {
    const NAME: &'static str = R::NAME;
    const WIDTH: usize = R::LANES;
    const RADIX_RATIO: u64 = 32;

    type Lanes<M: Modulus> = Vector<R, M>;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.run(work)
    }

    #[inline(always)]
    fn gather<'a, M: Modulus>(self, line: impl Fn(usize) -> &'a Line) -> [Vector<R, M>; 2] {
        [Vector::unpack(self.0.load(&line, 0)), Vector::unpack(self.0.load(&line, 1))]
    }
}

/// One field element in each lane.
pub struct Vector<R, M>(Limbs<R>, PhantomData<M>);

impl<R: Copy, M> Copy for Vector<R, M> {}

impl<R: Copy, M> Clone for Vector<R, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: Register, M: Modulus> Vector<R, M> {
    const P: [u32; 9] = limbs_of(M::MODULUS.0);
    const TWO_P: [u32; 9] = Self::balanced(2);
    const THREE_P: [u32; 9] = Self::balanced(3);

    /// The limbs of a multiple of p, as signed words from −2^28 to 2^28.
    const fn balanced(multiple: u64) -> [u32; 9] {
        let mut limbs = [0; 9];
        let mut carry = 0;
        let mut at = 0;
        while at < 9 {
            let sum = multiple * Self::P[at] as u64 + carry;
            carry = (sum + (1 << (BITS - 1))) >> BITS;
            limbs[at] = sum.wrapping_sub(carry << BITS) as u32;
            at += 1;
        }
        limbs
    }

    #[inline(always)]
    fn new(limbs: Limbs<R>) -> Self {
        Self(limbs, PhantomData)
    }

    #[inline(always)]
    fn unpack(words: [R; 8]) -> Self {
        let mask = words[0].splat(MASK);
        let mut limbs = [words[0].and(mask); 9];
        for at in 1..8 {
            let spare = 3 * at as u32;
            limbs[at] =
                words[at - 1].shift_right(32 - spare).xor(words[at].shift_left(spare)).and(mask);
        }
        limbs[8] = words[7].shift_right(8);
        Self::new(limbs)
    }

    /// Repacks a reduced value, which fits 256 bits, into eight words.
    #[inline(always)]
    fn pack(&self) -> [R; 8] {
        let mut words = [self.0[0]; 8];
        for at in 0..8 {
            let spare = 3 * at as u32;
            words[at] = self.0[at].shift_right(spare).xor(self.0[at + 1].shift_left(BITS - spare));
        }
        words
    }

    /// Passes carries and borrows up. The value must not be negative.
    #[inline(always)]
    fn carried(mut limbs: Limbs<R>) -> Self {
        let mask = limbs[0].splat(MASK);
        for at in 0..8 {
            limbs[at + 1] = limbs[at + 1].add(limbs[at].shift_signed(BITS));
            limbs[at] = limbs[at].and(mask);
        }
        Self::new(limbs)
    }

    /// Takes a value from −6p to 6p to one from 0 to 2.01p. Its limbs must be within 2^30 of zero.
    ///
    /// The quotient by 2p is estimated from the top limb, a little too low, so that the lower limbs
    /// cannot make the rest negative. It is at most 4 in size, so no limb overflows.
    #[inline(always)]
    fn shrunk(mut limbs: Limbs<R>) -> Self {
        let top = limbs[8];
        let divisor = Self::TWO_P[8] + 1;
        let positive = top.add(top.splat(4 * divisor - 16));
        let estimate =
            positive.shift_right(10).times(top.splat(((1 << 38) / u64::from(divisor)) as u32));
        let quotient = estimate.shift_right(28).sub(top.splat(4));
        for at in 0..9 {
            limbs[at] = limbs[at].sub(quotient.times(top.splat(Self::TWO_P[at])));
        }
        Self::carried(limbs)
    }

    /// Adds limb by limb, without carrying.
    #[inline(always)]
    fn plus(&self, other: &Self) -> Limbs<R> {
        let mut limbs = self.0;
        for at in 0..9 {
            limbs[at] = limbs[at].add(other.0[at]);
        }
        limbs
    }

    /// Gives `self`, or 3p less `self` where `mask` says, without carrying.
    #[inline(always)]
    fn signed(&self, mask: u32) -> Limbs<R> {
        let mut limbs = self.0;
        let negated = limbs[0].spread(mask);
        for at in 0..9 {
            // Flipping all bits gives −1 − limb.
            let offset = negated.splat(Self::THREE_P[at].wrapping_add(1)).and(negated);
            limbs[at] = limbs[at].xor(negated).add(offset);
        }
        limbs
    }

    /// Adds 3p to some limbs, subtracts a reduced value, and carries.
    #[inline(always)]
    fn difference(mut limbs: Limbs<R>, other: &Self) -> Self {
        for at in 0..9 {
            limbs[at] = limbs[at].add(limbs[at].splat(Self::THREE_P[at])).sub(other.0[at]);
        }
        Self::carried(limbs)
    }

    /// Subtracts up to two reduced values.
    #[inline(always)]
    fn less<const K: usize>(mut self, minus: [Self; K]) -> Self {
        if K == 0 {
            return self;
        }
        for value in &minus {
            for at in 0..9 {
                self.0[at] = self.0[at].sub(value.0[at]);
            }
        }
        Self::shrunk(self.0)
    }

    #[inline(always)]
    fn reduced(columns: &Columns<R>) -> Self {
        Self::new(reduce::<R, M>(columns))
    }

    /// Column `at` of `p·R/2`, which is more than any product of two loose values. It is written so
    /// that each column is larger than theirs too: every one borrows 2^62 from the next.
    const fn padding(at: usize) -> u64 {
        let own = if at >= 8 { (Self::P[at - 8] as u64) << (BITS - 1) } else { 0 };
        let borrowed = if at < 16 { 1 << 62 } else { 0 };
        let lent = if at > 0 { 1 << (62 - BITS) } else { 0 };
        own + borrowed - lent
    }
}

impl<R: Register, M: Modulus> Lanes for Vector<R, M> {
    #[inline(always)]
    fn scatter(pair: [Self; 2], lines: &mut [Line]) {
        R::store(pair[0].pack(), lines, 0);
        R::store(pair[1].pack(), lines, 1);
    }

    #[inline(always)]
    fn transpose(block: &mut [Self]) {
        for limb in 0..9 {
            let mut rows = [block[0].0[limb]; MAX_WIDTH];
            for row in 0..R::LANES {
                rows[row] = block[row].0[limb];
            }
            R::transpose(&mut rows[..R::LANES]);
            for row in 0..R::LANES {
                block[row].0[limb] = rows[row];
            }
        }
    }

    #[inline(always)]
    fn select(mut self, mask: u32, other: Self) -> Self {
        let chosen = self.0[0].spread(mask);
        for at in 0..9 {
            self.0[at] = self.0[at].xor(self.0[at].xor(other.0[at]).and(chosen));
        }
        self
    }

    #[inline(always)]
    fn negate(self, mask: u32) -> Self {
        Self::carried(self.signed(mask))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::shrunk(self.plus(&other))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.less([other])
    }

    #[inline(always)]
    fn loose_add(self, other: Self) -> Self {
        Self::carried(self.plus(&other))
    }

    #[inline(always)]
    fn loose_sub(self, other: Self) -> Self {
        Self::difference(self.0, &other)
    }

    #[inline(always)]
    fn signed_sub(self, mask: u32, other: Self) -> Self {
        Self::difference(self.signed(mask), &other)
    }

    /// Two loose factors give less than 1.99p.
    #[inline(always)]
    fn mul_sub<const K: usize>(self, other: Self, minus: [Self; K]) -> Self {
        Self::reduced(&product(&self.0, &other.0)).less(minus)
    }

    #[inline(always)]
    fn square_sub<const K: usize>(self, minus: [Self; K]) -> Self {
        Self::reduced(&square(&self.0)).less(minus)
    }

    /// Multiplies complex numbers with Karatsuba's three products, and two reductions. Both parts
    /// come to less than 2.5p.
    #[inline(always)]
    fn complex_mul_sub<const K: usize>(
        [a, b]: [Self; 2],
        [c, d]: [Self; 2],
        minus: [[Self; K]; 2],
    ) -> [Self; 2] {
        let mut real = product(&a.0, &c.0);
        let bd = product(&b.0, &d.0);
        let mut imaginary = product(&a.plus(&b), &c.plus(&d));
        for at in 0..17 {
            imaginary[at] = imaginary[at].sub(real[at]).sub(bd[at]);
            real[at] = real[at].add(a.0[0].splat_wide(Self::padding(at))).sub(bd[at]);
        }
        [Self::reduced(&real).less(minus[0]), Self::reduced(&imaginary).less(minus[1])]
    }

    #[inline(always)]
    fn complex_square_sub<const K: usize>([a, b]: [Self; 2], minus: [[Self; K]; 2]) -> [Self; 2] {
        [a.loose_add(b).mul_sub(a.loose_sub(b), minus[0]), a.loose_add(a).mul_sub(b, minus[1])]
    }

    /// Adds two squares with one reduction, which gives less than 2.5p.
    #[inline(always)]
    fn norm([a, b]: [Self; 2]) -> Self {
        let mut columns = square(&a.0);
        let other = square(&b.0);
        for at in 0..17 {
            columns[at] = columns[at].add(other[at]);
        }
        Self::reduced(&columns)
    }
}
