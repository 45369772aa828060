//! `fog host` and `fog join`: all that is checked and shown before money moves.

use std::path::PathBuf;

use alloy::primitives::Address;
use alloy::primitives::aliases::U96;
use anyhow::{Context, Result, bail, ensure};
use clap::{ArgMatches, Args, FromArgMatches};

use super::account::{Account, AccountOptions, confirm};
use super::attend::{self, SeatOptions};
use super::deploy::DeploymentFile;
use super::gas::{self, GasOptions};
use super::home::Home;
use super::keys::{KeysOptions, makers};
use super::listing::Proposal;
use super::options::{TermOptions, USUAL_STAKE, usual_bond};
use super::relay::{ChannelOptions, Consent};
use super::units::{amount, ether, gwei, parse_clock, round_up, span};
use super::{interrupt, lobby, matches, note, say};
use crate::arena::Terms;
use crate::chain::{Chain, Plan, Url};
use crate::game::{Blueprint, Playable};
use crate::lobby::LONGEST_OFFER;
use crate::relay::{mixer_of, parse_addresses};
use crate::text::{FOG, quoted};
use crate::{Deployment, Driver, Invitation, KeySet, Stakes};

#[derive(Args)]
pub struct HostOptions {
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

#[derive(Args)]
pub struct JoinOptions {
    /// An invitation, or the id of an offer in the lobby
    #[arg(value_name = "INVITATION", required = true)]
    pieces: Vec<String>,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    staking: StakingOptions,
}

#[derive(Args)]
struct StakingOptions {
    /// Stake without asking
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    gas: GasOptions,
    #[command(flatten)]
    seat: SeatOptions,
    #[command(flatten)]
    keys: KeysOptions,
    #[command(flatten)]
    account: AccountOptions,
}

/// Mixed case is a checksum (EIP-55), so a typing slip in it is caught.
pub fn parse_address(text: &str) -> Result<Address, &'static str> {
    let address: Address = text.parse().map_err(|_| "an address is 0x and 40 hex digits")?;
    let digits = text.trim_start_matches("0x");
    let unchecked = digits == digits.to_lowercase() || digits == digits.to_uppercase();
    let intact = unchecked || address.to_string().ends_with(digits);
    intact.then_some(address).ok_or("the address's checksum is wrong: copy it again")
}

pub fn host<G: Playable>(home: &Home, options: &HostOptions, proposal: Proposal) -> Result<()> {
    let (staking, blueprint) = (&options.staking, Blueprint::of::<G>());
    ensure!(options.open_for <= LONGEST_OFFER, "an offer can stand for a day at most");
    let node = staking.account.node.connect()?;
    let file = options.deployment.as_deref().map(DeploymentFile::read).transpose()?;
    file.iter().try_for_each(|file| node.expect_chain("the deployment", file.chain_id))?;
    let set = staking.keys.find(home, &[blueprint], file.as_ref().map(|file| file.keys))?;
    let keys = home.vault()?.keys_to_stake(&set, &blueprint)?;
    let deployment = match file {
        Some(file) => file.of(G::NAME)?,
        None => Deployment::canonical(node.chain_id(), &keys)?,
    };
    let account = staking.account.open_on(home, node)?;
    ensure!(
        !options.against.contains(&account.wallet.address()),
        "--against names your own address"
    );
    let Proposal { seats, config, attachment } = proposal;
    let mut client = account.client::<G>(&deployment, keys)?.with_attachment(attachment);

    let channel = options.channel.terms::<G>(home, &account.node, options.terms.stakes().clock)?;
    let longest = gas::longest_game(&account.node, G::most_gas(seats, &config), channel.is_some())?;
    let mut usual = options.terms.stakes();
    if staking.gas.limit().is_none() {
        let proposed = gas::proposed_stake(USUAL_STAKE, longest, seats, options.terms.bond);
        // Others set the price of gas, and must not set a large stake that nobody is asked about.
        if !staking.yes || proposed <= U96::from(gas::MOST_UNASKED) {
            usual = options.terms.stakes_or(proposed);
        }
    }
    let stakes = Stakes {
        channel,
        open_for: options.open_for,
        confirmations: options.confirmations.unwrap_or(account.node.profile.confirmations()),
        guests: options.against.clone(),
        ..usual
    };
    let terms = client.draft(stakes.clone(), seats, config.clone())?;
    client.check(&terms)?;
    let plan = agree::<G>(&account, &set, &terms, staking)?;
    let driver = client.with_gas_plan(plan).host(stakes, seats, config)?;
    announce(&account, &driver);
    // The seat must be attended even if nobody reads this.
    _ = say(format!(
        "Send your opponent this command, and the keys' folder if they lack it:\n\n{FOG} join {}\n",
        driver.invitation()
    ));
    attend::run(&account, driver, &staking.seat)
}

