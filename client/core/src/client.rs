use std::marker::PhantomData;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use alloy::primitives::aliases::{U40, U96};
use alloy::primitives::{Address, Bytes};
use anyhow::{Context, Result, ensure};
use rand::Rng;
use rand::rngs::OsRng;

use crate::arena::{Follower, IRules, Terms};
use crate::chain::{self, Chain, Embedded, Plan, Selection, Url, Wallet};
use crate::cli::ether;
use crate::game::{Game, SecretRng};
use crate::lobby::LONGEST_OFFER;
use crate::relay::{self, Relays};
use crate::{Deployment, Driver, Invitation, Journal, Keys, Tracker};

/// An opponent can use the whole clock in every round, and the stake is locked meanwhile.
const LONGEST_CLOCK: u32 = 7 * 24 * 3600;

/// Keeps an invitation short enough to be read back.
const MOST_GUESTS: usize = 16;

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
    /// None keeps the match on the chain.
    pub channel: Option<ChannelTerms>,
}

/// How a match is played off the chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChannelTerms {
    /// The seconds after which a missing move or signature is disputed.
    pub patience: u32,
    /// The Nostr relays that carry it.
    pub relays: Vec<Url>,
}

/// One account, ready to play one game on contracts that it has checked.
pub struct Client<G> {
    pub(crate) chain: Arc<dyn Chain>,
    pub(crate) deployment: Deployment,
    /// The same contracts in this process, to check a move without showing it to a node.
    pub(crate) copy: Arc<Embedded>,
    pub(crate) keys: Arc<Keys>,
    pub(crate) journal: Arc<Journal>,
    pub(crate) wallet: Wallet,
    attachment: Bytes,
    pub(crate) rng: Box<dyn SecretRng>,
    /// The machine's time since 1970. Unlike a monotonic clock, it runs on while the machine sleeps.
    pub(crate) clock: Box<dyn Fn() -> Duration + Send>,
    /// Takes the place of the relays that the terms name.
    pub(crate) relays: Option<Box<dyn Relays>>,
    pub(crate) proxy: Option<SocketAddr>,
    /// Takes the place of the budget that the journal has for the match.
    pub(crate) gas_plan: Option<Plan>,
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
        ensure!(keys.game.name == G::NAME, "the keys are for {}", keys.game.name);
        let copy = Arc::new(deployment.verify(&*chain, &keys)?);
        let rng = Box::new(OsRng);
        Ok(Self {
            chain,
            deployment,
            copy,
            keys,
            journal,
            wallet,
            attachment: Bytes::new(),
            rng,
            clock: Box::new(|| UNIX_EPOCH.elapsed().unwrap_or_default()),
            relays: None,
            proxy: None,
            gas_plan: None,
            game: PhantomData,
        })
    }

    /// Draws secrets from `rng` instead, so that a test can be repeated.
    pub fn with_rng(self, rng: impl SecretRng + 'static) -> Self {
        Self { rng: Box::new(rng), ..self }
    }

    /// Takes this for the machine's time since 1970, so that a test can drive it.
    pub fn with_clock(self, clock: impl Fn() -> Duration + Send + 'static) -> Self {
        Self { clock: Box::new(clock), ..self }
    }

    /// Reaches the relays and the mixer through this SOCKS5 proxy, if one is given.
    pub fn with_proxy(self, proxy: Option<SocketAddr>) -> Self {
        Self { proxy, ..self }
    }

    /// Carries a channel's packets by other means than the Nostr relays of the terms.
    pub fn with_relays(self, relays: impl Relays + 'static) -> Self {
        Self { relays: Some(Box::new(relays)), ..self }
    }

    /// Gives the match this gas budget, which the journal keeps. Without one it is [`Terms::at_risk`].
    pub fn with_gas_plan(self, plan: Plan) -> Self {
        Self { gas_plan: Some(plan), ..self }
    }

    /// Hosts or joins with this attachment: see [`Game::check_attachment`]. The journal keeps it.
    pub fn with_attachment(self, attachment: Bytes) -> Self {
        Self { attachment, ..self }
    }

    /// The terms of a new match. `seats` and `config` come from [`crate::game::Playable::terms`].
    pub fn draft(&mut self, stakes: Stakes, seats: u8, config: Bytes) -> Result<Terms> {
        let patience = stakes.channel.as_ref().map(|channel| channel.patience);
        ensure!(patience != Some(0), "a channel needs a patience of a second or more");
        let relays = stakes.channel.iter().flat_map(|channel| &channel.relays).map(Url::as_str);
        Ok(Terms {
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
            patience: patience.unwrap_or(0),
            relays: relays.collect::<Vec<_>>().join(" "),
        })
    }

    /// Offers a match, and takes seat 0.
    pub fn host(mut self, stakes: Stakes, seats: u8, config: Bytes) -> Result<Driver<G>> {
        let terms = self.draft(stakes, seats, config)?;
        self.check(&terms)?;
        // A reorg can move the offer to a lower block.
        let first_block =
            self.chain.head()?.number.saturating_sub(self.chain.profile().reorg_depth());
        self.read_match(&self.invitation(terms.clone(), first_block))?;
        self.seat(terms, first_block)?.take_seat()
    }

    /// Takes the next seat of a match.
    pub fn join(self, invitation: Invitation) -> Result<Driver<G>> {
        let follower = self.inspect(&invitation)?;
        // The host's figure could make a restart read the whole chain while the clock runs.
        let mut driver =
            self.resume(Invitation { first_block: follower.first_block(), ..invitation })?;
        driver.tracker.follower = follower;
        driver.take_seat()
    }

    /// Goes on with a match from [`Journal::entries`]. It sends nothing by itself.
    pub fn resume(self, invitation: Invitation) -> Result<Driver<G>> {
        self.check_contracts(&invitation)?;
        self.seat(invitation.terms, invitation.first_block)
    }

    /// An offer as it stands, if this account can safely join it.
    pub fn inspect(&self, invitation: &Invitation) -> Result<Follower> {
        self.check_contracts(invitation)?;
        self.check(&invitation.terms)?;
        let follower = self.read_match(invitation)?;
        let (record, player) = (follower.record(), self.wallet.address());
        let Terms { guests, expiry, .. } = &record.terms;
        ensure!(
            record.seat_of(player).is_none(),
            "{player} already has a seat: resume the match with the journal that took it"
        );
        let open = !record.players.is_empty() && !record.has_started();
        ensure!(open, "this match is not on offer: it is full, cancelled or not yet mined");
        let left =
            expiry.to::<u64>().checked_sub(self.chain.now()?).context("the offer has expired")?;
        ensure!(left <= 2 * u64::from(LONGEST_OFFER), "the offer stands for over a day");
        ensure!(
            guests.is_empty() || guests.contains(&player),
            "the match is reserved, and not for {player}"
        );
        Ok(follower)
    }

    /// Fails unless the terms give an honest player a fair chance, and the account can deposit.
    pub fn check(&self, terms: &Terms) -> Result<()> {
        ensure!(self.keys.may_stake, "these keys were not checked for staking");
        let (profile, Terms { clock, confirmations, .. }) = (self.chain.profile(), terms);
        let (name, shortest, fewest) =
            (&profile.name, profile.shortest_clock(*confirmations), profile.fewest_confirmations());
        ensure!(
            *confirmations >= fewest,
            "on {name}, moves must wait for {fewest} or more confirmations, not {confirmations}"
        );
        ensure!(
            *clock >= shortest,
            "a clock of {clock} s is too short for {name} with {confirmations} confirmations: it must be {shortest} s or more"
        );
        ensure!(
            *clock <= LONGEST_CLOCK,
            "a clock of over 7 days would lock the stake for too long"
        );
        ensure!(
            terms.guests.len() <= MOST_GUESTS,
            "a match can be reserved for {MOST_GUESTS} addresses at most"
        );
        if terms.has_channel() {
            ensure!(
                terms.patience <= *clock,
                "the patience cannot be longer than the clock, which is all that a move is sure to get"
            );
            relay::parse_addresses(&terms.relays)?;
        }
        let start = IRules::startCall {
            context: terms.id(),
            config: terms.config.clone(),
            seats: terms.seats,
        };
        chain::read(&*self.copy, terms.rules, &start)
            .with_context(|| format!("{} cannot be played on these terms", G::NAME))?;
        G::check_attachment(&terms.config, &self.attachment)?;

        let (player, deposit) = (self.wallet.address(), terms.deposit());
        let balance = self.chain.balance(player)?;
        let (needed, held) = (ether(deposit), ether(balance));
        ensure!(
            balance >= deposit,
            "too little money: the stake and bond come to {needed}, but {player} has {held}"
        );
        Ok(())
    }

    /// Makes each kind of request that following a match takes. A node that cannot serve one must be
    /// found out before the deposit, and not when the clock runs.
    fn read_match(&self, invitation: &Invitation) -> Result<Follower> {
        let read = || {
            let mut follower = Follower::of(invitation);
            follower.sync(&*self.chain)?;
            // A match that is not yet offered has no events to read.
            if follower.record().players.is_empty() {
                let (newest, events) =
                    (follower.height(), Selection::Subject(invitation.terms.id()));
                self.chain.logs(invitation.arena, events, newest..=newest)?;
            }
            anyhow::Ok(follower)
        };
        read().context("nothing was sent, because the match cannot be read from this node")
    }

    fn invitation(&self, terms: Terms, first_block: u64) -> Invitation {
        Invitation::new(G::NAME, self.keys.digest, self.deployment.clone(), terms, first_block)
    }

    fn check_contracts(&self, invitation: &Invitation) -> Result<()> {
        let same = invitation.deployment() == self.deployment;
        ensure!(
            same,
            "the match uses contracts other than the {} deployment that was checked",
            G::NAME
        );
        Ok(())
    }

    /// Journals the match before anything is sent for it.
    fn seat(self, terms: Terms, first_block: u64) -> Result<Driver<G>> {
        let invitation = self.invitation(terms, first_block);
        let entry = self.journal.enter(&invitation, self.wallet.address(), &self.attachment)?;
        let tracker = Tracker::new(self.journal.clone(), entry)?;
        Driver::new(self, tracker)
    }
}
