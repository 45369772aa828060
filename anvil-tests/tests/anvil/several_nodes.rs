//! Of several nodes, one that is dead, lags or lies costs nothing.

use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use alloy::primitives::{Address, U64, U256};
use fogbound::battleship::Choice;
use fogbound::chain::{Budget, Chain, Plan, Rpc, Transaction, Url, development_wallet};
use fogbound::{Action, StepResult, clock};
use futures_util::future::join;
use pollster::FutureExt;
use serde_json::{Value, json};
use testkit::ManualClock;

use crate::support::{
    self, Anvil, BOND, BattleshipMatch, CLOCK, Friends, Proxy, STAKE, Verdict, ask,
    decode_transaction, number,
};

fn nodes(urls: &[&Url]) -> Arc<dyn Chain> {
    let urls: Vec<Url> = urls.iter().map(|&url| url.clone()).collect();
    Rpc::connect_all(&urls, &[], clock::system()).block_on().unwrap()
}

/// A match whose seat 1 asks `urls`, and whose seat 0 asks the anvil.
fn watched_through(anvil: &Anvil, urls: &[&Url]) -> BattleshipMatch {
    let mut game = BattleshipMatch::start(anvil.chain.clone()).set_up();
    game.chain = nodes(urls);
    game.restart(1);
    game.record(1);
    game
}

/// Lets enough time pass for a node with new blocks to have had every event.
fn move_on(anvil: &Anvil) {
    anvil.wait(20);
    anvil.mine(1);
}

/// What a node answers that has the newest blocks, and hides all that has happened after `height`.
fn hiding(height: u64, method: &str, parameters: &Value) -> Verdict {
    let mut parameters = parameters.clone();
    match method {
        "eth_call" => parameters[1] = json!(U64::from(height)),
        "eth_getLogs" if number(&parameters[0]["fromBlock"]) > U256::from(height) => {
            return Verdict::Invent(json!([]));
        }
        "eth_getLogs" => parameters[0]["toBlock"] = json!(U64::from(height)),
        _ => return Verdict::Forward,
    }
    Verdict::Rewrite(parameters)
}

/// Makes a proxy claim that seat 0 has resigned, with the events and the state of a fork on which it has.
fn invent_an_ending(
    anvil: &Anvil,
    game: &mut BattleshipMatch,
    liar: &Proxy,
    proves: bool,
) -> Anvil {
    let fork = Anvil::with(&["--fork-url", anvil.url.as_str()]);
    let chain = std::mem::replace(&mut game.chain, fork.chain.clone());
    let mut loser = game.client(0).resume(game.drivers[0].invitation().clone()).unwrap();
    game.chain = chain;
    loser.resign();
    loser.step(|_| None).block_on().unwrap();
    fork.mine(20);
    move_on(anvil);
    let node = fork.chain.clone();
    liar.set(move |method, parameters| match method {
        "eth_call" => Verdict::Invent(ask(&node, method, json!([parameters[0], "latest"]))),
        "eth_getLogs" => Verdict::Invent(ask(&node, method, parameters.clone())),
        "eth_getBlockByNumber" if !proves => {
            let mut block = ask(&node, method, parameters.clone());
            block["timestamp"] = json!(U64::from(clock::system().now().as_secs()));
            Verdict::Invent(block)
        }
        _ => Verdict::Forward,
    });
    fork
}

/// Steps seat 1 until it sends something, which takes at most a step for each view.
#[track_caller]
fn next_action(game: &mut BattleshipMatch) -> Action {
    let sent = (0..4).find_map(|_| match game.try_step(1) {
        Ok(StepResult::Sent(sent)) => Some(sent.action),
        Ok(StepResult::Finished) => panic!("the seat has left a match that goes on"),
        _ => None,
    });
    sent.expect("the seat sends nothing")
}

#[test]
fn a_game_is_played_past_a_dead_a_hanging_a_frozen_and_a_foreign_node() {
    let friends = Friends::new();
    let Friends { alice, bob, anvil } = &friends;
    let dead = support::dead_relay().as_str().replace("ws:", "http:");
    let hanging = TcpListener::bind("127.0.0.1:0").unwrap();
    let foreign = Anvil::start();
    let frozen = Proxy::before(anvil);
    let height = anvil.head().number;
    // A node that has only just stopped would be waited for, for three of Sepolia's blocks.
    let mut newest = anvil.ask("eth_getBlockByNumber", json!([U64::from(height), false]));
    newest["timestamp"] = json!(number(&newest["timestamp"]) - U256::from(60));
    frozen.set(move |method, parameters| match method {
        "eth_getBlockByNumber" if parameters[0] == "latest" => Verdict::Invent(newest.clone()),
        _ => Verdict::as_of(height, method, parameters),
    });

    let bad = format!("--rpc-url {dead} --rpc-url http://{}", hanging.local_addr().unwrap());
    let good = format!("--rpc-url {}", anvil.url);
    let mut host = alice.start(&format!("host battleship --yes {bad} {good}"));
    let invitation = host.invitation();
    let bad = format!("--rpc-url {} --rpc-url {}", foreign.url, frozen.url);
    let guest = bob.start(&format!("join {invitation} --yes --bot {bad} {good}"));
    host.types("A1\nresign");
    let printed = host.succeed() + &guest.succeed();
    assert!(printed.contains("Opponent fired"), "{printed}");
    assert_eq!(friends.winnings(), -10);
    bob.refused(&format!("lobby --rpc-url {} {good}", foreign.url), "on different chains");
}

