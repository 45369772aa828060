//! G1 and G2 on a back end: how points are stored, and how many additions share one inversion.

use ark_bn254::{Fq, Fq2, FqConfig, g1, g2};
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};

use super::coordinate::{Complex, Coordinate, Real};
use crate::backend::{Backend, Lanes, Line, as_element};

/// Elements of the base field, one in each lane.
pub type BaseLanes<B> = <B as Backend>::Lanes<FqConfig>;

/// A group whose coordinates are `DEGREE` elements of the base field. A point is `DEGREE` lines.
///
/// A chord's slope is a rise over a run. `defer` multiplies the run into a product, and once that
/// is inverted, `resolve` takes it out again, in the opposite order.
pub trait Group: SWCurveConfig<ScalarField = ark_bn254::Fr> {
    const DEGREE: usize;

    type Coordinate<B: Backend>: Coordinate;
    /// A slope that waits for the inversion.
    type Deferred<B: Backend>: Copy;

    /// A point's lines, with arkworks' digits.
    fn lines(point: &Affine<Self>) -> impl Iterator<Item = Line>;

    /// The point whose stored coordinates, times `scale`, are in `lines`.
    fn point(lines: &[Line], scale: Fq) -> Affine<Self>;

    /// Loads the point whose first line is at `first(lane)`, for each lane.
    fn gather<B: Backend>(
        backend: B,
        lines: &[Line],
        first: impl Fn(usize) -> usize,
    ) -> [Self::Coordinate<B>; 2];

    /// Puts one coordinate in every lane.
    fn splat<B: Backend>(backend: B, value: Self::BaseField) -> Self::Coordinate<B>;

    /// Stores one point for each lane.
    fn scatter<B: Backend>(point: &[Self::Coordinate<B>; 2], lines: &mut [Line]);

    /// Returns a mask with a bit for each lane of a reduced coordinate that is zero.
    fn zeros<B: Backend>(backend: B, value: &Self::Coordinate<B>) -> u32;

    /// Returns a reduced value that is zero exactly where the loose `run` is.
    fn zero_test<B: Backend>(run: &Self::Coordinate<B>) -> BaseLanes<B>;

    /// Computes `x + amount`.
    fn shifted<B: Backend>(x: &Self::Coordinate<B>, amount: &BaseLanes<B>) -> Self::Coordinate<B>;

    /// Begins the slope of a loose rise and run, and multiplies the run into `product`.
    fn defer<B: Backend>(
        rise: &Self::Coordinate<B>,
        run: &Self::Coordinate<B>,
        product: &mut BaseLanes<B>,
    ) -> Self::Deferred<B>;

    /// Finishes a slope, given the same run again, and takes that run out of `inverse`.
    fn resolve<B: Backend>(
        slope: &Self::Deferred<B>,
        run: &Self::Coordinate<B>,
        inverse: &mut BaseLanes<B>,
    ) -> Self::Coordinate<B>;
}

fn unpack(line: &Line, scale: Fq) -> [Fq; 2] {
    line.0.map(|stored| as_element(stored) * scale)
}

impl Group for g1::Config {
    const DEGREE: usize = 1;

    type Coordinate<B: Backend> = Real<BaseLanes<B>>;
    /// The rise times all earlier runs.
    type Deferred<B: Backend> = BaseLanes<B>;

    fn lines(point: &Affine<Self>) -> impl Iterator<Item = Line> {
        [Line([point.x.0.0, point.y.0.0])].into_iter()
    }

    fn point(lines: &[Line], scale: Fq) -> Affine<Self> {
        let [x, y] = unpack(&lines[0], scale);
        Affine::new_unchecked(x, y)
    }

    #[inline(always)]
    fn gather<B: Backend>(
        backend: B,
        lines: &[Line],
        first: impl Fn(usize) -> usize,
    ) -> [Self::Coordinate<B>; 2] {
        let [x, y] = &backend.gather(|lane| &lines[first(lane)]);
        [Real(x.copied()), Real(y.copied())]
    }

    #[inline(always)]
    fn splat<B: Backend>(backend: B, value: Fq) -> Self::Coordinate<B> {
        Real(backend.splat(value))
    }

    #[inline(always)]
    fn scatter<B: Backend>([x, y]: &[Self::Coordinate<B>; 2], lines: &mut [Line]) {
        Lanes::scatter([&x.0, &y.0], lines);
    }

    #[inline(always)]
    fn zeros<B: Backend>(backend: B, value: &Self::Coordinate<B>) -> u32 {
        backend.zeros(&value.0)
    }

    #[inline(always)]
    fn zero_test<B: Backend>(run: &Self::Coordinate<B>) -> BaseLanes<B> {
        Lanes::norm([&run.0; 2])
    }

