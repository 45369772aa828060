//! A puzzle in plain lines, for scripts and screen readers.

use anyhow::Result;
use fogbound_circuits::lasers::{Grid, Kind, Square};

use super::notation::{self, read_square};
use super::{Desk, Level, drawing};
use crate::cli::{read_lines, say};

const HELP: &str = "Place a piece, as in mirror C3 ne or red filter D2. Or type turn C3, remove C3, \
    clear, board for a picture, list for every piece in words, or quit.";

/// The solution, unless the player gives up or the input ends.
pub fn run(level: &Level) -> Result<Option<Grid>> {
    let (mut desk, mut input) = (Desk::new(level.clone()), read_lines().into_iter());
    say(format!("{}. {}", level.title, level.hint).trim_end())?;
    say(format!("{}\n{HELP}", drawing::picture(&desk)))?;
    while desk.solution().is_none() {
        say(format!("Now {}. Pieces left: {}.", desk.status(), notation::inventory(desk.spare())))?;
        let line = match input.next() {
            Some(Ok(line)) if line.eq_ignore_ascii_case("quit") => return Ok(None),
            Some(line) => line.map_err(|reason| reason.0),
            None => return Ok(None),
        };
        match line.and_then(|line| obey(&mut desk, &line.to_lowercase())) {
            Ok(text) => text.iter().try_for_each(say)?,
            Err(reason) => say(format!("Illegal move: {reason}. Try again."))?,
        }
    }
    say(format!("{}\nSolved.", drawing::picture(&desk)))?;
    Ok(desk.solution())
}

/// Gives what to show, if anything.
fn obey(desk: &mut Desk, line: &str) -> Result<Option<String>, String> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["help" | "?"] => return Ok(Some(HELP.to_owned())),
        ["board"] => return Ok(Some(drawing::picture(desk))),
        ["list"] => return Ok(Some(list(desk))),
        ["clear"] => *desk = Desk::new(desk.level.clone()),
        ["turn", square] => desk.turn(read_square(square)?, 1)?,
        ["remove", square] => desk.remove(read_square(square)?)?,
        _ => desk.place_all(line)?,
    }
    Ok(None)
}

fn list(desk: &Desk) -> String {
    let (width, height) = desk.size();
    let inside = Square::all().filter(|square| square.column() < width && square.row() < height);
    let pieces = inside.filter(|&square| desk.grid()[square].kind != Kind::Empty).map(|square| {
        format!(
            "\n{}{}",
            notation::placement(square, desk.grid()[square]),
            if desk.is_placed(square) { ", yours" } else { "" }
        )
    });
    format!("{width} columns and {height} rows.{}", pieces.collect::<String>())
}
