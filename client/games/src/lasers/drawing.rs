//! A board with its beams, as characters. Squares are 4 columns and 2 rows apart, and beams run
//! through the gaps.

use fogbound_circuits::lasers::{Colour, Kind, Light, Piece, Side, Square};

use super::attempt::Attempt;
use super::notation::{colour_letter, kind_letter};

/// The columns that the row numbers take.
pub const MARGIN: usize = 3;
/// The columns and rows from one square to the next.
pub const PITCH: (usize, usize) = (4, 2);

const ARROWS: [char; 8] = ['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'];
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

/// Draws the row of column letters, and then the board. With `letters`, each beam names its colour.
pub fn draw(attempt: &Attempt, letters: bool) -> Vec<Row> {
    let (width, height) = attempt.size();
    let light = Light::on(attempt.grid());
    let mut rows = vec![
        vec![(' ', Feature::Faint); MARGIN + PITCH.0 * usize::from(width)];
        PITCH.1 * usize::from(height)
    ];
    for square in attempt.squares() {
        let (x, y) = position(square);
        rows[0][x + 1].0 = char::from(b'A' + square.column());
        for (at, digit) in format!("{:2}", square.row() + 1).chars().enumerate() {
            rows[y][at].0 = digit;
        }
        let (text, feature) = face(attempt, &light, square);
        for (at, symbol) in text.chars().enumerate() {
            rows[y][x + at] = (symbol, feature);
        }

        // Each gap is drawn from the square above it or to its left.
        for (side, x, y) in [(2, x + 3, y), (3, x + 3, y + 1), (4, x + 1, y + 1), (5, x - 1, y + 1)]
        {
            let side = Side::default().turned(side);
            let colour = light.leaving(square, side).mixed(light.entering(square, side));
            let inside = square
                .beyond(side)
                .is_some_and(|next| next.column() < width && next.row() < height);
            if colour == Colour::DARK || !inside {
                continue;
            }
            let stroke = STROKES[side.index() % 4];
            let letter = (colour_letter(colour), Feature::Beam(colour));
            match rows[y][x] {
                ('╲', Feature::Beam(other)) => {
                    rows[y][x] = ('╳', Feature::Beam(colour.mixed(other)))
                }
                _ => rows[y][x] = (stroke, Feature::Beam(colour)),
            }
            match stroke {
                '─' | '│' if letters => rows[y][x] = letter,
                '╱' if letters => rows[y][x - 1] = letter,
                '╲' if letters => rows[y][x + 1] = letter,
                _ => {}
            }
        }
    }
    rows
}

/// The column of a square's first character, and its row.
pub fn position(square: Square) -> (usize, usize) {
    (MARGIN + PITCH.0 * usize::from(square.column()), 1 + PITCH.1 * usize::from(square.row()))
}

/// A piece's symbol, such as `Fr` or `M↗`.
pub fn symbol(piece: Piece) -> String {
    let colour = piece.kind.has_colour().then(|| colour_letter(piece.colour));
    let arrow = piece.kind.has_facing().then(|| ARROWS[piece.facing.index()]);
    [Some(kind_letter(piece.kind)), colour, arrow].into_iter().flatten().collect()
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
    draw(attempt, true).into_iter().map(line).collect::<Vec<_>>().join("\n")
}
