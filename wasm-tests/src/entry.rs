//! The one function that JavaScript calls.

use anyhow::{Result, bail};
use serde_json::Value;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use super::{arithmetic, dailies, games, network};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn print_error(text: &str);
}

/// Runs the scenario that the first argument names, and gives its report as JSON.
#[wasm_bindgen]
pub async fn run(arguments: Vec<String>) -> Result<String, JsError> {
    std::panic::set_hook(Box::new(|panic| print_error(&panic.to_string())));
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match scenario(&arguments).await {
        Ok(report) => Ok(report.to_string()),
        Err(error) => Err(JsError::new(&format!("{error:#}"))),
    }
}

async fn scenario(arguments: &[&str]) -> Result<Value> {
    match *arguments {
        ["arithmetic"] => arithmetic::results(),
        ["battleship"] => games::battleship_from_a_page().await,
        ["dailies"] => dailies::results(),
        ["hangman"] => games::hangman_in_memory().await,
        ["hangman", node, relay] => games::hangman_online(node.parse()?, relay.parse()?).await,
        ["transfers", node] => network::concurrent_transfers(node.parse()?).await,
        ["pings", relay] => network::idle_on_relay(relay.parse()?).await,
        ["proxy", relay, proxy] => network::through_proxy(relay.parse()?, proxy.parse()?).await,
        _ => bail!("{arguments:?} is no scenario"),
    }
}
