//! A seat in a channel: what it says, when it keeps quiet, and when it goes to the Arena.
//!
//! Three rules keep it safe. Nothing is said before it is journaled. No move is made before all
//! have signed the state that it answers. Nothing is said while a dispute could be under way.

use std::time::Duration;

use alloy::primitives::{B256, Bytes, keccak256};
use alloy::sol_types::SolValue;
use anyhow::{Context, Result};

use super::gathering::Gathering;
use super::{Action, Driver, Hindrance, Mode, Step};
use crate::arena::{IArena, Played, Seats};
use crate::chain::Receipt;
use crate::channel::{Channel, Kind, Message, SessionKey, Transcript};
use crate::game::Game;

/// How long a seat waits for an answer that needs no thought, if it has another way to go on.
const BRIEF_WAIT: Duration = Duration::from_secs(5);
/// How long the others leave it to a winner to pay for settling.
const SETTLING_TIME: Duration = Duration::from_secs(60);
/// How long a new run listens to the relays before it counts the waiting of earlier runs.
const CATCHING_UP: Duration = Duration::from_secs(10);
/// Each further resend waits twice as long.
const FIRST_RESEND: Duration = Duration::from_secs(1);
/// A dispute costs an honest seat gas too, so it returns to the channel only so often.
const MOST_RETURNS: usize = 3;

/// The most that a channel can add to one seat's gas: a dispute, an answer, a close and a return in
/// every epoch.
pub const DISPUTE_GAS: u64 = (MOST_RETURNS as u64 + 1) * 500_000;

/// What a driver keeps for a match that has a channel.
pub(super) struct OffChain {
    pub channel: Channel,
    pub key: SessionKey,
    pub has_mixer: bool,
    pub gathering: Option<Gathering>,
    /// The last row of the journal's messages that has been read.
    seen: i64,
    /// What the seat has sent since the last resend, of what others may still need.
    published: Vec<Message>,
    wait: Wait,
    /// The live seats when a chance to return went by. Until they sign for another, or one of them is
    /// dropped, no move waits for them.
    unwilling: Option<Seats>,
}

/// One stretch of waiting, by the machine's clock.
#[derive(Default)]
struct Wait {
    /// The hash of an epoch, a round, and how far that has come.
    stage: B256,
    since: Duration,
    /// Whether the journal has been asked if an earlier run began it.
    is_noted: bool,
    resend_after: Duration,
}

impl OffChain {
    pub fn new(channel: Channel, key: SessionKey, has_mixer: bool) -> Self {
        let (published, wait, gathering) = Default::default();
        Self { channel, key, has_mixer, gathering, seen: 0, published, wait, unwilling: None }
    }

    pub fn transcript(&self) -> &Transcript {
        self.channel.transcript().expect("a match in a channel has an epoch")
    }

    /// How long things have stood at `stage`.
    fn waited(&mut self, stage: (B256, u32, [bool; 2]), now: Duration) -> Duration {
        let stage = keccak256(stage.abi_encode());
        if self.wait.stage != stage || now < self.wait.since {
            self.wait = Wait { stage, since: now, is_noted: false, resend_after: FIRST_RESEND };
        }
        now - self.wait.since
    }

    pub fn say(&mut self, seat: u8, kind: Kind, content: Bytes) {
        let Transcript { epoch, current, .. } = self.transcript();
        self.channel.say(self.key.sign(*epoch, current.round.number, kind, seat, content));
    }

    /// Signs all that takes no decision.
    fn sign<G: Game>(&mut self, seat: u8, resigning: bool, now: Duration) {
        loop {
            let transcript = self.transcript();
            let round = &transcript.current.round;
            let own = (resigning && round.live.count() == 2)
                .then(|| Bytes::from([seat, round.flagged.has(seat).into()]));
            let resignation =
                transcript.surrenders().next().map(|said| said.content.clone()).or(own);
            let objects = self.has_mixer
                && Gathering::objects::<G>(self.gathering.as_ref(), transcript, seat, now);
            let (kind, content) = match (resignation, &transcript.next) {
                _ if transcript.is_final() => return,
                (Some(content), _) => (Kind::Resignation, content),
                (None, Some(next)) if !resigning && !objects => {
                    (Kind::State, keccak256(next.pack()).into())
                }
                _ => return,
            };
            if transcript.has_said(seat, kind) {
                return;
            }
            self.say(seat, kind, content);
        }
    }

