//! The first half of the generator: a solved board, which is laid out by following its light.
//!
//! Every piece stands apart from the others and does something to a beam, and every beam ends in a target.

use fogbound_circuits::lasers::{Colour, Grid, Kind, Light, Piece, Side, Square};

use super::attempt::piece_facings;
use super::grade::Grade;
use super::level::squares_within;
use crate::dice::Dice;

/// How many places are tried for a piece before its board is given up.
const PLACES_TRIED: usize = 60;
/// The fewest squares that a beam crosses on its way to the edge.
const SHORTEST_RUN: usize = 2;

/// A solved board.
pub struct Plan {
    /// All of its pieces.
    pub grid: Grid,
    /// The squares of its mirrors, splitters, scatterers, prisms and filters.
    pub optics: Vec<Square>,
}

impl Plan {
    /// Lays out a board, unless the dice lead into a corner. A hard one has an optic more than its
    /// solver places.
    pub fn draw(grade: Grade, dice: &mut Dice) -> Option<Self> {
        let mut plan = Self { grid: Grid::of(Kind::Wall), optics: Vec::new() };
        let (width, height) = grade.size();
        for square in squares_within(width, height) {
            plan.grid[square] = Piece::default();
        }
        let kinds = draw_kinds(grade, dice)?;
        for colour in draw_colours(grade, &kinds, dice)? {
            plan.add_source(colour, (width, height), dice)?;
        }
        for kind in kinds {
            plan.add_optic(kind, dice)?;
        }
        plan.add_targets(dice)?;
        plan.fills((width, height)).then_some(plan)
    }

    /// Whether the pieces reach across the board, but for one column and one row.
    fn fills(&self, (width, height): (u8, u8)) -> bool {
        let pieces =
            squares_within(width, height).filter(|&square| self.grid[square].kind != Kind::Empty);
        let span = |line: fn(Square) -> u8| {
            let lines = pieces.clone().map(line);
            Some(lines.clone().max()? - lines.min()? + 1)
        };
        span(Square::column) >= Some(width - 1) && span(Square::row) >= Some(height - 1)
    }

    /// Puts a source on the edge, with room in front of it.
    fn add_source(&mut self, colour: Colour, size: (u8, u8), dice: &mut Dice) -> Option<()> {
        let light = Light::on(&self.grid);
        let is_on_edge = |square: &Square| {
            [0, size.0 - 1].contains(&square.column()) || [0, size.1 - 1].contains(&square.row())
        };
        let is_free = |&square: &Square| self.has_room(square) && light.at(square) == Colour::DARK;
        let square = dice.pick(Square::all().filter(is_on_edge).filter(is_free))?;
        let ways = Side::all().filter(|&side| self.run(square, side).len() >= 2 * SHORTEST_RUN);
        self.grid[square] = Piece { kind: Kind::Source, facing: dice.pick(ways)?, colour };
        Some(())
    }

    /// Puts an optic in a beam, so that it and all earlier ones are at work.
    fn add_optic(&mut self, kind: Kind, dice: &mut Dice) -> Option<()> {
        let light = Light::on(&self.grid);
        let places: Vec<Square> = Square::all()
            .filter(|&square| light.at(square) != Colour::DARK && self.has_room(square))
            .collect();
        for _ in 0..PLACES_TRIED {
            let square = *dice.pick(&places)?;
            let colour = if kind.has_colour() { dice.pick(Colour::all())? } else { Colour::DARK };
            self.grid[square] = dice.pick(piece_facings(Piece { colour, ..Piece::plain(kind) }))?;
            self.optics.push(square);
            let light = Light::on(&self.grid);
            if self.optics.iter().all(|&optic| self.is_at_work(optic, &light)) {
                return Some(());
            }
            self.optics.pop();
            self.grid[square] = Piece::default();
        }
        None
    }

