//! The coordinates of G1 and G2 in lanes, and the sum of two points from their slope.

use crate::backend::Lanes;

/// The part of [`Lanes`] that points need, for the base field and its quadratic extension.
pub trait Coordinate: Copy {
    fn copied(&self) -> Self;
    fn select(&self, mask: u32, other: &Self) -> Self;
    fn negate(&self, mask: u32) -> Self;
    fn add(&self, other: &Self) -> Self;
    fn loose_sub(&self, other: &Self) -> Self;
    fn signed_sub(&self, mask: u32, other: &Self) -> Self;
    fn mul_sub<const K: usize>(&self, other: &Self, minus: [&Self; K]) -> Self;
    fn square_sub<const K: usize>(&self, minus: [&Self; K]) -> Self;
}

/// An element of the base field.
#[derive(Clone, Copy)]
pub struct Real<L>(pub L);

/// An element of the quadratic extension, which is a complex number, since -1 has no root in Fq.
#[derive(Clone, Copy)]
pub struct Complex<L>(pub [L; 2]);

impl<L> Complex<L> {
    /// The real and the imaginary part.
    #[inline(always)]
    pub fn parts(&self) -> [&L; 2] {
        [&self.0[0], &self.0[1]]
    }
}

/// Writes the methods that treat each part of a coordinate alike. `$each` builds a coordinate from
/// an expression of the same part of some others.
macro_rules! methods_by_part {
    ($each:ident) => {
        #[inline(always)]
        fn copied(&self) -> Self {
            $each!(|a = self| a.copied())
        }

        #[inline(always)]
        fn select(&self, mask: u32, other: &Self) -> Self {
            $each!(|a = self, b = other| a.select(mask, b))
        }

        #[inline(always)]
        fn negate(&self, mask: u32) -> Self {
            $each!(|a = self| a.negate(mask))
        }

        #[inline(always)]
        fn add(&self, other: &Self) -> Self {
            $each!(|a = self, b = other| a.add(b))
        }

        #[inline(always)]
        fn loose_sub(&self, other: &Self) -> Self {
            $each!(|a = self, b = other| a.loose_sub(b))
        }

        #[inline(always)]
        fn signed_sub(&self, mask: u32, other: &Self) -> Self {
            $each!(|a = self, b = other| a.signed_sub(mask, b))
        }
    };
}

macro_rules! only_part {
    (|$($part:ident = $whole:ident),+| $result:expr) => {
        Real({ $(let $part = &$whole.0;)+ $result })
    };
}

macro_rules! both_parts {
    (|$($part:ident = $whole:ident),+| $result:expr) => {
        Complex([{ $(let $part = &$whole.0[0];)+ $result }, { $(let $part = &$whole.0[1];)+ $result }])
    };
}

/// Picks one part of each of up to two values.
#[inline(always)]
fn picked<'a, C, L, const K: usize>(
    values: [&'a C; K],
    any: &'a C,
    part: impl Fn(&C) -> &L,
) -> [&'a L; K] {
    let mut parts = [part(any); K];
    for at in 0..K {
        parts[at] = part(values[at]);
    }
    parts
}

impl<L: Lanes> Coordinate for Real<L> {
    methods_by_part!(only_part);

    #[inline(always)]
    fn mul_sub<const K: usize>(&self, other: &Self, minus: [&Self; K]) -> Self {
        Self(self.0.mul_sub(&other.0, picked(minus, self, |it| &it.0)))
    }

    #[inline(always)]
    fn square_sub<const K: usize>(&self, minus: [&Self; K]) -> Self {
        Self(self.0.square_sub(picked(minus, self, |it| &it.0)))
    }
}

impl<L: Lanes> Coordinate for Complex<L> {
    methods_by_part!(both_parts);

    #[inline(always)]
    fn mul_sub<const K: usize>(&self, other: &Self, minus: [&Self; K]) -> Self {
        let minus = [picked(minus, self, |it| &it.0[0]), picked(minus, self, |it| &it.0[1])];
        Self(L::complex_mul_sub(self.parts(), other.parts(), minus))
    }

    #[inline(always)]
    fn square_sub<const K: usize>(&self, minus: [&Self; K]) -> Self {
        let minus = [picked(minus, self, |it| &it.0[0]), picked(minus, self, |it| &it.0[1])];
        Self(L::complex_square_sub(self.parts(), minus))
    }
}

/// The x of the sum of the two points at `x` and `other_x` on a line with this slope.
#[inline(always)]
pub fn sum_x<C: Coordinate>(slope: &C, x: &C, other_x: &C) -> C {
    slope.square_sub([x, other_x])
}

/// Replaces one of two points on a line with this slope by their sum, whose x is known.
#[inline(always)]
pub fn move_to_sum<C: Coordinate>([x, y]: &mut [C; 2], slope: &C, sum_x: &C) {
    *y = slope.mul_sub(&x.loose_sub(sum_x), [y]).copied();
    *x = sum_x.copied();
}