    fn publish(&mut self, seat: u8) {
        let said = self.transcript().said_by(seat);
        let unsent: Vec<Message> =
            said.iter().filter(|message| !self.published.contains(message)).cloned().collect();
        for packet in unsent.chunk_by(|one, other| one.round == other.round) {
            self.channel.relays.publish(packet[0].topic(), Message::pack(packet));
        }
        self.published = said;
    }
}

impl<G: Game> Driver<G> {
    pub(super) fn off_chain(&mut self) -> &mut OffChain {
        self.off_chain.as_mut().expect("the terms of a match in a channel say so")
    }

    /// Takes in the chain's, the journal's and the relays' news. Another process may be writing the
    /// journal for this seat too, and what it wrote first is what counts.
    pub(super) fn listen(&mut self) -> Result<()> {
        let Some(OffChain { channel, seen, .. }) = &mut self.off_chain else { return Ok(()) };
        let (journal, tracker) = (&self.client.journal, &self.tracker);
        if channel.follow(&tracker.follower) {
            *seen = 0;
        }
        if !channel.recall(journal.messages(tracker.entry.key, seen)?) {
            self.start_over()?;
        }
        let own = self.record().seat_of(self.address());
        let channel = &mut self.off_chain().channel;
        channel.listen();
        // A signed resignation cannot be taken back, so the seat must not play on after a restart.
        let mut surrenders = channel.transcript().into_iter().flat_map(Transcript::surrenders);
        let has_resigned = surrenders.any(|message| Some(message.seat) == own);
        drop(surrenders);
        self.resigning |= has_resigned;
        Ok(())
    }

    fn start_over(&mut self) -> Result<()> {
        let OffChain { channel, seen, .. } = self.off_chain.as_mut().context("no channel")?;
        *seen = 0;
        channel.forget();
        channel.follow(&self.tracker.follower);
        channel.recall(self.client.journal.messages(self.tracker.entry.key, seen)?);
        Ok(())
    }

    pub(super) fn play_in_channel(
        &mut self,
        seat: u8,
        choose: impl FnOnce(&G::View) -> Option<G::Choice>,
    ) -> Result<Step> {
        // A journal that cannot be written must not keep the seat from answering a dispute.
        let spoken = self.speak(seat);
        _ = self.learn();
        if let Some(step) = self.go_to_arena(seat)? {
            return Ok(step);
        }
        spoken?;
        let transcript = self.off_chain().transcript();
        let Played { round, .. } = transcript.current.clone();
        let owes = transcript.current.waiting_for().has(seat);
        let is_over = transcript.is_final() || transcript.concession().is_some();
        if is_over || self.resigning || self.silence().is_some() {
            return Ok(Step::Waiting);
        }
        if let Some(step) = self.gather(seat, &round)? {
            return Ok(step);
        }
        if !owes {
            return Ok(Step::Waiting);
        }
        let data = match self.settled_move(seat, &round, choose)? {
            Ok(data) => data,
            Err(instead) => return Ok(instead),
        };
        self.off_chain().say(seat, Kind::Move, data);
        self.speak(seat)?;
        Ok(Step::Sent(self.account_for(Action::Relay, Receipt::NONE)))
    }

    /// Why the seat may say nothing now.
    pub(super) fn silence(&self) -> Option<Mode> {
        let follower = &self.tracker.follower;
        let record = follower.record();
        let clock = Duration::from_secs(record.terms.clock.into());
        if record.window.is_some() {
            Some(Mode::Dispute)
        } else if !follower.is_confirmed(record.epochs.last()?.opening.block) {
            Some(Mode::Opening)
        } else {
            // A dispute that began unseen must leave time to answer it with what is said now.
            (self.age_of_view() > clock / 3).then_some(Mode::Stale)
        }
    }

    /// Signs, journals and publishes, in that order.
    pub(super) fn speak(&mut self, seat: u8) -> Result<()> {
        let (resigning, now) = (self.resigning, (self.client.clock)());
        if self.silence().is_none() {
            self.off_chain().sign::<G>(seat, resigning, now);
        }
        let unsaved = self.off_chain().channel.unsaved();
        if !unsaved.is_empty() {
            let kept = self.client.journal.keep(self.tracker.entry.key, &unsaved);
            // A signature that is not in the journal must not reach the Arena either.
            if !matches!(kept, Ok(true)) {
                return self.start_over().and(kept.map(drop));
            }
        }
        self.off_chain().channel.mark_saved();
        if self.silence().is_none() {
            self.off_chain().publish(seat);
        }
        Ok(())
    }

