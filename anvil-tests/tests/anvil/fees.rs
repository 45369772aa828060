//! What a transaction bids, whatever strangers and nodes do, and when it is not sent at all.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use alloy::consensus::{Transaction as _, TxEnvelope};
use alloy::primitives::utils::parse_ether;
use alloy::primitives::{Address, U64, U256, address};
use fogbound::chain::{Budget, Chain, ChainError, Plan, Rpc, Transaction, development_wallet};
use pollster::FutureExt;
use serde_json::{Value, json};

use crate::support::{
    Anvil, FACTORY, Friends, Proxy, SEPOLIA, Verdict, ask, connect, decode_transaction, number,
    shown_limit,
};

const SEND: &str = "eth_sendRawTransaction";
const GWEI: u64 = 1_000_000_000;
const LEAST_TIP: u128 = 1_000_000;
const CONTRACT: Address = Address::repeat_byte(7);
const ORACLE: Address = address!("0x420000000000000000000000000000000000000F");

fn call(budget: Option<&Arc<Budget>>) -> Transaction {
    Transaction { to: Some(CONTRACT), budget: budget.cloned(), ..Transaction::default() }
}

fn budget(ether: &str) -> Arc<Budget> {
    Arc::new(Budget::new(Plan { limit: parse_ether(ether).unwrap(), gas: 2_100_000 }))
}

fn impatient(proxy: &Proxy) -> Rpc {
    connect(&proxy.url).with_receipt_timeout(Duration::ZERO)
}

/// Has the proxy judge each transaction by its tip, and gives the tips that it has seen.
fn watch_tips(
    proxy: &Proxy,
    judge: impl Fn(u128, &TxEnvelope) -> Verdict + Send + 'static,
) -> Arc<Mutex<Vec<u128>>> {
    let tips = Arc::new(Mutex::new(Vec::new()));
    let noted = tips.clone();
    proxy.set(move |method, parameters| {
        if method != SEND {
            return Verdict::Forward;
        }
        let sent = decode_transaction(parameters);
        noted.lock().unwrap().push(sent.priority_fee_or_price());
        judge(sent.priority_fee_or_price(), &sent)
    });
    tips
}

#[test]
fn a_strangers_tip_and_an_odd_fee_history_change_nothing() {
    let friends =
        Friends::before_deploying(Anvil::with(&["--chain-id", SEPOLIA, "--base-fee", "1000"]));
    let Friends { bob, anvil, .. } = friends;
    let stranger = development_wallet(5).address();
    let tip = U64::from(170 * GWEI);
    anvil.mine(9);
    let generous =
        json!({"from": stranger, "to": stranger, "maxFeePerGas": tip, "maxPriorityFeePerGas": tip});
    anvil.ask("eth_sendTransaction", json!([generous]));
    let proxy = Proxy::before(&anvil);
    proxy.set(move |method, _| match method {
        "eth_feeHistory" => Verdict::Invent(json!({"reward": [["-0x1"]], "baseFeePerGas": []})),
        "eth_gasPrice" | "eth_maxPriorityFeePerGas" => Verdict::Invent(json!(tip)),
        _ => Verdict::Forward,
    });
    let bob = bob.on(&proxy.url);
    let shown = bob.ok("deploy battleship");
    let paid = anvil.fees(bob.address());
    assert!(
        paid <= shown_limit(&shown) && paid < parse_ether("0.00001").unwrap(),
        "{paid}: {shown}"
    );
    bob.start("host battleship --yes").expect("Stake    0.01 ETH");
}

#[test]
fn a_tip_rises_to_the_least_that_each_kind_of_node_takes() {
    let anvil = Anvil::start();
    let proxy = Proxy::before(&anvil);
    let wallet = development_wallet(0);
    for refusal in [
        "transaction gas price below minimum: gas tip cap 1000000, minimum needed 7000000",
        "transaction underpriced",
        "FeeTooLow",
        "replacement transaction underpriced",
        "ReplacementNotAllowed",
        "INTERNAL_ERROR: could not replace existing tx",
    ] {
        let tips = watch_tips(&proxy, move |tip, _| {
            if tip < 7 * LEAST_TIP { Verdict::Refuse(refusal) } else { Verdict::Forward }
        });
        assert!(proxy.chain().send(&wallet, call(None)).block_on().unwrap().success);
        assert_eq!(*tips.lock().unwrap(), [1, 2, 4, 8].map(|times| times * LEAST_TIP), "{refusal}");
    }
    let chain = proxy.chain();
    let tips = watch_tips(&proxy, |_, _| Verdict::Refuse("the pool is closed"));
    for _ in 0..3 {
        chain.send(&wallet, call(None)).block_on().unwrap_err();
        anvil.mine(1);
    }
    assert_eq!(*tips.lock().unwrap(), [LEAST_TIP; 3]);

    let budget = budget("0.01");
    watch_tips(&proxy, |_, _| Verdict::Refuse("FeeTooLow"));
    let refusal = proxy.chain().send(&wallet, call(Some(&budget))).block_on();
    assert!(matches!(refusal, Err(ChainError::OverBudget(_))), "{refusal:?}");
    assert!(budget.sheet().spent().is_zero());
}

