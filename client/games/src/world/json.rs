//! The world as programs see it. The doc comments here are the descriptions in its JSON Schemas.

use fogbound_circuits::world::{Biome, Content, Direction, Position, Step};
use fogbound_core::game::{Illegal, Programmable};
use rand::RngCore;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::game::World;
use super::mode::Mode;
use super::view::View;

/// All that one seat knows of a world. An explorer wins by standing on an exit with all three keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct WorldView {
    /// The match's mode: "traceless", "open" or "tracks".
    pub mode: &'static str,
    /// This seat's number, from 0.
    pub seat: u8,
    /// How many moves every explorer has made.
    pub moves: u16,
    /// The moves that each explorer has, after which the living share the pot.
    pub move_limit: u16,
    /// The number of moves between shifts of the dungeon. It is null unless the terms set one.
    pub shift_every: Option<u16>,
    /// How often the dungeon has shifted. A shift draws every room anew, except for the hall.
    pub shifts: u16,
    /// Where this seat's explorer stands.
    pub position: Coordinates,
    /// The room in which it stands. It is null between a step and the sight of the new room, and so
    /// never when a choice is owed.
    pub here: Option<KnownRoom>,
    /// The keys that it holds. Each biome has one.
    pub keys: Vec<BiomeName>,
    /// The four rooms of the hall, and every room in which it has stood.
    pub rooms: Vec<KnownRoom>,
    /// The places of those rooms that are certain and have an exit.
    pub exits: Vec<Coordinates>,
    /// How many others it found in its room. Only the tracks mode tells this, and in others it is 0.
    pub company: u8,
    /// Whether the last answers went by name and not anonymously. It is null before any have gone,
    /// and outside the tracks mode.
    pub answers_by_name: Option<bool>,
    /// What everybody knows of each explorer, in the order of their seats.
    pub explorers: Vec<PublicExplorer>,
}

/// The place of a room in the world, which is 32 rooms wide and 32 high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Coordinates {
    /// The column, from 0 to 31. A step right adds one.
    pub x: i32,
    /// The row, from 0 to 31. A step down adds one.
    pub y: i32,
}

/// A room, as it was when this seat's explorer last stood in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct KnownRoom {
    /// Where it is.
    pub position: Coordinates,
    /// The ways in which it has a door. Each is also the choice that walks through that door.
    pub doors: Vec<WorldChoice>,
    /// Its biome. It is null in the hall.
    pub biome: Option<BiomeName>,
    /// What it holds.
    pub content: RoomContent,
    /// Whether it is one of the four rooms of the hall, which never change.
    pub is_hall: bool,
    /// Whether all this holds for the next step. It may not once the dungeon has shifted or, in the
    /// tracks mode, once the explorer has forgotten the room.
    pub is_certain: bool,
    /// How many others had left footprints in it. Only the tracks mode tells this, and in others it is 0.
    pub footprints: u8,
}

/// The kind of a room, and of the key that it can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "they differ only in name")]
pub enum BiomeName {
    Moss,
    Ember,
    Tide,
}

/// What a room holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RoomContent {
    /// The room is empty.
    Nothing,
    /// The room has its biome's key, which every explorer who enters takes a copy of.
    Key,
    /// The room has an exit.
    Exit,
}

/// What everybody knows of one explorer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PublicExplorer {
    /// Its seat's number.
    pub seat: u8,
    /// Whether it is still in the race.
    pub status: ExplorerStatus,
    /// Where it stands. It is null outside the open mode, and once it has dropped out.
    pub position: Option<Coordinates>,
    /// The rooms to which it has stepped, in no order. It is empty outside the open mode.
    pub trail: Vec<Coordinates>,
}

/// Whether an explorer is still in the race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExplorerStatus {
    /// It is in the dungeon.
    Exploring,
    /// It has shown that it stands on an exit with all three keys.
    Escaped,
    /// It resigned, or was slashed.
    DroppedOut,
}

/// A step. A walk needs a door, and the other two are always legal. A question lists all legal steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WorldChoice {
    /// Walks to the room with `y` one less.
    Up,
    /// Walks to the room with `x` one more.
    Right,
    /// Walks to the room with `y` one more.
    Down,
    /// Walks to the room with `x` one less.
    Left,
    /// Stays in the room.
    Stay,
    /// Returns to the room of the hall in which this seat started.
    Hall,
}

