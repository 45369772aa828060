//! What a player is shown before staking.

use alloy::primitives::{Address, U256};
use url::Url;

use super::duration::{Longest, longest};
use super::error::StakeError;
use super::pricing::{least_budget, least_stake};
use super::terms::{Proposal, usual_bond};
use crate::arena::Terms;
use crate::chain::{Cost, Plan};
use crate::invitation::Invitation;
use crate::relay::Complaint;

/// What is known of a match's gas before it is priced.
#[derive(Clone, Copy, Debug)]
pub struct GasRequest {
    /// Gives the most gas that one seat can need on the chain, for a number of seats and a config. It is
    /// asked only about terms that the game's Rules accept.
    pub most_gas: fn(u8, &[u8]) -> u64,
    /// The budget that the player has named. Without one it is what giving up would lose.
    pub limit: Option<U256>,
}

/// How a player comes to a match.
#[derive(Clone)]
pub(crate) enum Side {
    Host(Proposal),
    Guest(Box<Invitation>),
}

/// A match whose terms, contracts, node and relays have been checked, with its price. A client makes one, and
/// stakes on nothing else.
pub struct Review {
    pub(crate) side: Side,
    pub(crate) terms: Terms,
    pub(crate) player: Address,
    pub(crate) balance: U256,
    /// Whether the account gets its money only after this review.
    pub(crate) is_funded_later: bool,
    pub(crate) longest_game: Cost,
    pub(crate) gas: GasRequest,
    /// The most turns that a seat can get, if the game says.
    pub(crate) turns: Option<u32>,
    /// The Unix time by which the match starts, if it does.
    pub(crate) latest_start: u64,
    pub(crate) added_relay: Option<Url>,
    /// The relays of the player's own choice that keep the seat's backup.
    pub(crate) backup_relays: Vec<Url>,
    pub(crate) complaints: Vec<Complaint>,
}

impl Review {
    /// The match's terms. What only a meeting can fill in is left open, and a host's nonce and expiry are
    /// drawn again later.
    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// The accounts that may sit in the other seats, with the host's first. There are none if anybody may.
    pub fn opponents(&self) -> Vec<Address> {
        let Side::Host(proposal) = &self.side else {
            let players = self.terms.sitters.iter().map(|sitter| sitter.player);
            return players.filter(|player| *player != self.player).collect();
        };
        proposal.stakes.guests.clone()
    }

    /// How long the match can last, and the Unix time by which it is over, if the game limits its turns.
    pub fn longest(&self) -> Option<(Longest, u64)> {
        let longest = longest(&self.terms, self.turns?);
        Some((longest, self.latest_start + longest.whole))
    }

    /// The relay that a guest adds to the match.
    pub fn added_relay(&self) -> Option<&Url> {
        self.added_relay.as_ref()
    }

    /// What the player's account holds.
    pub fn balance(&self) -> U256 {
        self.balance
    }

    /// What the longest game would cost at the present price, with every dispute.
    pub fn longest_game(&self) -> Cost {
        self.longest_game
    }

    /// What is wrong with those of the match's relays that have failed a test. At least one has passed it.
    pub fn complaints(&self) -> &[Complaint] {
        &self.complaints
    }

    /// The gas budget that the match gets.
    pub fn plan(&self) -> Plan {
        Plan { limit: self.gas.limit.unwrap_or(self.terms.at_risk()), gas: self.longest_game.gas }
    }

    /// Fails unless both the budget and the account can see the longest game through. Staking checks
    /// this too, so a front end calls it only to refuse before it asks.
    pub fn check(&self) -> Result<(), StakeError> {
        let terms = &self.terms;
        let budget = self.plan().limit;
        let least_budget = least_budget(self.longest_game);
        if budget < least_budget {
            let usual_bond = usual_bond(terms.stake, terms.seats());
            let fixed_bond = Some(terms.bond).filter(|&bond| bond != usual_bond);
            let least_stake = least_stake(least_budget, terms.seats(), fixed_bond).to();
            return Err(StakeError::GasTooDear {
                budget,
                least_budget,
                least_stake: self.gas.limit.is_none().then_some(least_stake),
                is_host: matches!(self.side, Side::Host(_)),
            });
        }
        if self.is_funded_later { Ok(()) } else { self.check_funds() }
    }

    /// Fails unless the account held the deposit, and the gas for the longest game.
    pub(crate) fn check_funds(&self) -> Result<(), StakeError> {
        let Self { player, balance, .. } = *self;
        let needed = self.terms.deposit() + least_budget(self.longest_game);
        if balance < needed {
            return Err(StakeError::CannotPlayOut { player, needed, balance });
        }
        Ok(())
    }
}
