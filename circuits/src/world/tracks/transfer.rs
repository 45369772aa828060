//! Oblivious transfer: an answerer has a secret for every name, and the mover gets those of its room.
//!
//! `C` is a point whose logarithm nobody knows. For each [part](crate::world::names) `m` of its room's
//! index the mover publishes `Q = r * G + m * C`, with a fresh `r`. The answerer draws `k`, and
//! publishes `k * G`. The secret of the name with the set `S` and the sum `n` is the x of
//!
//! ```text
//! k * (the Q of S) - n * k * C  =  (the r of S) * k * G + ((the m of S) - n) * k * C
//! ```
//!
//! where the terms of `S` are added up. The last term vanishes exactly for the six facts of the mover's
//! room. Any other secret would give the mover `k * C`, which is the Diffie-Hellman problem.
//!
//! A name's secret is a subset sum of fourteen points, one for each of its bits. So an answerer
//! multiplies six points by `k`, however much it remembers.

use std::array;
use std::sync::LazyLock;

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;
use rand::{CryptoRng, Rng};

use crate::gadgets::bits::unpack;
use crate::gadgets::curve::{PointWires, SecretKey, SecretKeyWires, SubgroupPoint};
use crate::gadgets::elligator::map_to_curve;
use crate::gadgets::fixed_base::{FixedBase, GENERATOR};
use crate::gadgets::poseidon::Domain;
use crate::gadgets::subset_sums::{SubsetSums, subset_sum};
use crate::world::grid::{FACTS, Position, PositionWires};
use crate::world::names::{PARTS, SUM_BITS};
use crate::{Builder, Wire};

static C: LazyLock<SubgroupPoint> =
    LazyLock::new(|| map_to_curve(Domain::new("fogbound.tracks.offset").hash(Fr::ZERO, Fr::ZERO)));
static MINUS_C: LazyLock<FixedBase> = LazyLock::new(|| FixedBase::new(&C.negative()));

/// What a mover publishes in order to ask for its room: a point for each part of the room's index.
pub type Query = [SubgroupPoint; PARTS];

/// The keys that hide which room a [`Query`] is for, one for each of its points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Blinding(pub [SecretKey; PARTS]);

impl Blinding {
    /// Draws fresh keys.
    pub fn random(rng: &mut (impl Rng + CryptoRng)) -> Self {
        Self(array::from_fn(|_| SecretKey::random(rng)))
    }

    /// Asks for the room at `position`.
    pub(super) fn query(&self, position: Position) -> Query {
        let blinds = self.0.map(|key| key.times(&SubgroupPoint::GENERATOR));
        let points = [&C.doublings(SUM_BITS)[..], &blinds].concat();
        let parts = position.parts();
        array::from_fn(|part| {
            let sum = subset_sum(&points, 1 << (SUM_BITS + part) | parts[part]);
            sum.expect("nobody knows a multiple of G that cancels one of C")
        })
    }

    /// Finds the secrets of the room that was asked for, from the answerer's `k * G`.
    pub(super) fn secrets(&self, position: Position, public: &SubgroupPoint) -> [Fr; FACTS] {
        let shared = self.0.map(|key| key.times(public));
        position.fact_names().map(|name| x_of(subset_sum(&shared, name >> SUM_BITS)))
    }

    /// Allocates the keys' bits as private variables.
    pub(super) fn wires(&self, cs: &mut Builder<'_>) -> BlindingWires {
        BlindingWires(self.0.map(|key| key.wires(cs)))
    }
}

fn x_of(sum: Option<SubgroupPoint>) -> Fr {
    sum.map_or(Fr::ZERO, |point| point.x())
}

/// A [`Blinding`] in a circuit.
pub(super) struct BlindingWires([SecretKeyWires; PARTS]);

impl BlindingWires {
    pub fn packed(&self) -> [Wire; PARTS] {
        self.0.each_ref().map(SecretKeyWires::packed)
    }

    /// Computes the x of each point of [`Blinding::query`] in a circuit.
    pub fn query(&self, cs: &mut Builder<'_>, position: &PositionWires) -> [Wire; PARTS] {
        let mut points = Vec::from_iter(C.doublings(SUM_BITS).iter().map(PointWires::constant));
        points.extend(self.0.iter().map(|key| GENERATOR.times(cs, key)));
        let sums = SubsetSums::new(cs, &points);
        let parts = position.parts();
        array::from_fn(|part| {
            let mut chosen = unpack(cs, "a query has the room's parts", &parts[part], SUM_BITS);
            chosen.extend((0..PARTS).map(|blind| Wire::constant(blind == part)));
            sums.x(cs, &chosen)
        })
    }

    /// Computes [`Blinding::secrets`] in a circuit.
    pub fn secrets(
        &self,
        cs: &mut Builder<'_>,
        position: &PositionWires,
        public: &PointWires,
    ) -> [Wire; FACTS] {
        let shared = self.0.each_ref().map(|key| key.times(cs, public));
        let sums = SubsetSums::new(cs, &shared);
        position.fact_sets().map(|set| sums.x(cs, &set))
    }
}

/// The secret of every name, as the answerer to one query has them.
pub(super) struct Secrets(Vec<SubgroupPoint>);

impl Secrets {
    pub fn new(key: &SecretKey, query: &Query) -> Self {
        let mut points = key.times(&C.negative()).doublings(SUM_BITS);
        points.extend(query.map(|point| key.times(&point)));
        Self(points)
    }

    pub fn of(&self, name: u64) -> Fr {
        x_of(subset_sum(&self.0, name))
    }

    /// Computes [`Self::new`] in a circuit, for the query with these x coordinates. The bits of a
    /// name then choose its secret.
    pub fn wires(cs: &mut Builder<'_>, key: &SecretKeyWires, query: &[Wire; PARTS]) -> SubsetSums {
        let mut points = MINUS_C.times(cs, key).doublings(cs, SUM_BITS);
        for x in query {
            let point = PointWires::from_x(cs, x);
            points.push(key.times(cs, &point));
        }
        SubsetSums::new(cs, &points)
    }
}
