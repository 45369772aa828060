//! Where rooms are, and how explorers move between them.

use std::fmt;

use super::biome::Biome;
use crate::builder::Builder;
use crate::gadgets::bits::{is_zero, modulo_three, pack, unpack};
use crate::wire::Wire;

/// The number of rooms along each edge of the world.
pub const SIDE: u8 = 1 << AXIS_BITS;
/// The number of facts in a room: its doors in the order of [`Direction::ALL`], its content and its
/// biome.
pub const FACTS: usize = 6;
const AXIS_BITS: usize = 5;
/// Each coordinate of the hall's first room. The hall is one block.
const HALL: u8 = SIDE / 2;
/// What each [`Direction`] adds to a room's column and row, so that their sum modulo three gives a
/// door the same lock from both sides.
const LOCK_OFFSETS: [u8; 4] = [0, 2, 1, 1];

/// A way out of a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "as on the map")]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    /// Every direction, in the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The direction that leads back.
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["up", "right", "down", "left"][*self as usize])
    }
}

/// One move of an explorer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Through a door that is open, or locked with a key that it holds.
    Walk(Direction),
    /// Nowhere.
    Stay,
    /// Back to the room in which it started, at the cost of all its keys.
    Hall,
}

impl Step {
    /// In the order of their numbers.
    pub const ALL: [Self; 6] = {
        let [up, right, down, left] = Direction::ALL;
        [
            Self::Walk(up),
            Self::Walk(right),
            Self::Walk(down),
            Self::Walk(left),
            Self::Stay,
            Self::Hall,
        ]
    };

    /// The step's place in [`Self::ALL`].
    pub fn number(self) -> usize {
        match self {
            Self::Walk(direction) => direction as usize,
            Self::Stay => 4,
            Self::Hall => 5,
        }
    }
}

/// A room's place. The top left is (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    y: u8,
    x: u8,
}

impl Position {
    /// The position in column `x` and row `y`, or `None` outside the world.
    pub fn new(x: i32, y: i32) -> Option<Self> {
        let axis = |value| u8::try_from(value).ok().filter(|&value| value < SIDE);
        Some(Self { x: axis(x)?, y: axis(y)? })
    }

    /// The room of the hall in which `seat` starts.
    pub fn start(seat: u8) -> Self {
        Self { x: HALL + seat % 2, y: HALL + seat / 2 % 2 }
    }

    /// The room's column and row.
    pub fn coordinates(self) -> (i32, i32) {
        (self.x.into(), self.y.into())
    }

    /// The room's number, counted row by row.
    pub fn index(self) -> u16 {
        u16::from(self.y) << AXIS_BITS | u16::from(self.x)
    }

    /// The first room of this room's 2x2 block, which has one biome.
    pub fn block(self) -> Self {
        Self { x: self.x & !1, y: self.y & !1 }
    }

    /// The room of the same block that shares no wall with this one.
    pub fn diagonal(self) -> Self {
        Self { x: self.x ^ 1, y: self.y ^ 1 }
    }

    /// Whether this is one of the hall's four rooms.
    pub fn is_hall(self) -> bool {
        self.block() == Self::start(0)
    }

    /// Whether this room is a shrine. Only those can hold a key or an exit, and none is in the hall.
    pub fn is_shrine(self) -> bool {
        self.x.is_multiple_of(3) && self.y.is_multiple_of(3)
    }

    /// The key that the door in `direction` takes, if it is locked. It is the same from both sides.
    pub fn lock(self, direction: Direction) -> Biome {
        Biome::ALL[usize::from((self.x + self.y + LOCK_OFFSETS[direction as usize]) % 3)]
    }

    /// The next room in `direction`, or `None` at the world's edge.
    pub fn beside(self, direction: Direction) -> Option<Self> {
        let (x, y) = self.coordinates();
        let (across, down) = [(0, -1), (1, 0), (0, 1), (-1, 0)][direction as usize];
        Self::new(x + across, y + down)
    }

    /// Where `step` takes `seat` from here, if no wall but the world's is in the way.
    pub fn after(self, step: Step, seat: u8) -> Option<Self> {
        match step {
            Step::Walk(direction) => self.beside(direction),
            Step::Stay => Some(self),
            Step::Hall => Some(Self::start(seat)),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{},{}", self.x, self.y)
    }
}

/// A [`Position`] in a circuit.
pub(super) struct PositionWires {
    pub x: Vec<Wire>,
    pub y: Vec<Wire>,
}

impl PositionWires {
    pub const BITS: usize = 2 * AXIS_BITS;

    /// Makes a position from the bits of its index.
    pub fn of(bits: &[Wire]) -> Self {
        Self { x: bits[..AXIS_BITS].to_vec(), y: bits[AXIS_BITS..Self::BITS].to_vec() }
    }

    /// Makes the position at which a seat starts, from the seat's two bits.
    pub fn start(seat: &[Wire]) -> Self {
        let axis = |low: &Wire| {
            let high = (1..AXIS_BITS).map(|at| Wire::constant(HALL >> at & 1));
            [low.clone()].into_iter().chain(high).collect()
        };
        Self { x: axis(&seat[0]), y: axis(&seat[1]) }
    }

    pub fn index(&self) -> Wire {
        pack(&self.y) * SIDE + pack(&self.x)
    }

    fn block(&self) -> Wire {
        pack(&self.y[1..]) * SIDE + pack(&self.x[1..])
    }

    pub fn is_hall(&self, cs: &mut Builder<'_>) -> Wire {
        let hall = Wire::constant(u64::from(HALL / 2) * u64::from(SIDE + 1));
        is_zero(cs, "the hall is where it is", &(self.block() - hall))
    }

    pub fn is_shrine(&self, cs: &mut Builder<'_>) -> Wire {
        const SHRINE: &str = "shrines stand in every third row and column";
        let [in_column, in_row] = [&self.x, &self.y].map(|axis| {
            let [one, two] = modulo_three(cs, SHRINE, &pack(axis), AXIS_BITS);
            (one + two).not()
        });
        cs.product(SHRINE, &in_column, &in_row)
    }

    /// Computes the bits of [`Position::lock`], for the direction whose bit is set in `ways`.
    pub fn lock(&self, cs: &mut Builder<'_>, ways: &[Wire]) -> [Wire; 2] {
        let offset: Wire = ways.iter().zip(LOCK_OFFSETS).map(|(way, offset)| way * offset).sum();
        let sum = pack(&self.x) + pack(&self.y) + offset;
        modulo_three(cs, "a lock's colour follows from its place", &sum, AXIS_BITS + 2)
    }

    /// Returns the position after a step, and requires it to be in the world. `step` has one bit
    /// set, for one of [`Step::ALL`].
    pub fn after(&self, cs: &mut Builder<'_>, step: &[Wire], start: &Self) -> Self {
        let [up, right, down, left, _, hall] = step else { panic!("there are six steps") };
        let mut axis = |here: &[Wire], start: &[Wire], change: Wire| {
            let back = cs.product("a return ends at the start", hall, &(pack(start) - pack(here)));
            unpack(
                cs,
                "a step ends next door, in the world",
                &(pack(here) + change + back),
                AXIS_BITS,
            )
        };
        Self { x: axis(&self.x, &start.x, right - left), y: axis(&self.y, &start.y, down - up) }
    }
}
