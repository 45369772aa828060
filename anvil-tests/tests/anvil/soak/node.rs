//! One of a seat's nodes: a public service in front of the true chain.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use alloy::primitives::{U64, U256};
use fogbound::chain::Url;
use fogbound::clock::Clock;
use pollster::FutureExt;
use rand::Rng;
use rand_chacha::ChaCha20Rng;
use serde_json::{Value, json};

use super::chain::{SharedChain, TrueChain};
use super::http::{Answer, Reply, Server, refusal};
use super::lies::{Lie, hash_of};
use super::log::{Fault, Log};
use super::setting::Setting;
use crate::support::number;

/// A client gives a request up after this much real time. A node that hangs ends it after as much simulated time.
const CLIENTS_TIMEOUT: Duration = Duration::from_secs(10);
const WIDEST_RANGE: u64 = 10;
/// The most logs in an answer of a node that caps them. The end of a match has more in one block.
const MOST_LOGS: usize = 2;
const BALANCER_LAG: u64 = 3;
/// So many 502s in a row outlast the retries of one request.
pub const LONG_BURST: u32 = 6;

/// What is wrong with a node for a while.
pub enum Ailment {
    Refuses,
    Hangs,
    /// It has no block above this height.
    StuckAt(u64),
    Lies(Lie),
}

pub struct Node {
    state: Arc<Mutex<State>>,
    /// How many requests hang.
    held: Arc<AtomicUsize>,
    server: Server,
}

struct State {
    name: String,
    chain: SharedChain,
    log: Arc<Log>,
    dice: ChaCha20Rng,
    longest_delay: u64,
    caps_range: bool,
    caps_logs: bool,
    ailment: Option<Spell>,
    balances_until: u64,
    /// How many more requests get a 502, and what that counts as.
    burst: (u32, Fault),
    has_lost_last_transaction: bool,
}

struct Spell {
    ailment: Ailment,
    until: u64,
    /// What it counts as, until it has first spoilt an answer.
    uncounted: Option<Fault>,
}

impl Node {
    pub fn start(name: String, setting: &Setting, chain: SharedChain, log: Arc<Log>) -> Self {
        let mut dice = setting.dice(&name);
        let state = Arc::new(Mutex::new(State {
            name,
            chain,
            log: log.clone(),
            longest_delay: 2 * setting.pace.longest_setback(),
            caps_range: setting.pace.is_fast() || dice.r#gen(),
            caps_logs: dice.gen_ratio(1, 3),
            dice,
            ailment: None,
            balances_until: 0,
            burst: (0, Fault::BadGateway),
            has_lost_last_transaction: false,
        }));
        let held = Arc::new(AtomicUsize::new(0));
        let shared = (state.clone(), held.clone());
        let server = Server::start(move |method, parameters| {
            let (state, held) = &shared;
            let mut state = state.lock().unwrap();
            if !state.hangs() {
                return state.reply(method, parameters);
            }
            state.count_ailment();
            held.fetch_add(1, Ordering::SeqCst);
            drop(state);
            log.clock.sleep(CLIENTS_TIMEOUT).block_on();
            held.fetch_sub(1, Ordering::SeqCst);
            Reply::HangUp
        });
        Self { state, held, server }
    }

    pub fn url(&self) -> Url {
        self.server.url()
    }

    /// Whether a request to it may be waiting for time to pass.
    pub fn hangs(&self) -> bool {
        self.state().hangs() || self.held.load(Ordering::SeqCst) > 0
    }

    pub fn is_ailing(&self) -> bool {
        self.state().ailment().is_some()
    }

    pub fn afflict(&self, fault: Fault, ailment: Ailment, until: u64) {
        let mut state = self.state();
        let length = until - state.log.now();
        state.log.tell(format_args!("{}: {fault:?} for {length} s", state.name));
        state.ailment = Some(Spell { ailment, until, uncounted: Some(fault) });
    }

    /// Has back ends that lag answer some of the requests.
    pub fn balance(&self, until: u64) {
        let mut state = self.state();
        state.log.tell(format_args!(
            "{}: a balancer for {} s",
            state.name,
            until - state.log.now()
        ));
        state.balances_until = until;
    }

