//! `fog lasers puzzles`, `new` and `check`, which need no keys and no chain.

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use fogbound_games::Day;
use fogbound_games::lasers::{Attempt, Board, Grade, Level, PuzzleName, drawing, notation};
use rand::Rng;
use serde_json::json;

use super::puzzles::run_bot;
use super::saving::ProgressFile;
use crate::cli::{FOG, Home, note, say};

/// The seeds that are drawn if none is named, which are short enough to tell a friend.
const SHORT_SEEDS: std::ops::Range<u64> = 1000..1_000_000;

#[derive(Args)]
pub struct NewOptions {
    /// How hard it is
    #[arg(long, default_value = "medium", value_parser = grades())]
    grade: Grade,
    /// A grade and a seed always give the same puzzle [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn grades() -> impl TypedValueParser<Value = Grade> {
    let value = |grade: Grade| {
        PossibleValue::new(grade.name()).help(format!("It takes {} pieces", grade.pieces()))
    };
    PossibleValuesParser::new(Grade::ALL.map(value))
        .map(|name| Grade::named(&name).expect("it is one of the names"))
}

pub fn list(home: &Home, json: bool) -> Result<()> {
    let progress = ProgressFile::in_folder(&home.data()?).read()?;
    let today = Day::today();
    let puzzles = progress.list(today);
    let summary = progress.summary(today);
    if json {
        return say(json!({"puzzles": puzzles, "summary": summary}));
    }
    puzzles.iter().try_for_each(say)?;
    say(format!("{summary}. `{FOG} play lasers NAME` opens one."))
}

pub fn new(options: &NewOptions) -> Result<()> {
    let seed = options.seed.unwrap_or_else(|| rand::thread_rng().gen_range(SHORT_SEEDS));
    let name = PuzzleName::Generated(options.grade, seed);
    say(name.level().to_file())?;
    note(format!("Anybody can play it with `{FOG} play lasers {name}`."));
    Ok(())
}

pub fn check(level: &Level) -> Result<()> {
    let pieces = notation::inventory(level.puzzle.inventory);
    let picture = drawing::picture(&Attempt::new(level.clone()));
    say(format!("{}, with {pieces}\n{picture}", level.title))?;
    Board::check_puzzle(&level.puzzle)?;
    let bot = run_bot(level);
    match bot.solution() {
        Ok(solution) => {
            let shortest = notation::placements(&level.puzzle, &solution);
            say(format!("It can be solved, and the bot {bot}.\nThe fewest pieces: {shortest}"))
        }
        Err(_) if level.solution.is_some() => {
            say(format!("Its solution is right, and the bot {bot}."))
        }
        Err(error) => Err(error),
    }
}
