//! Laser puzzles as programs see them. The doc comments here are the descriptions in their JSON Schemas.

use fogbound_circuits::lasers::{Colour, Flaw, Inventory, Kind, Light, Piece, Side, Square};
use fogbound_core::game::Illegal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::attempt::{Attempt, piece_facings};
use super::drawing;
use super::notation::{self, read_square};

/// A laser puzzle with the pieces placed so far. It is solved when every target gets exactly its colour
/// and no bomb is lit. A square is a column from A and a row from 1, such as "C3". A1 is at the top left.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct LasersView {
    /// The puzzle's title.
    pub title: String,
    /// The author's hint, which may be empty.
    pub hint: String,
    /// The number of columns, at most 12.
    pub width: u8,
    /// The number of rows, at most 12.
    pub height: u8,
    /// Every piece on the board, row by row. All other squares are empty.
    pub pieces: Vec<BoardPiece>,
    /// Each piece that the puzzle gives the solver to place.
    pub inventory: Vec<Stock>,
    /// The light that leaves each square, at each of its sides.
    pub beams: Vec<Beam>,
    /// The squares of the bombs that are lit, and of the targets that lack exactly their colour.
    pub flaws: Vec<String>,
    /// Whether the puzzle is solved.
    pub is_solved: bool,
    /// How many changes the solver has made, with those that were undone.
    pub moves: usize,
    /// Whether there is a change that "undo" would take back.
    pub can_undo: bool,
    /// The board with its beams, drawn in text.
    pub picture: String,
}

/// A piece on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct BoardPiece {
    /// Its square.
    pub square: String,
    /// What it is.
    pub kind: PieceKind,
    /// Its colour, if it is a source, a target or a filter.
    pub colour: Option<ColourName>,
    /// The way that it faces, if it is a source, a mirror, a splitter, a scatterer or a prism.
    pub facing: Option<Facing>,
    /// Whether the solver placed it. Other pieces are fixed.
    pub is_placed: bool,
    /// The mix of all light that enters its square, if any does.
    pub light: Option<ColourName>,
}

/// One kind of piece that the solver may place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Stock {
    /// What it is.
    pub kind: PieceKind,
    /// Its colour, if it is a filter.
    pub colour: Option<ColourName>,
    /// How many the puzzle gives.
    pub total: u8,
    /// How many of them are not placed.
    pub left: u8,
}

/// Light that leaves a square.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Beam {
    /// The square that it leaves.
    pub square: String,
    /// The way that it goes.
    pub towards: Facing,
    /// Its colour.
    pub colour: ColourName,
}

/// A change to the board. A question lists every legal placement and removal, and never "undo" or "reset".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum LasersChoice {
    /// Puts a piece on an empty square, or in place of one that the solver placed.
    Place(Placement),
    /// Takes back the piece that the solver placed on a square such as "C3".
    Remove(String),
    /// Takes back the last change.
    Undo,
    /// Takes back all of the solver's pieces.
    Reset,
}

/// A piece from the inventory, and where it is to stand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    /// The square, such as "C3".
    pub square: String,
    /// What the piece is.
    pub kind: PieceKind,
    /// Its colour. A filter needs one, and other pieces have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<ColourName>,
    /// The way that it faces. A filter or a wall faces none, and other pieces need one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facing: Option<Facing>,
}

/// What a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PieceKind {
    /// It stops all light.
    Wall,
    /// It must stay dark.
    Bomb,
    /// It must get exactly its colour, and it lets light through.
    Target,
    /// It sends its colour the way that it faces.
    Source,
    /// It lets through only the parts of its colour.
    Filter,
    /// It reflects light that meets its face, head on or at 45 degrees.
    Mirror,
    /// It sends light that meets its face out at both sides.
    Splitter,
    /// It sends light that meets its face out at both rear corners, and joins light that comes back.
    Scatterer,
    /// It parts light that meets its face into red, green and blue, and joins those that come back.
    Prism,
}

/// A mix of red, green and blue. Yellow is red and green, magenta is red and blue, cyan is green and
/// blue, and white is all three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is named for its colour")]
pub enum ColourName {
    Red,
    Green,
    Yellow,
    Blue,
    Magenta,
    Cyan,
    White,
}

/// A point of the compass. North is towards row 1, and west is towards column A.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "each is named for its point")]
pub enum Facing {
    N,
    Ne,
    E,
    Se,
    S,
    Sw,
    W,
    Nw,
}

/// Each kind that is a piece with its name, in the order of [`PieceKind`].
const KINDS: [(Kind, PieceKind); 9] = [
    (Kind::Wall, PieceKind::Wall),
    (Kind::Bomb, PieceKind::Bomb),
    (Kind::Target, PieceKind::Target),
    (Kind::Source, PieceKind::Source),
    (Kind::Filter, PieceKind::Filter),
    (Kind::Mirror, PieceKind::Mirror),
    (Kind::Splitter, PieceKind::Splitter),
    (Kind::Scatterer, PieceKind::Scatterer),
    (Kind::Prism, PieceKind::Prism),
];
/// The names of the colours, in the order of [`Colour::all`].
const COLOURS: [ColourName; 7] = {
    use ColourName::*;
    [Red, Green, Yellow, Blue, Magenta, Cyan, White]
};
/// The names of the sides, in the order of [`Side::all`].
const FACINGS: [Facing; 8] = {
    use Facing::*;
    [N, Ne, E, Se, S, Sw, W, Nw]
};

