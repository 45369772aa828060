//! The map, as rows of characters. Every mark has a shape of its own, so colour is only a help.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use fogbound_circuits::world::{Biome, Content, Direction, Door, Keyring, Position, Room};

use super::path::ShownPath;
pub use super::view::KEY;
use super::view::{Progress, View, shrines};

/// The mark of an exit.
pub const EXIT: char = '⌂';
/// The mark of a shrine that is yet to be seen.
pub const SHRINE: char = '○';
/// The mark of a shrine that holds nothing.
pub const EMPTY: char = '×';
/// The mark of the explorer whose map it is.
pub const YOU: char = '@';
/// The mark of others' footprints.
pub const FOOTPRINTS: char = '∴';
/// The mark of an unseen explorer in the same room.
pub const SOMEONE: char = '?';
/// The mark of an unseen room behind a door.
pub const FOG: char = '░';
/// The columns and rows from one room to the next.
pub const PITCH: (i32, i32) = (4, 2);
/// The columns that the numbers of the rows take in a map's text.
const MARGIN: i32 = 3;

/// The character with which a biome's floor is drawn.
pub fn texture(biome: Biome) -> char {
    ['"', '^', '~'][biome as usize]
}

/// The letter of a lock: the initial of its key, as a capital while that key is lacking.
pub fn lock_letter(lock: Biome, keys: Keyring) -> char {
    (if keys.has(lock) { ['m', 'e', 't'] } else { ['M', 'E', 'T'] })[lock as usize]
}

/// The arrow that points in a direction.
pub fn arrow(way: Direction) -> char {
    ['↑', '→', '↓', '←'][way as usize]
}

/// What a character stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// A wall of a room that is certain.
    Wall,
    /// A locked door that takes this key.
    Lock(Biome),
    /// The fog, the hall's floor, and whatever a shift or forgetting has made uncertain.
    Faint,
    /// The floor of a room that is certain.
    Floor,
    /// A shrine that is yet to be seen, with its biome if another room has shown that.
    Shrine(Option<Biome>),
    /// A key.
    Key,
    /// An exit.
    Exit,
    /// The explorer whose map it is.
    You,
    /// Another explorer, or its trail.
    Seat(u8),
    /// An explorer whose seat is unknown, or its footprints.
    Stranger,
}

/// One character of a map.
#[derive(Clone, Copy)]
pub struct Cell {
    /// The character.
    pub glyph: char,
    /// What it stands for.
    pub feature: Feature,
    /// The biome, inside a room that is certain.
    pub ground: Option<Biome>,
}

/// Cells by their row and column in a picture of the whole world.
#[derive(Default)]
pub struct Map {
    cells: BTreeMap<(i32, i32), Cell>,
    /// The keys of the explorer who reads it.
    keys: Keyring,
}

/// The row and column of a room's middle.
pub fn middle(position: Position) -> (i32, i32) {
    let (x, y) = position.coordinates();
    (y * PITCH.1 + 1, x * PITCH.0 + 2)
}

/// The room that holds a row and column, with the walls above it and to its left.
pub fn room_at((row, column): (i32, i32)) -> Option<Position> {
    Position::new(column.div_euclid(PITCH.0), row.div_euclid(PITCH.1))
}

/// The rooms of the hall, which everybody knows.
fn hall() -> impl Iterator<Item = (Position, Room, bool)> {
    (0..4).map(|seat| (Position::start(seat), Room::HALL, true))
}

/// The rooms that an explorer has stood in, each with whether it is certain.
fn rooms_of(view: &View) -> impl Iterator<Item = (Position, Room, bool)> {
    let certain = |position| view.certain(position).map(|room| (position, room, true));
    let rooms = view.rooms.iter();
    // The room underfoot may be of the last era, and yet it is what the next step obeys.
    rooms.map(move |(&at, seen)| certain(at).unwrap_or((at, seen.room, false)))
}

impl Map {
    /// Draws what `view` knows.
    pub fn of(view: &View) -> Self {
        let mut map = Self::draw(rooms_of(view).collect(), view.keys);
        for shrine in shrines().filter(|&shrine| view.certain(shrine).is_none()) {
            map.unseen_shrine(shrine, view.biome_at(shrine));
        }
        map.trails(&view.progress, |position| !view.rooms.contains_key(&position));
        // Fresh marks are drawn over faded ones.
        let mut traces = Vec::from_iter(&view.traces);
        traces.sort_by_key(|&(&position, _)| view.certain(position).is_some());
        for (&position, traces) in traces {
            let is_fresh = view.certain(position).is_some();
            let feature = if is_fresh { Feature::Stranger } else { Feature::Faint };
            let next_door = traces.next_door().filter_map(|way| position.beside(way));
            let trodden = next_door.chain((traces.footprints() > 0).then_some(position));
            for (row, column) in trodden.map(middle) {
                map.put((row, column - 1), FOOTPRINTS, feature);
            }
        }
        if view.company() > 0 {
            let (row, column) = middle(view.position);
            map.put((row, column - 1), SOMEONE, Feature::Stranger);
        }
        let others = view.progress.positions.iter().filter(|(seat, _)| **seat != view.seat);
        for (&seat, &position) in others {
            map.stand_seat(position, seat);
        }
        map.stand(view.position, YOU, Feature::You);
        map
    }

