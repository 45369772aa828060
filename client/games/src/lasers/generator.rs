//! Makes a puzzle from a seed.
//!
//! It lays out a solved board and takes the optics off, so there is a solution. Whenever the solver then
//! finds one with fewer pieces, a wall, a bomb or a target is added to spoil it. A puzzle is kept if it
//! needs all of its pieces, and the solver's tries are those of its grade.
//!
//! People share seeds and dates, so what this makes of one must never change. A test pins some.

use fogbound_circuits::lasers::{
    Colour, Grid, Inventory, Kind, Light, Piece, Puzzle, Side, Square,
};
use fogbound_core::text::capitalised;

use super::bot::{Search, search_within};
use super::grade::Grade;
use super::level::Level;
use super::plan::{Plan, target};
use crate::day::Day;
use crate::dice::Dice;

/// The most shortcuts that are spoiled on one board. More would crowd it.
const MOST_SHORTCUTS: usize = 6;
/// A board starts with a wall or a bomb for every so many squares.
const SQUARES_TO_AN_OBSTACLE: usize = 6;

impl Level {
    /// Makes the puzzle of this grade and seed.
    pub fn generated(grade: Grade, seed: u64) -> Self {
        generate(grade, &format!("{grade}-{seed}"), &generated_title(grade, seed))
    }

    /// Makes the puzzle of this day. It is hard at weekends, and otherwise of medium grade.
    pub fn daily(day: Day) -> Self {
        let grade = if day.is_weekend() { Grade::Hard } else { Grade::Medium };
        generate(grade, &day.to_string(), &daily_title(day))
    }
}

pub(super) fn generated_title(grade: Grade, seed: u64) -> String {
    format!("{} no. {seed}", capitalised(grade.name()))
}

pub(super) fn daily_title(day: Day) -> String {
    format!("Daily puzzle of {day}")
}

fn generate(grade: Grade, seed: &str, title: &str) -> Level {
    let dice = &mut Dice::new(&format!("Fogbound lasers 1: {seed}"));
    loop {
        if let Some(puzzle) = Draft::draw(grade, dice).and_then(|draft| draft.finish(grade, dice)) {
            let hint = format!("It takes all {} pieces.", grade.pieces());
            return Level { hint, ..Level::new(title, puzzle) };
        }
    }
}

/// A puzzle that may still have shortcuts, with the solution that it was made from.
struct Draft {
    puzzle: Puzzle,
    solution: Grid,
}

impl Draft {
    fn draw(grade: Grade, dice: &mut Dice) -> Option<Self> {
        let Plan { grid, mut optics } = Plan::draw(grade, dice)?;
        let mut puzzle = Puzzle { grid, inventory: Inventory::default() };
        dice.shuffle(&mut optics);
        for &square in &optics[..grade.pieces()] {
            puzzle.inventory = puzzle.inventory.with(grid[square], 1)?;
            puzzle.grid[square] = Piece::default();
        }
        let mut draft = Self { puzzle, solution: grid };
        // With a target for all but one of the pieces, a person can work from one to the next.
        while draft.of_kind(Kind::Target).count() < grade.pieces() - 1 {
            draft.add_waypoint(dice)?;
        }
        let (width, height) = grade.size();
        for _ in 0..usize::from(width * height) / SQUARES_TO_AN_OBSTACLE {
            let at_start = Light::on(&draft.puzzle.grid);
            let unlit = draft.unused().filter(|&square| at_start.at(square) == Colour::DARK);
            let square = dice.pick(unlit)?;
            draft.fix(square, obstacle(dice)?);
        }
        Some(draft)
    }

    /// Puts a target on the way of the light, apart from the other targets.
    fn add_waypoint(&mut self, dice: &mut Dice) -> Option<()> {
        let at_start = Light::on(&self.puzzle.grid);
        let light = Light::on(&self.solution);
        let is_apart = |square: Square| {
            let mut around = Side::all().filter_map(|side| square.beyond(side));
            around.all(|next| self.solution[next].kind != Kind::Target)
        };
        let suits = |&square: &Square| {
            light.at(square) != Colour::DARK
                && at_start.at(square) == Colour::DARK
                && is_apart(square)
        };
        let square = dice.pick(self.of_kind(Kind::Empty).filter(suits))?;
        self.fix(square, target(light.at(square)));
        Some(())
    }

    /// Spoils shortcuts until none is left, and gives the puzzle if it is then fit for its grade.
    fn finish(mut self, grade: Grade, dice: &mut Dice) -> Option<Puzzle> {
        for _ in 0..=MOST_SHORTCUTS {
            if !self.is_tidy() {
                return None;
            }
            let (Search::Solved(found), tries) = search_within(&self.puzzle, grade.tries().end)
            else {
                return None;
            };
            if self.puzzle.spare(&found) == Ok(Inventory::default()) {
                return grade.tries().contains(&tries).then_some(self.puzzle);
            }
            self.spoil(&found, dice)?;
        }
        None
    }

    /// Whether every source has a part in the solution, and no target has light at the start.
    fn is_tidy(&self) -> bool {
        let is_needed = |source: Square| {
            let mut without = self.solution;
            without[source] = Piece::plain(Kind::Wall);
            Light::on(&without).flaws(&without).next().is_some()
        };
        let at_start = Light::on(&self.puzzle.grid);
        self.of_kind(Kind::Source).all(is_needed)
            && self.of_kind(Kind::Target).all(|square| at_start.at(square) == Colour::DARK)
    }

    /// Adds a piece that stands in the way of a shortcut, and not of the solution.
    fn spoil(&mut self, shortcut: &Grid, dice: &mut Dice) -> Option<()> {
        let at_start = Light::on(&self.puzzle.grid);
        let wrong = Light::on(shortcut);
        let right = Light::on(&self.solution);
        let is_dark_at_start = |square: &Square| at_start.at(*square) == Colour::DARK;

        let crossed = self.unused().filter(|&square| wrong.at(square) != Colour::DARK);
        if let Some(square) = dice.pick(crossed.filter(is_dark_at_start)) {
            self.fix(square, obstacle(dice)?);
            return Some(());
        }
        let missed = self
            .of_kind(Kind::Empty)
            .filter(|&square| ![Colour::DARK, wrong.at(square)].contains(&right.at(square)));
        let square = dice.pick(missed.filter(is_dark_at_start))?;
        self.fix(square, target(right.at(square)));
        Some(())
    }

    /// The squares that hold this kind of piece in the solution.
    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = Square> {
        Square::all().filter(move |&square| self.solution[square].kind == kind)
    }

    /// The squares that are empty and dark in the solution.
    fn unused(&self) -> impl Iterator<Item = Square> {
        let light = Light::on(&self.solution);
        self.of_kind(Kind::Empty).filter(move |&square| light.at(square) == Colour::DARK)
    }

    fn fix(&mut self, square: Square, piece: Piece) {
        self.puzzle.grid[square] = piece;
        self.solution[square] = piece;
    }
}

fn obstacle(dice: &mut Dice) -> Option<Piece> {
    dice.pick([Kind::Wall, Kind::Wall, Kind::Bomb]).map(Piece::plain)
}
