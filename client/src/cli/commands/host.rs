//! `fog host`: offers a match, for a stake or a friendly one.

use std::net::Ipv4Addr;
use std::path::PathBuf;

use alloy::primitives::Address;
use anyhow::Result;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use fogbound_core::friendly::{FriendlyGame, FriendlyOffer, Listing};
use fogbound_core::game::Blueprint;
use fogbound_core::meeting::{AnyInvitation, Hosting, Venue};
use fogbound_core::staking::{self, Proposal, StakeError, USUAL_STAKE};
use fogbound_core::units::{parse_address, parse_clock};
use fogbound_core::{Deployment, Stakes};
use fogbound_relay::Server;
use pollster::FutureExt;

use super::offering::{await_guests, open_offer};
use super::rematch::{OwnRelays, play_on};
use super::summary::StakingOptions;
use crate::cli::attend::Interface;
use crate::cli::friendly::{self, FriendlyOptions};
use crate::cli::home::Home;
use crate::cli::node::Node;
use crate::cli::relays::ChannelOptions;
use crate::cli::terms::{GameTerms, TermOptions};
use crate::files::DeploymentFile;
use crate::game::Playable;
use crate::json::Event;
use crate::terminal::{FOG, interrupt, note, say};
use crate::words::report::short_id;

#[derive(Args)]
#[group(id = "host")]
pub struct Options {
    /// Use the contracts in this file [default: this release's, which all players share]
    #[arg(long, value_name = "FILE")]
    deployment: Option<PathBuf>,
    #[command(flatten)]
    staking: StakingOptions,
    #[command(flatten)]
    terms: TermOptions,
    /// Let only this address join. Repeat it for more: three or more seats need one for each guest
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address, help_heading = "Terms")]
    against: Vec<Address>,
    /// How long the offer stands, up to a day
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = parse_clock, help_heading = "Terms")]
    open_for: u32,
    /// The blocks that a move needs before it is answered [default: by chain]
    #[arg(long, value_name = "N", help_heading = "Terms")]
    confirmations: Option<u8>,
    #[command(flatten)]
    channel: ChannelOptions,
    #[command(flatten)]
    friendly: FriendlyOptions,
    /// Keep a friendly offer out of the lobby, so that only its invitation leads to it
    #[arg(long, requires = "friendly", help_heading = "Friendly matches")]
    private: bool,
}

/// The flags that mean nothing without a chain. Those that the environment can set are simply ignored.
const FOR_STAKES: [&str; 8] = [
    "deployment",
    "against",
    "confirmations",
    "patience",
    "on_chain",
    "keys",
    "max_gas",
    "max_deposit",
];

/// Adds the command's flags, and those of the game.
pub fn flags<G: Playable>(command: Command) -> Command {
    let command = GameTerms::flags::<G, Options>(command);
    G::flags_for_stakes(command.mut_arg("friendly", |flag| flag.conflicts_with_all(FOR_STAKES)))
}

pub fn run<G: Playable>(home: &Home, flags: &ArgMatches) -> Result<()> {
    let options = Options::from_arg_matches(flags)?;
    let game = GameTerms::read::<G>(flags)?;
    if options.friendly.friendly {
        return host_friendly(home, &options, game, FriendlyGame::of::<G>(), Interface::of::<G>());
    }
    let staking = &options.staking;
    let blueprint = Blueprint::of::<G>();

    let node = staking.account.node.or_remembered(home)?.connect()?;
    let proposal = options.proposal::<G>(home, &node, &game)?;
    let deployment = match options.deployment.as_deref().map(DeploymentFile::read).transpose()? {
        Some(file) => {
            node.expect_chain("the deployment", file.chain_id)?;
            file.current()?.of(G::NAME)?
        }
        None => Deployment::canonical(node.chain_id(), &blueprint)?,
    };
    let set = match (staking.keys.is_named(), game.seats) {
        (true, _) => Some(staking.keys.find(home, &[blueprint], None)?),
        (false, ..=2) => None,
        (false, _) => {
            home.vault()?.newest(&[blueprint])?.ok_or(StakeError::NeedsCeremony)?;
            Some(staking.keys.find(home, &[blueprint], None)?)
        }
    };
    let account = staking.account.open_on(home, node)?;
    let client =
        staking.client::<G>(&account, deployment, set.as_ref())?.with_attachment(game.attachment);

    let mut venue = Venue { name: staking.seat.name(home)?, relays: Vec::new() };
    let mut _own_relay = None;
    if proposal.stakes.channel.is_none() && Hosting::needs_relays(&client, &proposal) {
        venue.relays = options.channel.relays(home, &account.node)?;
        // Play money needs no public relay, and its guests are on this machine.
        if venue.relays.is_empty() {
            let relay = Server::start((Ipv4Addr::LOCALHOST, 0).into(), Server::DEFAULT_CAPACITY)?;
            venue.relays.push(relay.url());
            _own_relay = Some(relay);
        }
    }
    let own = OwnRelays { named: options.channel.named().to_vec(), venue: venue.relays.clone() };
    let offer = open_offer(&account, staking, set.as_ref(), client, venue, &proposal)?;
    let folder = if set.is_some() { ", and the keys' folder if they lack it" } else { "" };
    let is_listed = offer.invitation().offer().is_some();
    invite(offer.invitation(), (folder, ""), is_listed, staking.seat.front_end.json)?;
    let rematch = await_guests(&account, offer, &staking.seat, &own.venue)?;
    play_on::<G>(&account, rematch, staking, &own)
}

