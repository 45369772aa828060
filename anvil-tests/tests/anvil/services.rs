//! One node that behaves as public services do: gateways, balancers, caps, forks and odd clocks.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use fogbound::chain::{Chain, ChainError};
use fogbound::{Action, Error, Stakes, StepResult};
use pollster::FutureExt;
use serde_json::json;

use crate::support::{
    self, Anvil, BattleshipMatch, CLOCK, Friends, HighCard, Proxy, SEPOLIA, Verdict, number, stakes,
};

/// More 502s in a row than one request is repeated for.
const OUTAGE: usize = 8;

fn fail_next(proxy: &Proxy, requests: usize) {
    let mut left = requests;
    proxy.set(move |_, _| {
        let fails = left > 0;
        left = left.saturating_sub(1);
        if fails { Verdict::BadGateway } else { Verdict::Forward }
    });
}

#[test]
fn a_bad_gateway_ends_no_command_at_its_start_or_at_its_deposit() {
    let friends = Friends::new();
    let Friends { alice, bob, anvil } = &friends;
    let proxy = Proxy::before(anvil);
    let node = format!("--rpc-url {}", proxy.url);
    fail_next(&proxy, 1);
    let mut host = alice.start(&format!("host battleship --yes --clock 1h {node}"));
    let invitation = host.invitation();

    // The outage begins as the deposit is priced, and lasts until the guest has reported it.
    let mut is_out = false;
    let guests_proxy = Proxy::before(anvil);
    guests_proxy.set(move |method, _| {
        is_out |= method == "eth_estimateGas";
        if is_out { Verdict::BadGateway } else { Verdict::Forward }
    });
    let mut guest = bob.start(&format!("join {invitation} --yes --rpc-url {}", guests_proxy.url));
    assert!(guest.expect("Trying again").contains("502"));
    fail_next(&guests_proxy, 0);
    guest.expect("You have a seat");
    drop((host, guest));

    for (command, sign) in [("guard", "you owe a move"), ("resume", "Place")] {
        fail_next(&proxy, OUTAGE);
        let mut process = alice.start(&format!("{command} {node}"));
        process.expect("Trying again");
        process.expect(sign);
    }
}

#[test]
fn a_lagging_back_end_and_a_revert_cost_no_rereading() {
    let anvil = Anvil::posing_as_live();
    let proxy = Proxy::before(&anvil);
    let reads = Arc::new(AtomicUsize::new(0));
    proxy.once("hardhat_getAutomine", |_| Verdict::Refuse("no such method"));
    let chain = proxy.chain();
    let at = HighCard::deploy(&anvil);
    let terms = Stakes { confirmations: 2, clock: 86_400, ..stakes() };
    let client = |seat| HighCard::client_on(chain.clone(), &at, seat).unwrap();
    let mut host = client(0).host(terms, 2, vec![0; 4].into()).block_on().unwrap();
    let mut guest = client(1).join(host.invitation().clone()).block_on().unwrap();
    while host.record().played.len() < 2 {
        anvil.mine(150);
        for driver in [&mut host, &mut guest] {
            driver.step(|_| Some(1)).block_on().unwrap();
        }
        host.refresh().block_on().unwrap();
    }
    anvil.mine(2);
    for driver in [&mut host, &mut guest] {
        driver.refresh().block_on().unwrap();
    }

    // Every third request reaches a node that is three blocks behind, and the first estimate reverts.
    let node = anvil.chain.clone();
    let counter = reads.clone();
    let mut requests = 0;
    let mut estimates = 0;
    proxy.set(move |method, parameters| {
        requests += 1;
        estimates += usize::from(method == "eth_estimateGas");
        counter.fetch_add((method == "eth_getLogs").into(), Ordering::Relaxed);
        if method == "eth_estimateGas" && estimates <= 2 {
            return Verdict::Fail(json!({"code": 3, "message": "execution reverted"}));
        }
        match Verdict::capped(method, parameters) {
            Verdict::Forward if requests % 3 == 0 => {
                Verdict::as_of(node.head().block_on().unwrap().number - 3, method, parameters)
            }
            verdict => verdict,
        }
    });
    let mut errors = Vec::new();
    for _ in 0..12 {
        for driver in [&mut host, &mut guest] {
            errors.extend(driver.step(|_| Some(1)).block_on().err());
        }
        anvil.mine(1);
    }
    assert!(matches!(errors[0], Error::Chain(ChainError::Reverted(_))), "{errors:?}");
    assert!(host.record().played.len() > 2, "{errors:?}");
    // Reading the match once more would take some thirty requests.
    assert!(reads.load(Ordering::Relaxed) <= 20, "{reads:?}");
}

#[test]
fn a_block_with_more_logs_than_the_node_gives_is_read_from_its_receipts() {
    for has_block_receipts in [true, false] {
        let anvil = Anvil::start();
        let proxy = Proxy::before(&anvil);
        let mut game = BattleshipMatch::start(proxy.chain()).set_up();
        game.record(1);
        game.fire(0, "C7");
        let crowded = anvil.head().number;
        anvil.mine(5);
        proxy.set(move |method, parameters| {
            let block = |key| number(&parameters[0][key]).to::<u64>();
            match method {
                "eth_getLogs" if (block("fromBlock")..=block("toBlock")).contains(&crowded) => {
                    let message = "query returned more than 10000 results";
                    Verdict::Fail(json!({"code": -32005, "message": message}))
                }
                "eth_getBlockReceipts" if !has_block_receipts => Verdict::Refuse("no such method"),
                _ => Verdict::Forward,
            }
        });
        assert!(matches!(game.step(1), StepResult::Sent(sent) if sent.action == Action::Move));
    }
}

