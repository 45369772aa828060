//! What `fog host` and `fog join` show and ask before money moves. The checks are the client's.

use alloy::primitives::U256;
use alloy::primitives::aliases::U96;
use anyhow::Result;
use clap::Args;
use fogbound_core::arena::Terms;
use fogbound_core::game::Blueprint;
use fogbound_core::relay::{mixer_of, parse_addresses};
use fogbound_core::staking::{MOST_UNASKED_DEPOSIT, Review, Summary, Wording};
use fogbound_core::units::{parse_amount, short_ether};
use fogbound_core::{Client, Deployment, KeySet, Tracker};

use crate::cli::account::{Account, AccountOptions};
use crate::cli::attend::SeatOptions;
use crate::cli::gas::GasOptions;
use crate::cli::key_options::{KeysOptions, makers};
use crate::cli::sandbox::prepare;
use crate::cli::unflagged::unflagged;
use crate::cli::{elsewhere, tracking};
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
    let Summary { mut rows, remarks, question } = review.summary(Wording {
        game: &G::describe(&review.terms().config),
        chain: &account.node.profile.name,
        hosts_name,
        ceremony: set.map(|set| ceremony::<G>(account, set)).transpose()?,
    });
    let player = account.wallet.address();
    rows.push(("Wallet", format!("{player} has {}", short_ether(review.balance()))));
    for (label, text) in rows {
        note(format!("{label:9}{text}"));
    }
    remarks.into_iter().for_each(note);
    remark::<G>(account, review.terms())?;

    review.check()?;
    confirm(&question, options.yes)
}

/// Says what else the player should know of the mixer, and of other matches.
fn remark<G: Playable>(account: &Account, terms: &Terms) -> Result<()> {
    let relays = if terms.has_channel() { parse_addresses(&terms.relays)? } else { Vec::new() };
    if G::GATHERS.is_some() && terms.seats() > 2 {
        note(match mixer_of(&relays) {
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
    // Another command's matches draw their gas from the same wallet.
    elsewhere::warn_of_open(&account.home, "guard")?;
    Ok(())
}

/// A ceremony's keys and their makers, in words.
fn ceremony<G: Playable>(account: &Account, set: &KeySet) -> Result<String> {
    let makers = makers(&account.home.vault()?, set, &Blueprint::of::<G>())?;
    Ok(format!("{}, made by {makers}", short_id(set.digest())))
}
