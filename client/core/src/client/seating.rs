//! Taking a seat in a match with whole terms.

use std::sync::Arc;

use alloy::primitives::Bytes;

use super::account::Client;
use crate::driver::Driver;
use crate::error::Error;
use crate::follower::Follower;
use crate::game::Game;
use crate::invitation::Invitation;
use crate::journal::Entry;
use crate::keys::Keys;
use crate::retry::persist;
use crate::staking::{GasRequest, Proposal, Review, Side, StakeError, Stakes, USUAL_GAS};

impl<G: Game> Client<G> {
    /// Deposits for a match that this client has reviewed, unless [`Review::check`] fails.
    ///
    /// A host deposits first here, and must have named each guest. See [`crate::meeting`] for strangers.
    pub async fn stake(self, review: Review) -> Result<Driver<G>, Error> {
        self.prepare(review, |_| ()).await?.deposit().await
    }

    /// Does all of [`Self::stake`] but the deposit. While the node fails it [goes on trying](persist), and
    /// tells `report`.
    pub async fn prepare(
        mut self,
        review: Review,
        report: impl Fn(&Error),
    ) -> Result<Seating<G>, Error> {
        self.is_funded_later = false;
        review.check()?;
        review.check_funds()?;
        let keys = self.own_keys()?;
        let clock = self.clock.clone();
        let pause = self.chain.profile().poll();
        let seat = async || {
            let invitation = match &review.side {
                Side::Host(proposal) => self.whole_invitation(proposal).await?,
                Side::Guest(invitation) => Invitation::clone(invitation),
            };
            let follower = self.inspect(&invitation, &keys).await?;
            self.seat_as_reviewed(follower, &keys, &review)
        };
        persist(&*clock, pause, report, seat).await
    }

    /// Journals a seat on the whole terms to which a meeting has led, unless a check fails.
    ///
    /// The review may be an hour old, so the match is checked and priced anew. A host pays only after its guests.
    pub(crate) async fn seat(
        &mut self,
        invitation: &Invitation,
        keys: &Arc<Keys>,
        review: &Review,
    ) -> Result<Seating<G>, Error> {
        self.is_funded_later = false;
        let follower = self.inspect(invitation, keys).await?;
        let guests = invitation.terms.sitters.len() - 1;
        if matches!(review.side, Side::Host(_)) && follower.record().deposited.count() < guests {
            return Err(StakeError::GuestsUnpaid.into());
        }
        self.review(review.side.clone(), invitation, review.gas).await?.check()?;
        self.seat_as_reviewed(follower, keys, review)
    }

    /// Offers a match to named guests and takes seat 0, with nobody to ask. Unless the money is play money,
    /// it is reviewed first, as a game of [`USUAL_GAS`].
    pub async fn host(
        mut self,
        stakes: Stakes,
        seats: u8,
        config: Bytes,
    ) -> Result<Driver<G>, Error> {
        let proposal = Proposal { stakes, seats, config };
        if self.chain.network().is_development() {
            let invitation = self.whole_invitation(&proposal).await?;
            return self.join(invitation).await;
        }
        let review = self.review_offer(&proposal, self.unstated_gas()).await?;
        self.stake(review).await
    }

    /// Pays for the account's seat in a match, with nobody to ask. Unless the money is play money, it is
    /// reviewed first, as a game of [`USUAL_GAS`].
    pub async fn join(mut self, invitation: Invitation) -> Result<Driver<G>, Error> {
        if self.chain.network().is_development() {
            let keys = self.own_keys()?;
            let follower = self.inspect(&invitation, &keys).await?;
            return self.seating(follower, &keys)?.deposit().await;
        }
        let review = self.review_invitation(&invitation, &[], self.unstated_gas()).await?;
        self.stake(review).await
    }

    /// The gas of a game that nobody has given a figure for.
    fn unstated_gas(&self) -> GasRequest {
        GasRequest { most_gas: |_, _| USUAL_GAS, limit: self.gas_plan.map(|plan| plan.limit) }
    }

    async fn whole_invitation(&mut self, proposal: &Proposal) -> Result<Invitation, Error> {
        Self::check_all_named(proposal)?;
        self.draft_invitation(proposal).await
    }

    /// Journals the match that `follower` has just read, with the review's budget and relay.
    fn seat_as_reviewed(
        &mut self,
        follower: Follower,
        keys: &Arc<Keys>,
        review: &Review,
    ) -> Result<Seating<G>, Error> {
        self.gas_plan = Some(review.plan());
        self.backup_relays.clone_from(&review.backup_relays);
        let mut seating = self.seating(follower, keys)?;
        if let Some(relay) = review.added_relay() {
            seating.0.add_relay(relay.clone());
        }
        Ok(seating)
    }

    /// Journals the match that `follower` has just read.
    fn seating(&mut self, follower: Follower, keys: &Arc<Keys>) -> Result<Seating<G>, Error> {
        // A host's figure for the first block could make a restart read the whole chain while the clock runs.
        let terms = follower.record().terms.clone();
        let mut driver = self.enter(keys.clone(), terms, follower.first_block())?;
        driver.tracker.follower = follower;
        Ok(Seating(driver))
    }
}

/// A seat that has passed every check and is in the journal. Only its deposit is left to send.
pub struct Seating<G>(Driver<G>);

impl<G> Seating<G> {
    /// The journal's entry for the seat.
    pub fn entry(&self) -> &Entry {
        self.0.entry()
    }

    pub(crate) fn keys(&self) -> &Keys {
        &self.0.resources.keys
    }

    /// Sends the deposit. If the node fails, the driver's steps go on trying.
    pub async fn deposit(mut self) -> Result<Driver<G>, Error> {
        self.0.take_seat().await?;
        Ok(self.0)
    }
}