#[test]
fn a_look_through_another_fork_does_not_close_a_live_match() {
    let friends = Friends::at_base_fee(1_000_000);
    let Friends { alice, bob, anvil } = &friends;
    let fork = || Anvil::with(&["--fork-url", anvil.url.as_str()]);
    let earlier = fork();
    friends.start_match();
    anvil.mine(70);
    alice.ok("matches");
    earlier.wait(10 * 3600);
    earlier.mine(140);
    let listed = alice.ok(&format!("matches --rpc-url {}", earlier.url));
    assert!(listed.contains("on another fork"), "{listed}");

    // On a later fork the match is there, and ends.
    let later = fork();
    bob.ok(&format!("resign --yes --rpc-url {}", later.url));
    later.mine(70);
    alice.ok(&format!("matches --rpc-url {}", later.url));
    assert!(alice.ok(&format!("matches --rpc-url {}", later.url)).contains("no open matches"));
    alice.start("guard --until-done").expect("you owe a move in round 0");
    assert!(alice.ok("matches").contains("your move"));
}

#[test]
fn a_chain_that_mines_on_demand_is_played_on_however_old_its_newest_block() {
    let friends = Friends::at_base_fee(1_000_000);
    let Friends { alice, bob, anvil } = &friends;
    let relay = support::relay();
    for place in ["--on-chain".to_owned(), format!("--relay {}", relay.url())] {
        let mut host = alice.start(&format!("host battleship --yes {place}"));
        let guest = bob.start(&format!("join {} --yes --bot", host.invitation()));
        host.expect("Place");
        anvil.wait(CLOCK / 2 - 30);
        host.types("A1\nresign");
        let printed = host.succeed() + &guest.succeed();
        assert!(printed.contains("Opponent fired") && !printed.contains("paused"), "{printed}");
    }
}

#[test]
fn where_a_node_does_not_say_that_it_mines_on_demand_the_machines_clock_tells_the_time() {
    let anvil = Anvil::posing_as_live();
    let at = HighCard::deploy(&anvil);
    let clock = testkit::ManualClock::at(anvil.head().timestamp);
    let client = |seat| HighCard::client(&anvil, &at, seat).unwrap().with_clock(clock.clone());
    let terms = Stakes { confirmations: 3, ..stakes() };
    let mut host = client(0).host(terms, 2, vec![0; 4].into()).block_on().unwrap();
    client(1).join(host.invitation().clone()).block_on().unwrap();
    let mut step_after = |seconds: u32| {
        clock.advance(Duration::from_secs(seconds.into()));
        anvil.wait(seconds);
        match host.step(|_| Some(1)).block_on().unwrap() {
            StepResult::Sent(sent) => Some(sent.action),
            _ => None,
        }
    };
    assert_eq!([0, 30, 30, 0].map(&mut step_after), [None, None, Some(Action::Move), None]);
    assert_eq!(step_after(CLOCK), Some(Action::Slash));
}

#[test]
fn a_clock_that_is_a_minute_fast_pauses_no_channel_and_a_faster_one_is_named_before_staking() {
    let now = fogbound::clock::system().now().as_secs();
    let behind = |seconds: u64| {
        let start = (now - seconds).to_string();
        let pace = ["--block-time", "0.05", "--base-fee", "1000000"];
        Friends::on(Anvil::with(
            &[&["--chain-id", SEPOLIA, "--timestamp", &start], &pace[..]].concat(),
        ))
    };
    let relay = support::relay();
    let host = format!("host battleship --yes --clock 2m --bot --relay {}", relay.url());
    behind(200).alice.refused(&host, "set that clock right");

    let Friends { alice, bob, .. } = &behind(55);
    let mut host = alice.start(&host);
    let guest = bob.start(&format!("join {} --yes --bot", host.invitation()));
    let printed = host.succeed() + &guest.succeed();
    assert!(!printed.contains("dispute") && !printed.contains("behind"), "{printed}");
}

#[test]
fn a_payout_that_bounces_is_named_and_the_guard_collects_it_after_the_match_has_closed() {
    let friends = Friends::new();
    let Friends { alice, bob, anvil } = &friends;
    friends.start_match();
    anvil.ask("anvil_setCode", json!([alice.address(), "0xfe"]));
    let mut winner = alice.start("resume");
    winner.expect("Place");
    bob.ok("resign --yes");
    winner.expect("You put in 0.011 ETH and can withdraw 0.021 ETH");
    winner.expect("0.021 ETH bounced, and waits in the Arena: `fog withdraw`");
    let listed = alice.ok("matches --all");
    assert!(
        listed.contains("you won, but 0.021 ETH bounced") && !listed.contains("got"),
        "{listed}"
    );
    assert!(alice.ok("guard --until-done").contains("fog withdraw"));

    anvil.mine(70);
    alice.ok("matches");
    let closed = alice.ok("matches");
    assert!(closed.contains("no open matches") && closed.contains("fog withdraw"), "{closed}");
    anvil.ask("anvil_setCode", json!([alice.address(), "0x"]));
    assert!(alice.ok("guard --until-done").contains("Collected 0.021 ETH"));
    assert_eq!(friends.winnings(), 10);
    assert!(alice.ok("matches --all").contains("you won, and got 0.021 ETH"));
}
