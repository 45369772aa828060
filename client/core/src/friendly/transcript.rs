//! A friendly match, as far as its messages bear it out. A transcript only receives, so it serves a seat,
//! a spectator and a saved match alike.

use std::collections::BTreeMap;

use alloy::primitives::B256;

use super::game::FriendlyGame;
use super::inbox::{Held, Inbox};
use super::judge::Judge;
use super::messages::{
    LARGEST_MOVE, ProvenMove, Vote, exhibit, is_made_at, move_in_exhibit, position_after,
    standing_topic,
};
use crate::arena::{Ending, Played, Record, Recorded, Round, Seats};
use crate::chain::ChainError;
use crate::channel::{Domain, Kind, Message, ROUNDS_PER_TOPIC, topic};
use crate::error::{Error, FriendlyError};
use crate::invitation::Invitation;
use crate::keys::VerifyingKeys;

/// How many rounds ahead a relay's messages are held. That covers the topics which are followed.
const LOOKAHEAD: u32 = 2 * ROUNDS_PER_TOPIC;

/// Where a message comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// Anybody may have made it, and may make any number more.
    Relay,
    /// Anybody may have made it.
    File,
    /// The player made it, or checked it before it went into the journal.
    Own,
}

/// The messages of one match, and the rounds that follow from them.
pub(super) struct Transcript {
    pub judge: Judge,
    pub record: Record,
    /// The seats that were dropped for cheating, of which the transcript holds the evidence.
    pub cheaters: Seats,
    /// The messages that the rounds which are over rest on, in order.
    pub accepted: Vec<Message>,
    pub inbox: Inbox,
    pub context: B256,
    /// The position of the current round.
    pub position: B256,
    /// The messages of the current round's moves.
    pub moves: Vec<Message>,
    /// The seats that have signed an invalid move in the current round, or two different ones.
    pub caught: Seats,
    /// The round that follows, and its position, once all moves are in.
    pub next: Option<(Round, B256)>,
    /// Each seat's earliest resignation.
    pub resignations: BTreeMap<u8, Message>,
    /// Whether it is a seat's. A seat takes the first of two moves, and anybody else what the seats took.
    is_seated: bool,
    domain: Domain,
}

impl Transcript {
    /// Starts before the first move. It fails unless this release can play the match.
    pub fn new(
        game: &FriendlyGame,
        invitation: &Invitation,
        is_seated: bool,
    ) -> Result<Self, Error> {
        game.check_match(invitation)?;
        let judge = Judge::new(game.blueprint, invitation)?;
        let first = judge.start(invitation)?;
        let mut record = Record::new(invitation.terms.clone());
        record.deposited = first.live;
        record.current = Some(Played::new(first, 0));
        Ok(Self {
            judge,
            record,
            cheaters: Seats::default(),
            accepted: Vec::new(),
            inbox: Inbox::default(),
            context: invitation.context(),
            position: invitation.context(),
            moves: Vec::new(),
            caught: Seats::default(),
            next: None,
            resignations: BTreeMap::new(),
            is_seated,
            domain: Domain::of(invitation),
        })
    }

    /// The number of the current round, or else of the rounds that there were.
    pub fn number(&self) -> u32 {
        self.record.played.len() as u32
    }

    /// The current round, unless the match is over.
    pub fn round(&self) -> Option<&Round> {
        self.record.current.as_ref().map(|current| &current.round)
    }

    /// The topics that can have news. A vote in the last round still tells a seat that it was late.
    pub fn topics(&self) -> Vec<B256> {
        let last = self.number().saturating_sub(1);
        let [now, soon] = [last, last + ROUNDS_PER_TOPIC].map(|round| topic(self.context, round));
        vec![standing_topic(self.context), now, soon]
    }

    /// The live seats whose resignation counts by now.
    pub fn resigned(&self) -> Seats {
        let live = self.round().map_or(Seats::default(), |round| round.live);
        let due = self.resignations.values().filter(|message| message.round <= self.number());
        due.map(|message| message.seat).filter(|&seat| live.has(seat)).collect()
    }

    /// Takes in a message, if it can count. The signature is checked last, so repeats and most junk
    /// cost nothing.
    pub fn receive(&mut self, message: Message, origin: Origin) {
        if let Some(made) = move_in_exhibit(&message) {
            // Not even the journal vouches for a cheater's move.
            return self.receive(made, if origin == Origin::Own { Origin::File } else { origin });
        }
        let Some(kind) = message.kind() else { return };
        let is_wanted = match kind {
            Kind::Move => {
                message.content.len() <= LARGEST_MOVE && self.wants(kind, &message, origin)
            }
            Kind::Drop => Vote::of(&message).is_some() && self.wants(kind, &message, origin),
            Kind::State => self.wants(kind, &message, origin),
            Kind::Resignation => {
                // One that is dated far ahead must not keep out one that counts now.
                let held = self.resignations.get(&message.seat);
                message.epoch == self.context
                    && message.content.first() == Some(&message.seat)
                    && held.is_none_or(|held| message.round < held.round)
            }
            Kind::Keys => {
                message.epoch == self.context && self.judge.lacks_keys_of(message.round as usize)
            }
            Kind::Batch | Kind::Ready | Kind::Relay | Kind::Stop => false,
        };
        let is_own = origin == Origin::Own;
        if !is_wanted
            || !(is_own || message.is_authentic(&self.domain, &self.record.terms.signers()))
        {
            return;
        }
        match kind {
            Kind::Resignation => _ = self.resignations.insert(message.seat, message),
            Kind::Keys => self.take_keys(message),
            _ => self.inbox.add(kind, Held { message, is_valid: is_own.then_some(true) }),
        }
    }

