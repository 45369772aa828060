//! The checks that a client makes with the chain before it deposits.

use std::collections::BTreeSet;

use alloy::primitives::{Address, B256};
use futures_util::future::join;
use url::Url;

use super::account::Client;
use crate::arena::{IRules, Sitter, Terms};
use crate::chain::{self, ChainError, Selection, is_loopback};
use crate::channel::SessionKey;
use crate::deployment::Deployment;
use crate::error::Error;
use crate::follower::Follower;
use crate::game::{Blueprint, Game};
use crate::invitation::Invitation;
use crate::keys::{KeyOrigin, Keys};
use crate::relay::{self, Complaint, RelayError};
use crate::staking::{self, StakeError};

impl<G: Game> Client<G> {
    /// Fails unless a match on these terms can be played here, and the account can deposit.
    pub(super) async fn check_playable(&self, terms: &Terms) -> Result<(), Error> {
        if self.keys.as_ref().is_some_and(|keys| !keys.may_stake()) {
            return Err(StakeError::UncheckedKeys.into());
        }
        staking::check_terms(terms, &self.chain.profile())?;
        if terms.seats() > 2 && self.key_origin() == KeyOrigin::Personal {
            return Err(StakeError::NeedsCeremony.into());
        }
        if terms.has_channel() {
            relay::parse_addresses(&terms.relays)?;
            self.connector()?;
        }
        let start = IRules::startCall {
            context: terms.id(),
            config: terms.config.clone(),
            seats: terms.seats(),
        };
        chain::read(&self.referee.copy, terms.rules, &start)
            .map_err(|refusal| StakeError::Unplayable(G::NAME, refusal))?;
        G::check_attachment(&terms.config, &self.attachment)
            .map_err(StakeError::OtherAttachment)?;

        let player = self.wallet.address();
        let deposit = terms.deposit();
        let balance = self.chain.balance(player).await?;
        if balance < deposit && !self.is_funded_later {
            return Err(StakeError::CannotDeposit { player, deposit, balance }.into());
        }
        Ok(())
    }

    /// Fails unless the terms, which the game's Rules accept, give an honest player a fair chance, and ask
    /// for no more than the player has allowed.
    pub(super) fn check_fairness(&self, terms: &Terms) -> Result<(), StakeError> {
        let deposit = terms.deposit();
        if let Some(most) = self.most_deposit.filter(|most| deposit > *most) {
            return Err(StakeError::OverMostDeposit { deposit, most });
        }
        let turns = (self.most_turns)(terms.seats(), &terms.config).unwrap_or(1);
        staking::check_fairness(terms, turns, &self.chain.profile(), self.chain.network())?;
        G::check_fairness(&terms.config).map_err(StakeError::UnfairGame)
    }

    /// Fails unless the chain holds this release's contracts.
    pub(super) async fn check_code(&self) -> Result<(), Error> {
        if !self.has_seen_code {
            self.deployment.verify(&*self.chain, &Blueprint::of::<G>()).await?;
        }
        Ok(())
    }

    /// Fails unless the account has a seat for which only it can sign, and each seat has the right keys.
    /// Somebody else may have written the terms, so none of that can be taken on trust.
    fn check_seats(&self, terms: &Terms, keys: &Keys) -> Result<(), Error> {
        let player = self.wallet.address();
        let seat = terms.seat_of(player).ok_or(StakeError::NotInvited(player))?;
        let Sitter { signer, nonce, .. } = terms.sitters[usize::from(seat)];
        if signer != player && signer != self.sitter_with(nonce).signer {
            return Err(StakeError::OtherSigner.into());
        }
        // One seat's signed move could otherwise pass for another's.
        if terms.signers().into_iter().collect::<BTreeSet<Address>>().len() < terms.sitters.len() {
            return Err(StakeError::SharedSigner.into());
        }
        if !keys.may_stake() {
            return Err(StakeError::UncheckedKeys.into());
        }
        keys.by_seat(terms, player)?;
        Ok(())
    }

