//! The command line: which commands there are, and which one to run.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgMatches, Command, FromArgMatches, Subcommand, ValueEnum};

use super::arena_game::ArenaGames;
use super::catalog::Variant;
use super::commands::{
    deploy, guard, join, keys, leave, lobby, matches, new, rebuild, relay, setup, share, stats,
    transfer, watch, withdraw,
};
use super::home::Home;
use super::listing::{Handler, Listing};
use super::menu::{self, Menu, Picked};
use crate::json::Event;
use crate::terminal::{FOG, attach_output, has_screen, interrupt, note, say};
use crate::words::explain;

/// The commands whose `--json` prints events.
const WITH_EVENTS: [&str; 6] = ["play", "host", "join", "resume", "rebuild", "watch"];

/// The commands that name no game. Help lists all commands in the order of `display_order`.
#[derive(Subcommand)]
enum Verb {
    /// Get ready to play for stakes: make a wallet, and remember a node
    #[command(display_order = 3)]
    Setup(setup::Options),
    /// Make, add to and check the keys that proofs rest on
    #[command(display_order = 4, subcommand)]
    Keys(keys::KeysCommand),
    /// Put this release's contracts on a chain
    #[command(display_order = 5)]
    Deploy(deploy::Options),
    /// Take a seat in a match
    #[command(display_order = 7)]
    Join(join::Options),
    /// List the open offers
    #[command(display_order = 8)]
    Lobby(lobby::Options),
    /// List your matches, and what each needs
    #[command(display_order = 9)]
    Matches(matches::ListOptions),
    /// Go on with a match
    #[command(display_order = 10)]
    Resume(matches::ResumeOptions),
    /// Give up a match: you lose any stake, and keep the bond
    #[command(display_order = 11)]
    Resign(leave::ResignOptions),
    /// Leave a match that has not started, for a full refund
    #[command(display_order = 12)]
    Cancel(leave::CancelOptions),
    /// Collect winnings that could not be paid to you directly
    #[command(display_order = 13)]
    Withdraw(withdraw::Options),
    /// Look after your matches: dispute, slash, collect, ring, and move if you do not
    #[command(display_order = 14)]
    Guard(guard::Options),
    /// Follow, replay or save a match, without a seat
    #[command(display_order = 15)]
    Watch(watch::Options),
    /// Print the command with which a spectator can follow your match, or see rooms of it
    #[command(display_order = 16)]
    Share(share::Options),
    /// Move your matches to another machine
    #[command(display_order = 17, subcommand)]
    Journal(transfer::JournalCommand),
    /// Take up your matches again after losing the data folder
    #[command(display_order = 17)]
    Rebuild(rebuild::Options),
    /// Show your wins and losses in each game
    #[command(display_order = 17)]
    Stats(stats::Options),
    /// Run a relay for matches in channels
    #[command(display_order = 18)]
    Relay(relay::Options),
    /// Start a game of your own, in a new folder
    #[command(display_order = 20)]
    New(new::Options),
    /// Print the JSON Schema of the lines that --json prints or reads
    #[command(display_order = 20)]
    Schema { game: String, lines: JsonLines },
    /// Print a script with which a shell completes these commands
    #[command(display_order = 21)]
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
enum JsonLines {
    /// The lines that are printed
    Events,
    /// The lines that are read
    Answers,
}

type Pick = fn(&Listing) -> Option<Handler>;

/// The commands that name a game: each one's name, place in the help, summary and handler.
const BY_GAME: [(&str, usize, &str, Pick); 3] = [
    ("play", 1, "Play on your own, for play money", |game| Some(game.play)),
    ("demo", 2, "Watch bots play one game", |game| Some(game.demo)),
    ("host", 6, "Offer a match, for a stake or a friendly one", |game| game.host),
];

/// Runs the command that the process was started with.
///
/// ```no_run
/// use fogbound::battleship::Battleship;
/// use fogbound::cli::{self, Listing};
///
/// fn main() -> std::process::ExitCode {
///     cli::run(&[Listing::of::<Battleship>(), fogbound::lasers::listing()])
/// }
/// ```
pub fn run(games: &[Listing]) -> ExitCode {
    FOG.take_name_of_process();
    run_with(games, std::env::args_os())
}

/// Runs the command with these arguments, of which the first is the program's name.
pub fn run_with(
    games: &[Listing],
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
) -> ExitCode {
    // Without a terminal there is no menu, and the help takes its place.
    let has_menu = has_screen();
    let command = command(games).subcommand_required(!has_menu).arg_required_else_help(!has_menu);
    let matches = command.get_matches_from(arguments);
    let home = Home::new(&matches, games.iter().map(|game| game.info).collect());
    let outcome = match matches.subcommand() {
        Some(_) => execute(games, &home, &matches),
        None => run_menu(games, &home),
    };
    attach_output();
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // A reader that has left, such as `head`, needs no message.
    if error.downcast_ref::<io::Error>().is_none_or(|io| io.kind() != io::ErrorKind::BrokenPipe) {
        let reason = reason(&error);
        note(format!("error: {reason}"));
        if prints_events(&matches) {
            _ = Event::Error { reason }.print();
        }
    }
    ExitCode::FAILURE
}

/// An error with its advice, and with nothing that a terminal would act on.
fn reason(error: &anyhow::Error) -> String {
    explain(error).replace(|c: char| c.is_control() && c != '\n', " ")
}

fn prints_events(matches: &ArgMatches) -> bool {
    let Some((verb, flags)) = matches.subcommand() else { return false };
    let flags = flags.subcommand().map_or(flags, |(_, flags)| flags);
    WITH_EVENTS.contains(&verb) && matches!(flags.try_get_one("json"), Ok(Some(true)))
}

fn execute(listings: &[Listing], home: &Home, matches: &ArgMatches) -> Result<()> {
    let (verb, flags) = matches.subcommand().expect("clap requires a command");
    if let Some((.., handler)) = BY_GAME.iter().find(|(name, ..)| *name == verb) {
        let (name, flags) = flags.subcommand().expect("clap requires a game");
        let is_mode =
            |own: Variant| flags.get_one("mode").is_some_and(|mode: &String| mode == own.mode);
        let chosen = modes(listings, name).find(|game| game.info.variant.is_none_or(is_mode));
        return (chosen.and_then(handler).expect("clap offers only these games").run)(home, flags);
    }
    if let Some(own) = modes(listings, verb).find_map(|game| game.own) {
        return (own.run)(home, flags);
    }
    let games = &arena_games(listings);
    match Verb::from_arg_matches(matches)? {
        Verb::Setup(options) => setup::run(home, &options),
        Verb::Keys(command) => command.run(home),
        Verb::Deploy(options) => deploy::run(home, &options),
        Verb::Join(options) => join::run(home, games, &options, flags),
        Verb::Lobby(options) => lobby::run(home, games, &options),
        Verb::Matches(options) => matches::list(home, games, &options),
        Verb::Resume(options) => matches::resume(home, games, &options),
        Verb::Rebuild(options) => rebuild::run(home, games, &options, flags),
        Verb::Resign(options) => leave::resign(home, games, &options),
        Verb::Cancel(options) => leave::cancel(home, games, &options),
        Verb::Withdraw(options) => withdraw::run(home, &options),
        Verb::Guard(options) => guard::run(home, games, &options),
        Verb::Watch(options) => watch::run(home, games, &options),
        Verb::Relay(options) => relay::run(home, &options),
        Verb::Share(options) => share::run(home, games, &options),
        Verb::Stats(options) => stats::run(home, &records(listings), &options),
        Verb::Journal(command) => command.run(home),
        Verb::New(options) => new::run(&options),
        Verb::Schema { game, lines } => schema(home, listings, &game, lines),
        Verb::Completions { shell } => completions(listings, shell),
    }
}

fn arena_games(listings: &[Listing]) -> ArenaGames {
    let named = |game: &Listing| Some((game.info.blueprint.name, game.arena?));
    ArenaGames(listings.iter().filter_map(named).collect())
}

/// The games that keep a record of their own, each with its name.
fn records(listings: &[Listing]) -> Vec<(&'static str, stats::Record)> {
    listings.iter().filter_map(|game| Some((game.info.blueprint.name, game.record?))).collect()
}

/// Shows the menu and runs the command that the player picks, until they quit.
fn run_menu(listings: &[Listing], home: &Home) -> Result<()> {
    let mut menu = Menu::default();
    while let Some(Picked { arguments, has_screen }) = menu.pick(home, &arena_games(listings))? {
        let words = [FOG.to_string()].into_iter().chain(arguments);
        let picked = command(listings).try_get_matches_from(words)?;
        let outcome = execute(listings, home, &picked);
        attach_output();
        if let Err(error) = &outcome {
            note(format!("error: {}", reason(error)));
        }
        if interrupt::is_caught() || !((has_screen && outcome.is_ok()) || menu::goes_back()?) {
            break;
        }
    }
    Ok(())
}

/// The games that go by this name after `fog play`.
fn modes<'a>(games: &'a [Listing], name: &'a str) -> impl Iterator<Item = &'a Listing> + Clone {
    games.iter().filter(move |game| game.info.command_name() == name)
}

fn schema(home: &Home, games: &[Listing], name: &str, lines: JsonLines) -> Result<()> {
    let chosen = home.choose_games(&[name.to_owned()])?[0].name;
    let schemas =
        games.iter().find(|game| game.info.blueprint.name == chosen).and_then(|game| game.schemas);
    let schemas = schemas.with_context(|| format!("{chosen} has no JSON lines"))?;
    say(serde_json::to_string_pretty(&match lines {
        JsonLines::Events => schemas.events(),
        JsonLines::Answers => schemas.answers(),
    })?)
}

fn completions(games: &[Listing], shell: clap_complete::Shell) -> Result<()> {
    // The library would panic if the reader has left.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(games), FOG.to_string(), &mut script);
    Ok(io::stdout().write_all(&script)?)
}

fn command(games: &[Listing]) -> Command {
    let named =
        |game: &Listing, handler: Handler| (handler.flags)(Command::new(game.info.command_name()));
    let listed = |game: &Listing, pick: Pick| {
        let modes = modes(games, game.info.command_name());
        let is_first = modes.clone().next()?.info.blueprint.name == game.info.blueprint.name;
        let command = named(game, pick(game)?).about(game.info.about).args(mode_flag(modes));
        is_first.then_some(command)
    };
    let by_game = BY_GAME.map(|(name, order, about, pick)| {
        Command::new(name)
            .about(about)
            .display_order(order)
            .subcommand_required(true)
            .arg_required_else_help(true)
            .disable_help_subcommand(true)
            .subcommand_value_name("GAME")
            .subcommand_help_heading("Games")
            .subcommands(games.iter().filter_map(|game| listed(game, pick)))
    });
    let with_materials = |command: Command| {
        // A struct of flags brings its own summary along.
        let about = command.get_about().cloned().unwrap_or_default();
        games
            .iter()
            .filter_map(|game| game.arena)
            .fold(command, |command, game| (game.materials)(command))
            .about(about)
    };
    Verb::augment_subcommands(Command::new("fog"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .long_about(None)
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args(Home::flags())
        .mut_subcommand("join", with_materials)
        .mut_subcommand("rebuild", with_materials)
        .subcommands(by_game)
        .subcommands(games.iter().filter_map(|game| Some(named(game, game.own?).display_order(19))))
}

/// The flag that picks one of these modes, unless the game has none.
fn mode_flag<'a>(games: impl Iterator<Item = &'a Listing>) -> Option<Arg> {
    let variants: Vec<Variant> = games.filter_map(|game| game.info.variant).collect();
    let values =
        variants.iter().map(|variant| PossibleValue::new(variant.mode).help(variant.about));
    let flag = Arg::new("mode").long("mode").value_name("MODE").help("What stays hidden");
    let flag = flag.help_heading("Terms").default_value(variants.first()?.mode);
    Some(flag.value_parser(PossibleValuesParser::new(values)))
}
