//! How far a parcel has come.

use verifier_gen::progress;

/// How much of a parcel has travelled, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The bytes that have arrived.
    pub done: usize,
    /// All bytes.
    pub total: usize,
}

/// Reports a parcel's progress as that of a step with this name.
pub fn as_step(step: &'static str, report: &dyn Fn(progress::Progress)) -> impl Fn(Progress) {
    move |Progress { done, total }| report(progress::Progress { step, done, total })
}
