//! A puzzle in plain lines, for scripts and screen readers.

use std::sync::mpsc::Receiver;

use anyhow::{Result, bail};
use fogbound_circuits::lasers::{Grid, Kind};
use fogbound_games::Day;
use fogbound_games::lasers::notation::{self, read_square};
use fogbound_games::lasers::{Attempt, Level, PuzzleName, drawing, rules};

use super::sitting::{Claim, Sitting};
use crate::cli::{note, read_lines, say};
use crate::game::Illegal;

const HELP: &str = "Place a piece, as in mirror C3 ne or red filter D2. Or type turn C3, remove C3, \
    undo, reset, board for a picture, list for every piece in words, ? for the rules, or quit.";

type Input = Receiver<Result<String, Illegal>>;

/// Plays a puzzle and gives its solution, unless the player gives up or the input ends.
pub fn solve(level: &Level) -> Result<Option<Grid>> {
    play(&mut Attempt::new(level.clone()), &read_lines(), |_| {})
}

/// Plays one puzzle to its bounty, for a script. It fails unless the puzzle is solved.
pub fn run_script(level: &Level, claim: Claim<'_>) -> Result<()> {
    let Some(solution) = solve(level)? else { bail!("the puzzle is not solved") };
    let reward = claim(level, &solution)?;
    say(format!("Solved.\n{} {}", reward.bounty, reward.costs))
}

/// Plays from this puzzle on, for a person, until they leave.
pub fn run(mut sitting: Sitting, first: PuzzleName, claim: Claim<'_>) -> Result<()> {
    let input = read_lines();
    let mut next = Some(first);
    let mut is_warned = false;
    let mut warn = |sitting: &Sitting| {
        if let Some(trouble) = sitting.trouble().filter(|_| !is_warned) {
            note(trouble);
            is_warned = true;
        }
    };
    while let Some(name) = next {
        let mut attempt = sitting.open(name);
        warn(&sitting);
        let keep = |attempt: &mut Attempt| {
            sitting.keep(attempt);
            warn(&sitting);
        };
        let Some(solution) = play(&mut attempt, &input, keep)? else { break };
        say(sitting.praise(&attempt))?;
        let reward = claim(&attempt.level, &solution)?;
        say(&reward.bounty)?;
        next = offer_next(&sitting, &input, &reward.costs)?;
    }
    Ok(())
}

/// Asks for changes until the attempt is solved or given up, and passes it to `keep` after each.
fn play(
    attempt: &mut Attempt,
    input: &Input,
    mut keep: impl FnMut(&mut Attempt),
) -> Result<Option<Grid>> {
    say(format!("{}. {}", attempt.level.title, attempt.level.hint).trim_end())?;
    say(format!("{}\n{HELP}", drawing::picture(attempt)))?;
    while attempt.solution().is_none() {
        let left = notation::inventory(attempt.spare());
        say(format!("Now {}. Pieces left: {left}.", attempt.status()))?;
        let Some(line) = next_line(input) else { return Ok(None) };
        let before = *attempt.grid();
        match line.and_then(|line| obey(attempt, &line.to_lowercase())) {
            Ok(Some(text)) => say(text)?,
            Ok(None) => {}
            Err(reason) => say(format!("Illegal move: {reason}. Try again."))?,
        }
        if *attempt.grid() != before {
            keep(attempt);
        }
    }
    say(drawing::picture(attempt))?;
    Ok(attempt.solution())
}

/// Asks which puzzle comes next, and gives none if the player leaves.
fn offer_next(sitting: &Sitting, input: &Input, costs: &str) -> Result<Option<PuzzleName>> {
    let next = sitting.next();
    loop {
        say(format!(
            "Type next for {}, puzzles for a list, a name from it, gas, or quit.",
            next.title()
        ))?;
        let Some(line) = next_line(input) else { return Ok(None) };
        let line = line.unwrap_or_default();
        match &*line.to_lowercase() {
            "next" | "n" => return Ok(Some(next)),
            "gas" | "$" => say(costs)?,
            "puzzles" => sitting.progress().list(Day::today()).iter().try_for_each(say)?,
            _ => match PuzzleName::read(&line, Day::today()) {
                Ok(name) => return Ok(Some(name)),
                Err(error) => say(format!("No: {error}."))?,
            },
        }
    }
}

/// The next line or why it is refused, unless it is `quit` or the input has ended.
fn next_line(input: &Input) -> Option<Result<String, String>> {
    match input.recv().ok()? {
        Ok(line) if line.eq_ignore_ascii_case("quit") => None,
        line => Some(line.map_err(|reason| reason.0)),
    }
}

/// Does what a line asks, and gives what to show, if anything.
fn obey(attempt: &mut Attempt, line: &str) -> Result<Option<String>, String> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["help" | "?" | "rules"] => return Ok(Some(help())),
        ["board"] => return Ok(Some(drawing::picture(attempt))),
        ["list"] => return Ok(Some(list(attempt))),
        ["undo"] => attempt.undo()?,
        ["reset" | "clear"] => attempt.reset(),
        ["turn", square] => attempt.turn(read_square(square)?, 1)?,
        ["remove", square] => attempt.remove(read_square(square)?)?,
        _ => attempt.place_all(line)?,
    }
    Ok(None)
}

fn help() -> String {
    let legend = rules::legend().join("\n");
    [rules::GOAL, rules::COLOURS, rules::MARKS, &legend, HELP].join("\n")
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
