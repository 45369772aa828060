//! `fog play` and `fog demo`: a match for play money, with all its seats in this process.

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::{ArgMatches, Args, FromArgMatches};
use fogbound_core::game::Level;
use fogbound_core::session::{Choice, Control, Rematch};

use crate::cli::attend::{FrontEndOptions, Interface};
use crate::cli::ground::{Ground, PracticeOptions};
use crate::cli::home::Home;
use crate::cli::terms::GameTerms;
use crate::game::{Challenge, Playable};
use crate::seat::{self, RemoteSession};
use crate::terminal::{note, say};

#[derive(Args)]
pub struct PlayOptions {
    #[command(flatten)]
    front_end: FrontEndOptions,
    #[command(flatten)]
    common: PracticeOptions,
}

#[derive(Args)]
pub struct DemoOptions {
    /// Print one JSON object on standard output, and the game on standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    common: PracticeOptions,
}

pub fn play<G: Playable>(home: &Home, flags: &ArgMatches) -> Result<()> {
    let PlayOptions { front_end, common } = PlayOptions::from_arg_matches(flags)?;
    let mut challenge = G::challenge(flags)?;
    let mut ground = Ground::open::<G>(home, &common, GameTerms::read::<G>(flags)?)?;
    let is_person = !front_end.json && io::stdin().is_terminal();
    let mut seat = 0;
    loop {
        let mut bots = common.bots(Level::Normal, is_person);
        let shared = challenge.take().map(|Challenge { title, opening, result }| {
            bots.opening = Some(Choice::of::<G>(opening));
            (title, result)
        });
        let session = ground.start::<G>(seat, Control::Person)?;
        let mut session = RemoteSession::start(session.with_bots(bots));
        session.title = shared.as_ref().map(|(title, _)| title.clone());
        session.on_result = (!front_end.json).then(|| home.scorer());
        Interface::of::<G>().play(&mut session, &front_end, false)?;

        let now = &session.now;
        if let Some(((title, result), view)) =
            shared.zip(now.view.as_ref()).filter(|_| now.is_finished)
        {
            let text = format!("\n{}", result(&title, view.of::<G>()));
            if front_end.json { note(text) } else { say(text)? }
        }
        let Some(Rematch::Practice(next)) = session.close()? else { return Ok(()) };
        seat = next;
    }
}

pub fn demo<G: Playable>(home: &Home, flags: &ArgMatches) -> Result<()> {
    let DemoOptions { json, common } = DemoOptions::from_arg_matches(flags)?;
    let mut ground = Ground::open::<G>(home, &common, GameTerms::read::<G>(flags)?)?;
    let bots = common.bots(Level::Hard, !json && io::stdout().is_terminal());
    seat::demo::run::<G>(ground.start::<G>(0, Control::Bot)?.with_bots(bots), json)
}
