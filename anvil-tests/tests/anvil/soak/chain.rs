//! The true chain: an anvil whose blocks follow the simulated time.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use alloy::primitives::{Address, U64, U256, address};
use alloy::sol_types::SolCall;
use fogbound::chain::Url;
use serde_json::{Value, json};

use super::http::{Answer, Wire};
use super::log::Log;
use super::setting::Pace;
use crate::support::number;

const GWEI: u64 = 1_000_000_000;
/// The contract of EIP-2935. While it is there, each block takes anvil longer than the one before.
const BLOCK_HASHES: Address = address!("0x0000F90827F1C53a10cb7A02335B175320002935");
/// The requests whose answers stay the same until another kind of request is made.
const READS: [&str; 3] = ["eth_get", "eth_call", "eth_chainId"];

pub type SharedChain = Arc<Mutex<TrueChain>>;

pub struct TrueChain {
    wire: Wire,
    log: Arc<Log>,
    pace: Pace,
    /// The answers since the chain last changed. Most requests are the same poll by several clients.
    answers: HashMap<String, Answer>,
    /// The time of the newest block, in milliseconds.
    mined_until: u64,
    reorg: Option<Reorg>,
    spike_until: u64,
    /// Transactions, each with the time at which it reaches the pool.
    delayed: Vec<(u64, Value)>,
    /// The hash of each transaction that has reached the pool.
    hashes: BTreeSet<String>,
}

/// Blocks that are going to be replaced.
struct Reorg {
    snapshot: Value,
    mined_until: u64,
    due_at: u64,
}

impl TrueChain {
    pub fn at(anvil: &Url, pace: Pace, log: Arc<Log>) -> Self {
        let mut chain = Self {
            wire: Wire::to(anvil),
            mined_until: log.now() * 1000,
            log,
            pace,
            answers: HashMap::new(),
            reorg: None,
            spike_until: 0,
            delayed: Vec::new(),
            hashes: BTreeSet::new(),
        };
        chain.must("evm_setAutomine", json!([pace.block_time.is_none()]));
        chain.must("anvil_setCode", json!([BLOCK_HASHES, "0x"]));
        chain.set_base_fee();
        chain.mine(chain.log.now());
        chain.catch_up();
        chain
    }

    pub fn ask(&mut self, method: &str, parameters: &Value) -> Answer {
        if READS.iter().any(|read| method.starts_with(read)) {
            let known = self.answers.entry(format!("{method}{parameters}"));
            return known.or_insert_with(|| self.wire.ask(method, parameters)).clone();
        }
        self.answers.clear();
        let answer = self.wire.ask(method, parameters);
        if let Some(hash) = answer.as_ref().ok().filter(|_| method.starts_with("eth_send")) {
            self.hashes.insert(hash.as_str().unwrap().to_owned());
            if self.pace.block_time.is_none() {
                self.await_pool();
                self.prepare_block_on_demand();
            }
        }
        answer
    }

    #[track_caller]
    pub fn must(&mut self, method: &str, parameters: Value) -> Value {
        self.ask(method, &parameters).unwrap()
    }

    /// Has one of anvil's own accounts make a call, and tells whether the pool took it.
    pub fn send(&mut self, from: Address, to: Address, call: &impl SolCall) -> bool {
        let data = alloy::hex::encode_prefixed(call.abi_encode());
        let transaction = json!({"from": from, "to": to, "data": data, "gas": U64::from(500_000)});
        self.ask("eth_sendTransaction", &json!([transaction])).is_ok()
    }

    pub fn height(&mut self) -> u64 {
        number(&self.must("eth_getBlockByNumber", json!(["latest", false]))["number"]).to()
    }

    /// Mines the blocks that are due by now.
    pub fn catch_up(&mut self) {
        let now = self.log.now();
        let due: Vec<_> = self.delayed.extract_if(.., |(due_at, _)| *due_at <= now).collect();
        for (_, transaction) in due {
            _ = self.ask("eth_sendRawTransaction", &transaction);
        }
        let Some(block_time) = self.pace.block_time else { return self.prepare_block_on_demand() };
        if let Some(reorg) = self.reorg.take_if(|reorg| reorg.due_at <= now) {
            self.revert(reorg.snapshot);
            self.mined_until = reorg.mined_until;
        }
        while self.mined_until + block_time <= now * 1000 {
            self.mined_until += block_time;
            self.set_base_fee();
            self.mine(self.mined_until / 1000);
        }
    }

    pub fn mine(&mut self, timestamp: u64) {
        self.must("evm_mine", json!([timestamp]));
    }

    /// Goes back to a snapshot. The transactions since then are lost, and so are those in the pool.
    pub fn revert(&mut self, snapshot: Value) {
        self.must("anvil_dropAllTransactions", json!([]));
        assert_eq!(self.must("evm_revert", json!([snapshot])), true);
    }

    /// Anvil mines on demand a moment after it has answered.
    fn await_pool(&mut self) {
        for _ in 0..1000 {
            if self.must("txpool_status", json!([]))["pending"] == "0x0" {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }

    fn prepare_block_on_demand(&mut self) {
        self.set_base_fee();
        self.must("evm_setNextBlockTimestamp", json!([self.log.now()]));
    }

    /// The odd wei give a block that replaces another a hash of its own.
    fn set_base_fee(&mut self) {
        let now = self.log.now();
        let fee = if now < self.spike_until { 40 * GWEI } else { GWEI };
        self.must("anvil_setNextBlockBaseFeePerGas", json!([U64::from(fee + now % 1000)]));
    }

    /// Has the blocks from now until `due_at` replaced by empty ones then.
    pub fn plan_reorg(&mut self, due_at: u64) {
        let snapshot = self.must("evm_snapshot", json!([]));
        self.reorg = Some(Reorg { snapshot, mined_until: self.mined_until, due_at });
    }

    /// Whether all blocks so far will stay.
    pub fn is_final(&self) -> bool {
        self.reorg.is_none()
    }

    pub fn spike_fees(&mut self, until: u64) {
        self.spike_until = until;
    }

    pub fn delay(&mut self, transaction: Value, until: u64) {
        self.delayed.push((until, transaction));
    }

    /// What an account holds, and has paid for gas.
    pub fn wealth(&mut self, account: Address) -> U256 {
        let mut wealth = number(&self.must("eth_getBalance", json!([account, "latest"])));
        for hash in self.hashes.clone() {
            let receipt = self.ask("eth_getTransactionReceipt", &json!([hash])).unwrap_or_default();
            if receipt["from"] == json!(account) {
                wealth += number(&receipt["gasUsed"]) * number(&receipt["effectiveGasPrice"]);
            }
        }
        wealth
    }
}
