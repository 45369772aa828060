//! Time limits on an injected clock.

use std::time::Duration;

use fogbound_core::clock::Clock;

/// The output of `work`, unless `limit` passes first.
pub async fn within<F: Future>(clock: &dyn Clock, limit: Duration, work: F) -> Option<F::Output> {
    tokio::select! {
        biased;
        output = work => Some(output),
        () = clock.sleep(limit) => None,
    }
}
