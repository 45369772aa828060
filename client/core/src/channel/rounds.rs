//! Joins the rounds that came over the relays to those that the chain has.

use std::sync::Arc;

use alloy::primitives::B256;

use super::message::{Domain, Message, ROUNDS_PER_TOPIC, topic};
use super::referee::Referee;
use super::reopening::Reopening;
use super::transcript::Transcript;
use crate::arena::{Played, Record};
use crate::chain::{Chain, ChainError, Embedded};
use crate::follower::Follower;
use crate::invitation::Invitation;
use crate::relay::Relays;

/// The rounds of one match that the chain never saw, joined to those that it did.
pub struct Channel {
    pub(crate) relays: Box<dyn Relays>,
    /// The signatures for a return, while the match is on the chain and could leave it again.
    pub(crate) reopening: Option<Reopening>,
    /// The seat from which the match is seen. A spectator has none.
    seat: Option<u8>,
    referee: Referee,
    domain: Domain,
    /// One transcript for each epoch of `on_chain`.
    transcripts: Vec<Transcript>,
    on_chain: Record,
    /// The follower's revision when `on_chain` was copied.
    revision: Option<u64>,
    record: Record,
    rewinds: u64,
    topics: Vec<B256>,
}

impl Channel {
    pub(crate) fn new(invitation: &Invitation, referee: Referee, relays: Box<dyn Relays>) -> Self {
        let record = Record::new(invitation.terms.clone());
        Self {
            relays,
            reopening: None,
            seat: None,
            referee,
            domain: Domain::of(invitation),
            transcripts: Vec::new(),
            on_chain: record.clone(),
            revision: None,
            record,
            rewinds: 0,
            topics: Vec::new(),
        }
    }

    /// A channel for somebody without a seat or keys, who follows it with the code that is on the chain.
    pub async fn spectate(
        chain: &dyn Chain,
        invitation: &Invitation,
        connect: impl FnOnce() -> Box<dyn Relays>,
    ) -> Result<Self, ChainError> {
        let copy = Embedded::default();
        let rules = invitation.terms.rules;
        for &address in invitation.verifiers.iter().chain([&rules]) {
            copy.set_code(address, chain.code(address).await?);
        }
        Ok(Self::new(invitation, Referee { copy: Arc::new(copy), rules, keys: None }, connect()))
    }

    /// Sees the match from this seat. It takes effect with the next news.
    pub(crate) fn sit(&mut self, seat: Option<u8>) {
        self.seat = seat;
    }

    /// The whole match. Its rounds stop short where messages are missing: see [`Record::is_whole`].
    ///
    /// With two seats, the last round is in it even while its last signature waits for the next move.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// A number that changes whenever the rounds do not simply extend those before.
    pub(crate) fn rewinds(&self) -> u64 {
        self.rewinds
    }

    /// Takes in what the chain says, and tells whether there is a new epoch, for which the journal
    /// may have messages.
    pub fn follow(&mut self, follower: &Follower) -> bool {
        if self.revision.replace(follower.revision()) == Some(follower.revision()) {
            return false;
        }
        let record = follower.record();
        let same = self.transcripts.iter().zip(&record.epochs);
        let same = same.take_while(|(transcript, epoch)| transcript.epoch == epoch.id).count();
        self.transcripts.truncate(same);
        self.transcripts.extend(
            record.epochs[same..].iter().map(|epoch| {
                Transcript::new(epoch.id, epoch.opening.clone(), record.terms.signers())
            }),
        );
        let known = self.reopening.take();
        self.reopening = Reopening::of(record).map(|new| {
            known.filter(|known| (known.epoch, known.hash) == (new.epoch, new.hash)).unwrap_or(new)
        });
        self.on_chain = record.clone();
        self.progress();
        same < record.epochs.len()
    }

    /// Takes in messages from a journal. It says false if one contradicts what was accepted here.
    pub fn recall(&mut self, messages: Vec<Message>) -> bool {
        let is_news = !messages.is_empty();
        let mut agree = true;
        for message in messages {
            let transcript = self.transcripts.iter_mut().find(|known| known.epoch == message.epoch);
            agree &= transcript.is_none_or(|known| known.recall(message, &self.domain));
        }
        if is_news {
            self.progress();
        }
        agree
    }

    /// Takes in what the relays have brought, and asks them for what is needed next.
    pub fn receive(&mut self) {
        let packets = self.relays.take();
        self.take_in(packets.iter().flat_map(|packet| Message::unpack(packet)));
        if self.topics != self.wanted_topics() {
            self.ask_again();
        }
    }

