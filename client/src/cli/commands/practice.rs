//! `fog play` and `fog demo`: a match for play money, with all its seats in this process.

use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::Result;
use clap::{ArgMatches, Args, FromArgMatches};
use fogbound_core::friendly::{FriendlyGame, practice};
use fogbound_core::game::Blueprint;
use fogbound_core::session::{Control, Session};
use fogbound_core::staking::{Proposal, USUAL_STAKE};
use fogbound_core::{ChannelTerms, Journal, clock};
use fogbound_net::{Nostr, with_mixer};
use fogbound_relay::Server;
use pollster::FutureExt;
use verifier_gen::progress::with_bar;

use crate::cli::attend::{FrontEndOptions, Interface};
use crate::cli::friendly::FriendlyOptions;
use crate::cli::home::Home;
use crate::cli::sandbox::open_sandbox;
use crate::cli::terms::{GameTerms, TermOptions};
use crate::game::Playable;
use crate::seat::{self, RemoteSession};

#[derive(Args)]
pub struct PlayOptions {
    #[command(flatten)]
    front_end: FrontEndOptions,
    #[command(flatten)]
    common: CommonOptions,
}

#[derive(Args)]
pub struct DemoOptions {
    /// Print one JSON object on standard output, and the game on standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    common: CommonOptions,
}

#[derive(Args)]
struct CommonOptions {
    /// Fix the bots' choices. Salts and keys are always fresh
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Deploy to a local anvil and use its accounts, instead of the embedded chain
    #[arg(long, value_name = "URL", conflicts_with = "friendly")]
    rpc_url: Option<String>,
    /// Play in a channel, over a relay that is started on loopback
    #[arg(long, conflicts_with = "friendly")]
    channel: bool,
    #[command(flatten)]
    terms: TermOptions,
    #[command(flatten)]
    friendly: FriendlyOptions,
}

pub fn play<G: Playable>(home: &Home, flags: &ArgMatches) -> Result<()> {
    let options = PlayOptions::from_arg_matches(flags)?;
    let (session, _relay) =
        start::<G>(home, &options.common, GameTerms::read::<G>(flags)?, Control::Person)?;
    Interface::of::<G>().play(&mut RemoteSession::start(session), &options.front_end, false)
}

pub fn demo<G: Playable>(home: &Home, flags: &ArgMatches) -> Result<()> {
    let options = DemoOptions::from_arg_matches(flags)?;
    let (session, _relay) =
        start::<G>(home, &options.common, GameTerms::read::<G>(flags)?, Control::Bot)?;
    seat::demo::run::<G>(session, options.json)
}

/// Deploys the contracts, and fills the seats of a match. It also gives the match's relay, if it has one,
/// which must be kept for as long as the match runs.
fn start<G: Playable>(
    home: &Home,
    options: &CommonOptions,
    terms: GameTerms,
    control: Control,
) -> Result<(Session, Option<Server>)> {
    if options.friendly.friendly {
        let (game, terms) =
            (FriendlyGame::of::<G>(), options.friendly.terms(&options.terms, terms));
        let seats = with_bar("keys", |report| practice(game, &terms, clock::system(), report))?;
        // A demo shows each proof's time, which should not include setting up its prover.
        seats[0].preparation()();
        return Ok((
            Session::friendly_practice(seats, G::presenter(), control, options.seed),
            None,
        ));
    }
    let GameTerms { seats, config, attachment } = terms;
    let sandbox = open_sandbox(home, &Blueprint::of::<G>(), options.rpc_url.as_deref(), seats)?;
    let (journal, chain) = match options.rpc_url {
        Some(_) => (home.journal()?, "the local anvil"),
        None => (Arc::new(Journal::in_memory()?), "the embedded chain"),
    };

    let mut stakes = options.terms.stakes_or(USUAL_STAKE);
    let mut relay = None;
    if options.channel {
        let server =
            relay.insert(Server::start((Ipv4Addr::LOCALHOST, 0).into(), Server::DEFAULT_CAPACITY)?);
        let relays = with_mixer(vec![server.url()], None, clock::system()).block_on();
        stakes.channel = Some(ChannelTerms { patience: stakes.clock, relays });
    }
    let connect = Nostr::connector(None, clock::system());
    let drivers = sandbox
        .start::<G>(Proposal { stakes, seats, config }, attachment, journal, connect)
        .block_on()?;
    Ok((Session::practice(drivers, G::presenter(), control, options.seed, chain), relay))
}