    /// Puts a target near the end of each beam that leads to no optic.
    fn add_targets(&mut self, dice: &mut Dice) -> Option<()> {
        let light = Light::on(&self.grid);
        let mut targets = Vec::new();
        for &optic in &self.optics {
            for side in exits(&light, optic) {
                let run = self.run(optic, side);
                let stop = run.last()?.beyond(side);
                if stop.is_none_or(|stop| !self.optics.contains(&stop)) {
                    targets.push(*dice.pick(run.iter().skip(1).rev().take(2))?);
                }
            }
        }
        for square in targets {
            self.grid[square] = target(light.at(square));
        }
        Some(())
    }

    /// Whether an optic changes the light that meets it, and sends it on across the board.
    fn is_at_work(&self, square: Square, light: &Light) -> bool {
        let exits: Vec<Side> = exits(light, square).collect();
        let runs_on = |&side: &Side| {
            let run = self.run(square, side);
            let meets_optic =
                |last: &Square| self.optics.iter().any(|&it| last.beyond(side) == Some(it));
            light.entering(square, side) == Colour::DARK
                && (run.len() >= SHORTEST_RUN || run.last().is_some_and(meets_optic))
        };
        let does_its_job = match (self.grid[square].kind, &exits[..]) {
            (Kind::Filter, &[side]) => light.leaving(square, side) != light.at(square),
            (Kind::Mirror, [_]) => true,
            (Kind::Filter | Kind::Mirror, _) => false,
            _ => exits.len() >= 2,
        };
        does_its_job && exits.iter().all(runs_on)
    }

    /// Whether a square is empty, with nothing but walls around it.
    fn has_room(&self, square: Square) -> bool {
        let mut around = Side::all().filter_map(|side| square.beyond(side));
        self.grid[square].kind == Kind::Empty
            && around.all(|next| matches!(self.grid[next].kind, Kind::Empty | Kind::Wall))
    }

    /// The empty squares that a beam crosses when it leaves a square at this side.
    fn run(&self, from: Square, side: Side) -> Vec<Square> {
        let squares = std::iter::successors(from.beyond(side), |square| square.beyond(side));
        squares.take_while(|&square| self.grid[square].kind == Kind::Empty).collect()
    }
}

/// A target of this colour.
pub fn target(colour: Colour) -> Piece {
    Piece { colour, ..Piece::plain(Kind::Target) }
}

fn exits(light: &Light, square: Square) -> impl Iterator<Item = Side> {
    Side::all().filter(move |&side| light.leaving(square, side) != Colour::DARK)
}

/// Draws the kinds of a board's optics, in the order in which they are laid. No kind but the mirror
/// comes twice.
fn draw_kinds(grade: Grade, dice: &mut Dice) -> Option<Vec<Kind>> {
    let mut kinds = vec![Kind::Splitter, Kind::Scatterer, Kind::Prism, Kind::Filter];
    dice.shuffle(&mut kinds);
    let (special, all) = match grade {
        Grade::Easy => (1, grade.pieces()),
        Grade::Medium => (dice.pick([1, 2, 2])?, grade.pieces()),
        Grade::Hard => (dice.pick([2, 2, 3])?, grade.pieces() + 1),
    };
    kinds.truncate(special);
    kinds.resize(all, Kind::Mirror);
    dice.shuffle(&mut kinds);
    Some(kinds)
}

/// Draws a colour for each source. A prism or a filter needs one with several parts.
fn draw_colours(grade: Grade, kinds: &[Kind], dice: &mut Dice) -> Option<Vec<Colour>> {
    let parts_colours = kinds.iter().any(|kind| matches!(kind, Kind::Prism | Kind::Filter));
    let fewest_parts = if parts_colours { 2 } else { 1 };
    let first = dice.pick(Colour::all().filter(|it| it.bits().count_ones() >= fewest_parts))?;
    if grade == Grade::Easy || dice.below(2) == 0 {
        return Some(vec![first]);
    }
    Some(vec![first, dice.pick(Colour::PARTS.into_iter().filter(|&part| part != first))?])
}
