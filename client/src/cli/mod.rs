//! The `fog` command, for any list of games.

mod account;
mod attend;
mod demo;
mod deploy;
mod gallery;
mod gas;
mod guard;
mod home;
mod interrupt;
mod keys;
mod keystore;
mod line_mode;
mod listing;
mod lobby;
mod local;
mod matches;
mod options;
mod powers;
mod relay;
mod report;
mod screen;
mod session;
mod setup;
mod staking;
mod table;
mod terminal;
mod transfer;
pub(crate) mod units;
mod venue;
mod wallet;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

pub(crate) use account::{AccountOptions, Node, NodeOptions, confirm};
use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgMatches, Command, FromArgMatches, Subcommand};
pub(crate) use gas::GasOptions;
pub(crate) use home::Home;
pub(crate) use keys::{KeysOptions, makers};
pub(crate) use listing::Handler;
pub use listing::{Listing, Variant};
pub(crate) use local::Sandbox;
pub(crate) use terminal::{FullScreen, has_screen, key_line, outline, panel, read_lines};
pub(crate) use units::ether;

use crate::text::FOG;

/// The commands that name no game. Help lists all commands in the order of `display_order`.
#[derive(Subcommand)]
enum Verb {
    /// Get ready to play a friend: a wallet, the powers of tau and shared keys
    #[command(display_order = 3)]
    Setup(setup::Options),
    /// Make, add to and check the keys that proofs rest on
    #[command(display_order = 4, subcommand)]
    Keys(keys::Step),
    /// Put the contracts for a set of keys on a chain
    #[command(display_order = 5)]
    Deploy(deploy::Options),
    /// Take a seat in a match
    #[command(display_order = 7)]
    Join(staking::JoinOptions),
    /// List the open offers
    #[command(display_order = 8)]
    Lobby(lobby::Options),
    /// List your matches, and what each needs
    #[command(display_order = 9)]
    Matches(matches::ListOptions),
    /// Go on with a match
    #[command(display_order = 10)]
    Resume(matches::ResumeOptions),
    /// Give up a match: you lose the stake, and keep the bond
    #[command(display_order = 11)]
    Resign(matches::ResignOptions),
    /// Leave a match that has not started, for a full refund
    #[command(display_order = 12)]
    Cancel(matches::CancelOptions),
    /// Collect winnings that could not be paid to you directly
    #[command(display_order = 13)]
    Withdraw(matches::WithdrawOptions),
    /// Look after your matches: dispute, slash, collect, and ring when a move is owed
    #[command(display_order = 14)]
    Guard(guard::Options),
    /// Follow or replay a match without a seat
    #[command(display_order = 15)]
    Watch(watch::Options),
    /// Print the command with which a spectator can follow your match, or see rooms of it
    #[command(display_order = 16)]
    Share(matches::ShareOptions),
    /// Move your matches to another machine
    #[command(display_order = 17, subcommand)]
    Journal(transfer::Step),
    /// Run a relay for matches in channels
    #[command(display_order = 18)]
    Relay(relay::Options),
    /// Print a script with which a shell completes these commands
    #[command(display_order = 20)]
    Completions { shell: clap_complete::Shell },
}

type Pick = fn(&Listing) -> Option<Handler>;

/// The commands that name a game: each one's name, place in the help, summary and handler.
const BY_GAME: [(&str, usize, &str, Pick); 3] = [
    ("play", 1, "Play on your own, for play money", |game| Some(game.play)),
    ("demo", 2, "Watch bots play one game", |game| Some(game.demo)),
    ("host", 6, "Offer a match for a stake", |game| Some(game.matches?.host)),
];

/// Runs the command that the process was started with.
pub fn run(games: &[Listing]) -> ExitCode {
    FOG.take_name_of_process();
    let Err(error) = execute(games, &command(games).get_matches()) else {
        return ExitCode::SUCCESS;
    };
    // A reader that has left, such as `head`, needs no message.
    if error.downcast_ref::<io::Error>().is_none_or(|io| io.kind() != io::ErrorKind::BrokenPipe) {
        let message = format!("{error:#}").replace(|c: char| c.is_control() && c != '\n', " ");
        note(format!("error: {message}"));
    }
    ExitCode::FAILURE
}