#[test]
fn a_tip_rises_only_when_blocks_leave_it_out_and_never_past_its_share() {
    let anvil = Anvil::with(&["--base-fee", "1000"]);
    let proxy = Proxy::before(&anvil);
    let wallet = development_wallet(0);
    let chain = impatient(&proxy);
    let budget = budget("0.001");
    let tips = watch_tips(&proxy, |_, sent| Verdict::Invent(json!(sent.tx_hash())));
    for blocks in [0, 0, 1, 1, 1, 1, 1, 1, 1, 1] {
        let outcome = chain.send(&wallet, call(Some(&budget))).block_on();
        assert!(matches!(outcome, Err(ChainError::Unsettled(_))), "{outcome:?}");
        anvil.mine(blocks);
    }
    let tips = tips.lock().unwrap().clone();
    assert_eq!(tips[..5], [1, 1, 1, 4, 16].map(|times| times * LEAST_TIP));
    assert!(tips[8] == tips[9] && tips[9] > 1000 * LEAST_TIP, "{tips:?}");

    // It is a hundredth of the work, so it gets four hundredths of the budget at most.
    proxy.set(|_, _| Verdict::Forward);
    let chain = chain.with_receipt_timeout(Duration::from_secs(30));
    let fee = chain.send(&wallet, call(Some(&budget))).block_on().unwrap().fee;
    assert!(fee <= parse_ether("0.00004").unwrap() && fee == budget.sheet().spent());
    let tips = watch_tips(&proxy, |_, _| Verdict::Forward);
    chain.send(&wallet, call(Some(&budget))).block_on().unwrap();
    assert_eq!(*tips.lock().unwrap(), [LEAST_TIP]);
}

#[test]
fn no_gas_limit_is_below_the_nodes_estimate() {
    let anvil = Anvil::start();
    let proxy = Proxy::before(&anvil);
    let wallet = development_wallet(0);
    let cap = 1 << 24;
    for (estimate, limit) in
        [(80_000, 90_000), (cap - 1, cap), (20_000_000, 22_500_000), (29_000_000, 30_000_000)]
    {
        let (sender, limits) = std::sync::mpsc::channel();
        proxy.set(move |method, parameters| match method {
            "eth_estimateGas" => Verdict::Invent(json!(U64::from(estimate))),
            SEND => {
                sender.send(decode_transaction(parameters).gas_limit()).unwrap();
                Verdict::Refuse("seen")
            }
            _ => Verdict::Forward,
        });
        proxy.chain().send(&wallet, call(None)).block_on().unwrap_err();
        assert_eq!(limits.try_recv(), Ok(limit));
    }
}

#[test]
fn a_transaction_that_was_mined_and_failed_is_repeated_only_after_a_change() {
    const REVERTS: &str = "0x5f5ffd";
    let anvil = Anvil::start();
    let proxy = Proxy::before(&anvil);
    let wallet = development_wallet(0);
    let trusting = |estimate: u64, hides_receipts: bool| {
        move |method: &str, _: &Value| match method {
            "eth_estimateGas" => Verdict::Invent(json!(U64::from(estimate))),
            "eth_getTransactionReceipt" if hides_receipts => Verdict::Invent(Value::Null),
            _ => Verdict::Forward,
        }
    };
    anvil.ask("anvil_setCode", json!([CONTRACT, REVERTS]));
    let chain = impatient(&proxy);
    let is_refused =
        || matches!(chain.send(&wallet, call(None)).block_on(), Err(ChainError::Failed(_)));

    // The node keeps saying that it will work, and at first hides that it did not.
    proxy.set(trusting(30_000, true));
    assert!(matches!(chain.send(&wallet, call(None)).block_on(), Err(ChainError::Unsettled(_))));
    anvil.mine(1);
    proxy.set(trusting(30_000, false));
    assert!(is_refused() && is_refused());
    assert_eq!(anvil.sent_by(wallet.address()), 1);

    // A new estimate is a change, but no change buys more than three failures.
    for estimate in 30_001..30_006 {
        proxy.set(trusting(estimate, false));
        _ = chain.send(&wallet, call(None)).block_on();
        anvil.mine(1);
    }
    assert_eq!(anvil.sent_by(wallet.address()), 3);
}

#[test]
fn a_transaction_that_met_another_state_is_sent_again_once_that_is_gone() {
    let anvil = Anvil::start();
    let proxy = Proxy::before(&anvil);
    let wallet = development_wallet(0);
    // It reverts in block 1 alone.
    anvil.ask("anvil_setCode", json!([CONTRACT, "0x43600114600857005b5f5ffd"]));
    let chain = proxy.chain();
    let estimate = anvil.ask("eth_estimateGas", json!([{"to": CONTRACT}, "0x0"]));
    proxy.once("eth_estimateGas", move |_| Verdict::Invent(estimate));
    assert!(!chain.send(&wallet, call(None)).block_on().unwrap().success);
    anvil.mine(2);
    assert!(chain.send(&wallet, call(None)).block_on().unwrap().success);
}

