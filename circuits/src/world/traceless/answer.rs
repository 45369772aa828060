//! The answer proof.
//!
//! *These six points are that query times the share to which I am committed.*
//!
//! The inputs are the share's commitment, the query, the answer and the claim. One proof serves one
//! asker, so a small match does not pay for a large one.

use super::pending::Points;
use super::pending::SHARE;
use crate::builder::{Builder, Statement};
use crate::gadgets::curve::{PointWires, SecretKey, SubgroupPoint};
use crate::wire::Wire;
use crate::world::claim::claim;
use crate::world::grid::FACTS;

/// The statement of the answer proof: an answer is another explorer's query times a committed
/// share.
#[derive(Clone)]
pub struct Answer {
    /// The hash that binds the proof to its match, round and seat.
    pub tag: u128,
    /// The answerer's share of the world key.
    pub share: SecretKey,
    /// The points that another explorer asked about.
    pub query: Points,
}

impl Answer {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        Self { tag: 0, share: SecretKey([1; 31]), query: [SubgroupPoint::GENERATOR; FACTS] }
    }

    /// Computes the answer: each point of the query times the share.
    pub fn points(&self) -> Points {
        self.query.map(|point| self.share.times(&point))
    }
}

impl Statement for Answer {
    fn build(&self, cs: &mut Builder<'_>) {
        let share = self.share.wires(cs);
        let commitment = SHARE.hash_wires(cs, &share.packed(), &Wire::default());
        cs.output("the share is the one committed to", &commitment);
        for x in self.query.map(|point| cs.input(point.x())) {
            let point = PointWires::from_x(cs, &x);
            let answer = share.times(cs, &point);
            cs.output("the answer is the query times the share", answer.x());
        }
        claim(cs, self.tag, &[]);
    }
}
