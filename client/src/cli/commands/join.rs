//! `fog join`: takes a seat in a match.

use anyhow::{Context, Result, bail};
use clap::{ArgMatches, Args, FromArgMatches};
use fogbound_core::friendly::join as join_offer;
use fogbound_core::meeting::AnyInvitation;
use fogbound_core::staking::StakeError;
use fogbound_core::text::quoted;
use fogbound_core::units::span;
use fogbound_core::{KeyOrigin, KeySet, Tracker};
use pollster::FutureExt;

use super::lobby;
use super::rematch::{OwnRelays, play_on};
use super::seating::{join_for_stakes, venue_of};
use super::summary::StakingOptions;
use crate::cli::account::Account;
use crate::cli::arena_game::{ArenaGame, ArenaGames};
use crate::cli::attend::Interface;
use crate::cli::home::Home;
use crate::cli::link::Pasted;
use crate::cli::node::Node;
use crate::cli::relays::Consent;
use crate::cli::{friendly, gas, tracking};
use crate::game::Playable;
use crate::terminal::{FOG, detach_output, note};

const IS_RESUMED: &str = "You already have a seat in this match, so it is resumed.";
const IS_OVER: &str = "You had a seat in this match, and it is over.";

#[derive(Args)]
#[group(id = "join")]
pub struct Options {
    /// An invitation, the page's link to one, or the id of an offer in the lobby
    #[arg(value_name = "INVITATION", required = true)]
    pieces: Vec<String>,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    staking: StakingOptions,
}

pub fn run(home: &Home, games: &ArenaGames, options: &Options, flags: &ArgMatches) -> Result<()> {
    let Pasted { text, page_relay, .. } = Pasted::read(&options.pieces.concat())?;
    let given = (!tracking::is_id(&text)).then(|| text.parse::<AnyInvitation>()).transpose()?;
    let nodes = options.staking.account.node.or_remembered(home)?;
    let mut node = None;
    let invitation = match given {
        Some(invitation) => invitation,
        None => {
            node = nodes.is_named().then(|| nodes.connect()).transpose()?;
            lobby::find(home, node.as_ref(), &options.consent.relay, &text)?
        }
    };

    let theirs = invitation.draft().release.clone();
    let ours = env!("CARGO_PKG_VERSION");
    let joined = if invitation.draft().is_friendly() {
        let consent = options.consent.and(page_relay);
        join_friendly(home, games, &invitation, &consent, options, flags)
    } else {
        let chain_id = invitation.draft().chain_id;
        let node = node.map_or_else(
            || anyhow::Ok(Node::connect(&nodes.urls()?, &[chain_id]).block_on()?),
            Ok,
        )?;
        node.expect_chain("the match", chain_id)?;
        join(home, games, node, invitation, options, flags)
    };
    if theirs == ours {
        return joined;
    }
    joined.with_context(|| format!("the host has fog {} and you have {ours}", quoted(&theirs)))
}

/// Takes a seat in a friendly match, or goes on with the one that the player has, and plays it.
fn join_friendly(
    home: &Home,
    games: &ArenaGames,
    invitation: &AnyInvitation,
    consent: &Consent,
    options: &Options,
    flags: &ArgMatches,
) -> Result<()> {
    let seat_options = &options.staking.seat;
    let mut own = home.journal()?.friendly_entries()?;
    own.retain(|entry| invitation.leads_to(&entry.invitation));
    own.reverse();
    if let Some(entry) = friendly::pick(home, own)? {
        note(if entry.closed { IS_OVER } else { IS_RESUMED });
        return friendly::resume(home, games, entry, seat_options);
    }
    let started = || format!("this match has started: follow it with `{FOG} watch`");
    let offer = invitation.offer().with_context(started)?;
    let game = games.find(home, &offer.draft.game)?;
    let (gear, allowed) = (friendly::gear(home)?, consent.allowed(home)?);
    let attachment = (game.attachment)(flags)?;
    let host = if offer.name.is_empty() { "the host".to_owned() } else { quoted(&offer.name) };
    let terms = &offer.draft.terms;
    let [clock, reserve] = [terms.clock, terms.reserve].map(|time| span(time.into()));
    note(format!(
        "Asking {host} for a seat at {}. The clock is {clock} a move, with a reserve of {reserve}.",
        offer.draft.game
    ));
    let narrator = friendly::Narrator::default();
    let joined =
        join_offer(game.friendly, &gear, offer, attachment, &allowed, &narrator).block_on();
    let seat = joined.map_err(|error| ArenaGame::name_materials(game.materials, error.into()))?;
    friendly::attend(home, game.interface, seat.context("you have left")?, seat_options)
}

/// Finds the match's game and any ceremony's keys, and lets that game take the seat.
fn join(
    home: &Home,
    games: &ArenaGames,
    node: Node,
    invitation: AnyInvitation,
    options: &Options,
    flags: &ArgMatches,
) -> Result<()> {
    let draft = invitation.draft();
    let blueprint = home.game(&draft.game)?.blueprint;
    let keys = &options.staking.keys;
    let set = match draft.keys {
        KeyOrigin::Development => return Err(StakeError::DevelopmentKeys.into()),
        KeyOrigin::Bulletproofs => bail!("only a friendly match is played on Bulletproofs"),
        KeyOrigin::Personal if keys.is_named() => return Err(StakeError::OtherKindOfKeys.into()),
        KeyOrigin::Personal => None,
        KeyOrigin::Ceremony(digest) => Some(keys.find(home, &[blueprint], Some(digest))?),
    };
    let game = games.find(home, &draft.game)?;
    (game.join)(&options.staking.account.open_on(home, node)?, set.as_ref(), invitation, flags)
}

/// Takes a seat in a match of `G`, or goes on with the one that the account has, and plays it.
pub fn take_seat<G: Playable>(
    account: &Account,
    set: Option<&KeySet>,
    invitation: AnyInvitation,
    flags: &ArgMatches,
) -> Result<()> {
    let Options { consent, staking, .. } = &Options::from_arg_matches(flags)?;
    let node = &account.node;
    let is_seated = |tracker: &Tracker| {
        invitation.leads_to(&tracker.entry.invitation)
            && tracker.follower.record().seat_of(tracker.entry.player).is_some()
    };
    if let Some(Tracker { entry, follower, .. }) =
        tracking::open_matches(account)?.into_iter().rfind(is_seated)
    {
        detach_output();
        note(if follower.record().ending.is_some() { IS_OVER } else { IS_RESUMED });
        let keys = account.keys_of(&entry.invitation)?;
        let mut driver =
            node.persist(async || account.resume::<G>(&entry.invitation, keys.clone()).await)?;
        staking.gas.apply(&mut driver);
        gas::show(&driver, None);
        let rematch = Interface::of::<G>().attend(account, driver.into(), &staking.seat, &[])?;
        let own = OwnRelays { named: consent.relay.clone(), venue: Vec::new() };
        return play_on::<G>(account, rematch, staking, &own);
    }

    let own = OwnRelays { named: consent.relay.clone(), venue: venue_of(&invitation) };
    let attachment = G::attachment(&FromArgMatches::from_arg_matches(flags)?)?;
    let rematch = join_for_stakes::<G>(account, staking, set, invitation, attachment, consent)?;
    play_on::<G>(account, rematch, staking, &own)
}
