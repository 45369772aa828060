//! Asks several relays for pieces, each for others than the rest as long as there are enough.

use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use alloy::primitives::{B256, Bytes};

use super::packing::{WINDOW, piece_topic};
use crate::clock::Clock;
use crate::relay::complaint::Complaint;
use crate::relay::line::{Line, TICK};
use crate::wake::wait_for_news;

/// The search for some pieces.
pub struct Fetching {
    sources: Vec<Source>,
    /// The topic of each piece in order, until it has come.
    wanted: Vec<Option<B256>>,
    /// The pieces that have come, and have not been handed on.
    arrived: Vec<(B256, Bytes)>,
    clock: Arc<dyn Clock>,
    patience: Duration,
}

/// One relay, and what it has been asked for.
struct Source {
    line: Line,
    /// The places of the pieces in its last request.
    asked: Vec<usize>,
    asked_at: Duration,
    /// The place at which its next request starts.
    cursor: usize,
    /// The most pieces in its next request.
    width: usize,
}

impl Fetching {
    /// A search for nothing yet, which waits for each piece no longer than `patience`.
    pub fn new(lines: Vec<Line>, clock: Arc<dyn Clock>, patience: Duration) -> Self {
        let source = |line| Source {
            line,
            asked: Vec::new(),
            asked_at: Duration::ZERO,
            cursor: 0,
            width: WINDOW,
        };
        let sources = lines.into_iter().map(source).collect();
        Self { sources, wanted: Vec::new(), arrived: Vec::new(), clock, patience }
    }

    /// Looks for the pieces under these topics from now on.
    pub fn want(&mut self, topics: &[B256]) {
        self.wanted = topics.iter().copied().map(Some).collect();
        let count = self.sources.len();
        for (number, source) in self.sources.iter_mut().enumerate() {
            source.asked.clear();
            source.cursor = number * topics.len() / count;
        }
    }

    /// The next piece with its topic. If none comes, the error holds the complaints about the relays.
    pub async fn next(&mut self) -> Result<(B256, Bytes), Vec<Complaint>> {
        let deadline = self.clock.uptime().saturating_add(self.patience);
        loop {
            self.collect();
            for source in &mut self.sources {
                source.ask(&self.wanted);
            }
            if let Some(piece) = self.arrived.pop() {
                return Ok(piece);
            }
            let failures = self.sources.iter_mut().filter_map(|source| source.line.failure());
            if failures.count() == self.sources.len() || self.clock.uptime() >= deadline {
                let sources = self.sources.iter();
                return Err(sources.flat_map(|source| source.line.relays.complaints()).collect());
            }
            wait_for_news(&*self.clock, TICK, |context| {
                let mut lines = self.sources.iter_mut().map(|source| &mut source.line);
                let has_news = lines.any(|line| line.relays.poll_news(context).is_ready());
                if has_news { Poll::Ready(()) } else { Poll::Pending }
            })
            .await;
        }
    }

    /// Keeps the packets that are wanted pieces. Any other costs one hash.
    fn collect(&mut self) {
        for packet in self.sources.iter_mut().flat_map(|source| source.line.relays.take()) {
            let topic = piece_topic(&packet);
            let places = self.wanted.iter_mut().filter(|wanted| **wanted == Some(topic));
            if places.filter_map(Option::take).count() > 0 {
                self.arrived.push((topic, packet));
            }
        }
    }
}

impl Source {
    /// Makes the next request, once the last has brought all its pieces or is unlikely to bring more.
    fn ask(&mut self, wanted: &[Option<B256>]) {
        let now = self.line.now();
        let open = self.asked.iter().filter(|place| wanted[**place].is_some()).count();
        if open > 0 && (now < self.asked_at + TICK || !self.line.is_settled()) {
            return;
        }
        // Junk under one topic can fill a relay's whole answer. Narrower requests get around that topic.
        let was_in_vain = open > 0 && open == self.asked.len();
        self.width = if was_in_vain { open.div_ceil(2) } else { WINDOW };
        let places = (0..wanted.len()).map(|step| (self.cursor + step) % wanted.len());
        self.asked = places.filter(|place| wanted[*place].is_some()).take(self.width).collect();
        let Some(last) = self.asked.last() else { return };
        self.cursor = last + 1;
        self.asked_at = now;
        let topics: Vec<B256> = self.asked.iter().filter_map(|place| wanted[*place]).collect();
        self.line.relays.follow(&topics);
    }
}
