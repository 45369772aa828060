//! What a player has solved, and where they left off. A front end stores it as JSON, in a file or a
//! browser.
//!
//! Each change touches one puzzle. So two front ends lose nothing if each reads the store, makes its
//! change and writes it back under a lock.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::successors;

use fogbound_core::text::printable;
use fogbound_core::units::counted;
use serde::{Deserialize, Serialize};

use super::attempt::{Attempt, Figures};
use super::grade::Grade;
use super::level::Level;
use super::name::PuzzleName;
use super::notation;
use crate::day::Day;

const FORMAT_VERSION: u64 = 1;

/// One player's progress. Puzzles go by their [`PuzzleName`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    format: u64,
    /// The puzzle that was last opened or changed, or the next if that solved it.
    current: Option<String>,
    solved: BTreeMap<String, Solve>,
    unfinished: BTreeMap<String, Unfinished>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Solve {
    first_on: Day,
    best: Figures,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Unfinished {
    /// The player's pieces, such as `mirror C3 ne, red filter D1`.
    pieces: String,
    moves: usize,
    seconds: u32,
}

/// Why stored progress cannot be read. Such a store must be left as it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum ProgressError {
    #[error("it is in format {0}, which needs a newer release")]
    NewerFormat(u64),
    #[error("it is damaged: {0}")]
    Damaged(String),
}

/// A puzzle in the list of those on offer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Listed {
    /// What opens it.
    #[serde(serialize_with = "as_text")]
    pub name: PuzzleName,
    /// Its title.
    pub title: String,
    /// The player's best solution, if there is one.
    pub best: Option<Figures>,
    /// Whether the player has left pieces on it.
    pub is_started: bool,
}

/// A player's progress in a few numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Summary {
    /// How many of the game's own puzzles are solved.
    pub campaign_solved: usize,
    /// How many puzzles the game has of its own.
    pub campaign: usize,
    /// How many daily puzzles are solved.
    pub dailies: usize,
    /// For how many days in a row, up to today or yesterday, the puzzle was solved on its day.
    pub streak: usize,
    /// How many other puzzles are solved.
    pub others: usize,
}

impl Default for Progress {
    fn default() -> Self {
        let (solved, unfinished) = Default::default();
        Self { format: FORMAT_VERSION, current: None, solved, unfinished }
    }
}

impl Progress {
    /// Reads what [`Self::to_json`] wrote.
    pub fn from_json(json: &[u8]) -> Result<Self, ProgressError> {
        #[derive(Deserialize)]
        struct Header {
            format: u64,
        }
        let damaged =
            |error: serde_json::Error| ProgressError::Damaged(printable(&error.to_string()));
        let json = encoding_rs::UTF_8.decode(json).0;
        match serde_json::from_str::<Header>(&json).map_err(damaged)?.format {
            FORMAT_VERSION => serde_json::from_str(&json).map_err(damaged),
            0 => Err(ProgressError::Damaged("there is no format 0".to_owned())),
            newer => Err(ProgressError::NewerFormat(newer)),
        }
    }