impl<M: Mode> Programmable for World<M> {
    type JsonView = WorldView;
    type JsonChoice = WorldChoice;

    fn json_view(view: &View) -> WorldView {
        let keys = Biome::ALL.into_iter().filter(|&biome| view.keys.has(biome));
        WorldView {
            mode: M::LABEL,
            seat: view.seat,
            moves: view.progress.moves,
            move_limit: view.terms.limit,
            shift_every: Some(view.terms.period).filter(|&period| period != 0),
            shifts: view.progress.era,
            position: view.position.into(),
            here: view.here.and_then(|_| known_room(view, view.position)),
            keys: keys.map(BiomeName::from).collect(),
            rooms: view.rooms.keys().filter_map(|&position| known_room(view, position)).collect(),
            exits: view.exits().map(Coordinates::from).collect(),
            company: view.company(),
            answers_by_name: view.progress.by_name,
            explorers: (0..view.seats).map(|seat| public_explorer(view, seat)).collect(),
        }
    }

    fn choices(view: &View, _: &mut dyn RngCore) -> Vec<WorldChoice> {
        let legal = Step::ALL.into_iter().filter(|&step| view.allow(step).is_ok());
        legal.map(WorldChoice::from).collect()
    }

    fn read_choice(view: &View, choice: WorldChoice) -> Result<Step, Illegal> {
        view.allow(choice.into())
    }
}

fn known_room(view: &View, position: Position) -> Option<KnownRoom> {
    let certain = view.certain(position);
    let room = certain.or(view.rooms.get(&position).map(|seen| seen.room))?;
    let doors = Direction::ALL
        .into_iter()
        .filter(|&way| room.door(way) != fogbound_circuits::world::Door::Wall);
    Some(KnownRoom {
        position: position.into(),
        doors: doors.map(|way| Step::Walk(way).into()).collect(),
        biome: (!position.is_hall()).then(|| room.biome.into()),
        content: room.content.into(),
        is_hall: position.is_hall(),
        is_certain: certain.is_some(),
        footprints: view.traces.get(&position).map_or(0, |traces| traces.footprints()),
    })
}

fn public_explorer(view: &View, seat: u8) -> PublicExplorer {
    let progress = &view.progress;
    let status = if progress.dead.has(seat) {
        ExplorerStatus::DroppedOut
    } else if progress.escaped.has(seat) {
        ExplorerStatus::Escaped
    } else {
        ExplorerStatus::Exploring
    };
    let trail = progress.trails.iter().filter(|&&(_, walker)| walker == seat);
    PublicExplorer {
        seat,
        status,
        position: progress.positions.get(&seat).copied().map(Coordinates::from),
        trail: trail.map(|&(position, _)| position.into()).collect(),
    }
}

impl From<Position> for Coordinates {
    fn from(position: Position) -> Self {
        let (x, y) = position.coordinates();
        Self { x, y }
    }
}

impl From<Biome> for BiomeName {
    fn from(biome: Biome) -> Self {
        match biome {
            Biome::Moss => Self::Moss,
            Biome::Ember => Self::Ember,
            Biome::Tide => Self::Tide,
        }
    }
}

impl From<Content> for RoomContent {
    fn from(content: Content) -> Self {
        match content {
            Content::Nothing => Self::Nothing,
            Content::Key => Self::Key,
            Content::Exit => Self::Exit,
        }
    }
}

impl From<Step> for WorldChoice {
    fn from(step: Step) -> Self {
        match step {
            Step::Walk(Direction::Up) => Self::Up,
            Step::Walk(Direction::Right) => Self::Right,
            Step::Walk(Direction::Down) => Self::Down,
            Step::Walk(Direction::Left) => Self::Left,
            Step::Stay => Self::Stay,
            Step::Hall => Self::Hall,
        }
    }
}

impl From<WorldChoice> for Step {
    fn from(choice: WorldChoice) -> Self {
        match choice {
            WorldChoice::Up => Self::Walk(Direction::Up),
            WorldChoice::Right => Self::Walk(Direction::Right),
            WorldChoice::Down => Self::Walk(Direction::Down),
            WorldChoice::Left => Self::Walk(Direction::Left),
            WorldChoice::Stay => Self::Stay,
            WorldChoice::Hall => Self::Hall,
        }
    }
}
