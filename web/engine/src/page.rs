//! The way to the page: the worker's own `postMessage`.

use std::cell::Cell;

use verifier_gen::progress::Progress;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::protocol::Event;

/// The least milliseconds between two reports of one step's progress.
const REPORT_EVERY: f64 = 100.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(json: &str);
}

/// Tells the page something, at once.
pub fn tell(event: &Event) {
    post_message(&to_json(event));
}

/// Tells the page something unless it is what was `told` last, and says whether it did.
pub fn tell_if_new(event: &Event, told: &mut String) -> bool {
    let json = to_json(event);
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

fn to_json(event: &Event) -> String {
    serde_json::to_string(event).expect("events have only strings as keys")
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
