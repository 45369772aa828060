//! A visitor's progress. The page stores it as the terminal does, and hands it in with each question.

use std::time::Duration;

use anyhow::Result;
use fogbound_core::units::clock_face;
use fogbound_games::Day;
use fogbound_games::lasers::{Figures, Grade, Level, Progress, PuzzleName};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::play::{LaserAttempt, LaserPlay};

/// A puzzle on offer.
#[derive(Serialize, JsonSchema)]
pub struct LaserEntry {
    /// What opens it, such as "12", "2027-03-01", "hard-7" or its text.
    name: String,
    title: String,
    series: LaserSeries,
    /// The grade, if the puzzle comes from a seed.
    grade: Option<&'static str>,
    /// The visitor's best solution, such as "3 pieces, 7 moves, 0:42".
    best: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum LaserSeries {
    Campaign,
    Daily,
    Generated,
    Custom,
}

#[derive(Deserialize, JsonSchema)]
pub struct LaserWish {
    progress: Option<String>,
    /// A puzzle's name, a grade for the next puzzle of that grade, or nothing for the campaign's next.
    name: String,
}

/// A puzzle with its neighbours in its series.
#[derive(Serialize, JsonSchema)]
pub struct LaserFound {
    entry: LaserEntry,
    previous: Option<String>,
    following: Option<String>,
    /// The number of puzzles in the campaign.
    campaign: usize,
    /// The date in UTC.
    today: String,
}

#[derive(Serialize, JsonSchema)]
pub struct LaserList {
    /// The campaign, today's puzzle and the next of each grade.
    entries: Vec<LaserEntry>,
    /// The names of those on which the visitor has left pieces.
    started: Vec<String>,
    /// What the visitor has solved, in a phrase.
    summary: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct LaserVisit {
    progress: Option<String>,
    name: String,
    /// The puzzle's text.
    puzzle: String,
}

#[derive(Serialize, JsonSchema)]
pub struct LaserResumed {
    progress: String,
    play: LaserPlay,
}

#[derive(Deserialize, JsonSchema)]
pub struct LaserKeeping {
    progress: Option<String>,
    name: String,
    attempt: LaserAttempt,
    /// The day on which the puzzle was opened, so that a daily one still counts if it ends past midnight.
    opened_on: String,
}

/// The progress with an attempt in it, and what that attempt has come to.
#[derive(Serialize, JsonSchema)]
pub struct LaserKept {
    progress: String,
    pieces: usize,
    moves: usize,
    /// The time spent, such as "0:42".
    time: String,
    /// The visitor's best solution, if it is better than this one.
    better: Option<String>,
    /// The days in a row on which the daily puzzle was solved, if this is the daily puzzle.
    streak: Option<usize>,
    /// The puzzle to offer once this one is solved.
    next: LaserEntry,
}

/// Says why stored progress cannot be read, if it cannot.
pub fn check(stored: Option<String>) -> Result<Option<String>> {
    Ok(read(stored).err().map(|error| error.to_string()))
}

pub fn find(wish: LaserWish) -> Result<LaserFound> {
    let progress = read(wish.progress)?;
    let today = Day::today();
    let name = match Grade::named(&wish.name) {
        Some(grade) => progress.first_unsolved(grade),
        None if wish.name.is_empty() => in_campaign(&progress, today),
        None => as_built_in(PuzzleName::read(&wish.name, today)?),
    };
    Ok(LaserFound {
        entry: entry(&name, &progress),
        previous: name.previous().map(|name| name.to_string()),
        following: name.following(today).map(|name| name.to_string()),
        campaign: Level::CAMPAIGN,
        today: today.to_string(),
    })
}

pub fn list(stored: Option<String>) -> Result<LaserList> {
    let progress = read(stored)?;
    let today = Day::today();
    let listed = progress.list(today);
    Ok(LaserList {
        entries: listed.iter().map(|it| entry(&it.name, &progress)).collect(),
        started: listed.iter().filter(|it| it.is_started).map(|it| it.name.to_string()).collect(),
        summary: progress.summary(today).to_string(),
    })
}

/// Turns to a puzzle, and gives it with the pieces that were left on it.
pub fn resume(visit: LaserVisit) -> Result<LaserResumed> {
    let mut progress = read(visit.progress)?;
    let name = PuzzleName::read(&visit.name, Day::today())?;
    progress.visit(&name);
    let attempt = progress.attempt_at(&name, Level::from_text(&visit.puzzle)?);
    Ok(LaserResumed { progress: progress.to_json(), play: LaserPlay::of(&attempt) })
}

pub fn keep(keeping: LaserKeeping) -> Result<LaserKept> {
    let mut progress = read(keeping.progress)?;
    let day: Day = keeping.opened_on.parse()?;
    let name = PuzzleName::read(&keeping.name, day)?;
    let attempt = keeping.attempt.read()?;
    progress.keep(&name, &attempt, day);
    let figures @ Figures { pieces, moves, seconds } = attempt.figures();
    Ok(LaserKept {
        progress: progress.to_json(),
        pieces,
        moves,
        time: clock_face(Duration::from_secs(seconds.into())),
        better: progress.best(&name).filter(|&best| best < figures).map(|best| best.to_string()),
        streak: (name == PuzzleName::Daily(day)).then(|| progress.summary(day).streak),
        next: entry(&progress.after(&name, Day::today()), &progress),
    })
}

fn read(stored: Option<String>) -> Result<Progress> {
    let progress = stored.map(|json| Progress::from_json(json.as_bytes())).transpose()?;
    Ok(progress.unwrap_or_default())
}

/// The puzzle of the campaign at which the visitor left off, or else the first of any kind that waits.
fn in_campaign(progress: &Progress, today: Day) -> PuzzleName {
    match progress.resume(today) {
        name @ PuzzleName::Campaign(_) => name,
        _ => progress.after(&PuzzleName::Campaign(Level::CAMPAIGN), today),
    }
}

/// Names a shared puzzle by its number if it is one of the campaign, so that solving it counts there.
fn as_built_in(name: PuzzleName) -> PuzzleName {
    let PuzzleName::Custom(level) = &name else { return name };
    let is_same = |known: &Level| known.puzzle == level.puzzle && known.title == level.title;
    Level::built_in().iter().position(is_same).map_or(name, |at| PuzzleName::Campaign(at + 1))
}

fn entry(name: &PuzzleName, progress: &Progress) -> LaserEntry {
    let (series, grade) = match name {
        PuzzleName::Campaign(_) => (LaserSeries::Campaign, None),
        PuzzleName::Daily(_) => (LaserSeries::Daily, None),
        PuzzleName::Generated(grade, _) => (LaserSeries::Generated, Some(grade.name())),
        PuzzleName::Custom(_) => (LaserSeries::Custom, None),
    };
    let best = progress.best(name).map(|best| best.to_string());
    LaserEntry { name: name.to_string(), title: name.title(), series, grade, best }
}
