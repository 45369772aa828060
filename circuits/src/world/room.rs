//! What a room holds, and how each fact comes from a draw of 16 random bits.

use std::array;

use super::biome::Biome;
use super::grid::{Direction, FACTS, Position};
use crate::builder::Builder;
use crate::gadgets::bits::{modulo_three, pack};
use crate::wire::Wire;

pub(super) const DRAW_BITS: usize = 16;
/// The number of values that each fact can have.
pub(super) const VALUES: u8 = 3;
/// The number of bits in a fact's value.
pub(super) const VALUE_BITS: usize = 2;
const DRAWN: &str = "a fact follows from its draw";

/// What lies between two rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Door {
    /// Nobody gets through, as at 1 in 4.
    Wall,
    /// Everybody gets through, as at 2 in 4.
    Open,
    /// It takes the key of its [colour](Position::lock), as 1 in 4 do.
    Locked,
}

/// What lies in a room. Only a [shrine](Position::is_shrine) holds anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// The room is empty, as 3 shrines in 8 are.
    Nothing,
    /// The room holds its biome's key, as 4 shrines in 8 do.
    Key,
    /// The room holds an exit, as 1 shrine in 8 does.
    Exit,
}

/// The six facts of a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    /// The doors, in the order of [`Direction::ALL`].
    pub doors: [Door; 4],
    /// What lies in the room.
    pub content: Content,
    /// The biome of the room's block.
    pub biome: Biome,
}

impl Room {
    /// Any room of the hall, whose biome means nothing.
    pub const HALL: Self =
        Self { doors: [Door::Open; 4], content: Content::Nothing, biome: Biome::Moss };

    /// The room that a draw for each fact gives.
    pub fn drawn(draws: [u16; FACTS]) -> Self {
        let [doors @ .., content, biome] = draws;
        let door = |draw: u16| match draw % 4 {
            0 | 1 => Door::Open,
            2 => Door::Locked,
            _ => Door::Wall,
        };
        let content = match content % 8 {
            0..4 => Content::Key,
            4 => Content::Exit,
            _ => Content::Nothing,
        };
        Self { doors: doors.map(door), content, biome: Biome::ALL[usize::from(biome % 3)] }
    }

    /// The room as it is at `position`. The hall and the world's walls overrule what was drawn, and
    /// only a shrine keeps its content.
    pub fn at(self, position: Position) -> Self {
        if position.is_hall() {
            return Self::HALL;
        }
        let door = |way| match position.beside(way) {
            None => Door::Wall,
            Some(to) if to.is_hall() => Door::Open,
            Some(_) => self.door(way),
        };
        let content = if position.is_shrine() { self.content } else { Content::Nothing };
        Self { doors: Direction::ALL.map(door), content, ..self }
    }

    /// The door in `direction`.
    pub fn door(self, direction: Direction) -> Door {
        self.doors[direction as usize]
    }

    /// Packs the room into two bits for each of its [`Self::values`], of which the first is lowest.
    pub fn code(self) -> u16 {
        self.values().iter().rev().fold(0, |high, &value| high << VALUE_BITS | u16::from(value))
    }

    /// Each of the room's facts as a number below three.
    pub fn values(self) -> [u8; FACTS] {
        let [up, right, down, left] = self.doors.map(|door| door as u8);
        [up, right, down, left, self.content as u8, self.biome as u8]
    }

    /// The room with these [`Self::values`]. It panics unless they are below three.
    pub fn from_values(values: [u8; FACTS]) -> Self {
        let [doors @ .., content, biome] = values.map(usize::from);
        Self {
            doors: doors.map(|door| [Door::Wall, Door::Open, Door::Locked][door]),
            content: [Content::Nothing, Content::Key, Content::Exit][content],
            biome: Biome::ALL[biome],
        }
    }

    /// The room with this [`Self::code`], if there is one.
    pub fn from_code(code: u16) -> Option<Self> {
        let values = array::from_fn(|fact| (code >> (fact * VALUE_BITS) & 0b11) as u8);
        let is_room = code >> RoomWires::BITS == 0 && values.iter().all(|&value| value < VALUES);
        is_room.then(|| Self::from_values(values))
    }
}

/// A fact's value in a circuit: a bit that is set if it is 1, and a bit that is set if it is 2.
pub(super) type ValueWires = [Wire; VALUE_BITS];

/// A [`Room`] in a circuit, as the bits of its code.
pub(super) struct RoomWires {
    /// For each door, whether it is open and whether it is locked.
    pub doors: [ValueWires; 4],
    /// Whether there is a key, and whether there is an exit.
    pub content: ValueWires,
    /// Whether the biome is ember, and whether it is tide.
    pub biome: ValueWires,
}

impl RoomWires {
    pub const BITS: usize = FACTS * VALUE_BITS;

    pub fn of(bits: &[Wire]) -> Self {
        let [doors @ .., content, biome]: [ValueWires; FACTS] =
            array::from_fn(|fact| array::from_fn(|at| bits[fact * VALUE_BITS + at].clone()));
        Self { doors, content, biome }
    }

    /// Computes [`Room::drawn`] in a circuit, from the bits of one draw after another.
    pub fn drawn(cs: &mut Builder<'_>, bits: &[Wire]) -> Self {
        let [doors @ .., content, biome]: [&[Wire]; FACTS] =
            array::from_fn(|fact| &bits[fact * DRAW_BITS..]);
        Self {
            doors: doors.map(|draw| drawn_door(cs, draw)),
            content: drawn_content(cs, content),
            biome: drawn_biome(cs, biome),
        }
    }

    /// Computes [`Room::values`] in a circuit.
    pub fn values(&self) -> [Wire; FACTS] {
        let [up, right, down, left] = &self.doors;
        [up, right, down, left, &self.content, &self.biome].map(|value| pack(value))
    }

    pub fn code(&self) -> Wire {
        pack(&[self.doors.as_flattened(), &self.content, &self.biome].concat())
    }
}

pub(super) fn drawn_door(cs: &mut Builder<'_>, draw: &[Wire]) -> ValueWires {
    [draw[1].not(), cs.product(DRAWN, &draw[1], &draw[0].not())]
}

pub(super) fn drawn_content(cs: &mut Builder<'_>, draw: &[Wire]) -> ValueWires {
    let neither = cs.product(DRAWN, &draw[0].not(), &draw[1].not());
    [draw[2].not(), cs.product(DRAWN, &draw[2], &neither)]
}

pub(super) fn drawn_biome(cs: &mut Builder<'_>, draw: &[Wire]) -> ValueWires {
    modulo_three(cs, "a biome is its draw's remainder", &pack(&draw[..DRAW_BITS]), DRAW_BITS)
}

/// Returns `content` if `counts` is 1, and nothing if it is 0.
pub(super) fn content_if(cs: &mut Builder<'_>, counts: &Wire, content: &ValueWires) -> ValueWires {
    content.each_ref().map(|found| cs.product("only a shrine holds anything", counts, found))
}
