//! What a room holds, and how each fact comes from a draw of 16 random bits.

use std::array;

use super::grid::{Direction, FACTS, Position};
use crate::builder::Builder;
use crate::gadgets::bits::{bit, low_u128, pack, private_bits};
use crate::wire::Wire;

pub(super) const DRAW_BITS: usize = 16;
const DRAWN: &str = "a fact follows from its draw";

/// The look of a block, and the one key that its rooms can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "they differ only in their look")]
pub enum Biome {
    Moss,
    Ember,
    Tide,
}

impl Biome {
    /// Every biome, in the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Moss, Self::Ember, Self::Tide];

    /// The name of the biome, and of its key.
    pub fn name(self) -> &'static str {
        ["moss", "ember", "tide"][self as usize]
    }
}

/// What lies in a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// The room is empty, as 12 in 16 are.
    Nothing,
    /// The room holds its biome's key, as 3 in 16 do.
    Key,
    /// The room holds an exit, as 1 in 16 does.
    Exit,
}

/// The six facts of a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    /// Whether each door is open, as 5 in 8 are, in the order of [`Direction::ALL`].
    pub doors: [bool; 4],
    /// What lies in the room.
    pub content: Content,
    /// The biome of the room's block.
    pub biome: Biome,
}

impl Room {
    /// Any room of the hall, whose biome means nothing.
    pub const HALL: Self = Self { doors: [true; 4], content: Content::Nothing, biome: Biome::Moss };

    /// The room that a draw for each fact gives.
    pub fn drawn(draws: [u16; FACTS]) -> Self {
        let [doors @ .., content, biome] = draws;
        let content = match content % 16 {
            0..3 => Content::Key,
            3 => Content::Exit,
            _ => Content::Nothing,
        };
        let biome = Biome::ALL[usize::from(biome % 3)];
        Self { doors: doors.map(|draw| draw % 8 < 5), content, biome }
    }

    /// The room as it is at `position`: the hall and the world's walls overrule what was drawn.
    pub fn at(self, position: Position) -> Self {
        let door = |way| position.beside(way).is_some_and(|to| to.is_hall() || self.is_open(way));
        if position.is_hall() {
            Self::HALL
        } else {
            Self { doors: Direction::ALL.map(door), ..self }
        }
    }

    /// Whether the door in `direction` is open.
    pub fn is_open(self, direction: Direction) -> bool {
        self.doors[direction as usize]
    }

    /// Packs the room into a byte. From the lowest bit: four doors, two bits of content and two of
    /// biome.
    pub fn code(self) -> u8 {
        let doors: u8 = (0..4).map(|at| u8::from(self.doors[at]) << at).sum();
        doors | (self.content as u8) << 4 | (self.biome as u8) << 6
    }

    /// Each of the room's facts as a number.
    pub fn values(self) -> [u8; FACTS] {
        let [up, right, down, left] = self.doors.map(u8::from);
        [up, right, down, left, self.content as u8, self.biome as u8]
    }

    /// The room with these [`Self::values`], which must be in range.
    pub(super) fn from_values([doors @ .., content, biome]: [u8; FACTS]) -> Self {
        let content = [Content::Nothing, Content::Key, Content::Exit][usize::from(content)];
        Self { doors: doors.map(|door| door == 1), content, biome: Biome::ALL[usize::from(biome)] }
    }

    /// The room with this [`Self::code`].
    pub fn from_code(code: u8) -> Option<Self> {
        let contents = [Content::Nothing, Content::Key, Content::Exit];
        Some(Self {
            doors: array::from_fn(|at| code >> at & 1 == 1),
            content: *contents.get(usize::from(code >> 4 & 3))?,
            biome: *Biome::ALL.get(usize::from(code >> 6))?,
        })
    }
}

/// A [`Room`] in a circuit, as the bits of its code.
pub(super) struct RoomWires {
    pub doors: [Wire; 4],
    /// A bit for a key, and one for an exit.
    pub content: [Wire; 2],
    pub biome: [Wire; 2],
}

impl RoomWires {
    pub const BITS: usize = 8;

    pub fn of(bits: &[Wire]) -> Self {
        fn run<const N: usize>(bits: &[Wire]) -> [Wire; N] {
            array::from_fn(|at| bits[at].clone())
        }
        Self { doors: run(bits), content: run(&bits[4..]), biome: run(&bits[6..]) }
    }

    pub fn code(&self) -> Wire {
        pack(&[&self.doors[..], &self.content, &self.biome].concat())
    }
}

pub(super) fn drawn_door(cs: &mut Builder<'_>, draw: &[Wire]) -> Wire {
    let neither = cs.product(DRAWN, &draw[0].not(), &draw[1].not());
    cs.product(DRAWN, &draw[2], &neither.not()).not()
}

pub(super) fn drawn_content(cs: &mut Builder<'_>, draw: &[Wire]) -> [Wire; 2] {
    let below_four = cs.product(DRAWN, &draw[2].not(), &draw[3].not());
    let both = cs.product(DRAWN, &draw[0], &draw[1]);
    let exit = cs.product(DRAWN, &below_four, &both);
    [below_four - &exit, exit]
}

pub(super) fn drawn_biome(cs: &mut Builder<'_>, draw: &[Wire]) -> [Wire; 2] {
    const REMAINDER: &str = "a biome is its draw's remainder";
    let draw = pack(&draw[..DRAW_BITS]);
    let number = low_u128(draw.value());
    let biome = [1, 2].map(|remainder| bit(cs, REMAINDER, (number % 3 == remainder).into()));
    cs.enforce(REMAINDER, &biome[0], &biome[1], &Wire::default());
    let third = pack(&private_bits(cs, "a third of a draw", (number / 3).into(), DRAW_BITS - 1));
    cs.enforce_equal(REMAINDER, &(third * 3 + pack(&biome)), &draw);
    biome
}