pub fn join(home: &Home, options: &JoinOptions, flags: &ArgMatches) -> Result<()> {
    let (staking, text) = (&options.staking, options.pieces.concat());
    let given = (!matches::is_id(&text)).then(|| text.parse::<Invitation>()).transpose()?;
    let node = staking.account.node.connect()?;
    let invitation = given.map_or_else(|| lobby::find(home, &node, &text), Ok)?;
    node.expect_chain("the match", invitation.chain_id)?;
    let release = invitation.release.clone();
    let joined = (|| {
        let game = home.game(&invitation.game)?;
        ensure!(
            !invitation.keys.is_zero(),
            "the match uses development keys, with which anyone can forge proofs"
        );
        let set = staking.keys.find(home, &[game.blueprint], Some(invitation.keys))?;
        (home.matches(&invitation.game)?.join)(
            &staking.account.open_on(home, node)?,
            &set,
            invitation,
            flags,
        )
    })();
    match env!("CARGO_PKG_VERSION") {
        own if own == release => joined,
        own => joined
            .with_context(|| format!("the host has fog {} and you have {own}", quoted(&release))),
    }
}

pub fn take_seat<G: Playable>(
    account: &Account,
    set: &KeySet,
    invitation: Invitation,
    flags: &ArgMatches,
) -> Result<()> {
    let options = JoinOptions::from_arg_matches(flags)?;
    let (staking, player) = (&options.staking, account.wallet.address());
    let mut entered =
        matches::open_matches(&account.home, &account.node, Some(player))?.into_iter();
    if entered.any(|tracker| {
        tracker.entry.invitation.context() == invitation.context()
            && tracker.follower.record().seat_of(player).is_some()
    }) {
        note("You already have a seat in this match, so it is resumed.");
        return attend::resume::<G>(account, invitation, &staking.seat, staking.gas.limit());
    }
    options.consent.relays_of(&invitation.terms, &account.node)?;
    let keys = account.home.vault()?.keys_to_stake(set, &Blueprint::of::<G>())?;
    let client = account
        .client::<G>(&invitation.deployment(), keys)?
        .with_attachment(G::attachment(&FromArgMatches::from_arg_matches(flags)?)?);
    account.node.persist(|| client.inspect(&invitation).map(drop))?;
    let plan = agree::<G>(account, set, &invitation.terms, staking)?;
    let driver = client.with_gas_plan(plan).join(invitation)?;
    announce(account, &driver);
    attend::run(account, driver, &staking.seat)
}

