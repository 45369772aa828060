//! Whether to try again after an error, and for how long.

use std::time::Duration;

use crate::clock::Clock;

/// How long a single command goes on trying while the node fails.
pub const COMMAND_RETRY_TIME: Duration = Duration::from_secs(300);

/// Whether trying again can help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    /// The outcome is open, and asking again may settle it.
    Soon,
    /// The answer was no, but that can change with the match, the price of gas or the balance.
    AfterChange,
    /// The same request will fail in the same way until a person steps in.
    Never,
}

/// An error that knows whether trying again can help.
pub trait Retryable: std::error::Error {
    /// Whether trying again can help.
    fn retry(&self) -> Retry;
}

/// Repeats `work` for up to five minutes, while its error says that asking again may settle it.
///
/// The work must be safe to repeat. `report` is told of each error whose text differs from the last.
pub async fn persist<T, E: Retryable>(
    clock: &dyn Clock,
    pause: Duration,
    report: impl Fn(&E),
    work: impl AsyncFnMut() -> Result<T, E>,
) -> Result<T, E> {
    persist_for(COMMAND_RETRY_TIME, clock, pause, report, work).await
}

/// Does what [`persist`] does, for up to `longest`. With a stake at risk, that is [`Duration::MAX`].
pub async fn persist_for<T, E: Retryable>(
    longest: Duration,
    clock: &dyn Clock,
    pause: Duration,
    report: impl Fn(&E),
    mut work: impl AsyncFnMut() -> Result<T, E>,
) -> Result<T, E> {
    let give_up_at = clock.uptime().saturating_add(longest);
    let mut reported = String::new();
    loop {
        let error = match work().await {
            Err(error) if error.retry() == Retry::Soon && clock.uptime() < give_up_at => error,
            outcome => return outcome,
        };
        if error.to_string() != reported {
            reported = error.to_string();
            report(&error);
        }
        clock.sleep(pause).await;
    }
}
