//! The map, as rows of characters. Every mark has a shape of its own, so colour is only a help.

use std::collections::BTreeMap;

use fogbound_circuits::world::{Biome, Content, Direction, Position, Room};

use super::View;

pub const KEY: char = '♦';
pub const EXIT: char = '⌂';
pub const YOU: char = '@';
pub const FOOTPRINTS: char = '∴';
pub const SOMEONE: char = '?';
pub const FOG: char = '░';
/// The columns and rows from one room to the next.
pub const PITCH: (i32, i32) = (4, 2);

/// A biome's floor.
pub fn texture(biome: Biome) -> char {
    ['"', '^', '~'][biome as usize]
}

/// What a character stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Wall,
    /// The fog, the hall's floor, and whatever a shift or forgetting has made uncertain.
    Faint,
    Floor,
    Key,
    Exit,
    You,
    /// Another explorer, or its trail.
    Seat(u8),
    /// An explorer whose seat is unknown, or its footprints.
    Stranger,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub glyph: char,
    pub ink: Ink,
    /// The biome, inside a room that is certain.
    pub ground: Option<Biome>,
}

/// Cells by their row and column in a picture of the whole world.
#[derive(Default)]
pub struct Chart(BTreeMap<(i32, i32), Cell>);

/// The row and column of a room's middle.
pub fn middle(position: Position) -> (i32, i32) {
    let (x, y) = position.coordinates();
    (y * PITCH.1 + 1, x * PITCH.0 + 2)
}

impl Chart {
    /// What `view` knows.
    pub fn of(view: &View) -> Self {
        let room = |position| view.certain(position).map(|room| (position, room, true));
        let rooms = view.rooms.iter().map(|(&at, seen)| room(at).unwrap_or((at, seen.room, false)));
        // The room underfoot may be of the last era, and yet it is what the next step obeys.
        let mut chart = Self::of_rooms(rooms.chain(room(view.position)).collect());
        for &(position, seat) in &view.progress.trails {
            if !view.rooms.contains_key(&position) {
                chart.put(middle(position), '•', Ink::Seat(seat));
            }
        }
        for (&position, _) in view.traces.iter().filter(|(_, traces)| traces.footprints() > 0) {
            let ((row, column), is_fresh) = (middle(position), view.certain(position).is_some());
            chart.put(
                (row, column - 1),
                FOOTPRINTS,
                if is_fresh { Ink::Stranger } else { Ink::Faint },
            );
        }
        if view.company() > 0 {
            let (row, column) = middle(view.position);
            chart.put((row, column - 1), SOMEONE, Ink::Stranger);
        }
        let others = view.progress.positions.iter().filter(|(seat, _)| **seat != view.seat);
        for (&seat, &position) in others {
            chart.stand(position, char::from(b'0' + seat), Ink::Seat(seat));
        }
        chart.stand(view.position, YOU, Ink::You);
        chart
    }

    /// These rooms, each with whether it is certain.
    pub fn of_rooms(mut rooms: Vec<(Position, Room, bool)>) -> Self {
        let mut chart = Self::default();
        rooms.sort_by_key(|&(.., is_certain)| is_certain);
        for &(position, room, _) in rooms.iter().filter(|&&(.., is_certain)| is_certain) {
            let ways = Direction::ALL.into_iter().filter(|&way| room.is_open(way));
            for (row, column) in ways.filter_map(|way| position.beside(way)).map(middle) {
                (-1..=1).for_each(|across| chart.put((row, column + across), FOG, Ink::Faint));
            }
        }
        rooms
            .iter()
            .for_each(|&(position, room, is_certain)| chart.room(position, room, is_certain));
        for (row, column) in rooms.iter().map(|&(position, ..)| middle(position)) {
            for (down, across) in [(-1, -2), (-1, 2), (1, -2), (1, 2)] {
                chart.corner(row + down, column + across);
            }
        }
        chart
    }

    fn room(&mut self, position: Position, room: Room, is_certain: bool) {
        let (row, column) = middle(position);
        let is_lit = is_certain && !position.is_hall();
        let floor = if position.is_hall() { ':' } else { texture(room.biome) };
        let content = match room.content {
            Content::Nothing => (' ', Ink::Floor),
            Content::Key => (KEY, Ink::Key),
            Content::Exit => (EXIT, Ink::Exit),
        };
        for (across, (glyph, ink)) in
            (-1..).zip([(floor, Ink::Floor), content, (floor, Ink::Floor)])
        {
            let (ink, ground) = if is_lit { (ink, Some(room.biome)) } else { (Ink::Faint, None) };
            self.0.insert((row, column + across), Cell { glyph, ink, ground });
        }

        let (level, upright, ink) =
            if is_certain { ('─', '│', Ink::Wall) } else { ('┄', '┆', Ink::Faint) };
        let wall = |way, glyph| if room.is_open(way) { ' ' } else { glyph };
        for across in -1..=1 {
            self.put((row - 1, column + across), wall(Direction::Up, level), ink);
            self.put((row + 1, column + across), wall(Direction::Down, level), ink);
        }
        self.put((row, column - 2), wall(Direction::Left, upright), ink);
        self.put((row, column + 2), wall(Direction::Right, upright), ink);
    }

    /// Joins the walls that meet there.
    fn corner(&mut self, row: i32, column: i32) {
        const JOINTS: [char; 16] =
            ['·', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼'];
        let around = [(-1, 0), (0, 1), (1, 0), (0, -1)];
        let walls = around.map(|(down, across)| self.at(row + down, column + across));
        let joint: usize = (0..4).map(|way| usize::from(walls[way].glyph != ' ') << way).sum();
        let is_certain = walls.iter().any(|wall| wall.glyph != ' ' && wall.ink == Ink::Wall);
        self.put((row, column), JOINTS[joint], if is_certain { Ink::Wall } else { Ink::Faint });
    }

    /// Puts a figure in the middle of a room, and moves what was there aside.
    fn stand(&mut self, position: Position, glyph: char, ink: Ink) {
        let (row, column) = middle(position);
        let is_mark = |cell: Cell| matches!(cell.glyph, KEY | EXIT | '0'..='9');
        let displaced = self.at(row, column);
        if is_mark(displaced) {
            let side = if is_mark(self.at(row, column + 1)) { -1 } else { 1 };
            self.0.insert((row, column + side), displaced);
        }
        self.put((row, column), glyph, ink);
    }

    fn put(&mut self, (row, column): (i32, i32), glyph: char, ink: Ink) {
        self.0.insert((row, column), Cell { glyph, ink, ..self.at(row, column) });
    }

    pub fn at(&self, row: i32, column: i32) -> Cell {
        let blank = Cell { glyph: ' ', ink: Ink::Faint, ground: None };
        self.0.get(&(row, column)).copied().unwrap_or(blank)
    }

    /// All of it, in plain text.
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
