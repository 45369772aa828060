//! The process's tokio runtimes, each with one thread.

use std::pin::Pin;
use std::sync::LazyLock;
use std::task::{Context, Poll};

use tokio::runtime::{Builder, Runtime};

/// The runtime of requests to nodes. It answers a WebSocket's pings while a player thinks.
static REQUESTS: LazyLock<Runtime> = LazyLock::new(start);
/// The runtime of all matches' relays. It is apart, so that a relay that floods delays no node's answer.
static BACKGROUND: LazyLock<Runtime> = LazyLock::new(start);

fn start() -> Runtime {
    let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build();
    runtime.expect("a thread can be started")
}

/// Runs a task in the background, to its end.
pub fn spawn(task: impl Future<Output = ()> + Send + 'static) {
    BACKGROUND.spawn(task);
}

/// Lets any executor poll a future that needs tokio's sockets or timers.
pub fn enter<F: Future>(future: F) -> impl Future<Output = F::Output> {
    Entered(Some(Box::pin(future)))
}

/// A future that is polled and dropped in the runtime's context.
struct Entered<F>(Option<Pin<Box<F>>>);

impl<F: Future> Future for Entered<F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        let _runtime = REQUESTS.enter();
        self.0.as_mut().expect("only dropping takes the future").as_mut().poll(context)
    }
}

impl<F> Drop for Entered<F> {
    /// An HTTP connection that goes back to its pool can start a task.
    fn drop(&mut self) {
        let _runtime = REQUESTS.enter();
        self.0 = None;
    }
}
