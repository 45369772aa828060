//! The checks that a client makes with the chain before it deposits.

use alloy::primitives::B256;

use super::account::Client;
use crate::arena::{IRules, Sitter, Terms};
use crate::chain::{self, ChainError, Selection};
use crate::channel::SessionKey;
use crate::deployment::Deployment;
use crate::error::Error;
use crate::follower::Follower;
use crate::game::Game;
use crate::invitation::Invitation;
use crate::relay::{self, Complaint, RelayError};
use crate::staking::{self, StakeError};

impl<G: Game> Client<G> {
    /// Fails unless the terms give an honest player a fair chance, and the account can deposit.
    pub(super) async fn check(&self, terms: &Terms) -> Result<(), Error> {
        let resources = &self.resources;
        if !resources.keys.may_stake() {
            return Err(StakeError::UncheckedKeys.into());
        }
        if !self.has_seen_code {
            self.deployment.verify(&*resources.chain, resources.keys.game()).await?;
        }
        staking::check_terms(terms, &resources.chain.profile())?;
        self.check_seats(terms)?;
        if terms.has_channel() {
            relay::parse_addresses(&terms.relays)?;
            resources.connect.as_ref().ok_or(RelayError::NoTransport)?;
        }
        let start = IRules::startCall {
            context: terms.id(),
            config: terms.config.clone(),
            seats: terms.seats(),
        };
        chain::read(&resources.referee.copy, terms.rules, &start)
            .map_err(|refusal| StakeError::Unplayable(G::NAME, refusal))?;
        G::check_attachment(&terms.config, &self.attachment)
            .map_err(StakeError::OtherAttachment)?;

        let player = resources.wallet.address();
        let deposit = terms.deposit();
        let balance = resources.chain.balance(player).await?;
        if balance < deposit {
            return Err(StakeError::CannotDeposit { player, deposit, balance }.into());
        }
        Ok(())
    }

    /// Fails unless the account has a seat for which only it can sign, and each seat has the right keys. The
    /// host writes the terms, so none of that can be taken on trust.
    fn check_seats(&self, terms: &Terms) -> Result<(), Error> {
        let wallet = &self.resources.wallet;
        let player = wallet.address();
        let seat = terms.seat_of(player).ok_or(StakeError::NotInvited(player))?;
        let Sitter { signer, nonce, .. } = terms.sitters[usize::from(seat)];
        if signer != player && signer != self.sitter_with(nonce).signer {
            return Err(StakeError::OtherSigner.into());
        }
        self.resources.keys.by_seat(terms, player)?;
        Ok(())
    }

    /// The account's seat in a match, with the signer that derives from this nonce.
    pub(super) fn sitter_with(&self, nonce: B256) -> Sitter {
        let wallet = &self.resources.wallet;
        let Deployment { chain_id, arena, .. } = self.deployment;
        let signer = SessionKey::signer(wallet, chain_id, arena, nonce);
        let keys = self.resources.keys.own().commitment();
        Sitter { player: wallet.address(), signer, nonce, keys }
    }

    /// Reads an offer as it stands. It fails unless this account can safely join it.
    pub(super) async fn inspect(&self, invitation: &Invitation) -> Result<Follower, Error> {
        self.check_contracts(invitation)?;
        self.check(&invitation.terms).await?;
        let follower = self.read_match(invitation).await.map_err(StakeError::Unreadable)?;
        let now = self.resources.chain.now().await?;
        staking::check_offer(follower.record(), self.resources.wallet.address(), now)?;
        Ok(follower)
    }

    /// Makes each kind of request that following a match takes. A node that cannot serve one must be
    /// found out before the deposit, and not when the clock runs.
    pub(super) async fn read_match(&self, invitation: &Invitation) -> Result<Follower, ChainError> {
        let chain = &*self.resources.chain;
        let mut follower = Follower::of(invitation);
        follower.sync(chain).await?;
        // A match that is not yet offered has no events to read.
        if follower.record().deposited.is_empty() {
            let newest = follower.height();
            chain
                .logs(invitation.arena, Selection::Subject(invitation.terms.id()), newest..=newest)
                .await?;
        }
        Ok(follower)
    }

    /// Fails if the chain's time is further behind the machine's than a match on these terms can bear.
    pub(super) async fn check_lag(&self, terms: &Terms) -> Result<(), Error> {
        let chain = &self.resources.chain;
        let seconds = self.resources.clock.now().as_secs().saturating_sub(chain.now().await?);
        let is_behind = seconds > chain.profile().greatest_skew(terms.clock).as_secs();
        if is_behind && !chain.network().is_development() {
            return Err(StakeError::NodeBehind { seconds }.into());
        }
        Ok(())
    }

    /// Fails unless a relay of the terms carries a packet. It gives what is wrong with the others.
    pub(super) async fn try_relays(&self, terms: &Terms) -> Result<Vec<Complaint>, RelayError> {
        let Some(connect) = self.resources.connect.as_ref().filter(|_| terms.has_channel()) else {
            return Ok(Vec::new());
        };
        let addresses = relay::parse_addresses(&terms.relays)?;
        relay::probe(&mut *connect(&addresses), &addresses, &*self.resources.clock).await
    }
}