#[test]
fn a_creation_that_fails_is_paid_for_once() {
    let Friends { bob, anvil, .. } = Friends::before_deploying(Anvil::testnet());
    anvil.ask("anvil_setCode", json!([FACTORY, "0xfe"]));
    let proxy = Proxy::before(&anvil);
    proxy.set(|method, _| match method {
        "eth_estimateGas" => Verdict::Invent(json!(U64::from(1_000_000))),
        _ => Verdict::Forward,
    });
    let bob = bob.on(&proxy.url);
    bob.refused("deploy battleship", "was mined and failed");
    assert_eq!(anvil.sent_by(bob.address()), 1);
}

#[test]
fn a_deployment_takes_contracts_that_somebody_else_creates_meanwhile() {
    // The first estimate is for the price that is shown, and the fifth for the first transaction. That
    // one is of a block from before the other's creation, so it is sent, and fails.
    for (overtaken_at, sent) in [(1, 0), (5, 1)] {
        let Friends { alice, bob, anvil } = Friends::before_deploying(Anvil::testnet());
        let proxy = Proxy::before(&anvil);
        let mut estimates = 0;
        proxy.set(move |method, _| {
            estimates += usize::from(method == "eth_estimateGas");
            if method == "eth_estimateGas" && estimates == overtaken_at {
                alice.ok("deploy battleship");
            }
            Verdict::Forward
        });
        let bob = bob.on(&proxy.url);
        assert!(bob.ok("deploy battleship").contains("Wrote"));
        assert_eq!(anvil.sent_by(bob.address()), sent);
    }
}

#[test]
fn a_deployment_that_is_dear_needs_a_limit_and_keeps_to_it() {
    let Friends { bob, anvil, .. } =
        Friends::before_deploying(Anvil::with(&["--chain-id", SEPOLIA]));
    anvil.set_base_fee(170 * GWEI);
    bob.refused("deploy battleship", "pass --max-gas");
    bob.refused("deploy battleship --max-gas 0.5ether", "pass --max-gas");
    assert_eq!(anvil.sent_by(bob.address()), 0);

    // The price leaps once the first contract is there.
    anvil.set_base_fee(GWEI);
    let proxy = Proxy::before(&anvil);
    let node = anvil.chain.clone();
    proxy.once("eth_getTransactionReceipt", move |_| {
        ask(&node, "evm_mine", json!([]));
        ask(&node, "anvil_setNextBlockBaseFeePerGas", json!([U64::from(170 * GWEI)]));
        ask(&node, "evm_mine", json!([]));
        Verdict::Forward
    });
    let bob = bob.on(&proxy.url);
    let shown = bob.refused("deploy battleship", "more than the budget allows");
    assert!(anvil.sent_by(bob.address()) == 1 && anvil.fees(bob.address()) <= shown_limit(&shown));
    assert!(bob.ok("deploy battleship --max-gas 1ether").contains("3 missing contracts"));
}

#[test]
fn a_rollups_fees_are_shown_reserved_and_booked() {
    let Friends { bob, anvil, .. } =
        Friends::on(Anvil::with(&["--chain-id", "84532", "--base-fee", "1000"]));
    // The oracle asks its argument times 2^20: so much for a byte, and for a unit of gas.
    anvil.ask("anvil_setCode", json!([ORACLE, "0x60043560141b5f5260205ff3"]));
    let proxy = Proxy::before(&anvil);
    let wallet = development_wallet(7);
    let node = anvil.chain.clone();
    let cost = proxy.chain().cost(50_000, 920).block_on().unwrap();
    assert_eq!(cost.rollup_fees, U256::from(51_000u64 << 20));

    let data_fee = U256::from(123_456_789);
    proxy.set(move |method, parameters| match method {
        "eth_getTransactionReceipt" => {
            let mut receipt = ask(&node, method, parameters.clone());
            if let Some(fields) = receipt.as_object_mut() {
                fields.insert("l1Fee".into(), json!(data_fee));
            }
            Verdict::Invent(receipt)
        }
        _ => Verdict::Forward,
    });
    let ample = budget("1");
    let receipt = proxy.chain().send(&wallet, call(Some(&ample))).block_on().unwrap();
    let sent = anvil.ask("eth_getTransactionReceipt", json!([receipt.hash]));
    let for_gas = number(&sent["gasUsed"]) * number(&sent["effectiveGasPrice"]);
    assert_eq!(ample.sheet().spent(), for_gas + data_fee + U256::from(21_000u64 << 20));

    // With fees of 2^40 for each, gas alone would fit these budgets many times over.
    anvil.ask("anvil_setCode", json!([ORACLE, "0x60043560281b5f5260205ff3"]));
    let refusal = proxy.chain().send(&wallet, call(Some(&budget("0.01")))).block_on();
    assert!(matches!(refusal, Err(ChainError::OverBudget(_))), "{refusal:?}");
    bob.refused("host battleship --yes", "gas is too dear");
}
