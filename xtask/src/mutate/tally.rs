//! Tries mutants, and counts those that the tests catch.

use std::process::Command;

use anyhow::{Result, ensure};

use super::testing::first_failure;

/// The outcome of the mutants that have been tried so far.
pub struct Tally<'a> {
    /// The starts of the names of the mutants to try. With none, all are tried.
    only: &'a [String],
    tried: usize,
    /// How many of those tried are listed as redundant.
    excused: usize,
    /// A line for each mutant with which the tests did not do as expected.
    wrong: Vec<String>,
}

impl<'a> Tally<'a> {
    pub fn new(only: &'a [String]) -> Self {
        Self { only, tried: 0, excused: 0, wrong: Vec::new() }
    }

    /// Prints the totals. It fails if no mutant was tried, or if one needs a look.
    pub fn finish(self) -> Result<()> {
        let Self { tried, excused, wrong, .. } = self;
        ensure!(tried > 0, "no mutant has such a name");
        ensure!(wrong.is_empty(), "of {tried} mutants, these need a look:\n{}", wrong.join("\n"));
        println!("Tests caught {} of {tried} mutants. {excused} change nothing.", tried - excused);
        Ok(())
    }

    /// Whether to try the mutant with this name, or any whose name starts so.
    pub fn wants(&self, name: &str) -> bool {
        let fits = |start: &String| name.starts_with(start) || start.starts_with(name);
        self.only.is_empty() || self.only.iter().any(fits)
    }

    /// Runs the tests on the original, and then on each wanted mutant.
    ///
    /// `tests` sets up the tests of one circuit or contract, for a mutant or for the original.
    /// `redundant` names the mutants that no input can tell from the original, each with the reason.
    pub fn try_all<M>(
        &mut self,
        mut mutants: Vec<(String, M)>,
        redundant: &[(&str, &str)],
        mut tests: impl FnMut(Option<&M>) -> Result<Command>,
    ) -> Result<()> {
        mutants.retain(|(name, _)| self.wants(name));
        if !mutants.is_empty() {
            let failure = first_failure(tests(None)?)?;
            ensure!(failure.is_none(), "{} fails without a mutation", failure.unwrap_or_default());
        }
        for (name, mutant) in &mutants {
            let excuse = redundant.iter().find(|(known, _)| known == name);
            self.tried += 1;
            self.excused += usize::from(excuse.is_some());
            let (is_right, verdict) = match (first_failure(tests(Some(mutant))?)?, excuse) {
                (Some(test), None) => (true, format!("caught by {test}")),
                (None, Some((_, reason))) => (true, format!("changes nothing, since {reason}")),
                (Some(test), Some(_)) => (false, format!("LISTED AS REDUNDANT, but fails {test}")),
                (None, None) => (false, "SURVIVES".to_owned()),
            };
            println!("{name}: {verdict}");
            if !is_right {
                self.wrong.push(format!("{name}: {verdict}"));
            }
        }
        Ok(())
    }
}
