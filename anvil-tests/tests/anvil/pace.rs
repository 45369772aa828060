//! Waits are times, which become blocks at the pace that the chain really has.

use std::time::Duration;

use fogbound::chain::{Chain, Profile};
use serde_json::json;

use crate::support::{Anvil, Friends, connect};

/// Mines `blocks` blocks in each of these seconds after the newest block.
fn mine(anvil: &Anvil, seconds: impl Iterator<Item = u64>, blocks: u64) {
    let start = anvil.head().timestamp;
    for second in seconds {
        (0..blocks).for_each(|_| drop(anvil.ask("evm_mine", json!([start + second]))));
    }
}

fn profile(anvil: &Anvil) -> Profile {
    connect(&anvil.url).profile()
}

#[test]
fn an_unknown_chains_pace_is_measured_and_an_outage_does_not_count() {
    let anvil = Anvil::with(&["--chain-id", "777"]);
    assert_eq!(profile(&anvil).block_time, Duration::from_secs(12));
    mine(&anvil, 1..=20, 2);
    mine(&anvil, 900..920, 2);
    let profile = profile(&anvil);
    assert!(profile.block_time.abs_diff(Duration::from_millis(500)) < Duration::from_millis(30));
    assert!((47..=52).contains(&profile.confirmations()), "{profile:?}");
}

#[test]
fn base_gets_two_seconds_of_confirmations_at_either_of_its_paces() {
    let Friends { alice, anvil, .. } =
        Friends::on(Anvil::with(&["--chain-id", "84532", "--base-fee", "9"]));
    mine(&anvil, 1..=20, 5);
    assert_eq!(profile(&anvil).reorg_depth(), 600);
    alice.refused("host battleship --yes --confirmations 2", "9 or more confirmations");
    let shown = alice.refused("host battleship --clock 1m", "pass --yes");
    assert!(shown.contains("after 11 confirmations"), "{shown}");

    let slow = Anvil::with(&["--chain-id", "84532"]);
    mine(&slow, (2..60).step_by(2), 1);
    assert_eq!((profile(&slow).confirmations(), profile(&slow).reorg_depth()), (2, 60));
}
