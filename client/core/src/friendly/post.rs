//! A friendly match's relays. Each has a line of its own, so that one which is down holds up nothing.

use std::task::{Context, Poll, Waker};

use alloy::primitives::{B256, Bytes};
use url::Url;

use super::messages::topic_of;
use crate::channel::{MOST_IN_A_PACKET, Message};
use crate::relay::{Complaint, Connect, Relays, distinct};

/// Messages that this run has published. They stay in their batches, so that a repeat gives the same packets.
#[derive(Default)]
pub(super) struct Batches(pub Vec<Vec<Message>>);

impl Batches {
    /// Forgets the batches that have none of the `wanted` messages. It notes and gives those that are new.
    pub fn renew(&mut self, mut wanted: Vec<Message>) -> Vec<Message> {
        let has = |batch: &[Message], message: &Message| {
            batch.iter().any(|other| other.signature == message.signature)
        };
        self.0.retain(|batch| wanted.iter().any(|message| has(batch, message)));
        wanted.retain(|message| !self.0.iter().any(|batch| has(batch, message)));
        if !wanted.is_empty() {
            self.0.push(wanted.clone());
        }
        wanted
    }
}

/// The lines to some relays.
pub(super) struct Post {
    lines: Vec<Box<dyn Relays>>,
    topics: Vec<B256>,
    /// Whether some relay has given all that it holds, and taken all that was published.
    is_current: bool,
}

impl Post {
    /// Starts to connect.
    pub fn open(connect: &Connect, relays: &[Url]) -> Self {
        let lines = distinct(relays).into_iter().map(|relay| connect(&[relay])).collect();
        Self { lines, topics: Vec::new(), is_current: false }
    }

    /// Asks for the stored and future packets under these topics, unless they are followed already.
    pub fn follow(&mut self, topics: Vec<B256>) {
        if topics != self.topics {
            self.topics = topics;
            self.is_current = false;
            self.ask_again();
        }
    }

    pub fn ask_again(&mut self) {
        self.lines.iter_mut().for_each(|line| line.follow(&self.topics));
    }

    /// Publishes messages, in as few packets as will hold them.
    pub fn publish(&mut self, messages: &[Message], context: B256) {
        self.is_current &= messages.is_empty();
        let by_topic =
            messages.chunk_by(|one, next| topic_of(one, context) == topic_of(next, context));
        for packet in by_topic.flat_map(|messages| messages.chunks(MOST_IN_A_PACKET)) {
            let (topic, packet) = (topic_of(&packet[0], context), Message::pack(packet));
            self.lines.iter_mut().for_each(|line| line.publish(topic, packet.clone()));
        }
    }

    /// The packets that have arrived since the last call.
    pub fn take(&mut self) -> Vec<Bytes> {
        // A relay's answer counts only if its packets are among those that are taken now.
        let is_settled = self.poll_settled(&mut Context::from_waker(Waker::noop())).is_ready();
        self.is_current = (self.is_current || is_settled) && self.reachable() > 0;
        self.lines.iter_mut().flat_map(|line| line.take()).collect()
    }

    /// Whether some relay had given all that it holds, and taken all that was published, at the last take.
    pub fn is_current(&self) -> bool {
        self.is_current
    }

    /// Whether that is so for each relay that has no complaint.
    pub fn is_all_settled(&mut self) -> bool {
        let context = &mut Context::from_waker(Waker::noop());
        let mut lines = self.lines.iter_mut();
        lines.all(|line| line.poll_settled(context).is_ready() || !line.complaints().is_empty())
    }

    pub fn reachable(&self) -> usize {
        self.lines.iter().map(|line| line.reachable()).sum()
    }

    pub fn complaints(&self) -> Vec<Complaint> {
        self.lines.iter().flat_map(|line| line.complaints()).collect()
    }

    /// Whether each relay has failed or refused.
    pub fn is_hopeless(&self) -> bool {
        self.reachable() == 0 && self.complaints().len() >= self.lines.len()
    }

    /// Polls for packets, for a change in a connection, and for the first relay to catch up.
    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        let mut is_news = !self.is_current && self.poll_settled(context).is_ready();
        for line in &mut self.lines {
            is_news |= line.poll_news(context).is_ready();
        }
        if is_news { Poll::Ready(()) } else { Poll::Pending }
    }

    fn poll_settled(&mut self, context: &mut Context<'_>) -> Poll<()> {
        let mut lines = self.lines.iter_mut();
        let is_settled =
            lines.any(|line| line.poll_settled(context).is_ready() && line.reachable() > 0);
        if is_settled { Poll::Ready(()) } else { Poll::Pending }
    }
}