    /// Draws the path and the rooms of `seat`. The other rooms that `view` knows are faint.
    pub fn of_rival(view: &View, seat: u8, path: &ShownPath) -> Self {
        let own = rooms_of(view).map(|(position, room, _)| (position, room, false));
        let mut map = Self::with_path(own.collect(), seat, path);
        map.stand(view.position, YOU, Feature::You);
        map
    }

    /// Draws the path and the rooms of `seat`.
    pub(super) fn of_path(seat: u8, path: &ShownPath) -> Self {
        Self::with_path(Vec::new(), seat, path)
    }

    /// Draws what everybody knows, in a mode that shows where explorers are.
    pub(super) fn of_explorers(progress: &Progress) -> Self {
        let mut map = Self::of_rooms(hall().collect());
        map.trails(progress, |_| true);
        for (&seat, &position) in &progress.positions {
            map.stand_seat(position, seat);
        }
        map
    }

    /// Draws these rooms, each with whether it is certain.
    pub fn of_rooms(rooms: Vec<(Position, Room, bool)>) -> Self {
        Self::draw(rooms, Keyring::default())
    }

    fn with_path(mut rooms: Vec<(Position, Room, bool)>, seat: u8, path: &ShownPath) -> Self {
        rooms.extend(path.rooms.iter().map(|(&at, &room)| (at, room, true)).chain(hall()));
        let mut map = Self::of_rooms(rooms);
        map.cells.retain(|_, cell| cell.glyph != FOG);
        for pair in path.steps.windows(2) {
            let walked = |&way: &Direction| pair[0].beside(way) == Some(pair[1]);
            let Some(way) = Direction::ALL.into_iter().find(walked) else { continue };
            let [(row, column), (to_row, to_column)] = [pair[0], pair[1]].map(middle);
            let doorway = ((row + to_row) / 2, (column + to_column) / 2);
            map.put(doorway, arrow(way), Feature::Seat(seat));
        }
        map.stand_seat(path.end(), seat);
        map
    }

    fn draw(mut rooms: Vec<(Position, Room, bool)>, keys: Keyring) -> Self {
        let mut map = Self { cells: BTreeMap::new(), keys };
        rooms.sort_by_key(|&(.., is_certain)| is_certain);
        for &(position, room, _) in rooms.iter().filter(|&&(.., is_certain)| is_certain) {
            let is_passable = |&way: &Direction| keys.passes(room.door(way), position.lock(way));
            let ways = Direction::ALL.into_iter().filter(is_passable);
            for (row, column) in ways.filter_map(|way| position.beside(way)).map(middle) {
                for across in -1..=1 {
                    map.put((row, column + across), FOG, Feature::Faint);
                }
            }
        }
        for &(position, room, is_certain) in &rooms {
            map.floor(position, room, is_certain);
            Direction::ALL.into_iter().for_each(|way| map.door(position, room, way, is_certain));
        }
        for (row, column) in rooms.iter().map(|&(position, ..)| middle(position)) {
            for (down, across) in [(-1, -2), (-1, 2), (1, -2), (1, 2)] {
                map.corner(row + down, column + across);
            }
        }
        map
    }

    fn floor(&mut self, position: Position, room: Room, is_certain: bool) {
        let (row, column) = middle(position);
        let is_lit = is_certain && !position.is_hall();
        let floor = (if position.is_hall() { ':' } else { texture(room.biome) }, Feature::Floor);
        let content = match room.content {
            Content::Nothing => (if position.is_shrine() { EMPTY } else { ' ' }, Feature::Floor),
            Content::Key => (KEY, Feature::Key),
            Content::Exit => (EXIT, Feature::Exit),
        };
        for (across, (glyph, feature)) in (-1..).zip([floor, content, floor]) {
            let (feature, ground) =
                if is_lit { (feature, Some(room.biome)) } else { (Feature::Faint, None) };
            self.cells.insert((row, column + across), Cell { glyph, feature, ground });
        }
    }

    /// Draws one side of a room. A lock is set in a wall until its key is held.
    fn door(&mut self, position: Position, room: Room, way: Direction, is_certain: bool) {
        let (row, column) = middle(position);
        let (down, across) = [(-1, 0), (0, 2), (1, 0), (0, -2)][way as usize];
        let (row, column) = (row + down, column + across);
        let is_level = across == 0;
        let (door, lock) = (room.door(way), position.lock(way));
        let walls = if is_certain { ['│', '─'] } else { ['┆', '┄'] };
        let glyph = if self.keys.passes(door, lock) { ' ' } else { walls[usize::from(is_level)] };
        let lit = |feature| if is_certain { feature } else { Feature::Faint };
        for along in if is_level { -1..=1 } else { 0..=0 } {
            self.put((row, column + along), glyph, lit(Feature::Wall));
        }
        if door == Door::Locked {
            self.put((row, column), lock_letter(lock, self.keys), lit(Feature::Lock(lock)));
        }
    }

