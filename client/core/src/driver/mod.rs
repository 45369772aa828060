//! Plays one seat of one match, for any game.
//!
//! Each step reads the chain afresh and sends at most one transaction. What it sends depends only
//! on the chain and the journal, so a step that fails or is killed can simply be taken again.

mod channel;
mod gathering;
mod sending;
mod steps;

use std::sync::Arc;
use std::time::{Duration, Instant};

use alloy::primitives::{Address, B256, Bytes, keccak256};
use alloy::sol_types::SolValue;
use anyhow::{Context, Result, ensure};
pub use channel::DISPUTE_GAS;
use channel::OffChain;
pub use steps::{Action, Hindrance, Mode, Sent, Step};

use crate::arena::{IArena, Played, Record, Round};
use crate::chain::{self, Budget, ChainError, Transaction};
use crate::channel::{Channel, Referee, SessionKey};
use crate::game::{Game, Move, Player, Tools};
use crate::relay::{self, Nostr};
use crate::{Client, Invitation, Tracker};

/// One seat of one match.
pub struct Driver<G: Game> {
    client: Client<G>,
    pub(crate) tracker: Tracker,
    referee: Referee,
    off_chain: Option<OffChain>,
    knowledge: Option<Knowledge<G>>,
    /// None for play money.
    budget: Option<Arc<Budget>>,
    /// Whether a person has agreed that the next transaction may take more than its share of the budget.
    pays_over_share: bool,
    sent: Vec<Sent>,
    /// The proofs, and their time, that no mined transaction accounts for yet.
    unsent_work: (usize, Duration),
    resigning: bool,
    cancelling: bool,
    /// Whether to send the deposit again if it is lost. A restart forgets it: only a person stakes.
    depositing: bool,
    /// The chain's time, when it was last asked.
    now: u64,
    /// By the machine's clock: when the chain was last read, and when that last brought a new block.
    synced: Option<Duration>,
    grew: Duration,
}

/// The game's player, and how much of the record it has seen.
struct Knowledge<G: Game> {
    player: G::Player,
    rounds: usize,
    rewinds: u64,
}

impl<G: Game> Driver<G> {
    pub(crate) fn new(mut client: Client<G>, tracker: Tracker) -> Result<Self> {
        let invitation = &tracker.entry.invitation;
        let referee = Referee { copy: client.copy.clone(), rules: client.deployment.rules };
        let mut off_chain = None;
        if invitation.terms.has_channel() {
            let addresses = relay::parse_addresses(&invitation.terms.relays)?;
            let relays = match client.relays.take() {
                Some(relays) => relays,
                None => Box::new(Nostr::connect(&addresses, client.proxy)?),
            };
            let channel = Channel::new(invitation, referee.clone(), relays);
            let key = SessionKey::new(&client.wallet, invitation);
            off_chain = Some(OffChain::new(channel, key, relay::mixer_of(&addresses).is_some()));
        }
        Ok(Self {
            budget: sending::budget_of(&client, &tracker.entry)?,
            client,
            tracker,
            referee,
            off_chain,
            knowledge: None,
            pays_over_share: false,
            sent: Vec::new(),
            unsent_work: Default::default(),
            resigning: false,
            cancelling: false,
            depositing: false,
            now: 0,
            synced: None,
            grew: Duration::ZERO,
        })
    }

    /// What others need in order to join or watch.
    pub fn invitation(&self) -> &Invitation {
        &self.tracker.entry.invitation
    }

    /// The account that plays.
    pub fn address(&self) -> Address {
        self.client.wallet.address()
    }

    /// The public record, as of the last step or refresh.
    pub fn record(&self) -> &Record {
        match &self.off_chain {
            Some(off_chain) => off_chain.channel.record(),
            None => self.tracker.follower.record(),
        }
    }

    /// The keeper of the seat's secrets, once the match has started.
    pub fn player(&self) -> Option<&G::Player> {
        self.knowledge.as_ref().map(|knowledge| &knowledge.player)
    }

    /// What the seat knows, once the match has started.
    pub fn view(&self) -> Option<&G::View> {
        self.player().map(Player::view)
    }

