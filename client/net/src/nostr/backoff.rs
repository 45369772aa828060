//! Pauses that double.

use std::time::Duration;

/// A pause that is twice as long each time, up to a limit. Times are a clock's uptime.
pub struct Backoff {
    first: Duration,
    longest: Duration,
    /// How many pauses there have been since the last reset.
    count: u32,
    ends_at: Duration,
}

impl Backoff {
    /// No pause yet. The first one, and the longest, will take so many seconds.
    pub fn seconds(first: u64, longest: u64) -> Self {
        Self {
            first: Duration::from_secs(first),
            longest: Duration::from_secs(longest),
            count: 0,
            ends_at: Duration::ZERO,
        }
    }

    /// Starts the next pause.
    pub fn pause(&mut self, now: Duration) {
        let length = self.first.saturating_mul(2u32.saturating_pow(self.count));
        self.ends_at = now + length.min(self.longest);
        self.count = self.count.saturating_add(1);
    }

    /// When the last pause ends.
    pub fn ends_at(&self) -> Duration {
        self.ends_at
    }

    /// How many pauses there have been since the last reset.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Ends the pause that is under way. The next is still longer.
    pub fn cut_short(&mut self) {
        self.ends_at = Duration::ZERO;
    }

    /// Ends the pause that is under way, and makes the next one the first.
    pub fn reset(&mut self) {
        self.cut_short();
        self.count = 0;
    }
}
