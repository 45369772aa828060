//! Time. The engine reads no clock and sleeps on no timer but the one that it is given.

use std::pin::Pin;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use web_time::{Instant, UNIX_EPOCH};

/// A wait that a [`Clock`] ends.
pub type Sleep = Pin<Box<dyn Future<Output = ()> + Send>>;

/// The machine's time.
pub trait Clock: Send + Sync {
    /// The time since 1970. It runs on while the machine sleeps, and it can be set back.
    fn now(&self) -> Duration;

    /// The time since some fixed moment. It never goes back, so it suits time limits.
    fn uptime(&self) -> Duration;

    /// Waits for this long.
    fn sleep(&self, time: Duration) -> Sleep;
}

/// The clock of the operating system, or of JavaScript.
pub fn system() -> Arc<dyn Clock> {
    Arc::new(SystemClock)
}

struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn uptime(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn sleep(&self, time: Duration) -> Sleep {
        Box::pin(futures_timer::Delay::new(time))
    }
}
