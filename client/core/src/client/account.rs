//! What a client is given, and how it goes on with a match that it has entered.

use std::marker::PhantomData;
use std::sync::Arc;

use alloy::primitives::{Bytes, U256};
use rand::rngs::OsRng;
use url::Url;

use crate::arena::Terms;
use crate::chain::{Chain, Embedded, Plan, Wallet};
use crate::channel::Referee;
use crate::clock::{self, Clock};
use crate::deployment::Deployment;
use crate::driver::{AnyDriver, Driver, Resources};
use crate::error::Error;
use crate::game::{AnyGame, Blueprint, Game, SecretRng};
use crate::invitation::Invitation;
use crate::journal::{Journal, Note};
use crate::keys::{KeyError, KeyOrigin, Keys};
use crate::relay::{Connect, Courier, RelayError};
use crate::staking::{self, StakeError};
use crate::tracker::Tracker;

/// One account, ready to play one game on contracts that it has checked.
///
/// To stake, it first makes a [`Review`](staking::Review) of an [offer](Self::review_offer) or an
/// [invitation](Self::review_invitation), which a front end shows. It then [stakes](Self::stake) on that.
/// Players who have no whole terms yet hand it to a [meeting](crate::meeting).
pub struct Client<G> {
    pub(crate) chain: Arc<dyn Chain>,
    pub(super) deployment: Deployment,
    pub(super) referee: Referee,
    /// The keys of its matches. With personal keys it has none, until a meeting has brought the opponent's.
    pub(crate) keys: Option<Arc<Keys>>,
    journal: Arc<Journal>,
    pub(crate) wallet: Wallet,
    pub(crate) rng: Box<dyn SecretRng>,
    pub(crate) clock: Arc<dyn Clock>,
    connect: Option<Connect>,
    pub(super) attachment: Bytes,
    /// The relays that keep the backup of a seat that it takes.
    pub(super) backup_relays: Vec<Url>,
    /// The budget that takes the place of the one that the journal has for the match.
    pub(super) gas_plan: Option<Plan>,
    pub(super) most_deposit: Option<U256>,
    /// Whether the account gets its money only after the review.
    pub(super) is_funded_later: bool,
    pub(super) most_turns: fn(u8, &[u8]) -> Option<u32>,
    /// Whether a node has shown that the contracts are there.
    pub(super) has_seen_code: bool,
    game: PhantomData<fn() -> G>,
}

impl<G: Game> Client<G> {
    /// A client that draws its secrets from the operating system, and keeps time by the system's clock.
    ///
    /// It fails unless `keys` may be used on this chain, and `deployment` is this release's code.
    pub async fn new(
        chain: Arc<dyn Chain>,
        deployment: Deployment,
        keys: Arc<Keys>,
        journal: Arc<Journal>,
        wallet: Wallet,
    ) -> Result<Self, Error> {
        Self::check_keys(&keys, &*chain)?;
        let copy = deployment.verify(&*chain, keys.game()).await?;
        Ok(Self::with_copy(copy, chain, deployment, Some(keys), journal, wallet))
    }

    /// A client that can [resume](Self::resume) a match whose deposit is paid.
    ///
    /// On a public chain the contracts' addresses fix their code, so no node is asked, and none that is
    /// down or lies can keep the player from the match.
    pub async fn for_resuming(
        chain: Arc<dyn Chain>,
        deployment: Deployment,
        keys: Arc<Keys>,
        journal: Arc<Journal>,
        wallet: Wallet,
    ) -> Result<Self, Error> {
        if chain.network().is_development() {
            return Self::new(chain, deployment, keys, journal, wallet).await;
        }
        Self::for_meeting(chain, deployment, Some(keys), journal, wallet)
    }

    /// A client that can [meet](crate::meeting) others, with a ceremony's `keys` or else with personal ones.
    ///
    /// It asks no node. A review checks the contracts' code last, so that a front end can offer to deploy
    /// them when nothing else stands in the way.
    pub fn for_meeting(
        chain: Arc<dyn Chain>,
        deployment: Deployment,
        keys: Option<Arc<Keys>>,
        journal: Arc<Journal>,
        wallet: Wallet,
    ) -> Result<Self, Error> {
        keys.iter().try_for_each(|keys| Self::check_keys(keys, &*chain))?;
        let copy = deployment.rebuild(chain.network(), &Blueprint::of::<G>())?;
        let client = Self::with_copy(copy, chain, deployment, keys, journal, wallet);
        Ok(Self { has_seen_code: false, ..client })
    }

    fn check_keys(keys: &Keys, chain: &dyn Chain) -> Result<(), KeyError> {
        keys.permit(chain.network())?;
        if keys.game().name == G::NAME { Ok(()) } else { Err(KeyError::OtherGame(G::NAME)) }
    }

    /// A client whose referee runs on `copy`, which holds the deployment's code.
    fn with_copy(
        copy: Embedded,
        chain: Arc<dyn Chain>,
        deployment: Deployment,
        keys: Option<Arc<Keys>>,
        journal: Arc<Journal>,
        wallet: Wallet,
    ) -> Self {
        Self {
            chain,
            referee: Referee { copy: Arc::new(copy), rules: deployment.rules, keys: None },
            deployment,
            keys,
            journal,
            wallet,
            rng: Box::new(OsRng),
            clock: clock::system(),
            connect: None,
            attachment: Bytes::new(),
            backup_relays: Vec::new(),
            gas_plan: None,
            most_deposit: None,
            is_funded_later: false,
            most_turns: |_, _| None,
            has_seen_code: true,
            game: PhantomData,
        }
    }

