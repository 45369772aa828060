//! The review that comes before a deposit.

use alloy::primitives::aliases::U40;
use alloy::primitives::{Address, B256};
use rand::Rng;
use url::Url;

use super::account::Client;
use crate::arena::{Sitter, Terms};
use crate::backup::backup_relays;
use crate::chain::ChainError;
use crate::error::Error;
use crate::game::Game;
use crate::invitation::Invitation;
use crate::relay;
use crate::staking::{self, GasRequest, Proposal, Review, Side, StakeError};

impl<G: Game> Client<G> {
    /// Checks and prices a match that this account would host. It sends nothing.
    pub async fn review_offer(
        &mut self,
        proposal: &Proposal,
        gas: GasRequest,
    ) -> Result<Review, Error> {
        let draft = self.draft_invitation(proposal).await?;
        let mut review = self.review(Side::Host(proposal.clone()), &draft, gas).await?;
        if let Some(channel) = &proposal.stakes.channel {
            review.complaints = self.try_relays(&channel.relays).await?;
            review.backup_relays = backup_relays(&channel.relays, &[], &review.complaints);
        }
        self.check_code().await?;
        Ok(review)
    }

    /// Checks and prices a match with whole terms that this account would join. It sends nothing.
    ///
    /// `own_relays` are those that the player has chosen. The match's relays must be public, or among them.
    /// The first that the match lacks is added to it, so that the host does not pick them all.
    pub async fn review_invitation(
        &self,
        invitation: &Invitation,
        own_relays: &[Url],
        gas: GasRequest,
    ) -> Result<Review, Error> {
        relay::relays_of(&invitation.terms, self.chain.network(), own_relays)?;
        self.inspect(invitation, &*self.own_keys()?).await?;
        self.review_as_guest(invitation.clone(), own_relays, gas).await
    }

    /// Does all of [`Self::review_invitation`] that can be done before the seats are filled in.
    pub(crate) async fn review_as_guest(
        &self,
        draft: Invitation,
        own_relays: &[Url],
        gas: GasRequest,
    ) -> Result<Review, Error> {
        let relays = relay::relays_of(&draft.terms, self.chain.network(), own_relays)?;
        self.check_contracts(&draft)?;
        let mut review = self.review(Side::Guest(draft.clone().into()), &draft, gas).await?;
        if draft.terms.has_channel() {
            (review.added_relay, review.complaints) =
                self.try_relays_as_guest(&relays, own_relays).await?;
            review.backup_relays = backup_relays(own_relays, &relays, &review.complaints);
        }
        self.check_code().await?;
        Ok(review)
    }

    /// Checks and prices terms, whoever fills their seats. It tries no relay.
    pub(super) async fn review(
        &self,
        side: Side,
        Invitation { terms, .. }: &Invitation,
        gas: GasRequest,
    ) -> Result<Review, Error> {
        self.check_playable(terms).await?;
        self.check_fairness(terms)?;
        let chain = &*self.chain;
        let now = chain.now().await?;
        self.check_lag(terms, now)?;
        staking::check_expiry(terms, terms.expiry.to(), now, &chain.profile())?;

        let player = self.wallet.address();
        let most_gas = (gas.most_gas)(terms.seats(), &terms.config);
        let latest_start = match side {
            Side::Host(_) => terms.expiry,
            Side::Guest(_) => staking::near_expiry(terms, now),
        };
        Ok(Review {
            side,
            terms: terms.clone(),
            player,
            balance: chain.balance(player).await?,
            is_funded_later: self.is_funded_later,
            longest_game: staking::longest_game(chain, most_gas, terms.has_channel()).await?,
            gas,
            turns: (self.most_turns)(terms.seats(), &terms.config),
            latest_start: latest_start.to(),
            added_relay: None,
            backup_relays: Vec::new(),
            complaints: Vec::new(),
        })
    }

    /// A new match, with a fresh nonce, and an expiry that counts from now.
    ///
    /// The guests sign with their accounts' own keys. A second seat that is open to several has no player.
    pub(crate) async fn draft_invitation(
        &mut self,
        proposal: &Proposal,
    ) -> Result<Invitation, Error> {
        proposal.check(self.wallet.address())?;
        let Proposal { stakes, config, .. } = proposal.clone();
        let guests = if proposal.names_all() { stakes.guests } else { vec![Address::ZERO] };
        let keys = self.keys.as_ref().map_or(B256::ZERO, |keys| keys.others().commitment());
        let nonce = self.rng.r#gen::<[u8; 32]>().into();
        let guests = guests.into_iter().map(|guest| Sitter::named(guest, keys));
        let (patience, relays) = match &stakes.channel {
            Some(channel) => (channel.patience, relay::joined_addresses(&channel.relays)),
            None => (0, String::new()),
        };
        let terms = Terms {
            rules: self.deployment.rules,
            config,
            stake: stakes.stake,
            bond: stakes.bond,
            clock: stakes.clock,
            reserve: stakes.reserve,
            expiry: U40::saturating_from(self.chain.now().await? + u64::from(stakes.open_for)),
            confirmations: stakes.confirmations,
            patience,
            relays,
            sitters: [self.sitter_with(nonce)].into_iter().chain(guests).collect(),
        };
        Ok(self.invitation(terms, self.first_block().await?))
    }

    /// A block that is at or before any deposit which is yet to be sent, even after a reorg.
    pub(crate) async fn first_block(&self) -> Result<u64, ChainError> {
        Ok(self.chain.head().await?.number.saturating_sub(self.chain.profile().reorg_depth()))
    }

    /// Fails unless a proposal names a guest for each seat, as whole terms must.
    pub(super) fn check_all_named(proposal: &Proposal) -> Result<(), StakeError> {
        let (seats, named) = (proposal.seats, proposal.stakes.guests.len());
        if proposal.names_all() {
            Ok(())
        } else {
            Err(StakeError::OtherNumberOfGuests { seats, named })
        }
    }
}
