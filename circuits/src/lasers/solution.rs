//! The solution proof.
//!
//! *I know where to put pieces from this inventory, on empty squares of this grid, so that every
//! target is lit in exactly its colour and no bomb is lit.*
//!
//! Each beam of red, green or blue has a strength, which is zero if it is dark. A source gives 1.
//! Any other beam has the sum of the beams that feed it, times `g` if they pass an optic. `g` is a
//! hash of the whole grid.
//!
//! These are linear equations, and every ring of beams passes an optic. So their determinant is a
//! polynomial in `g` whose constant term is 1, and they have one solution: a ring with no source is
//! dark. In it, the strength that enters a square is a ratio of polynomials. If no source reaches
//! the square it is zero. Otherwise its lowest coefficient counts the paths with fewest optics, of
//! which there are under 2^160, so it is not zero. All these polynomials together have under 2^19
//! roots, so finding a grid whose hash is one of them takes about 2^235 tries.

use std::sync::LazyLock;

use ark_bn254::Fr;
use ark_ff::Field;

use super::light::Light;
use super::piece::{Colour, Kind, Piece, Side};
use super::puzzle::{
    COUNT_BITS, FILTER_SLOTS, Grid, Inventory, PLAIN_STOCK, Puzzle, SLOTS, SQUARES_IN_A_WORD,
    Square,
};
use super::strength::{FACTOR, Strengths};
use crate::builder::{Builder, Statement};
use crate::gadgets::bits::{bit, one_hot, pack, private_bits};
use crate::wire::Wire;

/// The statement of the solution proof: a puzzle, with the secret attempt that solves it. Its
/// inputs are the challenge, the grid's words and the inventory.
#[derive(Clone)]
pub struct Solution {
    /// The hash that binds the proof to its chain, contract, puzzle, role and payee.
    pub challenge: Fr,
    /// The puzzle that is solved.
    pub puzzle: Puzzle,
    /// The puzzle's grid, with the solver's pieces on it.
    pub attempt: Grid,
}

impl Solution {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        let grid = Grid::of(Kind::Empty);
        Self {
            challenge: Fr::default(),
            puzzle: Puzzle { grid, inventory: Inventory::default() },
            attempt: grid,
        }
    }

    /// Requires each piece to be one of the puzzle's fixed ones, or to come from its inventory.
    fn check_placing(&self, cs: &mut Builder<'_>, pieces: &[PieceWires]) {
        let mut fixed = Vec::new();
        let mut used = Wire::default();
        for (square, piece) in Square::all().zip(pieces) {
            let placed = bit(
                cs,
                "a piece is placed or fixed",
                Fr::from(self.attempt[square] != self.puzzle.grid[square]),
            );
            let stocked: Wire =
                PLAIN_STOCK.iter().chain([&Kind::Filter]).map(|&kind| piece.is(kind).clone()).sum();
            cs.enforce(
                "only what an inventory holds is placed",
                &placed,
                &stocked.not(),
                &Wire::default(),
            );
            fixed.push(cs.product(
                "a placed piece stands on an empty square",
                &placed.not(),
                &piece.code(),
            ));
            let unit = piece.inventory_unit(cs);
            used = used + cs.product("a placed piece is counted", &placed, &unit);
        }
        for (word, public) in words(&fixed).zip(self.puzzle.grid.words()) {
            let public = cs.input(public);
            cs.enforce_equal("the fixed pieces are the puzzle's", &word, &public);
        }

        const SPARE: &str = "no more pieces are placed than the inventory holds";
        let inventory = cs.input(self.puzzle.inventory.code().into());
        let spare = self.puzzle.spare(&self.attempt).unwrap_or_default().code();
        let count = |slot: usize| {
            pack(&private_bits(cs, SPARE, (spare >> (8 * slot)).into(), COUNT_BITS)) * byte(slot)
        };
        let spare: Wire = (0..SLOTS).map(count).sum();
        cs.enforce_equal(SPARE, &(used + spare), &inventory);
    }
}

impl Statement for Solution {
    fn build(&self, cs: &mut Builder<'_>) {
        cs.input(self.challenge);
        let pieces: Vec<PieceWires> =
            Square::all().map(|square| PieceWires::private(cs, self.attempt[square])).collect();
        self.check_placing(cs, &pieces);
        let codes: Vec<Wire> = pieces.iter().map(PieceWires::code).collect();
        let factor = words(&codes)
            .reduce(|hash, word| FACTOR.hash_wires(cs, &hash, &word))
            .unwrap_or_default();

        let light = Light::on(&self.attempt);
        let beams = Colour::PARTS.map(|part| {
            let strengths = Strengths::solve(&self.attempt, &light, part, factor.value());
            // Light that leaves the board has no variable, so none can come back.
            let mut beam = |square: Square, side| {
                square.beyond(side).map(|_| cs.private("a beam", strengths.of((square, side))))
            };
            Square::all()
                .map(|square| Side::all().map(|side| beam(square, side)).collect())
                .collect::<Vec<Vec<_>>>()
        });
        for (square, piece) in Square::all().zip(&pieces) {
            let optics = piece.optics(cs, &factor);
            for (part, beams) in beams.iter().enumerate() {
                let from = |side: Side| {
                    beams[square.beyond(side)?.index()][side.opposite().index()].as_ref()
                };
                let entering: Vec<Option<&Wire>> = Side::all().map(from).collect();
                piece.pass_light(cs, part, &optics, &entering, &beams[square.index()]);
            }
        }
    }
}

fn byte(place: usize) -> Fr {
    Fr::from(256).pow([place as u64])
}