impl Attempt {
    /// The puzzle as a program gets it.
    pub fn json_view(&self) -> LasersView {
        let (width, height) = self.size();
        let light = Light::on(self.grid());
        let flawed_square = |(Flaw::Bomb(square) | Flaw::Target(square, _))| square.to_string();
        LasersView {
            title: self.level.title.clone(),
            hint: self.level.hint.clone(),
            width,
            height,
            pieces: self.squares().filter_map(|square| self.board_piece(square, &light)).collect(),
            inventory: self
                .level
                .puzzle
                .inventory
                .pieces()
                .filter_map(|piece| self.stock(piece))
                .collect(),
            beams: self.squares().flat_map(|square| beams(square, &light)).collect(),
            flaws: light.flaws(self.grid()).map(flawed_square).collect(),
            is_solved: self.solution().is_some(),
            moves: self.figures().moves,
            can_undo: self.can_undo(),
            picture: drawing::picture(self),
        }
    }

    /// Lists every legal placement, and then every legal removal.
    pub fn choices(&self) -> Vec<LasersChoice> {
        let spare = self.spare();
        let mut choices = Vec::new();
        for square in self.squares() {
            if self.level.puzzle.grid[square].kind != Kind::Empty {
                continue;
            }
            // A piece that is replaced goes back to the inventory first.
            let at_hand = spare.with(self.grid()[square], 1).unwrap_or(spare);
            choices.extend(placements(square, at_hand).map(LasersChoice::Place));
        }
        let placed = self.squares().filter(|&square| self.is_placed(square));
        choices.extend(placed.map(|square| LasersChoice::Remove(square.to_string())));
        choices
    }

    /// Makes the change that a program chose, unless it is illegal.
    pub fn choose(&mut self, choice: &LasersChoice) -> Result<(), Illegal> {
        let outcome = match choice {
            LasersChoice::Place(placement) => {
                let square = read_square(&placement.square).map_err(Illegal)?;
                self.place(square, placement.piece_to_place()?)
            }
            LasersChoice::Remove(square) => self.remove(read_square(square).map_err(Illegal)?),
            LasersChoice::Undo => self.undo(),
            LasersChoice::Reset => {
                self.reset();
                Ok(())
            }
        };
        outcome.map_err(Illegal)
    }

    fn board_piece(&self, square: Square, light: &Light) -> Option<BoardPiece> {
        let piece = self.grid()[square];
        Some(BoardPiece {
            square: square.to_string(),
            kind: kind_name(piece.kind)?,
            colour: colour_name(piece.colour),
            facing: facing_of(piece),
            is_placed: self.is_placed(square),
            light: colour_name(light.at(square)),
        })
    }

    fn stock(&self, piece: Piece) -> Option<Stock> {
        Some(Stock {
            kind: kind_name(piece.kind)?,
            colour: colour_name(piece.colour),
            total: self.level.puzzle.inventory.count(piece),
            left: self.spare().count(piece),
        })
    }
}

impl Placement {
    /// Describes a piece on a square, unless the square is empty.
    pub fn of(square: Square, piece: Piece) -> Option<Self> {
        Some(Self {
            square: square.to_string(),
            kind: kind_name(piece.kind)?,
            colour: colour_name(piece.colour),
            facing: facing_of(piece),
        })
    }

    /// The piece, if it has just the colour and the facing that its kind calls for.
    pub fn piece(&self) -> Result<Piece, Illegal> {
        let kind = self.kind.kind();
        let refuse = |fault: &str| Err(Illegal(format!("a {} {fault}", notation::noun(kind))));
        if kind.has_colour() != self.colour.is_some() {
            return refuse(if kind.has_colour() { "needs a colour" } else { "has no colour" });
        }
        if kind.has_facing() != self.facing.is_some() {
            return refuse(if kind.has_facing() { "needs a way to face" } else { "faces no way" });
        }
        let colour = self.colour.map(ColourName::colour);
        let facing = self.facing.and_then(|name| Side::all().nth(name as usize));
        Ok(Piece { kind, colour: colour.unwrap_or_default(), facing: facing.unwrap_or_default() })
    }

    fn piece_to_place(&self) -> Result<Piece, Illegal> {
        let kind = self.kind.kind();
        if !Inventory::catalogue().any(|piece| piece.kind == kind) {
            return Err(Illegal(format!("a {} cannot be placed", notation::noun(kind))));
        }
        self.piece()
    }
}

impl PieceKind {
    /// The kind that has this name.
    pub fn kind(self) -> Kind {
        KINDS[self as usize].0
    }
}

impl ColourName {
    /// The colour that has this name.
    pub fn colour(self) -> Colour {
        Colour::all().nth(self as usize).unwrap_or_default()
    }
}

/// Lists each way in which a piece of `inventory` can stand on `square`.
fn placements(square: Square, inventory: Inventory) -> impl Iterator<Item = Placement> {
    inventory.pieces().flat_map(piece_facings).filter_map(move |piece| Placement::of(square, piece))
}

fn beams(square: Square, light: &Light) -> impl Iterator<Item = Beam> {
    Side::all().filter_map(move |side| {
        let colour = colour_name(light.leaving(square, side))?;
        Some(Beam { square: square.to_string(), towards: FACINGS[side.index()], colour })
    })
}

/// The name of a kind of piece. An empty square has none.
pub fn kind_name(kind: Kind) -> Option<PieceKind> {
    KINDS.into_iter().find(|&(known, _)| known == kind).map(|(_, name)| name)
}

/// The name of a colour, unless it is dark.
pub fn colour_name(colour: Colour) -> Option<ColourName> {
    Some(COLOURS[usize::from(colour.bits().checked_sub(1)?)])
}

fn facing_of(piece: Piece) -> Option<Facing> {
    piece.kind.has_facing().then(|| FACINGS[piece.facing.index()])
}
