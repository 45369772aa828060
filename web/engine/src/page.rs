//! The way to the page: the worker's own `postMessage`.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::pin;

use serde::Serialize;
use verifier_gen::progress::Progress;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::protocol::Event;
use crate::stakes::protocol::StakesNews;

/// The least milliseconds between two reports of one step's progress.
const REPORT_EVERY: f64 = 100.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(json: &str);
}

thread_local! {
    /// The job for stakes whose code is running, if one's is.
    static JOB: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs work whose events are those of the job with this name.
pub async fn as_job(name: String, work: impl Future<Output = ()>) {
    let mut work = pin!(work);
    poll_fn(|context| {
        let outer = JOB.replace(Some(name.clone()));
        let progress = work.as_mut().poll(context);
        JOB.set(outer);
        progress
    })
    .await;
}

/// Tells the page of an event, at once.
pub fn tell(event: &Event) {
    tell_if_new(event, &mut String::new());
}

/// Tells the page of an event unless it is what was `told` last, and says whether it did.
pub fn tell_if_new(event: &Event, told: &mut String) -> bool {
    JOB.with_borrow(|job| match job {
        Some(job) => post_if_new(&StakesNews::Job { job, event }, told),
        None => post_if_new(event, told),
    })
}

/// Posts a message unless it is what was `told` last, and says whether it did.
pub fn post_if_new(message: &impl Serialize, told: &mut String) -> bool {
    let json = serde_json::to_string(message).expect("messages have only strings as keys");
    let is_new = json != *told;
    if is_new {
        post_message(&json);
        *told = json;
    }
    is_new
}

/// Tells of trouble that does not end the activity.
pub fn notify(text: String) {
    tell(&Event::Notice { text });
}

/// Shows the progress of long work, a few times a second.
pub fn report(Progress { step, done, total }: Progress) {
    thread_local!(static LAST: Cell<(&'static str, f64)> = const { Cell::new(("", 0.0)) });
    let now = js_sys::Date::now();
    let (last_step, reported_at) = LAST.get();
    if step != last_step || now >= reported_at + REPORT_EVERY {
        LAST.set((step, now));
        tell(&Event::Progress { step: step.to_owned(), done, total });
    }
}

/// Says that a step has begun whose length is not known.
pub fn begin(step: &'static str) {
    report(Progress { step, done: 0, total: 0 });
}
