//! The parts of `fogbound-net` that a match does not reach.

use std::future::poll_fn;
use std::net::SocketAddr;
use std::time::Duration;

use alloy::primitives::{Address, B256, Bytes, U256};
use anyhow::Result;
use fogbound_core::chain::{Chain, Transaction, Url, development_wallet};
use fogbound_core::clock;
use fogbound_core::relay::{Relays, mixer_of};
use fogbound_net::{Nostr, Rpc, with_mixer};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use testkit::ManualClock;

/// Sends 1, 2 and 4 wei from one account at once, and reports what arrives.
pub async fn concurrent_transfers(node: Url) -> Result<Value> {
    let chain = Rpc::connect(node, clock::system()).await?;
    let wallet = development_wallet(0);
    let receiver = Address::repeat_byte(0x77);
    let transfer = |wei: u8| {
        let transaction =
            Transaction { to: Some(receiver), value: U256::from(wei), ..Transaction::default() };
        chain.send(&wallet, transaction)
    };
    try_join_all([1, 2, 4].map(transfer)).await?;
    Ok(json!({"received": chain.balance(receiver).await?.to::<u64>()}))
}

/// Stays on a relay for five minutes in which only pings are answered, and reports whether it is
/// reachable after each.
pub async fn idle_on_relay(relay: Url) -> Result<Value> {
    let clock = ManualClock::at(clock::system().now().as_secs());
    let mut relays = Nostr::connect(&[relay], None, clock.clone());
    poll_fn(|context| relays.poll_news(context)).await;
    let mut reachable = Vec::new();
    for _ in 0..5 {
        clock.advance(Duration::from_secs(60));
        clock::system().sleep(Duration::from_secs(1)).await;
        reachable.push(relays.reachable());
    }
    Ok(json!({"reachable": reachable}))
}

/// Uses a relay with and without a proxy, and reports which way gets through.
pub async fn through_proxy(relay: Url, proxy: SocketAddr) -> Result<Value> {
    let addresses = vec![relay];
    let proxied = Nostr::connect(&addresses, Some(proxy), clock::system());
    let mut direct = Nostr::connect(&addresses, None, clock::system());
    direct.follow(&[B256::ZERO]);
    direct.publish(B256::ZERO, Bytes::from("echo"));
    while direct.take().is_empty() {
        poll_fn(|context| direct.poll_news(context)).await;
    }
    let finds_mixer = async |proxy| {
        mixer_of(&with_mixer(addresses.clone(), proxy, clock::system()).await).is_some()
    };
    Ok(json!({
        "direct": {"finds_mixer": finds_mixer(None).await, "reachable": direct.reachable()},
        "proxied": {"finds_mixer": finds_mixer(Some(proxy)).await, "reachable": proxied.reachable()},
    }))
}
