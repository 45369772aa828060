//! `kill -9`, at moments that a proxy picks by the request that the process is waiting on.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use alloy::consensus::Transaction as _;
use alloy::primitives::Bytes;
use alloy::sol_types::SolCall;
use fogbound::arena::IArena::moveCall;
use serde_json::{Value, json};

use crate::support::{
    Anvil, Friends, Person, Process, Proxy, SEPOLIA, Verdict, ask, decode_transaction,
    shown_winnings, wait_until,
};

const SEND: &str = "eth_sendRawTransaction";

/// For each round, every move that was ever sent for it.
type Moves = Arc<Mutex<HashMap<Bytes, HashSet<Bytes>>>>;

fn note_move(moves: &Moves, method: &str, parameters: &Value) {
    let calldata: Bytes = match method {
        "eth_estimateGas" => serde_json::from_value(parameters[0]["input"].clone()).unwrap(),
        SEND => decode_transaction(parameters).input().clone(),
        _ => return,
    };
    if let Ok(moveCall { round, data, .. }) = moveCall::abi_decode(&calldata) {
        moves.lock().unwrap().entry(round).or_default().insert(data);
    }
}

#[derive(Clone, Copy, Debug)]
enum Stage {
    /// The process has asked for the state that will show it that a move is owed.
    BeforeTheJournalWrite,
    AfterTheJournalWrite,
    BeforeTheSend,
    AfterTheSend,
    BeforeTheReceipt,
    AfterTheReceipt,
}

/// Runs a command, and kills it while it waits on the request of this stage.
fn kill_at(
    stage: Stage,
    person: &Person,
    command: &str,
    anvil: &Anvil,
    proxy: &Proxy,
    moves: &Moves,
) {
    kill_after(stage, person, command, (anvil, proxy, moves), |_| ());
}

/// Does what [`kill_at`] does, and first runs `meanwhile` with the process.
fn kill_after(
    stage: Stage,
    person: &Person,
    command: &str,
    (anvil, proxy, moves): (&Anvil, &Proxy, &Moves),
    meanwhile: impl FnOnce(&mut Process),
) {
    let (reached, stopped) = mpsc::channel();
    let (killed, dead) = mpsc::channel::<()>();
    let node = anvil.chain.clone();
    let moves = moves.clone();
    let mut mined = false;
    let mut has_sent = false;
    proxy.set(move |method, parameters| {
        note_move(&moves, method, parameters);
        let had_receipt = mined;
        // Before it sends, a process looks for the receipts that an earlier one missed.
        has_sent |= method == SEND;
        if has_sent && method == "eth_getTransactionReceipt" {
            mined = !ask(&node, method, parameters.clone()).is_null();
            // A block could come before the node is asked again, and the process would get a receipt unnoticed.
            if !mined && !had_receipt {
                return Verdict::Invent(Value::Null);
            }
        }
        let now = match stage {
            Stage::BeforeTheJournalWrite => method == "eth_call",
            Stage::AfterTheJournalWrite => method == "eth_estimateGas",
            Stage::BeforeTheSend | Stage::AfterTheSend => method == SEND,
            Stage::BeforeTheReceipt => mined,
            Stage::AfterTheReceipt => had_receipt,
        };
        if now && reached.send(()).is_ok() {
            _ = dead.recv();
        }
        if now && matches!(stage, Stage::BeforeTheSend) {
            Verdict::Refuse("gone")
        } else {
            Verdict::Forward
        }
    });
    let mut process = person.start(&format!("{command} --rpc-url {}", proxy.url));
    meanwhile(&mut process);
    let stopped_there = stopped.recv_timeout(Duration::from_secs(60)).is_ok();
    drop((stopped, process, killed));
    assert!(stopped_there, "{command} did not reach {stage:?}");
}

fn assert_one_move_each(moves: &Moves, rounds: usize) {
    let moves = moves.lock().unwrap();
    assert!(moves.values().all(|sent| sent.len() == 1), "{moves:#?}");
    assert!(moves.len() >= rounds, "only {} rounds had a move", moves.len());
}

