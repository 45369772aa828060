//! `fog lasers`: an author's and a solver's work on a real chain.

use std::path::PathBuf;
use std::sync::Arc;

use alloy::primitives::aliases::U96;
use alloy::primitives::{Address, U256};
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{ArgMatches, Args, FromArgMatches, Subcommand};
use fogbound_circuits::lasers::Grid;
use serde_json::{Value, json};

use super::board::in_words;
use super::{
    Board, Bounty, Desk, Level, Posting, Role, Search, drawing, lines, notation, practice, screen,
    search,
};
use crate::chain::{Chain, Receipt, Transaction};
use crate::cli::units::{date, ether, parse_amount, parse_clock};
use crate::cli::{
    AccountOptions, GasOptions, Handler, Home, KeysOptions, Node, NodeOptions, confirm, has_screen,
    makers, note, say,
};
use crate::{Deployment, KeySet, Keys};

pub const DEFAULT_BOUNTY: &str = "0.01ether";
const PAGE: u64 = 20;

pub const LASERS: Handler = Handler {
    flags: |command| {
        Step::augment_subcommands(command)
            .about("Check, publish and solve laser puzzles for bounties")
            .subcommand_required(true)
            .arg_required_else_help(true)
    },
    run,
};

#[derive(Subcommand)]
enum Step {
    /// Look for mistakes in a puzzle file, and for its shortest solution
    Check {
        /// A puzzle file, or the number of one of the game's own
        puzzle: String,
    },
    /// Prove that a puzzle can be solved, and put a bounty on it
    Publish(Publish),
    /// List the published puzzles, newest first
    List(List),
    /// Solve a published puzzle, and claim its bounty
    Solve(Solve),
    /// Take back a bounty that expired
    Reclaim(Which),
}

#[derive(Args)]
struct Publish {
    file: PathBuf,
    /// What its first solver gets
    #[arg(long, value_name = "AMOUNT", default_value = DEFAULT_BOUNTY, value_parser = parse_amount)]
    bounty: U96,
    /// How long the bounty stands
    #[arg(long, value_name = "TIME", default_value = "7days", value_parser = parse_clock)]
    open_for: u32,
    /// Publish without asking
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    gas: GasOptions,
    #[command(flatten)]
    keys: KeysOptions,
    #[command(flatten)]
    account: AccountOptions,
}

#[derive(Args)]
struct List {
    /// List only puzzles with lower numbers
    #[arg(long, value_name = "NUMBER")]
    before: Option<u64>,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    keys: KeysOptions,
    #[command(flatten)]
    node: NodeOptions,
}

#[derive(Args)]
struct Solve {
    /// Claim with these pieces, such as "mirror C3 ne, red filter D1"
    #[arg(long, value_name = "PIECES", conflicts_with = "bot")]
    solution: Option<String>,
    /// Let the bot look for a solution
    #[arg(long)]
    bot: bool,
    /// Read and write plain lines, as when input or output is not a terminal
    #[arg(long)]
    lines: bool,
    #[command(flatten)]
    which: Which,
}

#[derive(Args)]
struct Which {
    /// The puzzle's number in `fog lasers list`
    number: u64,
    #[command(flatten)]
    gas: GasOptions,
    #[command(flatten)]
    keys: KeysOptions,
    #[command(flatten)]
    account: AccountOptions,
}

fn run(home: &Home, flags: &ArgMatches) -> Result<()> {
    match Step::from_arg_matches(flags)? {
        Step::Check { puzzle } => {
            practice::choose(&puzzle).and_then(|(levels, at)| check(&levels[at]))
        }
        Step::Publish(options) => publish(home, &options),
        Step::List(options) => list(home, &options),
        Step::Solve(options) => solve(home, &options),
        Step::Reclaim(which) => reclaim(home, &which),
    }
}

pub fn solve_by_bot(level: &Level) -> Result<Grid> {
    note("Looking for a solution…");
    match search(&level.puzzle) {
        Search::Solved(solution) => Ok(*solution),
        Search::Impossible => bail!("the puzzle has no solution"),
        Search::TooHard(pieces) => {
            bail!("the bot gave up: any solution has {pieces} pieces or more")
        }
    }
}

fn check(level: &Level) -> Result<()> {
    let pieces = notation::inventory(level.puzzle.inventory);
    say(format!(
        "{}, with {pieces}\n{}",
        level.title,
        drawing::picture(&Desk::new(level.clone()))
    ))?;
    let shortest =
        solve_by_bot(level).map(|solution| notation::placements(&level.puzzle, &solution));
    say(match (shortest, level.solution) {
        (Ok(none), _) if none.is_empty() => {
            bail!("the puzzle is solved as it stands, so anyone could take its bounty")
        }
        (Ok(shortest), _) => {
            format!("It can be solved, and the bot can do it. The fewest pieces: {shortest}")
        }
        (Err(error), Some(_)) => format!("Its solution is right, and {error}."),
        (Err(error), None) => return Err(error),
    })
}

