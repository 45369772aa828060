//! What `fog host` and `fog join` show and ask before money moves. The checks are the client's.

use alloy::primitives::aliases::U96;
use alloy::primitives::{Address, U256};
use anyhow::Result;
use clap::Args;
use fogbound_core::arena::Terms;
use fogbound_core::chain::Url;
use fogbound_core::game::Blueprint;
use fogbound_core::relay::{joined_addresses, mixer_of, parse_addresses};
use fogbound_core::staking::{MOST_UNASKED_DEPOSIT, Review};
use fogbound_core::text::quoted;
use fogbound_core::units::{counted, date, ether, gwei, parse_amount, round_up, short_ether, span};
use fogbound_core::{Client, Deployment, KeySet, Tracker};

use crate::cli::account::{Account, AccountOptions};
use crate::cli::attend::SeatOptions;
use crate::cli::gas::GasOptions;
use crate::cli::key_options::{KeysOptions, makers};
use crate::cli::sandbox::prepare;
use crate::cli::tracking;
use crate::cli::unflagged::unflagged;
use crate::game::Playable;
use crate::terminal::{FOG, confirm, note};
use crate::words::report::short_id;

#[derive(Args)]
pub struct StakingOptions {
    /// Stake without asking, and deploy the contracts if they are missing
    #[arg(short, long)]
    pub yes: bool,
    /// The most to pay in, as stake and bond [default: 0.1ether with --yes]
    #[arg(long, value_name = "AMOUNT", value_parser = parse_amount)]
    max_deposit: Option<U96>,
    #[command(flatten)]
    pub gas: GasOptions,
    #[command(flatten)]
    pub seat: SeatOptions,
    #[command(flatten)]
    pub keys: KeysOptions,
    #[command(flatten)]
    pub account: AccountOptions,
}

impl StakingOptions {
    /// The options of a rematch. The limits on gas and on the deposit hold on, and the person is asked again
    /// even after `--yes`.
    pub fn for_rematch(&self) -> Result<Self> {
        Ok(Self { max_deposit: self.max_deposit, ..Self::after_resuming(&self.gas, &self.seat)? })
    }

    /// The options of a rematch of a match that was resumed with these.
    pub fn after_resuming(gas: &GasOptions, seat: &SeatOptions) -> Result<Self> {
        Ok(Self { gas: gas.clone(), seat: seat.clone(), ..unflagged()? })
    }

    /// A client for a new match, with a ceremony's keys or else for personal ones.
    pub fn client<G: Playable>(
        &self,
        account: &Account,
        deployment: Deployment,
        set: Option<&KeySet>,
    ) -> Result<Client<G>> {
        let Account { home, journal, node, wallet, .. } = account;
        let mut keys = None;
        if let Some(set) = set {
            keys = Some(prepare(home.vault()?.keys_to_stake(set, &Blueprint::of::<G>())?));
        }
        let chain = node.chain.clone();
        let client = Client::for_meeting(chain, deployment, keys, journal.clone(), wallet.clone())?;
        let client = client.with_relays(home.relays()).with_most_turns(G::most_turns);
        Ok(match self.max_deposit.or(self.yes.then_some(MOST_UNASKED_DEPOSIT)) {
            Some(most) => client.with_most_deposit(U256::from(most)),
            None => client,
        })
    }
}