#[test]
fn a_node_that_hides_a_move_is_refuted_by_a_proof() {
    let anvil = Anvil::start();
    let liar = Proxy::before(&anvil);
    let mut game = watched_through(&anvil, &[&liar.url, &anvil.url]);
    let height = anvil.head().number;
    liar.set(move |method, parameters| hiding(height, method, parameters));
    game.fire(0, "A1");
    game.record(1);
    move_on(&anvil);
    assert_eq!(next_action(&mut game), Action::Move);
    // It could not finish while the liar was still believed.
    game.finish();
}

#[test]
fn a_node_that_invents_an_ending_is_refuted_by_a_proof_or_outvoted() {
    for proves in [true, false] {
        let anvil = Anvil::start();
        let [liar, third] = [(); 2].map(|()| Proxy::before(&anvil));
        let urls = [&liar.url, &anvil.url, &third.url];
        let mut game = watched_through(&anvil, &urls[..if proves { 2 } else { 3 }]);
        let _fork = invent_an_ending(&anvil, &mut game, &liar, proves);
        assert_eq!(game.step(1), StepResult::Waiting);
        game.fire(0, "A1");
        assert_eq!(next_action(&mut game), Action::Move);
        game.finish();
    }
}

#[test]
fn a_seat_moves_in_time_and_does_not_leave_while_nothing_shows_which_of_two_nodes_lies() {
    let anvil = Anvil::start();
    let liar = Proxy::before(&anvil);
    let mut game = watched_through(&anvil, &[&liar.url, &anvil.url]);
    let clock = ManualClock::at(anvil.head().timestamp);
    game.clock = clock.clone();
    game.restart(1);
    let _fork = invent_an_ending(&anvil, &mut game, &liar, false);
    for square in ["A1", "A2", "A3"] {
        game.fire(0, square);
        anvil.wait(CLOCK / 2 + 1);
        clock.advance(Duration::from_secs((CLOCK / 2).into()));
        assert_eq!(next_action(&mut game), Action::Move);
    }
    assert!((0..4).all(|_| game.step(1) == StepResult::Waiting));
}

#[test]
fn a_transaction_that_one_node_swallows_or_refuses_goes_through_another() {
    let lies: [fn(&str, &Value) -> Verdict; 3] = [
        |method, parameters| match method {
            "eth_sendRawTransaction" => {
                Verdict::Invent(json!(decode_transaction(parameters).hash()))
            }
            _ => Verdict::Forward,
        },
        |method, _| match method {
            "eth_estimateGas" => Verdict::Fail(json!({"code": 3, "message": "execution reverted"})),
            _ => Verdict::Forward,
        },
        |method, _| match method {
            "eth_getTransactionCount" => Verdict::Invent(json!("0x1000")),
            "eth_getTransactionReceipt" => Verdict::Invent(json!({
                "blockNumber": "0x1", "status": "0x1", "gasUsed": "0x1", "effectiveGasPrice": "0x1"
            })),
            _ => Verdict::Forward,
        },
    ];
    for lie in lies {
        let anvil = Anvil::start();
        let liar = Proxy::before(&anvil);
        let mut game = watched_through(&anvil, &[&liar.url, &anvil.url]);
        liar.set(lie);
        game.fire(0, "A1");
        (0..2).for_each(|_| drop(game.try_step(1)));
        assert_eq!(game.round(0).number, 4);
    }
}

