//! What `fog host` and `fog join` show and ask before money moves. The checks are the client's.

use alloy::primitives::Address;
use anyhow::Result;
use clap::Args;
use fogbound_core::arena::Terms;
use fogbound_core::chain::Url;
use fogbound_core::game::Blueprint;
use fogbound_core::relay::{mixer_of, parse_addresses};
use fogbound_core::staking::Review;
use fogbound_core::text::with_causes;
use fogbound_core::units::{ether, gwei, round_up, span};
use fogbound_core::{AnyDriver, Client, Error, KeySet, Tracker};
use pollster::FutureExt;

use crate::cli::account::{Account, AccountOptions};
use crate::cli::attend::SeatOptions;
use crate::cli::gas::GasOptions;
use crate::cli::key_options::{KeysOptions, makers};
use crate::cli::tracking;
use crate::game::Playable;
use crate::terminal::{FOG, confirm, detach_output, interrupt, note};
use crate::words::report::short_id;

/// What is said before the review of a match in a channel, which can take a while.
pub const TRYING_RELAYS: &str = "Checking the match, and trying its relays.";

#[derive(Args)]
pub struct StakingOptions {
    /// Stake without asking
    #[arg(short, long)]
    pub yes: bool,
    #[command(flatten)]
    pub gas: GasOptions,
    #[command(flatten)]
    pub seat: SeatOptions,
    #[command(flatten)]
    pub keys: KeysOptions,
    #[command(flatten)]
    pub account: AccountOptions,
}

/// Shows what is at stake and, if the player agrees, sends the deposit. A guest may add a relay.
pub fn stake<G: Playable>(
    account: &Account,
    client: Client<G>,
    review: Review,
    set: &KeySet,
    own_relay: Option<Url>,
    options: &StakingOptions,
) -> Result<AnyDriver> {
    show::<G>(account, &review, set, own_relay.as_ref())?;
    review.check()?;
    confirm(&format!("Pay in {}?", ether(review.terms().deposit())), options.yes)?;
    let report = |error: &Error| note(format!("Trying again: {}", with_causes(error)));
    let seating = client.prepare(review, report).block_on()?;
    interrupt::catch();
    detach_output();
    account.remember(seating.entry());
    note(format!("Sending the deposit. Stopping now does not take it back: see `{FOG} matches`."));
    let mut driver = seating.deposit().block_on()?;
    if let Some(relay) = own_relay {
        driver.add_relay(relay);
    }

    let id = short_id(driver.invitation().terms.id());
    note(match driver.sent().first().map(|sent| sent.receipt) {
        Some(receipt) if receipt.success => {
            format!(
                "You have a seat in match {id}: {}",
                account.node.profile.link("tx", receipt.hash)
            )
        }
        Some(_) => {
            format!("Match {id} changed before your deposit was mined, so it was not taken.")
        }
        None => format!("Your deposit for match {id} is not mined yet."),
    });
    Ok(driver.into())
}

fn show<G: Playable>(
    account: &Account,
    review: &Review,
    set: &KeySet,
    own_relay: Option<&Url>,
) -> Result<()> {
    let player = account.wallet.address();
    let terms = review.terms();
    let relays = if terms.has_channel() { parse_addresses(&terms.relays)? } else { Vec::new() };
    let longest_game = review.longest_game();
    let clock = span(terms.clock.into());
    let gas = format!(
        "at most {}; the longest game would cost {} at the present {}",
        ether(review.plan().limit),
        ether(round_up(longest_game.total())),
        gwei(longest_game.price)
    );
    let makers = makers(&account.home.vault()?, set, &Blueprint::of::<G>())?;
    for (label, text) in [
        ("Game", format!("{} on {}", G::describe(&terms.config), account.node.profile.name)),
        ("Against", opponents(terms, player)),
        ("Stake", format!("{}, which the winner takes", ether(terms.stake.to()))),
        ("Bond", format!("{}, lost as well if your clock runs out", ether(terms.bond.to()))),
        (
            "Clock",
            format!("{clock} for each move, answered after {} confirmations", terms.confirmations),
        ),
        (
            "Away",
            "once three quarters of a move's time are gone, a bot plays until you are back"
                .to_owned(),
        ),
        ("Moves", where_moves_go(terms, &relays)),
        ("Gas", gas),
        ("Keys", format!("{}, made by {makers}", short_id(set.digest()))),
        ("Code", "the contracts are this version's, with these keys".to_owned()),
        ("Wallet", format!("{player} has {}", ether(review.balance()))),
    ] {
        note(format!("{label:9}{text}"));
    }

    for complaint in review.complaints() {
        note(format!("Relay {complaint}"));
    }
    if let Some(relay) = own_relay {
        note(format!("You add the relay {relay}, and the other players are told of it."));
    } else if terms.has_channel() && terms.host() == player {
        note("A guest may add a public relay, which you then use too.");
    }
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
    Ok(())
}

/// Whom `player` would play against.
fn opponents(terms: &Terms, player: Address) -> String {
    let others = terms.sitters.iter().filter(|sitter| sitter.player != player);
    others.map(|sitter| sitter.player.to_string()).collect::<Vec<_>>().join(", ")
}

fn where_moves_go(terms: &Terms, relays: &[Url]) -> String {
    if !terms.has_channel() {
        return "on the chain, each a transaction".to_owned();
    }
    let relays: Vec<&str> = relays.iter().map(Url::as_str).collect();
    let patience = span(terms.patience.into());
    format!(
        "in a channel, and on the chain if one is {patience} late; relays: {}",
        relays.join(" ")
    )
}
