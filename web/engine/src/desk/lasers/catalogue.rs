//! The pieces, the rules in words, and the limits of a puzzle.

use anyhow::Result;
use fogbound_circuits::lasers::{Colour, Inventory, Kind, MOST_OF_A_PIECE, Piece, SIDE};
use fogbound_games::lasers::json::{self, ColourName, PieceKind};
use fogbound_games::lasers::{Level, notation, rules};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A piece in the hand, which faces no way yet.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct LaserTool {
    kind: PieceKind,
    /// Its colour. A kind that has none ignores it.
    colour: Option<ColourName>,
}

/// So many of one piece.
#[derive(Serialize, JsonSchema)]
pub struct LaserStock {
    tool: LaserTool,
    /// Its name, such as "red filter".
    name: String,
    count: u8,
}

/// What is the same for all puzzles.
#[derive(Serialize, JsonSchema)]
pub struct LaserCatalogue {
    goal: &'static str,
    kinds: Vec<LaserKind>,
    colours: Vec<LaserColour>,
    /// The most columns, and the most rows.
    longest_side: u8,
    most_of_a_piece: u8,
    /// The most bytes of a puzzle file.
    largest_file: u64,
}

#[derive(Serialize, JsonSchema)]
struct LaserKind {
    kind: PieceKind,
    /// What it does, in a sentence.
    effect: &'static str,
    has_colour: bool,
}

#[derive(Serialize, JsonSchema)]
struct LaserColour {
    colour: ColourName,
    /// Those of red, green and blue that it is mixed from.
    parts: Vec<ColourName>,
}

impl LaserTool {
    pub fn piece(self) -> Piece {
        let kind = self.kind.kind();
        let colour = self.colour.unwrap_or(ColourName::White).colour();
        Piece {
            colour: if kind.has_colour() { colour } else { Colour::DARK },
            ..Piece::plain(kind)
        }
    }
}

/// Lists these pieces, each with its count in `inventory`.
pub fn stock(pieces: impl Iterator<Item = Piece>, inventory: Inventory) -> Vec<LaserStock> {
    let entry = |piece: Piece| {
        let kind = json::kind_name(piece.kind)?;
        let tool = LaserTool { kind, colour: json::colour_name(piece.colour) };
        Some(LaserStock { tool, name: notation::name(piece), count: inventory.count(piece) })
    };
    pieces.filter_map(entry).collect()
}

pub fn catalogue((): ()) -> Result<LaserCatalogue> {
    let kind = |kind: Kind| {
        let effect = rules::effect(kind);
        Some(LaserKind { kind: json::kind_name(kind)?, effect, has_colour: kind.has_colour() })
    };
    let colour = |colour: Colour| {
        let parts = Colour::PARTS.into_iter().filter(|&part| colour.has(part));
        let parts = parts.filter_map(json::colour_name).collect();
        Some(LaserColour { colour: json::colour_name(colour)?, parts })
    };
    Ok(LaserCatalogue {
        goal: rules::GOAL,
        kinds: Kind::ALL.into_iter().filter_map(kind).collect(),
        colours: Colour::all().filter_map(colour).collect(),
        longest_side: SIDE,
        most_of_a_piece: MOST_OF_A_PIECE,
        largest_file: Level::LARGEST_FILE,
    })
}
