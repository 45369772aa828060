//! What to type after an error. The engine names only the cause.

use alloy::primitives::U256;
use fogbound_core::chain::ChainError;
use fogbound_core::friendly::FriendlyError;
use fogbound_core::relay::RelayError;
use fogbound_core::staking::StakeError;
use fogbound_core::units::{ether, round_up};
use fogbound_core::{DeploymentError, Error, InvitationError, JournalError, KeyError};
use verifier_gen::ceremony::CeremonyError;

use crate::terminal::FOG;

/// The program that plays the matches of the first Arena.
pub const EARLIER_RELEASE: &str = "the earlier release, fog 0.1.0";

/// Wei as a flag takes them, rounded up, such as `0.012ether`.
pub fn amount(wei: U256) -> String {
    ether(round_up(wei)).replace(" ETH", "ether")
}

/// An error with its causes, and then what the person can do about it.
pub fn explain(error: &anyhow::Error) -> String {
    format!("{error:#}{}", error.chain().find_map(advice).unwrap_or_default())
}

/// The words that follow the message of one of the engine's errors.
fn advice(error: &(dyn std::error::Error + 'static)) -> Option<String> {
    // The engine's outer errors pass on their inner ones' messages, and hide them from a list of causes.
    match error.downcast_ref() {
        Some(Error::Chain(error)) => return for_chain(error),
        Some(Error::Journal(error)) => return for_journal(error),
        Some(Error::Keys(error)) => return for_keys(error),
        Some(Error::Deployment(error)) => return for_deployment(error),
        Some(Error::Stake(error)) => return for_stake(error),
        Some(Error::Relay(RelayError::NoneCarries(_))) => {
            return Some(format!(
                ".\nNothing was staked. The host can name another with --relay, such as one from `{FOG} relay`"
            ));
        }
        Some(Error::Relay(RelayError::HostsAlone | RelayError::OwnFail(_))) => {
            return Some(": pass a relay of your own choice to --relay".into());
        }
        Some(Error::Relay(RelayError::NotPublic(_))) => {
            return Some(": if you expect it, pass it to --relay".into());
        }
        _ => {}
    }
    if let Some(InvitationError::NewerFormat) = error.downcast_ref() {
        return Some(format!(": upgrade {FOG}"));
    }
    if let Some(FriendlyError::NewerFormat) = error.downcast_ref() {
        return Some(format!(": upgrade {FOG}"));
    }
    if let Some(InvitationError::EarlierFormat) = error.downcast_ref() {
        return Some(format!(": use {EARLIER_RELEASE}, or ask the host to upgrade"));
    }
    if let Some(CeremonyError::UntrustedPowers(_)) = error.downcast_ref() {
        return Some(format!("\nIf you trust its makers, run `{FOG} keys trust` with that digest"));
    }
    (error.downcast_ref().and_then(for_chain))
        .or_else(|| for_journal(error.downcast_ref()?))
        .or_else(|| for_keys(error.downcast_ref()?))
        .or_else(|| for_deployment(error.downcast_ref()?))
        .or_else(|| for_stake(error.downcast_ref()?))
}

fn for_chain(error: &ChainError) -> Option<String> {
    let ChainError::OverBudget(shortfall) = error else { return None };
    Some(raise_budget(shortfall.enough))
}

/// The advice for a transaction that needs a budget of this many wei.
pub(super) fn raise_budget(enough: U256) -> String {
    format!(": --max-gas {} would do", amount(enough))
}

fn for_journal(error: &JournalError) -> Option<String> {
    matches!(error, JournalError::NewerFormat(_)).then(|| format!(": upgrade {FOG} to open it"))
}

fn for_keys(error: &KeyError) -> Option<String> {
    Some(match error {
        KeyError::Missing(_) => format!(": get their folder, and run `{FOG} keys verify` on it"),
        KeyError::Damaged(_) => format!(": run `{FOG} keys verify` on another copy"),
        KeyError::Lost(_) => {
            format!(
                ": bring them back with `{FOG} rebuild MATCH`, or from an export with `{FOG} journal import`"
            )
        }
        KeyError::Foreign(digest) => format!(
            ".\nRun `{FOG} keys contribute` on their folder and send it back, for a new match. Or, if you trust \
             a contributor who is not your opponent, run `{FOG} keys trust {digest:x}`"
        ),
        _ => return None,
    })
}

fn for_deployment(error: &DeploymentError) -> Option<String> {
    match error {
        DeploymentError::Chain(error) => for_chain(error),
        DeploymentError::NotDeployed(..) => Some(format!(": run `{FOG} deploy`")),
        DeploymentError::NotCanonical => Some(format!(": deploy them with `{FOG} deploy`")),
        _ => None,
    }
}

fn for_stake(error: &StakeError) -> Option<String> {
    Some(match *error {
        StakeError::OwnGuest => ": name another with --against".to_owned(),
        StakeError::OtherNumberOfGuests { .. } => ": name each with --against".to_owned(),
        StakeError::NeedsCeremony => {
            format!(": hold one with `{FOG} keys new`, and pass its folder to --keys")
        }
        StakeError::OtherKindOfKeys => ": leave out --keys".to_owned(),
        StakeError::OverMostDeposit { deposit, .. } => {
            format!(": pass --max-deposit {} to agree", amount(deposit))
        }
        StakeError::OverLimit { enough, .. } => {
            format!(": pass --max-gas {} to agree", amount(enough))
        }
        StakeError::GasTooDear { least_budget, least_stake, is_host, .. } => {
            let other_way = match least_stake.map(amount) {
                Some(stake) if is_host => format!("pass --stake {stake}, or "),
                Some(stake) => format!("ask for a stake of {stake}, or "),
                None => String::new(),
            };
            format!(". To play, {other_way}pass --max-gas {}", amount(least_budget))
        }
        _ => return None,
    })
}
