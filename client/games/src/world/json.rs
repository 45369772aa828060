//! The world as programs see it. The doc comments here are the descriptions in its JSON Schemas.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// All that one seat knows of a world. An explorer wins by standing on an exit with all three keys.
/// Keys and exits lie only in shrines, which are the rooms whose `x` and `y` are both multiples of 3.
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
    /// The moves until the next of those shifts.
    pub moves_to_shift: Option<u16>,
    /// How often the dungeon has shifted. A shift draws every room anew, except for the hall.
    pub shifts: u16,
    /// Where this seat's explorer stands.
    pub position: Coordinates,
    /// The room in which it stands. It is null between a step and the sight of the new room, and so
    /// never when a choice is owed.
    pub here: Option<KnownRoom>,
    /// The last step that it made, which is never a journey. It is null before the first.
    pub last_step: Option<WorldChoice>,
    /// What it needs next, in one sentence for people.
    pub advice: String,
    /// The keys that it holds. Each biome has one.
    pub keys: Vec<BiomeName>,
    /// The four rooms of the hall, and every room in which it has stood.
    pub rooms: Vec<KnownRoom>,
    /// The places of those rooms that are certain and have an exit.
    pub exits: Vec<Coordinates>,
    /// The shrines that are not certain, but whose biome a room of their block has shown.
    pub shrine_hints: Vec<ShrineHint>,
    /// The rooms to which it can travel, from the nearest. Some are unseen rooms behind a known door.
    pub destinations: Vec<Destination>,
    /// How many others it found in its room. Only the tracks mode tells this, and in others it is 0.
    pub company: u8,
    /// Whether the last answers went by name and not anonymously. It is null before any have gone,
    /// and outside the tracks mode.
    pub answers_by_name: Option<bool>,
    /// What everybody knows of each explorer, in the order of their seats.
    pub explorers: Vec<PublicExplorer>,
    /// The paths that other explorers have shown after the end, checked against the match's record.
    pub shown_paths: Vec<ExplorerPath>,
}

/// All that somebody without a seat knows of a world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PublicWorld {
    /// The match's mode: "traceless", "open" or "tracks".
    pub mode: &'static str,
    /// How many moves every explorer has made.
    pub moves: u16,
    /// The moves that each explorer has.
    pub move_limit: u16,
    /// How often the dungeon has shifted.
    pub shifts: u16,
    /// What everybody knows of each explorer, in the order of their seats.
    pub explorers: Vec<PublicExplorer>,
    /// The paths that explorers have shown after the end, checked against the match's record.
    pub shown_paths: Vec<ExplorerPath>,
}

/// The end of a shortest known route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Destination {
    /// The room that the route leads to.
    pub position: Coordinates,
    /// How many moves the route takes.
    pub moves: u16,
    /// The room before the last move, which is where the explorer stands or another destination.
    pub before: Coordinates,
    /// Whether the room is unseen, may have changed, or holds a key that the explorer lacks.
    pub is_worth_a_visit: bool,
}

/// A shrine that is yet to be seen, and the only key that it can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct ShrineHint {
    /// Where it is.
    pub position: Coordinates,
    /// Its biome.
    pub biome: BiomeName,
}

/// What is the same in every world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct WorldPlan {
    /// The number of rooms in a row, and in a column.
    pub side: u8,
    /// The rooms of the hall.
    pub hall: Vec<KnownRoom>,
    /// The places of all shrines.
    pub shrines: Vec<Coordinates>,
}

/// Where an explorer went, and what it saw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct ExplorerPath {
    /// Its seat's number.
    pub seat: u8,
    /// Its starting room, and then the room in which each of its moves ended.
    pub steps: Vec<Coordinates>,
    /// The rooms as it last saw them. None counts as certain, and their `doors` are those without a lock.
    pub rooms: Vec<KnownRoom>,
}

/// The place of a room in the world, which is 32 rooms wide and 32 high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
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
    /// What it is, in words for people, such as "a tide shrine with a key".
    pub name: String,
    /// The ways in which it has a door that is open, or whose key this seat holds. Each is also the
    /// choice that walks through that door.
    pub doors: Vec<Way>,
    /// Its locked doors, whether or not this seat holds their keys.
    pub locks: Vec<Lock>,
    /// Its biome. It is null in the hall.
    pub biome: Option<BiomeName>,
    /// What it holds.
    pub content: RoomContent,
    /// Whether it is one of the four rooms of the hall, which never change.
    pub is_hall: bool,
    /// Whether it is a shrine. No other room holds anything.
    pub is_shrine: bool,
    /// Whether all this holds for the next step. It may not once the dungeon has shifted or, in the
    /// tracks mode, once the explorer has forgotten the room.
    pub is_certain: bool,
    /// How many others had left footprints in it. Only the tracks mode tells this, and in others it is 0.
    pub footprints: u8,
    /// The ways in which the next room had footprints of others who had not been in this one. Only the
    /// tracks mode tells this.
    pub footprints_next_door: Vec<Way>,
    /// How many others had been in its 2x2 block, and not in this room. Only the tracks mode tells this.
    pub footprints_in_block: u8,
}

/// A side of a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "as on the map")]
pub enum Way {
    Up,
    Right,
    Down,
    Left,
}

/// A locked door.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Lock {
    /// The side of the room that it is on.
    pub way: Way,
    /// The key that opens it, from either side. The key is not used up.
    pub key: BiomeName,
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
    /// Whether it has found the last of the three keys. Only the open mode shows if it gives them up again.
    pub has_found_last_key: bool,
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

/// A step or a journey. A walk needs one of the room's `doors`, and staying and returning are always legal.
/// A question lists all legal steps, and no journeys.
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
    /// Returns to the room of the hall in which this seat started, which costs all its keys.
    Hall,
    /// Walks to one of the `destinations`, a move at a time and with no question between. It stops early
    /// if this seat takes a key or meets somebody, if a rival finds its last key, escapes or drops out,
    /// or if the dungeon shifts.
    Travel(Coordinates),
}
