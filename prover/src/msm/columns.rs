//! A sparse matrix times a vector of points.
//!
//! A row's point is doubled as often as its largest weight needs. Each weight then names some of
//! those doublings, by its non-adjacent form, and a column is one list of them to sum.

use std::iter;

use ark_bn254::Fr;
use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::Affine;
use ark_ff::PrimeField;
use rayon::prelude::*;
use ruint::aliases::U256;

use super::group::Group;
use super::lists::{Entry, Lists};
use super::merge::merge_rows;
use super::points::Points;
use super::sums::Sums;
use crate::backend::Backend;

/// The number of rows whose doublings are held together: 4 MB of G1 for full-width weights.
const ROWS_AT_ONCE: usize = 256;
/// The most terms summed together, which bounds the memory that very long rows take.
const TERMS_AT_ONCE: usize = 1 << 14;

/// A point, and its `(weight, column)` terms.
pub type Row<'a, G> = (Affine<G>, &'a [(Fr, usize)]);

/// Returns, for each column, the sum of its weights times their rows' points. `done` is called with
/// each number of finished terms.
pub fn sum_columns<G: Group, B: Backend>(
    backend: B,
    rows: &[Row<'_, G>],
    columns: usize,
    done: &(dyn Fn(usize) + Sync),
) -> Vec<Affine<G>> {
    let count_terms = |rows: &[Row<'_, G>]| rows.iter().map(|row| row.1.len()).sum::<usize>();
    let merged = merge_rows(rows);
    done(count_terms(rows) - count_terms(&merged));
    let mut by_length: Vec<(usize, &Row<'_, G>)> = merged
        .par_iter()
        .filter(|(point, _)| !point.is_zero())
        .filter_map(|row| Some((row.1.iter().map(|term| length(term.0)).max()?, row)))
        .collect();
    by_length.sort_by_key(|&(length, _)| length);
    let mut parts: Vec<(usize, Affine<G>)> = by_length
        .par_chunks(ROWS_AT_ONCE)
        .with_max_len(1)
        .flat_map_iter(|rows| sum_some_rows(backend, rows, done))
        .collect();

    parts.par_sort_by_key(|&(column, _)| column);
    let points = Points::import(backend, parts.iter().map(|(_, point)| point));
    let entries = parts.iter().zip(0..).map(|(part, at)| (part.0, iter::once(at << 1)));
    let mut sums = vec![Affine::identity(); columns];
    for (column, sum) in sum_by_column(&points, entries) {
        sums[column] = sum;
    }
    sums
}

fn sum_some_rows<G: Group, B: Backend>(
    backend: B,
    rows: &[(usize, &Row<'_, G>)],
    done: &(dyn Fn(usize) + Sync),
) -> Vec<(usize, Affine<G>)> {
    let length = rows.last().map_or(0, |row| row.0).max(1);
    let table = Points::import(backend, rows.iter().map(|(_, row)| &row.0)).multiples(length, 1);
    let mut terms = Vec::new();
    for (at, (_, row)) in rows.iter().enumerate() {
        terms.extend(row.1.iter().map(|(weight, column)| (*column, at * length, weight)));
    }
    terms.sort_by_key(|&(column, ..)| column);
    let sum = |terms: &[(usize, usize, &Fr)]| {
        let lists = terms.iter().map(|&(column, first, weight)| (column, entries(*weight, first)));
        let sums = sum_by_column(&table, lists);
        done(terms.len());
        sums
    };
    terms.chunks(TERMS_AT_ONCE).flat_map(sum).collect()
}

/// Sums each column's entries, which come in the order of their columns. It leaves out sums that
/// are the identity.
fn sum_by_column<G: Group, B: Backend>(
    points: &Points<G, B>,
    terms: impl Iterator<Item = (usize, impl Iterator<Item = Entry>)>,
) -> Vec<(usize, Affine<G>)> {
    let mut terms = terms.peekable();
    let mut lists = Lists::empty();
    let mut columns = Vec::new();
    while let Some(&(column, _)) = terms.peek() {
        lists
            .push(iter::from_fn(|| terms.next_if(|term| term.0 == column)).flat_map(|term| term.1));
        columns.push(column);
    }
    let sums = Sums::of(points, &lists);
    sums.iter().map(|(list, place)| (columns[list], sums.points.get(place as usize))).collect()
}

/// Splits a weight into its non-adjacent form: the bits to add and the bits to subtract. Small
/// negative weights are common, and stay short.
fn signed_bits(weight: Fr) -> [U256; 2] {
    let [positive, negative] = [weight, -weight].map(|w| U256::from_limbs(w.into_bigint().0));
    let size = positive.min(negative);
    let triple: U256 = size + (size << 1);
    let (up, down) = ((triple & !size) >> 1, (size & !triple) >> 1);
    if size == positive { [up, down] } else { [down, up] }
}

fn length(weight: Fr) -> usize {
    let [up, down] = signed_bits(weight);
    (up | down).bit_len()
}

/// The entries that add up to `weight` times the point whose doublings start at `first`.
fn entries(weight: Fr, first: usize) -> impl Iterator<Item = Entry> {
    let limbs = signed_bits(weight).into_iter().flat_map(U256::into_limbs);
    limbs.enumerate().flat_map(move |(at, mut limb)| {
        iter::from_fn(move || {
            let bit = (limb != 0).then(|| limb.trailing_zeros() as usize)?;
            limb &= limb - 1;
            Some((2 * (first + 64 * (at % 4) + bit) + at / 4) as Entry)
        })
    })
}
