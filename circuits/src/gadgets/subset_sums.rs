//! Many sums of the same few points, each of a secret subset, for 6 constraints a point.
//!
//! The formulas are complete, so the points may be equal or cancel, whoever has chosen them.

use super::bits::select;
use super::curve::{PointWires, SubgroupPoint, add};
use crate::builder::Builder;
use crate::wire::Wire;

/// Adds up those of `points` whose bits are set in `chosen`. The lowest bit is the first point's.
/// It returns `None` if the sum is the identity, whose x is zero.
pub fn subset_sum(points: &[SubgroupPoint], chosen: u64) -> Option<SubgroupPoint> {
    let numbered = points.iter().enumerate();
    SubgroupPoint::sum(numbered.filter(|(at, _)| chosen >> at & 1 == 1).map(|(_, &point)| point))
}

/// Some points in a circuit, ready for [`subset_sum`]. It holds the four sums of each pair.
pub struct SubsetSums(Vec<[[Wire; 2]; 4]>);

impl SubsetSums {
    /// Prepares an even number of points.
    pub fn new(cs: &mut Builder<'_>, points: &[PointWires]) -> Self {
        let (pairs, []) = points.as_chunks::<2>() else { panic!("the points come in pairs") };
        let sums = pairs.iter().map(|pair| {
            let [first, second] = pair.each_ref().map(|point| point.coordinates().map(Wire::clone));
            let both = add(cs, &first, &second);
            [[0, 1].map(Wire::constant), first, second, both]
        });
        Self(sums.collect())
    }

    /// Computes the x of [`subset_sum`]. `chosen` has a wire for each point, which must be known to
    /// be a bit.
    pub fn x(&self, cs: &mut Builder<'_>, chosen: &[Wire]) -> Wire {
        const PICKED: &str = "a sum has the points that are chosen";
        assert_eq!(chosen.len(), 2 * self.0.len(), "each point has a bit");
        let pick = |([none, first, second, both], bits): (&[[Wire; 2]; 4], &[Wire])| {
            [0, 1].map(|axis| {
                let with = select(cs, PICKED, &bits[0], &second[axis], &both[axis]);
                let without = select(cs, PICKED, &bits[0], &none[axis], &first[axis]);
                select(cs, PICKED, &bits[1], &without, &with)
            })
        };
        let picks: Vec<[Wire; 2]> = self.0.iter().zip(chosen.chunks(2)).map(pick).collect();
        let [x, _] = picks[1..].iter().fold(picks[0].clone(), |sum, next| add(cs, &sum, next));
        x
    }
}
