//! What a node says that lies throughout, so that none of its answers gives away another.

use alloy::primitives::aliases::U40;
use alloy::primitives::{Address, B256, Bytes, LogData, U64, U256, keccak256};
use alloy::sol_types::{SolCall, SolEvent, SolValue};
use fogbound::arena::{IArena, Record, Round};
use serde_json::{Value, json};

use super::chain::TrueChain;
use super::http::{Answer, refusal};
use crate::support::number;

pub enum Lie {
    History(FalseHistory),
    /// It swallows each transaction, and gives a receipt for it.
    Receipts,
    /// It adds so many seconds to each block's time.
    Time(i64),
    /// It halves each estimate.
    LowGas,
    /// It gives a thousand times the base fee.
    DearGas,
    /// It says that each transaction would revert.
    Reverts,
    /// It adds this to each nonce.
    Nonce(i64),
}

/// A match that goes another way after some block.
pub struct FalseHistory {
    arena: Address,
    /// The last block whose events are given truly.
    height: u64,
    /// The events of the block after that. None follow them.
    events: Vec<LogData>,
    /// The Arena's hash that they add up to.
    digest: B256,
    /// Whether the node gives Merkle proofs, which refute it.
    pub gives_proofs: bool,
}

impl FalseHistory {
    /// A history in which nothing more happens.
    pub fn frozen(chain: &mut TrueChain, arena: Address, record: &Record) -> Self {
        let data = Bytes::from(IArena::digestsCall { id: record.terms.id() }.abi_encode());
        let digest = chain.must("eth_call", json!([{"to": arena, "data": data}, "latest"]));
        let digest = serde_json::from_value(digest).unwrap();
        Self { arena, height: chain.height(), events: Vec::new(), digest, gives_proofs: false }
    }

    /// Ends the match with a refund.
    pub fn with_ending(self, record: &Record) -> Self {
        let id = record.terms.id();
        let amount = record.terms.deposit();
        let pay = |&player| IArena::Paid { id, player, amount, credited: false }.encode_log_data();
        let mut events = vec![IArena::Ended { id, winners: 0 }.encode_log_data()];
        events.extend(record.terms.players().iter().map(pay));
        Self { events, digest: B256::with_last_byte(1), ..self }
    }

    /// Opens a dispute in a channel, or else gives the round far more time.
    pub fn with_event(self, record: &Record, now: u64) -> Self {
        let id = record.terms.id();
        let round = &record.current.as_ref().unwrap().round;
        let clock = u64::from(record.terms.clock);
        let (event, digest) = match record.epochs.last().filter(|_| record.is_in_channel()) {
            Some(epoch) => {
                let deadline = now + clock;
                let event = IArena::Disputed { id, seat: 0, deadline: U40::from(deadline) };
                let dispute = (epoch.id, deadline, 0u64, keccak256(epoch.latest.pack()));
                (event.encode_log_data(), keccak256(dispute.abi_encode()))
            }
            None => {
                let round = Round { deadline: now + 10 * clock, ..round.clone() };
                let event = IArena::RoundOpened { id, round: round.pack() };
                (event.encode_log_data(), record.digest_in(&round))
            }
        };
        Self { events: vec![event], digest, ..self }
    }

    fn answer(&self, chain: &mut TrueChain, method: &str, parameters: &Value) -> Option<Answer> {
        let request = &parameters[0];
        match method {
            "eth_call" if asks_for_digest(request) => {
                let block =
                    chain.ask("eth_getBlockByHash", &json!([parameters[1]["blockHash"], false]));
                let height: u64 = number(block.ok()?.get("number")?).to();
                (height > self.height).then(|| Ok(json!(self.digest)))
            }
            "eth_getLogs" => {
                let mut logs = chain.ask(method, parameters).ok()?.as_array()?.clone();
                logs.retain(|log| number(&log["blockNumber"]) <= U256::from(self.height));
                let blocks = number(&request["fromBlock"])..=number(&request["toBlock"]);
                if blocks.contains(&U256::from(self.height + 1)) {
                    logs.extend(self.events.iter().map(|event| self.log_of(event)));
                }
                Some(Ok(logs.into()))
            }
            "eth_getProof" if !self.gives_proofs => Some(refusal("method not available")),
            _ => None,
        }
    }

    fn log_of(&self, event: &LogData) -> Value {
        let block = U64::from(self.height + 1);
        json!({"address": self.arena, "topics": event.topics(), "data": event.data, "blockNumber": block})
    }
}

fn asks_for_digest(call: &Value) -> bool {
    let data = call.get("input").or(call.get("data")).and_then(Value::as_str).unwrap_or_default();
    data.starts_with(&alloy::hex::encode_prefixed(IArena::digestsCall::SELECTOR))
}

/// The hash of the transaction in the parameters of `eth_sendRawTransaction`.
pub fn hash_of(parameters: &Value) -> Value {
    json!(keccak256(serde_json::from_value::<Bytes>(parameters[0].clone()).unwrap()))
}

impl Lie {
    /// The false answer to a request, if the lie bears on it.
    pub fn answer(
        &self,
        chain: &mut TrueChain,
        method: &str,
        parameters: &Value,
    ) -> Option<Answer> {
        let mut altered = |field: &str, alter: &dyn Fn(u64) -> u64| {
            let mut answer = chain.ask(method, parameters).ok()?;
            let value = answer.pointer_mut(field)?;
            *value = json!(U64::from(alter(number(value).to())));
            Some(Ok(answer))
        };
        match (self, method) {
            (Self::History(history), _) => history.answer(chain, method, parameters),
            (Self::Receipts, "eth_sendRawTransaction") => Some(Ok(hash_of(parameters))),
            (Self::Receipts, "eth_getTransactionReceipt") => Some(Ok(json!({
                "blockNumber": U64::from(chain.height()),
                "status": "0x1",
                "gasUsed": U64::from(100_000),
                "effectiveGasPrice": U64::from(u64::MAX),
            }))),
            (&Self::Time(shift), "eth_getBlockByNumber") => {
                altered("/timestamp", &|time| time.saturating_add_signed(shift))
            }
            (Self::LowGas, "eth_estimateGas") => altered("", &|gas| gas / 2),
            (Self::Reverts, "eth_estimateGas") => Some(refusal("execution reverted")),
            (Self::DearGas, "eth_getBlockByNumber") => altered("/baseFeePerGas", &|fee| fee * 1000),
            (&Self::Nonce(shift), "eth_getTransactionCount") => {
                altered("", &|nonce| nonce.saturating_add_signed(shift))
            }
            _ => None,
        }
    }
}
