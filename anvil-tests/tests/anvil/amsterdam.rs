//! The whole way from `fog deploy` to a payout, under Osaka's rules on anvil and Amsterdam's on Hardhat.

use alloy::primitives::U256;
use alloy::primitives::utils::parse_ether;
use fogbound::battleship::Battleship;
use fogbound::game::Playable;
use serde_json::json;

use crate::support::{
    Anvil, Friends, Proxy, Verdict, ask, number, relay, shown_limit, shown_winnings,
};

/// Deploys, and plays a game on the chain and one in a channel. It gives the gas of the Arena's creation.
fn deploy_and_play(node: Anvil) -> u64 {
    let friends = Friends::before_deploying(node);
    let Friends { alice, bob, anvil } = &friends;
    let shown = bob.ok("deploy battleship");
    let creations = anvil.history();
    assert_eq!(creations.len(), 4);
    assert!(anvil.fees(bob.address()) <= shown_limit(&shown), "{shown}");
    let gas: Vec<u64> =
        creations.iter().map(|(_, receipt)| number(&receipt["gasUsed"]).to()).collect();
    let estimate = shown.split_once(" gas at").unwrap().0.rsplit(' ').next().unwrap();
    let estimate: u64 = estimate.replace(',', "").parse().unwrap();
    let used: u64 = gas.iter().sum();
    assert!(used <= estimate && estimate < used + used / 10, "{used}: {shown}");

    let relay = relay();
    let mut alices_winnings = 0;
    for place in ["--on-chain".to_owned(), format!("--relay {}", relay.url())] {
        let flags = "--yes --bot --stake 0.01ether --max-gas 0.1ether";
        let mut host = alice.start(&format!("host battleship {flags} {place}"));
        let guest = bob.ok(&format!("join {} --yes --bot --max-gas 0.1ether", host.invitation()));
        let won = shown_winnings(&host.succeed());
        assert_eq!(shown_winnings(&guest), -won, "{guest}");
        alices_winnings += won;
    }
    assert_eq!(friends.winnings(), alices_winnings);

    // The bound from which a budget is worked out holds under these rules, for gas and for data.
    let history = anvil.history();
    assert!(history.iter().all(|(_, receipt)| receipt["status"] == "0x1"));
    let own = history.iter().filter(|(sent, _)| sent["from"] == json!(alice.address()));
    let mut gas_of_each: Vec<u64> =
        own.map(|(_, receipt)| number(&receipt["gasUsed"]).to()).collect();
    gas_of_each.sort();
    let longest_game = 100 * gas_of_each[gas_of_each.len() / 2] + 2 * gas_of_each.last().unwrap();
    assert!(longest_game <= Battleship::MOST_GAS, "{gas_of_each:?}");
    let spent = alice.json("matches --all --json");
    let spent = spent.as_array().unwrap().iter().map(|entry| entry["gas_spent"].as_str().unwrap());
    let spent: U256 = spent.map(|wei| wei.parse::<U256>().unwrap()).sum();
    assert!(spent == anvil.fees(alice.address()) && spent < parse_ether("0.1").unwrap());
    gas[0]
}

#[test]
fn a_staked_game_runs_from_deployment_to_payout_on_anvil() {
    assert!(deploy_and_play(Anvil::testnet()) < 1 << 24);
}

#[test]
fn a_staked_game_runs_from_deployment_to_payout_on_hardhat() {
    assert!(deploy_and_play(Anvil::hardhat()) > 1 << 24);
}

/// A credit is a new slot, which costs five times as much under these rules.
#[test]
fn on_hardhat_a_receiver_that_burns_gas_only_when_mined_cannot_block_a_resignation() {
    let friends = Friends::on(Anvil::hardhat());
    friends.start_match();
    let Friends { alice, bob, anvil } = friends;
    let proxy = Proxy::before(&anvil);
    let node = anvil.chain.clone();
    let winner = alice.address();
    proxy.once("eth_sendRawTransaction", move |_| {
        ask(&node, "hardhat_setCode", json!([winner, "0xfe"]));
        Verdict::Forward
    });
    assert!(bob.on(&proxy.url).ok("resign --yes").contains("you lost"));
    assert!(!anvil.has_failed_transaction());
    anvil.ask("hardhat_setCode", json!([winner, "0x"]));
    let withdrawn = alice.ok("withdraw");
    assert!(withdrawn.contains("Sent 0.021 ETH"), "{withdrawn}");
}