    /// The account's seat in a match, with the signer that derives from this nonce. It names no keys if
    /// the client has none yet.
    pub(crate) fn sitter_with(&self, nonce: B256) -> Sitter {
        let Deployment { chain_id, arena, .. } = self.deployment;
        let signer = SessionKey::signer(&self.wallet, chain_id, arena, nonce);
        let keys = self.keys.as_ref().map(|keys| keys.own().commitment()).unwrap_or_default();
        Sitter { player: self.wallet.address(), signer, nonce, keys }
    }

    /// Reads a match with whole terms as it stands. It fails unless this account can safely pay for its seat.
    pub(super) async fn inspect(
        &self,
        invitation: &Invitation,
        keys: &Keys,
    ) -> Result<Follower, Error> {
        self.check_contracts(invitation)?;
        self.check_playable(&invitation.terms).await?;
        self.check_seats(&invitation.terms, keys)?;
        self.check_code().await?;
        let mut follower = self.read_match(invitation).await.map_err(StakeError::Unreadable)?;
        // Until a deposit bears it out, the first block is the host's word. A late one would hide the match.
        if follower.logs().is_empty() {
            follower.begin_near_head();
        }
        let record = follower.record();
        staking::check_vacancy(record, self.wallet.address())?;
        let now = self.chain.now().await?;
        staking::check_expiry(&record.terms, record.due, now, &self.chain.profile())?;
        Ok(follower)
    }

    /// Makes each kind of request that following a match takes. A node that cannot serve one must be
    /// found out before the deposit, and not when the clock runs.
    pub(crate) async fn read_match(&self, invitation: &Invitation) -> Result<Follower, ChainError> {
        let chain = &*self.chain;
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

    /// Fails if the chain's time `now` is further behind the machine's than a match on these terms can bear.
    pub(super) fn check_lag(&self, terms: &Terms, now: u64) -> Result<(), StakeError> {
        let seconds = self.clock.now().as_secs().saturating_sub(now);
        let is_behind = seconds > self.chain.profile().greatest_skew(terms.clock).as_secs();
        if is_behind && !self.chain.network().is_development() {
            return Err(StakeError::NodeBehind { seconds });
        }
        Ok(())
    }

    /// Fails unless one of these relays carries a packet. It gives what is wrong with the others.
    pub(crate) async fn try_relays(&self, relays: &[Url]) -> Result<Vec<Complaint>, RelayError> {
        relay::probe(&mut *self.connector()?(relays), relays, &*self.clock).await
    }

    /// Fails unless a relay of the `host`'s carries a packet, and so does one that the guest has chosen.
    ///
    /// The guest has chosen those of its `own` that are among the host's, and the first that is not, which
    /// it adds. A relay on its own machine counts too. This gives the added one, and what is wrong with any.
    pub(super) async fn try_relays_as_guest(
        &self,
        host: &[Url],
        own: &[Url],
    ) -> Result<(Option<Url>, Vec<Complaint>), RelayError> {
        let [host, own] = [host, own].map(relay::distinct);
        let added = own.iter().find(|relay| !host.contains(relay)).cloned();
        let is_chosen = |relay: &&Url| own.contains(relay) || is_loopback(relay);
        let mut chosen: Vec<Url> = host.iter().filter(is_chosen).cloned().collect();
        if chosen == host {
            return Ok((added, self.try_relays(&host).await?));
        }
        chosen.extend(added.clone());
        if chosen.is_empty() {
            return Err(RelayError::HostsAlone);
        }
        match join(self.try_relays(&host), self.try_relays(&chosen)).await {
            (Ok(_), Err(RelayError::NoneCarries(failed))) => Err(RelayError::OwnFail(failed)),
            (of_host, of_guest) => Ok((added, of_guest.and(of_host)?)),
        }
    }
}
