//! A puzzle while its author makes it.

use anyhow::{Context, Error, Result, ensure};
use fogbound_circuits::lasers::{Grid, Inventory, Kind, Piece, Puzzle, SIDE, Square};
use fogbound_core::text::printable;
use fogbound_games::lasers::json::Placement;
use fogbound_games::lasers::{Attempt, Level, MOST_TRIES, Search, notation, search_within};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalogue::{LaserStock, stock};
use super::play::{LaserChange, check_unsolved, read_square};
use super::scene::LaserScene;

/// A puzzle that need not be whole.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct LaserDraft {
    title: String,
    hint: String,
    width: u8,
    height: u8,
    /// The fixed pieces. Any that lie off the board are dropped.
    pieces: Vec<Placement>,
    /// How many of each piece a solver gets, in the order of the editor's `stock`.
    counts: Vec<u8>,
}

#[derive(Deserialize, JsonSchema)]
pub struct LaserEdit {
    /// With no draft, a new one is begun.
    draft: Option<LaserDraft>,
    change: Option<LaserChange>,
}

/// A draft, with all that the page shows of it.
#[derive(Serialize, JsonSchema)]
pub struct LaserEdited {
    draft: LaserDraft,
    scene: LaserScene,
    /// Every piece that a solver can be given.
    stock: Vec<LaserStock>,
    outcome: LaserOutcome,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "state", rename_all = "snake_case")]
enum LaserOutcome {
    /// The draft is a puzzle. Its `board` changes only with what the solver's verdict depends on.
    Whole { text: String, file: String, board: String },
    /// The draft is no puzzle yet, for this reason.
    Faulty { cause: String },
}

/// What the bot makes of a puzzle.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum LaserVerdict {
    /// No solution has fewer pieces than this one.
    Solved {
        solution: String,
        pieces: usize,
        tries: u64,
    },
    Impossible,
    /// The bot gave up. Any solution has so many pieces or more.
    TooHard {
        pieces: usize,
        tries: u64,
    },
}

/// What a new draft holds.
const FIRST_DRAFT: &str = "title:\npieces: 1 mirror\nboard:
    . . . . . . .
    . . . . Tw . .
    . . . . . . .
    . . . . . . .
    Sw-e . . . . . .
    . . . . . . .";

impl LaserDraft {
    fn of(level: Level) -> Self {
        let (width, height) = level.size();
        let Puzzle { grid, inventory } = level.puzzle;
        let counts = Inventory::catalogue().map(|piece| inventory.count(piece)).collect();
        let Level { title, hint, .. } = level;
        let mut draft = Self { title, hint, width, height, pieces: Vec::new(), counts };
        draft.set_grid(&grid);
        draft
    }

    fn covers(&self, square: Square) -> bool {
        square.column() < self.width && square.row() < self.height
    }

    fn set_grid(&mut self, grid: &Grid) {
        let squares = Square::all().filter(|&square| self.covers(square));
        self.pieces = squares.filter_map(|square| Placement::of(square, grid[square])).collect();
    }

    fn level(&self) -> Result<Level> {
        let fits = [self.width, self.height].iter().all(|side| (1..=SIDE).contains(side));
        ensure!(fits, "a board has 1 to {SIDE} columns and rows");
        let mut grid = Grid::of(Kind::Empty);
        for placement in &self.pieces {
            grid[read_square(&placement.square)?] = placement.piece()?;
        }
        for square in Square::all().filter(|&square| !self.covers(square)) {
            grid[square] = Piece::plain(Kind::Wall);
        }
        let mut inventory = Inventory::default();
        for (piece, &count) in Inventory::catalogue().zip(&self.counts) {
            let more = inventory.with(piece, count.try_into().unwrap_or(i8::MAX));
            inventory = more.context("there are too many of one piece")?;
        }
        let title = if self.title.trim().is_empty() { "Untitled" } else { &self.title };
        Ok(Level { hint: printable(&self.hint), ..Level::new(title, Puzzle { grid, inventory }) })
    }
}

pub fn edit(LaserEdit { draft, change }: LaserEdit) -> Result<LaserEdited> {
    let mut draft = draft.map_or_else(|| read_file(FIRST_DRAFT.into()), Ok)?;
    if let Some(change) = change {
        draft.set_grid(&changed(draft.level()?, change)?);
    }
    let level = draft.level()?;
    let Puzzle { grid, inventory } = level.puzzle;
    draft.set_grid(&grid);
    draft.counts = Inventory::catalogue().map(|piece| inventory.count(piece)).collect();
    Ok(LaserEdited {
        scene: LaserScene::of(&grid, &Grid::of(Kind::Empty), (draft.width, draft.height)),
        stock: stock(Inventory::catalogue(), inventory),
        outcome: finish(&level).unwrap_or_else(|it| LaserOutcome::Faulty { cause: it.to_string() }),
        draft,
    })
}

pub fn read_file(file: Vec<u8>) -> Result<LaserDraft> {
    let most = Level::LARGEST_FILE;
    ensure!(file.len() as u64 <= most, "a puzzle file is at most {} KiB", most >> 10);
    Ok(LaserDraft::of(Level::read(&file)?))
}

/// Lets the bot look for a solution to the puzzle with this text, which can take a minute.
pub fn search(text: String) -> Result<LaserVerdict> {
    let puzzle = Level::from_text(&text)?.puzzle;
    let (found, tries) = search_within(&puzzle, MOST_TRIES);
    Ok(match found {
        Search::Solved(grid) => LaserVerdict::Solved {
            solution: notation::placements(&puzzle, &grid),
            pieces: Square::all().filter(|&square| grid[square] != puzzle.grid[square]).count(),
            tries,
        },
        Search::Impossible => LaserVerdict::Impossible,
        Search::TooHard(pieces) => LaserVerdict::TooHard { pieces, tries },
    })
}

fn changed(level: Level, change: LaserChange) -> Result<Grid> {
    let mut grid = level.puzzle.grid;
    match change {
        LaserChange::Place { square, tool } => {
            let square = read_square(&square)?;
            let piece = tool.piece();
            grid[square] = match piece.kind {
                Kind::Source => Piece { facing: piece.facing.turned(2), ..piece },
                _ => Attempt::new(level).facing_the_light(square, piece),
            };
        }
        LaserChange::Move { from, square } => {
            let (from, to) = (read_square(&from)?, read_square(&square)?);
            (grid[from], grid[to]) = (grid[to], grid[from]);
        }
        LaserChange::Turn { square, eighths } => {
            let piece = &mut grid[read_square(&square)?];
            piece.facing = piece.facing.turned(if piece.kind.has_facing() { eighths } else { 0 });
        }
        LaserChange::Remove { square } => grid[read_square(&square)?] = Piece::default(),
        LaserChange::Reset => grid = Grid::of(Kind::Empty),
    }
    Ok(grid)
}

/// Writes the puzzle's file and reads it again, so that a draft is held to just what a file is.
fn finish(level: &Level) -> Result<LaserOutcome> {
    let level = Level::parse(level.to_file().as_bytes()).map_err(|it| Error::msg(it.cause))?;
    check_unsolved(&level)?;
    let board = Level::new("", level.puzzle).to_text();
    Ok(LaserOutcome::Whole { text: level.to_text(), file: level.to_file() + "\n", board })
}
