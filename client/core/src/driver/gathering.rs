//! A round in which one seat gathers a side message from each of the others, through a mixer.
//!
//! Each of the others says that it is ready, and when. It then takes its message to the mixer, checks
//! the batch that comes back, and passes that on. The mover waits [`GATHERING_TIME`] from the last
//! "ready". A seat that had the batch within half of that does not sign a move that goes without it.
//! So a late batch costs no dispute, and a mover who pretends to lack one has to do so on the chain.

use std::time::{Duration, Instant};

use alloy::primitives::{B256, Bytes, keccak256};
use alloy::sol_types::SolValue;
use anyhow::{Context, Result};

use super::channel::OffChain;
use super::{Action, Driver, Step, position};
use crate::arena::{Round, Seats};
use crate::chain::Receipt;
use crate::channel::{Kind, Message, Transcript};
use crate::game::{Game, Move, Player, Tools};
use crate::relay::Ticket;

const GATHERING_TIME: Duration = Duration::from_secs(20);
const RESEND_TIME: Duration = Duration::from_secs(3);

pub(super) fn gathers<G: Game>(round: &Round) -> bool {
    G::GATHERS.is_some_and(|gathers| gathers(round))
}

#[derive(Default)]
pub(super) struct Gathering {
    /// The epoch and the round.
    place: (B256, u32),
    /// By the machine's clock: when the mover goes without a batch, or until when another seat finds
    /// one early enough to insist on.
    deadline: Option<Duration>,
    is_sent: bool,
    batch: Option<Bytes>,
    passed_on: Option<Duration>,
    pub insists: bool,
    /// The seats whose batch the mover has checked.
    tried: Seats,
}

impl Gathering {
    /// Whether a seat must keep back its signature from the move in `transcript`.
    pub fn objects<G: Game>(
        known: Option<&Self>,
        transcript: &Transcript,
        seat: u8,
        now: Duration,
    ) -> bool {
        let current = &transcript.current;
        let is_short = current.moves.iter().any(|made| made.data.is_empty() && made.seat != seat);
        let known = known.filter(|known| known.place == (transcript.epoch, current.round.number));
        let is_early = |known: &Self| known.deadline.is_none_or(|deadline| now < deadline);
        is_short
            && gathers::<G>(&current.round)
            && known.is_none_or(|known| known.insists || is_early(known))
    }
}

impl<G: Game> Driver<G> {
    /// Does this seat's part. It gives a step if the seat should not go on to make a move.
    pub(super) fn gather(&mut self, seat: u8, round: &Round) -> Result<Option<Step>> {
        let patience = Duration::from_secs(self.invitation().terms.patience.into());
        let off_chain = self.off_chain();
        let place = (off_chain.transcript().epoch, round.number);
        off_chain.gathering.take_if(|known| known.place != place);
        if !off_chain.has_mixer || !gathers::<G>(round) {
            return Ok(None);
        }
        off_chain.gathering.get_or_insert_with(|| Gathering { place, ..Gathering::default() });
        let time = GATHERING_TIME.min(patience / 2);
        if round.owing.has(seat) {
            self.await_batch(seat, round, time, patience / 2)
        } else {
            self.contribute(seat, round, time / 2)
        }
    }

    /// It waits for `time` once all are ready, and for `longest` in any case.
    fn await_batch(
        &mut self,
        seat: u8,
        round: &Round,
        time: Duration,
        longest: Duration,
    ) -> Result<Option<Step>> {
        let now = (self.client.clock)();
        let Some(OffChain { channel, gathering: Some(gathering), .. }) = &mut self.off_chain else {
            return Ok(None);
        };
        let transcript = channel.transcript().context("no epoch")?;
        let ready = transcript.heard(Kind::Ready).map(|said| said.seat).collect();
        let deadline = gathering.deadline.get_or_insert(now + longest);
        if round.live.without(round.owing).without(ready).is_empty() {
            *deadline = (now + time).min(*deadline);
        }
        for passed in transcript.heard(Kind::Batch) {
            let is_new = !gathering.tried.has(passed.seat) && !passed.content.is_empty();
            gathering.tried.0 |= Seats::only(passed.seat).0;
            if is_new && self.referee.check(round, seat, &passed.content).is_ok() {
                let made = Move { data: passed.content.clone(), secret: Vec::new() };
                self.client.journal.settle(self.tracker.entry.key, position(round), &made)?;
                *deadline = Duration::ZERO;
                break;
            }
        }
        Ok((now < *deadline).then_some(Step::Waiting))
    }

