//! A board with its beams, as characters. A square takes three, and beams run through the gaps
//! between squares.

use fogbound_circuits::lasers::{Colour, Kind, Light, Piece, Side, Square};

use super::attempt::Attempt;
use super::notation::{colour_letter, kind_letter};

/// The columns that the row numbers take.
const MARGIN: usize = 3;
/// The columns that a square takes.
pub const SQUARE_WIDTH: usize = 3;

const ARROWS: [char; 8] = ['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'];
/// A mirror for each facing. The long side of a triangle is its face.
const MIRRORS: [char; 8] = ['═', '◣', '║', '◤', '═', '◥', '║', '◢'];
/// The line through each of the first four sides.
const STROKES: [char; 4] = ['│', '╱', '─', '╲'];

/// What a character stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    /// A label, a wall or an unlit empty square.
    Faint,
    /// A beam of this colour.
    Beam(Colour),
    /// A piece, whose colour may be dark.
    Piece(Colour),
    /// A target that has its colour.
    Lit(Colour),
    /// A bomb that is lit, or a target that gets a wrong part.
    Alarm,
}

/// One row of a drawing.
pub type Row = Vec<(char, Feature)>;

/// How large a board is drawn: the rows from one square to the next. There are twice as many columns,
/// which makes a square look square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale(usize);

impl Scale {
    /// The smallest scale, at which every board fits 52 columns.
    pub const SMALL: Self = Self(2);

    /// The largest scale at which a board fits so many columns and rows, or else the smallest.
    pub fn fitting(board: (u8, u8), columns: usize, rows: usize) -> Self {
        let fits = |scale: &Self| {
            let (width, height) = scale.extent(board);
            width <= columns && height <= rows
        };
        [Self(4), Self(3)].into_iter().find(fits).unwrap_or(Self::SMALL)
    }

    /// The rows from one square to the next.
    pub fn pitch(self) -> usize {
        self.0
    }

    /// The columns and rows that a board of this size takes, with its labels.
    pub fn extent(self, (width, height): (u8, u8)) -> (usize, usize) {
        let (x, y) = self.place(width - 1, height - 1);
        (x + SQUARE_WIDTH + 1, y + 1)
    }

    /// The column of a square's first character, and its row.
    pub fn position(self, square: Square) -> (usize, usize) {
        self.place(square.column(), square.row())
    }

    /// The square that is nearest to a character, unless that is a label.
    pub fn square_at(self, x: usize, y: usize) -> Option<Square> {
        let column = (x.checked_sub(MARGIN)? + self.0 - 2) / (2 * self.0);
        let row = (y.checked_sub(1)? + (self.0 - 1) / 2) / self.0;
        Square::new(column.try_into().ok()?, row.try_into().ok()?)
    }

    fn place(self, column: u8, row: u8) -> (usize, usize) {
        (MARGIN + 2 * self.0 * usize::from(column), 1 + self.0 * usize::from(row))
    }

    /// The characters between a square and its neighbour to the east, south-east, south or south-west.
    fn gap(self, square: Square, side: Side) -> Vec<(usize, usize)> {
        let (x, y) = self.position(square);
        let middle = x + 1;
        let steps = 1..self.0;
        match ARROWS[side.index()] {
            '→' => (x + SQUARE_WIDTH..x + 2 * self.0).map(|x| (x, y)).collect(),
            '↘' => steps.map(|step| (middle + 2 * step, y + step)).collect(),
            '↓' => steps.map(|step| (middle, y + step)).collect(),
            _ => steps.map(|step| (middle - 2 * step, y + step)).collect(),
        }
    }
}

