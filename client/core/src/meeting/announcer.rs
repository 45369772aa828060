//! The host's voice on the relays: it keeps the offer in the lobby, and answers knocks.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{B256, keccak256};

use super::messages::{
    Knock, LIFETIME, Phase, Refusal, Status, knock_topic, lobby_topic, status_topic, time_after,
};
use super::offer::Offer;
use super::signed::Signed;
use crate::arena::Terms;
use crate::chain::Wallet;
use crate::clock::Clock;
use crate::error::Error;
use crate::relay::{RelayError, Relays};
use crate::wake::within;

/// How often the offer is renewed in the lobby.
const RENEWAL: Duration = Duration::from_secs(45);
/// The host answers this many times at once, and beyond that once in each [`ANSWER_PAUSE`].
const BURST: u32 = 6;
const ANSWER_PAUSE: Duration = Duration::from_secs(4);
const MOST_KNOCKS: usize = 32;
const MOST_REFUSALS: usize = 8;
const LONGEST_REASON: usize = 120;
/// How long a host who leaves waits for the relays to take its last word.
const PARTING_TIME: Duration = Duration::from_secs(2);

/// One offer on the relays. Times are the clock's uptime.
pub struct Announcer {
    relays: Box<dyn Relays>,
    offer: Signed<Offer>,
    wallet: Wallet,
    clock: Arc<dyn Clock>,
    status: Status,
    /// Whether the guests have not had the status as it is now.
    owes_answer: bool,
    /// When the whole burst of answers is allowed again.
    rested_at: Duration,
    renew_at: Duration,
    is_listed: bool,
}

impl Announcer {
    /// Starts to listen for knocks. It says nothing until it is [tended](Self::tend).
    pub fn new(
        mut relays: Box<dyn Relays>,
        offer: Signed<Offer>,
        wallet: Wallet,
        clock: Arc<dyn Clock>,
    ) -> Self {
        relays.follow(&[knock_topic(offer.id())]);
        let status = Status {
            host: wallet.address(),
            offer: offer.bytes().clone(),
            time: 0,
            phase: Phase::Open,
            present: 1,
            knocks: Vec::new(),
            refusals: Vec::new(),
            terms: None,
        };
        let start = Duration::ZERO;
        Self {
            relays,
            offer,
            wallet,
            clock,
            status,
            owes_answer: false,
            rested_at: start,
            renew_at: start,
            is_listed: true,
        }
    }

    /// Keeps the offer out of the lobby, and out of its statuses, which anybody can read.
    pub fn unlisted(mut self) -> Self {
        self.is_listed = false;
        self.status.offer = keccak256(self.offer.bytes()).into();
        self
    }

    /// Takes in the knocks, and posts what is due. Returns whether somebody has knocked.
    pub fn tend(&mut self) -> bool {
        let mut has_knocked = false;
        for packet in self.relays.take() {
            let Ok(knock) = Knock::try_from(&packet[..]) else { continue };
            if !self.status.knocks.contains(&knock) {
                keep_last(&mut self.status.knocks, knock, MOST_KNOCKS);
                has_knocked = true;
            }
        }
        self.owes_answer |= has_knocked;

        let now = self.clock.uptime();
        if self.owes_answer && self.rested_at < now + ANSWER_PAUSE * BURST {
            self.rested_at = self.rested_at.max(now) + ANSWER_PAUSE;
            self.answer();
        }
        if now >= self.renew_at {
            self.renew_at = now + RENEWAL;
            self.list();
        }
        has_knocked
    }

    /// Tells the guests how many seats have their players, and which terms to pay for.
    pub fn set_table(&mut self, present: u8, terms: Option<&Terms>) {
        if present != self.status.present {
            self.renew_at = self.renew_at.min(self.clock.uptime() + ANSWER_PAUSE / 4);
        }
        if (present, terms) != (self.status.present, self.status.terms.as_ref()) {
            self.status.present = present;
            self.status.terms = terms.cloned();
            self.owes_answer = true;
        }
    }

    /// Tells a guest who has paid that the match with this id will not start.
    pub fn refuse(&mut self, id: B256, reason: &str) {
        let reason = reason.chars().filter(char::is_ascii).take(LONGEST_REASON).collect();
        keep_last(&mut self.status.refusals, Refusal { id, reason }, MOST_REFUSALS);
        self.owes_answer = true;
    }

    /// Takes the offer out of the lobby, and tells the guests which match has `started`, if one has. It gives
    /// the relays a moment to take that, since the process may be about to end.
    pub async fn close(&mut self, started: Option<&Terms>) {
        self.status.terms = started.cloned();
        self.status.phase = if started.is_some() { Phase::Taken } else { Phase::Withdrawn };
        self.list();
        // A relay that is slow takes the newest event first.
        self.answer();
        // No chain tells a later spectator which friendly match came of the offer.
        if self.offer.draft.is_friendly() && started.is_some() {
            let status = Signed::new(self.status.clone(), &self.wallet);
            self.relays.publish(status_topic(self.offer.id()), status.bytes().clone());
        }
        let settled = std::future::poll_fn(|context| self.relays.poll_settled(context));
        within(&*self.clock, PARTING_TIME, settled).await;
    }

    /// What is wrong with the relays, if none of them serves the offer.
    pub fn outage(&self) -> Option<Error> {
        let complaints = self.relays.complaints();
        let is_out = self.relays.reachable() == 0 && !complaints.is_empty();
        is_out.then(|| RelayError::NoneAnswers(complaints).into())
    }

    /// Polls for knocks.
    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.relays.poll_news(context)
    }

    fn answer(&mut self) {
        self.owes_answer = false;
        self.post(status_topic(self.offer.id()));
    }

    fn list(&mut self) {
        let draft = &self.offer.draft;
        if self.is_listed {
            self.post(lobby_topic(draft.chain_id, draft.arena, self.clock.now().as_secs()));
        }
    }

    fn post(&mut self, topic: B256) {
        self.status.time = time_after(self.status.time, self.clock.now());
        let status = Signed::new(self.status.clone(), &self.wallet);
        self.relays.post(topic, status.bytes().clone(), LIFETIME);
    }
}

/// Adds an item, and drops the oldest if there are more than `most`.
fn keep_last<T>(items: &mut Vec<T>, item: T, most: usize) {
    items.push(item);
    if items.len() > most {
        items.remove(0);
    }
}
