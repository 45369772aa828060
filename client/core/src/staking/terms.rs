//! What a host offers, and whether a match can be played on some terms at all.

use std::collections::BTreeSet;

use alloy::primitives::aliases::U96;
use alloy::primitives::{Address, Bytes};
use url::Url;

use super::error::StakeError;
use crate::arena::{LONGEST_OFFER, MOST_SEATS, Record, Terms};
use crate::chain::Profile;

/// The stake unless the host names another: 0.01 ETH.
pub const USUAL_STAKE: U96 = U96::from_limbs([10_000_000_000_000_000, 0]);
/// The most seconds for a round. An opponent can use them all in every round, and the stake is locked
/// meanwhile.
pub(crate) const LONGEST_CLOCK: u32 = 7 * 24 * 3600;
/// The clock of a practice match that has none. The Rules need some clock, and nobody thinks for a week.
pub const NO_CLOCK: u32 = LONGEST_CLOCK;
/// Each seat's reserve unless the host names another: 15 minutes.
pub const USUAL_RESERVE: u32 = 15 * 60;

/// The most that is paid in without asking a person, unless they have named another limit: 0.1 ETH.
pub const MOST_UNASKED_DEPOSIT: U96 = U96::from_limbs([100_000_000_000_000_000, 0]);
/// The most accounts for which a second seat is reserved, which keeps an offer short.
const MOST_GUESTS: usize = 16;

/// What the stake is divided by to give the usual bond in a match of so many seats.
pub(super) fn bond_divisor(seats: u8) -> u64 {
    if can_have_allies(seats) { 1 } else { 10 }
}

/// Whether a seat can drop out of a match of so many seats to help another that plays on.
pub(super) fn can_have_allies(seats: u8) -> bool {
    seats > 2
}

/// The bond for a stake, unless the host names another.
pub fn usual_bond(stake: U96, seats: u8) -> U96 {
    stake / U96::from(bond_divisor(seats))
}

/// The terms that every game has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stakes {
    /// Each seat's part of the pot, in wei.
    pub stake: U96,
    /// What a seat also loses if it is slashed.
    pub bond: U96,
    /// The free seconds for each move.
    pub clock: u32,
    /// The seconds that each seat has for the whole match, from which a slower move takes the excess.
    pub reserve: u32,
    /// Seconds for which the offer stands.
    pub open_for: u32,
    /// The blocks, its own included, that a move needs before it is answered.
    pub confirmations: u8,
    /// The players of the seats after the first, in order. An offer for two seats may name several who
    /// could take the second, or none if anybody may.
    pub guests: Vec<Address>,
    /// How the match is played off the chain. Without this it stays on the chain.
    pub channel: Option<ChannelTerms>,
}

impl Stakes {
    /// The usual terms of two seats with this stake and no clock, for a match whose seats are all taken at once
    /// on a chain without reorgs.
    pub fn for_practice(stake: U96) -> Self {
        Self {
            stake,
            bond: usual_bond(stake, 2),
            clock: NO_CLOCK,
            reserve: 0,
            open_for: 3600,
            confirmations: 1,
            guests: Vec::new(),
            channel: None,
        }
    }
}

/// How a match is played off the chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChannelTerms {
    /// The seconds after which a missing move or signature is disputed.
    pub patience: u32,
    /// The Nostr relays that carry it.
    pub relays: Vec<Url>,
}

/// A match that a host wants to offer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposal {
    /// The terms that every game has.
    pub stakes: Stakes,
    /// How many seats it has.
    pub seats: u8,
    /// The terms that only this game has, as its Rules take them.
    pub config: Bytes,
}

impl Proposal {
    /// Whether it names one guest for each seat after the first.
    pub fn names_all(&self) -> bool {
        self.stakes.guests.len() + 1 == usize::from(self.seats)
    }

    /// Fails unless `host` can draw up terms from it.
    pub(crate) fn check(&self, host: Address) -> Result<(), StakeError> {
        let Self { stakes, seats, .. } = self;
        let named = stakes.guests.len();
        if stakes.open_for > LONGEST_OFFER {
            return Err(StakeError::OpenTooLong);
        }
        if stakes.guests.contains(&host) {
            return Err(StakeError::OwnGuest);
        }
        if *seats != 2 && !self.names_all() {
            return Err(StakeError::OtherNumberOfGuests { seats: *seats, named });
        }
        if named > MOST_GUESTS {
            return Err(StakeError::TooManyGuests(MOST_GUESTS));
        }
        if stakes.channel.as_ref().is_some_and(|channel| channel.patience == 0) {
            return Err(StakeError::NoPatience);
        }
        Ok(())
    }
}

/// Fails unless the clocks of these terms suit the chain, and each seat has a player of its own.
pub(crate) fn check_terms(terms: &Terms, profile: &Profile) -> Result<(), StakeError> {
    let Terms { clock, confirmations, .. } = *terms;
    let chain = profile.name.clone();
    let fewest = profile.fewest_confirmations();
    let shortest = profile.shortest_clock(confirmations);
    if confirmations < fewest {
        return Err(StakeError::TooFewConfirmations { chain, fewest, given: confirmations });
    }
    if clock < shortest {
        return Err(StakeError::ClockTooShort { chain, clock, confirmations, shortest });
    }
    if clock > LONGEST_CLOCK {
        return Err(StakeError::ClockTooLong);
    }
    let players: BTreeSet<Address> = terms.sitters.iter().map(|sitter| sitter.player).collect();
    if players.len() != terms.sitters.len() || !(2..=MOST_SEATS).contains(&players.len()) {
        return Err(StakeError::BadSeats);
    }
    if terms.patience > clock {
        return Err(StakeError::PatienceTooLong);
    }
    Ok(())
}

/// Fails unless `player` has yet to pay for this match, and it has not been called off.
pub(crate) fn check_vacancy(record: &Record, player: Address) -> Result<(), StakeError> {
    if record.ending.is_some() {
        return Err(StakeError::NotOnOffer);
    }
    if record.seat_of(player).is_some() {
        return Err(StakeError::AlreadySeated(player));
    }
    Ok(())
}