    /// Sends the transaction that the channel needs now, if it needs one.
    fn go_to_arena(&mut self, seat: u8) -> Result<Option<Step>> {
        let (now, silence, resigning) = ((self.client.clock)(), self.silence(), self.resigning);
        let record = self.tracker.follower.record();
        let (epoch, window) = (record.epochs.last().context("no epoch")?.clone(), record.window);
        let (table, round, seats) =
            (record.table(), epoch.opening.round.pack(), record.players.len());
        let patience = Duration::from_secs(record.terms.patience.into());
        if let Some(window) = window
            && self.read_clock()? > window
        {
            let close = IArena::closeCall { table, round, latest: epoch.latest.pack() };
            return self.call(Action::Close, &close).map(Some);
        }

        let off_chain = self.off_chain();
        let transcript = off_chain.transcript();
        let (latest, signatures) =
            (transcript.current.round.clone(), transcript.signatures.clone());
        let (concession, awaited) = (transcript.concession(), transcript.awaited());
        let (is_faulty, is_signing) = (transcript.fault.is_some(), transcript.next.is_some());
        let stage = [is_signing, resigning || concession.is_some()];
        let waited = off_chain.waited((epoch.id, latest.number, stage), now);
        if silence == Some(Mode::Opening) {
            off_chain.wait.since = now;
            return Ok(None);
        }
        if waited >= CATCHING_UP && !std::mem::replace(&mut off_chain.wait.is_noted, true) {
            self.add_earlier_waiting();
        }
        let off_chain = self.off_chain();
        let insists = off_chain.gathering.as_ref().is_some_and(|known| known.insists);
        let is_held_up = awaited != Seats::only(seat) || resigning || insists;
        if is_held_up && waited >= off_chain.wait.resend_after {
            off_chain.wait.resend_after = 2 * waited;
            off_chain.published.clear();
            off_chain.channel.ask_again();
        }

        let may_settle = |winners: Seats| {
            winners.iter().next() == Some(seat)
                || window.is_some()
                || waited >= patience.min(SETTLING_TIME)
        };
        let has_resigned =
            |seats: Seats| seats.has(seat) || latest.live.without(seats) == Seats::only(seat);
        let step = if let Some((resignation, signatures)) = concession {
            may_settle(latest.live.without(Seats::only(resignation.seat))).then(|| {
                let concede = IArena::concedeCall { table, round, resignation, signatures };
                self.call(Action::Settle, &concede)
            })
        } else if latest.owing.is_empty() {
            may_settle(latest.winners(seats).unwrap_or_default()).then(|| {
                let settle = IArena::settleCall { table, round, last: latest.pack(), signatures };
                self.call(Action::Settle, &settle)
            })
        } else if window.is_some() && latest.number > epoch.latest.number {
            let answer = IArena::disputeCall { table, round, latest: latest.pack(), signatures };
            Some(self.call(Action::Answer, &answer))
        } else if resigning {
            let is_due = match window {
                Some(_) => !has_resigned(epoch.resigning),
                None => latest.live.count() > 2 || waited >= patience.min(BRIEF_WAIT),
            };
            is_due.then(|| self.call(Action::Resign, &IArena::resignCall { table, round }))
        } else {
            let is_overdue = waited > patience && (is_held_up || silence.is_some());
            (window.is_none() && (is_faulty || is_overdue)).then(|| {
                let latest = if signatures.is_empty() { Bytes::new() } else { latest.pack() };
                self.call(
                    Action::Dispute,
                    &IArena::disputeCall { table, round, latest, signatures },
                )
            })
        };
        step.transpose()
    }

    /// Or a player who only looks in now and then would never dispute an opponent who has left. If the
    /// journal fails, the wait merely starts anew.
    fn add_earlier_waiting(&mut self) {
        let Some(OffChain { wait, .. }) = &mut self.off_chain else { return };
        let (journal, own) = (&self.client.journal, wait.since.as_secs() as i64);
        if let Ok(earliest) = journal.waiting_since(self.tracker.entry.key, wait.stage, own) {
            wait.since = wait.since.saturating_sub(Duration::from_secs(own.abs_diff(earliest)));
        }
    }

