//! `fog lasers prove` and `verify`: a line of text which shows anybody that a puzzle has been solved.

use anyhow::{Context, Result};
use clap::Args;
use fogbound_games::lasers::{Notary, Solved};
use verifier_gen::progress::with_bar;

use super::link::Link;
use super::puzzles::{PUZZLE_HELP, find};
use super::solving::SolvingOptions;
use crate::cli::{FOG, note, say};

#[derive(Args)]
pub struct ProveOptions {
    #[arg(help = PUZZLE_HELP)]
    puzzle: String,
    /// Bind this name into the proof, so that nobody can pass it off as theirs
    #[arg(long, default_value = "", hide_default_value = true)]
    name: String,
    #[command(flatten)]
    solving: SolvingOptions,
}

#[derive(Args)]
pub struct VerifyOptions {
    #[arg(help = PUZZLE_HELP)]
    puzzle: String,
    /// The line that `prove` printed, or the page's link to a proof. Such a link can also stand alone, as PUZZLE
    #[arg(value_name = "TEXT")]
    pieces: Vec<String>,
}

impl VerifyOptions {
    /// The proof's text, which was given by itself or in a link.
    fn proof(&self) -> Result<String> {
        let text = self.pieces.concat();
        let in_link = match Link::read(&text) {
            Some(link) => link.proof,
            None if text.is_empty() => Link::read(&self.puzzle).and_then(|link| link.proof),
            None => return Ok(text),
        };
        let advice =
            "there is no proof to check: add the line that `prove` printed, or a link to a proof";
        Ok(in_link.context(advice)?.to_owned())
    }
}

pub fn prove(options: &ProveOptions) -> Result<()> {
    // A name that will not do is refused before anybody plays.
    Notary::check_name(&options.name)?;
    let level = find(&options.puzzle)?.level();
    let solution = options.solving.solve(&level)?;
    note("Proving your solution, which takes a few seconds…");
    let notary = Notary::default();
    let solved =
        with_bar("proof", |report| notary.prove(&level.puzzle, &solution, &options.name, report))?;
    note(format!(
        "Anybody can check this line with `{FOG} lasers verify PUZZLE TEXT`. It hides your solution."
    ));
    say(solved)
}

pub fn verify(options: &VerifyOptions) -> Result<()> {
    let solved: Solved = options.proof()?.parse()?;
    let level = find(&options.puzzle)?.level();
    Notary::default().verify(&level.puzzle, &solved)?;
    let who = match &solved.name[..] {
        "" => "somebody who gave no name".to_owned(),
        name => format!("{name:?}"),
    };
    say(format!("The proof holds: {:?} was solved by {who}.", level.title))
}
