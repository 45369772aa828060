//! Taking a seat: the review that comes first, and the deposit.

use alloy::primitives::Bytes;
use alloy::primitives::aliases::U40;
use rand::Rng;
use url::Url;

use super::account::Client;
use crate::arena::{LONGEST_OFFER, Sitter, Terms};
use crate::driver::Driver;
use crate::error::Error;
use crate::follower::Follower;
use crate::game::Game;
use crate::invitation::Invitation;
use crate::journal::Entry;
use crate::relay;
use crate::retry::persist;
use crate::staking::{self, GasRequest, Proposal, Review, Side, StakeError, Stakes, USUAL_GAS};

impl<G: Game> Client<G> {
    /// Checks and prices a match that this account would host. It sends nothing.
    pub async fn review_offer(
        &mut self,
        proposal: &Proposal,
        gas: GasRequest,
    ) -> Result<Review, Error> {
        if proposal.stakes.open_for > LONGEST_OFFER {
            return Err(StakeError::OpenTooLong.into());
        }
        if proposal.stakes.guests.contains(&self.resources.wallet.address()) {
            return Err(StakeError::OwnGuest.into());
        }
        let terms = self.draft(proposal).await?;
        self.check(&terms).await?;
        self.review(Side::Host(proposal.clone()), terms, gas).await
    }

    /// Checks and prices a match that this account would join. It sends nothing.
    ///
    /// The match's relays must be public, or among those that the player has `allowed`.
    pub async fn review_invitation(
        &self,
        invitation: &Invitation,
        allowed: &[Url],
        gas: GasRequest,
    ) -> Result<Review, Error> {
        relay::relays_of(&invitation.terms, self.resources.chain.network(), allowed)?;
        self.inspect(invitation).await?;
        self.review(Side::Guest(invitation.clone().into()), invitation.terms.clone(), gas).await
    }

    async fn review(&self, side: Side, terms: Terms, gas: GasRequest) -> Result<Review, Error> {
        self.check_lag(&terms).await?;
        let chain = &*self.resources.chain;
        let player = self.resources.wallet.address();
        let balance = chain.balance(player).await?;
        let most_gas = (gas.most_gas)(terms.seats(), &terms.config);
        let longest_game = staking::longest_game(chain, most_gas, terms.has_channel()).await?;
        let complaints = self.try_relays(&terms).await?;
        Ok(Review {
            side,
            terms,
            player,
            balance,
            longest_game,
            named_limit: gas.limit,
            complaints,
        })
    }

    /// Deposits for a match that this client has reviewed, unless [`Review::check`] fails.
    pub async fn stake(self, review: Review) -> Result<Driver<G>, Error> {
        self.prepare(review, |_| ()).await?.deposit().await
    }

    /// Does all of [`Self::stake`] but the deposit. While the node fails it [goes on trying](persist), and
    /// tells `report`.
    pub async fn prepare(
        self,
        review: Review,
        report: impl Fn(&Error),
    ) -> Result<Seating<G>, Error> {
        review.check()?;
        let mut client = self.with_gas_plan(review.plan());
        let clock = client.resources.clock.clone();
        let pause = client.resources.chain.profile().poll();
        // A person may have taken long to agree, so the terms are checked anew.
        let check = async || match &review.side {
            Side::Host(proposal) => client.prepare_offer(proposal).await,
            Side::Guest(invitation) => client.inspect(invitation).await,
        };
        let follower = persist(&*clock, pause, report, check).await?;
        client.seating(follower)
    }

    /// Offers a match and takes seat 0, with nobody to ask. Unless the money is play money, it is reviewed
    /// first, as a game of [`USUAL_GAS`].
    pub async fn host(
        mut self,
        stakes: Stakes,
        seats: u8,
        config: Bytes,
    ) -> Result<Driver<G>, Error> {
        let proposal = Proposal { stakes, seats, config };
        if self.resources.chain.network().is_development() {
            let follower = self.prepare_offer(&proposal).await?;
            return self.seating(follower)?.deposit().await;
        }
        let review = self.review_offer(&proposal, self.unstated_gas()).await?;
        self.stake(review).await
    }

    /// Takes the next seat of a match, with nobody to ask. Unless the money is play money, it is reviewed
    /// first, as a game of [`USUAL_GAS`].
    pub async fn join(self, invitation: Invitation) -> Result<Driver<G>, Error> {
        if self.resources.chain.network().is_development() {
            let follower = self.inspect(&invitation).await?;
            return self.seating(follower)?.deposit().await;
        }
        let review = self.review_invitation(&invitation, &[], self.unstated_gas()).await?;
        self.stake(review).await
    }

    /// The gas of a game that nobody has given a figure for.
    fn unstated_gas(&self) -> GasRequest {
        GasRequest { most_gas: |_, _| USUAL_GAS, limit: self.gas_plan.map(|plan| plan.limit) }
    }

    /// The terms of a new match, with a fresh nonce, and an expiry that counts from now.
    async fn draft(&mut self, proposal: &Proposal) -> Result<Terms, Error> {
        let Proposal { stakes, seats, config } = proposal.clone();
        let patience = stakes.channel.as_ref().map(|channel| channel.patience);
        if patience == Some(0) {
            return Err(StakeError::NoPatience.into());
        }
        let relays = stakes.channel.iter().flat_map(|channel| &channel.relays).map(Url::as_str);
        let now = self.resources.chain.now().await?;
        if stakes.guests.len() + 1 != usize::from(seats) {
            return Err(
                StakeError::OtherNumberOfGuests { seats, named: stakes.guests.len() }.into()
            );
        }
        let nonce = self.resources.rng.r#gen::<[u8; 32]>().into();
        let keys = self.resources.keys.others().commitment();
        let guests = stakes.guests.iter().map(|&guest| Sitter::named(guest, keys));
        Ok(Terms {
            rules: self.deployment.rules,
            config,
            stake: stakes.stake,
            bond: stakes.bond,
            clock: stakes.clock,
            reserve: stakes.reserve,
            expiry: U40::saturating_from(now + u64::from(stakes.open_for)),
            confirmations: stakes.confirmations,
            sitters: [self.sitter_with(nonce)].into_iter().chain(guests).collect(),
            patience: patience.unwrap_or(0),
            relays: relays.collect::<Vec<_>>().join(" "),
        })
    }

    /// Draws up and checks the terms of an offer, and starts to follow its match.
    async fn prepare_offer(&mut self, proposal: &Proposal) -> Result<Follower, Error> {
        let terms = self.draft(proposal).await?;
        self.check(&terms).await?;
        // A reorg can move the offer to a lower block.
        let chain = &self.resources.chain;
        let first_block = chain.head().await?.number.saturating_sub(chain.profile().reorg_depth());
        let invitation = self.invitation(terms, first_block);
        Ok(self.read_match(&invitation).await.map_err(StakeError::Unreadable)?)
    }

    /// Journals the match that `follower` has just read.
    fn seating(self, follower: Follower) -> Result<Seating<G>, Error> {
        // A host's figure for the first block could make a restart read the whole chain while the clock runs.
        let mut driver = self.enter(follower.record().terms.clone(), follower.first_block())?;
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

    /// Sends the deposit. If the node fails, the driver's steps go on trying.
    pub async fn deposit(mut self) -> Result<Driver<G>, Error> {
        self.0.take_seat().await?;
        Ok(self.0)
    }
}
