//! One epoch of a channel, as its messages tell it. It does no I/O, and signs nothing.

use std::collections::BTreeMap;

use alloy::primitives::{Address, B256, Bytes, keccak256};

use super::message::{Domain, Kind, Message, ROUNDS_PER_TOPIC};
use super::referee::Referee;
use super::stage::Stage;
use crate::arena::{Epoch, Played, Recorded, Resignation, Round, Seats};
use crate::seal::SealedMove;

/// How far ahead a message is kept for later: as far as the topics that are followed.
const LOOKAHEAD: u32 = 2 * ROUNDS_PER_TOPIC;
/// The most bytes of a relay's address that are kept, which is more than a valid one has.
const LONGEST_RELAY: usize = 256;

/// Why a channel cannot go on, however long its seats wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// This seat sent a move that the Rules refuse.
    InvalidMove(u8),
    /// This seat signed a state other than the one that follows from the moves seen here.
    OtherState(u8),
    /// The Rules gave no next state.
    BrokenRules,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    /// The message is authentic, and not yet validated against its round.
    Waiting,
    Accepted,
    /// The message is invalid. It keeps its place, so that
    /// a cheater can have only one proof verified in a round.
    Refused,
}

/// A round, a kind and a seat. The first message for each slot stands.
type Slot = (u32, Kind, u8);

/// The messages of one epoch, and the rounds that follow from them.
pub(crate) struct Transcript {
    pub epoch: B256,
    /// The latest state that all have signed, with the valid moves in it so far.
    pub current: Played,
    /// The state to show the Arena, with its signatures. The one that opened the channel needs none. It is
    /// the current one, unless the journal has lost a signature of that.
    pub provable: (Round, Bytes),
    /// The state to sign, once all moves are in.
    pub next: Option<Round>,
    pub fault: Option<Fault>,
    /// Messages that were accepted, and that the journal lacks.
    pub unsaved: Vec<Message>,
    /// The first message in which each seat has named a relay.
    pub relays: BTreeMap<u8, Message>,
    /// Whether this client's seat has said that it signs nothing more.
    pub has_stopped: bool,
    signers: Vec<Address>,
    /// The latest round of any message from the journal. All rounds before it were signed by all.
    journaled_round: u32,
    finished: Vec<Played>,
    held: BTreeMap<Slot, (Message, Verdict)>,
}

impl Transcript {
    pub fn new(epoch: B256, opening: Played, signers: Vec<Address>) -> Self {
        Self {
            epoch,
            provable: (opening.round.clone(), Bytes::new()),
            current: opening,
            next: None,
            fault: None,
            unsaved: Vec::new(),
            relays: BTreeMap::new(),
            has_stopped: false,
            signers,
            journaled_round: 0,
            finished: Vec::new(),
            held: BTreeMap::new(),
        }
    }

    /// Takes a message from a relay, and says whether it is news. The signature is checked last, so
    /// that repeats and most junk cost nothing.
    pub(super) fn receive(&mut self, message: Message, domain: &Domain) -> bool {
        if message.kind() == Some(Kind::Relay) {
            return self.receive_relay(message, domain);
        }
        // A seat that lacks our last signature resigns in the round before.
        let behind = u32::from(message.kind() == Some(Kind::Resignation));
        let ahead = message.round.saturating_add(behind).checked_sub(self.current.round.number);
        let Some(slot) = slot(&message).filter(|slot| {
            ahead.is_some_and(|ahead| ahead < LOOKAHEAD)
                && !matches!(message.kind(), Some(Kind::Stop | Kind::Drop | Kind::Keys))
                && self.current.round.live.has(message.seat)
                && !self.held.contains_key(slot)
                && message.is_authentic(domain, &self.signers)
        }) else {
            return false;
        };
        self.held.insert(slot, (message, Verdict::Waiting));
        true
    }

    fn receive_relay(&mut self, message: Message, domain: &Domain) -> bool {
        let is_news = !self.relays.contains_key(&message.seat)
            && message.content.len() <= LONGEST_RELAY
            && message.is_authentic(domain, &self.signers);
        if is_news {
            self.unsaved.push(message.clone());
            self.relays.insert(message.seat, message);
        }
        is_news
    }

    /// Takes a message from the journal, as [`Self::trust`] does. A signature that the Arena would refuse
    /// is damaged, and is left for the relays to bring again.
    pub(super) fn recall(&mut self, message: Message, domain: &Domain) -> bool {
        let held = slot(&message).and_then(|slot| self.held.get(&slot));
        let is_known = held.is_some_and(|(known, _)| *known == message);
        let is_for_arena = matches!(message.kind(), Some(Kind::State | Kind::Resignation));
        if is_for_arena && !is_known && !message.is_authentic(domain, &self.signers) {
            return true;
        }
        // Only a message that has just been checked can vouch for its round.
        if is_for_arena {
            self.journaled_round = self.journaled_round.max(message.round);
        }
        self.trust(message)
    }

