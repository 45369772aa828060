//! Whether terms give an honest player a fair chance. A host is held to the same rules as its guests.

use std::time::Duration;

use alloy::primitives::U256;
use alloy::primitives::aliases::U40;

use super::duration::longest;
use super::error::StakeError;
use super::terms::can_have_allies;
use crate::arena::{LONGEST_OFFER, Terms};
use crate::chain::{Network, Profile};

/// A bond is at least the stake divided by this. A smaller one makes it nearly free to let a lost game run out.
const LEAST_BOND_DIVISOR: u64 = 20;
/// The least seconds of the clock and the reserve together, which a player has to restart a client or
/// to answer a dispute.
const SHORTEST_WINDOW: u64 = 5 * 60;
/// The least seconds of patience. With less, the time that a relay and a proof take would eat the reserve.
const LEAST_PATIENCE: u32 = 20;
/// The same where the node is on this machine, so that a test of disputes need not wait for long.
const LEAST_LOCAL_PATIENCE: u32 = 5;
/// The most seconds for which a match may be able to lock a stake.
const LONGEST_MATCH: u64 = 30 * 24 * 3600;
/// The seconds from a match's first deposit until the others are due, as the Arena has it.
const DEPOSIT_TIME: u64 = 10 * 60;
/// The seconds by which two players' nodes may differ on the time.
const TIME_SLACK: u64 = 10 * 60;

/// Fails unless the bond and the times of these terms are fair, in a game with so many `turns` for a seat.
///
/// On a development chain any patience, reserve and length will do.
pub(crate) fn check_fairness(
    terms: &Terms,
    turns: u32,
    profile: &Profile,
    network: Network,
) -> Result<(), StakeError> {
    let [stake, bond] = [terms.stake, terms.bond].map(U256::from);
    let least = stake / U256::from(LEAST_BOND_DIVISOR);
    if bond > stake {
        return Err(StakeError::BondTooLarge { bond, stake });
    }
    // An ally that drops out leaves its stake in the pot, so its bond is all that the allies pay for that.
    if can_have_allies(terms.seats()) && bond < stake {
        return Err(StakeError::BondInvitesAllies { bond, stake });
    }
    if bond < least {
        return Err(StakeError::BondTooSmall { bond, least });
    }
    let most = profile.most_confirmations(Duration::from_secs(terms.clock.into()) / 4);
    if terms.confirmations > most {
        let (chain, given, clock) = (profile.name.clone(), terms.confirmations, terms.clock);
        return Err(StakeError::TooManyConfirmations { chain, given, clock, most });
    }
    if network.is_development() {
        return Ok(());
    }

    let least = if network.local { LEAST_LOCAL_PATIENCE } else { LEAST_PATIENCE };
    if terms.has_channel() && terms.patience < least {
        return Err(StakeError::PatienceTooShort { patience: terms.patience, least });
    }
    if terms.window() < SHORTEST_WINDOW {
        return Err(StakeError::TooLittleTime { window: terms.window(), least: SHORTEST_WINDOW });
    }
    let whole = longest(terms, turns).whole;
    if whole > LONGEST_MATCH {
        return Err(StakeError::TooLong { whole, most: LONGEST_MATCH });
    }
    Ok(())
}

/// Fails unless a deposit that is sent at the chain's time `now` can be mined by `due`, and none can be
/// mined much later than a day from now.
pub(crate) fn check_expiry(
    terms: &Terms,
    due: u64,
    now: u64,
    profile: &Profile,
) -> Result<(), StakeError> {
    if due < now + u64::from(profile.shortest_clock(1) / 2) {
        return Err(StakeError::Expired);
    }
    if terms.expiry.to::<u64>() > now + u64::from(LONGEST_OFFER) + TIME_SLACK {
        return Err(StakeError::ExpiresTooLate);
    }
    Ok(())
}

/// The expiry for terms that are about to be paid for. A deposit that gets stuck then starts no match later.
pub(crate) fn near_expiry(draft: &Terms, now: u64) -> U40 {
    draft.expiry.min(U40::saturating_from(now + DEPOSIT_TIME))
}