fn open(node: &Node, keys: Keys) -> Result<Board> {
    let (deployment, keys) = (Deployment::canonical(node.chain_id(), &keys)?, Arc::new(keys));
    node.persist(|| Board::new(node.chain.clone(), &deployment, keys.clone()))
}

fn find_keys(home: &Home, options: &KeysOptions) -> Result<KeySet> {
    options.find(home, &[super::LASERS], None)
}

/// A solver stakes nothing, so any keys will do that verify, and so cannot leak the solution.
fn open_without_staking(home: &Home, node: &Node, options: &KeysOptions) -> Result<Board> {
    open(node, Keys::of(&find_keys(home, options)?, &super::LASERS)?)
}

/// Shows what `transaction` will cost, and gives the board with the budget for it.
fn budget_for(
    transaction: &Transaction,
    board: Board,
    node: &Node,
    payer: Address,
    gas: &GasOptions,
) -> Result<Board> {
    let cost = node.persist(|| node.chain.estimate(payer, transaction).map_err(in_words))?;
    Ok(board.with_budget(gas.budget(node, payer, cost, transaction.value)?))
}

fn announce(node: &Node, text: String, receipt: Option<Receipt>) -> Result<()> {
    say(receipt.map_or(text.clone(), |receipt| {
        format!("{text}\n{}", node.profile.link("tx", receipt.hash))
    }))
}

fn publish(home: &Home, options: &Publish) -> Result<()> {
    let level = Level::read(&options.file)?;
    ensure!(
        !level.puzzle.is_solved_by(&level.puzzle.grid),
        "the puzzle is solved as it stands, so anyone could take its bounty"
    );
    let solution = level
        .solution
        .map_or_else(|| solve_by_bot(&level).context("the file has no `solution:`"), Ok)?;
    let (set, vault) = (find_keys(home, &options.keys)?, home.vault()?);
    let (keys, account) = (vault.keys_to_stake(&set, &super::LASERS)?, options.account.open(home)?);
    let (node, author) = (&account.node, account.wallet.address());
    let board = open(node, keys)?;

    let (bounty, expiry) =
        (options.bounty.to::<U256>(), node.chain.now()? + u64::from(options.open_for));
    let balance = node.chain.balance(author)?;
    ensure!(
        balance >= bounty,
        "too little money: the bounty is {}, but {author} has {}",
        ether(bounty),
        ether(balance)
    );
    let terms = Board::terms(&level, author, options.bounty, expiry);
    let (proof, _) = board.prove(&terms, &solution, Role::Author, author)?;
    note(format!("Puzzle   {} on {}", level.title, node.profile.name));
    note(format!(
        "Bounty   {} for the first solver until {}, and then yours again",
        ether(bounty),
        date(expiry)
    ));
    note(format!(
        "Keys     {:.12}, made by {}",
        format!("{:x}", set.digest()),
        makers(&vault, &set, &super::LASERS)?
    ));
    let board = budget_for(&board.publishing(&terms, &proof), board, node, author, &options.gas)?;
    confirm(&format!("Pay in {}?", ether(bounty)), options.yes)?;

    note("Publishing. If you stop now, `fog lasers list` shows how it went.");
    let (number, receipt) = node.persist(|| board.publish(&account.wallet, &terms, &proof))?;
    announce(
        node,
        format!(
            "Published as puzzle {number}. With the keys' folder, anyone can run:\n  fog lasers solve {number} --keys FOLDER"
        ),
        receipt,
    )
}

fn status(posting: &Posting, now: u64) -> String {
    let (bounty, expiry) = (ether(posting.terms.bounty.to()), posting.terms.expiry.to());
    match posting.bounty {
        Bounty::Open if now <= expiry => format!("{bounty} until {}", date(expiry)),
        Bounty::Open => format!("{bounty}, expired"),
        Bounty::Won => format!("{bounty}, won"),
        Bounty::Reclaimed => format!("{bounty}, reclaimed"),
    }
}