    /// Takes a message that this client made or accepted earlier. It says false if the message
    /// contradicts one that has been accepted here.
    pub(super) fn trust(&mut self, message: Message) -> bool {
        let Some(slot) = slot(&message) else { return true };
        if message.kind() == Some(Kind::Relay) {
            self.relays.entry(message.seat).or_insert(message);
            return true;
        }
        if message.kind() == Some(Kind::Stop) {
            self.has_stopped = true;
            return true;
        }
        let agrees = match self.held.get(&slot) {
            Some((known, Verdict::Accepted)) => known.content == message.content,
            _ => true,
        };
        if agrees && message.round >= self.current.round.number {
            self.held.insert(slot, (message, Verdict::Accepted));
        }
        agrees
    }

    /// Goes through as many rounds as the messages allow.
    pub(super) fn progress(&mut self, referee: &Referee) {
        while !self.is_final() && self.concession().is_none() {
            let round = self.current.round.clone();
            if round.live.count() == 2 {
                self.validate(Kind::Resignation, round.live, |message| {
                    let given = message.resignation();
                    given.is_some_and(|given| {
                        round.live.has(given.seat)
                            && given.forfeitsBond == round.flagged.has(given.seat)
                    })
                });
            }
            let invalid = self.validate(Kind::Move, round.owing, |message| {
                let made = SealedMove::from_content(&message.content);
                made.is_some_and(|made| referee.check(&round, message.seat, &made.data).is_ok())
            });
            self.fault = self.fault.or(invalid.map(Fault::InvalidMove));
            let moves = self.accepted(Kind::Move).filter_map(|message| {
                let SealedMove { data, seal } = SealedMove::from_content(&message.content)?;
                Some((Recorded { seat: message.seat, data }, (message.seat, seal)))
            });
            (self.current.moves, self.current.seals) = moves.unzip();
            // A seat's fault need not be the end: the journal may bring what it told another process.
            let is_hopeless = self.fault == Some(Fault::BrokenRules);
            if self.next.is_none() && !is_hopeless && self.current.waiting_for().is_empty() {
                self.next = referee.advance(&self.current, self.signers.len());
                self.fault = self.next.is_none().then_some(Fault::BrokenRules);
            }

            let Some(next) = self.next.clone() else { return };
            let hash = keccak256(next.pack());
            let other =
                self.validate(Kind::State, round.live, |message| message.content == hash[..]);
            self.fault = self.fault.or(other.map(Fault::OtherState));
            let is_signed = self.awaited().is_empty();
            if !(is_signed || round.number < self.journaled_round) || self.concession().is_some() {
                return;
            }
            if is_signed {
                self.provable = (next.clone(), signatures(self.accepted(Kind::State)));
            }
            let opened = Played::new(next, self.current.block);
            self.finished.push(std::mem::replace(&mut self.current, opened));
            self.next = None;
            self.fault = None;
            // The last round's signatures stay, since another seat may still lack one.
            self.held = self.held.split_off(&(round.number, Kind::State, 0));
        }
    }

    /// Accepts or refuses what `seats` have sent in this round, and gives one that was refused.
    fn validate(
        &mut self,
        kind: Kind,
        seats: Seats,
        valid: impl Fn(&Message) -> bool,
    ) -> Option<u8> {
        let mut refused = None;
        for seat in seats.iter() {
            let held = self.held.get_mut(&(self.current.round.number, kind, seat));
            let Some((message, verdict @ Verdict::Waiting)) = held else { continue };
            if valid(message) {
                *verdict = Verdict::Accepted;
                self.unsaved.push(message.clone());
            } else {
                *verdict = Verdict::Refused;
                refused = Some(seat);
            }
        }
        refused
    }

    fn accepted_in(&self, round: u32, kind: Kind) -> impl Iterator<Item = &Message> {
        let held = self.held.range((round, kind, 0)..=(round, kind, u8::MAX));
        held.filter(|(_, held)| held.1 == Verdict::Accepted).map(|(_, held)| &held.0)
    }

    /// This round's messages of a kind, in the order of the seats.
    fn accepted(&self, kind: Kind) -> impl Iterator<Item = &Message> {
        self.accepted_in(self.current.round.number, kind)
    }

    pub fn has_signed(&self, seat: u8, kind: Kind) -> bool {
        self.accepted(kind).any(|message| message.seat == seat)
    }

