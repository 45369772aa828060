//! Proofs of laser puzzles that anybody can check.

use alloy::primitives::Address;
use fogbound::lasers::{Level, Notary, Solved, SolvedError};

use crate::support::fog;

#[test]
fn a_line_from_play_is_checked_with_nothing_but_its_puzzle() {
    let proved = fog("lasers prove 1 --name Zoë", Some(b"mirror D3 nw\n"));
    let line = proved.out.lines().last().unwrap();
    assert!(line.len() < 2050 && line.bytes().all(|byte| byte.is_ascii_alphanumeric()), "{line}");
    // A message has broken the line, and put it in quotes.
    let verified = fog(&format!("lasers verify 1 \"{} {}\".", &line[..70], &line[70..]), None);
    let title = &Level::built_in()[0].title;
    assert_eq!(verified.out, format!("The proof holds: {title:?} was solved by \"Zoë\".\n"));
    let page = "https://fog.example/#/lasers";
    let link = format!("\"{page}/{}/{line}\".", Level::built_in()[0].to_text());
    for arguments in [link.clone(), format!("<{page}/1> {link}")] {
        assert_eq!(fog(&format!("lasers verify {arguments}"), None).out, verified.out);
    }

    for (arguments, cause) in [
        (format!("verify 2 {link}"), "for another puzzle"),
        (format!("verify {page}/1"), "no proof to check"),
        (format!("verify 2 {line}"), "for another puzzle"),
        (format!("verify 1 {}", &line[..1000]), "cut short"),
        (format!("verify 1 {line}{line}"), "over 3000 characters"),
        ("verify 1 lasers2abc".to_owned(), "newer format"),
        ("prove 1 --name a\u{1b}[2J --bot".to_owned(), "no control codes"),
        ("prove 1 --solution mirror".to_owned(), "error"),
    ] {
        let run = fog(&format!("lasers {arguments}"), None);
        assert!(
            run.code == Some(1) && run.err.contains(cause) && run.out.is_empty(),
            "{}",
            run.err
        );
    }
}

#[test]
fn a_proof_holds_for_one_name_one_puzzle_and_one_purpose() {
    let notary = Notary::default();
    let levels = Level::built_in();
    let (puzzle, other) = (&levels[0].puzzle, &levels[1].puzzle);
    let solution = levels[0].check_solution("mirror D3 nw").unwrap();
    assert_eq!(notary.prove(puzzle, &puzzle.grid, "", &|_| ()), Err(SolvedError::NoSolution));

    let solved = notary.prove(puzzle, &solution, "", &|_| ()).unwrap();
    let mut taken: Solved = solved.to_string().parse().unwrap();
    assert_eq!(notary.verify(puzzle, &taken), Ok(()));
    taken.name = "Mallory".to_owned();
    assert_eq!(notary.verify(puzzle, &taken), Err(SolvedError::False));

    let author = Address::repeat_byte(1);
    let solvable = notary.prove_solvable(puzzle, &solution, author, &|_| ()).unwrap();
    assert!(notary.shows_solvable(puzzle, &solvable, author));
    assert!(!notary.shows_solvable(other, &solvable, author));
    assert!(!notary.shows_solvable(puzzle, &solvable, Address::ZERO));
}
