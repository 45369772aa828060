//! How long a proof's vectors are, and how often they are halved.

/// The most that the rounds and the tail come to, where that is possible. A round and a pair of
/// the tail's scalars take the same room, so this keeps a proof within 1,440 bytes.
const ROUNDS_AND_TAIL: usize = 17;
/// The tail that is allowed however many rounds there are. A shorter one would need more padding.
const SHORTEST_LIMIT: usize = 4;

/// Vectors of `tail · 2^rounds` elements, which are halved `rounds` times and then sent as they are.
///
/// Stopping early saves the last rounds, each of which costs as much as the first. It also lets the
/// length be near the number of gates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub rounds: usize,
    pub tail: usize,
}

impl Shape {
    /// The shape with the fewest rounds that has room for so many gates.
    pub fn holding(gates: usize) -> Self {
        (0..)
            .map(|rounds| Self { rounds, tail: gates.div_ceil(1 << rounds).max(1) })
            .find(|shape| {
                shape.tail <= SHORTEST_LIMIT || shape.rounds + shape.tail <= ROUNDS_AND_TAIL
            })
            .expect("the tail shrinks with every round")
    }

    pub fn length(self) -> usize {
        self.tail << self.rounds
    }
}
