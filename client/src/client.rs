use std::marker::PhantomData;
use std::sync::Arc;

use alloy::primitives::aliases::{U40, U96};
use alloy::primitives::{Address, Bytes, U256};
use anyhow::{Context, Result, ensure};
use rand::Rng;
use rand::rngs::OsRng;

use crate::arena::{self, IArena, IRules, Terms};
use crate::chain::{self, Chain, ChainError, Embedded, Transaction, Wallet};
use crate::cli::ether;
use crate::game::{Game, SecretRng};
use crate::{Action, Deployment, Driver, Journal, Keys};

/// The least that a match may ask for where money can be real: ten of Ethereum's blocks for a
/// round, and one block on top of a move before it is answered.
const SHORTEST_CLOCK: u32 = 120;
const FEWEST_CONFIRMATIONS: u8 = 2;

/// The terms that every game has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stakes {
    /// Each seat's part of the pot, in wei.
    pub stake: U96,
    /// What a seat also loses if it is slashed.
    pub bond: U96,
    /// Seconds for each round.
    pub clock: u32,
    /// Seconds for which the offer stands.
    pub open_for: u32,
    /// The blocks, its own included, that a move needs before it is answered.
    pub confirmations: u8,
    /// If not empty, the only addresses that may join.
    pub guests: Vec<Address>,
}

/// All that is needed to find a match. It holds no secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invitation {
    /// The chain that the match is on.
    pub chain_id: u64,
    /// The Arena that holds it.
    pub arena: Address,
    /// Its terms.
    pub terms: Terms,
    /// A block at or before its offer.
    pub first_block: u64,
}

/// One account, ready to play one game on contracts that it has checked.
pub struct Client<G> {
    pub(crate) chain: Arc<dyn Chain>,
    pub(crate) deployment: Deployment,
    /// The same contracts in this process, to check a move without showing it to a node.
    pub(crate) copy: Embedded,
    pub(crate) keys: Arc<Keys>,
    pub(crate) journal: Arc<Journal>,
    pub(crate) wallet: Wallet,
    pub(crate) rng: Box<dyn SecretRng>,
    game: PhantomData<fn() -> G>,
}

impl<G: Game> Client<G> {
    /// Fails unless `keys` may be used on this chain, and `deployment` is this release's code with
    /// those keys. Secrets come from the operating system.
    pub fn new(
        chain: Arc<dyn Chain>,
        deployment: Deployment,
        keys: Arc<Keys>,
        journal: Arc<Journal>,
        wallet: Wallet,
    ) -> Result<Self> {
        let copy = deployment.verify::<G>(&*chain, &keys)?;
        let rng = Box::new(OsRng);
        Ok(Self { chain, deployment, copy, keys, journal, wallet, rng, game: PhantomData })
    }

    /// Draws secrets from `rng` instead, so that a test can be repeated.
    pub fn with_rng(self, rng: impl SecretRng + 'static) -> Self {
        Self { rng: Box::new(rng), ..self }
    }

    /// Offers a match, and takes seat 0. `seats` and `config` come from [`crate::game::Playable::terms`].
    pub fn host(mut self, stakes: Stakes, seats: u8, config: Bytes) -> Result<Driver<G>> {
        let terms = Terms {
            host: self.wallet.address(),
            salt: self.rng.r#gen::<[u8; 32]>().into(),
            rules: self.deployment.rules,
            config,
            seats,
            stake: stakes.stake,
            bond: stakes.bond,
            clock: stakes.clock,
            expiry: U40::saturating_from(self.chain.now()? + u64::from(stakes.open_for)),
            confirmations: stakes.confirmations,
            guests: stakes.guests,
        };
        let Deployment { chain_id, arena, .. } = self.deployment;
        // A reorg can move the offer to a lower block.
        let first_block = self.chain.head()?.number.saturating_sub(arena::REORG_DEPTH);
        let value = self.safe_deposit(&terms)?;
        let offer = Transaction::call(arena, &IArena::offerCall { terms: terms.clone() });
        let driver = self.resume(Invitation { chain_id, arena, terms, first_block })?;
        deposit(driver, Action::Offer, Transaction { value, ..offer })
    }

    /// Takes the next seat of a match.
    pub fn join(self, invitation: Invitation) -> Result<Driver<G>> {
        let value = self.safe_deposit(&invitation.terms)?;
        let (arena, terms) = (self.deployment.arena, invitation.terms.clone());
        let mut driver = self.resume(invitation)?;
        driver.refresh()?;
        let record = driver.record();
        let open = !record.players.is_empty() && !record.has_started();
        ensure!(open, "this match is not on offer: it is full, cancelled or not yet mined");
        let join = IArena::joinCall { terms, players: record.players.clone() };
        deposit(driver, Action::Join, Transaction { value, ..Transaction::call(arena, &join) })
    }

    /// Goes on with a match from [`Journal::matches`]. It sends nothing by itself.
    pub fn resume(self, invitation: Invitation) -> Result<Driver<G>> {
        let Invitation { chain_id, arena, terms, .. } = &invitation;
        let known = &self.deployment;
        ensure!(
            (*chain_id, *arena, terms.rules) == (known.chain_id, known.arena, known.rules),
            "the match uses contracts other than the {} deployment that was checked",
            G::NAME
        );
        let context = arena::context(*chain_id, *arena, terms.id());
        let start = IRules::startCall { context, config: terms.config.clone(), seats: terms.seats };
        chain::read(&self.copy, terms.rules, &start)
            .with_context(|| format!("{} cannot be played on these terms", G::NAME))?;
        let key = self.journal.enter(G::NAME, &invitation, self.wallet.address())?;
        Ok(Driver::new(self, invitation, key))
    }

    /// The deposit, if the terms give an honest player a fair chance and the account can pay it.
    fn safe_deposit(&self, terms: &Terms) -> Result<U256> {
        if !self.chain.network().is_development() {
            let Terms { clock, confirmations, .. } = *terms;
            ensure!(
                clock >= SHORTEST_CLOCK,
                "a clock of {clock} s is too short: it must be {SHORTEST_CLOCK} s or more"
            );
            ensure!(
                confirmations >= FEWEST_CONFIRMATIONS,
                "moves must wait for {FEWEST_CONFIRMATIONS} or more confirmations, not {confirmations}"
            );
        }
        let (player, deposit) = (self.wallet.address(), terms.deposit());
        let balance = self.chain.balance(player)?;
        let (needed, held) = (ether(deposit), ether(balance));
        ensure!(balance >= deposit, "the stake and bond come to {needed}, but {player} has {held}");
        Ok(deposit)
    }
}

/// A deposit that may still be mined is no failure: somebody has to play the seat if it is.
fn deposit<G: Game>(
    mut driver: Driver<G>,
    action: Action,
    payment: Transaction,
) -> Result<Driver<G>> {
    match driver.send(action, payment) {
        Err(error) if !matches!(error.downcast_ref(), Some(ChainError::Unsettled(_))) => Err(error),
        _ => Ok(driver),
    }
}
