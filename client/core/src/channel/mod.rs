//! Play off the chain: seats pass their moves over relays, and all sign the state after each round.
//!
//! A [`Channel`] only listens, and so serves a spectator too. What a seat says, and when it goes to
//! the Arena, is up to its [`crate::Driver`]. `docs/channels.md` gives the protocol.

mod message;
mod referee;
mod reopening;
mod transcript;

use std::sync::Arc;

use alloy::primitives::B256;
use message::{Domain, ROUNDS_PER_TOPIC, topic};
pub use message::{Kind, Message, SessionKey};
pub(crate) use referee::Referee;
pub(crate) use reopening::Reopening;
pub use transcript::Fault;
pub(crate) use transcript::Transcript;

use crate::Invitation;
use crate::arena::{Follower, Record};
use crate::chain::{Chain, ChainError, Embedded};
use crate::relay::Relays;

/// The rounds of one match that the chain never saw, joined to those that it did.
pub struct Channel {
    pub(crate) relays: Box<dyn Relays>,
    /// Set while the match is on the chain, and could leave it again.
    pub(crate) reopening: Option<Reopening>,
    referee: Referee,
    domain: Domain,
    /// One for each epoch of `on_chain`.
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
        let record = Follower::of(invitation).record().clone();
        Self {
            relays,
            reopening: None,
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

    /// For somebody without a seat or keys, who checks moves with the code that is on the chain.
    pub fn spectate(
        chain: &dyn Chain,
        invitation: &Invitation,
        relays: impl Relays + 'static,
    ) -> Result<Self, ChainError> {
        let (copy, rules) = (Embedded::default(), invitation.terms.rules);
        for &address in invitation.verifiers.iter().chain([&rules]) {
            copy.set_code(address, chain.code(address)?);
        }
        Ok(Self::new(invitation, Referee { copy: Arc::new(copy), rules }, Box::new(relays)))
    }

    /// The whole match. Its rounds stop short where messages are missing: see [`Record::is_whole`].
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Changes whenever the rounds do not simply extend those before.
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
                Transcript::new(epoch.id, epoch.opening.clone(), record.signers.clone())
            }),
        );
        let known = self.reopening.take();
        self.reopening = Reopening::of(record)
            .map(|new| known.filter(|known| known.epoch == new.epoch).unwrap_or(new));
        self.on_chain = record.clone();
        self.progress();
        same < record.epochs.len()
    }

    /// Takes in messages from a journal. It says false if one contradicts what was accepted here.
    pub fn recall(&mut self, messages: Vec<Message>) -> bool {
        let (mut agree, is_news) = (true, !messages.is_empty());
        for message in messages {
            agree &= self.transcript_of(&message).is_none_or(|known| known.trust(message));
        }
        if is_news {
            self.progress();
        }
        agree
    }

    /// Takes in what the relays have brought, and asks them for what is needed next.
    pub fn listen(&mut self) {
        let mut is_news = false;
        for message in self.relays.take().iter().flat_map(|packet| Message::unpack(packet)) {
            let transcript = self.transcripts.iter_mut().find(|known| known.epoch == message.epoch);
            match (transcript, &mut self.reopening) {
                (Some(transcript), _) => is_news |= transcript.hear(message, &self.domain),
                (None, Some(reopening)) if reopening.epoch == message.epoch => {
                    reopening.hear(message, &self.domain)
                }
                _ => {}
            }
        }
        if is_news {
            self.progress();
        }
        if self.topics != self.wanted_topics() {
            self.ask_again();
        }
    }

    /// Has the relays send all that they hold of the rounds that are needed.
    pub fn ask_again(&mut self) {
        self.topics = self.wanted_topics();
        self.relays.follow(&self.topics);
    }

    /// Forgets all messages, so that the journal's can take their place.
    pub(crate) fn forget(&mut self) {
        (self.transcripts, self.topics, self.revision) = (Vec::new(), Vec::new(), None);
    }

    /// Adds a message that this client has made.
    pub(crate) fn say(&mut self, message: Message) {
        if let Some(transcript) = self.transcript_of(&message) {
            transcript.unsaved.push(message.clone());
            transcript.trust(message);
            self.progress();
        }
    }

    pub(crate) fn unsaved(&self) -> Vec<Message> {
        self.transcripts.iter().flat_map(|transcript| transcript.unsaved.clone()).collect()
    }

    pub(crate) fn mark_saved(&mut self) {
        self.transcripts.iter_mut().for_each(|transcript| transcript.unsaved.clear());
    }

    /// That of the newest epoch, whether it is open or not.
    pub(crate) fn transcript(&self) -> Option<&Transcript> {
        self.transcripts.last()
    }

    fn transcript_of(&mut self, message: &Message) -> Option<&mut Transcript> {
        self.transcripts.iter_mut().find(|transcript| transcript.epoch == message.epoch)
    }

    /// The next topic is followed early, so that no move waits for a subscription.
    fn wanted_topics(&self) -> Vec<B256> {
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

    fn progress(&mut self) {
        self.transcripts.iter_mut().for_each(|transcript| transcript.progress(&self.referee));
        let mut record = self.on_chain.clone();
        let spells = record.epochs.iter().zip(&self.transcripts);
        record.played.extend(spells.flat_map(|(epoch, known)| known.rounds(epoch)).cloned());
        record.played.sort_by_key(|played| played.round.number);
        let in_place =
            (0..).zip(&record.played).take_while(|(at, known)| known.round.number == *at);
        record.played.truncate(in_place.count());
        if record.is_in_channel() {
            record.current = self.transcript().map(|transcript| transcript.current.clone());
        }
        self.rewinds += u64::from(!record.played.starts_with(&self.record.played));
        self.record = record;
    }
}
