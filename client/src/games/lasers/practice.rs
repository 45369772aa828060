//! `fog play lasers` and `fog demo lasers`: puzzles with play money, on the real contract.

use std::sync::Arc;
use std::time::{Duration, Instant};

use alloy::primitives::Bytes;
use alloy::primitives::aliases::U96;
use anyhow::{Context, Result};
use clap::{ArgMatches, Args, FromArgMatches};
use fogbound_circuits::lasers::Grid;
use fogbound_games::lasers::{Attempt, Board, LASERS, Level, PuzzleKey, drawing, notation};
use pollster::FutureExt;
use serde_json::json;

use super::puzzles::{DEFAULT_BOUNTY, choose, solve_by_bot};
use super::{lines, program, screen};
use crate::Keys;
use crate::chain::{Chain, development_wallet};
use crate::cli::{Handler, Home, has_screen, note, open_sandbox, say};
use crate::json::Event;
use crate::session::Sandbox;
use crate::units::{Wei, parse_amount, thousands};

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
    /// A puzzle file, or the number of one of the game's own
    puzzle: Option<String>,
    /// What its first solver gets
    #[arg(long, value_name = "AMOUNT", default_value = DEFAULT_BOUNTY, value_parser = parse_amount)]
    bounty: U96,
    /// Deploy to a local anvil and use its accounts, instead of the embedded chain
    #[arg(long, value_name = "URL")]
    rpc_url: Option<String>,
}

/// A puzzle board for play money, with the bounty that each puzzle gets.
struct PracticeBoard {
    chain: Arc<dyn Chain>,
    board: Board,
    keys: Arc<Keys>,
    bounty: U96,
}

/// What it took to publish a puzzle, and to claim its bounty.
struct Claimed {
    publishing_gas: u64,
    proving: Duration,
    solving_gas: u64,
}

impl PracticeBoard {
    fn open(home: &Home, options: &CommonOptions) -> Result<Self> {
        let Sandbox { chain, deployment, keys } =
            open_sandbox(home, &LASERS, options.rpc_url.as_deref(), 2)?;
        let board = Board::new(chain.clone(), &deployment).block_on()?;
        Ok(Self { chain, board, keys, bounty: options.bounty })
    }

    fn bounty(&self) -> Wei {
        Wei(self.bounty.to())
    }

    /// Publishes the puzzle and claims its bounty.
    async fn claim(&self, level: &Level, solution: &Grid) -> Result<Claimed> {
        const REPEATED: &str = "the puzzle was there already";
        let [solver, author] = [0, 1].map(development_wallet);
        // The count makes the terms new on a chain whose clock stands still.
        let expiry = self.chain.now().await? + 3600 + self.board.count().await?;
        let key = PuzzleKey::shared(&self.keys, self.chain.network())?;
        let terms = Board::terms(level, &key, author.address(), self.bounty, expiry);
        let (number, receipt) = self.board.publish(&author, &terms, &Bytes::new()).await?;
        let publishing_gas = receipt.context(REPEATED)?.gas;

        let started = Instant::now();
        let claim = self.board.prove(&self.keys, &terms, solution, solver.address())?;
        let proving = started.elapsed();
        let receipt = self.board.solve(&solver, number, &claim).await?;
        Ok(Claimed { publishing_gas, proving, solving_gas: receipt.context(REPEATED)?.gas })
    }

    /// Claims the bounty for the player, and says how that went.
    fn win(&self, level: &Level, solution: &Grid) -> Result<String> {
        let Claimed { proving, solving_gas, .. } = self.claim(level, solution).block_on()?;
        Ok(format!(
            "You won the bounty of {}. The proof took {} ms, and its claim {} gas.",
            self.bounty(),
            proving.as_millis(),
            thousands(solving_gas)
        ))
    }
}

fn play(home: &Home, flags: &ArgMatches) -> Result<()> {
    let options = PlayOptions::from_arg_matches(flags)?;
    let (levels, first) = choose(options.common.puzzle.as_deref().unwrap_or("1"))?;
    let level = &levels[first];
    let board = PracticeBoard::open(home, &options.common)?;
    if options.json {
        return play_in_json(&board, level);
    }
    if !options.lines && has_screen() {
        screen::run(&levels, first, Some(&mut |level, solution| board.win(level, solution)))?;
        return Ok(());
    }
    let solution = lines::run(level)?.context("the puzzle is not solved")?;
    say(board.win(level, &solution)?)
}

fn play_in_json(board: &PracticeBoard, level: &Level) -> Result<()> {
    let mut attempt = Attempt::new(level.clone());
    program::run(&mut attempt)?;
    if let Some(solution) = attempt.solution() {
        Event::Story { text: board.win(level, &solution)? }.print()?;
    }
    program::end(&attempt, board.bounty())
}

fn demo(home: &Home, flags: &ArgMatches) -> Result<()> {
    let DemoOptions { json, seed, common } = DemoOptions::from_arg_matches(flags)?;
    let picked = seed.unwrap_or_else(rand::random) % Level::built_in().len() as u64 + 1;
    let (levels, at) = choose(common.puzzle.as_ref().unwrap_or(&picked.to_string()))?;
    let level = &levels[at];
    let board = PracticeBoard::open(home, &common)?;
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

    let solution = solve_by_bot(level)?;
    let placements = notation::placements(&level.puzzle, &solution);
    attempt.place_all(&placements).map_err(anyhow::Error::msg)?;
    show(format!("The bot placed: {placements}\n{}\n", drawing::picture(&attempt)))?;

    let Claimed { publishing_gas, proving, solving_gas } =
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