    fn wants(&self, kind: Kind, message: &Message, origin: Origin) -> bool {
        let next = self.next.as_ref().map(|&(_, position)| position);
        let ahead = i64::from(message.round) - i64::from(self.number());
        let (can_count, is_awaited) = match ahead {
            ..-1 => return false,
            -1 => (kind == Kind::Drop, false),
            0 => {
                let signs_next = next.is_some_and(|next| message.content == next[..]);
                (is_made_at(message, self.position), kind == Kind::State && signs_next)
            }
            1 => (true, kind == Kind::Drop && next.is_some_and(|next| is_made_at(message, next))),
            _ => (origin != Origin::Relay || ahead <= LOOKAHEAD.into(), false),
        };
        can_count && self.inbox.wants(kind, message, is_awaited)
    }

    /// Takes the verifying keys of the seat that the message names as its round. Any seat may pass them on.
    fn take_keys(&mut self, message: Message) {
        let maker = message.round as usize;
        let commitment = self.record.terms.sitters[maker].keys;
        let keys = alloy_rlp::decode_exact::<VerifyingKeys>(&message.content).ok();
        if let Some(keys) = keys.filter(|keys| keys.commitment() == commitment) {
            self.judge.add_keys(maker, keys);
            self.accepted.push(message);
        }
    }

    /// Goes on for as many rounds as the messages allow. Votes can drop those who have resigned or been
    /// caught, and the seats among `doubtful`.
    pub fn progress(&mut self, doubtful: Seats) -> Result<(), FriendlyError> {
        while self.end_one_round(doubtful)? {}
        Ok(())
    }

    /// Does what [`Self::progress`] does for the current round alone, and tells whether that has ended.
    pub fn end_one_round(&mut self, doubtful: Seats) -> Result<bool, FriendlyError> {
        let Some(round) = self.round().cloned().filter(|_| self.judge.has_all_keys()) else {
            return Ok(false);
        };
        self.weigh_moves(&round)?;
        self.end_round(&round, doubtful)
    }

    /// Finds the moves of the current round, who has cheated in it, and what follows from it.
    fn weigh_moves(&mut self, round: &Round) -> Result<(), FriendlyError> {
        let mut candidates: Vec<Vec<Message>> = Vec::new();
        for seat in round.owing.iter() {
            let held = self.inbox.moves_mut(round.number, seat);
            let count = held.len();
            let mut valid = Vec::new();
            for Held { message, is_valid } in
                held.iter_mut().take(if self.is_seated { 1 } else { 2 })
            {
                if is_valid.is_none() {
                    *is_valid = Some(is_valid_move(&self.judge, round, message)?);
                }
                valid.extend((*is_valid == Some(true)).then(|| message.clone()));
            }
            if count > 1 || valid.len() < count {
                self.caught.insert(seat);
            }
            candidates.extend((!valid.is_empty()).then_some(valid));
        }
        self.moves = self.endorsed(round, &candidates);
        let current = played(round, &self.moves);
        if !current.waiting_for().is_empty() {
            self.next = None;
        } else if self.record.current.as_ref() != Some(&current) || self.next.is_none() {
            let next = self.judge.advance(&current).ok_or(FriendlyError::BrokenRules)?;
            self.next = Some((next, position_after(self.position, &current)));
        }
        self.record.current = Some(current);
        Ok(())
    }

    /// Picks one of each seat's one or two moves: those on which an honest seat has built, or else the first.
    fn endorsed(&self, round: &Round, candidates: &[Vec<Message>]) -> Vec<Message> {
        let pick = |bits: usize| -> Vec<Message> {
            let choose =
                |(at, moves): (usize, &Vec<Message>)| moves[(bits >> at & 1) % moves.len()].clone();
            candidates.iter().enumerate().map(choose).collect()
        };
        let is_endorsed = |moves: &Vec<Message>| {
            let next = position_after(self.position, &played(round, moves));
            let later = self.inbox.about(round.number + 1).filter(|it| is_made_at(it, next));
            self.inbox.states(round.number, next).chain(later).any(|it| !self.caught.has(it.seat))
        };
        let has_choice = candidates.iter().any(|moves| moves.len() > 1);
        let picks = if has_choice { 1 << candidates.len() } else { 0 };
        (0..picks).map(pick).find(is_endorsed).unwrap_or_else(|| pick(0))
    }