    /// On the chain, offers to go back to the channel. It gives a step if the seat should not go on to
    /// make its move there.
    pub(super) fn seek_return(&mut self, seat: u8, current: &Played) -> Result<Option<Step>> {
        let (now, record) = ((self.client.clock)(), self.tracker.follower.record());
        let Some(off_chain) =
            self.off_chain.as_mut().filter(|_| record.epochs.len() <= MOST_RETURNS)
        else {
            return Ok(None);
        };
        let Channel { reopening: Some(reopening), relays, .. } = &mut off_chain.channel else {
            return Ok(None);
        };
        if let Some(message) = reopening.sign(&off_chain.key, seat) {
            relays.publish(message.topic(), Message::pack(&[message]));
        }
        let (signatures, epoch) = (reopening.signatures(), reopening.epoch);
        let waited = off_chain.waited((epoch, 0, [false; 2]), now);
        let clock = Duration::from_secs(record.terms.clock.into());
        let is_brief = waited < BRIEF_WAIT.min(clock / 8);
        let live = Some(current.round.live);
        let expects_return = signatures.is_some() || (off_chain.unwilling != live && is_brief);
        off_chain.unwilling = live.filter(|_| !expects_return);
        // The first seat that would otherwise pay for a move pays for this.
        let pays = current.round.owing.iter().next() == Some(seat);
        match signatures {
            Some(signatures) if pays => {
                let (table, round) = (record.table(), current.round.pack());
                self.call(Action::Return, &IArena::reopenCall { table, round, signatures })
                    .map(Some)
            }
            Some(_) => Ok((waited < SETTLING_TIME.min(clock / 4)).then_some(Step::Waiting)),
            None => Ok(expects_return.then_some(Step::Waiting)),
        }
    }

    /// Whether resigning now can cost the bond. In a channel, others may yet show the state that the seat
    /// has signed last.
    pub fn risks_bond(&self) -> bool {
        let record = self.record();
        let transcript =
            self.off_chain.as_ref().and_then(|off_chain| off_chain.channel.transcript());
        let next =
            transcript.filter(|_| record.is_in_channel()).and_then(|known| known.next.as_ref());
        let mut rounds = record.current.iter().map(|current| &current.round).chain(next);
        record
            .seat_of(self.address())
            .is_some_and(|seat| rounds.any(|round| round.flagged.has(seat)))
    }

    /// Where the match is being played, while it runs.
    pub fn mode(&self) -> Option<Mode> {
        let record = self.record();
        record.current.as_ref()?;
        let Some(OffChain { channel, .. }) = &self.off_chain else { return Some(Mode::OnChain) };
        let transcript = channel.transcript()?;
        Some(match self.silence() {
            _ if !record.is_in_channel() => Mode::AfterDispute,
            _ if transcript.is_final() || transcript.concession().is_some() => Mode::Settling,
            Some(silence) => silence,
            None => Mode::Channel { relays: channel.relays.reachable() },
        })
    }

    /// What the channel was stuck on, as far as this seat knows.
    pub fn hindrance(&self) -> Option<Hindrance> {
        let OffChain { channel, gathering, .. } = self.off_chain.as_ref()?;
        let insists = gathering.as_ref().is_some_and(|known| known.insists);
        let transcript = channel.transcript()?;
        let resigning = self.record().epochs.last()?.resigning;
        Some(match transcript.fault {
            _ if !resigning.is_empty() => Hindrance::Resigned(resigning),
            Some(fault) => Hindrance::Fault(fault),
            None if insists && transcript.next.is_some() => {
                Hindrance::Unmasking(transcript.current.round.owing)
            }
            None if channel.relays.reachable() == 0 => Hindrance::NoRelay,
            None if transcript.next.is_some() => Hindrance::Signature(transcript.awaited()),
            None => Hindrance::Move(transcript.awaited()),
        })
    }

    /// The seconds until the others may dispute what the channel is waiting for.
    pub(super) fn patience_left(&self) -> Option<u64> {
        let waited = (self.client.clock)().saturating_sub(self.off_chain.as_ref()?.wait.since);
        Some(u64::from(self.invitation().terms.patience).saturating_sub(waited.as_secs()))
    }
}