    /// Writes it for storing.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("its keys are strings") + "\n"
    }

    /// Notes that the player has turned to a puzzle.
    pub fn visit(&mut self, name: &PuzzleName) {
        self.current = Some(name.to_string());
    }

    /// Keeps an attempt as it stands: its figures if it is solved, and otherwise its pieces.
    pub fn keep(&mut self, name: &PuzzleName, attempt: &Attempt, today: Day) {
        let key = name.to_string();
        let figures = attempt.figures();
        self.unfinished.remove(&key);
        if attempt.solution().is_some() {
            let solve = self.solved.entry(key).or_insert(Solve { first_on: today, best: figures });
            solve.best = solve.best.min(figures);
            self.visit(&self.after(name, today));
            return;
        }
        self.visit(name);
        if figures.pieces > 0 {
            let pieces = notation::placements(&attempt.level.puzzle, attempt.grid());
            let Figures { moves, seconds, .. } = figures;
            self.unfinished.insert(key, Unfinished { pieces, moves, seconds });
        }
    }

    /// Opens a puzzle, with the pieces that the player left on it.
    pub fn attempt(&self, name: &PuzzleName) -> Attempt {
        self.attempt_at(name, name.level())
    }

    /// Opens a puzzle that has been generated already, with the pieces that the player left on it.
    pub fn attempt_at(&self, name: &PuzzleName, level: Level) -> Attempt {
        match self.unfinished.get(&name.to_string()) {
            Some(left) => Attempt::resume(level, &left.pieces, left.moves, left.seconds),
            None => Attempt::new(level),
        }
    }

    /// The player's best solution of a puzzle, if there is one.
    pub fn best(&self, name: &PuzzleName) -> Option<Figures> {
        self.solved.get(&name.to_string()).map(|solve| solve.best)
    }

    /// The puzzle at which the player left off, or else the first that waits.
    pub fn resume(&self, today: Day) -> PuzzleName {
        let current = self.current.as_deref().and_then(|name| PuzzleName::read(name, today).ok());
        let is_open = |name: &PuzzleName| match name {
            _ if self.is_started(name) => true,
            PuzzleName::Daily(day) if *day != today => false,
            _ => self.best(name).is_none(),
        };
        current.filter(is_open).unwrap_or_else(|| self.first_waiting(today))
    }

    /// The puzzle to offer after this one: the next unsolved one of its series, or else the first that
    /// waits.
    pub fn after(&self, name: &PuzzleName, today: Day) -> PuzzleName {
        let mut later = successors(name.following(today), |name| name.following(today));
        later.find(|name| self.best(name).is_none()).unwrap_or_else(|| self.first_waiting(today))
    }

    /// The unsolved puzzle of this grade that has the lowest seed from 1.
    pub fn first_unsolved(&self, grade: Grade) -> PuzzleName {
        let mut names = (1..).map(|seed| PuzzleName::Generated(grade, seed));
        names.find(|name| self.best(name).is_none()).expect("the seeds outnumber the solutions")
    }

    /// Lists the game's own puzzles, today's, and the next of each grade.
    pub fn list(&self, today: Day) -> Vec<Listed> {
        let graded = Grade::ALL.map(|grade| self.first_unsolved(grade));
        let listed = |name: PuzzleName| Listed {
            title: name.title(),
            best: self.best(&name),
            is_started: self.is_started(&name),
            name,
        };
        campaign().chain([PuzzleName::Daily(today)]).chain(graded).map(listed).collect()
    }

    /// Counts what is solved.
    pub fn summary(&self, today: Day) -> Summary {
        let was_on_time = |day: &Day| {
            self.solved.get(&day.to_string()).is_some_and(|solve| solve.first_on == *day)
        };
        let last = Some(today).filter(was_on_time).or(today.previous());
        let streak = successors(last, |day| day.previous()).take_while(was_on_time).count();
        let campaign_solved = campaign().filter(|name| self.best(name).is_some()).count();
        let dailies = self.solved.keys().filter(|name| name.parse::<Day>().is_ok()).count();
        let others = self.solved.len() - campaign_solved - dailies;
        Summary { campaign_solved, campaign: Level::CAMPAIGN, dailies, streak, others }
    }

    fn is_started(&self, name: &PuzzleName) -> bool {
        self.unfinished.contains_key(&name.to_string())
    }

    /// The first unsolved puzzle of the campaign, then today's, and then a hard one.
    fn first_waiting(&self, today: Day) -> PuzzleName {
        let mut names = campaign().chain([PuzzleName::Daily(today)]);
        let waiting = names.find(|name| self.best(name).is_none());
        waiting.unwrap_or_else(|| self.first_unsolved(Grade::Hard))
    }
}

fn campaign() -> impl Iterator<Item = PuzzleName> {
    (1..=Level::CAMPAIGN).map(PuzzleName::Campaign)
}

fn as_text<S: serde::Serializer>(name: &PuzzleName, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(name)
}

impl fmt::Display for Listed {
    /// Writes a row of a table: a mark, the name, the title and the player's standing.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = if self.best.is_some() { '✓' } else { ' ' };
        let name = match &self.name {
            PuzzleName::Daily(_) => "daily".to_owned(),
            name => name.to_string(),
        };
        let standing = match self.best {
            Some(best) => format!("solved: {best}"),
            None if self.is_started => "started".to_owned(),
            None => String::new(),
        };
        out.write_str(format!("{mark} {name:10} {:27} {standing}", self.title).trim_end())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} of {} puzzles solved", self.campaign_solved, self.campaign)?;
        if self.dailies > 0 {
            write!(out, ", {}", counted(self.dailies, "daily puzzle"))?;
        }
        if self.streak > 0 {
            write!(out, " ({} in a row)", counted(self.streak, "day"))?;
        }
        if self.others > 0 {
            write!(out, ", {}", counted(self.others, "other"))?;
        }
        Ok(())
    }
}
