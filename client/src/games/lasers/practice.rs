//! `fog play lasers` and `fog demo lasers`: puzzles with play money, on the real contract.

use std::io::{self, IsTerminal};
use std::path::Path;

use alloy::primitives::aliases::U96;
use anyhow::Result;
use clap::{ArgMatches, Args, FromArgMatches};
use fogbound_circuits::lasers::Grid;
use fogbound_games::lasers::{
    Attempt, Board, Claimed, Grade, LASERS, Level, PracticeBoard, PuzzleName, drawing, notation,
};
use pollster::FutureExt;
use serde_json::json;

use super::puzzles::{DEFAULT_BOUNTY, PUZZLE_HELP, find, run_bot};
use super::saving::ProgressFile;
use super::sitting::{Reward, Sitting};
use super::{lines, program, tour};
use crate::cli::{Handler, Home, has_screen, note, open_sandbox, say};
use crate::json::Event;
use crate::units::{parse_amount, thousands};

pub const PLAY: Handler = Handler { flags: PlayOptions::augment_args, run: play };
pub const DEMO: Handler = Handler { flags: DemoOptions::augment_args, run: demo };

#[derive(Args)]
struct PlayOptions {
    /// Read and write plain lines, as when input or output is not a terminal
    #[arg(long)]
    lines: bool,
    /// Read and write JSON lines, so that a program can play
    #[arg(long, conflicts_with = "lines")]
    json: bool,
    #[command(flatten)]
    common: CommonOptions,
}

#[derive(Args)]
struct DemoOptions {
    /// Print one JSON object on standard output, and the puzzle on standard error
    #[arg(long)]
    json: bool,
    /// Fix which puzzle is picked, if none is named
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    common: CommonOptions,
}

#[derive(Args)]
struct CommonOptions {
    #[arg(help = PUZZLE_HELP)]
    puzzle: Option<String>,
    /// What its first solver gets
    #[arg(long, value_name = "AMOUNT", default_value = DEFAULT_BOUNTY, value_parser = parse_amount)]
    bounty: U96,
    /// Deploy to a local anvil and use its accounts, instead of the embedded chain
    #[arg(long, value_name = "URL")]
    rpc_url: Option<String>,
}

fn open_board(home: &Home, options: &CommonOptions) -> Result<PracticeBoard> {
    let sandbox = open_sandbox(home, &LASERS, options.rpc_url.as_deref(), PracticeBoard::ACCOUNTS)?;
    PracticeBoard::open(sandbox, options.bounty).block_on()
}

/// Claims the bounty for the player, and says how that went.
fn win(board: &PracticeBoard, level: &Level, solution: &Grid) -> Result<Reward> {
    let Claimed { proving, solving_gas, .. } = board.claim(level, solution).block_on()?;
    Ok(Reward {
        bounty: format!("You won the bounty of {}.", board.bounty()),
        costs: format!(
            "The proof took {} ms, and its claim {} gas.",
            proving.as_millis(),
            thousands(solving_gas)
        ),
    })
}

fn play(home: &Home, flags: &ArgMatches) -> Result<()> {
    let options = PlayOptions::from_arg_matches(flags)?;
    // Only a person has progress, so that a program gets the same puzzle every time.
    let is_person = !options.json && io::stdin().is_terminal();
    let file = if is_person { Some(ProgressFile::in_folder(&home.data()?)) } else { None };
    let sitting = Sitting::new(file);
    let first = first_puzzle(options.common.puzzle.as_deref(), &sitting)?;
    if let PuzzleName::Custom(level) = &first {
        Board::check_puzzle(&level.puzzle)?;
    }
    let board = open_board(home, &options.common)?;
    let claim = |level: &Level, solution: &Grid| win(&board, level, solution);
    if options.json {
        play_in_json(&board, &first.level())
    } else if !is_person {
        lines::run_script(&first.level(), &claim)
    } else if !options.lines && has_screen() {
        tour::run(sitting, first, &claim)
    } else {
        lines::run(sitting, first, &claim)
    }
}

/// The puzzle to start with. A grade without a seed stands for the first of it that is not solved.
fn first_puzzle(argument: Option<&str>, sitting: &Sitting) -> Result<PuzzleName> {
    let Some(argument) = argument else { return Ok(sitting.name().clone()) };
    match Grade::named(argument) {
        Some(grade) if !Path::new(argument).is_file() => {
            Ok(sitting.progress().first_unsolved(grade))
        }
        _ => find(argument),
    }
}

fn play_in_json(board: &PracticeBoard, level: &Level) -> Result<()> {
    let mut attempt = Attempt::new(level.clone());
    program::run(&mut attempt)?;
    if let Some(solution) = attempt.solution() {
        let Reward { bounty, costs } = win(board, level, &solution)?;
        Event::Story { text: format!("{bounty} {costs}") }.print()?;
    }
    program::end(&attempt, board.bounty())
}

fn demo(home: &Home, flags: &ArgMatches) -> Result<()> {
    let DemoOptions { json, seed, common } = DemoOptions::from_arg_matches(flags)?;
    let picked = seed.unwrap_or_else(rand::random) % Level::CAMPAIGN as u64 + 1;
    let level = &find(common.puzzle.as_ref().unwrap_or(&picked.to_string()))?.level();
    let board = open_board(home, &common)?;
    let show = |text: String| {
        if !json {
            return say(text);
        }
        note(text);
        Ok(())
    };
    let mut attempt = Attempt::new(level.clone());
    let pieces = notation::inventory(level.puzzle.inventory);
    show(format!("{}, with {pieces}\n{}\n", level.title, drawing::picture(&attempt)))?;

    let solution = run_bot(level).solution()?;
    let placements = notation::placements(&level.puzzle, &solution);
    attempt.place_all(&placements).map_err(anyhow::Error::msg)?;
    show(format!("The bot placed: {placements}\n{}\n", drawing::picture(&attempt)))?;

    let Claimed { publishing_gas, proving, solving_gas, .. } =
        board.claim(level, &solution).block_on()?;
    show(format!(
        "The author published it with {}: {} gas.",
        board.bounty(),
        thousands(publishing_gas)
    ))?;
    show(format!(
        "The bot claimed that: proof {} ms, {} gas.",
        proving.as_millis(),
        thousands(solving_gas)
    ))?;
    if !json {
        return Ok(());
    }
    let log = [
        json!({"action": "publish", "gas": publishing_gas, "proving_ms": 0.0}),
        json!({"action": "solve", "gas": solving_gas, "proving_ms": proving.as_micros() as f64 / 1e3}),
    ];
    say(json!({
        "game": LASERS.name,
        "puzzle": level.title,
        "solution": placements,
        "proofs": 1,
        "transactions": log.len(),
        "gas": publishing_gas + solving_gas,
        "bounty": common.bounty.to_string(),
        "log": log,
    }))
}
