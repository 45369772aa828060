//! Catches Ctrl-C. Once money is at stake, it must not end the process before it has said what is at risk.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

static INTERRUPTED: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Arranges that only a second Ctrl-C ends the process. If that cannot be arranged, the first does.
pub fn catch() {
    INTERRUPTED.get_or_init(|| {
        let interrupted = Arc::new(AtomicBool::new(false));
        _ = flag::register_conditional_shutdown(SIGINT, 130, interrupted.clone())
            .and_then(|_| flag::register(SIGINT, interrupted.clone()));
        interrupted
    });
}

/// Whether Ctrl-C has been pressed since [`catch`].
pub fn is_caught() -> bool {
    INTERRUPTED.get().is_some_and(|interrupted| interrupted.load(Ordering::Relaxed))
}