/// Draws the row of column letters, and then the board. With `letters`, each beam names its colour.
pub fn draw(attempt: &Attempt, scale: Scale, letters: bool) -> Vec<Row> {
    let (width, height) = attempt.size();
    let light = Light::on(attempt.grid());
    let extent = scale.extent((width, height));
    let mut rows = vec![vec![(' ', Feature::Faint); extent.0]; extent.1];
    for square in attempt.squares() {
        let (x, y) = scale.position(square);
        rows[0][x + 1].0 = char::from(b'A' + square.column());
        for (at, digit) in format!("{:2}", square.row() + 1).chars().enumerate() {
            rows[y][at].0 = digit;
        }
        let (text, feature) = face(attempt, &light, square);
        for (at, symbol) in text.chars().enumerate() {
            rows[y][x + at] = (symbol, feature);
        }

        // Each gap is drawn from the square above it or to its left.
        for side in Side::all().skip(2).take(4) {
            let colour = light.leaving(square, side).mixed(light.entering(square, side));
            let inside = square
                .beyond(side)
                .is_some_and(|next| next.column() < width && next.row() < height);
            if colour != Colour::DARK && inside {
                draw_beam(&mut rows, &scale.gap(square, side), side, colour, letters);
            }
        }
    }
    rows
}

fn draw_beam(rows: &mut [Row], gap: &[(usize, usize)], side: Side, colour: Colour, letters: bool) {
    let stroke = STROKES[side.index() % 4];
    for &(x, y) in gap {
        rows[y][x] = match rows[y][x] {
            ('╲', Feature::Beam(other)) => ('╳', Feature::Beam(colour.mixed(other))),
            _ => (stroke, Feature::Beam(colour)),
        };
    }
    if letters {
        let (x, y) = gap[(gap.len() - 1) / 2];
        let x = match stroke {
            '╱' => x - 1,
            '╲' => x + 1,
            _ => x,
        };
        rows[y][x] = (colour_letter(colour), Feature::Beam(colour));
    }
}

/// A piece's symbol, such as `Fr`, `P→` or a mirror's `◣↗`.
pub fn symbol(piece: Piece) -> String {
    let shape = match piece.kind {
        Kind::Mirror => MIRRORS[piece.facing.index()],
        kind => kind_letter(kind),
    };
    let colour = piece.kind.has_colour().then(|| colour_letter(piece.colour));
    let arrow = piece.kind.has_facing().then(|| ARROWS[piece.facing.index()]);
    [Some(shape), colour, arrow].into_iter().flatten().collect()
}

/// A square's three characters.
fn face(attempt: &Attempt, light: &Light, square: Square) -> (String, Feature) {
    let piece = attempt.grid()[square];
    let colour = light.at(square);
    let ways = Side::all().filter(|&side| light.entering(square, side) != Colour::DARK);
    let ways = ways.fold(0u8, |ways, side| ways | 1 << (side.index() % 4));
    if attempt.is_placed(square) {
        return (format!("+{:2}", symbol(piece)), Feature::Piece(piece.colour));
    }
    match piece.kind {
        Kind::Empty if ways == 0 => (" · ".to_owned(), Feature::Faint),
        Kind::Empty => (crossing(ways), Feature::Beam(colour)),
        Kind::Wall => ("###".to_owned(), Feature::Faint),
        Kind::Bomb if ways == 0 => ("(*)".to_owned(), Feature::Piece(Colour::DARK)),
        Kind::Bomb => ("!*!".to_owned(), Feature::Alarm),
        Kind::Target if colour == piece.colour => {
            (format!("{}✓", symbol(piece)), Feature::Lit(colour))
        }
        Kind::Target if piece.colour.has(colour) => {
            (format!("{}?", symbol(piece)), Feature::Piece(piece.colour))
        }
        Kind::Target => (format!("{}!", symbol(piece)), Feature::Alarm),
        _ => (format!("{:>3}", symbol(piece)), Feature::Piece(piece.colour)),
    }
}

/// Draws the beams through an empty square. `ways` has a bit for each of [`STROKES`] that is lit.
fn crossing(ways: u8) -> String {
    const LEVEL: u8 = 0b0100;
    if ways == LEVEL {
        "───".to_owned()
    } else if ways & LEVEL != 0 {
        "─┼─".to_owned()
    } else if ways.is_power_of_two() {
        format!(" {} ", STROKES[ways.ilog2() as usize])
    } else {
        " ╳ ".to_owned()
    }
}

/// Draws the board in plain text.
pub fn picture(attempt: &Attempt) -> String {
    let line = |row: Row| {
        row.into_iter().map(|(symbol, _)| symbol).collect::<String>().trim_end().to_owned()
    };
    draw(attempt, Scale::SMALL, true).into_iter().map(line).collect::<Vec<_>>().join("\n")
}
