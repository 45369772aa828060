//! What to tell one relay and when, given all that it has said. It does no I/O.
//!
//! One event is under way at a time. So a relay that reaches its limit refuses one event and not a
//! whole burst, and a refusal that names no event is still understood.

use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::{B256, Bytes};
use fogbound_core::chain::Url;
use fogbound_core::clock::Clock;
use fogbound_core::relay::Complaint;
use nostr::{EventId, Keys};

use super::answer::{Answer, Cause, Refusal};
use super::event::{Outgoing, digest};
use super::login::Login;
use super::outbox::Outbox;
use super::pace::Pace;
use super::subscription::Subscription;

/// How long a relay has to answer an event. After that the event counts as refused.
const ANSWER_TIME: Duration = Duration::from_secs(10);
/// The longest that a new connection's events wait for the stored ones, which may show them to be needless.
const CATCH_UP_TIME: Duration = Duration::from_secs(3);

/// Our side of the protocol with one relay, over one connection after another.
pub struct Conversation {
    address: Url,
    keys: Keys,
    clock: Arc<dyn Clock>,
    presence: Presence,
    outbox: Outbox,
    pace: Pace,
    subscription: Subscription,
    /// Why the relay refused our last event.
    refusal: Option<Refusal>,
    /// How many connections in a row have ended with an event unanswered.
    broken_off: u32,
    current: Exchange,
}

enum Presence {
    /// The first connection is being made.
    Unknown,
    Connected,
    /// There is no connection, for this reason.
    Away(String),
}

/// What ends with a connection. Times are the clock's uptime.
#[derive(Default)]
struct Exchange {
    login: Login,
    /// The event that awaits its answer, and when the time for that is up.
    under_way: Option<(EventId, Duration)>,
    /// Until when events wait for the answer to the first request.
    catching_up: Option<Duration>,
    /// The relay's last remark since it took an event. It may explain a silence or a hang-up.
    notice: Option<String>,
}

impl Conversation {
    /// A conversation with a relay that is not connected yet. Challenges are answered with `keys`.
    pub fn new(address: Url, keys: Keys, clock: Arc<dyn Clock>) -> Self {
        Self {
            address,
            keys,
            clock,
            presence: Presence::Unknown,
            outbox: Outbox::default(),
            pace: Pace::default(),
            subscription: Subscription::default(),
            refusal: None,
            broken_off: 0,
            current: Exchange::default(),
        }
    }

    /// Asks for the packets under these topics, in place of any others.
    pub fn follow(&mut self, topics: &[B256]) {
        self.subscription.follow(topics);
    }

    /// Has the relay sent an event, unless it holds it.
    ///
    /// While the relay is not taking events, a new one displaces those that wait. Any that still matter
    /// will be published again.
    pub fn publish(&mut self, event: &Arc<Outgoing>) {
        let is_new = self.outbox.publish(event);
        if is_new && self.pace.ready_at() > self.clock.uptime() {
            self.outbox.shelve_all_but(1);
        }
    }

    /// Whether the relay is connected, and is not refusing us.
    pub fn is_reachable(&self) -> bool {
        matches!(self.presence, Presence::Connected) && self.trouble().is_none()
    }

    /// Why the relay is refusing us or cannot be reached.
    pub fn complaint(&self) -> Option<Complaint> {
        let reason = self.trouble()?;
        let is_rate_limit = Refusal::new(reason.to_owned()).cause == Cause::Rate;
        Some(Complaint { is_rate_limit, ..Complaint::new(&self.address, reason) })
    }

    /// Whether the relay has given its stored events, and has taken all events that waited for it.
    pub fn is_settled(&self) -> bool {
        let is_connected = matches!(self.presence, Presence::Connected);
        is_connected && self.subscription.is_answered() && self.outbox.is_settled()
    }

    /// The reason for a complaint, as it came.
    pub fn trouble(&self) -> Option<&str> {
        if let Presence::Away(reason) = &self.presence {
            return Some(reason);
        }
        let of_event = self.refusal.as_ref().map(|refusal| (refusal, self.pace.refusals()));
        of_event.into_iter().chain(self.subscription.refusal()).find_map(|(refusal, count)| {
            // The first demand to authenticate is a step of the protocol, and no refusal yet.
            match refusal.cause {
                Cause::Login => {
                    self.current.login.denial().or((count > 1).then_some(&refusal.reason))
                }
                _ => Some(&refusal.reason),
            }
        })
    }

    /// Starts over with a new connection.
    pub fn connected(&mut self) {
        self.presence = Presence::Connected;
        self.current = Exchange::default();
        self.outbox.reconnected();
        self.subscription.reconnected();
        if !self.subscription.topics().is_empty() {
            self.current.catching_up = Some(self.clock.uptime() + CATCH_UP_TIME);
        }
    }

    /// Notes that the connection has ended, or could not be made.
    pub fn disconnected(&mut self, cause: &str) {
        let ended = std::mem::take(&mut self.current);
        let reason = match ended.notice {
            Some(notice) => format!("{cause}, after saying: {notice}"),
            None => cause.to_owned(),
        };
        if ended.under_way.is_some() {
            // Once is an accident. A relay that does it again may be hanging up because of the event.
            self.broken_off += 1;
            if self.broken_off > 1 {
                self.pace.refused(self.clock.uptime());
                self.refusal = Some(Refusal { cause: Cause::Other, reason: reason.clone() });
            }
        }
        self.presence = Presence::Away(reason);
    }

