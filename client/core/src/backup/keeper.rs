//! Keeps a running seat's backup up to date, and reads a rebuilt seat's messages back.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use alloy::primitives::B256;
use alloy_rlp::Encodable;
use url::Url;

use super::belongings::Belongings;
use super::lock::Lock;
use crate::chain::Wallet;
use crate::channel::{Channel, Kind, Message};
use crate::clock::Clock;
use crate::journal::{Journal, SeatKey};
use crate::relay::{Complaint, Connect, Courier, Parcel, ParcelError, Relays, Sending};

/// The least time between two batches of messages. Public relays take few events a minute, and moves come first.
const BATCH_PAUSE: Duration = Duration::from_secs(20);
/// The most bytes of messages in one packet, unless a single one has more.
const LARGEST_BATCH: usize = 40_000;
/// How long the relays are left alone once none has taken the belongings.
const RETRY_PAUSE: Duration = Duration::from_secs(300);

/// One seat's line to the relays that keep its backup. Times are the clock's uptime.
pub(crate) struct Keeper {
    lock: Lock,
    clock: Arc<dyn Clock>,
    addresses: Vec<Url>,
    connect: Connect,
    upload: Option<Upload>,
    /// The connection for messages, once there are any. It is not the channel's, which the opponent can flood.
    relays: Option<Box<dyn Relays>>,
    /// The last row of the journal's messages that has been sent.
    last_row: i64,
    next_batch_at: Duration,
    /// The topics that are being read back.
    topics: Vec<B256>,
}

/// Belongings on their way.
struct Upload {
    parcel: Parcel,
    sending: Sending,
    /// When the last try failed at every relay, and why.
    failure: Option<(Duration, Vec<Complaint>)>,
}

impl Keeper {
    /// A keeper that has connected to no relay yet.
    pub fn new(
        wallet: &Wallet,
        addresses: Vec<Url>,
        connect: Connect,
        clock: Arc<dyn Clock>,
    ) -> Self {
        Self {
            lock: Lock::of(wallet),
            next_batch_at: clock.uptime(),
            clock,
            addresses,
            connect,
            upload: None,
            relays: None,
            last_row: 0,
            topics: Vec::new(),
        }
    }

    /// Starts to send the seat's belongings, if it has any that fit a parcel.
    pub fn send_belongings(&mut self, belongings: &Belongings, context: B256) {
        if *belongings != Belongings::default()
            && let Ok(parcel) = belongings.pack(&self.lock, context)
        {
            self.upload =
                Some(Upload { sending: self.courier().send(&parcel), parcel, failure: None });
        }
    }

    /// Moves the belongings on, and sends the messages that the journal has gained if a batch is due.
    pub fn tend(&mut self, journal: &Journal, seat: SeatKey) {
        self.poll_upload(&mut Context::from_waker(Waker::noop()));
        let now = self.clock.uptime();
        if now < self.next_batch_at {
            return;
        }
        let mut messages = journal.messages(seat, &mut self.last_row).unwrap_or_default();
        messages.retain(|message| message.kind() != Some(Kind::Stop));
        for (subject, batch) in batches(messages) {
            let topic = self.lock.topic(subject);
            let packet = self.lock.close(topic, &alloy_rlp::encode(batch));
            self.relays().publish(topic, packet);
            self.next_batch_at = now + BATCH_PAUSE;
        }
    }

    /// Gives the channel what the relays have kept of the rounds that it needs next.
    pub fn read_back(&mut self, channel: &mut Channel) {
        for packet in self.relays.as_mut().map(|relays| relays.take()).unwrap_or_default() {
            let plain = self.topics.iter().find_map(|topic| self.lock.open(*topic, &packet));
            let batch = plain.and_then(|plain| alloy_rlp::decode_exact::<Vec<Message>>(plain).ok());
            channel.take_in(batch.unwrap_or_default());
        }
        let wanted = channel.wanted_topics().into_iter().map(|subject| self.lock.topic(subject));
        let topics: Vec<B256> = wanted.collect();
        if topics != self.topics {
            self.relays().follow(&topics);
            self.topics = topics;
        }
    }

    /// Moves the belongings on. It is ready when messages may have come back.
    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.poll_upload(context);
        let reading = self.relays.as_mut().filter(|_| !self.topics.is_empty());
        reading.map_or(Poll::Pending, |relays| relays.poll_news(context))
    }

    /// Why each relay lacks the belongings, if all do.
    pub fn complaints(&self) -> Vec<Complaint> {
        let failures = self.upload.iter().flat_map(|upload| &upload.failure);
        let explain = |complaint: &Complaint| Complaint {
            reason: format!("it keeps no backup of your seat: {}", complaint.reason),
            ..complaint.clone()
        };
        failures.flat_map(|(_, complaints)| complaints).map(explain).collect()
    }

    fn poll_upload(&mut self, context: &mut Context<'_>) {
        let Some(mut upload) = self.upload.take() else { return };
        let now = self.clock.uptime();
        if upload.failure.take_if(|(failed_at, _)| now >= *failed_at + RETRY_PAUSE).is_some() {
            upload.sending = self.courier().send(&upload.parcel);
        }
        match upload.sending.poll(context) {
            Poll::Ready(Ok(())) => return,
            Poll::Ready(Err(ParcelError::NoneTakes(complaints))) => {
                upload.failure.get_or_insert((now, complaints));
            }
            _ => {}
        }
        self.upload = Some(upload);
    }

    fn courier(&self) -> Courier {
        Courier::new(self.connect.clone(), &self.addresses, self.clock.clone())
    }

    fn relays(&mut self) -> &mut dyn Relays {
        &mut **self.relays.get_or_insert_with(|| (self.connect)(&self.addresses))
    }
}

/// Groups messages into batches that each have one topic, and fit a packet.
fn batches(messages: Vec<Message>) -> Vec<(B256, Vec<Message>)> {
    let mut open = BTreeMap::<B256, Vec<Message>>::new();
    let mut full = Vec::new();
    for message in messages {
        let batch = open.entry(message.topic()).or_default();
        if !batch.is_empty() && batch.length() + message.length() > LARGEST_BATCH {
            full.push((message.topic(), std::mem::take(batch)));
        }
        batch.push(message);
    }
    full.into_iter().chain(open).collect()
}
