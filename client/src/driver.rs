//! Plays one seat of one match, for any game.
//!
//! Each step reads the chain afresh and sends at most one transaction. What it sends depends only
//! on the chain and the journal, so a step that fails or is killed can simply be taken again.

use std::time::{Duration, Instant};

use alloy::primitives::{Address, B256, keccak256};
use alloy::sol_types::{SolCall, SolValue};
use anyhow::{Context, Result, ensure};

use crate::arena::{self, Follower, IArena, IRules, Played, Record, Round};
use crate::chain::{self, ChainError, Receipt, Transaction};
use crate::game::{Game, Illegal, Move, Player, Seat, Tools};
use crate::{Client, Invitation, SeatKey};

/// The most that paying one seat can cost beyond its estimate: a receiver can take money cheaply
/// while gas is estimated, and then burn its allowance and be credited.
const PAYMENT_GAS: u64 = 80_000;

/// What a transaction was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each stands for one function of the Arena")]
pub enum Action {
    Offer,
    Join,
    Leave,
    Move,
    Advance,
    Resign,
    Slash,
    Withdraw,
}

/// A transaction that this driver got mined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sent {
    /// What it was for.
    pub action: Action,
    /// What it cost.
    pub receipt: Receipt,
    /// The proofs made for it.
    pub proofs: usize,
    /// The time from the choice to the finished proofs.
    pub proving: Duration,
}

/// What a step did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// It is up to others, or to the chain.
    Waiting,
    /// A choice is owed, and none was given.
    Asking,
    /// The choice was refused, and another is owed.
    Refused(Illegal),
    /// A transaction was mined.
    Sent(Sent),
    /// The match is over for this seat, and its money is collected.
    Finished,
}

/// One seat of one match.
pub struct Driver<G: Game> {
    client: Client<G>,
    invitation: Invitation,
    key: SeatKey,
    follower: Follower,
    knowledge: Option<Knowledge<G>>,
    sent: Vec<Sent>,
    /// The proofs, and their time, that no mined transaction accounts for yet.
    unsent_work: (usize, Duration),
    resigning: bool,
}

/// The game's player, and how much of the record it has seen.
struct Knowledge<G: Game> {
    player: G::Player,
    rounds: usize,
    rewinds: u64,
}

impl<G: Game> Driver<G> {
    pub(crate) fn new(client: Client<G>, invitation: Invitation, key: SeatKey) -> Self {
        let Invitation { arena, terms, first_block, .. } = invitation.clone();
        Self {
            client,
            invitation,
            key,
            follower: Follower::new(arena, terms, first_block),
            knowledge: None,
            sent: Vec::new(),
            unsent_work: Default::default(),
            resigning: false,
        }
    }

    /// What others need in order to join or watch.
    pub fn invitation(&self) -> &Invitation {
        &self.invitation
    }

    /// The account that plays.
    pub fn address(&self) -> Address {
        self.client.wallet.address()
    }

    /// The public record, as of the last step or refresh.
    pub fn record(&self) -> &Record {
        self.follower.record()
    }

    /// The keeper of the seat's secrets, once the match has started.
    pub fn player(&self) -> Option<&G::Player> {
        self.knowledge.as_ref().map(|knowledge| &knowledge.player)
    }

    /// What the seat knows, once the match has started.
    pub fn view(&self) -> Option<&G::View> {
        self.player().map(Player::view)
    }

    /// The transactions mined so far.
    pub fn sent(&self) -> &[Sent] {
        &self.sent
    }

    /// Makes the next steps give up the match, or leave it if it has not started.
    pub fn resign(&mut self) {
        self.resigning = true;
    }

    /// Brings the record and the view up to date, and sends nothing.
    pub fn refresh(&mut self) -> Result<()> {
        self.follower.sync(&*self.client.chain)?;
        let (record, rewinds) = (self.follower.record(), self.follower.rewinds());
        let known = self.knowledge.take().filter(|knowledge| knowledge.rewinds == rewinds);
        let Some(number) = record.seat_of(self.address()).filter(|_| record.has_started()) else {
            return Ok(());
        };
        let mut knowledge = match known {
            Some(knowledge) => knowledge,
            None => {
                let Invitation { chain_id, arena, terms, .. } = &self.invitation;
                let context = arena::context(*chain_id, *arena, terms.id());
                let seat =
                    Seat { number, seats: terms.seats, context, config: terms.config.clone() };
                Knowledge { player: G::Player::new(seat)?, rounds: 0, rewinds }
            }
        };
        for played in &record.played[knowledge.rounds..] {
            knowledge.player.observe(played, self.secret_of(played, number)?.as_deref())?;
            knowledge.rounds += 1;
        }
        self.knowledge = Some(knowledge);
        Ok(())
    }

    fn secret_of(&self, played: &Played, seat: u8) -> Result<Option<Vec<u8>>> {
        let Some(own) = played.moves.iter().find(|own| own.seat == seat) else { return Ok(None) };
        let journaled = self.client.journal.recall(self.key, position(&played.round))?;
        let journaled = journaled.filter(|journaled| journaled.data == own.data);
        let round = played.round.number;
        let missing = || format!("this journal lacks the secrets of your move in round {round}");
        Ok(Some(journaled.with_context(missing)?.secret))
    }

