//! Many multiples of a group's generator, for scalars that are secret.
//!
//! A scalar is written in 32 odd digits, from −255 to 255, and each digit names a point of a table.
//! No digit is zero, so all scalars are summed in step. Each sum so far is smaller than the next
//! digit's weight, so only the last addition can meet equal or opposite points.
//!
//! This does not go through [`Sums`](super::sums::Sums), whose lists would leave the digits in freed memory.

use std::iter;

use ark_bn254::{Fq, Fr};
use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField, Zero};
use rayon::prelude::*;
use zeroize::{Zeroize, Zeroizing};

use super::coordinate::{Coordinate, move_to_sum, sum_x};
use super::group::Group;
use super::points::Points;
use crate::backend::{Backend, MAX_WIDTH};

const DIGITS: usize = 32;
/// The number of odd sizes that a digit can have.
const SIZES: usize = 128;
/// The number of scalars whose additions share an inversion.
const BATCH: usize = 1024;

/// A scalar's digits, the lowest first. The byte `u` stands for the digit `2u − 255`.
type OddDigits = [u8; DIGITS];

/// The generator times each size of digit, times the weight of each digit.
pub struct GeneratorTable<G, B>(Points<G, B>);

impl<G: Group, B: Backend> GeneratorTable<G, B> {
    pub fn new(backend: B) -> Self {
        let generator = G::GENERATOR.into_group();
        let twice = generator.double();
        let odd = iter::successors(Some(generator), |point| Some(*point + twice));
        let odd = Projective::normalize_batch(&odd.take(SIZES).collect::<Vec<_>>());
        Self(Points::import(backend, odd.iter()).multiples(DIGITS, 8))
    }

    /// Returns the generator times each scalar. `done` is called with each number of finished ones.
    pub fn multiply(&self, scalars: &[Fr], done: &(dyn Fn(usize) + Sync)) -> Vec<Affine<G>> {
        let mut products = vec![Affine::identity(); scalars.len()];
        let batches = scalars.par_chunks(BATCH).zip(products.par_chunks_mut(BATCH));
        batches.for_each(|(scalars, products)| {
            self.multiply_batch(scalars, products);
            done(scalars.len());
        });
        products
    }

    /// Stores the product of each scalar that is not zero.
    fn multiply_batch(&self, scalars: &[Fr], products: &mut [Affine<G>]) {
        let places: Vec<usize> = (0..scalars.len()).filter(|&at| !scalars[at].is_zero()).collect();
        let padded = places.len().next_multiple_of(B::WIDTH);
        let mut digits = Zeroizing::new(vec![odd_digits(&Fr::ONE); padded]);
        for (digits, &at) in digits.iter_mut().zip(&places) {
            *digits = odd_digits(&scalars[at]);
        }
        let sums = self.0.backend.run(
            #[inline(always)]
            || self.sum_in_step(&digits),
        );
        for (index, &at) in places.iter().enumerate() {
            products[at] = match &sums {
                Some(sums) => sums.get(index),
                None => G::GENERATOR.mul_bigint(scalars[at].into_bigint()).into_affine(),
            };
        }
    }

    /// Sums the points that each scalar's digits name. It returns `None` if an addition has no
    /// chord, which is so for a handful of all scalars.
    #[inline(always)]
    fn sum_in_step(&self, digits: &[OddDigits]) -> Option<Points<G, B>> {
        let backend = self.0.backend;
        let mut totals = Vec::with_capacity(digits.len() / B::WIDTH);
        for vector in digits.chunks_exact(B::WIDTH) {
            let ([x, y], negated) = self.load(vector, 0);
            totals.push([x, y.negate(negated)]);
        }
        let mut pending = Vec::with_capacity(totals.len());
        for position in 1..DIGITS {
            let mut product = backend.splat(Fq::ONE);
            for ([x, y], vector) in totals.iter().zip(digits.chunks_exact(B::WIDTH)) {
                let ([other_x, other_y], negated) = &self.load(vector, position);
                let rise = other_y.signed_sub(*negated, y);
                let slope = G::defer::<B>(&rise, &other_x.loose_sub(x), &mut product);
                pending.push((other_x.copied(), slope));
            }
            let mut inverse = backend.invert(&product)?;
            for (total, (other_x, slope)) in totals.iter_mut().zip(&pending).rev() {
                let slope = G::resolve::<B>(slope, &other_x.loose_sub(&total[0]), &mut inverse);
                let x = sum_x(&slope, &total[0], other_x);
                move_to_sum(total, &slope, &x);
            }
            pending.clear();
        }
        // The last additions would tell each scalar's top digit.
        pending.spare_capacity_mut().zeroize();

        let mut sums = self.0.blank(digits.len());
        for (total, lines) in totals.iter().zip(sums.lines.chunks_mut(B::WIDTH * G::DEGREE)) {
            G::scatter::<B>(total, lines);
        }
        Some(sums)
    }

    /// Loads the point of one digit for each lane, and returns them with a mask of the lanes to negate.
    #[inline(always)]
    fn load(&self, vector: &[OddDigits], position: usize) -> ([G::Coordinate<B>; 2], u32) {
        let mut firsts = [0; MAX_WIDTH];
        let mut negated = 0;
        for (lane, digits) in vector[..B::WIDTH].iter().enumerate() {
            let byte = usize::from(digits[position]);
            let is_negative = byte < SIZES;
            let size = if is_negative { SIZES - 1 - byte } else { byte - SIZES };
            firsts[lane] = (size * DIGITS + position) * G::DEGREE;
            negated |= u32::from(is_negative) << lane;
        }
        (G::gather(self.0.backend, &self.0.lines, |lane| firsts[lane]), negated)
    }
}

/// Cuts a scalar into digits. An even one is first made odd, by adding the group's order. The bytes
/// of an odd `k` are those of `(k + 2^256 − 1) / 2`.
fn odd_digits(scalar: &Fr) -> OddDigits {
    let mut integer = scalar.into_bigint();
    if integer.is_even() {
        integer.add_with_carry(&Fr::MODULUS);
    }
    integer.div2();
    integer.0[3] |= 1 << 63;
    std::array::from_fn(|at| (integer.0[at / 8] >> (at % 8 * 8)) as u8)
}
