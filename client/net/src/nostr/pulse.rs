//! Tells a connection that has died silently from one that is only slow.

use std::time::Duration;

use crate::socket::QUIET_TIME;

/// The least time that a relay has to answer a ping.
const PATIENCE: Duration = Duration::from_secs(5);
/// The same through a proxy. A circuit of Tor often stalls for seconds, and a new one takes as long.
const PATIENCE_THROUGH_PROXY: Duration = Duration::from_secs(15);
const LONGEST_PATIENCE: Duration = Duration::from_secs(60);

/// The signs of life of one relay. Times are a clock's uptime.
///
/// The time for an answer doubles whenever it runs out, and is at least three times what the last answer
/// took. It shrinks again with each quick one. So a slow path is given up once or twice, and not for ever.
pub struct Pulse {
    least_patience: Duration,
    patience: Duration,
    heard_at: Duration,
    /// When the ping went out that has not been answered.
    pinged_at: Option<Duration>,
}

/// What the connection needs now.
#[derive(Debug, PartialEq, Eq)]
pub enum Check {
    Nothing,
    Ping,
    Replace,
}

impl Pulse {
    /// The pulse of a relay that is reached directly, or through a proxy.
    pub fn new(has_proxy: bool) -> Self {
        let patience = if has_proxy { PATIENCE_THROUGH_PROXY } else { PATIENCE };
        Self { least_patience: patience, patience, heard_at: Duration::ZERO, pinged_at: None }
    }

    /// How long the relay has to answer, or to take a message.
    pub fn patience(&self) -> Duration {
        self.patience
    }

    /// Starts to watch a new connection.
    pub fn connected(&mut self, now: Duration) {
        self.heard_at = now;
        self.pinged_at = None;
    }

    /// Notes a message of any kind. Returns whether it ended the wait for an answer to a ping.
    pub fn heard(&mut self, now: Duration) -> bool {
        self.heard_at = now;
        let Some(pinged_at) = self.pinged_at.take() else { return false };
        let patience = (self.patience * 19 / 20).max(now.saturating_sub(pinged_at) * 3);
        self.patience = patience.clamp(self.least_patience, LONGEST_PATIENCE);
        true
    }

    /// Notes that the relay has not answered in time.
    pub fn missed(&mut self) {
        self.patience = (self.patience * 2).min(LONGEST_PATIENCE);
    }

    /// When [`Self::check`] next finds something to do, unless the relay is heard first.
    pub fn due_at(&self) -> Duration {
        self.pinged_at.map_or(self.heard_at + QUIET_TIME, |at| at + self.patience)
    }

    /// Says what the connection needs, and takes that as done.
    pub fn check(&mut self, now: Duration) -> Check {
        if now < self.due_at() {
            Check::Nothing
        } else if self.pinged_at.is_none() {
            self.pinged_at = Some(now);
            Check::Ping
        } else {
            self.missed();
            Check::Replace
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Watches a relay whose answers take so many seconds in turn. Gives how often it was given up.
    fn replacements(pulse: &mut Pulse, delays: impl IntoIterator<Item = u64>) -> usize {
        let mut count = 0;
        for delay in delays {
            let pinged_at = pulse.due_at();
            assert_eq!(pulse.check(pinged_at), Check::Ping);
            let answered_at = pinged_at + Duration::from_secs(delay);
            if pulse.check(answered_at) == Check::Replace {
                count += 1;
                pulse.connected(answered_at);
            } else {
                pulse.heard(answered_at);
            }
        }
        count
    }

    #[test]
    fn a_slow_path_is_given_up_a_few_times_and_then_kept() {
        assert_eq!(replacements(&mut Pulse::new(false), [8; 500]), 1);
        assert_eq!(replacements(&mut Pulse::new(false), [30; 500]), 3);
        assert_eq!(replacements(&mut Pulse::new(true), [1, 1, 1, 12].repeat(100)), 0);
        assert_eq!(replacements(&mut Pulse::new(true), [1, 1, 1, 25].repeat(100)), 1);
    }

    #[test]
    fn a_path_that_is_quick_again_is_soon_held_to_five_seconds() {
        let mut pulse = Pulse::new(false);
        assert_eq!(replacements(&mut pulse, [1000]), 1);
        assert_eq!(replacements(&mut pulse, [0; 14]), 0);
        assert_eq!(pulse.patience(), PATIENCE);
    }
}
