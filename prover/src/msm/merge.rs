//! Merges the rows of a sparse matrix that have the same terms.
//!
//! A circuit that raises a long sum to the fifth power, as Poseidon does, writes that sum three
//! times. Adding the rows' points first leaves one row to multiply.

use std::collections::HashMap;

use ark_bn254::Fr;
use ark_ec::CurveGroup;
use ark_ec::short_weierstrass::{Projective, SWCurveConfig};

use super::columns::Row;

/// Returns fewer rows with the same sums by column. Rows whose terms are equal, or differ only in
/// their sign, become one.
pub fn merge_rows<'a, G: SWCurveConfig>(rows: &[Row<'a, G>]) -> Vec<Row<'a, G>> {
    let mut alone = Vec::new();
    let mut sums: Vec<Projective<G>> = Vec::new();
    let mut shared_terms: Vec<&[(Fr, usize)]> = Vec::new();
    let mut by_outline = HashMap::new();
    for &(point, terms) in rows {
        let [(_, first_column), .., (last_weight, last_column)] = *terms else {
            alone.push((point, terms));
            continue;
        };
        // The square is the same for both signs. Rows with one outline are still compared in full.
        let outline = (terms.len(), first_column, last_column, last_weight * last_weight);
        let at = *by_outline.entry(outline).or_insert(sums.len());
        match shared_terms.get(at) {
            None => {
                sums.push(point.into());
                shared_terms.push(terms);
            }
            Some(&known) if known == terms => sums[at] += point,
            Some(&known) if are_opposite(known, terms) => sums[at] -= point,
            Some(_) => alone.push((point, terms)),
        }
    }
    alone.extend(Projective::normalize_batch(&sums).into_iter().zip(shared_terms));
    alone
}

fn are_opposite(left: &[(Fr, usize)], right: &[(Fr, usize)]) -> bool {
    left.iter().copied().eq(right.iter().map(|&(weight, column)| (-weight, column)))
}