/// Computes [`Grid::words`] in a circuit.
fn words(codes: &[Wire]) -> impl Iterator<Item = Wire> {
    let word = |codes: &[Wire]| {
        codes.iter().rev().fold(Wire::default(), |high, code| high * (1 << Piece::BITS) + code)
    };
    codes.chunks(SQUARES_IN_A_WORD).map(word)
}

/// Each optic in each way that it can face.
fn oriented_optics() -> impl Iterator<Item = Piece> {
    Kind::OPTICS
        .into_iter()
        .flat_map(|kind| Side::all().map(move |facing| Piece { facing, ..Piece::plain(kind) }))
}

/// The [`oriented_optics`] that send light each way, by part, side entered and side left.
static ROUTES: LazyLock<[[[Vec<usize>; 8]; 8]; 3]> = LazyLock::new(|| {
    Colour::PARTS.map(|part| {
        let mut routes: [[Vec<usize>; 8]; 8] = Default::default();
        for (entering, (at, optic)) in Side::all()
            .flat_map(|side| oriented_optics().enumerate().map(move |optic| (side, optic)))
        {
            optic
                .exits(entering, part)
                .for_each(|exit| routes[entering.index()][exit.index()].push(at));
        }
        routes
    })
});

/// A piece in a circuit.
struct PieceWires {
    /// A bit for each kind. Exactly one of these is set, and one of `facings`.
    kinds: Vec<Wire>,
    facings: Vec<Wire>,
    /// A bit each for red, green and blue.
    colour: Vec<Wire>,
}

impl PieceWires {
    fn private(cs: &mut Builder<'_>, piece: Piece) -> Self {
        Self {
            kinds: one_hot(cs, "a piece is of one kind", piece.kind as usize, Kind::ALL.len()),
            facings: one_hot(cs, "a piece faces one way", piece.facing.index(), 8),
            colour: private_bits(cs, "a colour is three bits", piece.colour.bits().into(), 3),
        }
    }

    fn is(&self, kind: Kind) -> &Wire {
        &self.kinds[kind as usize]
    }

    /// Computes [`Piece::code`] in a circuit.
    fn code(&self) -> Wire {
        let number = |choices: &[Wire]| {
            choices.iter().zip(0u64..).map(|(choice, at)| choice * at).sum::<Wire>()
        };
        number(&self.kinds) + number(&self.facings) * 16 + pack(&self.colour) * 128
    }

    /// What one of this piece adds to [`Inventory::code`].
    fn inventory_unit(&self, cs: &mut Builder<'_>) -> Wire {
        let by_colour = self.colour.iter().enumerate().fold(
            self.is(Kind::Filter).clone(),
            |unit, (at, part)| {
                cs.product(
                    "a filter is counted by its colour",
                    &unit,
                    &(part * (byte(1 << at) - Fr::ONE) + Wire::constant(1)),
                )
            },
        );
        by_colour
            + PLAIN_STOCK
                .iter()
                .enumerate()
                .map(|(at, &kind)| self.is(kind) * byte(FILTER_SLOTS + at))
                .sum::<Wire>()
    }

    /// Returns a wire for each of [`oriented_optics`]: `factor` if this piece is that optic, and
    /// else zero.
    fn optics(&self, cs: &mut Builder<'_>, factor: &Wire) -> Vec<Wire> {
        const RULE: &str = "an optic works as it faces";
        let oriented = |kind| {
            let whole = cs.product(RULE, self.is(kind), factor);
            let mut ways: Vec<Wire> =
                self.facings[..7].iter().map(|facing| cs.product(RULE, &whole, facing)).collect();
            ways.push(whole - ways.iter().cloned().sum::<Wire>());
            ways
        };
        Kind::OPTICS.into_iter().flat_map(oriented).collect()
    }

    /// Enforces the equations of this square, for the part of the light at this place in
    /// [`Colour::PARTS`].
    fn pass_light(
        &self,
        cs: &mut Builder<'_>,
        part: usize,
        optics: &[Wire],
        entering: &[Option<&Wire>],
        leaving: &[Option<Wire>],
    ) {
        let has_part = &self.colour[part];
        let emits = cs.product("a source gives its colour", self.is(Kind::Source), has_part);
        let lets_through =
            cs.product("a filter passes its colour", self.is(Kind::Filter), has_part);
        let clear = self.is(Kind::Empty) + self.is(Kind::Target) + &lets_through;
        const FED: &str = "a beam is the sum of what feeds it";
        for (exit, beam) in
            Side::all().zip(leaving).filter_map(|(exit, beam)| Some((exit, beam.as_ref()?)))
        {
            let mut fed = Wire::default();
            for (side, feeder) in
                Side::all().zip(entering).filter_map(|(side, feeder)| Some((side, (*feeder)?)))
            {
                let routes = &ROUTES[part][side.index()][exit.index()];
                let straight = (exit == side.opposite()).then_some(&clear);
                if straight.is_some() || !routes.is_empty() {
                    let gain = routes.iter().map(|&at| &optics[at]).chain(straight).cloned().sum();
                    fed = fed + cs.product("a feeder's light is passed on", &gain, feeder);
                }
            }
            cs.enforce(FED, &emits, &self.facings[exit.index()], &(beam - fed));
        }

        // Any other piece with a colour would have to be lit and dark at once.
        let wanted = has_part - emits - lets_through;
        let total: Wire = entering.iter().flatten().map(|&beam| beam.clone()).sum();
        cs.quotient("a target gets every part of its colour", &wanted, &total);
        let forbidden = self.is(Kind::Target) + self.is(Kind::Bomb) - wanted;
        cs.enforce(
            "a target gets no other part, and a bomb none",
            &forbidden,
            &total,
            &Wire::default(),
        );
    }
}
