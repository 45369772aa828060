//! Time limits, so that a test which waits in vain fails and does not hang.

use std::fmt::Display;
use std::thread;
use std::time::{Duration, Instant};

/// The longest that a test waits for one thing. Only something that hangs is this slow.
pub const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// The moment at which a waiting loop gives up.
pub struct Deadline(Instant);

impl Deadline {
    /// A deadline [`LONGEST_WAIT`] from now.
    pub fn start() -> Self {
        Self::after(LONGEST_WAIT)
    }

    pub fn after(time: Duration) -> Self {
        Self(Instant::now() + time)
    }

    /// Panics if the time is up, and names what was awaited.
    #[track_caller]
    pub fn check(&self, awaited: impl Display) {
        assert!(Instant::now() < self.0, "waited too long for {awaited}");
    }
}

/// Waits until a condition holds.
#[track_caller]
pub fn wait_until(awaited: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Deadline::start();
    while !condition() {
        deadline.check(awaited);
        thread::sleep(Duration::from_millis(10));
    }
}