fn list(home: &Home, options: &List) -> Result<()> {
    let node = options.node.connect()?;
    let board = open_without_staking(home, &node, &options.keys)?;
    let (now, end) =
        (node.chain.now()?, (board.count()? + 1).min(options.before.unwrap_or(u64::MAX)));
    let numbers = end.saturating_sub(PAGE).max(1)..end;
    let postings =
        numbers.clone().rev().map(|number| Ok((number, node.persist(|| board.posting(number))?)));
    let postings = postings.collect::<Result<Vec<_>>>()?;
    let title = |posting: &Posting| {
        posting.level.as_ref().map_or("(not a puzzle)".to_owned(), |level| level.title.clone())
    };
    if options.json {
        let json = |(number, posting): &(u64, Posting)| {
            json!({
                "number": number,
                "title": title(posting),
                "author": posting.terms.author,
                "bounty": posting.terms.bounty.to_string(),
                "expiry": posting.terms.expiry.to::<u64>(),
                "status": status(posting, now),
                "solved": posting.solved,
                "solvers": posting.solvers,
            })
        };
        return say(postings.iter().map(json).collect::<Value>());
    }
    for (number, posting) in &postings {
        say(format!(
            "{number}  {:?}  {}\n  by {}",
            title(posting),
            status(posting, now),
            posting.terms.author
        ))?;
        posting.solvers.iter().try_for_each(|solver| say(format!("  solved by {solver}")))?;
        let more = posting.solved.saturating_sub(posting.solvers.len() as u64);
        (more > 0).then(|| say(format!("  and {more} more"))).transpose()?;
    }
    match numbers.start {
        _ if postings.is_empty() => {
            say(format!("There are no puzzles for these keys on {}.", node.profile.name))
        }
        1 => Ok(()),
        oldest => say(format!("For older ones, add --before {oldest}.")),
    }
}

impl Which {
    fn find(&self, board: &Board, node: &Node) -> Result<Posting> {
        let (number, count) = (self.number, node.persist(|| board.count())?);
        ensure!(
            (1..=count).contains(&number),
            "there is no puzzle {number}: see `fog lasers list`"
        );
        node.persist(|| board.posting(number))
    }
}

fn solve(home: &Home, options: &Solve) -> Result<()> {
    let (which, account) = (&options.which, options.which.account.open(home)?);
    let (node, number, solver) = (&account.node, which.number, account.wallet.address());
    let board = open_without_staking(home, node, &which.keys)?;
    let posting = which.find(&board, node)?;
    ensure!(!board.has_solved(number, solver)?, "you have already solved puzzle {number}");
    let mut level = posting.level.clone().context("what was published is not a puzzle")?;
    level.hint = format!("Bounty: {}.", status(&posting, node.chain.now()?));
    let solution = match &options.solution {
        Some(pieces) => Some(level.check_solution(pieces).map_err(|cause| anyhow!(cause))?),
        None if options.bot => Some(solve_by_bot(&level)?),
        None if !options.lines && has_screen() => {
            screen::run(std::slice::from_ref(&level), 0, None)?
        }
        None => lines::run(&level)?,
    };
    let solution = solution.context("the puzzle is not solved")?;
    let pieces = notation::placements(&level.puzzle, &solution);
    note(format!(
        "Proving your solution, which stays on this machine. If this fails, run:\n  fog lasers solve {number} --solution \"{pieces}\""
    ));

    let (proof, _) = board.prove(&posting.terms, &solution, Role::Solver, solver)?;
    let board =
        budget_for(&board.solving(solver, number, &proof), board, node, solver, &which.gas)?;
    let receipt = node.persist(|| board.solve(&account.wallet, number, &proof))?;
    let after = which.find(&board, node)?;
    let text = match after.bounty == Bounty::Won && after.solvers.first() == Some(&solver) {
        true => format!("You won the bounty of {}.", ether(after.terms.bounty.to())),
        false => "You are listed as a solver. The bounty was taken, or had expired.".to_owned(),
    };
    announce(node, text, receipt)
}

fn reclaim(home: &Home, which: &Which) -> Result<()> {
    let account = which.account.open(home)?;
    let node = &account.node;
    // A bounty must come back even if its keys no longer verify.
    let set = which.keys.find_unverified(home, &[super::LASERS], None)?;
    let board = open(node, Keys::of(&set, &super::LASERS)?)?;
    let (posting, now) = (which.find(&board, node)?, node.chain.now()?);
    let expired = posting.bounty == Bounty::Open && now > posting.terms.expiry.to();
    ensure!(expired, "there is nothing to reclaim: the bounty is {}", status(&posting, now));
    let author = account.wallet.address();
    let board =
        budget_for(&board.reclaiming(author, which.number), board, node, author, &which.gas)?;
    let receipt = node.persist(|| board.reclaim(&account.wallet, which.number))?;
    announce(node, format!("{} came back.", ether(posting.terms.bounty.to())), receipt)
}