    /// The transactions mined and the moves relayed so far.
    pub fn sent(&self) -> &[Sent] {
        &self.sent
    }

    /// Makes the next steps give up the match, or leave it if it has not started.
    pub fn resign(&mut self) {
        (self.resigning, self.cancelling) = (true, true);
    }

    /// Makes the next steps leave the match, but only while it has not started.
    pub fn cancel(&mut self) {
        self.cancelling = true;
    }

    /// The chain's time, as of the last step or refresh.
    pub fn time(&self) -> u64 {
        self.now.max(self.tracker.follower.time())
    }

    /// By the chain's time, when the clock runs out, or in a channel the patience.
    pub fn deadline(&self) -> Option<u64> {
        let in_channel = matches!(self.mode(), Some(Mode::Channel { .. } | Mode::Stale));
        let patience = self.patience_left().filter(|_| in_channel);
        self.record().deadline().or(patience.map(|left| self.time() + left))
    }

    /// On a live chain the newest block has just been read, and it tells the time.
    fn read_clock(&mut self) -> Result<u64> {
        let chain = &self.client.chain;
        self.now = if chain.network().is_development() {
            chain.now()?
        } else {
            self.tracker.follower.time()
        };
        Ok(self.now)
    }

    /// Brings the record and the view up to date, and sends nothing.
    pub fn refresh(&mut self) -> Result<()> {
        self.sync()?;
        self.listen()?;
        self.learn()
    }

    /// With a channel, steps come at the relays' pace and the node is asked at its own: no move waits
    /// for a distant node, and no flood of packets uses up its rate limit.
    fn sync(&mut self) -> Result<(), ChainError> {
        let (now, network) = ((self.client.clock)(), self.client.chain.network());
        let age = self.synced.and_then(|synced| now.checked_sub(synced));
        if age.is_some_and(|age| age < self.client.chain.profile().poll())
            && self.off_chain.is_some()
            && !network.is_development()
        {
            return Ok(());
        }
        let height = self.tracker.follower.height();
        self.tracker.sync(&*self.client.chain)?;
        self.synced = Some(now);
        if self.grew.is_zero() || self.tracker.follower.height() != height {
            self.grew = now;
        }
        Ok(())
    }

    /// For how long things may have happened on the chain unseen. A development chain mines only on
    /// demand. Elsewhere both the node and the machine's clock may be behind.
    fn age_of_view(&self) -> Duration {
        let as_of = match self.client.chain.network().is_development() {
            true => self.synced.unwrap_or_default(),
            false => self.grew.min(Duration::from_secs(self.tracker.follower.time())),
        };
        (self.client.clock)().saturating_sub(as_of)
    }

    /// Tells the game's player of the rounds that it has not seen.
    fn learn(&mut self) -> Result<()> {
        let rewinds = self.off_chain.as_ref().map_or(0, |off_chain| off_chain.channel.rewinds())
            + self.tracker.follower.rewinds();
        let known = self.knowledge.take().filter(|knowledge| knowledge.rewinds == rewinds);
        let record = self.record();
        let Some(number) = record.seat_of(self.address()).filter(|_| record.has_started()) else {
            return Ok(());
        };
        let mut knowledge = match known {
            Some(knowledge) => knowledge,
            None => {
                let seat = self.client.journal.seat(&self.tracker.entry, number)?;
                Knowledge { player: G::Player::new(seat)?, rounds: 0, rewinds }
            }
        };
        for played in &record.played[knowledge.rounds..] {
            let secret =
                knowledge.player.has_secret(&played.round).then(|| self.secret_of(played, number));
            knowledge.player.observe(played, secret.transpose()?.flatten().as_deref())?;
            knowledge.rounds += 1;
        }
        self.knowledge = Some(knowledge);
        Ok(())
    }

    /// Likewise, and fails unless the player then knows all that its next move rests on.
    fn learn_all(&mut self) -> Result<()> {
        self.learn()?;
        // Only a journal other than the one that signed can lack rounds. The relays may yet bring them.
        ensure!(
            self.record().is_whole(),
            ChainError::Node(format!(
                "this journal lacks round {} of the channel: import the journal that played it",
                self.record().played.len()
            ))
        );
        Ok(())
    }

