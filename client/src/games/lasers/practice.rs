//! `fog play lasers` and `fog demo lasers`: puzzles with play money, on the real contract.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::aliases::U96;
use anyhow::{Context, Result, bail};
use clap::{ArgMatches, Args, FromArgMatches};
use fogbound_circuits::lasers::Grid;
use serde_json::json;

use super::commands::{DEFAULT_BOUNTY, solve_by_bot};
use super::{Board, Desk, LASERS, Level, Role, drawing, lines, notation, screen};
use crate::chain::{Chain, Receipt, development_wallet};
use crate::cli::units::{ether, parse_amount, thousands};
use crate::cli::{self, Handler, Home, has_screen, note, say};

pub const PLAY: Handler = Handler { flags: PlayOptions::augment_args, run: play };
pub const DEMO: Handler = Handler { flags: DemoOptions::augment_args, run: demo };

#[derive(Args)]
struct PlayOptions {
    /// Read and write plain lines, as when input or output is not a terminal
    #[arg(long)]
    lines: bool,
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

/// The puzzles on offer, and the place of the one that was named.
pub fn choose(name: &str) -> Result<(Vec<Level>, usize)> {
    let levels = Level::built_in();
    match name.parse::<usize>() {
        Ok(number) if (1..=levels.len()).contains(&number) => Ok((levels, number - 1)),
        Ok(_) => bail!("the game's own puzzles are numbered 1 to {}", levels.len()),
        Err(_) => Ok((vec![Level::read(Path::new(name))?], 0)),
    }
}

struct Sandbox {
    chain: Arc<dyn Chain>,
    board: Board,
    bounty: U96,
}

/// The author's transaction and then the solver's, each with its proving time.
struct Claimed([(Receipt, Duration); 2]);

impl Sandbox {
    fn open(home: &Home, options: &CommonOptions) -> Result<Self> {
        let cli::Sandbox { chain, deployment, keys, .. } =
            cli::Sandbox::open(home, &LASERS, options.rpc_url.as_deref(), 2)?;
        Ok(Self {
            board: Board::new(chain.clone(), &deployment, keys)?,
            chain,
            bounty: options.bounty,
        })
    }

    /// An author must prove a solution too, so one whose file has none borrows the solver's.
    fn claim(&self, level: &Level, solution: &Grid) -> Result<Claimed> {
        let [solver, author] = [0, 1].map(development_wallet);
        // The count makes the terms new on a chain whose clock stands still.
        let terms = Board::terms(
            level,
            author.address(),
            self.bounty,
            self.chain.now()? + 3600 + self.board.count()?,
        );
        let own = level.solution.as_ref().unwrap_or(solution);
        let (proof, authors_time) =
            self.board.prove(&terms, own, Role::Author, author.address())?;
        let (number, published) = self.board.publish(&author, &terms, &proof)?;
        let (proof, solvers_time) =
            self.board.prove(&terms, solution, Role::Solver, solver.address())?;
        let solved = self.board.solve(&solver, number, &proof)?;
        let (published, solved) = published.zip(solved).context("the puzzle was there already")?;
        Ok(Claimed([(published, authors_time), (solved, solvers_time)]))
    }

    fn describe(&self, Claimed([_, (receipt, time)]): &Claimed) -> String {
        let (milliseconds, gas, bounty) =
            (time.as_millis(), thousands(receipt.gas), ether(self.bounty.to()));
        format!(
            "You won the bounty of {bounty}. The proof took {milliseconds} ms, and its claim {gas} gas."
        )
    }
}

fn play(home: &Home, flags: &ArgMatches) -> Result<()> {
    let PlayOptions { lines, common } = PlayOptions::from_arg_matches(flags)?;
    let (levels, first) = choose(common.puzzle.as_deref().unwrap_or("1"))?;
    let sandbox = Sandbox::open(home, &common)?;
    let mut claim =
        |level: &Level, solution: &Grid| Ok(sandbox.describe(&sandbox.claim(level, solution)?));
    if !lines && has_screen() {
        return screen::run(&levels, first, Some(&mut claim)).map(drop);
    }
    let solution = lines::run(&levels[first])?.context("the puzzle is not solved")?;
    say(claim(&levels[first], &solution)?)
}

fn demo(home: &Home, flags: &ArgMatches) -> Result<()> {
    let DemoOptions { json, seed, common } = DemoOptions::from_arg_matches(flags)?;
    let picked =
        (seed.unwrap_or_else(rand::random) % Level::built_in().len() as u64 + 1).to_string();
    let (levels, at) = choose(common.puzzle.as_ref().unwrap_or(&picked))?;
    let (level, sandbox) = (&levels[at], Sandbox::open(home, &common)?);
    let show = |text: String| {
        if !json {
            return say(text);
        }
        note(text);
        Ok(())
    };
    let mut desk = Desk::new(level.clone());
    show(format!(
        "{}, with {}\n{}\n",
        level.title,
        notation::inventory(level.puzzle.inventory),
        drawing::picture(&desk)
    ))?;

    let solution = solve_by_bot(level)?;
    let placements = notation::placements(&level.puzzle, &solution);
    desk.place_all(&placements).map_err(anyhow::Error::msg)?;
    show(format!("The bot placed: {placements}\n{}\n", drawing::picture(&desk)))?;
    let Claimed(steps) = sandbox.claim(level, &solution)?;
    let bounty = ether(common.bounty.to());
    for (deed, (receipt, time)) in
        [format!("The author published it with {bounty}"), "The bot claimed that".to_owned()]
            .iter()
            .zip(&steps)
    {
        show(format!("{deed}: proof {} ms, {} gas.", time.as_millis(), thousands(receipt.gas)))?;
    }
    let log = ["publish", "solve"].into_iter().zip(&steps).map(|(action, (receipt, time))| {
        json!({"action": action, "gas": receipt.gas, "proving_ms": time.as_micros() as f64 / 1e3})
    });
    let summary = json!({
        "game": LASERS.name,
        "puzzle": level.title,
        "solution": placements,
        "proofs": steps.len(),
        "transactions": steps.len(),
        "gas": steps.iter().map(|(receipt, _)| receipt.gas).sum::<u64>(),
        "bounty": common.bounty.to_string(),
        "log": log.collect::<Vec<_>>(),
    });
    if json { say(summary) } else { Ok(()) }
}