    /// Answers the next `count` requests with a 502.
    pub fn fail_next(&self, count: u32, fault: Fault) {
        self.state().burst = (count, fault);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

impl State {
    fn ailment(&self) -> Option<&Ailment> {
        let spell = self.ailment.as_ref().filter(|spell| self.log.now() < spell.until);
        spell.map(|spell| &spell.ailment)
    }

    fn hangs(&self) -> bool {
        matches!(self.ailment(), Some(Ailment::Hangs))
    }

    fn count_ailment(&mut self) {
        if let Some(fault) = self.ailment.as_mut().and_then(|spell| spell.uncounted.take()) {
            self.log.count(fault);
        }
    }

    /// Decides whether a fault happens now, and counts it.
    fn strikes(&mut self, fault: Fault, per_mille: u32) -> bool {
        let strikes = self.dice.gen_ratio(per_mille, 1000);
        if strikes {
            self.log.count(fault);
        }
        strikes
    }

    fn reply(&mut self, method: &str, parameters: &Value) -> Reply {
        if matches!(self.ailment(), Some(Ailment::Refuses)) {
            self.count_ailment();
            return Reply::HangUp;
        }
        if let (left @ 1.., fault) = &mut self.burst {
            *left -= 1;
            self.log.count(*fault);
            return Reply::BadGateway;
        }
        if self.strikes(Fault::BadGateway, 2) {
            return Reply::BadGateway;
        }
        let chain = self.chain.clone();
        let chain = &mut *chain.lock().unwrap();
        if self.strikes(Fault::RequestFails, 20) {
            if self.dice.r#gen() {
                return Reply::Answer(refusal("internal error"));
            }
            _ = self.answer(chain, method, parameters);
            return Reply::HangUp;
        }
        Reply::Answer(self.answer(chain, method, parameters))
    }

    fn answer(&mut self, chain: &mut TrueChain, method: &str, parameters: &Value) -> Answer {
        let span = || number(&parameters[0]["toBlock"]) - number(&parameters[0]["fromBlock"]);
        if method == "eth_getLogs" && self.caps_range && span() >= U256::from(WIDEST_RANGE) {
            self.log.count(Fault::LogRangeIsCapped);
            return refusal("block range too wide");
        }
        let spoilt = match self.ailment() {
            Some(Ailment::Lies(lie)) => lie.answer(chain, method, parameters),
            Some(&Ailment::StuckAt(height)) => Some(as_of(height, chain, method, parameters)),
            _ => None,
        };
        if let Some(answer) = spoilt {
            self.count_ailment();
            return answer;
        }
        if method == "eth_sendRawTransaction" && self.loses(chain, parameters) {
            return Ok(hash_of(parameters));
        }
        let answer =
            if self.log.now() < self.balances_until && self.strikes(Fault::BackEndLags, 400) {
                let lag = self.dice.gen_range(1..=BALANCER_LAG);
                as_of(chain.height().saturating_sub(lag), chain, method, parameters)?
            } else {
                chain.ask(method, parameters)?
            };
        let count = answer.as_array().map_or(0, Vec::len);
        if method == "eth_getLogs" && self.caps_logs && count > MOST_LOGS {
            if span().is_zero() {
                self.log.count(Fault::BlockIsCrowded);
            }
            return refusal("query returned more than 2 results");
        }
        Ok(answer)
    }

    /// Decides whether a transaction is dropped or delayed, although the node says that it has taken it.
    fn loses(&mut self, chain: &mut TrueChain, transaction: &Value) -> bool {
        if std::mem::take(&mut self.has_lost_last_transaction) {
            return false;
        }
        let is_delayed = self.strikes(Fault::TransactionIsDelayed, 80);
        if is_delayed {
            let until = self.log.now() + self.dice.gen_range(1..=self.longest_delay);
            chain.delay(transaction.clone(), until);
        }
        self.has_lost_last_transaction =
            is_delayed || self.strikes(Fault::TransactionIsDropped, 80);
        self.has_lost_last_transaction
    }
}

/// The answer of a node that has no block above `height`.
fn as_of(height: u64, chain: &mut TrueChain, method: &str, parameters: &Value) -> Answer {
    let is_above = |block: &Value| {
        serde_json::from_value::<U64>(block.clone()).is_ok_and(|block| block.to::<u64>() > height)
    };
    let top = json!(U64::from(height)).to_string();
    let text = parameters.to_string().replace("\"pending\"", &top).replace("\"latest\"", &top);
    let parameters: Value = text.parse().unwrap();
    let mut answer = chain.ask(method, &parameters);
    match (method, &mut answer) {
        ("eth_getLogs", Ok(Value::Array(logs))) => {
            logs.retain(|log| !is_above(&log["blockNumber"]))
        }
        ("eth_getTransactionReceipt", Ok(receipt)) if is_above(&receipt["blockNumber"]) => {
            *receipt = Value::Null;
        }
        ("eth_getBlockByNumber" | "eth_getBlockReceipts", _) if is_above(&parameters[0]) => {
            return Ok(Value::Null);
        }
        _ => {}
    }
    let block = match parameters[1].get("blockHash") {
        Some(hash) => chain.ask("eth_getBlockByHash", &json!([hash, false]))?["number"].take(),
        None => parameters[if method == "eth_getProof" { 2 } else { 1 }].clone(),
    };
    if is_above(&block) { refusal("header not found") } else { answer }
}
