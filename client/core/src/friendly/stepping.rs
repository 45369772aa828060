//! One step of a friendly seat: it listens, signs what is due, and moves.
//!
//! Nothing is published before all that it rests on is in the journal, so a seat that is killed never
//! signs two different things for one round.

use super::clocks::Stage;
use super::duties::Duties;
use super::messages::{LARGEST_MOVE, ProvenMove};
use super::proofs::Prover;
use super::seat::FriendlySeat;
use super::transcript::Origin;
use crate::arena::{Played, Round, Seats};
use crate::chain::Receipt;
use crate::channel::{Kind, Message};
use crate::driver::{Action, Chooser, Occasion, Pressure, Sent, StepResult, Work, position};
use crate::error::{Error, FriendlyError};
use crate::game::{AnyPlayer, Game, Illegal, Move, Tools, typed_view};
use crate::journal::JournalError;
use crate::keys::KeyOrigin;

impl FriendlySeat {
    /// Brings the record and the view up to date, and signs nothing.
    pub fn refresh(&mut self) -> Result<(), Error> {
        self.listen()?;
        self.update_player()
    }

    /// Does the next thing that a seat of the game `G` should. `choose` is called if a choice is owed.
    pub fn step<G: Game>(
        &mut self,
        choose: impl FnOnce(&G::View) -> Option<G::Choice>,
    ) -> Result<StepResult, Error> {
        let mut choose = Some(choose);
        self.step_with(&mut |view, _| Some(Box::new(choose.take()?(typed_view::<G>(view))?)))
    }

    pub(crate) fn step_with(&mut self, choose: Chooser<'_>) -> Result<StepResult, Error> {
        self.listen()?;
        self.sign_all_due()?;
        self.publish();
        // Only a new move needs the secrets, and it reports their loss. All else must go on.
        let informed = self.update_player();
        let Some(duties) = Duties::of(&self.transcript, self.number) else { return self.finish() };
        let round = self.transcript.round().filter(|_| self.has_caught_up && duties.owes_move());
        let Some(round) = round.cloned() else { return Ok(StepResult::Waiting) };
        informed?;
        let result = self.make_move(&round, choose)?;
        self.sign_all_due()?;
        self.publish();
        Ok(result)
    }

    /// Takes in the journal's and the relays' messages.
    pub(super) fn listen(&mut self) -> Result<(), Error> {
        self.read_journal()?;
        for message in self.post.take().iter().flat_map(|packet| Message::unpack(packet)) {
            self.transcript.receive(message, Origin::Relay);
        }
        self.progress()?;
        self.save(&[])?;
        self.post.follow(self.transcript.topics());
        self.has_caught_up |= self.post.is_current();
        self.note_stage();
        Ok(())
    }

    pub(super) fn note_stage(&mut self) {
        if let Some(duties) = Duties::of(&self.transcript, self.number) {
            let round = self.transcript.number();
            let has_votes = self.transcript.round().is_some_and(|round| round.live.count() > 2);
            let stage = Stage { hash: duties.stage(), round, awaited: duties.awaited(), has_votes };
            let now = self.gear.clock.now();
            self.clocks.note(&stage, self.post.is_current(), &self.gear.journal, now);
        }
    }

    /// Signs all that takes no decision.
    fn sign_all_due(&mut self) -> Result<(), Error> {
        while let Some(message) = self.due() {
            let is_state = message.kind() == Some(Kind::State);
            let signed_for = if is_state { &self.transcript.moves[..] } else { &[] };
            self.save(&[signed_for, std::slice::from_ref(&message)].concat())?;
            self.transcript.receive(message, Origin::Own);
            self.take_stock()?;
        }
        Ok(())
    }

    /// Goes on from a message that the seat has just signed.
    fn take_stock(&mut self) -> Result<(), Error> {
        self.progress()?;
        self.note_stage();
        self.save(&[])
    }

    /// The next message that the seat should sign: a resignation, a signature or a vote.
    fn due(&self) -> Option<Message> {
        let transcript = &self.transcript;
        let duties = Duties::of(transcript, self.number)?;
        // Others' word that this seat was late counts only if its own clock bears that out.
        let overran_in = self.clocks.overran_in;
        let was_late = overran_in.is_some_and(|round| duties.is_accused_in([round, round + 1]));
        let may_resign = !transcript.resignations.contains_key(&self.number);
        if may_resign && (was_late || self.resigning) {
            let content = [self.number, was_late.into()].into();
            let place = (transcript.number(), transcript.context);
            return Some(self.sign(place, Kind::Resignation, content));
        }
        if !self.has_caught_up {
            return None;
        }
        if let Some(next) = duties.state_to_sign() {
            let place = (transcript.number(), transcript.position);
            return Some(self.sign(place, Kind::State, next.into()));
        }
        let late = self.clocks.late(duties.accused_by_others(), self.gear.clock.now());
        let vote = duties.vote_to_cast(late)?;
        let (round, position) = duties.ballot;
        Some(self.sign((round, vote.epoch(position)), Kind::Drop, vote.to_content()))
    }

