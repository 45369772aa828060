//! `fog join`: takes a seat in a match.

use anyhow::{Context, Result, anyhow};
use clap::{ArgMatches, Args, Command, FromArgMatches};
use fogbound_core::game::Blueprint;
use fogbound_core::staking::{GasRequest, StakeError};
use fogbound_core::text::quoted;
use fogbound_core::{Error, Invitation, KeySet, Tracker};
use pollster::FutureExt;

use super::summary::{StakingOptions, TRYING_RELAYS, stake};
use crate::cli::account::Account;
use crate::cli::arena_game::ArenaGames;
use crate::cli::attend::Interface;
use crate::cli::home::Home;
use crate::cli::node::Node;
use crate::cli::relays::{Consent, own_relay};
use crate::cli::sandbox::prepare;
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
    let invitation: Invitation = text.parse()?;
    let expected = [invitation.chain_id];
    let node = Node::connect(&options.staking.account.node.urls()?, &expected).block_on()?;
    node.expect_chain("the match", invitation.chain_id)?;

    let theirs = invitation.release.clone();
    let ours = env!("CARGO_PKG_VERSION");
    let joined = join(home, games, node, invitation, options, flags);
    if theirs == ours {
        return joined;
    }
    joined.with_context(|| format!("the host has fog {} and you have {ours}", quoted(&theirs)))
}

/// Finds the match's game and keys, and lets that game take the seat.
fn join(
    home: &Home,
    games: &ArenaGames,
    node: Node,
    invitation: Invitation,
    options: &Options,
    flags: &ArgMatches,
) -> Result<()> {
    let blueprint = home.game(&invitation.game)?.blueprint;
    let digest = invitation.keys.ceremony().ok_or(StakeError::DevelopmentKeys)?;
    let set = options.staking.keys.find(home, &[blueprint], Some(digest))?;
    let game = games.find(home, &invitation.game)?;
    (game.join)(&options.staking.account.open_on(home, node)?, &set, invitation, flags)
}

/// Takes a seat in a match of `G`, or goes on with the one that the account has, and plays it.
pub fn take_seat<G: Playable>(
    account: &Account,
    set: &KeySet,
    invitation: Invitation,
    flags: &ArgMatches,
) -> Result<()> {
    let Options { consent, staking, .. } = &Options::from_arg_matches(flags)?;
    let node = &account.node;
    let is_seated = |tracker: &Tracker| {
        tracker.entry.invitation.context() == invitation.context()
            && tracker.follower.record().seat_of(tracker.entry.player).is_some()
    };
    if tracking::open_matches(account)?.iter().any(is_seated) {
        detach_output();
        note("You already have a seat in this match, so it is resumed.");
        let keys = account.keys_of(&invitation)?;
        let mut driver =
            node.persist(async || account.resume::<G>(&invitation, keys.clone()).await)?;
        staking.gas.apply(&mut driver);
        gas::show(&driver, None);
        return Interface::of::<G>().attend(account, driver.into(), &staking.seat);
    }

    let keys = prepare(account.home.vault()?.keys_to_stake(set, &Blueprint::of::<G>())?);
    let client =
        node.persist(async || account.client::<G>(invitation.deployment(), keys.clone()).await)?;
    let client = client.with_attachment(G::attachment(&FromArgMatches::from_arg_matches(flags)?)?);
    let gas = GasRequest { most_gas: G::most_gas, limit: staking.gas.limit() };
    let added = own_relay(&account.home, node.chain.network(), consent, &invitation.terms)?;
    if invitation.terms.has_channel() {
        note(TRYING_RELAYS);
    }
    let review =
        node.persist(async || client.review_invitation(&invitation, &consent.relay, gas).await);
    let driver = stake(account, client, review.map_err(name_materials::<G>)?, set, added, staking)?;
    Interface::of::<G>().attend(account, driver, &staking.seat)
}

/// Adds the flags that take the game's attachment to the error that asks for another one.
fn name_materials<G: Playable>(error: Error) -> anyhow::Error {
    let materials = G::Materials::augment_args(Command::new("materials"));
    let flags: Vec<&str> = materials.get_arguments().filter_map(|flag| flag.get_long()).collect();
    match error {
        Error::Stake(StakeError::OtherAttachment(_)) if !flags.is_empty() => {
            anyhow!("{error}, and pass it to --{}", flags.join(" or --"))
        }
        error => error.into(),
    }
}