    fn contribute(&mut self, seat: u8, round: &Round, time: Duration) -> Result<Option<Step>> {
        let ready_at = self.get_ready(seat)?;
        let sent = self.send_side_message(round)?;
        let (now, may_speak) = ((self.client.clock)(), self.silence().is_none());
        let Some(OffChain { channel, gathering: Some(gathering), key, .. }) = &mut self.off_chain
        else {
            return Ok(None);
        };
        gathering.deadline = Some(ready_at + time);
        let mover = round.owing.iter().next().context("nobody gathers")?;
        if let Some(batch) =
            channel.relays.batch().map(|batch| Bytes::from(batch.messages.concat()))
            && !batch.is_empty()
            && self.referee.check(round, mover, &batch).is_ok()
        {
            (gathering.batch, gathering.insists) = (Some(batch), now < ready_at + time);
        }
        let is_due = gathering
            .passed_on
            .is_none_or(|at| now > at + RESEND_TIME && now < ready_at + 2 * time);
        if let Some(batch) = gathering.batch.clone().filter(|_| is_due && may_speak) {
            let passed = key.sign(gathering.place.0, round.number, Kind::Batch, seat, batch);
            channel.relays.publish(passed.topic(), Message::pack(&[passed]));
            gathering.passed_on = Some(now);
        }
        Ok(sent)
    }

    /// When the seat first said that it was ready. That is journaled, so every process agrees on it.
    fn get_ready(&mut self, seat: u8) -> Result<Duration> {
        let said = |driver: &mut Self| {
            let mut ready = driver.off_chain().transcript().heard(Kind::Ready);
            let own = ready.find(|said| said.seat == seat)?;
            own.content[..].try_into().ok().map(u64::from_be_bytes).map(Duration::from_millis)
        };
        if said(self).is_none() {
            let now = (self.client.clock)().as_millis() as u64;
            self.off_chain().say(seat, Kind::Ready, now.to_be_bytes().into());
            self.speak(seat)?;
        }
        Ok(said(self).unwrap_or_default())
    }

    /// The message keeps no secret, so another run may make another.
    fn send_side_message(&mut self, round: &Round) -> Result<Option<Step>> {
        let unsent = self.off_chain().gathering.as_ref().filter(|known| !known.is_sent);
        let Some(place) = unsent.map(|known| known.place) else { return Ok(None) };
        self.learn_all()?;
        let player = &self.knowledge.as_ref().context("the match has not started")?.player;
        let client = &mut self.client;
        let (started, mut tools) = (Instant::now(), Tools::new(&client.keys, &mut *client.rng));
        let (message, credential) = player.side_message(round, &mut tools)?;
        self.unsent_work = (tools.proofs(), started.elapsed());
        // Proving takes a while, so the view may have gone stale.
        if self.silence().is_some() {
            return Ok(None);
        }
        let (round, senders) = (keccak256(place.abi_encode()), round.live.count() as u8 - 1);
        let off_chain = self.off_chain();
        off_chain.channel.relays.mix(&Ticket { round, senders, credential, message });
        off_chain.gathering.iter_mut().for_each(|known| known.is_sent = true);
        Ok(Some(Step::Sent(self.account_for(Action::Mix, Receipt::NONE))))
    }
}
