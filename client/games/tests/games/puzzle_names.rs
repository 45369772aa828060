//! What laser puzzles go by: their text, their names, and their place in a player's progress.

use std::time::Duration;

use fogbound_circuits::lasers::{Grid, Inventory, Kind, Piece, Puzzle, Square};
use fogbound_games::Day;
use fogbound_games::lasers::{
    Attempt, Grade, Level, NameError, Progress, PuzzleName, Search, TextError, notation, search,
};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::support::rng;

fn day(text: &str) -> Day {
    text.parse().unwrap()
}

/// A level as its text gives it back.
fn without_hint(level: &Level) -> Level {
    Level::new(&level.title, level.puzzle)
}

#[test]
fn any_puzzle_comes_back_from_its_text_and_from_its_file() {
    let pieces: Vec<Piece> = (0..1024).filter_map(Piece::from_code).collect();
    let first = |kind| *pieces.iter().find(|piece| piece.kind == kind).unwrap();
    for seed in 0..200 {
        let rng = &mut rng(seed);
        let is_largest = seed == 0;
        let [width, height] = [(); 2].map(|()| if is_largest { 12 } else { rng.gen_range(2..=12) });
        let mut grid = Grid::of(Kind::Wall);
        for square in Square::all().filter(|it| it.column() < width && it.row() < height) {
            let choice = if is_largest { &pieces[50..] } else { &pieces[..rng.gen_range(1..105)] };
            grid[square] = *choice.choose(rng).unwrap();
        }
        grid[Square::new(0, 0).unwrap()] = first(Kind::Source);
        grid[Square::new(1, 1).unwrap()] = first(Kind::Target);
        let fewest = i8::from(is_largest);
        let inventory = Inventory::catalogue().fold(Inventory::default(), |held, it| {
            held.with(it, rng.gen_range(fewest..64)).unwrap()
        });
        let title = "é".repeat(if is_largest { 32 } else { rng.gen_range(0..=32) });
        let level = Level::new(&title, Puzzle { grid, inventory });

        let text = level.to_text();
        assert!(text.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        assert_eq!(Level::from_text(&text).as_ref(), Ok(&level));
        assert_eq!(Level::parse(level.to_file().as_bytes()), Ok(level));
    }
}

#[test]
fn a_text_holds_no_hint_and_no_solution() {
    let file = "title: Corner\npieces: 1 mirror\nboard:\nSr-e .\n. Tr";
    let [bare, whole] = [file.to_owned(), format!("hint: B1\nsolution: mirror B1 sw\n{file}")]
        .map(|file| Level::parse(file.as_bytes()).unwrap());
    assert!(whole.solution.is_some());
    assert_eq!(whole.to_text(), bare.to_text());
}

#[test]
fn a_text_is_found_in_a_link_or_a_message_and_a_slip_in_it_is_caught() {
    let level = without_hint(&Level::built_in()[15]);
    let text = level.to_text();
    let (start, end) = text.split_at(40);
    for message in [
        format!("https://light2.example/light1/play#{text}"),
        format!("<https://example.org/#game=lasers&puzzle={text}&from=ada>"),
        format!("https://example.org/#%22{text}%22"),
        format!("\u{feff} “{text}”.\r\n"),
        format!("> Try '{start}\r\n> {end}' in the light of day"),
    ] {
        assert_eq!(Level::from_text(&message).as_ref(), Ok(&level), "{message}");
    }
    for (message, error) in [
        (start.to_owned(), TextError::Damaged),
        (format!("{start}x{end}"), TextError::Damaged),
        (format!("light1{}", "z ".repeat(1 << 20)), TextError::Damaged),
        (text.replace("light1", "light2"), TextError::NewerFormat),
        ("light1.txt".to_owned(), TextError::Missing),
    ] {
        assert_eq!(Level::from_text(&message), Err(error));
    }
}

#[test]
fn a_name_reads_back_and_a_wrong_one_gets_its_cause() {
    let today = Day::at(Duration::from_secs(1_799_107_199));
    assert_eq!(today.to_string(), "2027-01-04");
    let custom = without_hint(&Level::built_in()[0]);
    for name in [
        PuzzleName::Campaign(16),
        PuzzleName::Daily(day("2024-02-29")),
        PuzzleName::Generated(Grade::Hard, u64::MAX),
        PuzzleName::Custom(Box::new(custom)),
    ] {
        assert_eq!(PuzzleName::read(&name.to_string(), today), Ok(name));
    }
    assert_eq!(PuzzleName::read(" Daily ", today), Ok(PuzzleName::Daily(today)));
    for (text, error) in [
        ("0", NameError::NoSuchNumber),
        ("17", NameError::NoSuchNumber),
        ("2027-01-05", NameError::NotOutYet(today)),
        ("2026-02-29", NameError::Date(fogbound_games::NotADay)),
        ("4-1-2027", NameError::Date(fogbound_games::NotADay)),
        ("hard-", NameError::Unknown),
        ("", NameError::Unknown),
    ] {
        assert_eq!(PuzzleName::read(text, today), Err(error), "{text}");
    }
}

/// Keeps a solution under a name. Progress takes the name on trust, so the first puzzle serves for all.
fn solve(progress: &mut Progress, name: &str, today: &str) {
    let mut attempt = Attempt::new(Level::built_in().swap_remove(0));
    attempt.place_all("mirror D3 nw").unwrap();
    progress.keep(&PuzzleName::read(name, day(today)).unwrap(), &attempt, day(today));
}

#[test]
fn a_streak_counts_only_puzzles_that_were_solved_on_their_day() {
    let mut progress = Progress::default();
    for today in ["2026-12-28", "2026-12-30", "2026-12-31", "2027-01-01"] {
        solve(&mut progress, "daily", today);
    }
    solve(&mut progress, "2026-12-29", "2027-01-01");
    solve(&mut progress, "2026-12-31", "2027-01-01");
    solve(&mut progress, "easy-4", "2027-01-01");
    let streaks =
        ["2027-01-01", "2027-01-02", "2027-01-03"].map(|it| progress.summary(day(it)).streak);
    assert_eq!(streaks, [3, 3, 0]);
    assert_eq!(
        progress.summary(day("2027-01-02")).to_string(),
        "0 of 16 puzzles solved, 5 daily puzzles (3 days in a row), 1 other"
    );
}

#[test]
fn the_next_puzzle_is_always_one_that_is_not_solved() {
    let today = "2027-01-04";
    let mut progress = Progress::default();
    solve(&mut progress, "15", today);
    solve(&mut progress, "2", today);
    let mut offered = Vec::new();
    for _ in 0..17 {
        let name = progress.resume(day(today)).to_string();
        solve(&mut progress, &name, today);
        offered.push(name);
    }
    assert_eq!(offered.join(" "), "3 4 5 6 7 8 9 10 11 12 13 14 16 1 2027-01-04 hard-1 hard-2");

    // A daily puzzle that was only looked at gives way to the next day's.
    progress.visit(&PuzzleName::Daily(day("2027-01-05")));
    assert_eq!(progress.resume(day("2027-01-06")), PuzzleName::Daily(day("2027-01-06")));
}

#[test]
fn progress_of_format_1_opens_and_keeps_the_best_solution() {
    let stored = r#"{"format": 1, "current": "2",
        "solved": {"1": {"first_on": "2027-01-01", "best": {"pieces": 1, "moves": 4, "seconds": 61}}},
        "unfinished": {"2": {"pieces": "mirror B3 nw", "moves": 5, "seconds": 9},
                       "3": {"pieces": "prism A1 n", "moves": 5, "seconds": 9}}}"#;
    let today = day("2027-01-04");
    let mut progress = Progress::from_json(stored.as_bytes()).unwrap();
    assert_eq!(Progress::from_json(progress.to_json().as_bytes()).as_ref(), Ok(&progress));
    let [first, second, third] = [1, 2, 3].map(PuzzleName::Campaign);
    assert_eq!(progress.resume(today), second);
    assert_eq!(progress.best(&first).unwrap().to_string(), "1 piece, 4 moves, 1:01");
    assert_eq!(progress.attempt(&third).figures().to_string(), "0 pieces, 0 moves, 0:00");

    let mut attempt = progress.attempt(&second);
    assert_eq!(attempt.figures().to_string(), "1 piece, 5 moves, 0:09");
    let Search::Solved(solution) = search(&attempt.level.puzzle) else { panic!() };
    attempt.reset();
    attempt.place_all(&notation::placements(&attempt.level.puzzle, &solution)).unwrap();
    for seconds in [20, 10, 30] {
        attempt.seconds = seconds;
        progress.keep(&second, &attempt, today);
    }
    assert_eq!(progress.best(&second).unwrap().to_string(), "3 pieces, 7 moves, 0:10");
    assert_eq!(progress.attempt(&second).figures().pieces, 0);
}