    /// Signs the journal's move for this round. If it has none, one is chosen, proved, checked and journaled.
    fn make_move(&mut self, round: &Round, choose: Chooser<'_>) -> Result<StepResult, Error> {
        let (journal, key) = (self.gear.journal.clone(), self.entry.key);
        let mut sent = Sent::of(Action::Relay, Receipt::NONE, Work::default());
        let made = match journal.recall(key, position(round))? {
            Some(settled) => settled,
            None => {
                let (player, _) = self.player.as_ref().expect("the player was just updated");
                let occasion = Occasion { round: round.number, pressure: Pressure::Calm };
                let choice = player.forced_choice().or_else(|| choose(player.view(), occasion));
                let Some(choice) = choice else { return Ok(StepResult::Asking) };

                let (prover, rng) = (self.prover(round)?, &mut rand::rngs::OsRng);
                let mut tools = Tools::beside(&prover, rng);
                let clock = &*self.gear.clock;
                let (made, work) = Work::measure(clock, &mut tools, |tools| {
                    player.make_move(round, choice, tools)
                });
                let Move { data, secret } = match made.map_err(anyhow::Error::downcast::<Illegal>) {
                    Ok(made) => made,
                    Err(Ok(reason)) => return Ok(StepResult::Refused(reason)),
                    Err(Err(failure)) => return Err(Error::Game(failure)),
                };
                sent = Sent::of(sent.action, sent.receipt, work);
                let proven = ProvenMove { data, proofs: tools.into_proofs_beside() };
                // A journaled move is final, so an invalid one must never get there.
                let checked = self.transcript.judge.check(round, self.number, &proven);
                checked.map_err(Error::InvalidOwnMove)?;
                let data = proven.to_content();
                if data.len() > LARGEST_MOVE {
                    return Err(FriendlyError::MoveTooLarge(data.len()).into());
                }
                journal.settle(key, position(round), &Move { data, secret })?
            }
        };
        let message = self.sign((round.number, self.transcript.position), Kind::Move, made.data);
        self.transcript.receive(message, Origin::Own);
        // The move is in the journal, and with two seats no signature has to go with it.
        if round.live.count() == 2 {
            self.publish();
        }
        self.take_stock()?;
        self.sent.push(sent);
        Ok(StepResult::Sent(sent))
    }

    fn prover(&self, round: &Round) -> Result<Prover<'_>, FriendlyError> {
        if self.entry.invitation.keys == KeyOrigin::Bulletproofs {
            return Ok(Prover::Bulletproofs(self.game.blueprint.circuits));
        }
        let others = round.live.without(Seats::only(self.number)).iter();
        let keys_of =
            |seat| self.keys.get(&seat).map(|keys| &**keys).ok_or(FriendlyError::LacksKeys(seat));
        others.map(keys_of).collect::<Result<_, _>>().map(Prover::Personal)
    }

    /// Tells the game's player of the rounds that it has not seen.
    fn update_player(&mut self) -> Result<(), Error> {
        if self.player.is_none() {
            self.player = Some((self.new_player()?, 0));
        }
        while let Some((player, seen)) = &self.player
            && let Some(played) = self.transcript.record.played.get(*seen)
        {
            let has_secret = player.has_secret(&played.round);
            let secret = if has_secret { self.secret_of(played)? } else { None };
            let (player, seen) = self.player.as_mut().expect("the loop has found a player");
            player.observe(played, secret.as_deref()).map_err(Error::Game)?;
            *seen += 1;
        }
        Ok(())
    }

    /// A player for this seat, which has seen no round.
    pub(crate) fn new_player(&self) -> Result<Box<dyn AnyPlayer>, Error> {
        let seat = self.gear.journal.seat(&self.entry, self.number)?;
        (self.game.erased.new_player)(seat).map_err(Error::Game)
    }

    /// The secret of the move that this seat made in a round, if it made one.
    pub(crate) fn secret_of(&self, played: &Played) -> Result<Option<Vec<u8>>, Error> {
        let Some(own) = played.moves.iter().find(|made| made.seat == self.number) else {
            return Ok(None);
        };
        let is_that_move = |made: &Move| {
            ProvenMove::from_content(&made.data).is_some_and(|made| made.data == own.data)
        };
        let round = &played.round;
        let kept = self.gear.journal.recall(self.entry.key, position(round))?.filter(is_that_move);
        Ok(Some(kept.ok_or(JournalError::LacksSecret(round.number))?.secret))
    }
}
