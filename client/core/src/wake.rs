//! Waiting for news, with no thread of one's own.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::{Either, select};
use futures_util::stream::FuturesUnordered;
use futures_util::task::AtomicWaker;

use crate::clock::Clock;

/// A flag that any thread can raise, and that wakes the one task which waits for it.
#[derive(Default)]
pub struct Signal {
    is_raised: AtomicBool,
    waker: AtomicWaker,
}

impl Signal {
    /// Raises the flag, and wakes whoever waits for it.
    pub fn raise(&self) {
        self.is_raised.store(true, Ordering::Release);
        self.waker.wake();
    }

    /// Lowers the flag, and is ready if it was raised. Otherwise the task is woken when it is.
    pub fn poll(&self, context: &mut Context<'_>) -> Poll<()> {
        self.waker.register(context.waker());
        if self.is_raised.swap(false, Ordering::Acquire) { Poll::Ready(()) } else { Poll::Pending }
    }
}

/// Waits until `poll_news` is ready, but no longer than `longest`.
///
/// It always lets other tasks run first, so that a match which is flooded with packets cannot starve
/// the other matches on its thread.
pub(crate) async fn wait_for_news(
    clock: &dyn Clock,
    longest: Duration,
    mut poll_news: impl FnMut(&mut Context<'_>) -> Poll<()>,
) {
    let mut timer = clock.sleep(longest);
    let mut has_yielded = false;
    poll_fn(|context| {
        if !has_yielded {
            has_yielded = true;
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        if poll_news(context).is_ready() { Poll::Ready(()) } else { timer.as_mut().poll(context) }
    })
    .await;
}

/// The output of `work`, unless `limit` passes first.
pub async fn within<F: Future>(clock: &dyn Clock, limit: Duration, work: F) -> Option<F::Output> {
    match select(pin!(work), clock.sleep(limit)).await {
        Either::Left((output, _)) => Some(output),
        Either::Right(_) => None,
    }
}

/// Runs requests at once, and gives their results in order. Once one has a result that `is_enough`, the
/// others get `grace`. There is no result for one that took longer, or that is None.
pub async fn gather<T, E>(
    clock: &dyn Clock,
    grace: Duration,
    requests: impl Iterator<Item = Option<impl Future<Output = Result<T, E>>>>,
    is_enough: impl Fn(&T) -> bool,
) -> Vec<Option<Result<T, E>>> {
    let mut results = Vec::new();
    let mut running = FuturesUnordered::new();
    for (place, request) in requests.enumerate() {
        results.push(None);
        running.extend(request.map(|request| async move { (place, request.await) }));
    }
    let mut timer = None;
    poll_fn(|context| {
        while let Poll::Ready(next) = running.poll_next_unpin(context) {
            let Some((place, result)) = next else { return Poll::Ready(()) };
            if result.as_ref().is_ok_and(&is_enough) {
                timer.get_or_insert_with(|| clock.sleep(grace));
            }
            results[place] = Some(result);
        }
        timer.as_mut().map_or(Poll::Pending, |timer| timer.as_mut().poll(context))
    })
    .await;
    results
}
