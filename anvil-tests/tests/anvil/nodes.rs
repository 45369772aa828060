//! How requests and transactions get through to a node.

use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use alloy::primitives::{Address, Bytes, U64, U256};
use fogbound::chain::{Chain, ChainError, development_wallet};
use fogbound::staking::StakeError;
use fogbound::{Action, Error, StepResult};
use pollster::FutureExt;
use serde_json::json;

use crate::support::{
    Anvil, BattleshipMatch, CLOCK, LONGEST_WAIT, Person, Proxy, Verdict, connect, stakes,
};

#[test]
fn a_rate_limit_is_waited_out_with_growing_pauses() {
    let anvil = Anvil::start();
    let proxy = Proxy::before(&anvil);
    let times = Arc::new(Mutex::new(Vec::new()));
    let chain = proxy.chain();
    let noted = times.clone();
    proxy.set(move |_, _| {
        let mut times = noted.lock().unwrap();
        times.push(Instant::now());
        match times.len() {
            1 | 3 => Verdict::Throttle,
            2 => Verdict::Refuse("Rate limit exceeded"),
            _ => Verdict::Forward,
        }
    });
    assert_eq!(chain.head().block_on(), Ok(anvil.head()));
    let times = times.lock().unwrap();
    assert_eq!(times.len(), 4);
    assert!((0..3).all(|n| times[n + 1] - times[n] >= Duration::from_millis(250 << n)));
}

#[test]
fn a_websocket_that_was_cut_is_opened_again() {
    let anvil = Anvil::start();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("ws://{}", listener.local_addr().unwrap());
    let port = anvil.url.port().unwrap();
    let (opened, connections) = mpsc::channel();
    thread::spawn(move || {
        for client in listener.incoming().map(Result::unwrap) {
            let Ok(node) = TcpStream::connect(("127.0.0.1", port)) else { return };
            for (from, to) in [(&client, &node), (&node, &client)] {
                let [mut from, mut to] = [from, to].map(|stream| stream.try_clone().unwrap());
                thread::spawn(move || io::copy(&mut from, &mut to));
            }
            _ = opened.send(client);
        }
    });
    let chain = connect(&url.parse().unwrap());
    for height in 1..4 {
        connections.recv_timeout(LONGEST_WAIT).unwrap().shutdown(Shutdown::Both).unwrap();
        anvil.mine(1);
        assert_eq!((0..3).find_map(|_| chain.head().block_on().ok()).unwrap().number, height);
    }
}

#[test]
fn no_error_or_help_repeats_a_credential() {
    let anvil = Anvil::start();
    let proxy = Proxy::before(&anvil);
    let port = TcpListener::bind("127.0.0.1:0").unwrap();
    proxy.set(|_, _| Verdict::Refuse("bad key hunter2"));
    let hangs_up = port.local_addr().unwrap();
    thread::spawn(move || port.incoming().for_each(drop));
    let echoes = proxy.url.authority();
    for url in [
        format!("http://user:hunter2@{echoes}"),
        format!("{echoes}/v3/hunter2"),
        format!("ws://{echoes}/?key=hunter2"),
        format!("https://{hangs_up}/hunter2"),
        format!("wss://user:hunter2@{hangs_up}/hunter2"),
        format!("ftp://{hangs_up}/hunter2"),
        "http://[hunter2".to_owned(),
    ] {
        let person = Person::new(0).on(url);
        let printed = person.refused("lobby", "") + &person.ok("lobby --help");
        assert!(!printed.contains("hunter2") && !printed.contains("panicked"), "{printed}");
    }
}

#[test]
fn a_nearly_empty_account_bids_what_it_can_and_an_empty_one_is_told() {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone()).set_up();
    let player = game.drivers[0].address();
    let base_fee = 10u64.pow(10);
    anvil.wait(CLOCK * 3 / 4 + 5);
    anvil.ask("anvil_setNextBlockBaseFeePerGas", json!([U64::from(base_fee)]));
    anvil.ask("anvil_setBalance", json!([player, U256::from(base_fee * 30_000)]));
    anvil.mine(1);
    let error = game.try_step(0).unwrap_err();
    assert!(matches!(error, Error::Chain(ChainError::Unfunded(who)) if who == player), "{error}");
    anvil.ask("anvil_setBalance", json!([player, U256::from(base_fee * 500_000)]));
    assert!(matches!(game.step(0), StepResult::Sent(_)));
}

#[test]
fn a_deposit_that_a_reorg_undid_is_sent_again_but_not_after_a_restart() {
    let anvil = Anvil::start();
    let game = BattleshipMatch::start(anvil.chain.clone());
    let before = anvil.ask("evm_snapshot", json!([]));
    let mut host = game.host(2, stakes()).unwrap();
    anvil.ask("evm_revert", json!([before]));
    let mut restarted = game.client(2).resume(host.invitation().clone()).unwrap();
    assert_eq!(restarted.step(|_| None).block_on().unwrap(), StepResult::Waiting);
    assert!(
        matches!(host.step(|_| None).block_on().unwrap(), StepResult::Sent(sent) if sent.action == Action::Offer)
    );
    assert_eq!(host.step(|_| None).block_on().unwrap(), StepResult::Waiting);
}

#[test]
fn a_node_that_cannot_serve_a_match_is_found_out_before_the_deposit() {
    let anvil = Anvil::start();
    let proxy = Proxy::before(&anvil);
    let game = BattleshipMatch::start(proxy.chain());
    for broken in ["eth_call", "eth_getLogs"] {
        proxy.set(
            move |method, _| {
                if method == broken { Verdict::Refuse("not served") } else { Verdict::Forward }
            },
        );
        let refusal = game.host(2, stakes()).err().unwrap();
        assert!(matches!(refusal, Error::Stake(StakeError::Unreadable(_))), "{refusal:#}");
    }
    assert_eq!(anvil.sent_by(development_wallet(2).address()), 0);
}

#[test]
fn each_kind_of_node_is_understood_when_a_contract_refuses() {
    let anvil = Anvil::start();
    let proxy = Proxy::before(&anvil);
    let call = |code: i32, message: &str, data: &str| {
        let error = json!({"code": code, "message": message, "data": data});
        proxy.once("eth_call", |_| Verdict::Fail(error));
        proxy.chain().call(Address::ZERO, Bytes::new(), None).block_on()
    };
    let refusal = Err(ChainError::Reverted(Bytes::from([0xdf, 0x2d, 0x9b, 0x42])));
    assert_eq!(call(3, "execution reverted", "0xdf2d9b42"), refusal);
    assert_eq!(call(-32015, "VM execution error.", "Reverted 0xdf2d9b42"), refusal);
    assert_eq!(
        call(-32015, "VM execution error.", "err: 0xdf2d9b42 (supplied gas 36000000)"),
        refusal
    );
    assert_eq!(
        call(-32015, "VM execution error.", "revert"),
        Err(ChainError::Reverted(Bytes::new()))
    );
    assert!(matches!(call(-32015, "VM execution error.", "OutOfGas"), Err(ChainError::Node(_))));
    assert!(matches!(call(-32000, "missing trie node", "0xdf2d9b42"), Err(ChainError::Node(_))));
}
