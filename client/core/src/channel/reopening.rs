//! Returning from the chain to a channel.

use std::collections::BTreeMap;

use alloy::primitives::{Address, B256, Bytes, keccak256};

use super::message::{Domain, Kind, Message, SessionKey};
use super::transcript::signatures;
use crate::arena::{Record, Seats};

/// The signatures that would take one round from the chain back to a channel. They vouch only for
/// what the chain already says, so they need no journal.
pub(crate) struct Reopening {
    pub epoch: B256,
    /// The round that its messages name, which is the one before the state that they sign.
    pub before: u32,
    /// What they sign: the state, and the unchecked move that signing accepts.
    pub(super) hash: B256,
    live: Seats,
    signers: Vec<Address>,
    signed: BTreeMap<u8, Message>,
}

impl Reopening {
    /// A return with no signatures yet, if the Arena would allow one now.
    pub fn of(record: &Record) -> Option<Self> {
        let current = record.current.as_ref().filter(|current| current.moves.is_empty())?;
        let is_later = current.round.number > record.epochs.last()?.end?;
        (is_later && !current.round.is_challenged).then_some(())?;
        let opening = current.round.in_channel();
        Some(Self {
            epoch: record.digest_in(&opening),
            before: opening.number - 1,
            hash: keccak256([&opening.pack()[..], &current.round.doubt[..]].concat()),
            live: opening.live,
            signers: record.terms.signers(),
            signed: BTreeMap::new(),
        })
    }

    pub(super) fn receive(&mut self, message: Message, domain: &Domain) {
        if (message.round, message.kind()) == (self.before, Some(Kind::State))
            && message.content == self.hash[..]
            && self.live.has(message.seat)
            && !self.signed.contains_key(&message.seat)
            && message.is_authentic(domain, &self.signers)
        {
            self.signed.insert(message.seat, message);
        }
    }

    pub fn has_signed(&self, seat: u8) -> bool {
        self.signed.contains_key(&seat)
    }

    /// Signs for the seat and gives the message, unless the seat has signed already.
    pub fn sign(&mut self, key: &SessionKey, seat: u8) -> Option<Message> {
        (!self.has_signed(seat)).then(|| {
            let message = key.sign(self.epoch, self.before, Kind::State, seat, self.hash.into());
            self.signed.entry(seat).or_insert(message).clone()
        })
    }

    /// Everyone's signatures, once they are in.
    pub fn signatures(&self) -> Option<Bytes> {
        (self.signed.len() == self.live.count()).then(|| signatures(self.signed.values()))
    }
}