    /// What others may still need of all that `seat` has signed.
    pub fn signed_by(&self, seat: u8) -> Vec<Message> {
        let number = self.current.round.number;
        let before = number.checked_sub(1).map(|round| (round, Kind::State));
        let now =
            [Kind::Move, Kind::Ready, Kind::State, Kind::Resignation].map(|kind| (number, kind));
        let all = before.into_iter().chain(now).flat_map(|(at, kind)| self.accepted_in(at, kind));
        let relay = self.relays.values().filter(|named| named.round.saturating_add(1) >= number);
        all.chain(relay).filter(|message| message.seat == seat).cloned().collect()
    }

    /// The stage that the channel is at. `is_resigning` says whether this client wants to give up.
    pub fn stage(&self, is_resigning: bool) -> Stage {
        Stage {
            epoch: self.epoch,
            round: self.current.round.number,
            is_signing: self.next.is_some(),
            is_ending: is_resigning || self.concession().is_some(),
        }
    }

    /// Whether the signature of `seat` can wait for its move: there are two seats, it alone owes a move,
    /// and the other is not trying to resign.
    pub fn is_next_to_move(&self, seat: u8) -> bool {
        let round = &self.current.round;
        let resigned_in = |number: u32| {
            let resignations =
                (number, Kind::Resignation, 0)..=(number, Kind::Resignation, u8::MAX);
            self.held.range(resignations).next().is_some()
        };
        round.live.count() == 2
            && round.owing == Seats::only(seat)
            && self.current.moves.is_empty()
            && !resigned_in(round.number.saturating_sub(1))
    }

    /// The next state, if it lacks only a signature that may wait for the next move. That is not so for the
    /// `viewer` whose signature it is.
    pub fn anticipated(&self, viewer: Option<u8>) -> Option<&Round> {
        let next = self.next.as_ref()?;
        let is_kept =
            next.live.count() == 2 && next.owing.count() == 1 && self.awaited() == next.owing;
        (is_kept && next.owing.first() != viewer).then_some(next)
    }

    /// The round of the move that the present turn of `seat` is about. The signature of a state in which
    /// the seat owes a move belongs with that move.
    pub fn turn_of(&self, seat: u8) -> u32 {
        let next = self.next.as_ref().filter(|next| next.owing.has(seat));
        next.unwrap_or(&self.current.round).number
    }

    /// The seats whose move, or else whose signature, holds up the round.
    pub fn awaited(&self) -> Seats {
        match self.next {
            None => self.current.waiting_for(),
            Some(_) => {
                let signed = self.accepted(Kind::State).map(|message| message.seat).collect();
                self.current.round.live.without(signed)
            }
        }
    }

    /// This round's messages of a kind, validated or not.
    pub fn received(&self, kind: Kind) -> impl Iterator<Item = &Message> {
        let round = self.current.round.number;
        self.held.range((round, kind, 0)..=(round, kind, u8::MAX)).map(|(_, held)| &held.0)
    }

    pub fn is_final(&self) -> bool {
        self.current.round.owing.is_empty()
    }

    /// The messages in which a seat gives up by itself in this round.
    pub fn surrenders(&self) -> impl Iterator<Item = &Message> {
        self.accepted(Kind::Resignation).filter(|message| message.content[0] == message.seat)
    }

    /// A resignation that both seats have signed.
    pub fn concession(&self) -> Option<(Resignation, Bytes)> {
        let both: Vec<&Message> = self.accepted(Kind::Resignation).collect();
        let [first, second] = both[..] else { return None };
        let given = first.resignation().filter(|_| first.content == second.content)?;
        Some((given, signatures(both.into_iter())))
    }

    /// The rounds that count, given what the Arena has seen. It may have been shown a state whose
    /// last signature never came here.
    pub(super) fn rounds<'a>(
        &'a self,
        epoch: &Epoch,
    ) -> impl Iterator<Item = &'a Played> + use<'a> {
        let shown = (self.next.as_ref() == Some(&epoch.latest)).then_some(&self.current);
        let mut known = self.finished.iter().chain([&self.current]).map(|played| &played.round);
        let end = match known.find(|round| round.number == epoch.latest.number) {
            // The seat's key has signed elsewhere, with another journal, so none of this can be trusted.
            Some(round) if *round != epoch.latest => 0,
            _ => epoch.end.unwrap_or(self.current.round.number),
        };
        self.finished.iter().chain(shown).take_while(move |played| played.round.number < end)
    }
}

fn slot(message: &Message) -> Option<Slot> {
    Some((message.round, message.kind()?, message.seat))
}

pub(super) fn signatures<'a>(messages: impl Iterator<Item = &'a Message>) -> Bytes {
    messages.flat_map(|message| message.signature).collect()
}