    #[inline(always)]
    fn shifted<B: Backend>(x: &Self::Coordinate<B>, amount: &BaseLanes<B>) -> Self::Coordinate<B> {
        Real(x.0.add(amount))
    }

    #[inline(always)]
    fn defer<B: Backend>(
        rise: &Self::Coordinate<B>,
        run: &Self::Coordinate<B>,
        product: &mut BaseLanes<B>,
    ) -> BaseLanes<B> {
        let slope = product.mul(&rise.0).copied();
        *product = product.mul(&run.0).copied();
        slope
    }

    #[inline(always)]
    fn resolve<B: Backend>(
        slope: &BaseLanes<B>,
        run: &Self::Coordinate<B>,
        inverse: &mut BaseLanes<B>,
    ) -> Self::Coordinate<B> {
        let slope = Real(slope.mul(inverse));
        *inverse = inverse.mul(&run.0).copied();
        slope
    }
}

/// A slope in G2 that waits for the inversion. rise/run is `rise * conj(run) / norm(run)`, so the
/// shared inversion stays in the base field.
#[derive(Clone, Copy)]
pub struct ComplexSlope<L> {
    numerator: [L; 2],
    norm: L,
    earlier_norms: L,
}

impl Group for g2::Config {
    const DEGREE: usize = 2;

    type Coordinate<B: Backend> = Complex<BaseLanes<B>>;
    type Deferred<B: Backend> = ComplexSlope<BaseLanes<B>>;

    fn lines(point: &Affine<Self>) -> impl Iterator<Item = Line> {
        [point.x, point.y].map(|value| Line([value.c0.0.0, value.c1.0.0])).into_iter()
    }

    fn point(lines: &[Line], scale: Fq) -> Affine<Self> {
        let [[a, b], [c, d]] = [0, 1].map(|at| unpack(&lines[at], scale));
        Affine::new_unchecked(Fq2::new(a, b), Fq2::new(c, d))
    }

    #[inline(always)]
    fn gather<B: Backend>(
        backend: B,
        lines: &[Line],
        first: impl Fn(usize) -> usize,
    ) -> [Self::Coordinate<B>; 2] {
        let x = Complex(backend.gather(|lane| &lines[first(lane)]));
        [x, Complex(backend.gather(|lane| &lines[first(lane) + 1]))]
    }

    #[inline(always)]
    fn splat<B: Backend>(backend: B, value: Fq2) -> Self::Coordinate<B> {
        Complex([backend.splat(value.c0), backend.splat(value.c1)])
    }

    #[inline(always)]
    fn scatter<B: Backend>(point: &[Self::Coordinate<B>; 2], lines: &mut [Line]) {
        let mut stored = [Line::default(); crate::backend::MAX_WIDTH];
        for (offset, coordinate) in point.iter().enumerate() {
            Lanes::scatter(coordinate.parts(), &mut stored);
            for lane in 0..B::WIDTH {
                lines[2 * lane + offset] = stored[lane];
            }
        }
    }

    #[inline(always)]
    fn zeros<B: Backend>(backend: B, value: &Self::Coordinate<B>) -> u32 {
        backend.zeros(&value.0[0]) & backend.zeros(&value.0[1])
    }

    #[inline(always)]
    fn zero_test<B: Backend>(run: &Self::Coordinate<B>) -> BaseLanes<B> {
        Lanes::norm(run.parts())
    }

    #[inline(always)]
    fn shifted<B: Backend>(x: &Self::Coordinate<B>, amount: &BaseLanes<B>) -> Self::Coordinate<B> {
        Complex([x.0[0].add(amount), x.0[1]])
    }

    #[inline(always)]
    fn defer<B: Backend>(
        Complex([real, imaginary]): &Self::Coordinate<B>,
        run: &Self::Coordinate<B>,
        product: &mut BaseLanes<B>,
    ) -> Self::Deferred<B> {
        let norm = Lanes::norm(run.parts());
        let earlier_norms = product.copied();
        *product = product.mul(&norm).copied();
        // Swapping the parts before and after has the effect of conjugating the run.
        let [imaginary, real] = &Lanes::complex_mul_sub([imaginary, real], run.parts(), [[], []]);
        ComplexSlope {
            numerator: [real.copied(), imaginary.copied()],
            norm: norm.copied(),
            earlier_norms,
        }
    }

    #[inline(always)]
    fn resolve<B: Backend>(
        slope: &Self::Deferred<B>,
        _: &Self::Coordinate<B>,
        inverse: &mut BaseLanes<B>,
    ) -> Self::Coordinate<B> {
        let own = inverse.mul(&slope.earlier_norms);
        *inverse = inverse.mul(&slope.norm).copied();
        Complex([slope.numerator[0].mul(&own), slope.numerator[1].mul(&own)])
    }
}