    /// Draws secrets from `rng` and not from the system, so that a run can be repeated.
    pub fn with_rng(mut self, rng: impl SecretRng + 'static) -> Self {
        self.rng = Box::new(rng);
        self
    }

    /// Keeps time by `clock`, and not by the system's.
    pub fn with_clock(mut self, clock: Arc<dyn Clock>) -> Self {
        self.clock = clock;
        self
    }

    /// Reaches the relays of a match with `connect`. Without this, the client plays only on the chain.
    pub fn with_relays(mut self, connect: Connect) -> Self {
        self.connect = Some(connect);
        self
    }

    /// Hosts or joins with this attachment: see [`Game::check_attachment`]. The journal keeps it.
    pub fn with_attachment(self, attachment: Bytes) -> Self {
        Self { attachment, ..self }
    }

    /// Keeps the seat's backup at these relays, or looks for it there. A [review](Self::stake) brings its own.
    pub fn with_backup_relays(self, backup_relays: Vec<Url>) -> Self {
        Self { backup_relays, ..self }
    }

    /// Gives the match this gas budget, which the journal keeps. A [review](Self::stake) brings its own.
    pub fn with_gas_plan(self, plan: Plan) -> Self {
        Self { gas_plan: Some(plan), ..self }
    }

    /// Makes a review refuse terms whose stake and bond come to more than this.
    pub fn with_most_deposit(self, most: U256) -> Self {
        Self { most_deposit: Some(most), ..self }
    }

    /// Lets a review pass although the account is empty, since it is topped up once the player has agreed.
    /// Its money is checked all the same before a deposit.
    pub fn with_later_funding(self) -> Self {
        Self { is_funded_later: true, ..self }
    }

    /// Tells a review the most turns that a seat can get, for a number of seats and a config that the Rules
    /// accept. From that follows [how long](staking::longest) the match can last.
    pub fn with_most_turns(self, most_turns: fn(u8, &[u8]) -> Option<u32>) -> Self {
        Self { most_turns, ..self }
    }

    /// Does what [`Self::resume`] does. A match without a gas budget, such as a rebuilt one, gets one with which
    /// it can be played out if a seat needs `most_gas`.
    pub async fn resume_with_budget(
        mut self,
        invitation: Invitation,
        most_gas: u64,
    ) -> Result<Driver<G>, Error> {
        if self.journal.budget_in(invitation.context(), self.wallet.address())?.is_none() {
            let terms = &invitation.terms;
            let longest =
                staking::longest_game(&*self.chain, most_gas, terms.has_channel()).await?;
            self.gas_plan = Some(staking::budget_for_running_match(terms, longest));
        }
        self.resume(invitation)
    }

    /// Goes on with a match from [`Journal::entries`]. It sends nothing by itself.
    ///
    /// A seat that the journal lacks is [entered as rebuilt](Journal::enter_rebuilt).
    pub fn resume(mut self, invitation: Invitation) -> Result<Driver<G>, Error> {
        self.check_contracts(&invitation)?;
        let player = self.wallet.address();
        if !self.journal.has_seat(invitation.context(), player)? {
            self.journal.enter_rebuilt(&invitation, player, &self.attachment, &[])?;
        }
        self.enter(self.own_keys()?, invitation.terms, invitation.first_block)
    }

    pub(crate) fn key_origin(&self) -> KeyOrigin {
        self.keys.as_ref().map_or(KeyOrigin::Personal, |keys| keys.origin())
    }

    /// The keys for a match that comes of no meeting.
    pub(super) fn own_keys(&self) -> Result<Arc<Keys>, StakeError> {
        self.keys.clone().ok_or(StakeError::UncheckedKeys)
    }

    pub(crate) fn connector(&self) -> Result<&Connect, RelayError> {
        self.connect.as_ref().ok_or(RelayError::NoTransport)
    }

    pub(crate) fn courier(&self, relays: &[Url]) -> Result<Courier, RelayError> {
        Ok(Courier::new(self.connector()?.clone(), relays, self.clock.clone()))
    }

    pub(super) fn invitation(&self, terms: Terms, first_block: u64) -> Invitation {
        Invitation::new(G::NAME, self.key_origin(), self.deployment.clone(), terms, first_block)
    }

    pub(super) fn check_contracts(&self, invitation: &Invitation) -> Result<(), StakeError> {
        if invitation.deployment() == self.deployment {
            Ok(())
        } else {
            Err(StakeError::OtherContracts(G::NAME))
        }
    }

    /// Journals a match before anything is sent for it, and gives its driver.
    pub(super) fn enter(
        &mut self,
        keys: Arc<Keys>,
        terms: Terms,
        first_block: u64,
    ) -> Result<Driver<G>, Error> {
        let invitation = self.invitation(terms, first_block);
        let notes: Vec<Note> = self.backup_relays.iter().cloned().map(Note::BackupRelay).collect();
        let player = self.wallet.address();
        let entry = self.journal.enter_with(&invitation, player, &self.attachment, &notes)?;
        let resources = Resources {
            game: AnyGame::of::<G>(),
            chain: self.chain.clone(),
            referee: self.referee.clone(),
            keys,
            journal: self.journal.clone(),
            wallet: self.wallet.clone(),
            rng: std::mem::replace(&mut self.rng, Box::new(OsRng)),
            clock: self.clock.clone(),
            connect: self.connect.clone(),
        };
        let mut driver = AnyDriver::new(resources, Tracker::new(self.journal.clone(), entry)?)?;
        driver.open_budget(self.gas_plan)?;
        driver.open_backup();
        Ok(Driver::new(driver))
    }
}
