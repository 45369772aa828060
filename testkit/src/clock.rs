//! A clock that stands still until a test moves it.

use std::sync::Arc;
use std::time::Duration;

use fogbound_core::clock::{Clock, Sleep};
use tokio::sync::watch;

/// A [`Clock`] that only [`Self::advance`] moves. Whoever sleeps on it wakes once it has moved far enough.
pub struct ManualClock(watch::Sender<Duration>);

impl ManualClock {
    /// A clock that shows this many seconds since 1970.
    pub fn at(seconds: u64) -> Arc<Self> {
        Arc::new(Self(watch::Sender::new(Duration::from_secs(seconds))))
    }

    /// Lets time pass.
    pub fn advance(&self, time: Duration) {
        self.0.send_modify(|now| *now += time);
    }

    /// How many sleeps on this clock are under way.
    pub fn sleepers(&self) -> usize {
        self.0.receiver_count()
    }
}

impl Clock for ManualClock {
    fn now(&self) -> Duration {
        *self.0.borrow()
    }

    fn uptime(&self) -> Duration {
        self.now()
    }

    fn sleep(&self, time: Duration) -> Sleep {
        let end = self.now() + time;
        let mut readings = self.0.subscribe();
        Box::pin(async move { _ = readings.wait_for(|now| *now >= end).await })
    }
}
