//! JavaScript's event loop as the runtime.

/// Runs a task in the background, to its end.
pub fn spawn(task: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(task);
}

/// Returns the future as it is, since JavaScript's sockets and timers need no context.
pub fn enter<F: Future>(future: F) -> impl Future<Output = F::Output> {
    future
}
