//! Where practice matches are played, and against which bots.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::Bytes;
use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fogbound_core::friendly::{FriendlyGame, FriendlyTerms, practice};
use fogbound_core::game::{Blueprint, Level};
use fogbound_core::session::{Bots, Control, Sandbox, Session};
use fogbound_core::staking::{Proposal, USUAL_STAKE};
use fogbound_core::units::parse_pace;
use fogbound_core::{ChannelTerms, Journal, clock};
use fogbound_net::{Nostr, with_mixer};
use fogbound_relay::Server;
use pollster::FutureExt;
use verifier_gen::progress::with_bar;

use super::friendly::FriendlyOptions;
use super::home::Home;
use super::sandbox::open_sandbox;
use super::terms::{GameTerms, TermOptions};
use crate::game::Playable;

/// The bots' time between two moves, for a person who watches them.
const USUAL_PACE: Duration = Duration::from_millis(700);

/// The flags that `fog play` and `fog demo` share.
#[derive(Args)]
pub(super) struct PracticeOptions {
    /// Fix the bots' choices. Salts and keys are always fresh
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How well the bots play [default: normal against you, and hard in a demo]
    #[arg(long, value_parser = level_names())]
    level: Option<Level>,
    /// The bots' time between two moves, such as 2s, or 0 for none [default: 700ms at a terminal, and else 0]
    #[arg(long, value_name = "TIME", value_parser = parse_pace)]
    pace: Option<Duration>,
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

fn level_names() -> impl TypedValueParser<Value = Level> {
    let named = |name: String| Level::ALL.into_iter().find(|level| level.name() == name);
    PossibleValuesParser::new(Level::ALL.map(Level::name))
        .map(move |name| named(name).expect("clap offers only these names"))
}

impl PracticeOptions {
    /// The bots that the flags ask for. They wait only for somebody who `is_watching`.
    pub fn bots(&self, usual: Level, is_watching: bool) -> Bots {
        let usual_pace = if is_watching { USUAL_PACE } else { Duration::ZERO };
        Bots {
            level: self.level.unwrap_or(usual),
            pace: self.pace.unwrap_or(usual_pace),
            opening: None,
        }
    }
}

/// What one practice match after another is played on.
pub(super) struct Ground {
    place: Place,
    /// What fixes the bots' choices in the next match, if anything does.
    seed: Option<u64>,
}

enum Place {
    Friendly(FriendlyTerms),
    Chain(Box<OnChain>),
}

struct OnChain {
    sandbox: Sandbox,
    /// The chain, in words.
    name: &'static str,
    journal: Arc<Journal>,
    proposal: Proposal,
    attachment: Bytes,
    /// The relay of a channel, which stops when this is dropped.
    _relay: Option<Server>,
}

impl Ground {
    /// Deploys the contracts and starts a relay, as far as the flags need them.
    pub fn open<G: Playable>(
        home: &Home,
        options: &PracticeOptions,
        terms: GameTerms,
    ) -> Result<Self> {
        let mut stakes = options.terms.stakes_or(USUAL_STAKE);
        if options.friendly.friendly {
            let terms = options.friendly.terms(&options.terms, terms);
            let terms = FriendlyTerms { clock: stakes.clock, reserve: stakes.reserve, ..terms };
            return Ok(Self { place: Place::Friendly(terms), seed: options.seed });
        }
        let GameTerms { seats, config, attachment } = terms;
        let sandbox = open_sandbox(home, &Blueprint::of::<G>(), options.rpc_url.as_deref(), seats)?;
        let (journal, name) = match options.rpc_url {
            Some(_) => (home.journal()?, "the local anvil"),
            None => (Arc::new(Journal::in_memory()?), "the embedded chain"),
        };
        let mut relay = None;
        if options.channel {
            let address = (Ipv4Addr::LOCALHOST, 0).into();
            let server = relay.insert(Server::start(address, Server::DEFAULT_CAPACITY)?);
            let relays = with_mixer(vec![server.url()], None, clock::system()).block_on();
            stakes.channel = Some(ChannelTerms { patience: stakes.clock, relays });
        }
        let proposal = Proposal { stakes, seats, config };
        let on_chain = OnChain { sandbox, name, journal, proposal, attachment, _relay: relay };
        Ok(Self { place: Place::Chain(Box::new(on_chain)), seed: options.seed })
    }

    /// Fills the seats of a new match. `control` is for this `seat`, and bots play the others.
    pub fn start<G: Playable>(&mut self, seat: u8, control: Control) -> Result<Session> {
        let seed = self.seed;
        self.seed = seed.map(|seed| seed.wrapping_add(1));
        match &self.place {
            Place::Friendly(terms) => {
                let game = FriendlyGame::of::<G>();
                let mut seats =
                    with_bar("keys", |report| practice(game, terms, clock::system(), report))?;
                // A demo shows each proof's time, which should not include setting up its prover.
                seats[0].preparation()();
                seats.rotate_left(seat.into());
                Ok(Session::friendly_practice(seats, G::presenter(), control, seed))
            }
            Place::Chain(on_chain) => {
                let OnChain { sandbox, name, journal, proposal, attachment, .. } = &**on_chain;
                let connect = Nostr::connector(None, clock::system());
                let started = sandbox.start::<G>(
                    proposal.clone(),
                    attachment.clone(),
                    journal.clone(),
                    connect,
                );
                let mut drivers = started.block_on()?;
                drivers.rotate_left(seat.into());
                Ok(Session::practice(drivers, G::presenter(), control, seed, name))
            }
        }
    }
}
