//! A puzzle in plain lines, for scripts and screen readers.

use anyhow::Result;
use fogbound_circuits::lasers::{Grid, Kind};
use fogbound_games::lasers::notation::{self, read_square};
use fogbound_games::lasers::{Attempt, Level, drawing};

use crate::cli::{read_lines, say};

const HELP: &str = "Place a piece, as in mirror C3 ne or red filter D2. Or type turn C3, remove C3, \
    clear, board for a picture, list for every piece in words, or quit.";

/// Plays a puzzle and gives its solution, unless the player gives up or the input ends.
pub fn run(level: &Level) -> Result<Option<Grid>> {
    let mut attempt = Attempt::new(level.clone());
    let mut input = read_lines().into_iter();
    say(format!("{}. {}", level.title, level.hint).trim_end())?;
    say(format!("{}\n{HELP}", drawing::picture(&attempt)))?;
    while attempt.solution().is_none() {
        say(format!(
            "Now {}. Pieces left: {}.",
            attempt.status(),
            notation::inventory(attempt.spare())
        ))?;
        let line = match input.next() {
            Some(Ok(line)) if line.eq_ignore_ascii_case("quit") => return Ok(None),
            Some(line) => line.map_err(|reason| reason.0),
            None => return Ok(None),
        };
        match line.and_then(|line| obey(&mut attempt, &line.to_lowercase())) {
            Ok(Some(text)) => say(text)?,
            Ok(None) => {}
            Err(reason) => say(format!("Illegal move: {reason}. Try again."))?,
        }
    }
    say(format!("{}\nSolved.", drawing::picture(&attempt)))?;
    Ok(attempt.solution())
}

/// Does what a line asks, and gives what to show, if anything.
fn obey(attempt: &mut Attempt, line: &str) -> Result<Option<String>, String> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["help" | "?"] => return Ok(Some(HELP.to_owned())),
        ["board"] => return Ok(Some(drawing::picture(attempt))),
        ["list"] => return Ok(Some(list(attempt))),
        ["clear"] => *attempt = Attempt::new(attempt.level.clone()),
        ["turn", square] => attempt.turn(read_square(square)?, 1)?,
        ["remove", square] => attempt.remove(read_square(square)?)?,
        _ => attempt.place_all(line)?,
    }
    Ok(None)
}

fn list(attempt: &Attempt) -> String {
    let (width, height) = attempt.size();
    let pieces = attempt
        .squares()
        .filter(|&square| attempt.grid()[square].kind != Kind::Empty)
        .map(|square| {
            format!(
                "\n{}{}",
                notation::placement(square, attempt.grid()[square]),
                if attempt.is_placed(square) { ", yours" } else { "" }
            )
        });
    format!("{width} columns and {height} rows.{}", pieces.collect::<String>())
}
