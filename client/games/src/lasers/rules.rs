//! The rules in words, for a player who asks.

use fogbound_circuits::lasers::{Colour, Kind, Piece, Side};

use super::{drawing, notation};

/// What a player has to do.
pub const GOAL: &str =
    "Place pieces so that each target gets exactly its colour and no bomb is lit.";
/// How light mixes, and the letters of its colours.
pub const COLOURS: &str = "Light mixes: r+g is yellow, g+b cyan, r+b magenta, and all three white.";
/// What the marks in a drawing mean.
pub const MARKS: &str =
    "+ is your piece. A target shows ? for too little light, ! for wrong, and ✓.";

/// Says in a short sentence what a piece does. An empty square has none.
pub fn effect(kind: Kind) -> &'static str {
    match kind {
        Kind::Empty => "",
        Kind::Wall => "Stops light.",
        Kind::Bomb => "Must stay dark.",
        Kind::Target => "Needs exactly its colour, and lets light through.",
        Kind::Source => "Shines the way it points.",
        Kind::Filter => "Lets only the parts of its colour through.",
        Kind::Mirror => "Reflects light from the side that its arrow shows.",
        Kind::Splitter => "Faces a beam, and sends it left and right.",
        Kind::Scatterer => "Faces a beam and forks it as a Y, or joins two.",
        Kind::Prism => "Faces a beam: red goes on, green left, blue right.",
    }
}

/// A line for each kind of piece, with its symbol, its name and what it does.
pub fn legend() -> Vec<String> {
    let line = |&kind: &Kind| {
        let colour = if kind.has_colour() { Colour::PARTS[0] } else { Colour::DARK };
        let facing = Side::default().turned(if kind == Kind::Mirror { 1 } else { 2 });
        let symbol = drawing::symbol(Piece { kind, facing, colour });
        format!("{symbol:3} {:9} {}", notation::noun(kind), effect(kind))
    };
    Kind::ALL[1..].iter().map(line).collect()
}
