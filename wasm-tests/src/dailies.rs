//! What must be the same for everybody, whatever the width of their machine's words.

use anyhow::Result;
use fogbound_games::Day;
use fogbound_games::hangman::daily_word;
use fogbound_games::lasers::{Grade, Level};
use serde_json::{Value, json};

pub fn results() -> Result<Value> {
    let day: Day = "2027-01-04".parse()?;
    let puzzles = [Level::generated(Grade::Easy, u64::MAX), Level::generated(Grade::Medium, 1)];
    Ok(
        json!({"word": daily_word(day).to_string(), "puzzles": puzzles.map(|level| level.to_text())}),
    )
}
