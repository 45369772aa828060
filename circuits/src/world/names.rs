//! What the facts of the world are called.
//!
//! A room's index is the sum of four parts: its column halved and rounded down, the same rounded up,
//! and likewise for its row. Two rooms side by side differ in one part alone, and the rooms of a block
//! agree in the two that are rounded down. So each fact belongs to exactly those rooms that agree on
//! some set of parts, and its name is that set above the sum of those parts.
//!
//! | Fact | Its set of parts |
//! |---|---|
//! | The content | All four |
//! | A door | The three that its two rooms share |
//! | The biome | The two that are rounded down |

use std::array;

use super::grid::{FACTS, Position, PositionWires, SIDE};
use crate::gadgets::bits::pack;
use crate::wire::Wire;

/// The number of parts in a room's index.
pub const PARTS: usize = 4;
/// The number of bits in a sum of parts, which are the low bits of a name.
pub(super) const SUM_BITS: usize = PositionWires::BITS;
/// The number of bits in a name. No name is zero.
pub(super) const NAME_BITS: usize = SUM_BITS + PARTS;

/// Gives each fact's set as a bit for each part, from the parities of the room's column and row.
fn sets<Bit: Clone>(
    [no, yes]: [Bit; 2],
    [x_is_even, x_is_odd]: [Bit; 2],
    [y_is_even, y_is_odd]: [Bit; 2],
) -> [[Bit; PARTS]; FACTS] {
    [
        [&yes, &yes, &y_is_odd, &y_is_even],
        [&x_is_even, &x_is_odd, &yes, &yes],
        [&yes, &yes, &y_is_even, &y_is_odd],
        [&x_is_odd, &x_is_even, &yes, &yes],
        [&yes, &yes, &yes, &yes],
        [&yes, &no, &yes, &no],
    ]
    .map(|set| set.map(Bit::clone))
}

impl Position {
    /// The numbers that add up to [`Self::index`].
    pub(super) fn parts(self) -> [u64; PARTS] {
        let side = u64::from(SIDE);
        let index = u64::from(self.index());
        let [x, y] = [index % side, index / side];
        [x / 2, x.div_ceil(2), y / 2 * side, y.div_ceil(2) * side]
    }

    /// The numbers that name this room's facts. A door has the same name from both sides.
    pub fn fact_names(self) -> [u64; FACTS] {
        let (x, y) = self.coordinates();
        let [column, row] = [x, y].map(|axis| [axis % 2 == 0, axis % 2 == 1]);
        let parts = self.parts();
        sets([false, true], column, row).map(|set| {
            let members = (0..PARTS).filter(|&part| set[part]);
            members.map(|part| (1 << (SUM_BITS + part)) + parts[part]).sum()
        })
    }
}

impl PositionWires {
    /// Computes [`Position::parts`] in a circuit.
    pub fn parts(&self) -> [Wire; PARTS] {
        let [x, y] = [&self.x, &self.y].map(|axis| pack(&axis[1..]));
        [x.clone(), x + &self.x[0], &y * SIDE, (y + &self.y[0]) * SIDE]
    }

    /// Gives each fact's set of parts, as the high bits of its name.
    pub fn fact_sets(&self) -> [[Wire; PARTS]; FACTS] {
        let [column, row] = [&self.x, &self.y].map(|axis| [axis[0].not(), axis[0].clone()]);
        sets([0, 1].map(Wire::constant), column, row)
    }

    /// Computes [`Position::fact_names`] in a circuit. The two halves of an even number are equal, so
    /// a door's sum is the same formula whichever of them is in its set.
    pub fn fact_names(&self) -> [Wire; FACTS] {
        let [x_down, x_up, y_down, y_up] = self.parts();
        let index = self.index();
        let sums = [
            &index - y_up,
            &index - &x_down,
            &index - &y_down,
            &index - x_up,
            index,
            x_down + y_down,
        ];
        let sets = self.fact_sets();
        array::from_fn(|fact| pack(&sets[fact]) * (1 << SUM_BITS) + &sums[fact])
    }
}
