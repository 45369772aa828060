//! Fogbound's engine for the page's workers. All that crosses into JavaScript is JSON.
//!
//! One worker answers questions about the rules, with `ask`. Another calls `run` for one activity, such as a
//! match, takes the page's orders, and posts events. A third calls `run_stakes`. The page draws what they say, and decides nothing.
#![cfg(target_family = "wasm")]

mod activity;
mod desk;
mod games;
mod page;
mod protocol;
mod schema;
mod stakes;
mod storage;

use std::panic;
use std::rc::Rc;

use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::activity::Orders;
use crate::desk::Desk;
use crate::protocol::{Event, FailureKind};
use crate::stakes::Inbox;
use crate::stakes::protocol::StakesNews;

thread_local! {
    static DESK: Desk = desk::desk();
    static ORDERS: Orders = Orders::default();
    static INBOX: Rc<Inbox> = Rc::default();
}

/// Answers one of the desk's questions.
#[wasm_bindgen]
pub fn ask(name: &str, question: &str) -> Result<String, JsError> {
    let answer = DESK.with(|desk| desk.answer(name, question));
    answer.map_err(|error| JsError::new(&format!("{error:#}")))
}

/// Runs an activity to its end. Its last event is `left` or `failed`.
#[wasm_bindgen]
pub async fn run(activity: String, visitor: String) {
    panic::set_hook(Box::new(|panic| {
        page::tell(&Event::Failed { kind: FailureKind::Other, message: panic.to_string() });
    }));
    let outcome = activity::run(&activity, &visitor, ORDERS.with(Orders::clone)).await;
    page::tell(&outcome.map_or_else(activity::failure, |()| Event::Left));
}

/// Gives the activity an order. One that comes early waits.
#[wasm_bindgen]
pub fn order(order: &str) -> Result<(), JsError> {
    let order = serde_json::from_str(order)?;
    ORDERS.with(|orders| orders.take(order));
    Ok(())
}

/// Runs the worker for stakes. It ends only with the news `failed`.
#[wasm_bindgen]
pub async fn run_stakes(site: String) {
    let fail = |kind, message| {
        page::post_if_new(&StakesNews::Failed { kind, message }, &mut String::new())
    };
    panic::set_hook(Box::new(move |panic| _ = fail(FailureKind::Other, panic.to_string())));
    if let Err(error) = stakes::run(&site, INBOX.with(Rc::clone)).await {
        fail(activity::kind_of_failure(&error), format!("{error:#}"));
    }
}

/// Gives the worker for stakes an order. One that comes early waits.
#[wasm_bindgen]
pub fn order_stakes(order: &str) -> Result<(), JsError> {
    let order = serde_json::from_str(order)?;
    INBOX.with(|inbox| inbox.take(order));
    Ok(())
}

/// Gives the JSON Schemas of all that the other functions take and give.
#[wasm_bindgen]
pub fn schemas() -> String {
    DESK.with(schema::schemas).to_string()
}
