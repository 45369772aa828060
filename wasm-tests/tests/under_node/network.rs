//! `fogbound-net` over JavaScript's `fetch` and WebSocket.

use std::net::TcpListener;

use serde_json::json;

use super::module::run;
use super::servers::{self, Anvil};

#[test]
fn transactions_that_one_account_sends_at_once_are_all_mined() {
    for scheme in ["http", "ws"] {
        let anvil = Anvil::start();
        assert_eq!(run(&["transfers", &anvil.url(scheme)]), json!({"received": 7}), "{scheme}");
    }
}

#[test]
fn an_idle_relay_answers_pings_and_stays_reachable() {
    let relay = servers::relay();
    assert_eq!(run(&["pings", relay.url().as_str()]), json!({"reachable": [1, 1, 1, 1, 1]}));
}

#[test]
fn a_proxy_that_javascript_cannot_use_is_not_bypassed() {
    let relay = servers::relay();
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let report = run(&["proxy", relay.url().as_str(), &proxy.local_addr().unwrap().to_string()]);
    assert_eq!(report["direct"], json!({"finds_mixer": true, "reachable": 1}));
    assert_eq!(report["proxied"], json!({"finds_mixer": false, "reachable": 0}));
}
