use std::collections::BTreeSet;
use std::sync::LazyLock;

use ark_ff::{AdditiveGroup, Field};
use fogbound_circuits::gadgets::poseidon::Domain;
use fogbound_circuits::lasers::Kind::*;
use fogbound_circuits::lasers::{
    Colour, Flaw, Grid, Inventory, Kind, Light, Piece, Puzzle, Side, Solution, Square,
};
use fogbound_circuits::{Fr, witness};
use rand::Rng;
use rand::seq::{IteratorRandom, SliceRandom};
use rayon::prelude::*;

use crate::{Checker, rng};

const RED: u8 = 1;
const GREEN: u8 = 2;
const BLUE: u8 = 4;
const WHITE: u8 = 7;
const FED: &str = "a beam is the sum of what feeds it";

static CHECKER: LazyLock<Checker> = LazyLock::new(|| Checker::of(&Solution::example()));

fn side(number: u8) -> Side {
    Side::default().turned(number)
}

fn piece(kind: Kind, facing: u8, colour: u8) -> Piece {
    Piece {
        kind,
        facing: side(facing),
        colour: Colour::all().find(|c| c.bits() == colour).unwrap_or_default(),
    }
}

fn grid(pieces: &[(&str, Kind, u8, u8)]) -> Grid {
    let mut grid = Grid::of(Empty);
    for &(square, kind, facing, colour) in pieces {
        grid[square.parse().unwrap()] = piece(kind, facing, colour);
    }
    grid
}

/// The hash of a grid, by which its optics multiply a beam's strength.
fn turn_factor(grid: &Grid) -> Fr {
    let domain = Domain::new("fogbound.lasers.factor");
    grid.words().into_iter().reduce(|hash, word| domain.hash(hash, word)).unwrap()
}

/// The claim that a grid is solved as it stands.
fn as_it_stands(grid: Grid) -> Solution {
    Solution {
        challenge: Fr::ONE,
        puzzle: Puzzle { grid, inventory: Inventory::default() },
        attempt: grid,
    }
}

/// Sets these beams of one part, and gives the first rule that breaks.
fn broken_rule(statement: &Solution, part: usize, beams: &[(&str, u8, Fr)]) -> &'static str {
    let all: Vec<(Square, Side)> = Square::all()
        .flat_map(|square| Side::all().map(move |side| (square, side)))
        .filter(|(square, side)| square.beyond(*side).is_some())
        .collect();
    let place = |square: &str, number| {
        all.iter().position(|&beam| beam == (square.parse().unwrap(), side(number))).unwrap()
    };
    let forced: Vec<_> = beams
        .iter()
        .map(|&(square, side, strength)| {
            ("a beam", part * all.len() + place(square, side), strength)
        })
        .collect();
    CHECKER.broken_rule(statement, &forced)
}

#[test]
fn the_circuit_is_pinned() {
    assert_eq!(
        format!("{} {} {}", CHECKER.0.constraints(), CHECKER.0.inputs, CHECKER.digest()),
        "31477 8 8ef2255fb9d17bac"
    );
    assert_eq!(CHECKER.0.domain_size(), 1 << 15);
}

#[test]
fn each_piece_passes_light_as_its_table_says() {
    let routes = |piece: Piece, part: usize| -> Vec<(usize, usize)> {
        let relative = |side: Side| (side.index() + 8 - piece.facing.index()) % 8;
        let routes = Side::all()
            .flat_map(|from| piece.exits(from, Colour::PARTS[part]).map(move |to| (from, to)));
        routes
            .map(|(from, to)| (relative(from), relative(to)))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    };
    let straight: Vec<_> = (0..8).map(|from| (from, (from + 4) % 8)).collect();
    for (facing, part) in (0..8).flat_map(|facing| (0..3).map(move |part| (facing, part))) {
        assert_eq!(routes(piece(Mirror, facing, 0), part), [(0, 0), (1, 7), (7, 1)]);
        assert_eq!(routes(piece(Splitter, facing, 0), part), [(0, 2), (0, 6)]);
        assert_eq!(routes(piece(Scatterer, facing, 0), part), [(0, 3), (0, 5), (3, 0), (5, 0)]);
        let bent = [4, 3, 5][part];
        assert_eq!(routes(piece(Prism, facing, 0), part), [(0, bent), (bent, 0)]);
        assert_eq!(
            [Empty, Target].map(|kind| routes(piece(kind, 0, 0), part)),
            [straight.clone(), straight.clone()]
        );
        assert_eq!(routes(piece(Filter, 0, RED | BLUE), part).len(), [8, 0, 8][part]);
        assert!(
            [Wall, Bomb, Source]
                .iter()
                .all(|&kind| routes(piece(kind, facing, WHITE), part).is_empty())
        );
    }
    let beyond = |number| "B2".parse::<Square>().unwrap().beyond(side(number)).unwrap().to_string();
    assert_eq!(
        [0, 1, 2, 3, 4, 5, 6, 7].map(beyond),
        ["B1", "C1", "C2", "C3", "B3", "A3", "A2", "A1"]
    );
}