    /// Takes in messages that anybody may have made.
    pub(crate) fn take_in(&mut self, messages: impl IntoIterator<Item = Message>) {
        let mut is_news = false;
        for message in messages {
            let transcript = self.transcripts.iter_mut().find(|known| known.epoch == message.epoch);
            match (transcript, &mut self.reopening) {
                (Some(transcript), _) => is_news |= transcript.receive(message, &self.domain),
                (None, Some(reopening)) if reopening.epoch == message.epoch => {
                    reopening.receive(message, &self.domain)
                }
                _ => {}
            }
        }
        if is_news {
            self.progress();
        }
    }

    /// Each relay that a seat has added, with that seat. The address is that seat's text.
    pub(crate) fn added_relays(&self) -> impl Iterator<Item = (u8, &[u8])> {
        let named = self.transcripts.iter().flat_map(|transcript| transcript.relays.values());
        named.map(|message| (message.seat, &message.content[..]))
    }

    /// Has the relays send all that they hold of the rounds that are needed.
    pub fn ask_again(&mut self) {
        self.topics = self.wanted_topics();
        self.relays.follow(&self.topics);
    }

    /// Forgets all messages, so that the journal's can take their place.
    pub(crate) fn forget(&mut self) {
        self.transcripts.clear();
        self.topics.clear();
        self.revision = None;
    }

    /// Adds a message that this client has made.
    pub(crate) fn add_own(&mut self, message: Message) {
        if let Some(transcript) = self.transcript_of(&message) {
            transcript.unsaved.push(message.clone());
            transcript.trust(message);
            self.progress();
        }
    }

    /// The messages that were accepted, and that the journal lacks.
    pub(crate) fn unsaved(&self) -> Vec<Message> {
        self.transcripts.iter().flat_map(|transcript| transcript.unsaved.clone()).collect()
    }

    pub(crate) fn mark_saved(&mut self) {
        for transcript in &mut self.transcripts {
            transcript.unsaved.clear();
        }
    }

    /// The transcript of the newest epoch, whether it is open or not.
    pub(crate) fn transcript(&self) -> Option<&Transcript> {
        self.transcripts.last()
    }

    fn transcript_of(&mut self, message: &Message) -> Option<&mut Transcript> {
        self.transcripts.iter_mut().find(|transcript| transcript.epoch == message.epoch)
    }

    /// The topics of the rounds that are needed. The next topic is followed early, so that no move waits for
    /// a subscription, and because a signature can be filed with the move that follows it.
    pub(crate) fn wanted_topics(&self) -> Vec<B256> {
        let unfinished =
            self.on_chain.epochs.iter().zip(&self.transcripts).filter(|(epoch, known)| {
                let reached = epoch.opening.round.number as usize + known.rounds(epoch).count();
                epoch.end.is_none_or(|end| reached < end as usize)
            });
        let rounds = unfinished.flat_map(|(_, transcript)| {
            let number = transcript.current.round.number;
            [0, ROUNDS_PER_TOPIC].map(|ahead| topic(transcript.epoch, number.saturating_add(ahead)))
        });
        let reopening = self.reopening.iter().map(|open| topic(open.epoch, open.before));
        rounds.chain(reopening).collect()
    }

    /// Takes each transcript as far as its messages allow, and builds the record anew.
    fn progress(&mut self) {
        for transcript in &mut self.transcripts {
            transcript.progress(&self.referee);
        }
        let mut record = self.on_chain.clone();
        let epochs = record.epochs.iter().zip(&self.transcripts);
        record.played.extend(epochs.flat_map(|(epoch, known)| known.rounds(epoch)).cloned());
        record.played.sort_by_key(|played| played.round.number);
        let in_place =
            (0..).zip(&record.played).take_while(|(at, known)| known.round.number == *at);
        record.played.truncate(in_place.count());
        if let Some(transcript) = self.transcript().filter(|_| record.is_in_channel()) {
            let mut current = transcript.current.clone();
            let is_last = current.round.number as usize == record.played.len();
            if let Some(next) = transcript.anticipated(self.seat) {
                let opened = Played::new(next.clone(), current.block);
                let finished = std::mem::replace(&mut current, opened);
                record.played.extend(is_last.then_some(finished));
            }
            record.current = Some(current);
        }
        self.rewinds += u64::from(!record.played.starts_with(&self.record.played));
        self.record = record;
    }
}
