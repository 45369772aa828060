//! The scalars of the H points: A·B − C on the odd points of the doubled domain.
//!
//! Each of the three polynomials is taken from its values on the domain to those on that coset: a
//! transform, a scaling, and a transform back, with no reordering in between. Both transforms use
//! the same root of unity, so they share one table and the results come in the order 0, −1, −2, ….

use ark_bn254::{Fr, FrConfig};
use ark_ff::{FftField, Field};

use crate::backend::{Backend, Lanes, Line, MAX_WIDTH, as_element};
use crate::msm::Scalar;

type Values<B> = <B as Backend>::Lanes<FrConfig>;

/// The most vectors in a transform that is not split further, because it fits the L1 cache.
const LEAF: usize = 32;

/// The tables for the transforms of one domain.
pub struct Quotient<B: Backend> {
    backend: B,
    /// The factors of the butterflies between vectors. Those for vectors `half` apart are at
    /// `half..2 * half`.
    twiddles: Vec<Values<B>>,
    /// The factors of the butterflies within a vector, which run on transposed blocks. Those for
    /// lanes `half` apart are at `half..2 * half`.
    lane_twiddles: Vec<Values<B>>,
    /// The factors that move to the coset, in the order in which the first transform leaves the
    /// coefficients.
    shift: Vec<Values<B>>,
}

impl<B: Backend> Quotient<B> {
    /// Prepares for a domain of `size` rows: a power of two, below 2^28, and at least `B::WIDTH`
    /// squared.
    pub fn new(backend: B, size: usize) -> Self {
        let coset = Fr::get_root_of_unity(2 * size as u64).expect("the field has this domain");
        let over_size = Fr::from(size as u64).inverse().expect("a size is not zero");
        let powers = |first: Fr, step: Fr, count: usize| -> Vec<Fr> {
            std::iter::successors(Some(first), |power| Some(*power * step)).take(count).collect()
        };
        let roots = powers(Fr::ONE, coset.square(), size / 2);
        let shifts = powers(over_size, coset, size);
        // Entry `half + j` is the j-th power of a root of order `2 * half`.
        let twiddle = |at: usize| match at.checked_ilog2() {
            Some(level) => roots[(at - (1 << level)) * (size >> (level + 1))],
            None => Fr::ONE,
        };
        let shift = |position: usize| {
            let reversed = position.reverse_bits().unbounded_shr(usize::BITS - size.ilog2());
            shifts[(size - reversed) % size]
        };
        let width = B::WIDTH;
        let mut quotient = Self { backend, twiddles: vec![], lane_twiddles: vec![], shift: vec![] };
        backend.run(
            #[inline(always)]
            || {
                for at in 0..size / width {
                    quotient.twiddles.push(backend.lanes(|lane| twiddle(at * width + lane)));
                    let block = at - at % width;
                    let row = at % width;
                    quotient.shift.push(backend.lanes(|lane| shift((block + lane) * width + row)));
                }
                for at in 0..width {
                    quotient.lane_twiddles.push(backend.lanes(|_| twiddle(at)));
                }
            },
        );
        quotient
    }

    /// Appends the scalars, given the values of A and B in each row, with arkworks' digits.
    pub fn append(&self, rows: &[Line], scalars: &mut Vec<Scalar>) {
        let backend = self.backend;
        let [mut a, mut b, mut c] = [(); 3].map(|()| Vec::with_capacity(self.shift.len()));
        backend.run(
            #[inline(always)]
            || {
                for lines in rows.chunks_exact(B::WIDTH) {
                    let [left, right] = backend.gather::<FrConfig>(|lane| &lines[lane]);
                    a.push(left);
                    b.push(right);
                    c.push(left.mul(right));
                }
            },
        );
        let to_coset = |values: &mut Vec<Values<B>>| self.to_coset(values, &self.shift);
        rayon::join(|| to_coset(&mut a), || rayon::join(|| to_coset(&mut b), || to_coset(&mut c)));

        let first = scalars.len();
        backend.run(
            #[inline(always)]
            || {
                // Reading arkworks' digits divided A and B by the ratio. Multiplying by the plain
                // integer ratio^2 undoes that, and leaves Montgomery form.
                let plain = Line([[B::RADIX_RATIO * B::RADIX_RATIO, 0, 0, 0]; 2]);
                let [plain, _] = backend.gather::<FrConfig>(|_| &plain);
                let mut lines = [Line::default(); MAX_WIDTH];
                for ((a, b), c) in a.iter().zip(&b).zip(&c) {
                    Lanes::scatter([a.mul(*b).loose_sub(*c).mul(plain); 2], &mut lines);
                    scalars.extend(
                        lines[..B::WIDTH].iter().map(|line| as_element::<FrConfig>(line.0[0]).0),
                    );
                }
            },
        );
        scalars[first + 1..].reverse();
    }