/// Offers a friendly match, and plays it.
fn host_friendly(
    home: &Home,
    options: &Options,
    terms: GameTerms,
    game: FriendlyGame,
    interface: Interface,
) -> Result<()> {
    let listing = Listing {
        relays: options.channel.friendly_relays(home)?,
        name: options.staking.seat.name(home)?,
        is_private: options.private,
        open_for: options.open_for,
    };
    let terms = options.friendly.terms(&options.terms, terms);
    let (gear, narrator) = (friendly::gear(home)?, friendly::Narrator::default());
    let offer = FriendlyOffer::open(game, &gear, terms, listing, &narrator).block_on()?;
    interrupt::catch();
    let seat = &options.staking.seat;
    let invitation = offer.invitation();
    let flags = friendly::consent_flags(invitation.draft());
    invite(&invitation, ("", &flags), !options.private, seat.front_end.json)?;
    note("Waiting for the others. Stay near: your clock starts when they join.");
    match offer.wait(&narrator).block_on()? {
        Some(taken) => friendly::attend(home, interface, taken, seat),
        None => {
            note("The offer is withdrawn.");
            Ok(())
        }
    }
}

impl Options {
    /// The match that the flags ask for.
    fn proposal<G: Playable>(
        &self,
        home: &Home,
        node: &Node,
        game: &GameTerms,
    ) -> Result<Proposal> {
        let GameTerms { seats, config, .. } = game;
        let confirmations = self.confirmations.unwrap_or(node.profile.confirmations());
        let clock = self.terms.clock.unwrap_or(node.profile.usual_clock(confirmations));
        let channel = self.channel.terms::<G>(home, node, clock)?;
        let mut stake = USUAL_STAKE;
        if self.staking.gas.limit().is_none() {
            let most_gas = G::most_gas(*seats, config);
            let longest_game = node.persist(async || {
                staking::longest_game(&*node.chain, most_gas, channel.is_some()).await
            })?;
            stake =
                staking::proposed_stake(longest_game, *seats, self.terms.bond, !self.staking.yes);
        }
        let usual = self.terms.stakes_or(stake);
        let stakes = Stakes {
            bond: self.terms.bond.unwrap_or(staking::usual_bond(usual.stake, *seats)),
            clock,
            reserve: self.terms.reserve.unwrap_or(staking::USUAL_RESERVE),
            channel,
            confirmations,
            open_for: self.open_for,
            guests: self.against.clone(),
            ..usual
        };
        Ok(Proposal { stakes, seats: *seats, config: config.clone() })
    }
}

/// Prints the command that joins, with what to send `also` and the `flags` that a guest needs.
fn invite(
    invitation: &AnyInvitation,
    (also, flags): (&str, &str),
    is_listed: bool,
    json: bool,
) -> Result<()> {
    let id = invitation.id();
    if json {
        return Event::Invitation { invitation: invitation.to_string(), id }.print();
    }
    let lobby = match is_listed {
        true => format!("\nThe offer is also in the lobby of its relays, as {}.", short_id(id)),
        false => String::new(),
    };
    say(format!(
        "Send your opponent this command{also}:\n\n{FOG} join {invitation}{flags}\n{lobby}"
    ))
}
