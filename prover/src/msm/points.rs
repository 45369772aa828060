use std::marker::PhantomData;
use std::ops::Range;

use ark_bn254::{Fq, FqConfig};
use ark_ec::short_weierstrass::Affine;
use ark_ff::Field;
use rayon::prelude::*;

use super::coordinate::{Coordinate, move_to_sum, sum_x};
use super::group::Group;
use crate::backend::{Backend, Lanes, Line, MAX_WIDTH};

/// The number of points that are doubled with one inversion.
const BATCH: usize = 1024;

/// Affine points in a back end's stored form. None is the identity.
pub struct Points<G, B> {
    pub lines: Vec<Line>,
    pub backend: B,
    /// The factor that turns stored digits back into arkworks' elements.
    scale: Fq,
    group: PhantomData<G>,
}

impl<G: Group, B: Backend> Points<G, B> {
    pub fn import<'a>(backend: B, points: impl Iterator<Item = &'a Affine<G>>) -> Self {
        Self::from_lines(backend, points.flat_map(G::lines).collect())
    }

    /// Takes over the lines of points that have arkworks' digits.
    pub fn from_lines(backend: B, mut lines: Vec<Line>) -> Self {
        let ratio = Fq::from(B::RADIX_RATIO);
        if B::RADIX_RATIO > 1 {
            lines.par_chunks_mut(BATCH).for_each(|lines| {
                backend.run(
                    #[inline(always)]
                    || multiply_lines(backend, lines, ratio),
                );
            });
        }
        Self { lines, backend, scale: B::scale(), group: PhantomData }
    }

    /// Takes over lines that are in the stored form.
    pub fn with_lines(&self, lines: Vec<Line>) -> Self {
        Self { lines, ..*self }
    }

    /// Makes room for `count` points, which the caller must fill.
    pub fn blank(&self, count: usize) -> Self {
        self.with_lines(vec![Line::default(); count * G::DEGREE])
    }

    pub fn len(&self) -> usize {
        self.lines.len() / G::DEGREE
    }

    pub fn get(&self, index: usize) -> Affine<G> {
        G::point(&self.lines[index * G::DEGREE..], self.scale)
    }

    /// Overwrites the point at `index` with one of `other`.
    pub fn copy(&mut self, index: usize, other: &Self, other_index: usize) {
        self.lines[index * G::DEGREE..][..G::DEGREE]
            .copy_from_slice(&other.lines[other_index * G::DEGREE..][..G::DEGREE]);
    }

    /// The index of the first point that is not on the curve.
    pub fn first_off_curve(&self) -> Option<usize> {
        let batches = self.lines.par_chunks(BATCH * G::DEGREE).enumerate();
        let first_of_batch = |(batch, lines)| {
            let first = self.backend.run(
                #[inline(always)]
                || self.find_off_curve(lines),
            );
            first.map(|at| batch * BATCH + at)
        };
        batches.filter_map(first_of_batch).min()
    }

    #[inline(always)]
    fn find_off_curve(&self, lines: &[Line]) -> Option<usize> {
        let b = G::splat(self.backend, G::COEFF_B);
        for first in (0..lines.len() / G::DEGREE).step_by(B::WIDTH) {
            let [x, y] = &self.load(lines, first);
            let excess = y.square_sub([&b, &x.square_sub([]).mul_sub(x, [])]);
            let on_curve = G::zeros(self.backend, &excess).trailing_ones() as usize;
            if on_curve < B::WIDTH {
                return Some(first + on_curve);
            }
        }
        None
    }

    /// Loads the points of `lines` from `first` on. Spare lanes repeat the last one.
    #[inline(always)]
    pub fn load(&self, lines: &[Line], first: usize) -> [G::Coordinate<B>; 2] {
        let last = lines.len() / G::DEGREE - 1;
        G::gather(self.backend, lines, |lane| (first + lane).min(last) * G::DEGREE)
    }

    /// Builds a table that has each point `rows` times in a row, doubled `shift` times from one to
    /// the next.
    pub fn multiples(&self, rows: usize, shift: usize) -> Self {
        let mut lines = Vec::new();
        self.append_multiples(0..self.len(), rows, shift, &mut lines);
        self.with_lines(lines)
    }

    /// Appends the lines that [`Self::multiples`] has for some of the points.
    pub fn append_multiples(
        &self,
        points: Range<usize>,
        rows: usize,
        shift: usize,
        table: &mut Vec<Line>,
    ) {
        let sources = &self.lines[points.start * G::DEGREE..points.end * G::DEGREE];
        let start = table.len();
        table.resize(start + sources.len() * rows, Line::default());
        let sources = sources.par_chunks(BATCH * G::DEGREE);
        let targets = table[start..].par_chunks_mut(BATCH * G::DEGREE * rows);
        sources.zip(targets).for_each(|(source, target)| {
            self.backend.run(
                #[inline(always)]
                || self.fill_multiples(source, target, rows, shift),
            );
        });
    }

    #[inline(always)]
    fn fill_multiples(&self, source: &[Line], target: &mut [Line], rows: usize, shift: usize) {
        let count = source.len() / G::DEGREE;
        let mut points = Vec::new();
        for first in (0..count).step_by(B::WIDTH) {
            points.push(self.load(source, first));
        }
        let mut slopes = Vec::with_capacity(points.len());
        let mut stored = [Line::default(); 2 * MAX_WIDTH];
        for row in 0..rows {
            let doublings = if row == 0 { 0 } else { shift };
            for _ in 0..doublings {
                self.double(&mut points, &mut slopes);
            }
            for (point, tables) in points.iter().zip(target.chunks_mut(B::WIDTH * rows * G::DEGREE))
            {
                G::scatter::<B>(point, &mut stored);
                for (table, lines) in
                    tables.chunks_mut(rows * G::DEGREE).zip(stored.chunks(G::DEGREE))
                {
                    table[row * G::DEGREE..][..G::DEGREE].copy_from_slice(lines);
                }
            }
        }
    }

    #[inline(always)]
    fn double(&self, points: &mut [[G::Coordinate<B>; 2]], slopes: &mut Vec<G::Deferred<B>>) {
        let mut product = self.backend.splat(Fq::ONE);
        slopes.clear();
        for [x, y] in points.iter() {
            let square = &x.square_sub([]);
            slopes.push(G::defer::<B>(&square.add(square).add(square), &y.add(y), &mut product));
        }
        // Both curves have odd order, so only a point off the curve has y = 0. Such a key gives
        // invalid proofs with or without tables.
        let mut inverse = self.backend.invert(&product).unwrap_or(product);
        for (point, slope) in points.iter_mut().zip(slopes.iter()).rev() {
            let slope = G::resolve::<B>(slope, &point[1].add(&point[1]), &mut inverse);
            let x = sum_x(&slope, &point[0], &point[0]);
            move_to_sum(point, &slope, &x);
        }
    }
}

/// Multiplies every value of some lines by `factor`.
#[inline(always)]
fn multiply_lines<B: Backend>(backend: B, lines: &mut [Line], factor: Fq) {
    let factor = backend.splat::<FqConfig>(factor);
    let mut products = [Line::default(); MAX_WIDTH];
    for chunk in lines.chunks_mut(B::WIDTH) {
        let [first, second] = &backend.gather::<FqConfig>(|lane| &chunk[lane.min(chunk.len() - 1)]);
        Lanes::scatter([&first.mul(&factor), &second.mul(&factor)], &mut products);
        chunk.iter_mut().zip(&products).for_each(|(line, product)| *line = *product);
    }
}
