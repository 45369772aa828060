//! `fog join`: takes a seat in a match.

use anyhow::{Context, Result, anyhow};
use clap::{ArgMatches, Args, Command, FromArgMatches};
use fogbound_core::game::Blueprint;
use fogbound_core::meeting::{AnyInvitation, Joining};
use fogbound_core::staking::{GasRequest, StakeError};
use fogbound_core::text::quoted;
use fogbound_core::{Error, KeyOrigin, KeySet, Tracker};
use pollster::FutureExt;
use verifier_gen::progress::with_bar;

use super::lobby;
use super::narrator::Narrator;
use super::summary::{StakingOptions, agree};
use crate::cli::account::Account;
use crate::cli::arena_game::ArenaGames;
use crate::cli::attend::Interface;
use crate::cli::deploying::with_contracts;
use crate::cli::home::Home;
use crate::cli::node::Node;
use crate::cli::relays::{Consent, own_relays};
use crate::cli::{gas, tracking};
use crate::game::Playable;
use crate::terminal::{detach_output, note};

#[derive(Args)]
#[group(id = "join")]
pub struct Options {
    /// An invitation, or the id of an offer in the lobby
    #[arg(value_name = "INVITATION", required = true)]
    pieces: Vec<String>,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    staking: StakingOptions,
}

pub fn run(home: &Home, games: &ArenaGames, options: &Options, flags: &ArgMatches) -> Result<()> {
    let text = options.pieces.concat();
    let given = (!tracking::is_id(&text)).then(|| text.parse::<AnyInvitation>()).transpose()?;
    let expected: Vec<u64> = given.iter().map(|invitation| invitation.draft().chain_id).collect();
    let urls = options.staking.account.node.or_remembered(home)?.urls()?;
    let node = Node::connect(&urls, &expected).block_on()?;
    let invitation =
        given.map_or_else(|| lobby::find(home, &node, &options.consent.relay, &text), Ok)?;
    node.expect_chain("the match", invitation.draft().chain_id)?;

    let theirs = invitation.draft().release.clone();
    let ours = env!("CARGO_PKG_VERSION");
    let joined = join(home, games, node, invitation, options, flags);
    if theirs == ours {
        return joined;
    }
    joined.with_context(|| format!("the host has fog {} and you have {ours}", quoted(&theirs)))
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
    let Account { home, node, .. } = account;
    let is_seated = |tracker: &Tracker| {
        invitation.leads_to(&tracker.entry.invitation)
            && tracker.follower.record().seat_of(tracker.entry.player).is_some()
    };
    if let Some(Tracker { entry, .. }) =
        tracking::open_matches(account)?.into_iter().rfind(is_seated)
    {
        detach_output();
        note("You already have a seat in this match, so it is resumed.");
        let keys = account.keys_of(&entry.invitation)?;
        let mut driver =
            node.persist(async || account.resume::<G>(&entry.invitation, keys.clone()).await)?;
        staking.gas.apply(&mut driver);
        gas::show(&driver, None);
        return Interface::of::<G>().attend(account, driver.into(), &staking.seat);
    }

    let client = staking.client::<G>(account, invitation.draft().deployment(), set)?;
    let client = client.with_attachment(G::attachment(&FromArgMatches::from_arg_matches(flags)?)?);
    let name = invitation.offer().map(|offer| offer.name.clone()).unwrap_or_default();
    let relays = own_relays(home, node.chain.network(), consent, &invitation.draft().terms)?;
    let mut joining = Joining::new(client, home.keyring()?, invitation);
    let gas = GasRequest { most_gas: G::most_gas, limit: staking.gas.limit() };
    note("Checking the match.");
    let review =
        with_contracts(account, &Blueprint::of::<G>(), &staking.gas, staking.yes, async || {
            joining.review(&relays, gas).await
        });
    let review = review.map_err(name_materials::<G>)?;
    agree::<G>(account, &review, &name, set, staking)?;

    with_bar("keys", |report| joining.exchange_keys(report).block_on())?;
    let narrator = Narrator(account);
    match joining.take_seat(review, &narrator).block_on()? {
        Some(driver) => narrator.play(driver, &staking.seat),
        None => {
            note("You have left, and nothing of yours is at stake.");
            Ok(())
        }
    }
}

/// Adds the flags that take the game's attachment to the error that asks for another one.
fn name_materials<G: Playable>(error: anyhow::Error) -> anyhow::Error {
    let materials = G::Materials::augment_args(Command::new("materials"));
    let flags: Vec<&str> = materials.get_arguments().filter_map(|flag| flag.get_long()).collect();
    match error.downcast_ref() {
        Some(Error::Stake(StakeError::OtherAttachment(_))) if !flags.is_empty() => {
            anyhow!("{error}, and pass it to --{}", flags.join(" or --"))
        }
        _ => error,
    }
}