fn random_piece(kind: Kind, rng: &mut impl Rng) -> Piece {
    piece(
        kind,
        rng.gen_range(0..8) * u8::from(kind.has_facing()),
        rng.gen_range(1..8) * u8::from(kind.has_colour()),
    )
}

/// Makes a random puzzle and an attempt at it. Optics are put into the beams, so that light splits,
/// merges and comes round. Then the targets and bombs are made to fit it, and half of the time one
/// thing is changed.
fn random_attempt(seed: u64) -> Solution {
    let rng = &mut rng(seed);
    let (width, height) = (rng.gen_range(2..=16), rng.gen_range(2..=16));
    let inside: Vec<Square> =
        Square::all().filter(|square| square.column() < width && square.row() < height).collect();
    let mut attempt = Grid::of(Wall);
    inside.iter().for_each(|&square| attempt[square] = Piece::default());
    for kind in
        (0..rng.gen_range(1..6)).map(|_| Source).chain([Wall, Filter, Prism, Scatterer, Mirror])
    {
        attempt[*inside.choose(rng).unwrap()] = random_piece(kind, rng);
    }
    for _ in 0..rng.gen_range(0..inside.len()) {
        let light = Light::on(&attempt);
        let beams = inside.iter().flat_map(|&square| Side::all().map(move |side| (square, side)));
        let lit = beams.filter(|&(square, side)| {
            attempt[square].kind == Empty && light.entering(square, side) != Colour::DARK
        });
        let Some((square, entering)) = lit.choose(rng) else { break };
        let (kind, turn) = *[
            (Mirror, 0),
            (Mirror, 1),
            (Mirror, 7),
            (Splitter, 0),
            (Scatterer, 0),
            (Scatterer, 0),
            (Scatterer, 3),
            (Prism, 0),
            (Prism, 5),
        ]
        .choose(rng)
        .unwrap();
        attempt[square] = if rng.gen_ratio(1, 12) {
            random_piece(Filter, rng)
        } else {
            Piece { facing: entering.turned(turn), ..Piece::plain(kind) }
        };
    }
    let light = Light::on(&attempt);
    let mut puzzle = Puzzle { grid: attempt, inventory: Inventory::default() };
    for &square in inside.iter().filter(|_| rng.r#gen()) {
        if attempt[square].kind == Empty {
            let colour = light.at(square);
            attempt[square] = Piece {
                colour,
                ..Piece::plain(if colour == Colour::DARK { Bomb } else { Target })
            };
            puzzle.grid[square] = attempt[square];
        } else if let Some(more) = puzzle.inventory.with(attempt[square], 1) {
            puzzle.grid[square] = Piece::default();
            puzzle.inventory = more;
        }
    }
    let square = *inside.choose(rng).unwrap();
    let other = random_piece(*Kind::ALL.choose(rng).unwrap(), rng);
    match rng.gen_range(0..6) {
        0 => attempt[square] = other,
        1 => {
            attempt[square] = other;
            puzzle.grid[square] = other;
        }
        2 => {
            puzzle.inventory = puzzle
                .inventory
                .with(other, *[-1, 1].choose(rng).unwrap())
                .unwrap_or(puzzle.inventory)
        }
        _ => {}
    }
    Solution { challenge: Fr::from(seed), puzzle, attempt }
}

