//! A round in which one seat gathers a side message from each of the others, through a mixer.
//!
//! The others check the mixer's batch and pass it on, signed, so the mover weighs few candidates. The
//! mover waits [`GATHERING_TIME`] for one. A seat that had the batch within half of that does not
//! sign a move that goes without it. So a late batch costs no dispute, and a mover who pretends to
//! lack one has to do so on the chain.

use std::time::{Duration, Instant};

use alloy::primitives::{B256, Bytes};
use anyhow::{Context, Result};

use super::channel::OffChain;
use super::{Action, Driver, Step, position};
use crate::arena::{Round, Seats};
use crate::chain::Receipt;
use crate::channel::{Kind, Message, Transcript};
use crate::game::{Game, Move, Player, Tools};
use crate::relay::Ticket;

const GATHERING_TIME: Duration = Duration::from_secs(20);
const RESEND_TIME: Duration = Duration::from_secs(5);

pub(super) fn gathers<G: Game>(round: &Round) -> bool {
    G::GATHERS.is_some_and(|gathers| gathers(round))
}

pub(super) struct Gathering {
    /// The epoch and the round.
    place: (B256, u32),
    /// When the mover goes without a batch, by the machine's clock.
    deadline: Duration,
    /// Until then a batch is early enough to insist on. Only a process that saw the round begin can tell.
    early_until: Duration,
    ticket: Option<Ticket>,
    batch: Option<Bytes>,
    pub insists: bool,
    sent_at: Option<Duration>,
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
        is_short
            && gathers::<G>(&current.round)
            && known.is_none_or(|known| known.insists || now < known.early_until)
    }
}

impl<G: Game> Driver<G> {
    /// Does this seat's part. It gives a step if the seat should not go on to make a move.
    pub(super) fn gather(&mut self, seat: u8, round: &Round) -> Result<Option<Step>> {
        let now = (self.client.clock)();
        let patience = Duration::from_secs(self.invitation().terms.patience.into());
        let off_chain = self.off_chain();
        let place = (off_chain.transcript().epoch, round.number);
        off_chain.gathering.take_if(|known| known.place != place);
        if !off_chain.has_mixer || !gathers::<G>(round) {
            return Ok(None);
        }
        let (time, saw_it_begin) = (
            GATHERING_TIME.min(patience / 2),
            off_chain.last_unsigned == round.number.checked_sub(1),
        );
        off_chain.gathering.get_or_insert(Gathering {
            place,
            deadline: now + time,
            early_until: if saw_it_begin { now + time / 2 } else { now },
            ticket: None,
            batch: None,
            insists: false,
            sent_at: None,
            tried: Seats::default(),
        });
        if round.owing.has(seat) {
            self.await_batch(seat, round)
        } else {
            self.contribute(seat, round)
        }
    }

    fn await_batch(&mut self, seat: u8, round: &Round) -> Result<Option<Step>> {
        let Some(OffChain { channel, gathering: Some(gathering), .. }) = &mut self.off_chain else {
            return Ok(None);
        };
        for passed in channel.transcript().into_iter().flat_map(Transcript::batches) {
            let is_new = !gathering.tried.has(passed.seat) && !passed.content.is_empty();
            gathering.tried.0 |= Seats::only(passed.seat).0;
            if is_new && self.referee.check(round, seat, &passed.content).is_ok() {
                let made = Move { data: passed.content.clone(), secret: Vec::new() };
                self.client.journal.settle(self.tracker.entry.key, position(round), &made)?;
                gathering.deadline = Duration::ZERO;
                break;
            }
        }
        Ok(((self.client.clock)() < gathering.deadline).then_some(Step::Waiting))
    }

    fn contribute(&mut self, seat: u8, round: &Round) -> Result<Option<Step>> {
        let (has_made, topic) = (self.make_ticket(round)?, self.off_chain().topic());
        let now = (self.client.clock)();
        // Proving takes a while, so the view may have gone stale.
        let may_speak = self.silence().is_none();
        let Some(OffChain { channel, gathering: Some(gathering), key, .. }) = &mut self.off_chain
        else {
            return Ok(None);
        };
        let ticket = gathering.ticket.as_ref().context("the side message is missing")?;
        let mover = round.owing.iter().next().context("nobody gathers")?;
        if gathering.batch.is_none() {
            let candidates = channel.batches_with(&ticket.message[..B256::len_bytes()]);
            let mut candidates = candidates.into_iter();
            gathering.batch =
                candidates.find(|batch| self.referee.check(round, mover, batch).is_ok());
            gathering.insists = gathering.batch.is_some() && now < gathering.early_until;
            gathering.sent_at.take_if(|_| gathering.batch.is_some());
        }
        let is_due =
            gathering.sent_at.is_none_or(|at| now > at + RESEND_TIME && now < gathering.deadline);
        if is_due && may_speak {
            gathering.sent_at = Some(now);
            match gathering.batch.clone() {
                None => channel.relays.mix(ticket),
                Some(batch) => {
                    let passed =
                        key.sign(gathering.place.0, round.number, Kind::Batch, seat, batch);
                    channel.relays.publish(topic, Message::pack(&[passed]));
                }
            }
        }
        Ok(has_made.then(|| Step::Sent(self.account_for(Action::Mix, Receipt::NONE))))
    }

    /// Says whether there was none yet. It keeps no secret, so another run may make another.
    fn make_ticket(&mut self, round: &Round) -> Result<bool> {
        if self.off_chain().gathering.as_ref().is_some_and(|known| known.ticket.is_some()) {
            return Ok(false);
        }
        self.learn_all()?;
        let player = &self.knowledge.as_ref().context("the match has not started")?.player;
        let client = &mut self.client;
        let (started, mut tools) = (Instant::now(), Tools::new(&client.keys, &mut *client.rng));
        let (message, credential) = player.side_message(round, &mut tools)?;
        self.unsent_work = (tools.proofs(), started.elapsed());

        let off_chain = self.off_chain();
        let (topic, senders) = (off_chain.topic(), round.live.count() as u8 - 1);
        let gathering = off_chain.gathering.as_mut().context("nothing is being gathered")?;
        gathering.ticket = Some(Ticket { topic, senders, credential, message });
        Ok(true)
    }
}
