//! What a seat should sign in the current round, and for whom it waits.
//!
//! With three or more seats, a round ends either by everybody's signature or by the survivors' votes, and
//! honest seats must never have both. So a seat that has signed votes in the next round instead, and a seat
//! that has voted signs only after another survivor has.

use alloy::primitives::{B256, keccak256};

use super::messages::Vote;
use super::transcript::Transcript;
use crate::arena::{Round, Seats};
use crate::channel::Kind;

/// The current round, as one live seat sees it.
pub(super) struct Duties<'a> {
    transcript: &'a Transcript,
    round: &'a Round,
    seat: u8,
    /// The round and the position in which the seat votes.
    pub ballot: (u32, B256),
    /// The seats against which it has voted there.
    accused: Seats,
}

impl<'a> Duties<'a> {
    /// There are none once the seat has resigned, or has no more part in the match.
    pub fn of(transcript: &'a Transcript, seat: u8) -> Option<Self> {
        let is_playing = |round: &&Round| round.live.has(seat) && !transcript.resigned().has(seat);
        let round = transcript.round().filter(is_playing)?;
        let ballot = (round.number, transcript.position);
        let mut duties = Self { transcript, round, seat, ballot, accused: Seats::default() };
        if let Some(next) = duties.next().filter(|_| duties.has_signed() && !duties.is_released()) {
            duties.ballot = (round.number + 1, next);
        }
        duties.accused = transcript.inbox.accused_by(duties.ballot, seat);
        Some(duties)
    }

    /// The position to sign for, if that is due.
    pub fn state_to_sign(&self) -> Option<B256> {
        let next =
            self.next().filter(|_| !self.has_signed() && self.transcript.caught.is_empty())?;
        let has_called_cheat = self.has_called_cheat(self.seat);
        let survivors = self.others().without(self.accused);
        let may_sign = self.accused.is_empty() || survivors.overlaps(self.signers());
        (may_sign && !has_called_cheat).then_some(next)
    }

    /// A vote that the seat has yet to cast against one that was caught, has resigned, or is `late`.
    pub fn vote_to_cast(&self, late: Seats) -> Option<Vote> {
        let is_cast = |vote: &Vote| {
            let mut votes = self.transcript.inbox.votes(self.ballot);
            votes.any(|(cast, message)| cast == *vote && message.seat == self.seat)
        };
        let cheats = self.caught().iter().map(|against| Vote { against, for_cheating: true });
        let gone = self.transcript.resigned().with(late).without(self.accused);
        let gone = gone.iter().map(|against| Vote { against, for_cheating: false });
        cheats.chain(gone).find(|vote| self.others().has(vote.against) && !is_cast(vote))
    }

    /// Whether the seat should make its move now.
    pub fn owes_move(&self) -> bool {
        !self.is_voting() && self.next().is_none() && self.missing().has(self.seat)
    }

    /// The seats whose clocks run: for a move, a signature or a vote.
    pub fn awaited(&self) -> Seats {
        if !self.is_voting() {
            return self.missing().without(self.accused);
        }
        let agrees =
            |voter| self.transcript.inbox.accused_by(self.ballot, voter).includes(self.accused);
        self.others().without(self.accused).iter().filter(|&voter| !agrees(voter)).collect()
    }

    /// The seats against which others have voted.
    pub fn accused_by_others(&self) -> Seats {
        self.transcript.inbox.votes(self.ballot).map(|(vote, _)| vote.against).collect()
    }

    /// Whether another seat has voted against this one in one of these rounds.
    pub fn is_accused_in(&self, rounds: [u32; 2]) -> bool {
        let mut messages = rounds.into_iter().flat_map(|round| self.transcript.inbox.about(round));
        messages.any(|message| {
            self.others().has(message.seat)
                && Vote::of(message).is_some_and(|it| it.against == self.seat)
        })
    }

    /// Whether the seats disagree on this round, so that each should pass on what it holds.
    pub fn is_contested(&self) -> bool {
        let mut messages = self.transcript.inbox.about(self.round.number);
        !self.transcript.caught.is_empty()
            || !self.accused_by_others().is_empty()
            || messages.any(|message| message.kind() == Some(Kind::Drop))
            || self.others().iter().any(|seat| self.has_signed_another(seat))
    }

    /// A hash that changes whenever the wait is for something else.
    pub fn stage(&self) -> B256 {
        let progress =
            [self.next().is_some().into(), self.is_ballot_ahead().into(), self.accused.0];
        keccak256([&self.transcript.position[..], &progress].concat())
    }

    fn next(&self) -> Option<B256> {
        self.transcript.next.as_ref().map(|&(_, position)| position)
    }

    fn others(&self) -> Seats {
        self.round.live.without(Seats::only(self.seat))
    }

    /// The seats that have signed for the position which this seat expects.
    fn signers(&self) -> Seats {
        let states = |next| self.transcript.inbox.states(self.round.number, next);
        self.next().into_iter().flat_map(states).map(|message| message.seat).collect()
    }

    fn has_signed(&self) -> bool {
        self.transcript.inbox.at(self.round.number, Kind::State, self.seat).len() > 0
    }

    fn has_signed_another(&self, seat: u8) -> bool {
        let mut states = self.transcript.inbox.at(self.round.number, Kind::State, seat);
        self.next().is_some_and(|next| states.any(|state| state.content != next[..]))
    }

    fn has_called_cheat(&self, seat: u8) -> bool {
        let mut votes = self.transcript.inbox.votes((self.round.number, self.transcript.position));
        votes.any(|(vote, message)| vote.for_cheating && message.seat == seat)
    }

    /// Whether the seat's signature can no longer end the round, because a cheater has shown another seat
    /// something else.
    fn is_released(&self) -> bool {
        let caught = self.transcript.caught;
        let is_misled = |seat| self.has_signed_another(seat) || self.has_called_cheat(seat);
        !caught.is_empty() && self.others().without(caught).iter().any(is_misled)
    }

    fn is_ballot_ahead(&self) -> bool {
        self.ballot.0 > self.round.number
    }

    /// The cheaters against whom the seat votes now. Once it has signed, a second move changes nothing.
    fn caught(&self) -> Seats {
        if self.is_ballot_ahead() { Seats::default() } else { self.transcript.caught }
    }

    /// The seats whose move, or else whose signature, has not come.
    fn missing(&self) -> Seats {
        match self.next() {
            Some(_) => self.round.live.without(self.signers()),
            None => {
                self.round.owing.without(self.transcript.moves.iter().map(|it| it.seat).collect())
            }
        }
    }

    /// Whether the seat has voted, and still has a reason to.
    fn is_voting(&self) -> bool {
        let at_fault = self.missing().with(self.caught()).with(self.transcript.resigned());
        let withholds_signature = self.next().is_some() && !self.is_ballot_ahead();
        self.accused.overlaps(at_fault) || (withholds_signature && !self.accused.is_empty())
    }
}