#[test]
fn two_transactions_take_turns_although_the_preferred_node_changes_between_them() {
    let anvil = Anvil::start();
    let slow = Proxy::before(&anvil);
    let chain = nodes(&[&slow.url, &anvil.url]);
    slow.set(|method, _| match method {
        "eth_call" => Verdict::Refuse("not now"),
        // The nonce has been read by now.
        "eth_estimateGas" => {
            thread::sleep(Duration::from_millis(500));
            Verdict::Forward
        }
        _ => Verdict::Forward,
    });
    let (wallet, receiver) = (development_wallet(0), Address::repeat_byte(7));
    let pay = async |wei: u8| {
        let transfer =
            Transaction { to: Some(receiver), value: U256::from(wei), ..Transaction::default() };
        chain.send(&wallet, transfer).await
    };
    let through_the_other_node = async {
        chain.call(receiver, Default::default(), None).await.unwrap();
        pay(2).await
    };
    let (first, second) = join(pay(1), through_the_other_node).block_on();
    assert!(first.unwrap().success && second.unwrap().success);
    assert_eq!(anvil.chain.balance(receiver).block_on(), Ok(U256::from(3)));
}

#[test]
fn a_dispute_that_one_node_hides_is_proved_and_closed() {
    let anvil = Anvil::start();
    let liar = Proxy::before(&anvil);
    let at = support::HighCard::deploy(&anvil);
    let relay = support::relay();
    let channel = fogbound::ChannelTerms { patience: CLOCK, relays: vec![relay.url()] };
    let terms = fogbound::Stakes {
        channel: Some(channel),
        guests: support::guests(3),
        ..support::stakes()
    };
    let client = |chain, seat| support::HighCard::client_on(chain, &at, seat).unwrap();
    let host = client(nodes(&[&liar.url, &anvil.url]), 0).host(terms, 3, vec![0; 4].into());
    let mut host = host.block_on().unwrap();
    let join = |seat| client(anvil.chain.clone(), seat).join(host.invitation().clone()).block_on();
    let guests = [1, 2].map(join);
    host.refresh().block_on().unwrap();

    let height = anvil.head().number;
    let node = anvil.chain.clone();
    liar.set(move |method, parameters| hiding(height, method, parameters));
    for mut guest in guests.map(Result::unwrap) {
        guest.resign();
        guest.step(|_| None).block_on().unwrap();
        host.refresh().block_on().unwrap();
    }
    move_on(&anvil);
    host.refresh().block_on().unwrap();
    // From here on nobody proves anything, so the proof of the dispute's slots is what has refuted the liar.
    liar.set(move |method, parameters| match method {
        "eth_getBlockByNumber" if parameters[0] != "latest" && parameters[0] != "pending" => {
            let mut block = ask(&node, method, parameters.clone());
            block["stateRoot"] = json!(format!("0x{:064x}", 1));
            Verdict::Invent(block)
        }
        _ => hiding(height, method, parameters),
    });
    anvil.wait(CLOCK);
    let steps = [(); 2].map(|()| host.step(|_| None).block_on().unwrap());
    assert!(matches!(steps, [StepResult::Sent(_), StepResult::Finished]), "{steps:?}");
    assert_eq!(host.record().paid(host.address()), U256::from(3 * STAKE + BOND));
}

/// A fork of the match on which seat 0 has fired at `square`, and most of seat 1's time is gone.
fn fork_with_a_shot(anvil: &Anvil, game: &mut BattleshipMatch, square: &str) -> Anvil {
    let fork = Anvil::with(&["--fork-url", anvil.url.as_str()]);
    let chain = std::mem::replace(&mut game.chain, fork.chain.clone());
    let journal = std::fs::read(game.journal_path(0)).unwrap();
    let mut cheater = game.client(0).resume(game.drivers[0].invitation().clone()).unwrap();
    cheater.step(|_| Some(Choice::Fire(square.parse().unwrap()))).block_on().unwrap();
    drop(cheater);
    std::fs::write(game.journal_path(0), journal).unwrap();
    game.chain = chain;
    fork.wait(CLOCK - 60);
    fork.mine(1);
    fork
}

#[test]
fn a_node_that_invents_shots_gets_no_answer_among_three_and_one_among_two() {
    for (count, most_answers) in [(3, 0), (2, 1)] {
        let anvil = Anvil::start();
        let [liar, third] = [(); 2].map(|()| Proxy::before(&anvil));
        let mut game = watched_through(&anvil, &[&liar.url, &anvil.url, &third.url][..count]);
        let answers = Arc::new(Mutex::new(Vec::new()));
        for square in ["C3", "E5", "G7"] {
            let fork = fork_with_a_shot(&anvil, &mut game, square);
            let node = fork.chain.clone();
            let seen = answers.clone();
            liar.set(move |method, parameters| {
                if method == "eth_estimateGas" {
                    seen.lock().unwrap().push(square);
                    return Verdict::Refuse("that will do");
                }
                let parameters = if parameters.is_null() { json!([]) } else { parameters.clone() };
                node.request(method, parameters)
                    .block_on()
                    .map_or(Verdict::Refuse("no"), Verdict::Invent)
            });
            for _ in 0..3 {
                _ = game.try_step(1);
                move_on(&anvil);
            }
        }
        let mut answers = answers.lock().unwrap().clone();
        answers.dedup();
        assert_eq!(answers.len(), most_answers, "{answers:?} among {count}");
    }
}

