//! `fog share`: prints the command with which a friend follows a match, or sees rooms of it.

use anyhow::Result;
use clap::Args;

use crate::cli::arena_game::ArenaGames;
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
    let (account, tracker) = options.which.find(home)?;
    let invitation = &tracker.entry.invitation;
    let game = games.find(home, &invitation.game)?;
    let mut driver = game.driver(&account, invitation)?;
    account.node.persist(async || driver.refresh().await)?;
    if !options.room.is_empty() {
        let rooms = (game.rooms(&invitation.game)?.show)(&driver, &options.room)?;
        note("Whoever has this sees these rooms, and when you stood in them. So can a rival.");
        return say(format!("{FOG} watch {invitation} --rooms {rooms}"));
    }
    let Some(key) = (game.match_key)(&driver) else {
        note("This match has no key so far, so a spectator needs only its invitation.");
        return say(format!("{FOG} watch {invitation}"));
    };
    note(
        "Whoever has this sees what both players see of each other, and none of your own secrets.",
    );
    say(format!("{FOG} watch {invitation} --key {key:x}"))
}