/// Shows what is at stake, and stops unless the account can see the match through and the player agrees.
/// It gives the gas budget that was shown.
fn agree<G: Playable>(
    account: &Account,
    set: &KeySet,
    terms: &Terms,
    staking: &StakingOptions,
) -> Result<Plan> {
    let (Account { home, node, .. }, player) = (account, account.wallet.address());
    if let Some(lag) = node.profile.lag(node.chain.head()?.timestamp) {
        bail!(
            "the node's newest block is {} old by this machine's clock: use another node",
            span(lag.as_secs())
        );
    }
    let balance = node.chain.balance(player)?;
    let longest =
        gas::longest_game(node, G::most_gas(terms.seats, &terms.config), terms.has_channel())?;
    let reserve = gas::least_budget(longest);
    let plan = Plan { limit: staking.gas.limit().unwrap_or(terms.at_risk()), gas: longest.gas };
    let moves = match terms.has_channel() {
        true => format!(
            "in a channel, and on the chain if one is {} late; relays: {}",
            span(terms.patience.into()),
            parse_addresses(&terms.relays)?.iter().map(Url::as_str).collect::<Vec<_>>().join(" ")
        ),
        false => "on the chain, each a transaction".to_owned(),
    };
    let against = match &terms.guests[..] {
        _ if terms.host != player => terms.host.to_string(),
        [] => "whoever joins first".to_owned(),
        guests => guests.iter().map(Address::to_string).collect::<Vec<_>>().join(", "),
    };
    let against = match terms.seats {
        2 => against,
        seats => format!("{against}, at a table of {seats}"),
    };
    let rows = [
        ("Game", format!("{} on {}", G::describe(&terms.config), node.profile.name)),
        ("Against", against),
        ("Stake", format!("{}, which the winner takes", ether(terms.stake.to()))),
        ("Bond", format!("{}, lost as well if your clock runs out", ether(terms.bond.to()))),
        (
            "Clock",
            format!(
                "{} for each move, answered after {} confirmations",
                span(terms.clock.into()),
                terms.confirmations
            ),
        ),
        ("Moves", moves),
        (
            "Gas",
            format!(
                "at most {}; the longest game would cost {} at the present {}",
                ether(plan.limit),
                ether(round_up(longest.total())),
                gwei(longest.price)
            ),
        ),
        (
            "Keys",
            format!(
                "{:.12}, made by {}",
                format!("{:x}", set.digest()),
                makers(&home.vault()?, set, &Blueprint::of::<G>())?
            ),
        ),
        ("Code", "the contracts are this version's, with these keys".to_owned()),
        ("Wallet", format!("{player} has {}", ether(balance))),
    ];
    rows.iter().for_each(|(label, text)| note(format!("{label:9}{text}")));
    if G::GATHERS.is_some() && terms.seats > 2 {
        let relays = parse_addresses(&terms.relays).ok().filter(|_| terms.has_channel());
        note(match relays.and_then(|relays| mixer_of(&relays)) {
            Some(mixer) => format!(
                "Answers go through the mixer at {mixer}. They are anonymous if it is honest, in each turn in which all of them arrive."
            ),
            None => {
                "Answers go by name, since the match has no `fog relay` to mix them.".to_owned()
            }
        });
    }
    let others = matches::open_matches(home, node, Some(player))?;
    if others.iter().any(matches::is_under_way) {
        note(format!(
            "You have other matches under way, which need gas and attention too: see `{FOG} matches`."
        ));
    }
    if plan.limit < reserve {
        let fixed_bond = Some(terms.bond).filter(|&bond| bond != usual_bond(terms.stake));
        let least_stake = amount(gas::least_stake(reserve, terms.seats, fixed_bond).to());
        let other_way = match terms.host == player {
            _ if staking.gas.limit().is_some() => String::new(),
            true => format!("pass --stake {least_stake}, or "),
            false => format!("ask for a stake of {least_stake}, or "),
        };
        bail!(
            "gas is too dear for this match: the longest game must fit half of its budget of {}. To play, {other_way}pass --max-gas {}",
            ether(plan.limit),
            amount(reserve)
        );
    }
    let needed = terms.deposit() + reserve;
    ensure!(
        balance >= needed,
        "too little money: the stake, the bond and the gas for the longest game come to {}, so send {player} {} more",
        ether(needed),
        ether(round_up(needed - balance))
    );
    confirm(&format!("Pay in {}?", ether(terms.deposit())), staking.yes)?;
    interrupt::catch();
    note(format!("Sending the deposit. Stopping now does not take it back: see `{FOG} matches`."));
    Ok(plan)
}

fn announce<G: Playable>(account: &Account, driver: &Driver<G>) {
    let id = matches::short_id(&driver.invitation().terms);
    note(match driver.sent().first() {
        Some(sent) if !sent.receipt.success => {
            format!("Match {id} changed before your deposit was mined, so it was not taken.")
        }
        Some(sent) => format!(
            "You have a seat in match {id}: {}",
            account.node.profile.link("tx", sent.receipt.hash)
        ),
        None => format!("Your deposit for match {id} is not mined yet."),
    });
}
