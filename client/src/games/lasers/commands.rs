//! `fog lasers`: an author's and a solver's work on a real chain.

use std::path::Path;

use alloy::primitives::Address;
use alloy::primitives::aliases::U96;
use anyhow::{Context, Result, anyhow, ensure};
use clap::{ArgMatches, Args, FromArgMatches, Subcommand};
use fogbound_games::lasers::{
    Board, BoardError, LASERS, Notary, PuzzleKey, notation, page_of_numbers, terms_in_words,
};
use pollster::FutureExt;
use verifier_gen::progress::with_bar;

use super::catalog;
use super::keys::{Delivery, RouteOptions};
use super::offline::{self, NewOptions};
use super::proofs::{self, ProveOptions, VerifyOptions};
use super::puzzles::{DEFAULT_BOUNTY, PUZZLE_HELP, find, read_level, run_bot};
use super::solving::SolvingOptions;
use crate::chain::{Receipt, Transaction};
use crate::cli::{
    AccountOptions, FOG, GasOptions, Handler, Home, KeysOptions, Node, NodeOptions, confirm,
    makers, note, offer_deployment, say,
};
use crate::units::{ether, parse_amount, parse_clock};
use crate::{Deployment, Keys};

pub const COMMAND: Handler = Handler {
    flags: |command| {
        Verb::augment_subcommands(command)
            .about("List, make, check and prove laser puzzles, and publish and solve them for bounties")
            .subcommand_required(true)
            .arg_required_else_help(true)
    },
    run,
};

#[derive(Subcommand)]
enum Verb {
    /// List the puzzles that you can play, and those that you have solved
    Puzzles {
        /// Print a JSON object
        #[arg(long)]
        json: bool,
    },
    /// Make a puzzle from a seed, and print its file
    New(NewOptions),
    /// Print a puzzle as one short line, to paste or to put in a link
    Text {
        #[arg(help = PUZZLE_HELP)]
        puzzle: String,
    },
    /// Look for mistakes in a puzzle, and for its shortest solution
    Check {
        #[arg(help = PUZZLE_HELP)]
        puzzle: String,
    },
    /// Solve a puzzle, and print a line which shows that you did, but not how
    Prove(ProveOptions),
    /// Check such a line, with no keys and no chain
    Verify(VerifyOptions),
    /// Put a bounty on a puzzle
    Publish(PublishOptions),
    /// List the published puzzles, newest first
    List(ListOptions),
    /// Solve a published puzzle, and claim its bounty
    Solve(SolveOptions),
    /// Take back a bounty that expired
    Reclaim(PuzzleOptions),
    /// Send your puzzle's key to solvers again, if relays have dropped it
    Share(ShareOptions),
}

#[derive(Args)]
struct PublishOptions {
    #[arg(help = PUZZLE_HELP)]
    puzzle: String,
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
    route: RouteOptions,
    #[command(flatten)]
    keys: KeysOptions,
    #[command(flatten)]
    account: AccountOptions,
}

#[derive(Args)]
struct ShareOptions {
    /// The puzzle's number in `fog lasers list`
    number: u64,
    #[command(flatten)]
    route: RouteOptions,
    #[command(flatten)]
    node: NodeOptions,
}

