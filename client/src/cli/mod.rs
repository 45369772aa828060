//! The `fog` command, for any list of games.

mod demo;
mod line_mode;
mod local;
mod options;
mod report;
mod screen;
mod session;
mod units;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use local::LocalMatch;
use options::{DemoOptions, PlayOptions};
use session::Session;
pub(crate) use units::ether;

use crate::game::Playable;

/// A game, as the command sees it.
pub struct Listing {
    name: &'static str,
    about: &'static str,
    options: fn(Command) -> Command,
    play: fn(&ArgMatches) -> Result<()>,
    demo: fn(&ArgMatches) -> Result<()>,
}

impl Listing {
    /// Lists the game `G`.
    pub fn of<G: Playable>() -> Self {
        Self {
            name: G::NAME,
            about: G::ABOUT,
            options: G::Options::augment_args,
            play: play::<G>,
            demo: |flags| {
                demo::run::<G>(&DemoOptions::from_arg_matches(flags)?, &game_options::<G>(flags)?)
            },
        }
    }
}

/// Runs the command that the process was started with.
pub fn run(games: &[Listing]) -> ExitCode {
    let matches = command(games).get_matches();
    let (verb, matches) = matches.subcommand().expect("clap requires a command");
    let (name, flags) = matches.subcommand().expect("clap requires a game");
    let game = games.iter().find(|game| game.name == name).expect("clap knows only these games");
    let Err(error) = (if verb == "play" { game.play } else { game.demo })(flags) else {
        return ExitCode::SUCCESS;
    };
    // A reader that has left, such as `head`, needs no message.
    if error.downcast_ref::<io::Error>().is_none_or(|io| io.kind() != io::ErrorKind::BrokenPipe) {
        _ = writeln!(io::stderr(), "error: {error:#}");
    }
    ExitCode::FAILURE
}

fn command(games: &[Listing]) -> Command {
    let verb = |name: &'static str, about: &'static str, flags: fn(Command) -> Command| {
        let game =
            |game: &Listing| (game.options)(flags(Command::new(game.name))).about(game.about);
        Command::new(name)
            .about(about)
            .subcommand_required(true)
            .arg_required_else_help(true)
            .disable_help_subcommand(true)
            .subcommand_value_name("GAME")
            .subcommand_help_heading("Games")
            .subcommands(games.iter().map(game))
    };
    Command::new("fog")
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand(verb("play", "Play a staked game against bots", PlayOptions::augment_args))
        .subcommand(verb("demo", "Watch bots play one staked game", DemoOptions::augment_args))
}

fn game_options<G: Playable>(flags: &ArgMatches) -> Result<G::Options> {
    Ok(G::Options::from_arg_matches(flags)?)
}

fn play<G: Playable>(flags: &ArgMatches) -> Result<()> {
    let options = PlayOptions::from_arg_matches(flags)?;
    let session =
        Session::start(LocalMatch::<G>::open(&options.common, &game_options::<G>(flags)?)?);
    let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    if options.lines || dumb || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        line_mode::run(session)
    } else {
        screen::run(session)
    }
}
