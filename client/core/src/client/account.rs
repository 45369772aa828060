//! What a client is given, and how it goes on with a match that it has entered.

use std::marker::PhantomData;
use std::sync::Arc;

use alloy::primitives::Bytes;
use rand::rngs::OsRng;

use crate::arena::Terms;
use crate::chain::{Chain, Embedded, Plan, Wallet};
use crate::channel::Referee;
use crate::clock::{self, Clock};
use crate::deployment::Deployment;
use crate::driver::{AnyDriver, Driver, Resources};
use crate::error::Error;
use crate::game::{AnyGame, Game, SecretRng};
use crate::invitation::Invitation;
use crate::journal::Journal;
use crate::keys::{KeyError, Keys};
use crate::relay::Connect;
use crate::staking::{self, StakeError};
use crate::tracker::Tracker;

/// One account, ready to play one game on contracts that it has checked.
///
/// To stake, it first makes a [`Review`](staking::Review) of an [offer](Self::review_offer) or an
/// [invitation](Self::review_invitation), which a front end shows. It then [stakes](Self::stake) on that.
pub struct Client<G> {
    pub(super) resources: Resources,
    pub(super) deployment: Deployment,
    pub(super) attachment: Bytes,
    /// The budget that takes the place of the one that the journal has for the match.
    pub(super) gas_plan: Option<Plan>,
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
        Ok(Self::with_copy(copy, chain, deployment, keys, journal, wallet))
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
        Self::check_keys(&keys, &*chain)?;
        let copy = deployment.rebuild(chain.network(), keys.game())?;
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
        keys: Arc<Keys>,
        journal: Arc<Journal>,
        wallet: Wallet,
    ) -> Self {
        let resources = Resources {
            game: AnyGame::of::<G>(),
            chain,
            referee: Referee { copy: Arc::new(copy), rules: deployment.rules, keys: None },
            keys,
            journal,
            wallet,
            rng: Box::new(OsRng),
            clock: clock::system(),
            connect: None,
        };
        Self {
            resources,
            deployment,
            attachment: Bytes::new(),
            gas_plan: None,
            has_seen_code: true,
            game: PhantomData,
        }
    }

    /// Draws secrets from `rng` and not from the system, so that a run can be repeated.
    pub fn with_rng(mut self, rng: impl SecretRng + 'static) -> Self {
        self.resources.rng = Box::new(rng);
        self
    }

    /// Keeps time by `clock`, and not by the system's.
    pub fn with_clock(mut self, clock: Arc<dyn Clock>) -> Self {
        self.resources.clock = clock;
        self
    }

    /// Reaches the relays of a match with `connect`. Without this, the client plays only on the chain.
    pub fn with_relays(mut self, connect: Connect) -> Self {
        self.resources.connect = Some(connect);
        self
    }

    /// Hosts or joins with this attachment: see [`Game::check_attachment`]. The journal keeps it.
    pub fn with_attachment(self, attachment: Bytes) -> Self {
        Self { attachment, ..self }
    }

    /// Gives the match this gas budget, which the journal keeps. A [review](Self::stake) brings its own.
    pub fn with_gas_plan(self, plan: Plan) -> Self {
        Self { gas_plan: Some(plan), ..self }
    }

    /// The budget to give a match that has none, as those of the first release have not. With it, the
    /// match can be played out if a seat needs `most_gas`.
    pub async fn missing_plan(
        &self,
        invitation: &Invitation,
        most_gas: u64,
    ) -> Result<Option<Plan>, Error> {
        let Resources { journal, chain, wallet, .. } = &self.resources;
        if journal.budget_in(invitation.context(), wallet.address())?.is_some() {
            return Ok(None);
        }
        let terms = &invitation.terms;
        let longest_game = staking::longest_game(&**chain, most_gas, terms.has_channel()).await?;
        Ok(Some(staking::budget_for_running_match(terms, longest_game)))
    }

    /// Goes on with a match from [`Journal::entries`]. It sends nothing by itself.
    pub fn resume(self, invitation: Invitation) -> Result<Driver<G>, Error> {
        self.check_contracts(&invitation)?;
        self.enter(invitation.terms, invitation.first_block)
    }

    pub(super) fn invitation(&self, terms: Terms, first_block: u64) -> Invitation {
        Invitation::new(
            G::NAME,
            self.resources.keys.origin(),
            self.deployment.clone(),
            terms,
            first_block,
        )
    }

    pub(super) fn check_contracts(&self, invitation: &Invitation) -> Result<(), StakeError> {
        if invitation.deployment() == self.deployment {
            Ok(())
        } else {
            Err(StakeError::OtherContracts(G::NAME))
        }
    }

    /// Journals a match before anything is sent for it, and gives its driver.
    pub(super) fn enter(self, terms: Terms, first_block: u64) -> Result<Driver<G>, Error> {
        let invitation = self.invitation(terms, first_block);
        let journal = self.resources.journal.clone();
        let entry =
            journal.enter(&invitation, self.resources.wallet.address(), &self.attachment)?;
        let mut driver = AnyDriver::new(self.resources, Tracker::new(journal, entry)?)?;
        driver.open_budget(self.gas_plan)?;
        Ok(Driver::new(driver))
    }
}
