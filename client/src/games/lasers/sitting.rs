//! One run of `fog play lasers`: the open puzzle, its clock, and the saving of each change.

use std::time::{Duration, Instant};

use anyhow::Result;
use fogbound_circuits::lasers::Grid;
use fogbound_games::Day;
use fogbound_games::lasers::{Attempt, Level, Progress, PuzzleName};

use super::saving::ProgressFile;

/// Proves a solution and claims its bounty.
pub type Claim<'a> = &'a dyn Fn(&Level, &Grid) -> Result<Reward>;

/// What a claim came to, in two sentences.
pub struct Reward {
    /// What was won.
    pub bounty: String,
    /// The proof's time and the claim's gas.
    pub costs: String,
}

/// A player's progress while they play.
pub struct Sitting {
    file: Option<ProgressFile>,
    progress: Progress,
    /// Why saving has stopped, if it has.
    trouble: Option<String>,
    /// The open puzzle.
    name: PuzzleName,
    /// The day on which it was opened, so that a daily puzzle which is finished past midnight still counts.
    today: Day,
    /// The moment up to which the attempt's time has been counted.
    counted_until: Instant,
}

impl Sitting {
    /// Starts from a file's progress, at the puzzle where that left off. With no file, nothing is saved.
    pub fn new(file: Option<ProgressFile>) -> Self {
        let mut sitting = Self {
            file: None,
            progress: Progress::default(),
            trouble: None,
            name: PuzzleName::Campaign(1),
            today: Day::today(),
            counted_until: Instant::now(),
        };
        if let Some(file) = file {
            sitting.take(file.read(), file);
        }
        sitting.name = sitting.progress.resume(sitting.today);
        sitting
    }

    /// The progress as it was last read or changed.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The open puzzle.
    pub fn name(&self) -> &PuzzleName {
        &self.name
    }

    /// The puzzle to offer once this one is solved.
    pub fn next(&self) -> PuzzleName {
        self.progress.after(&self.name, Day::today())
    }

    /// Says why nothing is saved, if something should be.
    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    /// Turns to a puzzle, and gives it with the pieces that were left on it.
    pub fn open(&mut self, name: PuzzleName) -> Attempt {
        self.change(|progress| progress.visit(&name));
        let attempt = self.progress.attempt(&name);
        self.name = name;
        self.today = Day::today();
        self.counted_until = Instant::now();
        attempt
    }

    /// Brings the attempt's time up to date after a change, and saves it.
    pub fn keep(&mut self, attempt: &mut Attempt) {
        let seconds = self.counted_until.elapsed().as_secs();
        self.counted_until += Duration::from_secs(seconds);
        attempt.seconds = attempt.seconds.saturating_add(seconds as u32);
        let (name, today) = (self.name.clone(), self.today);
        self.change(|progress| progress.keep(&name, attempt, today));
    }

    /// Tells the figures of a solved attempt that has been kept, and the player's best if that is better.
    pub fn praise(&self, attempt: &Attempt) -> String {
        let figures = attempt.figures();
        let mut praise = format!("Solved: {figures}.");
        if let Some(best) = self.progress.best(&self.name).filter(|&best| best < figures) {
            praise += &format!(" Your best: {best}.");
        }
        let streak = self.progress.summary(self.today).streak;
        if self.name == PuzzleName::Daily(self.today) && streak > 1 {
            praise += &format!(" {streak} days in a row.");
        }
        praise
    }

    fn change(&mut self, change: impl Fn(&mut Progress)) {
        change(&mut self.progress);
        if let Some(file) = self.file.take() {
            self.take(file.update(change), file);
        }
    }

    /// Takes what the file holds. If it has failed, play goes on without it.
    fn take(&mut self, outcome: Result<Progress>, file: ProgressFile) {
        match outcome {
            Ok(progress) => {
                self.progress = progress;
                self.file = Some(file);
            }
            Err(error) => self.trouble = Some(format!("Progress is not saved: {error:#}.")),
        }
    }
}
