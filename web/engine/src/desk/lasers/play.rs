//! A puzzle while a visitor solves it.

use anyhow::{Error, Result, ensure};
use fogbound_circuits::lasers::Square;
use fogbound_games::Day;
use fogbound_games::lasers::{Attempt, Board, Level, PuzzleName, notation};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalogue::{LaserStock, LaserTool, stock};
use super::scene::LaserScene;

/// A puzzle, as the page keeps it.
#[derive(Serialize, JsonSchema)]
pub struct LaserPuzzle {
    /// The text that holds its board, its pieces and its title.
    text: String,
    title: String,
    /// The author's hint, which may be empty.
    hint: String,
}

/// All that it takes to go on with a puzzle.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct LaserAttempt {
    /// The puzzle's text.
    puzzle: String,
    /// The player's pieces, such as "mirror C3 ne, red filter D1".
    pieces: String,
    moves: usize,
    seconds: u32,
}

/// A change to a board. A square is a name such as "C3".
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum LaserChange {
    /// Puts a piece down so that it catches the light.
    Place { square: String, tool: LaserTool },
    /// Moves a loose piece to `square`.
    Move { from: String, square: String },
    /// Turns a loose piece clockwise.
    Turn { square: String, eighths: u8 },
    /// Takes a loose piece off the board.
    Remove { square: String },
    /// Takes all loose pieces off the board.
    Reset,
}

#[derive(Deserialize, JsonSchema)]
pub struct LaserMove {
    attempt: LaserAttempt,
    /// With no change, the attempt is shown as it stands.
    change: Option<LaserChange>,
}

/// An attempt, with all that the page shows of it.
#[derive(Serialize, JsonSchema)]
pub struct LaserPlay {
    attempt: LaserAttempt,
    scene: LaserScene,
    /// Each piece that the puzzle gives, with the number that is left.
    stock: Vec<LaserStock>,
    is_solved: bool,
}

impl LaserAttempt {
    pub fn read(&self) -> Result<Attempt> {
        Ok(Attempt::resume(Level::from_text(&self.puzzle)?, &self.pieces, self.moves, self.seconds))
    }
}

impl LaserPlay {
    pub fn of(attempt: &Attempt) -> Self {
        let puzzle = &attempt.level.puzzle;
        Self {
            attempt: LaserAttempt {
                puzzle: attempt.level.to_text(),
                pieces: notation::placements(puzzle, attempt.grid()),
                moves: attempt.figures().moves,
                seconds: attempt.seconds,
            },
            scene: LaserScene::of(attempt.grid(), &puzzle.grid, attempt.size()),
            stock: stock(puzzle.inventory.pieces(), attempt.spare()),
            is_solved: attempt.solution().is_some(),
        }
    }
}

/// Gives the puzzle that has this name. One from a seed or a date is generated, which can take seconds.
pub fn puzzle(name: String) -> Result<LaserPuzzle> {
    let level = PuzzleName::read(&name, Day::today())?.level();
    check_unsolved(&level)?;
    Ok(LaserPuzzle { text: level.to_text(), title: level.title, hint: level.hint })
}

pub fn check_unsolved(level: &Level) -> Result<()> {
    let has_work = Board::check_puzzle(&level.puzzle).is_ok();
    ensure!(has_work, "the puzzle is solved before any piece is placed");
    Ok(())
}

pub fn play(LaserMove { attempt, change }: LaserMove) -> Result<LaserPlay> {
    let mut attempt = attempt.read()?;
    let outcome = match change {
        Some(LaserChange::Place { square, tool }) => {
            let square = read_square(&square)?;
            attempt.place(square, attempt.facing_the_light(square, tool.piece()))
        }
        Some(LaserChange::Move { from, square }) => {
            attempt.shift(read_square(&from)?, read_square(&square)?)
        }
        Some(LaserChange::Turn { square, eighths }) => attempt.turn(read_square(&square)?, eighths),
        Some(LaserChange::Remove { square }) => attempt.remove(read_square(&square)?),
        Some(LaserChange::Reset) => {
            attempt.reset();
            Ok(())
        }
        None => Ok(()),
    };
    outcome.map_err(Error::msg)?;
    Ok(LaserPlay::of(&attempt))
}

pub fn read_square(name: &str) -> Result<Square> {
    notation::read_square(name).map_err(Error::msg)
}