    /// Ends the current round if its messages allow that, and tells whether they did.
    fn end_round(&mut self, round: &Round, doubtful: Seats) -> Result<bool, FriendlyError> {
        // With two seats there are no signatures or votes to wait for, so only a missing move can be late.
        let needs_states = round.live.count() > 2;
        let has_moved: Seats = self.moves.iter().map(|message| message.seat).collect();
        let may_be_late = if needs_states { round.live } else { round.owing.without(has_moved) };
        let droppable = doubtful.among(may_be_late).with(self.resigned()).with(self.caught);
        if let Some((next, position)) = self.next.clone() {
            let states = self.inbox.states(round.number, position).filter(|_| needs_states);
            let states: Vec<Message> =
                states.filter(|it| round.live.has(it.seat)).cloned().collect();
            let is_signed = !needs_states || states.len() == round.live.count();
            // Votes in the next round stand in for the signatures of those whom they drop.
            let voted_out = self.voted_out((next.number, position), next.live, droppable);
            if is_signed || voted_out.is_some() {
                self.accepted.append(&mut self.moves);
                self.accepted.extend(states);
                self.close_round(Seats::default(), next.clone());
                match voted_out.filter(|_| !is_signed) {
                    Some(dropped) if next.owing.is_empty() => self.accept_votes(next.live, dropped),
                    Some(dropped) => self.drop_seats(&next, dropped)?,
                    None => {}
                }
                return Ok(true);
            }
        }
        let gave_up = Some(self.resigned()).filter(|seats| !needs_states && !seats.is_empty());
        let voted_out = || self.voted_out((round.number, self.position), round.live, droppable);
        let Some(dropped) = gave_up.or_else(voted_out) else { return Ok(false) };
        self.drop_seats(round, dropped).map(|()| true)
    }

    /// The fewest seats against all of whom all other live seats have voted.
    fn voted_out(&self, ballot: (u32, B256), live: Seats, droppable: Seats) -> Option<Seats> {
        self.inbox.votes(ballot).next()?;
        let is_carried = |seats: &Seats| {
            let survivors = live.without(*seats);
            let agrees = |voter| self.inbox.accused_by(ballot, voter).includes(*seats);
            live.includes(*seats)
                && droppable.includes(*seats)
                && !survivors.is_empty()
                && survivors.iter().all(agrees)
        };
        (1..=u8::MAX).map(Seats).filter(is_carried).min_by_key(|seats| seats.count())
    }

    /// Ends the current round by dropping these seats, and notes why each has gone.
    fn drop_seats(&mut self, round: &Round, dropped: Seats) -> Result<(), FriendlyError> {
        let next = self.judge.drop_seats(round, dropped).ok_or(FriendlyError::BrokenRules)?;
        let resigned = self.resigned();
        for seat in dropped.iter() {
            let resignation = self.resignations.get(&seat).filter(|_| resigned.has(seat));
            match resignation.and_then(Message::resignation) {
                Some(resignation) if !resignation.forfeitsBond => self.record.resigned.insert(seat),
                _ => self.record.slashed.insert(seat),
            }
            self.accepted.extend(resignation.cloned());
            if self.caught.has(seat) && self.record.slashed.has(seat) {
                self.cheaters.insert(seat);
                let evidence = self.inbox.evidence(round.number, seat);
                self.accepted
                    .extend((0..).zip(evidence).map(|(number, made)| exhibit(number, made)));
            }
        }
        self.accept_votes(round.live, dropped);
        self.close_round(dropped, next);
        Ok(())
    }

    /// Keeps the votes at the present position with which the other `live` seats have dropped these.
    fn accept_votes(&mut self, live: Seats, dropped: Seats) {
        for (vote, message) in self.inbox.votes((self.number(), self.position)) {
            if live.without(dropped).has(message.seat) && dropped.has(vote.against) {
                self.accepted.push(message.clone());
            }
        }
    }

    fn close_round(&mut self, dropped: Seats, next: Round) {
        let mut played = self.record.current.take().expect("only a round that has begun ends");
        if !dropped.is_empty() {
            played = Played { dropped, ..Played::new(played.round, 0) };
        }
        self.position = position_after(self.position, &played);
        self.record.played.push(played);
        self.inbox.begin(self.number(), self.position);
        self.moves.clear();
        self.caught = Seats::default();
        self.next = None;
        if next.owing.is_empty() {
            let winners = next.winners(self.record.terms.sitters.len()).unwrap_or_default();
            self.record.ending = Some(Ending { winners, block: 0 });
        } else {
            self.record.current = Some(Played::new(next, 0));
        }
    }
}

fn is_valid_move(judge: &Judge, round: &Round, message: &Message) -> Result<bool, ChainError> {
    let Some(made) = ProvenMove::from_content(&message.content) else { return Ok(false) };
    match judge.check(round, message.seat, &made) {
        Err(ChainError::Reverted(_)) => Ok(false),
        checked => checked.map(|()| true),
    }
}

/// A round with the moves in these messages.
fn played(round: &Round, moves: &[Message]) -> Played {
    let recorded = |message: &Message| {
        Some(Recorded {
            seat: message.seat,
            data: ProvenMove::from_content(&message.content)?.data,
        })
    };
    Played { moves: moves.iter().filter_map(recorded).collect(), ..Played::new(round.clone(), 0) }
}
