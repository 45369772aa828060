//! Runs a game's processes on one thread, until all of them wait for time to pass.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::metering;
use crate::support::{LONGEST_WAIT, PublicRelay};

/// After so many calls to nodes time passes anyway, as it does for a client that never pauses.
const MOST_CALLS_IN_A_TICK: usize = 300;

/// A process, which runs until it is dropped.
pub type Process = Pin<Box<dyn Future<Output = ()>>>;

struct Alarm {
    is_raised: AtomicBool,
    thread: Thread,
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.is_raised.store(true, Ordering::SeqCst);
        self.thread.unpark();
    }
}

/// Polls the processes until none waits for a node, and the relays have nothing more for them.
pub fn run_until_idle(processes: &mut [&mut Process], relays: &[PublicRelay]) {
    thread_local! {
        static ALARM: Arc<Alarm> =
            Arc::new(Alarm { is_raised: false.into(), thread: thread::current() });
    }
    let alarm = ALARM.with(Arc::clone);
    let waker = Waker::from(alarm.clone());
    let last_call = metering::calls() + MOST_CALLS_IN_A_TICK;
    let started = Instant::now();
    waker.wake_by_ref();
    while metering::calls() < last_call {
        assert!(started.elapsed() < 2 * LONGEST_WAIT, "the processes never come to rest");
        if alarm.is_raised.swap(false, Ordering::SeqCst) {
            for process in &mut *processes {
                assert!(process.as_mut().poll(&mut Context::from_waker(&waker)).is_pending());
            }
        } else if metering::is_busy() {
            thread::park_timeout(Duration::from_secs(1));
        } else if !carry_messages(relays) && !alarm.is_raised.load(Ordering::SeqCst) {
            return;
        }
    }
}

/// Lets all messages arrive that are on their way, and tells whether any came to a relay.
fn carry_messages(relays: &[PublicRelay]) -> bool {
    let counts = || relays.iter().map(PublicRelay::counts).collect::<Vec<_>>();
    let before = counts();
    relays.iter().for_each(PublicRelay::flush);
    counts() != before
}
