//! Pieces in writing: `Sr-e` on a board, and `red filter` or `mirror C3 ne` in a list. Case does
//! not matter.

use fogbound_circuits::lasers::{Colour, Grid, Inventory, Kind, Piece, Puzzle, Side, Square};
use fogbound_core::text::quoted;
use fogbound_core::units::counted;

/// The letter and the noun of each kind, in the order of [`Kind::ALL`].
const KINDS: [(char, &str); 10] = [
    ('.', "space"),
    ('#', "wall"),
    ('*', "bomb"),
    ('T', "target"),
    ('S', "source"),
    ('F', "filter"),
    ('M', "mirror"),
    ('D', "splitter"),
    ('Y', "scatterer"),
    ('P', "prism"),
];
/// The names of the colours, by their bits. Each starts with a letter of its own.
const COLOURS: [&str; 8] = ["dark", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const SIDES: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];

pub(super) fn kind_letter(kind: Kind) -> char {
    KINDS[kind as usize].0
}

/// Names a kind of piece, such as `filter`.
pub fn noun(kind: Kind) -> &'static str {
    KINDS[kind as usize].1
}

/// Names a colour, such as `red` or `dark`.
pub fn colour_name(colour: Colour) -> &'static str {
    COLOURS[usize::from(colour.bits())]
}

pub(super) fn colour_letter(colour: Colour) -> char {
    char::from(colour_name(colour).as_bytes()[0])
}

/// Names a piece, such as `mirror` or `red filter`.
pub fn name(piece: Piece) -> String {
    let kind = noun(piece.kind);
    if piece.kind.has_colour() {
        format!("{} {kind}", colour_name(piece.colour))
    } else {
        kind.to_owned()
    }
}

/// Writes a piece with its square, such as `mirror C3 ne`.
pub fn placement(square: Square, piece: Piece) -> String {
    let facing = if piece.kind.has_facing() { SIDES[piece.facing.index()] } else { "" };
    format!("{} {square} {facing}", name(piece)).trim_end().to_owned()
}

/// Lists the placements that `attempt` adds to the puzzle.
pub fn placements(puzzle: &Puzzle, attempt: &Grid) -> String {
    let added = Square::all().filter(|&square| attempt[square] != puzzle.grid[square]);
    added.map(|square| placement(square, attempt[square])).collect::<Vec<_>>().join(", ")
}

/// Lists the pieces of an inventory, such as `2 mirrors, 1 red filter`.
pub fn inventory(inventory: Inventory) -> String {
    let item = |piece| counted(inventory.count(piece).into(), &name(piece));
    let items: Vec<String> = inventory.pieces().map(item).collect();
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}

/// Writes one square of a board in a file, such as `Sr-e`.
pub(super) fn token(piece: Piece) -> String {
    let mut token = String::from(kind_letter(piece.kind));
    token.extend(piece.kind.has_colour().then(|| colour_letter(piece.colour)));
    if piece.kind.has_facing() {
        token.extend(["-", SIDES[piece.facing.index()]]);
    }
    token
}

/// Reads one square of a board in a file.
pub(super) fn read_token(token: &str) -> Result<Piece, String> {
    let lower = token.to_lowercase().replace(['\u{2010}', '\u{2013}', '\u{2014}'], "-");
    let (head, facing) =
        lower.split_once('-').map_or((&*lower, None), |(head, facing)| (head, Some(facing)));
    let mut letters = head.chars();
    let first = letters.next().map(|letter| letter.to_ascii_uppercase());
    let kind = Kind::ALL.into_iter().find(|&kind| Some(kind_letter(kind)) == first);
    let kind =
        kind.ok_or(format!("{} is no piece: use one of . # * T S F M D Y P", quoted(token)))?;
    let noun = noun(kind);
    let letter = letters.as_str();
    let colour = if kind.has_colour() {
        let colour = Colour::all().find(|&colour| letter.chars().eq([colour_letter(colour)]));
        colour.ok_or(format!(
            "{}: a {noun} needs one colour of r g b y c m w, as in {}r",
            quoted(token),
            kind_letter(kind)
        ))?
    } else if letter.is_empty() {
        Colour::DARK
    } else {
        return Err(format!(
            "{}: a {noun} has no colour, and squares need spaces between them",
            quoted(token)
        ));
    };
    Ok(Piece {
        kind,
        colour,
        facing: read_facing(kind, facing).map_err(|cause| format!("{}: {cause}", quoted(token)))?,
    })
}

fn read_facing(kind: Kind, word: Option<&str>) -> Result<Side, String> {
    let noun = noun(kind);
    let side = Side::all().find(|side| Some(SIDES[side.index()]) == word);
    match (kind.has_facing(), word) {
        (true, _) => side.ok_or(format!("a {noun} must face one of {}", SIDES.join(" "))),
        (false, None) => Ok(Side::default()),
        (false, Some(_)) => Err(format!("a {noun} faces no way")),
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_lowercase).collect()
}

fn read_stock(words: &[String]) -> Result<Piece, String> {
    let text = words.join(" ");
    let piece = Inventory::catalogue()
        .find(|&piece| name(piece) == text.strip_suffix('s').unwrap_or(&text));
    piece.ok_or(format!("{} cannot be placed: use mirror, splitter, scatterer, prism, wall, or a filter with its colour", quoted(&text)))
}

/// The parts of a list, which commas separate.
pub(super) fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// Reads what [`inventory`] writes. A count of 1 may be left out.
pub(super) fn read_inventory(list: &str) -> Result<Inventory, String> {
    items(list).filter(|item| !item.eq_ignore_ascii_case("none")).try_fold(
        Inventory::default(),
        |inventory, item| {
            let words = words(item);
            let (count, piece) = if words[0].starts_with(|c: char| c.is_ascii_digit()) {
                (words[0].parse().unwrap_or(i8::MAX), read_stock(&words[1..])?)
            } else {
                (1, read_stock(&words)?)
            };
            let most = fogbound_circuits::lasers::MOST_OF_A_PIECE;
            inventory
                .with(piece, count)
                .ok_or(format!("{}: a count is a whole number, up to {most}", quoted(item)))
        },
    )
}

/// Reads a square's name, such as `C3`.
pub fn read_square(word: &str) -> Result<Square, String> {
    word.parse().map_err(|()| format!("{} is no square: they run from A1 to L12", quoted(word)))
}

/// Reads what [`placement`] writes.
pub fn read_placement(text: &str) -> Result<(Square, Piece), String> {
    let words = words(text);
    let at = words.iter().position(|word| word.contains(|c: char| c.is_ascii_digit()));
    let at = at
        .filter(|at| words.len() <= at + 2)
        .ok_or("name a piece, a square and a way to face, such as mirror C3 ne")?;
    let piece = read_stock(&words[..at])?;
    let facing = read_facing(piece.kind, words.get(at + 1).map(String::as_str))?;
    Ok((read_square(&words[at])?, Piece { facing, ..piece }))
}
