//! Blocks a test's thread until relays bring news.

use std::future::poll_fn;
use std::task::{Context, Poll};
use std::time::Duration;

use fogbound::clock;
use pollster::FutureExt;

/// Waits until `poll_news` is ready, but no longer than `longest`.
pub fn wait_for_news(longest: Duration, mut poll_news: impl FnMut(&mut Context<'_>) -> Poll<()>) {
    let mut timer = clock::system().sleep(longest);
    poll_fn(|context| {
        if poll_news(context).is_ready() { Poll::Ready(()) } else { timer.as_mut().poll(context) }
    })
    .block_on();
}
