//! A game as a friendly match needs it, and the terms on which it can be played.

use std::collections::BTreeSet;

use alloy::primitives::{Address, B256, Bytes, Uint};
use url::Url;

use super::judge::Judge;
use crate::arena::{LONGEST_OFFER, MOST_SEATS, Sitter, Terms};
use crate::chain::Network;
use crate::deployment::Deployment;
use crate::error::{Error, FriendlyError};
use crate::game::{AnyGame, Blueprint, Game};
use crate::invitation::{Invitation, NO_CHAIN};
use crate::keys::{KeyOrigin, Outline, circuits_digest};
use crate::relay;
use crate::staking::{LONGEST_CLOCK, StakeError};

/// Where a friendly match is, as far as the rules for somebody else's relays go.
pub const NETWORK: Network = Network { chain_id: NO_CHAIN, local: false };
/// The free seconds for each move, unless the host names others.
pub const USUAL_CLOCK: u32 = 120;
/// A shorter clock would run out on a slow relay.
const SHORTEST_CLOCK: u32 = 10;
/// The most constraints of a circuit whose Bulletproof takes well under a second.
const LARGEST_QUICK_CIRCUIT: usize = 6000;

/// How the moves of a friendly match are proven.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proofs {
    /// Bulletproofs need no keys, and convince anybody.
    Bulletproofs,
    /// Groth16 is far quicker. Each move is proven under the personal keys of every other seat.
    Groth16,
}

/// What a host chooses for a friendly match.
#[derive(Clone, Debug)]
pub struct FriendlyTerms {
    /// How many seats it has.
    pub seats: u8,
    /// The terms that only this game has, as its Rules take them.
    pub config: Bytes,
    /// The part of those that does not travel, such as a word list.
    pub attachment: Bytes,
    /// The free seconds for each move.
    pub clock: u32,
    /// The seconds that each seat has for the whole match, from which a slower move takes the excess.
    pub reserve: u32,
    /// How moves are proven. Without a choice it is by [`FriendlyGame::usual_proofs`].
    pub proofs: Option<Proofs>,
}

/// Any game of the Arena, with its types erased.
#[derive(Clone, Copy)]
pub struct FriendlyGame {
    pub(super) blueprint: Blueprint,
    pub(super) erased: AnyGame,
    check_attachment: fn(&[u8], &Bytes) -> anyhow::Result<()>,
}

impl FriendlyGame {
    /// The game `G`.
    pub fn of<G: Game>() -> Self {
        let check_attachment = G::check_attachment;
        Self { blueprint: Blueprint::of::<G>(), erased: AnyGame::of::<G>(), check_attachment }
    }

    /// Bulletproofs if all of the game's circuits are small, and otherwise Groth16.
    pub fn usual_proofs(&self) -> Result<Proofs, Error> {
        for circuit in self.blueprint.circuits {
            if Outline::of(circuit)?.constraints > LARGEST_QUICK_CIRCUIT {
                return Ok(Proofs::Groth16);
            }
        }
        Ok(Proofs::Bulletproofs)
    }

    /// Draws up a match whose seats are all empty, and checks it. It can be joined until `expiry`.
    pub(super) fn draft(
        &self,
        chosen: &FriendlyTerms,
        relays: &[Url],
        (now, open_for): (u64, u32),
    ) -> Result<Invitation, Error> {
        if open_for > LONGEST_OFFER {
            return Err(StakeError::OpenTooLong.into());
        }
        let (origin, keys) = match chosen.proofs.map_or_else(|| self.usual_proofs(), Ok)? {
            Proofs::Bulletproofs => (KeyOrigin::Bulletproofs, circuits_digest(&self.blueprint)?),
            Proofs::Groth16 => (KeyOrigin::Personal, B256::ZERO),
        };
        let contracts = self.contracts()?;
        let terms = Terms {
            rules: contracts.rules,
            config: chosen.config.clone(),
            stake: Uint::ZERO,
            bond: Uint::ZERO,
            clock: chosen.clock,
            reserve: chosen.reserve,
            expiry: Uint::saturating_from(now + u64::from(open_for)),
            confirmations: 0,
            patience: chosen.clock,
            relays: relay::joined_addresses(relays),
            sitters: vec![Sitter::named(Address::ZERO, keys); chosen.seats.into()],
        };
        let draft = Invitation::new(self.blueprint.name, origin, contracts, terms, 0);
        self.check_draft(&draft, &chosen.attachment)?;
        Ok(draft)
    }

    /// Fails unless this release can play a match on these terms, whoever takes its seats.
    pub fn check_draft(&self, draft: &Invitation, attachment: &Bytes) -> Result<(), Error> {
        self.check_terms(draft)?;
        Judge::new(self.blueprint, draft)?.start(draft)?;
        let checked = (self.check_attachment)(&draft.terms.config, attachment);
        Ok(checked.map_err(StakeError::OtherAttachment)?)
    }

    /// Fails unless this is a match of this release, in which each seat has a key of its own.
    pub(super) fn check_match(&self, invitation: &Invitation) -> Result<(), Error> {
        self.check_terms(invitation)?;
        let terms = &invitation.terms;
        let players: BTreeSet<Address> = terms.players().into_iter().collect();
        if players.len() < terms.sitters.len() || terms.players() != terms.signers() {
            return Err(StakeError::BadSeats.into());
        }
        Ok(())
    }

    fn check_terms(&self, invitation: &Invitation) -> Result<(), Error> {
        let terms = &invitation.terms;
        let has_circuits = |digest| terms.sitters.iter().all(|sitter| sitter.keys == digest);
        let has_other_circuits = invitation.keys == KeyOrigin::Bulletproofs
            && !has_circuits(circuits_digest(&self.blueprint)?);
        if invitation.deployment() != self.contracts()? || has_other_circuits {
            return Err(FriendlyError::OtherRelease(self.blueprint.name).into());
        }
        if !(2..=MOST_SEATS).contains(&terms.sitters.len()) {
            return Err(StakeError::BadSeats.into());
        }
        if !(SHORTEST_CLOCK..=LONGEST_CLOCK).contains(&terms.clock) {
            return Err(FriendlyError::BadClock(SHORTEST_CLOCK).into());
        }
        relay::parse_addresses(&terms.relays)?;
        let has_sound_keys =
            matches!(invitation.keys, KeyOrigin::Bulletproofs | KeyOrigin::Personal);
        let parts = [
            ("stake", terms.deposit().is_zero()),
            ("patience", terms.patience == terms.clock),
            ("kind of keys", has_sound_keys),
        ];
        match parts.into_iter().find(|(_, is_right)| !is_right) {
            Some((part, _)) => Err(FriendlyError::BadTerms(part).into()),
            None => Ok(()),
        }
    }

    /// The contracts, at the addresses that their code gives them on any chain. There is no Arena.
    fn contracts(&self) -> Result<Deployment, Error> {
        Ok(Deployment { arena: Address::ZERO, ..Deployment::canonical(NO_CHAIN, &self.blueprint)? })
    }
}