#[test]
fn on_thousands_of_boards_the_circuit_accepts_what_the_simulator_accepts() {
    let verdicts: Vec<(bool, bool)> = (0..2500)
        .into_par_iter()
        .map(|seed| {
            let statement @ Solution { puzzle, attempt, .. } = &random_attempt(seed);
            let witness = witness(statement);
            let solved = puzzle.is_solved_by(attempt);
            assert_eq!(witness.is_ok(), solved, "seed {seed}: {:?}", witness.err());
            if let Ok(witness) = witness {
                assert_eq!(
                    witness[2..9],
                    [&puzzle.grid.words()[..], &[puzzle.inventory.code().into()]].concat()
                );
            }
            if seed % 10 == 0 {
                let witness = CHECKER.witness(statement);
                assert!(witness.is_none_or(|it| CHECKER.first_broken(&it).is_none()));
            }
            assert_eq!(
                (
                    Grid::from_words(puzzle.grid.words()),
                    Inventory::from_code(puzzle.inventory.code())
                ),
                (Some(puzzle.grid), Some(puzzle.inventory))
            );
            let light = Light::on(attempt);
            let merges = |square: Square| {
                let [left, right] = [3, 5]
                    .map(|turn| light.entering(square, attempt[square].facing.turned(turn)).bits());
                attempt[square].kind == Scatterer && left & right != 0
            };
            (solved, solved && Square::all().any(merges))
        })
        .collect();
    let solved = verdicts.iter().filter(|v| v.0).count();
    let merged = verdicts.iter().filter(|v| v.1).count();
    assert!((1250..2150).contains(&solved) && merged > 50, "{solved} solved, {merged} with merges");
}

#[test]
fn no_variable_is_free_but_the_challenge_and_a_dark_squares_hint() {
    let statement = (0..).map(random_attempt).find(|statement| witness(statement).is_ok()).unwrap();
    let free = CHECKER.unconstrained(&statement);
    assert_eq!(free, BTreeSet::from(["a public input", "a target gets every part of its colour"]));
}

#[test]
fn a_ring_of_light_needs_a_source() {
    let ring = grid(&[
        ("A1", Mirror, 3, 0),
        ("B1", Target, 0, RED),
        ("C1", Mirror, 5, 0),
        ("C2", Mirror, 7, 0),
        ("A2", Mirror, 1, 0),
    ]);
    let statement = as_it_stands(ring);
    assert_eq!(broken_rule(&statement, 0, &[]), "a target gets every part of its colour");
    // With equal strengths, and with strengths that hold at every piece but one.
    let beams =
        [("A1", 2, 0), ("B1", 2, 0), ("C1", 4, 1), ("C2", 6, 2), ("B2", 6, 2), ("A2", 0, 3)];
    for factor in [Fr::ONE, turn_factor(&ring)] {
        assert_eq!(
            broken_rule(
                &statement,
                0,
                &beams.map(|(square, side, optics)| (square, side, factor.pow([optics])))
            ),
            FED
        );
    }
    // The ring would hold if the factor were 1, or the mirrors had a gain of 1.
    let hash = "a hash is computed faithfully";
    assert_eq!(CHECKER.broken_rule(&statement, &[(hash, 5 * 240 - 1, Fr::ONE)]), hash);
    assert_eq!(
        CHECKER.broken_rule(&statement, &[("an optic works as it faces", 4, Fr::ONE)]),
        "an optic works as it faces"
    );
}

#[test]
fn a_ring_that_a_source_feeds_is_lit_and_cannot_be_left_dark() {
    // The source enters a scatterer's back. Its front leads through a second scatterer and mirrors,
    // and so into the first one's back again.
    let ring = grid(&[
        ("A1", Source, 3, RED),
        ("C3", Scatterer, 2, 0),
        ("D3", Target, 0, RED),
        ("E3", Scatterer, 6, 0),
        ("F4", Mirror, 6, 0),
        ("D6", Mirror, 0, 0),
        ("B4", Mirror, 2, 0),
    ]);
    assert_eq!(Light::on(&ring).entering("C3".parse().unwrap(), side(5)).bits(), RED);
    let factor = turn_factor(&ring);
    let honest = witness(&as_it_stands(ring)).unwrap();
    assert!(honest.contains(&factor), "the circuit has another factor than these tests");
    for strength in [Fr::ZERO, factor] {
        assert_eq!(
            broken_rule(&as_it_stands(ring), 0, &[("C3", 2, strength), ("D3", 2, strength)]),
            FED
        );
    }
}

#[test]
fn light_comes_neither_from_off_the_board_nor_round_it() {
    // The source shines off the right edge, and the target is the next square in memory.
    let statement =
        as_it_stands(grid(&[("L1", Source, 2, RED), ("A2", Target, 0, RED), ("B2", Wall, 0, 0)]));
    assert_eq!(broken_rule(&statement, 0, &[]), "a target gets every part of its colour");
    let lit = [("A2", 2, Fr::ONE)];
    assert_eq!(broken_rule(&statement, 0, &lit), FED);
    let statement = as_it_stands(grid(&[("B1", Target, 0, RED), ("C1", Wall, 0, 0)]));
    assert_eq!(broken_rule(&statement, 0, &[("A1", 2, Fr::ONE), ("B1", 2, Fr::ONE)]), FED);
}