#[derive(Args)]
struct ListOptions {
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
struct SolveOptions {
    #[command(flatten)]
    solving: SolvingOptions,
    #[command(flatten)]
    route: RouteOptions,
    #[command(flatten)]
    keys: KeysOptions,
    #[command(flatten)]
    puzzle: PuzzleOptions,
}

#[derive(Args)]
struct PuzzleOptions {
    /// The puzzle's number in `fog lasers list`
    number: u64,
    #[command(flatten)]
    gas: GasOptions,
    #[command(flatten)]
    account: AccountOptions,
}

fn run(home: &Home, flags: &ArgMatches) -> Result<()> {
    match Verb::from_arg_matches(flags)? {
        Verb::Puzzles { json } => offline::list(home, json),
        Verb::New(options) => offline::new(&options),
        Verb::Text { puzzle } => say(find(&puzzle)?.level().to_text()),
        Verb::Check { puzzle } => offline::check(&find(&puzzle)?.level()),
        Verb::Prove(options) => proofs::prove(&options),
        Verb::Verify(options) => proofs::verify(&options),
        Verb::Publish(options) => publish(home, &options),
        Verb::List(options) => list(home, &options),
        Verb::Solve(options) => solve(home, &options),
        Verb::Reclaim(options) => reclaim(home, &options),
        Verb::Share(options) => share(home, &options),
    }
}

/// Repeats a request to the board while the node fails. An error of the engine is passed on bare, so that
/// the command adds its usual advice.
fn persist<T>(node: &Node, request: impl AsyncFnMut() -> Result<T, BoardError>) -> Result<T> {
    node.persist(request).map_err(|error| match error {
        BoardError::Chain(error) => error.into(),
        BoardError::Deployment(error) => error.into(),
        BoardError::NoSuchPuzzle(_) => anyhow!("{error}: see `{FOG} lasers list`"),
        _ => error.into(),
    })
}

fn open(node: &Node) -> Result<Board> {
    let deployment = Deployment::canonical(node.chain_id(), &LASERS)?;
    persist(node, async || Board::new(node.chain.clone(), &deployment).await)
}

/// Shows what `transaction` will cost, and gives the board with the budget for it.
fn budget_for(
    transaction: &Transaction,
    board: Board,
    node: &Node,
    payer: Address,
    gas: &GasOptions,
) -> Result<Board> {
    let cost = persist(node, async || board.estimate(payer, transaction).await)?;
    Ok(board.with_budget(gas.budget(node, payer, cost, transaction.value)?))
}

/// Says what was done, with a link to its transaction if one was needed.
fn announce(node: &Node, text: &str, receipt: Option<Receipt>) -> Result<()> {
    say(text)?;
    receipt.map_or(Ok(()), |receipt| say(node.profile.link("tx", receipt.hash)))
}

fn publish(home: &Home, options: &PublishOptions) -> Result<()> {
    // With money at stake, a file comes before even a number of the same name.
    let path = Path::new(&options.puzzle);
    let level = if path.is_file() { read_level(path)? } else { find(&options.puzzle)?.level() };
    Board::check_puzzle(&level.puzzle)?;
    let bot = run_bot(&level);
    let solution = match level.solution {
        Some(solution) => solution,
        None => bot.solution().context("the puzzle comes with no `solution:`")?,
    };
    let account = options.account.open(home)?;
    let node = &account.node;
    let author = account.wallet.address();
    let (mut key, mut delivery, origin) = authors_key(home, node, options)?;
    offer_deployment(&account, &[LASERS], &options.gas, options.yes)?;
    let board = open(node)?;
    note("Proving that the puzzle can be solved…");
    let notary = Notary::default();
    let solvable = with_bar("proof", |report| {
        notary.prove_solvable(&level.puzzle, &solution, author, report)
    })?;

    let draw_up = |board: &Board, key: &PuzzleKey| {
        persist(node, async || {
            board.checked_terms(&level, key, author, options.bounty, options.open_for).await
        })
    };
    let terms = draw_up(&board, &key)?;
    let bounty = ether(terms.bounty.to());
    for (label, text) in terms_in_words(&terms, &node.profile.name, &origin) {
        note(format!("{label:8} {text}"));
    }
    note(format!("Bot      {bot}"));
    note(format!("         {}", bot.warning()));
    let board =
        budget_for(&board.publishing(&terms, &solvable), board, node, author, &options.gas)?;
    confirm(&format!("Pay in {bounty}?"), options.yes)?;

    let mut flag = " --keys FOLDER".to_owned();
    if let Some(delivery) = &mut delivery {
        delivery.send(home)?;
        (key, flag) = (delivery.key(), delivery.solvers_flag(node));
    }
    // Public relays can take many minutes for the key, so the expiry counts from here.
    let terms = draw_up(&board, &key)?;
    note(format!("Publishing. If you stop now, `{FOG} lasers list` shows how it went."));
    let (number, receipt) =
        persist(node, async || board.publish(&account.wallet, &terms, &solvable).await)?;
    let text = format!(
        "Published as puzzle {number}. Anyone can run:\n  {FOG} lasers solve {number}{flag}"
    );
    announce(node, &text, receipt)
}

/// The key that guards a new bounty, what solvers must be sent of it, and its origin in words.
fn authors_key(
    home: &Home,
    node: &Node,
    options: &PublishOptions,
) -> Result<(PuzzleKey, Option<Delivery>, String)> {
    if options.keys.is_named() {
        let set = options.keys.find(home, &[LASERS], None)?;
        let vault = home.vault()?;
        let key = PuzzleKey::shared(&vault.keys_to_stake(&set, &LASERS)?, node.chain.network())?;
        let digest = format!("{:x}", set.digest());
        return Ok((
            key,
            None,
            format!("{digest:.12}, made by {}", makers(&vault, &set, &LASERS)?),
        ));
    }
    let keyring = home.keyring()?;
    let own = with_bar("keys", |report| keyring.own(&LASERS, report))?;
    let delivery = options.route.pack(home, node, own)?;
    Ok((delivery.key(), Some(delivery), PuzzleKey::PERSONAL.to_owned()))
}

fn share(home: &Home, options: &ShareOptions) -> Result<()> {
    let node = options.node.or_remembered(home)?.connect()?;
    let board = open(&node)?;
    let key = persist(&node, async || board.find(options.number).await)?.key();
    let own = home.keyring()?.made(&LASERS, key.commitment())?;
    let own = own.context("the puzzle's key was not made in this data folder")?;
    let mut delivery = options.route.pack(home, &node, own)?;
    delivery.add_relays_of(&key, &node);
    delivery.send(home)?;
    say("The key is there for solvers. If the puzzle names another place, tell them this one.")
}

fn list(home: &Home, options: &ListOptions) -> Result<()> {
    let node = options.node.or_remembered(home)?.connect()?;
    let board = open(&node)?;
    let now = node.chain.now().block_on()?;
    let count = persist(&node, async || board.count().await)?;
    let numbers = page_of_numbers(count, options.before);
    let oldest = numbers.start;
    let mut postings = Vec::new();
    for number in numbers.rev() {
        postings.push((number, persist(&node, async || board.posting(number).await)?));
    }
    if options.keys.is_named() {
        let wanted = ceremonys_keys(home, &options.keys)?.own().commitment();
        postings.retain(|(_, posting)| posting.key().commitment() == wanted);
    }

    let postings = catalog::check(&board, postings);
    if options.json {
        return say(catalog::to_json(&postings, now));
    }
    if postings.is_empty() {
        say(format!("There are no such puzzles on {}.", node.profile.name))?;
    }
    catalog::show(&postings, now)?;
    if oldest > 1 {
        say(format!("For older ones, add --before {oldest}."))?;
    }
    Ok(())
}

/// A ceremony's keys for a solver or a reader. They stake nothing, so any will do that verify, and so cannot
/// leak a solution.
fn ceremonys_keys(home: &Home, options: &KeysOptions) -> Result<Keys> {
    Ok(Keys::of(&options.find(home, &[LASERS], None)?, &LASERS)?)
}

fn solve(home: &Home, options: &SolveOptions) -> Result<()> {
    let PuzzleOptions { number, ref gas, ref account } = options.puzzle;
    let account = account.open(home)?;
    let node = &account.node;
    let solver = account.wallet.address();
    let board = open(node)?;
    let (posting, mut level) = persist(node, async || board.solvable(number, solver).await)?;
    // The key comes first, so that nobody solves a puzzle that they cannot claim.
    let key = posting.key();
    let keys = match key.parcel() {
        Some(_) => options.route.fetch(home, node, &key)?,
        None => ceremonys_keys(home, &options.keys)?,
    };
    ensure!(keys.own().commitment() == key.commitment(), BoardError::OtherKeys);
    let now = node.chain.now().block_on()?;
    level.hint = format!("Bounty: {}.", posting.status(now));
    if !posting.can_be_won(now) {
        note(format!("{} A solution only gets you listed, and costs gas.", level.hint));
    }
    let solution = options.solving.solve(&level)?;
    let pieces = notation::placements(&level.puzzle, &solution);
    note(format!(
        "Proving your solution, which stays on this machine. If this fails, run:\n  \
         {FOG} lasers solve {number} --solution \"{pieces}\""
    ));

    let claim = board.prove(&keys, &posting.terms, &solution, solver)?;
    let board = budget_for(&board.solving(solver, number, &claim), board, node, solver, gas)?;
    let receipt = persist(node, async || board.solve(&account.wallet, number, &claim).await)?;
    let after = persist(node, async || board.posting(number).await)?;
    let text = if after.is_won_by(solver) {
        format!("You won the bounty of {}.", ether(after.terms.bounty.to()))
    } else {
        "You are listed as a solver. The bounty was taken, or had expired.".to_owned()
    };
    announce(node, &text, receipt)
}

fn reclaim(home: &Home, options: &PuzzleOptions) -> Result<()> {
    let account = options.account.open(home)?;
    let node = &account.node;
    let number = options.number;
    let author = account.wallet.address();
    let board = open(node)?;
    let posting = persist(node, async || board.reclaimable(number).await)?;
    let board = budget_for(&board.reclaiming(author, number), board, node, author, &options.gas)?;
    let receipt = persist(node, async || board.reclaim(&account.wallet, number).await)?;
    announce(node, &format!("{} came back.", ether(posting.terms.bounty.to())), receipt)
}