    fn secret_of(&self, played: &Played, seat: u8) -> Result<Option<Vec<u8>>> {
        let Some(own) = played.moves.iter().find(|own| own.seat == seat) else { return Ok(None) };
        let (key, round) = (self.tracker.entry.key, &played.round);
        let secret = self.client.journal.secret(key, position(round), &own.data)?;
        let missing = || {
            format!(
                "this journal lacks the secrets of your move in round {}: import the journal that made it",
                round.number
            )
        };
        secret.with_context(missing).map(Some)
    }

    /// Does the next thing that the seat should. `choose` is called if a choice is owed.
    ///
    /// After an error that is a [`ChainError`], nothing is lost: take another step.
    pub fn step(&mut self, choose: impl FnOnce(&G::View) -> Option<G::Choice>) -> Result<Step> {
        self.sync()?;
        let listened = self.listen();
        let record = self.record();
        let own = record.seat_of(self.address()).zip(record.current.as_ref());
        if let Some((seat, current)) = own
            && record.is_in_channel()
            && current.round.live.has(seat)
        {
            listened?;
            return self.play_in_channel(seat, choose);
        }
        // Only a new move needs the secrets, and it will report their loss. All else must go on.
        _ = self.learn();
        let record = self.record();
        match (record.ending, record.seat_of(self.address()), record.current.clone()) {
            (Some(ending), ..) if !self.tracker.follower.is_confirmed(ending.block) => {
                Ok(Step::Waiting)
            }
            (Some(_), ..) => self.collect(),
            (None, Some(seat), Some(current)) => self.play(seat, current, choose),
            (None, Some(_), None) => self.await_start(),
            (None, None, _) if self.tracker.follower.is_shut_out(self.address()) => self.collect(),
            (None, None, _) if self.depositing && !self.cancelling => self.deposit(),
            (None, None, _) => Ok(Step::Waiting),
        }
    }

    /// A deposit that may still be mined is no failure: somebody has to play the seat if it is.
    pub(crate) fn take_seat(mut self) -> Result<Self> {
        self.depositing = true;
        match self.deposit() {
            Err(error) if !ChainError::is_inconclusive(&error) => Err(error),
            _ => Ok(self),
        }
    }

    /// The Arena takes one deposit for each account, so sending it twice costs no second stake.
    fn deposit(&mut self) -> Result<Step> {
        let record = self.tracker.follower.record();
        let (terms, sitters, arena) =
            (record.terms.clone(), record.sitters(), self.invitation().arena);
        let signer = match terms.has_channel() {
            true => SessionKey::new(&self.client.wallet, self.invitation()).address(),
            false => Address::ZERO,
        };
        let too_late = record.has_started()
            || self.time() > terms.expiry.to()
            || !record.paid(self.address()).is_zero();
        let value = terms.deposit();
        let (action, call) = match (terms.host == self.address(), sitters.is_empty()) {
            _ if too_late => return Ok(Step::Waiting),
            (true, true) => {
                (Action::Offer, Transaction::call(arena, &IArena::offerCall { terms, signer }))
            }
            (false, true) => return Ok(Step::Waiting),
            (_, false) => (
                Action::Join,
                Transaction::call(arena, &IArena::joinCall { terms, sitters, signer }),
            ),
        };
        self.send(action, Transaction { value, ..call }).map(Step::Sent)
    }

    fn await_start(&mut self) -> Result<Step> {
        let (terms, sitters) = (self.record().terms.clone(), self.record().sitters());
        if !self.cancelling && self.read_clock()? <= terms.expiry.to() {
            return Ok(Step::Waiting);
        }
        self.call(Action::Leave, &IArena::unseatCall { terms, sitters })
    }

