use std::marker::PhantomData;

use ark_bn254::{Fq, FqConfig};
use ark_ec::short_weierstrass::Affine;
use ark_ff::Field;
use rayon::prelude::*;

use super::group::{Coordinate, Group, sum_x, sum_y};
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
        let mut lines: Vec<Line> = points.flat_map(G::lines).collect();
        let length = lines.len();
        let ratio = Fq::from(B::RADIX_RATIO);
        lines.resize(length.next_multiple_of(B::WIDTH), Line::default());
        backend.run(
            #[inline(always)]
            || {
                let ratio = backend.lanes::<FqConfig>(|_| ratio);
                for chunk in lines.chunks_exact_mut(B::WIDTH) {
                    let [first, second] = backend.gather::<FqConfig>(|lane| &chunk[lane]);
                    Lanes::scatter([first.mul(ratio), second.mul(ratio)], chunk);
                }
            },
        );
        lines.truncate(length);
        let scale = ratio.inverse().expect("a power of two is not zero");
        Self { lines, backend, scale, group: PhantomData }
    }

    /// Makes room for `count` points, which the caller must fill.
    pub fn blank(&self, count: usize) -> Self {
        Self { lines: vec![Line::default(); count * G::DEGREE], ..*self }
    }

    pub fn len(&self) -> usize {
        self.lines.len() / G::DEGREE
    }

    pub fn get(&self, index: usize) -> Affine<G> {
        G::point(&self.lines[index * G::DEGREE..], self.scale)
    }

    /// Builds a table that has each point `rows` times in a row, doubled `shift` times from one to
    /// the next.
    pub fn multiples(&self, rows: usize, shift: usize) -> Self {
        let mut table = self.blank(self.len() * rows);
        let sources = self.lines.par_chunks(BATCH * G::DEGREE);
        let targets = table.lines.par_chunks_mut(BATCH * G::DEGREE * rows);
        sources.zip(targets).for_each(|(source, target)| {
            self.backend.run(
                #[inline(always)]
                || self.fill_multiples(source, target, rows, shift),
            );
        });
        table
    }

    #[inline(always)]
    fn fill_multiples(&self, source: &[Line], target: &mut [Line], rows: usize, shift: usize) {
        let count = source.len() / G::DEGREE;
        let mut points = Vec::new();
        for first in (0..count).step_by(B::WIDTH) {
            points.push(G::gather(self.backend, source, |lane| {
                (first + lane).min(count - 1) * G::DEGREE
            }));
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
                G::scatter::<B>(*point, &mut stored);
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
        let mut product = self.backend.lanes(|_| Fq::ONE);
        slopes.clear();
        for &[x, y] in points.iter() {
            let square = x.square_sub([]);
            slopes.push(G::defer::<B>(square.add(square).add(square), y.add(y), &mut product));
        }
        // Both curves have odd order, so only a point off the curve has y = 0. Such a key gives
        // invalid proofs with or without tables.
        let mut inverse = self.backend.invert(product).unwrap_or(product);
        for (point, slope) in points.iter_mut().zip(slopes.iter()).rev() {
            let slope = G::resolve::<B>(slope, point[1].add(point[1]), &mut inverse);
            let x = sum_x(slope, point[0], point[0]);
            *point = [x, sum_y(slope, *point, x)];
        }
    }
}
