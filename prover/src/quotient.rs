//! The scalars of the H points: A·B − C on the odd points of the doubled domain.
//!
//! Each of the three polynomials is taken from its values on the domain to those on that coset: a
//! transform, a scaling, and a transform back, with no reordering in between. Both transforms use
//! the same root of unity, so they share one table and the results come in the order 0, −1, −2, ….

use ark_bn254::{Fr, FrConfig};
use ark_ff::{FftField, Field};

use crate::backend::{Backend, Lanes, Line, MAX_WIDTH, as_element, inverse};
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
        let mut quotient = Self { backend, twiddles: vec![], lane_twiddles: vec![], shift: vec![] };
        backend.run(
            #[inline(always)]
            || {
                quotient.fill_twiddles(size, coset.square());
                quotient.fill_shift(size, coset);
            },
        );
        quotient
    }

    /// Entry `half + j` of a table of twiddles is the j-th power of a root of order `2 * half`.
    #[inline(always)]
    fn fill_twiddles(&mut self, size: usize, root: Fr) {
        let backend = self.backend;
        // Entry `k` has the order `2^(k + 1)`.
        let mut roots: Vec<Fr> = squares(root).take(size.ilog2() as usize).collect();
        roots.reverse();
        let (lane_roots, vector_roots) = roots.split_at(B::WIDTH.ilog2() as usize);
        let one = backend.splat(Fr::ONE);
        self.lane_twiddles.push(one);
        for (level, root) in lane_roots.iter().enumerate() {
            for power in 0..1 << level {
                self.lane_twiddles.push(backend.splat(root.pow([power])));
            }
        }
        self.twiddles.reserve_exact(size / B::WIDTH);
        self.twiddles.push(one);
        for (level, root) in vector_roots.iter().enumerate() {
            let start = self.twiddles.len();
            self.twiddles.push(backend.lanes(|lane| root.pow([lane as u64])));
            for factor in squares(root.pow([B::WIDTH as u64])).take(level) {
                extend_by_multiples(&mut self.twiddles, start, backend.splat(factor));
            }
        }
    }

    /// The coefficient at a position is multiplied by `coset^(size − k) / size`, where `k` is the
    /// position with its bits reversed, or by `1 / size` if that is zero. Since `coset^size` is −1,
    /// each bit of a position contributes one factor. Within a transposed block the lanes give the
    /// higher bits, and the vectors the lower ones.
    #[inline(always)]
    fn fill_shift(&mut self, size: usize, coset: Fr) {
        let backend = self.backend;
        let [over_coset, over_size] =
            [coset, Fr::from(size as u64)].map(|value| inverse(value).expect("neither is zero"));
        let mut factors: Vec<Fr> = squares(over_coset).take(size.ilog2() as usize).collect();
        factors.reverse();
        let lane_bits = B::WIDTH.ilog2() as usize;
        let lane_factors: Vec<Fr> = factors.drain(lane_bits..2 * lane_bits).collect();
        let of_lane = |lane: usize| -> Fr {
            (0..lane_bits).filter(|bit| lane >> bit & 1 == 1).map(|bit| lane_factors[bit]).product()
        };
        self.shift.reserve_exact(size / B::WIDTH);
        self.shift.push(backend.lanes(|lane| -over_size * of_lane(lane)));
        for factor in factors {
            extend_by_multiples(&mut self.shift, 0, backend.splat(factor));
        }
        self.shift[0] = self.shift[0].negate(1);
    }

    /// Appends the scalars, given the values of A and B in each row, with arkworks' digits.
    pub fn append(&self, rows: Vec<Line>, scalars: &mut Vec<Scalar>) {
        let backend = self.backend;
        let [mut a, mut b, mut c] = [(); 3].map(|()| Vec::with_capacity(self.shift.len()));
        backend.run(
            #[inline(always)]
            || {
                for lines in rows.chunks_exact(B::WIDTH) {
                    let [left, right] = &backend.gather::<FrConfig>(|lane| &lines[lane]);
                    a.push(left.copied());
                    b.push(right.copied());
                    c.push(left.mul(right).copied());
                }
            },
        );
        drop(rows);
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
                    Lanes::scatter([&a.mul(b).loose_sub(c).mul(&plain); 2], &mut lines);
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
                *value = value.mul(shift).copied();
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

/// A value, its square, the square of that, and so on.
fn squares(value: Fr) -> impl Iterator<Item = Fr> {
    std::iter::successors(Some(value), |value| Some(value.square()))
}

/// Appends `factor` times each value from `start` on.
#[inline(always)]
fn extend_by_multiples<L: Lanes>(values: &mut Vec<L>, start: usize, factor: L) {
    for at in start..values.len() {
        values.push(values[at].mul(&factor).copied());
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
            let sum = low.add(high);
            *high = if first_is_one && at == 0 {
                low.sub(high).copied()
            } else {
                low.loose_sub(high).mul(twiddle).copied()
            };
            *low = sum.copied();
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
            let twisted = if first_is_one && at == 0 { high.copied() } else { high.mul(twiddle) };
            *high = low.sub(&twisted).copied();
            *low = low.add(&twisted).copied();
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
            Quotient::new(backend, size).append(rows, &mut scalars);

            let domain = Radix2EvaluationDomain::<Fr>::new(size).unwrap();
            let coset = domain.get_coset(Fr::get_root_of_unity(2 * size as u64).unwrap()).unwrap();
            let c = a.iter().zip(&b).map(|(a, b)| a * b).collect();
            let [a, b, c] = [a, b, c].map(|values| coset.fft(&domain.ifft(&values)));
            let expected = (0..size).map(|at| (a[at] * b[at] - c[at]).into_bigint());
            assert!(expected.eq(scalars), "{size} rows");
        }
    }
}