/// Shows what is at stake, and fails unless the player agrees. A guest passes the name that the host goes by.
pub fn agree<G: Playable>(
    account: &Account,
    review: &Review,
    hosts_name: &str,
    set: Option<&KeySet>,
    options: &StakingOptions,
) -> Result<()> {
    let terms = review.terms();
    let relays = if terms.has_channel() { parse_addresses(&terms.relays)? } else { Vec::new() };
    let player = account.wallet.address();
    let [clock, reserve] = [terms.clock, terms.reserve].map(|time| span(time.into()));
    let confirmations = counted(terms.confirmations.into(), "confirmation");
    for (label, text) in [
        ("Game", format!("{} on {}", G::describe(&terms.config), account.node.profile.name)),
        ("Against", opponents(review, player, hosts_name)),
        ("Stake", format!("{}, which the winner takes", ether(terms.stake.to()))),
        ("Bond", format!("{}, lost as well if your time runs out", ether(terms.bond.to()))),
        ("Clock", format!("{clock} for each move, answered after {confirmations}")),
        (
            "Reserve",
            format!("{reserve} for the whole match, from which a slower move takes the excess"),
        ),
        ("Longest", longest(review)),
        ("Away", "once half of your reserve is gone, a bot plays until you are back".to_owned()),
        ("Moves", where_moves_go(terms, &relays)),
        ("Gas", gas(review)),
        ("Keys", keys::<G>(account, set)?),
        ("Code", "the contracts are this version's".to_owned()),
        ("Wallet", format!("{player} has {}", short_ether(review.balance()))),
    ] {
        note(format!("{label:9}{text}"));
    }
    remark::<G>(account, review, &relays)?;

    review.check()?;
    let deposit = ether(terms.deposit());
    let question = if terms.host() == player {
        format!("Offer this match, and pay in {deposit} once it is taken?")
    } else {
        format!("Pay in {deposit}?")
    };
    confirm(&question, options.yes)
}

/// Says what else the player should know of the relays, and of other matches.
fn remark<G: Playable>(account: &Account, review: &Review, relays: &[Url]) -> Result<()> {
    let terms = review.terms();
    for complaint in review.complaints() {
        note(format!("Relay {complaint}"));
    }
    if let Some(relay) = review.added_relay() {
        note(format!("You add the relay {relay}, and the other players are told of it."));
    } else if terms.has_channel() && terms.host() == account.wallet.address() {
        note("A guest may add a public relay, which you then use too.");
    }
    if G::GATHERS.is_some() && terms.seats() > 2 {
        note(match mixer_of(relays) {
            Some(mixer) => format!(
                "Answers go through the mixer at {mixer}. They are anonymous if it is honest, in each turn in \
                 which all of them arrive."
            ),
            None => {
                "Answers go by name, since the match has no `fog relay` to mix them.".to_owned()
            }
        });
    }
    if tracking::open_matches(account)?.iter().any(Tracker::is_under_way) {
        note(format!(
            "You have other matches under way, which need gas and attention too: see `{FOG} matches`."
        ));
    }
    Ok(())
}

/// Whom `player` would play against.
fn opponents(review: &Review, player: Address, hosts_name: &str) -> String {
    let mut others: Vec<String> = review.opponents().iter().map(Address::to_string).collect();
    let terms = review.terms();
    if terms.host() != player && !hosts_name.is_empty() {
        others[0] += &format!(", who goes by {}", quoted(hosts_name));
    }
    match (&others[..], terms.seats()) {
        ([], _) => "whoever pays first".to_owned(),
        (_, 2) => others.join(" or "),
        (_, seats) => format!("{}, at a table of {seats}", others.join(", ")),
    }
}

fn longest(review: &Review) -> String {
    let Some((longest, end)) = review.longest() else {
        return "this game sets no limit on its turns".to_owned();
    };
    format!(
        "an opponent can stall for {} at most, and the match is over by {} at the latest",
        span(longest.stall),
        date(end)
    )
}

fn where_moves_go(terms: &Terms, relays: &[Url]) -> String {
    if !terms.has_channel() {
        return "on the chain, each a transaction".to_owned();
    }
    let patience = span(terms.patience.into());
    format!(
        "in a channel, with {patience} for each, and else on the chain; relays: {}",
        joined_addresses(relays)
    )
}

fn gas(review: &Review) -> String {
    let longest_game = review.longest_game();
    format!(
        "at most {}; the longest game would cost {} at the present {}",
        ether(review.plan().limit),
        ether(round_up(longest_game.total())),
        gwei(longest_game.price)
    )
}

fn keys<G: Playable>(account: &Account, set: Option<&KeySet>) -> Result<String> {
    let Some(set) = set else {
        return Ok(
            "personal: your opponent proves under yours, and you check theirs before you pay"
                .into(),
        );
    };
    let makers = makers(&account.home.vault()?, set, &Blueprint::of::<G>())?;
    Ok(format!("{}, made by {makers}", short_id(set.digest())))
}
