//! The lines that `fog matches` has for friendly matches.

use std::time::Duration;

use anyhow::Result;
use fogbound_core::session::SeatStatus;
use fogbound_core::{Entry, clock};
use futures_util::{StreamExt, stream};
use pollster::FutureExt;
use serde_json::{Value, json};

use crate::cli::arena_game::ArenaGames;
use crate::cli::friendly;
use crate::cli::home::Home;
use crate::words::explain;
use crate::words::report::{self, short_id};

/// How long a match's relays get to say what has happened since it was last played.
const GLANCE: Duration = Duration::from_secs(3);
/// How many matches are looked into at once.
const GLANCES_AT_ONCE: usize = 8;

/// One seat of a friendly match.
pub struct FriendlyRow {
    entry: Entry,
    /// How it stands, or why that is not known.
    status: Result<SeatStatus, String>,
}

/// The player's open friendly matches, or `all` of them.
pub fn rows(home: &Home, games: &ArenaGames, all: bool) -> Result<Vec<FriendlyRow>> {
    let mut entries = home.journal()?.friendly_entries()?;
    entries.retain(|entry| all || !entry.closed);
    let status = async |entry: &Entry| -> Result<SeatStatus> {
        let (_, mut seat) = friendly::open(home, games, entry.clone())?;
        seat.catch_up(GLANCE).await?;
        Ok(seat.status())
    };
    let row = async |entry: Entry| {
        let status = status(&entry).await.map_err(|error| explain(&error));
        FriendlyRow { entry, status }
    };
    Ok(stream::iter(entries).map(row).buffered(GLANCES_AT_ONCE).collect().block_on())
}

impl FriendlyRow {
    pub fn to_line(&self) -> String {
        let invitation = &self.entry.invitation;
        let (id, game) = (short_id(invitation.terms.id()), invitation.game.escape_debug());
        format!("{id}  {game}  friendly  {}", self.status_text())
    }

    pub fn to_json(&self) -> Value {
        let Entry { invitation, player, .. } = &self.entry;
        let seconds_left = match self.status {
            Ok(SeatStatus::YourTurn { seconds_left } | SeatStatus::TheirTurn { seconds_left }) => {
                Some(seconds_left)
            }
            _ => None,
        };
        json!({
            "earlier_release": false,
            "friendly": true,
            "gas_budget": null,
            "gas_spent": null,
            "match": invitation.terms.id(),
            "game": invitation.game,
            "player": player,
            "stake": "0",
            "status": self.status_text(),
            "under_way": seconds_left.is_some(),
            "owes_move": matches!(self.status, Ok(SeatStatus::YourTurn { .. })),
            "deadline": seconds_left.map(|left| clock::system().now().as_secs() + left),
            "in_channel": seconds_left.is_some(),
            "paid": "0",
            "unpaid": "0",
            "invitation": invitation.to_string(),
        })
    }

    fn status_text(&self) -> String {
        self.status.clone().map_or_else(|reason| reason, report::friendly_status)
    }
}
