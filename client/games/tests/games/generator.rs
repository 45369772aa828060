//! Laser puzzles from seeds and dates.

use std::time::Instant;

use fogbound_circuits::lasers::{Colour, Inventory, Kind, Light, Square};
use fogbound_games::Day;
use fogbound_games::lasers::{Grade, Level, MOST_TRIES, Search, search_within};

/// Fails unless a puzzle is all that its grade promises, and gives the solver's tries.
fn assert_is_of_grade(level: &Level, grade: Grade) -> u64 {
    let Level { puzzle, title, .. } = level;
    let (Search::Solved(solution), tries) = search_within(puzzle, MOST_TRIES) else {
        panic!("{title} has no solution");
    };
    assert!(puzzle.is_solved_by(&solution), "{title}");
    assert_eq!(puzzle.spare(&solution), Ok(Inventory::default()), "{title}");
    let placed = Square::all().filter(|&square| solution[square] != puzzle.grid[square]);
    assert_eq!(placed.count(), grade.pieces(), "{title}");
    assert!(grade.tries().contains(&tries), "{title}: {tries}");

    let light = Light::on(&puzzle.grid);
    let mut lit = Square::all().filter(|&square| light.at(square) != Colour::DARK);
    assert!(lit.all(|it| ![Kind::Target, Kind::Bomb].contains(&puzzle.grid[it].kind)), "{title}");
    assert_eq!(level.solution, None);
    assert_eq!(Level::parse(level.to_file().as_bytes()).as_ref(), Ok(level));
    tries
}

#[test]
fn a_generated_puzzle_needs_all_its_pieces_and_the_tries_of_its_grade() {
    for (grade, count) in Grade::ALL.into_iter().zip([40, 12, 3]) {
        let mut seen = Vec::new();
        for seed in (1..count).chain([u64::MAX]) {
            let level = Level::generated(grade, seed);
            assert_is_of_grade(&level, grade);
            assert!(!seen.contains(&level.puzzle), "{} repeats", level.title);
            seen.push(level.puzzle);
        }
    }
}

#[test]
fn a_daily_puzzle_is_hard_at_weekends() {
    let [friday, saturday] = ["2027-01-08", "2027-01-09"].map(|day| day.parse::<Day>().unwrap());
    assert_is_of_grade(&Level::daily(friday), Grade::Medium);
    assert_is_of_grade(&Level::daily(saturday), Grade::Hard);
    assert!(saturday.next().is_weekend() && !saturday.next().next().is_weekend());
}

/// People share seeds, dates and texts, so these stay the same on every machine and in every release.
#[test]
fn the_puzzles_of_some_seeds_and_dates_are_pinned() {
    let made = [
        Level::generated(Grade::Easy, 1),
        Level::generated(Grade::Easy, u64::MAX),
        Level::generated(Grade::Medium, 1),
        Level::generated(Grade::Hard, 1),
        Level::daily("2027-01-04".parse().unwrap()),
    ];
    let pinned = [
        "light1CkptquRtCrfprGCsEPft9CYfVYfQPFiVD1m7AijeCkQigeHi",
        "light1AS9fc9tEbYfppa33TDaz5GJyEbqqzDhXHispyXoP5uAiWkv56mjym3NyXb8j7GaDyYSBKKYXMo",
        "light1FkQvBpoZdAtNGrTKY2yGygZEFRrewq9PTmnLao1w71XDizLmitUZeCwmqgeE1Aa",
        "light1EZYwtsWJ2McvxANA3PWKnJuFugvdsyS7bE4iSbKGjxSJnqeuQGhio8NChHrp7degRuxCRvsPuj",
        "light1QvbVAhe8x2YfD2T9uVKx481dWyx5YZSrpzGTFrC9h9GANwL1CQtn7PpD99i5rdaswZZRkxnPrW8F2iSqQ6",
    ];
    assert_eq!(made.map(|level| level.to_text()), pinned);
}

#[test]
#[ignore = "measures hundreds of puzzles"]
fn many_generated_puzzles_keep_their_grade() {
    for (grade, count) in Grade::ALL.into_iter().zip([300, 200, 40]) {
        let mut times = Vec::new();
        let mut tries = Vec::new();
        let mut lengths = Vec::new();
        for seed in 1..=count {
            let started = Instant::now();
            let level = Level::generated(grade, seed);
            times.push(started.elapsed().as_millis() as u64);
            tries.push(assert_is_of_grade(&level, grade));
            lengths.push(level.to_text().len() as u64);
        }
        for (what, mut values) in [("ms", times), ("tries", tries), ("characters", lengths)] {
            values.sort();
            let [least, median, most] =
                [0, values.len() / 2, values.len() - 1].map(|at| values[at]);
            println!("{grade}, {count} seeds: {least} to {most} {what}, with a median of {median}");
        }
    }
}