#[test]
fn a_beam_cannot_be_left_dark_to_spare_a_bomb_or_fix_a_colour() {
    const STRAY: &str = "a target gets no other part, and a bomb none";
    let bombed =
        as_it_stands(grid(&[("A1", Source, 2, RED), ("B1", Target, 0, RED), ("C1", Bomb, 0, 0)]));
    assert_eq!(
        Light::on(&bombed.attempt).flaws(&bombed.attempt).collect::<Vec<_>>(),
        [Flaw::Bomb("C1".parse().unwrap())]
    );
    assert_eq!(broken_rule(&bombed, 0, &[]), STRAY);
    assert_eq!(broken_rule(&bombed, 0, &[("B1", 2, Fr::ZERO)]), FED);

    let tinted = as_it_stands(grid(&[
        ("A1", Source, 2, RED | GREEN),
        ("C1", Target, 0, RED),
        ("D1", Wall, 0, 0),
    ]));
    assert_eq!(broken_rule(&tinted, 1, &[]), STRAY);
    for first_dark in 0..2 {
        let beams = [("A1", 2, Fr::ZERO), ("B1", 2, Fr::ZERO), ("C1", 2, Fr::ZERO)];
        assert_eq!(broken_rule(&tinted, 1, &beams[first_dark..]), FED);
    }
}

#[test]
fn no_piece_is_added_moved_or_disguised() {
    const SPARE: &str = "no more pieces are placed than the inventory holds";
    const FIXED: &str = "the fixed pieces are the puzzle's";
    const PLACED: &str = "a piece is placed or fixed";
    let fixed = grid(&[
        ("A1", Source, 2, WHITE),
        ("C3", Target, 0, WHITE),
        ("D4", Bomb, 0, 0),
        ("E5", Mirror, 0, 0),
    ]);
    let inventory = Inventory::default()
        .with(piece(Mirror, 0, 0), 1)
        .unwrap()
        .with(piece(Filter, 0, RED), 1)
        .unwrap();
    let with = |changes: &[(&str, Piece)]| {
        let mut attempt = fixed;
        attempt["C1".parse().unwrap()] = piece(Mirror, 5, 0);
        changes.iter().for_each(|(square, piece)| attempt[square.parse().unwrap()] = *piece);
        Solution { challenge: Fr::ONE, puzzle: Puzzle { grid: fixed, inventory }, attempt }
    };
    assert!(witness(&with(&[("L12", piece(Filter, 0, RED))])).is_ok());
    for (changes, rule) in [
        (("B2", piece(Mirror, 0, 0)), SPARE),
        (("B2", piece(Filter, 0, BLUE)), SPARE),
        (("B2", piece(Wall, 0, 0)), SPARE),
        (("B2", piece(Source, 0, RED)), "only what an inventory holds is placed"),
        (("D4", piece(Empty, 0, 0)), "only what an inventory holds is placed"),
        (("D4", piece(Filter, 0, RED)), FIXED),
        (("E5", piece(Mirror, 1, 0)), FIXED),
    ] {
        assert_eq!(CHECKER.broken_rule(&with(&[changes]), &[]), rule);
    }
    // The extra mirror is called fixed; a count goes below zero; a piece is two kinds, or half placed.
    let extra = with(&[("B1", piece(Mirror, 0, 0))]);
    assert_eq!(CHECKER.broken_rule(&extra, &[(PLACED, 1, Fr::ZERO)]), FIXED);
    assert_eq!(
        CHECKER.broken_rule(&extra, &[(SPARE, 6, Fr::ONE), (SPARE, 8 * 6, -Fr::ONE)]),
        SPARE
    );
    assert_eq!(CHECKER.broken_rule(&extra, &[(PLACED, 1, Fr::from(2).inverse().unwrap())]), PLACED);
    assert_eq!(
        CHECKER.broken_rule(&with(&[]), &[("a piece is of one kind", 20, Fr::ONE)]),
        "a piece is of one kind"
    );
    assert_eq!(
        CHECKER.broken_rule(&with(&[]), &[("a piece faces one way", 16, Fr::ONE)]),
        "a piece faces one way"
    );
}