#[test]
fn a_game_finishes_after_a_kill_at_every_stage() {
    use Stage::*;
    let friends = Friends::before_deploying(Anvil::testnet());
    let Friends { alice, bob, anvil } = &friends;
    let moves = Moves::default();
    let proxy = Proxy::before(anvil);
    for stage in [BeforeTheSend, AfterTheSend, AfterTheReceipt] {
        kill_at(stage, alice, "deploy battleship", anvil, &proxy, &moves);
    }
    alice.ok("deploy battleship");
    assert_eq!(anvil.ask("eth_getTransactionCount", json!([alice.address(), "latest"])), "0x4");

    // A host who is killed at its deposit starts no second match of that offer, whether it was sent or not.
    let host = "host battleship --yes --clock 1h";
    let join = |invitation: &str| format!("join {invitation} --yes --bot");
    let mut guest = None;
    kill_after(BeforeTheSend, alice, host, (anvil, &proxy, &moves), |host| {
        let join = join(&host.invitation());
        let guests_proxy = Proxy::before(anvil);
        kill_at(BeforeTheSend, bob, &join, anvil, &guests_proxy, &moves);
        guest = Some(bob.start(&join));
    });
    let guest = guest.unwrap();
    guest.interrupt();
    assert!(guest.succeed().contains("You called off match"));
    let mut invitation = String::new();
    kill_after(BeforeTheReceipt, alice, host, (anvil, &proxy, &moves), |host| {
        invitation = host.invitation();
        let guests_proxy = Proxy::before(anvil);
        kill_at(BeforeTheReceipt, bob, &join(&invitation), anvil, &guests_proxy, &moves);
    });
    let join = join(&invitation);
    let opponent = bob.start(&join);

    // The first pass covers the fleet, and the second covers turns.
    let stages = [
        BeforeTheJournalWrite,
        AfterTheJournalWrite,
        BeforeTheSend,
        AfterTheSend,
        BeforeTheReceipt,
        AfterTheReceipt,
    ];
    for (at, stage) in stages.repeat(2).into_iter().enumerate() {
        kill_at(stage, alice, "resume --bot", anvil, &proxy, &moves);
        // In the first pass, a move that was sent is mined before the restart. Later it may be pending.
        if at < stages.len() {
            ask(&proxy.chain(), "evm_mine", json!([]));
        }
    }
    let won = shown_winnings(&alice.ok("resume --bot"));
    assert!(!opponent.succeed().contains("ran out of time"));
    assert_eq!(friends.winnings(), won);
    assert_one_move_each(&moves, 5);
    assert!(anvil.balance(fogbound::Deployment::canonical_arena()).is_zero());
}

#[test]
fn a_creation_that_is_mined_while_its_repeat_is_priced_is_not_sent_again() {
    let friends = Friends::before_deploying(Anvil::posing_as_live());
    let Friends { alice, anvil, .. } = &friends;
    anvil.ask("evm_setAutomine", json!([false]));
    let proxy = Proxy::before(anvil);
    kill_at(Stage::AfterTheSend, alice, "deploy battleship", anvil, &proxy, &Moves::default());
    wait_until("the first creation", || anvil.ask("txpool_status", json!([]))["pending"] == "0x1");

    // This node answers from its newest state, and mines just as it is asked for the nonce.
    let node = anvil.chain.clone();
    proxy.set(move |method, parameters| {
        if method == "eth_getTransactionCount" {
            ask(&node, "evm_mine", json!([]));
            ask(&node, "evm_setAutomine", json!([true]));
        }
        match method {
            "eth_getTransactionCount" | "eth_estimateGas" => {
                Verdict::Rewrite(json!([parameters[0], "latest"]))
            }
            _ => Verdict::Forward,
        }
    });
    alice.ok(&format!("deploy battleship --rpc-url {}", proxy.url));
    assert_eq!(anvil.sent_by(alice.address()), 4);
}

#[test]
fn two_processes_on_one_journal_send_the_same_moves() {
    let friends = Friends::new();
    friends.start_match();
    let proxy = Proxy::before(&friends.anvil);
    let moves = Moves::default();
    let noted = moves.clone();
    proxy.set(move |method, parameters| {
        note_move(&noted, method, parameters);
        Verdict::Forward
    });
    let twins =
        [(); 2].map(|()| friends.alice.start(&format!("resume --bot --rpc-url {}", proxy.url)));
    let won = -shown_winnings(&friends.bob.ok("resume --bot"));
    for twin in twins {
        assert_eq!(shown_winnings(&twin.succeed()), won);
    }
    assert_eq!(friends.winnings(), won);
    assert_one_move_each(&moves, 18);
}

#[test]
fn an_interrupt_during_the_hosts_deposit_says_what_is_at_risk() {
    let Friends { anvil, alice, bob } =
        Friends::on(Anvil::with(&["--chain-id", SEPOLIA, "--base-fee", "1000"]));
    anvil.ask("evm_setAutomine", json!([false]));
    let mut host = alice.start("host battleship --yes");
    let _guest = bob.start(&format!("join {} --yes", host.invitation()));
    wait_until("the guest's deposit", || anvil.sent_by(bob.address()) == 1);
    anvil.mine(1);
    host.expect("Sending the deposit");
    host.interrupt();
    anvil.ask("evm_setIntervalMining", json!([1]));
    assert!(host.succeed().contains("or you lose 0.011 ETH"));
}
