//! Hangman's flags, and its place in the command.

use std::path::{Path, PathBuf};

use alloy::primitives::{B256, Bytes};
use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgMatches, FromArgMatches};
use fogbound_games::Day;
use fogbound_games::hangman::{
    self, Choice, FrequencyBot, Hangman, HangmanLines, Legs, Role, WordList,
};
use verifier_gen::files;

use super::screen::HangmanScreen;
use crate::arena::Played;
use crate::cli::note;
use crate::game::{Challenge, Playable};

/// The most bytes of a word list. That is more than the most words take at their longest, in UTF-16.
const LARGEST_FILE: u64 = 64 << 20;

/// Hangman's own terms.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "hangman")]
pub struct Options {
    /// Your side in the first leg
    #[arg(long, default_value = "guesser", help_heading = "Terms", value_parser = role_names())]
    pub role: Role,
    /// How many words the match has. A match for a stake needs two
    #[arg(long, default_value = "1", help_heading = "Terms", value_parser = leg_counts())]
    pub legs: Legs,
}

/// Where the word list comes from.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Words {
    /// For hangman, a list with a word on each line. Both players need it [default: English]
    #[arg(long, value_name = "FILE", help_heading = "Terms")]
    pub words: Option<PathBuf>,
}

fn role_names() -> impl TypedValueParser<Value = Role> {
    let setter = PossibleValue::new("setter").help("Hides the word");
    let guesser = PossibleValue::new("guesser").help("Has six lives to find it");
    PossibleValuesParser::new([setter, guesser])
        .map(|name| if name == "setter" { Role::Setter } else { Role::Guesser })
}

fn leg_counts() -> impl TypedValueParser<Value = Legs> {
    let one = PossibleValue::new("1").help("The guesser wins by finding the word");
    let two = PossibleValue::new("2").help("The roles are swapped, and fewer wrong guesses win");
    PossibleValuesParser::new([one, two])
        .map(|count| if count == "1" { Legs::One } else { Legs::Two })
}

/// Reads `daily`, or the date of an earlier daily word.
fn parse_day(text: &str) -> Result<Day> {
    let today = Day::today();
    if text.eq_ignore_ascii_case("daily") {
        return Ok(today);
    }
    let day: Day = text.parse().context("write daily, or a date such as 2027-03-01")?;
    ensure!(day <= today, "that day's word is not out yet: in UTC, today is {today}");
    Ok(day)
}

fn read_list(path: &Path) -> Result<WordList> {
    WordList::parse(&files::read_at_most(path, LARGEST_FILE)?)
}

impl Playable for Hangman {
    const ABOUT: &'static str = hangman::ABOUT;
    const MOST_GAS: u64 = hangman::MOST_GAS;

    type Options = Options;
    type Materials = Words;
    type Bot = FrequencyBot;
    type Lines = HangmanLines;
    type Screen = HangmanScreen;

    fn attachment(materials: &Words) -> Result<Bytes> {
        let Some(path) = &materials.words else { return Ok(hangman::english_attachment()) };
        let list = read_list(path).with_context(|| format!("cannot use {path:?}"))?;
        note(format!("{path:?}: {}", list.report()));
        Ok(list.attachment())
    }

    fn flags_for_stakes(command: clap::Command) -> clap::Command {
        command.mut_arg("legs", |legs| legs.default_value("2"))
    }

    fn flags_for_practice(command: clap::Command) -> clap::Command {
        let help = "Guess the word that is the same for everybody today, or on an earlier date";
        let day = Arg::new("day").value_name("daily|DATE").help(help).value_parser(parse_day);
        command.arg(day.help_heading(None))
    }

    fn challenge(flags: &ArgMatches) -> Result<Option<Challenge<Self>>> {
        let Some(&day) = flags.get_one::<Day>("day") else { return Ok(None) };
        let Options { role, legs } = Options::from_arg_matches(flags)?;
        let Words { words } = Words::from_arg_matches(flags)?;
        ensure!(
            role == Role::Guesser && legs == Legs::One && words.is_none(),
            "the daily word is guessed in one leg, from the English list: leave out --role, --legs and --words"
        );
        Ok(Some(Challenge {
            title: hangman::daily_title(day),
            opening: Choice::Set(hangman::daily_word(day)),
            result: |title, view| hangman::shared_result(title, &view.progress.leg),
        }))
    }

    fn terms(options: &Options, attachment: &Bytes) -> Result<(u8, Bytes)> {
        Ok((hangman::SEATS, hangman::config(options.role, options.legs, attachment)?))
    }

    fn most_turns(_: u8, config: &[u8]) -> Option<u32> {
        Some(hangman::most_turns(config))
    }

    fn describe(config: &[u8]) -> String {
        hangman::describe(config)
    }

    fn commentary(played: &[Played], _: Option<B256>, names: &[String]) -> Result<Vec<String>> {
        hangman::commentary(played, names)
    }
}
