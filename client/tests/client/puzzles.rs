//! Puzzle files, the game's own puzzles, and the solver.

use fogbound::lasers::{Level, Search, search};
use fogbound_circuits::lasers::{
    Colour, Grid, Inventory, Kind, Piece, Puzzle, Side, Solution, Square,
};
use fogbound_circuits::{Fr, witness};
use rand::Rng;
use rand::seq::{IteratorRandom, SliceRandom};

use crate::support::fog;
use crate::support::rng;

pub const FILE: &str = "format: 1\ntitle: Corner\npieces: 1 mirror, 2 red filters\nsolution: mirror C1 sw\nboard:\nSr-e . .\n# * Tr\n";

#[test]
fn every_puzzle_of_the_game_is_solved_and_needs_all_its_pieces() {
    let levels = Level::built_in();
    let mut seen = Vec::new();
    assert!(levels.len() >= 15);
    let needed = levels.iter().map(|Level { title, puzzle, hint, .. }| {
        let Search::Solved(attempt) = search(puzzle) else { panic!("{title}") };
        assert!(
            witness(&Solution { challenge: Fr::from(1), puzzle: *puzzle, attempt: *attempt })
                .is_ok()
        );
        assert_eq!(puzzle.spare(&attempt), Ok(Inventory::default()), "{title}");

        let known = seen.len();
        for kind in Kind::ALL
            .into_iter()
            .filter(|&kind| Square::all().any(|square| attempt[square].kind == kind))
        {
            if !seen.contains(&kind) {
                seen.push(kind);
            }
        }
        assert!(
            !hint.is_empty() && (known == 0 || seen.len() <= known + 1),
            "{title} brings several new pieces"
        );
        Square::all().filter(|&square| attempt[square] != puzzle.grid[square]).count()
    });
    let needed: Vec<usize> = needed.collect();
    assert_eq!(seen.len(), Kind::ALL.len());
    assert!(
        needed[0] == 1 && needed[needed.len() - 3..].iter().all(|&pieces| pieces >= 5),
        "{needed:?}"
    );
}

/// It compares on boards small enough to try every placement of two pieces.
#[test]
fn the_solver_finds_a_solution_just_when_there_is_one() {
    let rng = &mut rng(0);
    let mut solvable = 0;
    let inside: Vec<Square> =
        Square::all().filter(|square| square.column() < 3 && square.row() < 3).collect();
    for _ in 0..150 {
        let mut puzzle = Puzzle { grid: Grid::of(Kind::Wall), inventory: Inventory::default() };
        inside.iter().for_each(|&square| puzzle.grid[square] = Piece::default());
        for (kind, &square) in
            [Kind::Source, Kind::Target, Kind::Bomb].into_iter().zip(inside.choose_multiple(rng, 3))
        {
            let colour = Colour::all()
                .filter(|colour| kind.has_colour() && colour.bits() < 4)
                .choose(rng)
                .unwrap_or_default();
            puzzle.grid[square] = Piece {
                kind,
                colour,
                facing: Side::default().turned(rng.gen_range(0..8) * u8::from(kind.has_facing())),
            };
        }
        let stock = [(); 2].map(|()| Inventory::catalogue().take(7).choose(rng).unwrap());
        puzzle.inventory = stock
            .iter()
            .fold(puzzle.inventory, |inventory, &piece| inventory.with(piece, 1).unwrap());
        let with = |grid: Grid, piece: Piece| {
            let placements =
                inside.iter().flat_map(|&square| Side::all().map(move |facing| (square, facing)));
            let placed = move |(square, facing)| {
                let mut grid = grid;
                grid[square] = Piece { facing, ..piece };
                grid
            };
            placements.map(placed).chain([grid])
        };
        let possible = with(puzzle.grid, stock[0])
            .flat_map(|grid| with(grid, stock[1]))
            .any(|grid| puzzle.is_solved_by(&grid));
        match search(&puzzle) {
            Search::Solved(solution) => assert!(puzzle.is_solved_by(&solution)),
            other => assert!(other == Search::Impossible && !possible),
        }
        solvable += usize::from(possible);
    }
    assert!(solvable >= 10, "{solvable}");
}

#[test]
fn a_puzzle_file_reads_the_same_however_it_was_typed() {
    let clean = Level::parse(FILE.as_bytes()).unwrap();
    let untidy = "\u{feff}// mine\r\n\r\nBOARD :\r\n  SR\u{2013}E\t.\u{a0}.  \r\n# * tr\r\nTitle:Corner\r\nSolution: Mirror  c1 SW,\r\npieces: red filter, Mirrors, 1 red filter";
    let utf16: Vec<u8> = untidy.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for file in [untidy.as_bytes(), &utf16, FILE.replace('\n', "\r").as_bytes()] {
        assert_eq!(Level::parse(file), Ok(clean.clone()));
    }
}