    /// Does the next thing that the seat should. `choose` is called if a choice is owed.
    ///
    /// After an error that is a [`ChainError`], nothing is lost: take another step.
    pub fn step(&mut self, choose: impl FnOnce(&G::View) -> Option<G::Choice>) -> Result<Step> {
        self.refresh()?;
        let record = self.record();
        match (record.ending, record.seat_of(self.address()), record.current.clone()) {
            (Some(ending), ..) if !self.follower.is_confirmed(ending.block) => Ok(Step::Waiting),
            (Some(_), ..) => self.collect(),
            (None, Some(seat), Some(current)) => self.play(seat, current, choose),
            (None, Some(_), None) => self.await_start(),
            (None, None, _) if self.is_shut_out() => self.collect(),
            (None, None, _) => Ok(Step::Waiting),
        }
    }

    fn await_start(&mut self) -> Result<Step> {
        let Record { terms, players, .. } = self.record().clone();
        if !self.resigning && self.client.chain.now()? <= terms.expiry.to() {
            return Ok(Step::Waiting);
        }
        self.call(Action::Leave, &IArena::unseatCall { terms, players })
    }

    /// Whether a seat that this account does not hold can no longer become its own. A deposit that
    /// is late, or that a reorg has undone, may still be mined.
    fn is_shut_out(&self) -> bool {
        let record = self.record();
        let decided = record.has_started() || !record.paid(self.address()).is_zero();
        let long_expired = record.terms.expiry.to::<u64>() + u64::from(record.terms.clock);
        (decided && self.follower.is_confirmed(record.seated_in))
            || self.follower.time() > long_expired
    }

    fn play(
        &mut self,
        seat: u8,
        current: Played,
        choose: impl FnOnce(&G::View) -> Option<G::Choice>,
    ) -> Result<Step> {
        let waiting_for = current.waiting_for();
        let Played { round, block, moves, .. } = current;
        let (table, packed) = (self.record().table(), round.pack());
        if !round.live.has(seat) {
            return Ok(Step::Waiting);
        }
        if waiting_for.is_empty() {
            return self
                .call(Action::Advance, &IArena::advanceCall { table, round: packed, moves });
        }
        let now = self.client.chain.now()?;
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
        let pressed = round.deadline - now < u64::from(self.invitation.terms.clock / 2);
        if !waiting_for.has(seat) || !(self.follower.is_confirmed(block) || pressed) {
            return Ok(Step::Waiting);
        }

        let settled = match self.client.journal.recall(self.key, position(&round))? {
            Some(settled) => settled,
            None => match self.decide(seat, &round, choose) {
                Ok(Some(settled)) => settled,
                Ok(None) => return Ok(Step::Asking),
                Err(error) => return error.downcast().map(Step::Refused),
            },
        };
        self.call(Action::Move, &IArena::moveCall { table, round: packed, data: settled.data })
    }

    /// Chooses, proves, verifies and journals a move.
    fn decide(
        &mut self,
        seat: u8,
        round: &Round,
        choose: impl FnOnce(&G::View) -> Option<G::Choice>,
    ) -> Result<Option<Move>> {
        let player = &self.knowledge.as_ref().context("the match has not started")?.player;
        let Some(choice) = player.forced_choice().or_else(|| choose(player.view())) else {
            return Ok(None);
        };
        let client = &mut self.client;
        let (started, mut tools) = (Instant::now(), Tools::new(&client.keys, &mut *client.rng));
        let made = player.make_move(round, choice, &mut tools)?;
        self.unsent_work = (tools.proofs(), started.elapsed());

        // A journaled move is final, so an invalid one must never get there.
        let check = IRules::checkCall { state: round.state.clone(), seat, data: made.data.clone() };
        if let Err(refusal) = chain::read(&client.copy, client.deployment.rules, &check) {
            anyhow::bail!("the game made a move that its own Rules do not accept: {refusal}");
        }
        client.journal.settle(self.key, position(round), &made).map(Some)
    }

    fn collect(&mut self) -> Result<Step> {
        let player = self.address();
        let credits = IArena::creditsCall { player };
        if chain::read(&*self.client.chain, self.invitation.arena, &credits)?.is_zero() {
            return Ok(Step::Finished);
        }
        self.call(Action::Withdraw, &IArena::withdrawCall { to: player })
    }

    fn call(&mut self, action: Action, call: &impl SolCall) -> Result<Step> {
        let spare_gas = PAYMENT_GAS * u64::from(self.invitation.terms.seats);
        let transaction =
            Transaction { spare_gas, ..Transaction::call(self.invitation.arena, call) };
        self.send(action, transaction).map(Step::Sent)
    }

    pub(crate) fn send(&mut self, action: Action, transaction: Transaction) -> Result<Sent> {
        let receipt = self.client.chain.send(&self.client.wallet, transaction);
        if matches!(receipt, Err(ChainError::Reverted(_)) | Ok(Receipt { success: false, .. })) {
            // The Arena knows something that the record does not.
            self.follower.distrust();
        }
        let receipt = receipt?;
        let (proofs, proving) = std::mem::take(&mut self.unsent_work);
        let sent = Sent { action, receipt, proofs, proving };
        self.sent.push(sent);
        ensure!(
            receipt.success,
            ChainError::Node("the transaction was mined, but reverted".into())
        );
        Ok(sent)
    }
}

/// Identifies what a move answers. It leaves out the deadline, which a reorg may shift while the
/// state stays the same.
fn position(round: &Round) -> B256 {
    keccak256((round.number, u32::from(round.live.0), &round.state).abi_encode_params())
}