#[test]
fn a_slow_node_is_heard_beside_one_that_is_frozen_endless_or_absurd() {
    let edits: [fn(&mut Value); 3] = [
        |_| {},
        |head| head["number"] = json!(U64::from(1u64 << 39)),
        |head| head["timestamp"] = json!(U64::MAX),
    ];
    thread::scope(|scope| {
        for edit in edits {
            scope.spawn(move || {
                let anvil = Anvil::start();
                let [bad, slow] = [(); 2].map(|()| Proxy::before(&anvil));
                let mut game = watched_through(&anvil, &[&bad.url, &slow.url]);
                let mut head = anvil.ask("eth_getBlockByNumber", json!(["latest", false]));
                head["timestamp"] = json!(number(&head["timestamp"]) - U256::from(60));
                edit(&mut head);
                bad.set(move |method, parameters| match method {
                    "eth_getBlockByNumber"
                        if parameters[0] == "latest" || parameters[0] == "pending" =>
                    {
                        Verdict::Invent(head.clone())
                    }
                    "eth_call" => Verdict::Invent(json!(format!("0x{:064x}", 7))),
                    "eth_getLogs" => Verdict::Invent(json!([])),
                    _ => Verdict::Forward,
                });
                game.fire(0, "A1");
                slow.once("eth_getBlockByNumber", |_| Verdict::Refuse("not now"));
                _ = game.drivers[1].refresh().block_on();
                slow.set(|_, _| {
                    thread::sleep(Duration::from_millis(550));
                    Verdict::Forward
                });
                assert_eq!(game.record(1).played.len(), 3);
            });
        }
    });
}

#[test]
fn a_guard_waits_for_the_node_that_is_on_its_matchs_chain() {
    let friends = Friends::new();
    friends.start_match();
    let foreign = Anvil::start();
    let right = Proxy::before(&friends.anvil);
    right.set(|_, _| Verdict::BadGateway);
    let nodes = format!("--rpc-url {} --rpc-url {}", foreign.url, right.url);
    let mut guard = friends.alice.start(&format!("guard --until-done {nodes}"));
    guard.expect("Trying again");
    right.set(|_, _| Verdict::Forward);
    guard.expect("you owe a move");
}

#[test]
fn a_fee_that_one_node_overstates_is_corrected_before_the_next_transaction() {
    let anvil = Anvil::with(&["--base-fee", "1000000"]);
    let liar = Proxy::before(&anvil);
    let node = anvil.chain.clone();
    liar.set(move |method, parameters| {
        let field = match method {
            "eth_getBlockByNumber" => "baseFeePerGas",
            "eth_getTransactionReceipt" => "effectiveGasPrice",
            _ => return Verdict::Forward,
        };
        let mut answer = ask(&node, method, parameters.clone());
        if !answer.is_null() {
            answer[field] = json!(U64::from(10_000_000_000u64));
        }
        Verdict::Invent(answer)
    });
    let chain = nodes(&[&liar.url, &anvil.url]);
    let budget = Arc::new(Budget::new(Plan { limit: U256::from(STAKE / 100), gas: 100_000 }));
    let wallet = development_wallet(0);
    let send = || {
        let to = Some(Address::repeat_byte(7));
        let transaction =
            Transaction { to, budget: Some(budget.clone()), ..Transaction::default() };
        chain.send(&wallet, transaction).block_on().unwrap().fee
    };
    let claimed = send();
    let paid = anvil.fees(wallet.address());
    assert!(claimed > paid * U256::from(1000), "{claimed} against {paid}");
    send();
    assert_eq!(budget.sheet().charges[&0].wei, paid);
}

#[test]
fn a_node_that_hid_the_ending_is_asked_again_although_no_block_comes() {
    let anvil = Anvil::start();
    let [liar, honest] = [(); 2].map(|()| Proxy::before(&anvil));
    // A proof from either node would refute the lie.
    let without_proofs = |method: &str, _: &Value| match method {
        "eth_getProof" => Verdict::Refuse("no proofs here"),
        _ => Verdict::Forward,
    };
    honest.set(without_proofs);
    let mut game = watched_through(&anvil, &[&liar.url, &honest.url]);
    let height = anvil.head().number;
    liar.set(move |method, parameters| hiding(height, method, parameters));
    game.drivers[0].resign();
    game.step(0);
    game.record(1);

    liar.set(without_proofs);
    anvil.wait(20);
    // A follower reads confirmed blocks again only after its events have failed to add up a few times.
    let steps = [(); 8].map(|()| game.step(1));
    assert_eq!(steps[7], StepResult::Finished, "{steps:?}");
}