    fn to_coset(&self, values: &mut [Values<B>], shift: &[Values<B>]) {
        if values.len() <= LEAF {
            return self.backend.run(
                #[inline(always)]
                || self.leaf_to_coset(values, shift),
            );
        }
        let half = values.len() / 2;
        self.backend.run(
            #[inline(always)]
            || split(values, &self.twiddles, half, false),
        );
        let (low, high) = values.split_at_mut(half);
        if half * B::WIDTH >= 1024 {
            rayon::join(
                || self.to_coset(low, &shift[..half]),
                || self.to_coset(high, &shift[half..]),
            );
        } else {
            self.to_coset(low, &shift[..half]);
            self.to_coset(high, &shift[half..]);
        }
        self.backend.run(
            #[inline(always)]
            || merge(values, &self.twiddles, half, false),
        );
    }

    #[inline(always)]
    fn leaf_to_coset(&self, values: &mut [Values<B>], shift: &[Values<B>]) {
        let levels = values.len().ilog2();
        let lane_levels = B::WIDTH.ilog2();
        for level in (0..levels).rev() {
            split(values, &self.twiddles, 1 << level, B::WIDTH == 1);
        }
        for (block, shift) in values.chunks_exact_mut(B::WIDTH).zip(shift.chunks_exact(B::WIDTH)) {
            Lanes::transpose(block);
            for level in (0..lane_levels).rev() {
                split(block, &self.lane_twiddles, 1 << level, true);
            }
            for (value, shift) in block.iter_mut().zip(shift) {
                *value = value.mul(*shift);
            }
            for level in 0..lane_levels {
                merge(block, &self.lane_twiddles, 1 << level, true);
            }
            Lanes::transpose(block);
        }
        for level in 0..levels {
            merge(values, &self.twiddles, 1 << level, B::WIDTH == 1);
        }
    }
}

/// Runs one level of decimation in frequency. `first_is_one` says that the first factor is 1 in all
/// lanes.
#[inline(always)]
fn split<L: Lanes>(values: &mut [L], twiddles: &[L], half: usize, first_is_one: bool) {
    for block in values.chunks_exact_mut(2 * half) {
        let (low, high) = block.split_at_mut(half);
        for (at, ((low, high), twiddle)) in
            low.iter_mut().zip(high).zip(&twiddles[half..]).enumerate()
        {
            let (a, b) = (*low, *high);
            *low = a.add(b);
            *high = if first_is_one && at == 0 { a.sub(b) } else { a.loose_sub(b).mul(*twiddle) };
        }
    }
}

/// Runs one level of decimation in time.
#[inline(always)]
fn merge<L: Lanes>(values: &mut [L], twiddles: &[L], half: usize, first_is_one: bool) {
    for block in values.chunks_exact_mut(2 * half) {
        let (low, high) = block.split_at_mut(half);
        for (at, ((low, high), twiddle)) in
            low.iter_mut().zip(high).zip(&twiddles[half..]).enumerate()
        {
            let a = *low;
            let b = if first_is_one && at == 0 { *high } else { high.mul(*twiddle) };
            (*low, *high) = (a.add(b), a.sub(b));
        }
    }
}

#[cfg(test)]
pub mod tests {
    use ark_ff::{PrimeField, UniformRand};
    use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
    use rand::SeedableRng;

    use super::*;

    pub fn quotients_agree_with_arkworks<B: Backend>(backend: B) {
        let rng = &mut rand_chacha::ChaCha20Rng::seed_from_u64(0);
        for size in (0..13).map(|power| 1 << power).filter(|&size| size >= B::WIDTH * B::WIDTH) {
            let edges = [Fr::from(0), Fr::ONE, -Fr::ONE];
            let mut value = |at: usize| edges.get(at % 7).copied().unwrap_or_else(|| Fr::rand(rng));
            let (a, b): (Vec<Fr>, Vec<Fr>) =
                (0..size).map(|at| (value(at + 3), value(at / 2 + 4))).unzip();
            let rows: Vec<Line> = a.iter().zip(&b).map(|(a, b)| Line([a.0.0, b.0.0])).collect();
            let mut scalars = Vec::new();
            Quotient::new(backend, size).append(&rows, &mut scalars);

            let domain = Radix2EvaluationDomain::<Fr>::new(size).unwrap();
            let coset = domain.get_coset(Fr::get_root_of_unity(2 * size as u64).unwrap()).unwrap();
            let c = a.iter().zip(&b).map(|(a, b)| a * b).collect();
            let [a, b, c] = [a, b, c].map(|values| coset.fft(&domain.ifft(&values)));
            let expected = (0..size).map(|at| (a[at] * b[at] - c[at]).into_bigint());
            assert!(expected.eq(scalars), "{size} rows");
        }
    }
}
