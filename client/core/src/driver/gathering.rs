//! A round in which one seat gathers a side message from each of the others, through a mixer.
//!
//! Each of the others says that it is ready, and when. It then takes its message to the mixer, checks
//! the batch that comes back, and passes that on. The mover waits [`GATHERING_TIME`] from the last
//! "ready". A seat that had the batch within half of that does not sign a move that goes without it.
//! So a late batch costs no dispute, and a mover who pretends to lack one has to do so on the chain.

use std::time::Duration;

use alloy::primitives::{Bytes, keccak256};
use alloy::sol_types::SolValue;

use super::moving::with_tools;
use super::off_chain::{Gathering, OffChain};
use super::outcome::{Action, StepResult};
use super::state::{AnyDriver, position};
use crate::arena::Round;
use crate::chain::Receipt;
use crate::channel::{Kind, Message};
use crate::error::Error;
use crate::game::Move;
use crate::relay::Ticket;

/// How long the mover waits for a batch once all are ready.
const GATHERING_TIME: Duration = Duration::from_secs(20);
/// How often a seat passes its batch on to the mover.
const RESEND_TIME: Duration = Duration::from_secs(3);

impl AnyDriver {
    /// Does this seat's part in a round of side messages.
    /// It gives a result if the seat should not go on to make a move.
    pub(super) fn gather(&mut self, seat: u8, round: &Round) -> Result<Option<StepResult>, Error> {
        let patience = Duration::from_secs(self.terms().patience.into());
        let gathers = self.resources.game.gathers(round);
        let off_chain = self.off_chain();
        let place = (off_chain.transcript().epoch, round.number);
        off_chain.gathering.take_if(|known| known.place != place);
        if !off_chain.has_mixer || !gathers {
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

    /// Takes a batch as the move if one has come. It waits for `time` once all are ready, and for `longest` in any case.
    fn await_batch(
        &mut self,
        seat: u8,
        round: &Round,
        time: Duration,
        longest: Duration,
    ) -> Result<Option<StepResult>, Error> {
        let now = self.now();
        let Some(OffChain { channel, gathering: Some(gathering), .. }) = &mut self.off_chain else {
            return Ok(None);
        };
        let transcript = channel.transcript().expect("a match in a channel has an epoch");
        let ready = transcript.received(Kind::Ready).map(|message| message.seat).collect();
        let deadline = gathering.deadline.get_or_insert(now + longest);
        if round.live.without(round.owing).without(ready).is_empty() {
            *deadline = (now + time).min(*deadline);
        }
        for passed in transcript.received(Kind::Batch) {
            let is_new = !gathering.tried.has(passed.seat) && !passed.content.is_empty();
            gathering.tried.insert(passed.seat);
            if is_new && self.resources.referee.check(round, seat, &passed.content).is_ok() {
                let made = Move { data: passed.content.clone(), secret: Vec::new() };
                self.resources.journal.settle(self.tracker.entry.key, position(round), &made)?;
                *deadline = Duration::ZERO;
                break;
            }
        }
        Ok((now < *deadline).then_some(StepResult::Waiting))
    }

    /// Sends this seat's side message, and passes the batch on to the mover. A batch that comes within
    /// `time` of the seat's "ready" is one to insist on.
    fn contribute(
        &mut self,
        seat: u8,
        round: &Round,
        time: Duration,
    ) -> Result<Option<StepResult>, Error> {
        let ready_at = self.get_ready(seat)?;
        let sent = self.send_side_message(round)?;
        let now = self.now();
        let may_publish = self.pause().is_none();
        let Some(OffChain { channel, gathering: Some(gathering), key, .. }) = &mut self.off_chain
        else {
            return Ok(None);
        };
        gathering.deadline = Some(ready_at + time);
        let mover = round.owing.first().expect("a round that is not the last has a mover");
        if let Some(batch) =
            channel.relays.batch().map(|batch| Bytes::from(batch.messages.concat()))
            && !batch.is_empty()
            && self.resources.referee.check(round, mover, &batch).is_ok()
        {
            gathering.batch = Some(batch);
            gathering.insists = now < ready_at + time;
        }
        let is_due = gathering
            .passed_on
            .is_none_or(|at| now > at + RESEND_TIME && now < ready_at + 2 * time);
        if let Some(batch) = gathering.batch.clone().filter(|_| is_due && may_publish) {
            let passed = key.sign(gathering.place.0, round.number, Kind::Batch, seat, batch);
            channel.relays.publish(passed.topic(), Message::pack(&[passed]));
            gathering.passed_on = Some(now);
        }
        Ok(sent)
    }

    /// Signs that the seat is ready, unless it has, and tells when it first did. That is journaled, so
    /// every process agrees on it.
    fn get_ready(&mut self, seat: u8) -> Result<Duration, Error> {
        let ready_at = |driver: &mut Self| {
            let mut ready = driver.off_chain().transcript().received(Kind::Ready);
            let own = ready.find(|message| message.seat == seat)?;
            own.content[..].try_into().ok().map(u64::from_be_bytes).map(Duration::from_millis)
        };
        if ready_at(self).is_none() {
            let now = self.now().as_millis() as u64;
            self.off_chain().sign(seat, Kind::Ready, now.to_be_bytes().into());
            self.sign_and_publish(seat)?;
        }
        Ok(ready_at(self).unwrap_or_default())
    }

    /// Takes the seat's side message to the mixer, unless this run has. The message keeps no secret, so
    /// another run may make another.
    fn send_side_message(&mut self, round: &Round) -> Result<Option<StepResult>, Error> {
        let unsent = self.off_chain().gathering.as_ref().filter(|known| !known.is_sent);
        let Some(place) = unsent.map(|known| known.place) else { return Ok(None) };
        let (player, resources) = self.informed_player()?;
        let (made, work) = with_tools(resources, |tools| player.side_message(round, tools));
        let (message, credential) = made.map_err(Error::Game)?;
        self.unsent_work = work;
        // Proving takes a while, so the view may have gone stale.
        if self.pause().is_some() {
            return Ok(None);
        }
        let senders = round.live.count() as u8 - 1;
        let ticket = Ticket { round: keccak256(place.abi_encode()), senders, credential, message };
        let off_chain = self.off_chain();
        off_chain.channel.relays.mix(&ticket);
        if let Some(gathering) = &mut off_chain.gathering {
            gathering.is_sent = true;
        }
        Ok(Some(StepResult::Sent(self.account_for(Action::Mix, Receipt::NONE))))
    }
}
