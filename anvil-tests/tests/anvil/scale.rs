//! A long chain and a busy Arena cost a player nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use alloy::primitives::{B256, Bytes, U64, U256};
use alloy::sol_types::SolCall;
use fogbound::arena::{IArena, Sitter, Terms};
use fogbound::chain::development_wallet;
use fogbound::meeting::AnyInvitation;
use fogbound::{Invitation, Stakes};
use pollster::FutureExt;
use serde_json::json;

use crate::support::{Anvil, BattleshipMatch, Friends, Proxy, SEPOLIA, Verdict, relay, stakes};

/// A node that caps log ranges at ten blocks, and a function that gives the requests since its last call.
fn metered(anvil: &Anvil) -> (Proxy, impl Fn() -> usize + use<>) {
    let proxy = Proxy::before(anvil);
    let count = Arc::new(AtomicUsize::new(0));
    let counter = count.clone();
    proxy.set(move |method, parameters| {
        // How often it asks for a receipt depends on the machine's speed.
        counter.fetch_add(
            (!method.contains("Receipt") && !method.contains("ByHash")).into(),
            Ordering::Relaxed,
        );
        Verdict::capped(method, parameters)
    });
    (proxy, move || count.swap(0, Ordering::Relaxed))
}

#[test]
fn a_move_or_a_restart_takes_no_more_requests_on_a_longer_chain() {
    let anvil = Anvil::start();
    let (proxy, requests) = metered(&anvil);
    let stakes = Stakes { clock: 100_000, ..stakes() };
    let mut game = BattleshipMatch::on_terms(proxy.chain(), stakes).set_up();
    let counts = [10, 2000].map(|blocks| {
        game.record(0);
        anvil.mine(blocks);
        requests();
        game.restart(0);
        game.record(0);
        let restart = requests();
        game.record(1);
        requests();
        for seat in [0, 1, 0, 1] {
            game.step(seat);
        }
        (restart, requests())
    });
    println!("requests for a restart, and for four moves: {counts:?}");
    assert!(counts[1].0 <= counts[0].0 && counts[1].1 <= counts[0].1, "{counts:?}");
}

/// Adds matches like this one, and fills nine in ten.
fn crowd(anvil: &Anvil, like: &Invitation, matches: usize) {
    let [host, guest] = [7, 8].map(|account| development_wallet(account).address());
    anvil.ask("evm_setAutomine", json!([false]));
    for first in (0..matches).step_by(50) {
        let deposit = |n: usize| {
            let seat = |player| Sitter {
                nonce: U256::from(n).into(),
                ..Sitter::named(player, B256::ZERO)
            };
            let terms = Terms { sitters: vec![seat(host), seat(guest)], ..like.terms.clone() };
            IArena::depositCall { terms }.abi_encode()
        };
        let batch = first..matches.min(first + 50);
        let offers = batch.clone().map(deposit);
        let joins = batch.filter(|n| n % 10 != 0).map(deposit);
        for (from, calls) in [(host, offers.collect::<Vec<_>>()), (guest, joins.collect())] {
            for data in calls.into_iter().map(Bytes::from) {
                let value = like.terms.deposit();
                let gas = U64::from(150_000);
                let call = json!({"from": from, "to": like.arena, "data": data, "value": value, "gas": gas});
                anvil.ask("eth_sendTransaction", json!([call]));
            }
            anvil.mine(1);
        }
    }
    anvil.mine(70);
}

fn lobby_and_resume_after_a_first_sync(matches: usize) {
    let friends = Friends::on(Anvil::with(&["--chain-id", SEPOLIA]));
    let Friends { anvil, alice, bob } = &friends;
    let offer: AnyInvitation = friends.start_match().parse().unwrap();
    let relay = relay();
    let mut host = bob.start(&format!("host battleship --yes --relay {}", relay.url()));
    host.invitation();
    crowd(anvil, offer.draft(), matches);
    let (proxy, requests) = metered(anvil);
    for (pass, most) in [("first", usize::MAX), ("second", 30)] {
        let started = Instant::now();
        let offers =
            alice.json(&format!("lobby --json --rpc-url {} --relay {}", proxy.url, relay.url()));
        let lobby = (started.elapsed(), requests());
        assert_eq!(offers.as_array().unwrap().len(), 1);

        let started = Instant::now();
        alice.start(&format!("resume --rpc-url {}", proxy.url)).expect("Place your ship");
        let resume = (started.elapsed(), requests());
        println!("{matches} matches, {pass} time and requests: lobby {lobby:?}, resume {resume:?}");
        assert!(lobby.1 <= 10 && resume.1 <= most);
    }
}

#[test]
fn the_lobby_reads_no_old_blocks_and_a_resume_reads_them_once() {
    lobby_and_resume_after_a_first_sync(600);
}

#[test]
#[ignore = "long"]
fn ten_thousand_matches_slow_down_neither_the_lobby_nor_a_second_resume() {
    lobby_and_resume_after_a_first_sync(10_000);
}

#[test]
fn a_hosts_first_block_costs_no_reading_once_the_clock_runs() {
    let anvil = Anvil::start();
    let game = BattleshipMatch::start(anvil.chain.clone());
    anvil.mine(500);
    let host = game.host(2, stakes()).unwrap();
    let forged = |first_block| Invitation { first_block, ..host.invitation().clone() };
    let joined = game.join(3, &forged(0)).unwrap().invitation().clone();
    assert!(joined.first_block > 400);
    assert_eq!(*game.client(3).resume(forged(1 << 40)).unwrap().invitation(), joined);
}

#[test]
fn a_long_catch_up_keeps_what_it_has_read_when_the_node_fails() {
    let anvil = Anvil::start();
    let proxy = Proxy::before(&anvil);
    let stakes = Stakes { clock: 100_000, ..stakes() };
    let mut game = BattleshipMatch::on_terms(proxy.chain(), stakes).set_up();
    game.record(1);
    anvil.mine(1500);
    game.fire(0, "A1");
    // It serves one page after each request for a block, and then fails.
    let mut pages = 0;
    proxy.set(move |method, _| {
        pages = if method == "eth_getLogs" { pages + 1 } else { 0 };
        if pages > 1 { Verdict::Refuse("down") } else { Verdict::Forward }
    });
    let failures = (0..10).take_while(|_| game.drivers[1].refresh().block_on().is_err()).count();
    assert!((1..10).contains(&failures), "{failures}");
    assert_eq!(game.record(1).played.len(), 3);
}