    /// Joins the walls that meet there.
    fn corner(&mut self, row: i32, column: i32) {
        const JOINTS: [char; 16] =
            ['·', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼'];
        let around = [(-1, 0), (0, 1), (1, 0), (0, -1)];
        let sides = around.map(|(down, across)| self.at(row + down, column + across));
        let is_shut = |side: &Cell| side.glyph != ' ' && !side.glyph.is_lowercase();
        let joint: usize = (0..4).map(|way| usize::from(is_shut(&sides[way])) << way).sum();
        let is_certain = sides.iter().any(|side| is_shut(side) && side.feature != Feature::Faint);
        let feature = if is_certain { Feature::Wall } else { Feature::Faint };
        self.put((row, column), JOINTS[joint], feature);
    }

    /// Marks a shrine, between two patches of its floor if its biome is known.
    fn unseen_shrine(&mut self, position: Position, biome: Option<Biome>) {
        let (row, column) = middle(position);
        self.put((row, column), SHRINE, Feature::Shrine(biome));
        let Some(floor) = biome.map(texture) else { return };
        for across in [-1, 1] {
            self.put((row, column + across), floor, Feature::Shrine(biome));
        }
    }

    /// Marks where explorers have been, in the rooms that `is_marked` picks.
    fn trails(&mut self, progress: &Progress, is_marked: impl Fn(Position) -> bool) {
        for &(position, seat) in progress.trails.iter().filter(|(position, _)| is_marked(*position))
        {
            let glyph = if position.is_shrine() { SHRINE } else { '•' };
            self.put(middle(position), glyph, Feature::Seat(seat));
        }
    }

    fn stand_seat(&mut self, position: Position, seat: u8) {
        self.stand(position, char::from(b'0' + seat), Feature::Seat(seat));
    }

    /// Puts a figure in the middle of a room, and moves what was there aside.
    fn stand(&mut self, position: Position, glyph: char, feature: Feature) {
        let (row, column) = middle(position);
        let is_mark = |cell: Cell| matches!(cell.glyph, KEY | EXIT | SHRINE | EMPTY | '0'..='9');
        let displaced = self.at(row, column);
        if is_mark(displaced) {
            let side = if is_mark(self.at(row, column + 1)) { -1 } else { 1 };
            self.cells.insert((row, column + side), displaced);
        }
        self.put((row, column), glyph, feature);
    }

    fn put(&mut self, (row, column): (i32, i32), glyph: char, feature: Feature) {
        self.cells.insert((row, column), Cell { glyph, feature, ..self.at(row, column) });
    }

    /// The cell in this row and column, which is blank if nothing is drawn there.
    pub fn at(&self, row: i32, column: i32) -> Cell {
        let blank = Cell { glyph: ' ', feature: Feature::Faint, ground: None };
        self.cells.get(&(row, column)).copied().unwrap_or(blank)
    }

    /// The rows and the columns that hold all but the far shrines.
    pub fn extent(&self) -> [RangeInclusive<i32>; 2] {
        let drawn = self.cells.iter().filter(|(_, cell)| cell.feature != Feature::Shrine(None));
        let (rows, columns): (Vec<i32>, Vec<i32>) = drawn.map(|(&at, _)| at).unzip();
        [rows, columns].map(|values| {
            values.iter().copied().min().unwrap_or(1)..=values.iter().copied().max().unwrap_or(0)
        })
    }

    /// The whole map in plain text, with the number of each room's column and row.
    pub fn text(&self) -> String {
        self.text_within(i32::MAX)
    }

    /// Gives [`Self::text`] in at most `width` columns. A wider map is cut into parts, one below the other.
    pub(super) fn text_within(&self, width: i32) -> String {
        let [rows, columns] = self.extent();
        let first = columns.start() - columns.start().rem_euclid(PITCH.0);
        let columns: Vec<i32> = (first..=*columns.end()).collect();
        let per_part = (width - MARGIN) / PITCH.0 * PITCH.0;
        let part = |columns: &[i32]| {
            let rooms = columns.chunks(PITCH.0 as usize).filter(|room| room.len() > 2);
            let numbers: String = rooms.map(|room| format!("{:>3} ", room[0] / PITCH.0)).collect();
            let line = |row: i32| {
                let is_middle = row % PITCH.1 == 1;
                let number = if is_middle { (row / PITCH.1).to_string() } else { String::new() };
                let cells = columns.iter().map(|&column| self.at(row, column).glyph);
                format!("{number:>2} {}", String::from_iter(cells))
            };
            let lines = [format!("   {numbers}")].into_iter().chain(rows.clone().map(line));
            lines.map(|line| line.trim_end().to_owned()).collect::<Vec<_>>().join("\n")
        };
        columns.chunks(per_part as usize).map(part).collect::<Vec<_>>().join("\n")
    }
}