    fn play(
        &mut self,
        seat: u8,
        current: Played,
        choose: impl FnOnce(&G::View) -> Option<G::Choice>,
    ) -> Result<Step> {
        let waiting_for = current.waiting_for();
        let Played { round, block, moves, .. } = current.clone();
        let (table, packed) = (self.record().table(), round.pack());
        if !round.live.has(seat) {
            return Ok(Step::Waiting);
        }
        if waiting_for.is_empty() {
            return self
                .call(Action::Advance, &IArena::advanceCall { table, round: packed, moves });
        }
        let now = self.read_clock()?;
        if now > round.deadline {
            // A late seat gains by slashing only if all are late, and the stakes go back.
            if waiting_for.has(seat) && waiting_for != round.live {
                return Ok(Step::Waiting);
            }
            return self.call(Action::Slash, &IArena::slashCall { table, round: packed });
        }
        if self.resigning {
            return self.call(Action::Resign, &IArena::resignCall { table, round: packed });
        }
        // Answering a move that a reorg can still take back would give its sender a free probe.
        // Being slashed is worse, so confirmations get only the first half of the clock.
        let pressed = round.deadline - now < u64::from(self.invitation().terms.clock / 2);
        if !pressed && !self.tracker.follower.is_confirmed(block) {
            return Ok(Step::Waiting);
        }
        if !pressed && let Some(step) = self.seek_return(seat, &current)? {
            return Ok(step);
        }
        if !waiting_for.has(seat) {
            return Ok(Step::Waiting);
        }
        let data = match self.settled_move(seat, &round, choose)? {
            Ok(data) => data,
            Err(instead) => return Ok(instead),
        };
        let call = IArena::moveCall { table: table.clone(), round: packed.clone(), data };
        match self.call(Action::Move, &call) {
            Err(error) if self.must_give_up(&error) => {
                self.call(Action::Resign, &IArena::resignCall { table, round: packed })
            }
            step => step,
        }
    }

    /// The journal's move for this round, made now if there is none. Without a legal choice, it gives
    /// the step that says so.
    fn settled_move(
        &mut self,
        seat: u8,
        round: &Round,
        choose: impl FnOnce(&G::View) -> Option<G::Choice>,
    ) -> Result<Result<Bytes, Step>> {
        if let Some(settled) =
            self.client.journal.recall(self.tracker.entry.key, position(round))?
        {
            return Ok(Ok(settled.data));
        }
        match self.decide(seat, round, choose) {
            Ok(settled) => Ok(settled.map(|settled| settled.data).ok_or(Step::Asking)),
            Err(error) => Ok(Err(Step::Refused(error.downcast()?))),
        }
    }

    /// Chooses, proves, verifies and journals a move.
    fn decide(
        &mut self,
        seat: u8,
        round: &Round,
        choose: impl FnOnce(&G::View) -> Option<G::Choice>,
    ) -> Result<Option<Move>> {
        self.learn_all()?;
        let player = &self.knowledge.as_ref().context("the match has not started")?.player;
        let Some(choice) = player.forced_choice().or_else(|| choose(player.view())) else {
            return Ok(None);
        };
        let client = &mut self.client;
        let (started, mut tools) = (Instant::now(), Tools::new(&client.keys, &mut *client.rng));
        let made = player.make_move(round, choice, &mut tools)?;
        self.unsent_work = (tools.proofs(), started.elapsed());

        // A journaled move is final, so an invalid one must never get there.
        if let Err(refusal) = self.referee.check(round, seat, &made.data) {
            anyhow::bail!("the game made a move that its own Rules do not accept: {refusal}");
        }
        client.journal.settle(self.tracker.entry.key, position(round), &made).map(Some)
    }

    fn collect(&mut self) -> Result<Step> {
        let player = self.address();
        let credits = IArena::creditsCall { player };
        if chain::read(&*self.client.chain, self.invitation().arena, &credits)?.is_zero() {
            return Ok(Step::Finished);
        }
        self.call(Action::Withdraw, &IArena::withdrawCall { to: player })
    }
}

/// Identifies what a move answers. It leaves out the deadline, which a reorg may shift while the
/// state stays the same.
fn position(round: &Round) -> B256 {
    keccak256((round.number, u32::from(round.live.0), &round.state).abi_encode_params())
}
