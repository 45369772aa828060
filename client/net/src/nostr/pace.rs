//! How fast one relay may be sent events, as far as its refusals tell.
//!
//! A relay is not slowed down until it says so. From then on it gets no more events in a minute than it
//! took in the minute before it refused. Refused events count, since a relay may count them towards a ban.

use std::collections::VecDeque;
use std::time::Duration;

use super::backoff::Backoff;

/// The time over which events are counted. It is a little over a minute, since events take time to arrive.
const WINDOW: Duration = Duration::from_secs(62);
/// The least that is assumed of a relay's limit, until it refuses that too. A relay that refuses sooner has
/// most likely counted others at our address.
const LIKELY_LIMIT: usize = 4;

/// When the next event may go to a relay. Times are a clock's uptime.
pub struct Pace {
    /// The events of the last window, oldest first.
    sent: VecDeque<Attempt>,
    /// The most events in a window, once the relay has said that it has a limit.
    limit: Option<usize>,
    /// The end of a wait for a whole window to pass.
    rests_until: Duration,
    /// The pause after refusals in a row, of any kind.
    backoff: Backoff,
}

struct Attempt {
    at: Duration,
    was_refused: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            sent: VecDeque::new(),
            limit: None,
            rests_until: Duration::ZERO,
            backoff: Backoff::seconds(5, 120),
        }
    }
}

impl Pace {
    /// The time from which the next event may be sent.
    pub fn ready_at(&self) -> Duration {
        let blocking = self.limit.and_then(|limit| self.sent.iter().rev().nth(limit - 1));
        let has_room_at = blocking.map_or(Duration::ZERO, |attempt| attempt.at + WINDOW);
        has_room_at.max(self.rests_until).max(self.backoff.ends_at())
    }

    /// Whether the relay has a limit, or refused the last event.
    pub fn is_strained(&self) -> bool {
        self.limit.is_some() || self.refusals() > 0
    }

    /// How many events in a row the relay has refused.
    pub fn refusals(&self) -> u32 {
        self.backoff.count()
    }

    /// Counts an event that is being sent.
    pub fn count(&mut self, now: Duration) {
        while self.sent.front().is_some_and(|attempt| attempt.at + WINDOW <= now) {
            self.sent.pop_front();
        }
        self.sent.push_back(Attempt { at: now, was_refused: false });
    }

    /// Notes that the relay has taken an event.
    pub fn accepted(&mut self) {
        self.backoff.reset();
    }

    /// Pauses, because the relay has refused the last event.
    pub fn refused(&mut self, now: Duration) {
        if let Some(last) = self.sent.back_mut() {
            last.was_refused = true;
        }
        self.backoff.pause(now);
    }

    /// Pauses and lowers the limit, because the relay has said that the last event was one too many.
    pub fn rate_limited(&mut self, now: Duration) {
        self.refused(now);
        let taken = self.sent.iter().filter(|attempt| !attempt.was_refused).count();
        let highest = self.limit.map_or(usize::MAX, |limit| (limit - 1).max(1));
        let limit = taken.max(LIKELY_LIMIT).min(highest);
        self.limit = Some(limit);
        if taken < limit {
            self.rests_until = now + WINDOW;
        }
    }

    /// Ends the pause after a refusal whose cause is gone. The limit still holds.
    pub fn resume(&mut self) {
        self.backoff.cut_short();
    }
}
