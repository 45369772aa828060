//! `fog stats`: the player's wins and losses in each game.

use anyhow::Result;
use clap::Args;
use fogbound_core::session::{Score, Setting, scores};
use fogbound_core::text::printable;
use fogbound_core::units::counted;
use serde_json::{Value, json};

use crate::cli::home::Home;
use crate::terminal::{FOG, note, say};

/// Gives a line about the player's progress in a game that has no matches.
pub type Record = fn(&Home) -> Result<String>;

#[derive(Args)]
#[group(id = "stats")]
pub struct Options {
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, records: &[(&str, Record)], options: &Options) -> Result<()> {
    let results = home.results()?.read()?;
    if results.unreadable > 0 {
        let lines = counted(results.unreadable, "line");
        note(format!("Warning: left out {lines} of the record, damaged or from a later release."));
    }
    let scores = scores(results.known);
    if options.json {
        let row = |((game, setting), score): (&(String, Setting), &Score)| {
            let mut row = json!(score);
            row["game"] = json!(game);
            row["against"] = json!(against(*setting));
            row
        };
        return say(scores.iter().map(row).collect::<Value>());
    }
    if scores.is_empty() {
        say(format!("You have finished no match yet. Start one with `{FOG} play GAME`."))?;
    } else {
        say(format!("{:17}{:13}  Won  Drew  Lost  Streak  Best", "Game", "Against"))?;
    }
    for ((game, setting), Score { won, drew, lost, streak, best_streak }) in &scores {
        let (game, against) = (printable(game), against(*setting));
        say(format!("{game:16} {against:13}{won:5}{drew:6}{lost:6}{streak:8}{best_streak:6}"))?;
    }
    records.iter().try_for_each(|(game, record)| say(format!("\n{game}: {}", record(home)?)))
}

fn against(setting: Setting) -> String {
    match setting {
        Setting::Practice(level) => format!("{} bots", level.name()),
        Setting::Friendly => "friends".to_owned(),
        Setting::Stakes => "stakes".to_owned(),
    }
}
