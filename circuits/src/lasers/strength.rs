//! The strength of each beam: the one solution of the equations in [`super::solution`].

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};

use super::light::Light;
use super::piece::{Colour, Kind, Side};
use super::puzzle::{Grid, Square};
use crate::gadgets::poseidon::Domain;

/// The domain of the hash of a grid, which its optics multiply a strength by. A prover cannot steer
/// that factor.
pub(super) const FACTOR: Domain = Domain::new("fogbound.lasers.factor");

/// The light of one colour that leaves a square at a side.
pub(super) type Beam = (Square, Side);

/// The strengths of the beams of one part of the light.
pub(super) struct Strengths<'a> {
    grid: &'a Grid,
    light: &'a Light,
    part: Colour,
    factor: Fr,
    /// The beams with two lit feeders, through which light can come round to feed itself.
    merges: Vec<Beam>,
    /// The strength of each merge, and then that of a source.
    origins: Vec<Fr>,
}

impl<'a> Strengths<'a> {
    pub fn solve(grid: &'a Grid, light: &'a Light, part: Colour, factor: Fr) -> Self {
        let mut all = Self { grid, light, part, factor, merges: Vec::new(), origins: Vec::new() };
        let scatterers = Square::all().filter(|&square| grid[square].kind == Kind::Scatterer);
        let fronts = scatterers.map(|square| (square, grid[square].facing));
        all.merges = fronts.filter(|&beam| all.feeders(beam).count() > 1).collect();

        // Each row, times the origins, is zero.
        let count = all.merges.len();
        let mut rows = vec![vec![Fr::ZERO; count + 1]; count];
        for (at, (row, &merge)) in rows.iter_mut().zip(&all.merges).enumerate() {
            row[at] = -Fr::ONE;
            for (origin, weight) in all.feeders(merge).map(|feeder| all.trace_back(feeder)) {
                row[origin] += weight * factor;
            }
        }
        // No pivot is zero, for the reason that makes the solution unique.
        for at in 0..count {
            let scale = rows[at][at].inverse().unwrap_or_default();
            let pivot: Vec<Fr> = rows[at].iter().map(|entry| scale * entry).collect();
            for row in &mut rows {
                let multiple = row[at];
                row.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= multiple * pivot);
            }
            rows[at] = pivot;
        }
        all.origins = rows.iter().map(|row| -row[count]).chain([Fr::ONE]).collect();
        all
    }

    pub fn of(&self, beam: Beam) -> Fr {
        if !self.light.leaving(beam.0, beam.1).has(self.part) {
            return Fr::ZERO;
        }
        let (origin, weight) = self.trace_back(beam);
        self.origins[origin] * weight
    }

    /// The lit beams that flow into this one.
    fn feeders(&self, (square, exit): Beam) -> impl Iterator<Item = Beam> {
        let lit = Side::all().filter(move |&side| self.light.entering(square, side).has(self.part));
        let feeding = lit
            .filter(move |&side| self.grid[square].exits(side, self.part).any(|out| out == exit));
        feeding.filter_map(move |side| Some((square.beyond(side)?, side.opposite())))
    }

    /// The merge or source that a lit beam comes from, and what the way from there multiplies by.
    fn trace_back(&self, mut beam: Beam) -> (usize, Fr) {
        let mut weight = Fr::ONE;
        loop {
            if let Some(merge) = self.merges.iter().position(|&merge| merge == beam) {
                return (merge, weight);
            }
            let Some(feeder) = self.feeders(beam).next() else {
                return (self.merges.len(), weight);
            };
            if Kind::OPTICS.contains(&self.grid[beam.0].kind) {
                weight *= self.factor;
            }
            beam = feeder;
        }
    }
}
