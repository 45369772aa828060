//! `fog share`: prints the command with which a friend follows a match, or sees rooms of it.

use std::any::Any;

use anyhow::{Context, Result};
use clap::Args;
use fogbound_core::Invitation;

use crate::cli::arena_game::{ArenaGame, ArenaGames};
use crate::cli::friendly;
use crate::cli::home::Home;
use crate::cli::tracking::Which;
use crate::terminal::{FOG, note, say};

#[derive(Args)]
#[group(id = "share")]
pub struct Options {
    /// In the hidden world, show this room in which you have stood. Repeat it for more
    #[arg(long, value_name = "X,Y")]
    room: Vec<String>,
    #[command(flatten)]
    which: Which,
}

pub fn run(home: &Home, games: &ArenaGames, options: &Options) -> Result<()> {
    if let Some(entry) = options.which.friendly(home, false)? {
        let (game, mut seat) = friendly::open(home, games, entry)?;
        seat.refresh()?;
        let flags = friendly::consent_flags(seat.invitation());
        return share(&game, (seat.invitation(), &flags), seat.erased_player(), &options.room);
    }
    let (account, tracker) = options.which.find(home)?;
    let invitation = &tracker.entry.invitation;
    let game = games.find(home, &invitation.game)?;
    let mut driver = game.driver(&account, invitation)?;
    account.node.persist(async || driver.refresh().await)?;
    share(&game, (invitation, ""), driver.erased_player(), &options.room)
}

/// Prints the command for what the game's `player` knows. A spectator needs the `flags` too.
fn share(
    game: &ArenaGame,
    (invitation, flags): (&Invitation, &str),
    player: Option<&dyn Any>,
    rooms: &[String],
) -> Result<()> {
    let command = format!("{FOG} watch {invitation}{flags}");
    if !rooms.is_empty() {
        let show = game.rooms(&invitation.game)?.show;
        let rooms = show(player.context("the match has not started")?, rooms)?;
        note("Whoever has this sees these rooms, and when you stood in them. So can a rival.");
        return say(format!("{command} --rooms {rooms}"));
    }
    let Some(key) = player.and_then(game.commentary.match_key) else {
        note("This match has no key so far, so a spectator needs only its invitation.");
        return say(command);
    };
    note(
        "Whoever has this sees what both players see of each other, and none of your own secrets.",
    );
    say(format!("{command} --key {key:x}"))
}