    /// The messages that are due now.
    pub fn speak(&mut self) -> Vec<String> {
        let now = self.clock.uptime();
        let is_due = |time: Option<Duration>| time.is_some_and(|time| time <= now);
        if is_due(self.current.under_way.map(|(_, deadline)| deadline)) {
            let notice = self.current.notice.take();
            let reason = notice.unwrap_or_else(|| "it does not answer our events".into());
            self.refused(Refusal { cause: Cause::Other, reason });
        }
        if is_due(self.current.catching_up) {
            self.current.catching_up = None;
            self.outbox.request_failed();
        }

        let mut messages = Vec::new();
        if is_due(self.current.login.due_at()) {
            let date = self.clock.now();
            messages.push(self.current.login.answer(&self.address, &self.keys, now, date));
        }
        if is_due(self.subscription.due_at()) {
            messages.extend(self.subscription.renew(now));
            self.outbox.requested(self.subscription.topics());
        }
        if is_due(self.event_due_at()) {
            messages.extend(self.send_event(now));
        }
        messages
    }

    /// The uptime at which [`Self::speak`] next has something to do, unless news comes first.
    pub fn due_at(&self) -> Option<Duration> {
        let times = [
            self.current.under_way.map(|(_, deadline)| deadline),
            self.current.catching_up,
            self.current.login.due_at(),
            self.subscription.due_at(),
            self.event_due_at(),
        ];
        times.into_iter().flatten().min()
    }

    /// The events that may still go out when the match is over, with no wait for their answers.
    pub fn last_words(&mut self) -> Vec<String> {
        let now = self.clock.uptime();
        let next = || if self.pace.ready_at() <= now { self.send_event(now) } else { None };
        std::iter::from_fn(next).collect()
    }

    /// Takes in what the relay has said. Gives the packet in it, if there is one.
    pub fn hear(&mut self, answer: Answer) -> Option<Bytes> {
        match answer {
            Answer::Event { topic, content } => {
                let ours = topic.and_then(|topic| self.outbox.delivered(digest(topic, &content)));
                if let Some(id) = ours {
                    self.accepted(id);
                }
                return Some(content);
            }
            Answer::Accepted(id) if self.current.login.awaits(id) => self.logged_in(),
            Answer::Accepted(id) => self.accepted(id),
            Answer::Refused(Some(id), refusal) if self.current.login.awaits(id) => {
                self.current.login.judged(Some(refusal.reason));
            }
            Answer::Refused(id, refusal) if id.is_none_or(|id| self.is_under_way(id)) => {
                self.refused(refusal);
            }
            Answer::EndOfStored(id) if self.subscription.is_open(&id) => {
                self.current.catching_up = None;
                self.subscription.answered();
                self.outbox.stored_events_ended();
            }
            Answer::Closed(id, refusal) if self.subscription.is_open(&id) => self.closed(refusal),
            Answer::Notice(notice) => self.noticed(notice),
            Answer::Challenge(challenge) => self.current.login.challenged(challenge),
            Answer::Refused(..) | Answer::EndOfStored(_) | Answer::Closed(..) => {}
        }
        None
    }

    fn is_under_way(&self, id: EventId) -> bool {
        self.current.under_way.is_some_and(|(sent, _)| sent == id)
    }

    fn event_due_at(&self) -> Option<Duration> {
        let is_free = self.current.under_way.is_none() && self.current.catching_up.is_none();
        (is_free && self.outbox.has_queued()).then(|| self.pace.ready_at())
    }

    /// Takes the next event. They go in order, unless the relay may not take them all.
    fn send_event(&mut self, now: Duration) -> Option<String> {
        let event = if self.pace.is_strained() {
            self.outbox.send_newest()?
        } else {
            self.outbox.send_oldest()?
        };
        self.pace.count(now);
        self.current.under_way = Some((event.id, now + ANSWER_TIME));
        Some(event.message.clone())
    }

    fn accepted(&mut self, id: EventId) {
        if self.is_under_way(id) {
            self.current.under_way = None;
        }
        if self.outbox.accepted(id) {
            self.pace.accepted();
            self.refusal = None;
            self.broken_off = 0;
            self.current.notice = None;
        }
    }

    /// Takes a refusal of the event that is under way.
    fn refused(&mut self, refusal: Refusal) {
        let Some((id, _)) = self.current.under_way.take() else { return };
        let now = self.clock.uptime();
        match refusal.cause {
            Cause::Invalid => self.outbox.rejected(id),
            _ => self.outbox.refused(id),
        }
        match refusal.cause {
            Cause::Rate => self.pace.rate_limited(now),
            Cause::Login | Cause::Other => self.pace.refused(now),
            // One bad event need not hold up the next.
            Cause::Invalid if self.refusal.is_none() => {}
            Cause::Invalid => self.pace.refused(now),
        }
        if refusal.cause == Cause::Login {
            self.current.login.demanded();
        }
        self.refusal = Some(refusal);
    }

    fn closed(&mut self, refusal: Refusal) {
        // After a login the request is made again at once, so the stored events are still worth the wait.
        if refusal.cause == Cause::Login {
            self.current.login.demanded();
        } else {
            self.current.catching_up = None;
            self.outbox.request_failed();
        }
        self.subscription.closed(refusal, self.clock.uptime());
    }

    /// Keeps a remark. Some relays tell of a rate limit in no other way.
    fn noticed(&mut self, notice: String) {
        let refusal = Refusal::new(notice.clone());
        if refusal.cause == Cause::Rate {
            self.refused(refusal);
        }
        self.current.notice = Some(notice);
    }

    /// Repeats at once what was refused for want of a login.
    fn logged_in(&mut self) {
        self.current.login.judged(None);
        if self.refusal.as_ref().is_some_and(|refusal| refusal.cause == Cause::Login) {
            self.pace.resume();
        }
        if self.subscription.refusal().is_some_and(|(refusal, _)| refusal.cause == Cause::Login) {
            self.subscription.resume();
        }
    }
}

#[cfg(test)]
mod tests;
