//! Brings a seat's messages to one relay, and goes on until the relay has taken them.

use std::collections::BTreeMap;
use std::task::{Context, Waker};
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use alloy_rlp::Encodable;

use super::lock::Lock;
use crate::channel::{Kind, Message};
use crate::journal::{Journal, SeatKey};
use crate::relay::Relays;

/// The most bytes of messages in one packet, unless a single one has more.
const LARGEST_BATCH: usize = 40_000;
/// The most packets that are on their way at once. A connection that is being made keeps no more.
const WINDOW: usize = 4;

/// One relay, and what it has yet to take. While it is slow, messages gather into fewer packets.
pub(super) struct Post {
    pub relays: Box<dyn Relays>,
    /// Whether the journal has messages that must be sent.
    pub is_due: bool,
    /// The clock's uptime until which it is sent nothing.
    pub rests_until: Duration,
    /// The last row of the journal's messages that has been packed.
    last_row: i64,
    waiting: Vec<(B256, Bytes)>,
}

impl Post {
    /// Starts with all that the journal has, since an earlier run may not have got it through.
    pub fn new(relays: Box<dyn Relays>) -> Self {
        Self { relays, is_due: true, rests_until: Duration::ZERO, last_row: 0, waiting: Vec::new() }
    }

    /// Sends what is due, and again what the relay has not taken.
    pub fn tend(&mut self, lock: &Lock, journal: &Journal, seat: SeatKey) {
        loop {
            if self.waiting.is_empty()
                && self.is_due
                && let Ok(messages) = journal.messages(seat, &mut self.last_row)
            {
                self.is_due = false;
                self.waiting = pack(lock, messages);
            }
            let window = self.waiting.len().min(WINDOW);
            for (topic, packet) in &self.waiting[..window] {
                self.relays.publish(*topic, packet.clone());
            }
            // A relay that rests or reconnects lets packets go, so they count as taken only just after a repeat.
            let context = &mut Context::from_waker(Waker::noop());
            if window == 0 || self.relays.poll_settled(context).is_pending() {
                return;
            }
            self.waiting.drain(..window);
        }
    }
}

/// Encrypts messages in batches that each have one topic, and fit a packet.
fn pack(lock: &Lock, messages: Vec<Message>) -> Vec<(B256, Bytes)> {
    let mut batches: Vec<(B256, Vec<Message>)> = Vec::new();
    let mut open = BTreeMap::<B256, usize>::new();
    for message in messages.into_iter().filter(|message| message.kind() != Some(Kind::Stop)) {
        let has_room =
            |&place: &usize| batches[place].1.length() + message.length() <= LARGEST_BATCH;
        match open.get(&message.topic()).copied().filter(has_room) {
            Some(place) => batches[place].1.push(message),
            None => {
                open.insert(message.topic(), batches.len());
                batches.push((lock.topic(message.topic()), vec![message]));
            }
        }
    }
    let close =
        |(topic, batch)| (topic, lock.close(topic, &alloy_rlp::encode::<Vec<Message>>(batch)));
    batches.into_iter().map(close).collect()
}

/// The messages in a packet, if the account has packed it for one of these topics.
pub(super) fn unpack(lock: &Lock, topics: &[B256], packet: &[u8]) -> Option<Vec<Message>> {
    alloy_rlp::decode_exact(topics.iter().find_map(|topic| lock.open(*topic, packet))?).ok()
}
