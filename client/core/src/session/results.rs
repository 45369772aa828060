//! A player's record of wins and losses. A front end stores the results, and this counts them.

use std::collections::{BTreeMap, BTreeSet};

use alloy::primitives::B256;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::seat_status::SeatStatus;
use super::snapshot::Snapshot;
use crate::game::Level;
use crate::invitation::Invitation;

/// How one match ended for one player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameResult {
    /// The game's name.
    pub game: String,
    /// Against whom it was played.
    pub setting: Setting,
    /// The match's id.
    pub id: B256,
    /// The player's seat.
    pub seat: u8,
    /// How it ended.
    pub outcome: Outcome,
}

/// Against whom a match was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    /// It was played against bots of this level.
    Practice(Level),
    /// It was played against people, for nothing.
    Friendly,
    /// It was played against people, for a stake.
    Stakes,
}

/// How a match ended for a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The player alone won.
    Won,
    /// The player shared the win.
    Drew,
    /// The player lost, resigned or ran out of time.
    Lost,
}

impl Outcome {
    fn of(status: SeatStatus) -> Option<Self> {
        match status {
            SeatStatus::Won { .. } => Some(Self::Won),
            SeatStatus::Drew { .. } => Some(Self::Drew),
            SeatStatus::Lost { .. } | SeatStatus::LostOnTime { .. } | SeatStatus::Out => {
                Some(Self::Lost)
            }
            _ => None,
        }
    }
}

impl GameResult {
    /// The result of `seat` in a match against people, if it has this status because it is decided.
    pub fn of_match(invitation: &Invitation, seat: u8, status: SeatStatus) -> Option<Self> {
        let setting = if invitation.is_friendly() { Setting::Friendly } else { Setting::Stakes };
        let (game, id) = (invitation.game.clone(), invitation.terms.id());
        Some(Self { game, setting, id, seat, outcome: Outcome::of(status)? })
    }
}

impl Snapshot {
    /// The player's result, once there is one. A practice match that they left before moving has none, and
    /// neither has a friendly match in which nobody else moved.
    pub fn result(&self) -> Option<GameResult> {
        let seat = self.seat.filter(|_| self.is_finished || self.is_out)?;
        let setting = match self.level {
            Some(_) if self.moves.iter().all(|made| made.seat != seat) => return None,
            Some(level) => Setting::Practice(level),
            None if self.is_friendly && self.moves.iter().all(|made| made.seat == seat) => {
                return None;
            }
            None if self.is_friendly => Setting::Friendly,
            None => Setting::Stakes,
        };
        let outcome = if self.is_out { Outcome::Lost } else { Outcome::of(self.status?)? };
        Some(GameResult { game: self.game.clone(), setting, id: self.id, seat, outcome })
    }
}

/// A player's results in one game and setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Score {
    /// The matches that were won.
    pub won: usize,
    /// The matches that were drawn.
    pub drew: usize,
    /// The matches that were lost.
    pub lost: usize,
    /// The wins since the last match that was not one.
    pub streak: usize,
    /// The most wins in a row.
    pub best_streak: usize,
}

/// Counts results, oldest first, by game and setting. One that is listed twice counts once.
pub fn scores(results: impl IntoIterator<Item = GameResult>) -> BTreeMap<(String, Setting), Score> {
    let mut counted = BTreeSet::new();
    let mut scores: BTreeMap<_, Score> = BTreeMap::new();
    for GameResult { game, setting, id, seat, outcome } in results {
        if !counted.insert((id, seat)) {
            continue;
        }
        let score = scores.entry((game, setting)).or_default();
        match outcome {
            Outcome::Won => score.won += 1,
            Outcome::Drew => score.drew += 1,
            Outcome::Lost => score.lost += 1,
        }
        score.streak = if outcome == Outcome::Won { score.streak + 1 } else { 0 };
        score.best_streak = score.best_streak.max(score.streak);
    }
    scores
}
