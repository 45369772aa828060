//! A board with its light, ready to be drawn and to be read aloud.

use fogbound_circuits::lasers::{Colour, Grid, Kind, Light, Piece, Side, Square};
use fogbound_core::units::counted;
use fogbound_games::lasers::json::{self, ColourName, PieceKind};
use fogbound_games::lasers::notation;
use schemars::JsonSchema;
use serde::Serialize;

const COMPASS: [&str; 8] =
    ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
/// The sides from east to south-west, with their steps to the right and down. Every ray runs along one.
const WAYS: [(u8, (i8, i8)); 4] = [(2, (1, 0)), (3, (1, 1)), (4, (0, 1)), (5, (-1, 1))];

/// A board with its light.
#[derive(Serialize, JsonSchema)]
pub struct LaserScene {
    width: u8,
    height: u8,
    /// Every square, row by row.
    squares: Vec<LaserSquare>,
    rays: Vec<LaserRay>,
    /// How the targets and bombs stand, such as "1 of 3 targets lit, 1 bomb hit".
    tally: String,
    /// The tally with the squares that it counts, for a screen reader.
    report: String,
}

#[derive(Serialize, JsonSchema)]
struct LaserSquare {
    /// Its name, such as "C3".
    name: String,
    /// Its name, what it holds and the light that reaches it.
    words: String,
    piece: Option<LaserPiece>,
}

#[derive(Serialize, JsonSchema)]
struct LaserPiece {
    kind: PieceKind,
    colour: Option<ColourName>,
    /// The eighths of a turn, clockwise from north, by which it faces. Some kinds face no way.
    facing: Option<usize>,
    /// Whether it can be moved.
    is_loose: bool,
    glow: LaserGlow,
}

/// What the light does to a target or a bomb. Any other piece is dark.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum LaserGlow {
    Dark,
    /// A target gets some parts of its colour, and no others.
    Partial,
    /// A target gets exactly its colour.
    Lit,
    /// A bomb gets light, or a target gets a part that its colour lacks.
    Wrong,
}

/// Light of one colour in a straight line between two squares. An end may lie just off the board.
#[derive(Serialize, JsonSchema)]
struct LaserRay {
    /// The column and the row of one end, from zero.
    from: (i8, i8),
    /// The step from one square to the next.
    step: (i8, i8),
    /// The number of steps to the other end.
    length: i8,
    colour: ColourName,
}

impl LaserScene {
    /// Describes so many columns and rows of a grid. Pieces that are not also in `fixed` are loose.
    pub fn of(grid: &Grid, fixed: &Grid, (width, height): (u8, u8)) -> Self {
        let light = Light::on(grid);
        let is_inside = |square: &Square| square.column() < width && square.row() < height;
        let describe = |square: Square| {
            describe_square(square, grid[square], grid[square] != fixed[square], &light)
        };
        let squares: Vec<LaserSquare> = Square::all().filter(is_inside).map(describe).collect();
        let rays = WAYS.into_iter().flat_map(|way| rays_along(way, &light, (width, height)));
        let tally = tally(&squares);
        let is_reached = |square: &&LaserSquare| {
            square.piece.as_ref().is_some_and(|piece| piece.glow != LaserGlow::Dark)
        };
        let reached = squares.iter().filter(is_reached).map(|square| format!(" {}.", square.words));
        let report = format!("{tally}.{}", reached.collect::<String>());
        Self { width, height, rays: rays.collect(), squares, tally, report }
    }
}

fn describe_square(square: Square, piece: Piece, is_loose: bool, light: &Light) -> LaserSquare {
    let gets = light.at(square);
    let glow = match piece.kind {
        _ if gets == Colour::DARK => LaserGlow::Dark,
        Kind::Target if gets == piece.colour => LaserGlow::Lit,
        Kind::Target if piece.colour.has(gets) => LaserGlow::Partial,
        Kind::Target | Kind::Bomb => LaserGlow::Wrong,
        _ => LaserGlow::Dark,
    };
    let facing = piece.kind.has_facing().then(|| piece.facing.index());
    let mut words = match piece.kind {
        Kind::Empty => format!("{square}, empty"),
        _ => format!("{square}, {}{}", if is_loose { "your " } else { "" }, notation::name(piece)),
    };
    words.extend(facing.map(|facing| format!(" facing {}", COMPASS[facing])));
    words += &match (piece.kind, glow) {
        (Kind::Target, LaserGlow::Dark) => ", dark".to_owned(),
        (Kind::Target, LaserGlow::Lit) => ", lit".to_owned(),
        (Kind::Target, LaserGlow::Partial) => {
            format!(", gets only {}", notation::colour_name(gets))
        }
        (Kind::Target, _) => format!(", wrongly gets {}", notation::colour_name(gets)),
        (Kind::Bomb, LaserGlow::Wrong) => ", hit".to_owned(),
        _ => arrivals(square, light),
    };
    let colour = json::colour_name(piece.colour);
    let drawn = |kind| LaserPiece { kind, colour, facing, is_loose, glow };
    LaserSquare { name: square.to_string(), words, piece: json::kind_name(piece.kind).map(drawn) }
}

/// Tells each beam that enters a square, such as `, red light from the west`.
fn arrivals(square: Square, light: &Light) -> String {
    let lit = Side::all().filter(|&side| light.entering(square, side) != Colour::DARK);
    let phrase = |side: Side| {
        let colour = notation::colour_name(light.entering(square, side));
        format!(", {colour} light from the {}", COMPASS[side.index()])
    };
    lit.map(phrase).collect()
}

fn tally(squares: &[LaserSquare]) -> String {
    let pieces = squares.iter().filter_map(|square| square.piece.as_ref());
    let targets = pieces.clone().filter(|piece| piece.kind == PieceKind::Target);
    let lit = targets.clone().filter(|piece| piece.glow == LaserGlow::Lit).count();
    let hit = pieces.filter(|it| it.kind == PieceKind::Bomb && it.glow == LaserGlow::Wrong).count();
    let tally = format!("{lit} of {} lit", counted(targets.count(), "target"));
    if hit == 0 { tally } else { format!("{tally}, {} hit", counted(hit, "bomb")) }
}

/// Lists the rays that run one way. Light that goes both ways between two squares is mixed.
fn rays_along((eighths, step): (u8, (i8, i8)), light: &Light, size: (u8, u8)) -> Vec<LaserRay> {
    let side = Side::default().turned(eighths);
    let leaving = |(column, row): (i8, i8), side: Side| {
        let square = Square::new(column.cast_unsigned(), row.cast_unsigned());
        square.map_or(Colour::DARK, |square| light.leaving(square, side))
    };
    let along =
        |(column, row): (i8, i8), steps: i8| (column + steps * step.0, row + steps * step.1);
    let colour_after =
        |place| leaving(place, side).mixed(leaving(along(place, 1), side.opposite()));
    let ray_from = |from| {
        let colour = colour_after(from);
        let name = json::colour_name(colour).filter(|_| colour_after(along(from, -1)) != colour)?;
        let length = (1..).find(|&steps| colour_after(along(from, steps)) != colour)?;
        Some(LaserRay { from, step, length, colour: name })
    };
    let columns = -1..=size.0.cast_signed();
    let rows = -1..size.1.cast_signed();
    let places = rows.flat_map(|row| columns.clone().map(move |column| (column, row)));
    places.filter_map(ray_from).collect()
}
