//! A guest's voice on the relays: it asks whether the host is there, and applies for a seat.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use alloy::primitives::{Address, B256};
use rand::Rng;
use rand::rngs::OsRng;

use super::messages::{
    Application, Knock, LIFETIME, Phase, Status, application_topic, knock_topic, status_topic,
    time_after,
};
use super::offer::Offer;
use super::signed::Signed;
use crate::arena::Terms;
use crate::chain::Wallet;
use crate::clock::Clock;
use crate::error::Error;
use crate::relay::{RelayError, Relays};
use crate::staking::Parting;
use crate::wake::wait_for_news;

/// How often a guest who waits knocks and applies again.
const REPEAT: Duration = Duration::from_secs(20);
/// After this long without a new status, a guest who waits takes the host as gone.
const LONGEST_SILENCE: Duration = Duration::from_secs(65);
/// How long the host has to answer a first knock, once a relay is connected.
const ANSWER_TIME: Duration = Duration::from_secs(12);
/// How long the relays have to connect. Tor can take half of that to build a circuit.
const CONNECTING_TIME: Duration = Duration::from_secs(45);
/// A status that comes this long after the last is not one that a relay had stored.
const STORED_TIME: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(500);

/// One guest's line to the host of an offer. Times are the clock's uptime.
pub struct Caller {
    relays: Box<dyn Relays>,
    offer: Signed<Offer>,
    clock: Arc<dyn Clock>,
    /// The newest status, and when it came.
    status: Option<(Signed<Status>, Duration)>,
    /// The application, and the wallet that signs it.
    application: Option<(Application, Wallet)>,
    repeat_at: Duration,
    /// The id of the match that the guest pays for.
    paying: Option<B256>,
}

impl Caller {
    /// Starts to listen for the offer's statuses.
    pub fn new(mut relays: Box<dyn Relays>, offer: Signed<Offer>, clock: Arc<dyn Clock>) -> Self {
        relays.follow(&[status_topic(offer.id())]);
        Self {
            relays,
            offer,
            clock,
            status: None,
            application: None,
            repeat_at: Duration::ZERO,
            paying: None,
        }
    }

    /// The newest status that has come.
    pub fn status(&self) -> Option<&Status> {
        self.status.as_ref().map(|(status, _)| &**status)
    }

    /// Knocks, and waits until the host shows that it is there now and still waits for guests.
    pub async fn reach_host(&mut self) -> Result<(), Error> {
        // What has come before the knock shows nothing of the present.
        self.listen();
        let knock = self.knock();
        let start = self.clock.uptime();
        let mut connected_at = None;
        loop {
            let now = self.clock.uptime();
            let heard_at = self.status.as_ref().map(|(_, heard_at)| *heard_at);
            let is_new = self.listen();
            self.check_phase()?;
            // In a flood, others' knocks can push this one out of the answer.
            let is_live = heard_at.is_some_and(|then| now >= then.max(start) + STORED_TIME)
                && self.is_status_recent();
            if is_new && (is_live || self.status().is_some_and(|it| it.knocks.contains(&knock))) {
                return Ok(());
            }
            if self.relays.reachable() > 0 {
                connected_at.get_or_insert(now);
            }
            let complaints = self.relays.complaints();
            let is_hopeless = complaints.len() >= self.offer.relays().split_whitespace().count();
            let limit = if is_hopeless { ANSWER_TIME / 2 } else { CONNECTING_TIME };
            if now >= connected_at.map_or(start + limit, |then| then + ANSWER_TIME) {
                return Err(match self.relays.reachable() {
                    0 => RelayError::NoneAnswers(complaints).into(),
                    _ => Parting::HostGone.into(),
                });
            }
            wait_for_news(&*self.clock, TICK, |context| self.relays.poll_news(context)).await;
        }
    }

    /// Applies for a seat, and goes on doing so while it is [tended](Self::tend).
    pub fn apply(&mut self, application: Application, wallet: Wallet) {
        // The host takes only an application that is later than the last, and the clock may not have moved.
        let time = self.application.as_ref().map_or(application.time, |(last, _)| last.time);
        self.application = Some((Application { time, ..application }, wallet));
        self.post_application();
    }

    /// Starts the count of the host's silence anew, after work during which the guest could not knock.
    pub fn excuse_silence(&mut self) {
        if let Some((_, heard_at)) = &mut self.status {
            *heard_at = self.clock.uptime();
        }
    }

    /// Notes the id of the match that the guest is about to pay for.
    pub fn pay_for(&mut self, id: B256) {
        self.paying = Some(id);
    }

    /// Takes in the host's news, and posts what is due. It fails if the guest's match will not start.
    pub fn tend(&mut self) -> Result<(), Parting> {
        self.listen();
        self.check_phase()?;
        let now = self.clock.uptime();
        if self.status.as_ref().is_some_and(|(_, heard_at)| now >= *heard_at + LONGEST_SILENCE) {
            return Err(Parting::HostGone);
        }
        if now >= self.repeat_at {
            self.knock();
            self.post_application();
        }
        Ok(())
    }

    /// Polls for the host's news.
    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.relays.poll_news(context)
    }

    /// Whether the status is too young to be one that a relay has kept back, going by the two machines' clocks.
    fn is_status_recent(&self) -> bool {
        let made_at = Duration::from_millis(self.status().map_or(0, |status| status.time));
        self.clock.now() < made_at + LONGEST_SILENCE
    }

    fn check_phase(&self) -> Result<(), Parting> {
        let Some(status) = self.status() else { return Ok(()) };
        if let Some(refusal) = status.refusals.iter().find(|it| Some(it.id) == self.paying) {
            return Err(Parting::Refused(refusal.reason.clone()));
        }
        let is_ours = self.paying.is_some() && status.terms.as_ref().map(Terms::id) == self.paying;
        let has_table = self.paying.is_some() && self.offer.draft.terms.seats() > 2;
        match status.phase {
            Phase::Open | Phase::Taken if is_ours => Ok(()),
            Phase::Open if has_table => Err(Parting::TableChanged),
            Phase::Open => Ok(()),
            Phase::Taken => Err(Parting::Taken),
            Phase::Withdrawn => Err(Parting::Withdrawn),
        }
    }

    /// Keeps the newest status that the host has signed. Returns whether that has changed.
    fn listen(&mut self) -> bool {
        let mut is_new = false;
        for packet in self.relays.take() {
            let known = self.status().map_or(0, |status| status.time);
            let is_wanted = |status: &Status| status.time > known && status.is_about(&self.offer);
            if let Some(status) = Signed::open_if(&packet, is_wanted) {
                self.status = Some((status, self.clock.uptime()));
                is_new = true;
            }
        }
        is_new
    }

    fn knock(&mut self) -> Knock {
        let knock: Knock = OsRng.r#gen();
        self.relays.post(knock_topic(self.offer.id()), knock.into(), LIFETIME);
        self.repeat_at = self.clock.uptime() + REPEAT;
        knock
    }

    fn post_application(&mut self) {
        let Some((application, wallet)) = &mut self.application else { return };
        application.time = time_after(application.time, self.clock.now());
        let guest = if self.offer.draft.is_friendly() { Address::ZERO } else { wallet.address() };
        let topic = application_topic(self.offer.id(), guest);
        let signed = Signed::new(application.clone(), wallet);
        self.relays.post(topic, signed.bytes().clone(), LIFETIME);
    }
}