fn execute(games: &[Listing], matches: &ArgMatches) -> Result<()> {
    let (verb, flags) = matches.subcommand().expect("clap requires a command");
    let home = Home::new(flags, games.to_vec());
    if let Some((.., handler)) = BY_GAME.iter().find(|(name, ..)| *name == verb) {
        let (name, flags) = flags.subcommand().expect("clap requires a game");
        let is_chosen = |game: &&Listing| {
            game.variant.is_none_or(|own| {
                flags.get_one("mode").is_some_and(|mode: &String| mode == own.mode)
            })
        };
        let chosen = home.modes(name).find(is_chosen).and_then(handler);
        return (chosen.expect("clap offers only these games").run)(&home, flags);
    }
    if let Some(own) = home.game(verb).ok().and_then(|game| game.own) {
        return (own.run)(&home, flags);
    }
    match Verb::from_arg_matches(matches)? {
        Verb::Setup(options) => setup::run(&home, &options),
        Verb::Keys(step) => step.run(&home),
        Verb::Deploy(options) => deploy::run(&home, &options),
        Verb::Join(options) => staking::join(&home, &options, flags),
        Verb::Lobby(options) => lobby::run(&home, &options),
        Verb::Matches(options) => matches::list(&home, &options),
        Verb::Resume(options) => matches::resume(&home, &options),
        Verb::Resign(options) => matches::resign(&home, &options),
        Verb::Cancel(options) => matches::cancel(&home, &options),
        Verb::Withdraw(options) => matches::withdraw(&home, &options),
        Verb::Guard(options) => guard::run(&home, &options),
        Verb::Watch(options) => watch::run(&home, &options),
        Verb::Relay(options) => relay::run(&options),
        Verb::Share(options) => matches::share(&home, &options),
        Verb::Journal(step) => step.run(&home),
        Verb::Completions { shell } => completions(games, shell),
    }
}

fn completions(games: &[Listing], shell: clap_complete::Shell) -> Result<()> {
    // The library would panic if the reader has left.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(games), FOG.to_string(), &mut script);
    Ok(io::stdout().write_all(&script)?)
}

fn command(games: &[Listing]) -> Command {
    let named =
        |game: &Listing, handler: Handler| (handler.flags)(Command::new(game.command_name()));
    let listed = |game: &Listing, pick: Pick| {
        let modes = games.iter().filter(|other| other.command_name() == game.command_name());
        let is_first = modes.clone().next()?.blueprint.name == game.blueprint.name;
        let command = named(game, pick(game)?).about(game.about).args(mode_flag(modes));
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
    let with_materials = |join: Command| {
        // A struct of flags brings its own summary along.
        let about = join.get_about().cloned().unwrap_or_default();
        games
            .iter()
            .filter_map(|game| game.matches)
            .fold(join, |join, game| (game.materials)(join))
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
        .subcommands(by_game)
        .subcommands(games.iter().filter_map(|game| Some(named(game, game.own?).display_order(19))))
}

/// None for a game that has no modes.
fn mode_flag<'a>(games: impl Iterator<Item = &'a Listing>) -> Option<Arg> {
    let variants: Vec<Variant> = games.filter_map(|game| game.variant).collect();
    let values =
        variants.iter().map(|variant| PossibleValue::new(variant.mode).help(variant.about));
    let flag = Arg::new("mode").long("mode").value_name("MODE").help("What stays hidden");
    let flag = flag.help_heading("Terms").default_value(variants.first()?.mode);
    Some(flag.value_parser(PossibleValuesParser::new(values)))
}

/// Prints a result. Unlike `println!`, it does not panic if the reader has left.
pub(crate) fn say(text: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Prints what is not a result.
pub(crate) fn note(text: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{text}");
}
