//! Several elements to a register, in nine limbs of 29 bits, for CPUs whose vector instructions
//! multiply 32 bits by 32: those with AVX2, and any that runs WebAssembly.
//!
//! # Bounds
//!
//! R = 2^261, which is more than 169p. Reduced values are at most 3p, and loose ones at most 9p.
#![allow(clippy::needless_range_loop, reason = "closures are not always inlined")]

#[macro_use]
mod macros;

mod columns;
mod limbs;
mod register;

use std::marker::PhantomData;

use columns::{Columns, product, square};
pub use limbs::BITS;
use limbs::Limbs;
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
        self.0.call(
            (),
            (),
            #[inline(always)]
            |(), ()| work(),
        )
    }

    #[inline(always)]
    fn gather<'a, M: Modulus>(self, line: impl Fn(usize) -> &'a Line) -> [Vector<R, M>; 2] {
        let mut lines = array!(_at in [0 1 2 3 4 5 6 7] line(0));
        unrolled!(lane in [1 2 3 4 5 6 7] {
            if lane < R::LANES {
                lines[lane] = line(lane);
            }
        });
        [
            Vector::new(limbs::unpack(self.0, &lines, 0)),
            Vector::new(limbs::unpack(self.0, &lines, 1)),
        ]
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
    #[inline(always)]
    fn new(limbs: Limbs<R>) -> Self {
        Self(limbs, PhantomData)
    }

    /// Reduces a product, and subtracts up to two values.
    #[inline(always)]
    fn reduced(columns: &Columns<R>, minus: &[&Self]) -> Self {
        let reduced = columns::reduce::<R, M>(columns);
        Self::new(match minus {
            [] => reduced,
            [a] => limbs::sub::<R, M>(&reduced, &a.0),
            [a, b] => limbs::sub::<R, M>(&reduced, &limbs::plus(&a.0, &b.0)),
            _ => unreachable!("at most two values are subtracted"),
        })
    }
}

impl<R: Register, M: Modulus> Lanes for Vector<R, M> {
    #[inline(always)]
    fn copied(&self) -> Self {
        Self::new(each_limb!(|at| self.0[at]))
    }

    #[inline(always)]
    fn scatter(pair: [&Self; 2], lines: &mut [Line]) {
        limbs::pack(&pair[0].0, lines, 0);
        limbs::pack(&pair[1].0, lines, 1);
    }

    #[inline(always)]
    fn transpose(block: &mut [Self]) {
        let mut rows = [block[0].0[0]; MAX_WIDTH];
        for limb in 0..9 {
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
    fn select(&self, mask: u32, other: &Self) -> Self {
        let chosen = self.0[0].spread(mask);
        Self::new(each_limb!(|at| self.0[at].xor(self.0[at].xor(other.0[at]).and(chosen))))
    }

    #[inline(always)]
    fn negate(&self, mask: u32) -> Self {
        Self::new(limbs::negate::<R, M>(&self.0, mask))
    }

    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        Self::new(limbs::add::<R, M>(&self.0, &other.0))
    }

    #[inline(always)]
    fn sub(&self, other: &Self) -> Self {
        Self::new(limbs::sub::<R, M>(&self.0, &other.0))
    }

    #[inline(always)]
    fn loose_add(&self, other: &Self) -> Self {
        Self::new(limbs::loose_add(&self.0, &other.0))
    }

    #[inline(always)]
    fn loose_sub(&self, other: &Self) -> Self {
        Self::new(limbs::loose_sub::<R, M>(&self.0, &other.0))
    }

    #[inline(always)]
    fn signed_sub(&self, mask: u32, other: &Self) -> Self {
        self.negate(mask).loose_sub(other)
    }

    /// Two loose factors give less than 1.99p.
    #[inline(always)]
    fn mul_sub<const K: usize>(&self, other: &Self, minus: [&Self; K]) -> Self {
        Self::reduced(&product(&self.0, &other.0), &minus)
    }

    #[inline(always)]
    fn square_sub<const K: usize>(&self, minus: [&Self; K]) -> Self {
        Self::reduced(&square(&self.0), &minus)
    }

    /// Multiplies complex numbers with Karatsuba's three products, and two reductions. Both parts
    /// come to less than 2.5p.
    #[inline(always)]
    fn complex_mul_sub<const K: usize>(
        [a, b]: [&Self; 2],
        [c, d]: [&Self; 2],
        minus: [[&Self; K]; 2],
    ) -> [Self; 2] {
        let mut real = product(&a.0, &c.0);
        let mut imaginary = product(&limbs::plus(&a.0, &b.0), &limbs::plus(&c.0, &d.0));
        columns::join_complex::<R, M>(&mut real, &product(&b.0, &d.0), &mut imaginary);
        [Self::reduced(&real, &minus[0]), Self::reduced(&imaginary, &minus[1])]
    }

    #[inline(always)]
    fn complex_square_sub<const K: usize>([a, b]: [&Self; 2], minus: [[&Self; K]; 2]) -> [Self; 2] {
        [a.loose_add(b).mul_sub(&a.loose_sub(b), minus[0]), a.loose_add(a).mul_sub(b, minus[1])]
    }

    /// Adds two squares with one reduction, which gives less than 2.5p.
    #[inline(always)]
    fn norm([a, b]: [&Self; 2]) -> Self {
        Self::reduced(&columns::sum::<R>(&square(&a.0), &square(&b.0)), &[])
    }
}
