//! How far a long step has come.

use std::sync::atomic::{AtomicUsize, Ordering};

/// One report of how far a step has come. Several threads may report at once, so `done` can step
/// back a little.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// A description of the step, such as "deriving the key".
    pub step: &'static str,
    /// The work finished, in the step's own unit.
    pub done: usize,
    /// The whole of the step's work.
    pub total: usize,
}

/// A function that receives reports of progress. `&|_| ()` ignores it.
pub type Report<'a> = &'a (dyn Fn(Progress) + Sync);

/// Runs `work` with a bar on standard error or, if that is no terminal, a line every few seconds.
/// `subject` heads both.
#[cfg(feature = "cli")]
pub fn with_bar<T>(subject: &str, work: impl FnOnce(Report<'_>) -> T) -> T {
    use std::io::{self, Write};
    use std::sync::atomic::AtomicU64;

    use indicatif::{ProgressBar, ProgressStyle};

    const SECONDS_BETWEEN_LINES: u64 = 5;

    let style = ProgressStyle::with_template("{prefix}: {msg} {wide_bar} {percent}%");
    let bar = ProgressBar::no_length().with_prefix(subject.to_owned());
    bar.set_style(style.expect("the template is valid"));
    let lines = AtomicU64::new(0);
    let result = work(&|Progress { step, done, total }| {
        let due = bar.elapsed().as_secs() / SECONDS_BETWEEN_LINES;
        if bar.is_hidden() && lines.fetch_max(due, Ordering::Relaxed) < due {
            _ = writeln!(io::stderr(), "{subject}: {step}, {}%", 100 * done / total.max(1));
        }
        bar.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
        bar.set_message(step);
    });
    bar.finish_and_clear();
    result
}

/// Starts a step, and gives a function to call with each amount of finished work.
pub(crate) fn counter(
    report: Report<'_>,
    step: &'static str,
    total: usize,
) -> impl Fn(usize) + Sync {
    let done = AtomicUsize::new(0);
    report(Progress { step, done: 0, total });
    move |more| {
        report(Progress { step, done: done.fetch_add(more, Ordering::Relaxed) + more, total })
    }
}
