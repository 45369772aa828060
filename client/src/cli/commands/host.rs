//! `fog host`: offers a match for a stake.

use std::path::PathBuf;

use alloy::primitives::Address;
use anyhow::Result;
use clap::{ArgMatches, Args, FromArgMatches};
use fogbound_core::game::Blueprint;
use fogbound_core::staking::{self, GasRequest, Proposal, USUAL_STAKE};
use fogbound_core::units::parse_clock;
use fogbound_core::{Deployment, Invitation, Stakes};

use super::summary::{StakingOptions, TRYING_RELAYS, stake};
use crate::cli::attend::Interface;
use crate::cli::home::Home;
use crate::cli::relays::ChannelOptions;
use crate::cli::sandbox::prepare;
use crate::cli::terms::{GameTerms, TermOptions, parse_address};
use crate::files::DeploymentFile;
use crate::game::Playable;
use crate::json::Event;
use crate::terminal::{FOG, note, say};

#[derive(Args)]
#[group(id = "host")]
pub struct Options {
    /// Use the contracts in this file [default: those that `deploy` gives the keys]
    #[arg(long, value_name = "FILE")]
    deployment: Option<PathBuf>,
    #[command(flatten)]
    staking: StakingOptions,
    #[command(flatten)]
    terms: TermOptions,
    /// Let only this address join. Repeat it for more seats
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
}

pub fn run<G: Playable>(home: &Home, flags: &ArgMatches) -> Result<()> {
    let options = Options::from_arg_matches(flags)?;
    let GameTerms { seats, config, attachment } = GameTerms::read::<G>(flags)?;
    let staking = &options.staking;
    let blueprint = Blueprint::of::<G>();

    let node = staking.account.node.connect()?;
    let file = options.deployment.as_deref().map(DeploymentFile::read).transpose()?;
    if let Some(file) = &file {
        node.expect_chain("the deployment", file.chain_id)?;
    }
    let set = staking.keys.find(home, &[blueprint], file.as_ref().map(|file| file.keys))?;
    let keys = prepare(home.vault()?.keys_to_stake(&set, &blueprint)?);
    let deployment = match file {
        Some(file) => file.of(G::NAME)?,
        None => Deployment::canonical(node.chain_id(), &blueprint)?,
    };
    let account = staking.account.open_on(home, node)?;
    let node = &account.node;
    let client =
        node.persist(async || account.client::<G>(deployment.clone(), keys.clone()).await)?;
    let mut client = client.with_attachment(attachment);

    let channel = options.channel.terms::<G>(home, node, options.terms.clock)?;
    let gas = GasRequest { most_gas: G::most_gas, limit: staking.gas.limit() };
    let mut usual_stake = USUAL_STAKE;
    if gas.limit.is_none() {
        let longest_game = node.persist(async || {
            staking::longest_game(&*node.chain, G::most_gas(seats, &config), channel.is_some())
                .await
        })?;
        usual_stake =
            staking::proposed_stake(longest_game, seats, options.terms.bond, !staking.yes);
    }
    let stakes = Stakes {
        channel,
        open_for: options.open_for,
        confirmations: options.confirmations.unwrap_or(node.profile.confirmations()),
        guests: options.against.clone(),
        ..options.terms.stakes_or(usual_stake)
    };
    if stakes.channel.is_some() {
        note(TRYING_RELAYS);
    }
    let proposal = Proposal { stakes, seats, config };
    let review = node.persist(async || client.review_offer(&proposal, gas).await)?;
    let driver = stake(&account, client, review, &set, None, staking)?;
    // The seat must be attended even if nobody reads this.
    _ = invite(driver.invitation(), staking.seat.front_end.json);
    Interface::of::<G>().attend(&account, driver, &staking.seat)
}

fn invite(invitation: &Invitation, json: bool) -> Result<()> {
    if json {
        return Event::Invitation { invitation: invitation.to_string(), id: invitation.terms.id() }
            .print();
    }
    say(format!(
        "Send your opponent this command, and the keys' folder if they lack it:\n\n{FOG} join {invitation}\n"
    ))
}