#[test]
fn a_board_from_a_spreadsheet_loses_no_row_or_column() {
    let read =
        |board: &str| Level::parse(format!("pieces: 1 mirror\t\t\nboard:{board}").as_bytes());
    let clean = read("\nSr-e . .\n. . Tr\n").unwrap();
    for whole in ["\t\t\nSr-e\t.\t.\n.\t.\tTr\n", "\n\tSr-e . .\t\n\t\n\t. . Tr\n"] {
        assert_eq!(read(whole), Ok(clean.clone()));
    }
    for (gaps, line) in [
        ("\nSr-e\t\t.\n\t.\tTr\n", 3),
        ("\nSr-e\t\t\n\t\tTr\n", 3),
        ("\nSr-e\t.\t\n.\tTr\t\n", 3),
        ("\nSr-e\t.\n\t\n.\tTr\n", 4),
        ("\nSr-e\t.\n.\tTr\n\t\n", 5),
    ] {
        let error = read(gaps).unwrap_err();
        assert!(error.line == line && error.cause.contains("empty cell"), "{gaps:?}: {error}");
    }
}

#[test]
fn a_mistake_in_a_puzzle_file_gets_its_line_and_cause() {
    let too_tall = format!("Tr\n{}", ". . .\n".repeat(11));
    for (right, wrong, line, cause) in [
        ("format: 1", "format: 2", 1, "only format 1"),
        ("title:", "titel:", 2, "no field"),
        ("title: Corner", "Corner", 2, "expected a field"),
        ("Corner", &"x".repeat(65), 2, "at most 64"),
        ("1 mirror,", "1 lens,", 3, "cannot be placed"),
        ("1 mirror,", "64 mirrors,", 3, "up to 63"),
        ("2 red filters", "2 filters", 3, "a filter with its colour"),
        ("pieces:", "hint:", 7, "no `pieces:`"),
        ("C1 sw", "C1 nw", 4, "the red target at C2 is dark"),
        ("C1 sw", "A1 sw", 4, "fixed piece"),
        ("C1 sw", "M13 sw", 4, "no square"),
        ("solution:", "title:", 4, "twice"),
        ("Sr-e", ".", 5, "no source"),
        ("Sr-e", "Sr", 6, "must face"),
        ("Sr-e", "Sx-e", 6, "needs one colour"),
        (". .", "..", 6, "spaces between"),
        ("# *", "\u{1b} *", 7, "at A2, \"\\u{1b}\" is no piece"),
        ("Tr\n", "Tr-n\n", 7, "faces no way"),
        ("# *", "#", 7, "2 squares, and the first has 3"),
        ("Tr\n", &too_tall, 18, "at most 12 by 12"),
    ] {
        let error = Level::parse(FILE.replacen(right, wrong, 1).as_bytes()).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{wrong}: {error}");
    }
}

#[test]
fn the_check_command_says_whether_a_puzzle_can_be_solved() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let unsolved = FILE.replace("solution: mirror C1 sw\n", "");
    for (text, code, verdict) in [
        (unsolved.clone(), 0, "The fewest pieces: mirror C1 sw"),
        (unsolved.replace("Tr", "Tg"), 1, "no solution"),
        (unsolved.replace("Sr-e . .", "Sr-e . M-sw"), 1, "solved as it stands"),
        (unsolved.replace('#', "?"), 1, "line 6: at A2"),
    ] {
        std::fs::write(&file, text).unwrap();
        let run = fog(&format!("lasers check {}", file.path().display()), None);
        assert!(
            run.code == Some(code) && (run.out + &run.err).contains(verdict),
            "{verdict}: {}",
            run.err
        );
    }
}

#[test]
fn every_command_takes_a_name_a_file_a_text_and_a_link() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().display().to_string();
    let made = fog("lasers new --grade easy --seed 7", None);
    assert!(made.err.contains("play lasers easy-7"), "{}", made.err);
    std::fs::write(&file, made.out).unwrap();

    let text = fog("lasers text easy-7", None).out;
    let (start, end) = text.split_at(30);
    let link = format!("'https://example.org/#{start}\r\n{end}'");
    for puzzle in [&path, &text, &link] {
        assert_eq!(fog(&format!("lasers text {puzzle}"), None).out, text);
    }
    std::fs::write(&file, &link).unwrap();
    for command in ["lasers check", "demo lasers", "play lasers"] {
        for puzzle in [&path, &link] {
            let run = fog(&format!("{command} {puzzle}"), Some(b""));
            assert!(run.out.starts_with("Easy no. 7"), "{command}: {}", run.err);
        }
    }
    for (puzzle, cause) in [
        (start, "cut short"),
        ("light1.txt", "there is no file \"light1.txt\""),
        ("9999-01-01", "not out yet"),
        ("17", "1 to 16"),
    ] {
        let run = fog(&format!("lasers publish {puzzle}"), None);
        assert!(run.code == Some(1) && run.err.contains(cause), "{puzzle}: {}", run.err);
    }
}
