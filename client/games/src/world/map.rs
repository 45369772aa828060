//! The map, as rows of characters. Every mark has a shape of its own, so colour is only a help.

use std::collections::BTreeMap;

use fogbound_circuits::world::{Biome, Content, Direction, Position, Room};

use super::view::View;

/// The mark of a key.
pub const KEY: char = '♦';
/// The mark of an exit.
pub const EXIT: char = '⌂';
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

/// The character with which a biome's floor is drawn.
pub fn texture(biome: Biome) -> char {
    ['"', '^', '~'][biome as usize]
}

/// What a character stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// A wall of a room that is certain.
    Wall,
    /// The fog, the hall's floor, and whatever a shift or forgetting has made uncertain.
    Faint,
    /// The floor of a room that is certain.
    Floor,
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
pub struct Map(BTreeMap<(i32, i32), Cell>);

/// The row and column of a room's middle.
pub fn middle(position: Position) -> (i32, i32) {
    let (x, y) = position.coordinates();
    (y * PITCH.1 + 1, x * PITCH.0 + 2)
}

impl Map {
    /// Draws what `view` knows.
    pub fn of(view: &View) -> Self {
        let room = |position| view.certain(position).map(|room| (position, room, true));
        let rooms = view.rooms.iter().map(|(&at, seen)| room(at).unwrap_or((at, seen.room, false)));
        // The room underfoot may be of the last era, and yet it is what the next step obeys.
        let mut map = Self::of_rooms(rooms.chain(room(view.position)).collect());
        for &(position, seat) in &view.progress.trails {
            if !view.rooms.contains_key(&position) {
                map.put(middle(position), '•', Feature::Seat(seat));
            }
        }
        for (&position, _) in view.traces.iter().filter(|(_, traces)| traces.footprints() > 0) {
            let (row, column) = middle(position);
            let is_fresh = view.certain(position).is_some();
            map.put(
                (row, column - 1),
                FOOTPRINTS,
                if is_fresh { Feature::Stranger } else { Feature::Faint },
            );
        }
        if view.company() > 0 {
            let (row, column) = middle(view.position);
            map.put((row, column - 1), SOMEONE, Feature::Stranger);
        }
        let others = view.progress.positions.iter().filter(|(seat, _)| **seat != view.seat);
        for (&seat, &position) in others {
            map.stand(position, char::from(b'0' + seat), Feature::Seat(seat));
        }
        map.stand(view.position, YOU, Feature::You);
        map
    }

    /// Draws these rooms, each with whether it is certain.
    pub fn of_rooms(mut rooms: Vec<(Position, Room, bool)>) -> Self {
        let mut map = Self::default();
        rooms.sort_by_key(|&(.., is_certain)| is_certain);
        for &(position, room, _) in rooms.iter().filter(|&&(.., is_certain)| is_certain) {
            let ways = Direction::ALL
                .into_iter()
                .filter(|&way| room.door(way) != fogbound_circuits::world::Door::Wall);
            for (row, column) in ways.filter_map(|way| position.beside(way)).map(middle) {
                for across in -1..=1 {
                    map.put((row, column + across), FOG, Feature::Faint);
                }
            }
        }
        for &(position, room, is_certain) in &rooms {
            map.room(position, room, is_certain);
        }
        for (row, column) in rooms.iter().map(|&(position, ..)| middle(position)) {
            for (down, across) in [(-1, -2), (-1, 2), (1, -2), (1, 2)] {
                map.corner(row + down, column + across);
            }
        }
        map
    }

    fn room(&mut self, position: Position, room: Room, is_certain: bool) {
        let (row, column) = middle(position);
        let is_lit = is_certain && !position.is_hall();
        let floor = if position.is_hall() { ':' } else { texture(room.biome) };
        let content = match room.content {
            Content::Nothing => (' ', Feature::Floor),
            Content::Key => (KEY, Feature::Key),
            Content::Exit => (EXIT, Feature::Exit),
        };
        for (across, (glyph, feature)) in
            (-1..).zip([(floor, Feature::Floor), content, (floor, Feature::Floor)])
        {
            let (feature, ground) =
                if is_lit { (feature, Some(room.biome)) } else { (Feature::Faint, None) };
            self.0.insert((row, column + across), Cell { glyph, feature, ground });
        }

        let (level, upright, feature) =
            if is_certain { ('─', '│', Feature::Wall) } else { ('┄', '┆', Feature::Faint) };
        let wall = |way, glyph| {
            if room.door(way) != fogbound_circuits::world::Door::Wall { ' ' } else { glyph }
        };
        for across in -1..=1 {
            self.put((row - 1, column + across), wall(Direction::Up, level), feature);
            self.put((row + 1, column + across), wall(Direction::Down, level), feature);
        }
        self.put((row, column - 2), wall(Direction::Left, upright), feature);
        self.put((row, column + 2), wall(Direction::Right, upright), feature);
    }

    /// Joins the walls that meet there.
    fn corner(&mut self, row: i32, column: i32) {
        const JOINTS: [char; 16] =
            ['·', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼'];
        let around = [(-1, 0), (0, 1), (1, 0), (0, -1)];
        let walls = around.map(|(down, across)| self.at(row + down, column + across));
        let joint: usize = (0..4).map(|way| usize::from(walls[way].glyph != ' ') << way).sum();
        let is_certain =
            walls.iter().any(|wall| wall.glyph != ' ' && wall.feature == Feature::Wall);
        self.put(
            (row, column),
            JOINTS[joint],
            if is_certain { Feature::Wall } else { Feature::Faint },
        );
    }

    /// Puts a figure in the middle of a room, and moves what was there aside.
    fn stand(&mut self, position: Position, glyph: char, feature: Feature) {
        let (row, column) = middle(position);
        let is_mark = |cell: Cell| matches!(cell.glyph, KEY | EXIT | '0'..='9');
        let displaced = self.at(row, column);
        if is_mark(displaced) {
            let side = if is_mark(self.at(row, column + 1)) { -1 } else { 1 };
            self.0.insert((row, column + side), displaced);
        }
        self.put((row, column), glyph, feature);
    }

    fn put(&mut self, (row, column): (i32, i32), glyph: char, feature: Feature) {
        self.0.insert((row, column), Cell { glyph, feature, ..self.at(row, column) });
    }

    /// The cell in this row and column, which is blank if nothing is drawn there.
    pub fn at(&self, row: i32, column: i32) -> Cell {
        let blank = Cell { glyph: ' ', feature: Feature::Faint, ground: None };
        self.0.get(&(row, column)).copied().unwrap_or(blank)
    }

    /// The whole map, in plain text.
    pub fn text(&self) -> String {
        let (rows, columns) = (self.0.keys().map(|at| at.0), self.0.keys().map(|at| at.1));
        let span = |values: Vec<i32>| {
            values.iter().copied().min().unwrap_or(1)..=values.iter().copied().max().unwrap_or(0)
        };
        let columns = span(columns.collect());
        let line = |row| {
            let line: String = columns.clone().map(|column| self.at(row, column).glyph).collect();
            line.trim_end().to_owned()
        };
        span(rows.collect()).map(line).collect::<Vec<_>>().join("\n")
    }
}
