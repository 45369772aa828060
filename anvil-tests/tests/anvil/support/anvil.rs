use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::thread;

use alloy::primitives::{Address, U64, U256, address};
use fogbound::chain::{Chain, Rpc, Url};
use serde_json::{Value, json};

pub const FACTORY: Address = address!("0x4e59b44847b379578588920cA78FbF26c0B4956C");

/// An anvil on a free loopback port, which ends when this is dropped.
pub struct Anvil {
    pub url: Url,
    pub chain: Arc<Rpc>,
    _process: Running,
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Anvil {
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// It has Sepolia's chain id, and mines by the clock. Its gas is cheap enough for the usual stake.
    pub fn testnet() -> Self {
        Self::with(&["--chain-id", super::SEPOLIA, "--block-time", "0.05", "--base-fee", "1000000"])
    }

    pub fn with(arguments: &[&str]) -> Self {
        let mut command = testkit::tool("anvil");
        command.args(["--host", "127.0.0.1", "--port", "0", "--enable-tx-gas-limit"]);
        command.args(arguments);
        Self::run(command, "Listening on ")
    }

    /// Hardhat in place of anvil, under Amsterdam's rules. It knows none of anvil's own methods.
    pub fn hardhat() -> Self {
        let mut command = testkit::tool("hardhat");
        command.args(["node", "--hostname", "127.0.0.1", "--port", "0"]);
        let node = Self::run(command, "Started HTTP and WebSocket JSON-RPC server at http://");
        // Unlike anvil and Sepolia, it starts without the CREATE2 factory.
        let factory = Self::start().chain.code(FACTORY).unwrap();
        node.ask("hardhat_setCode", json!([FACTORY, factory]));
        node
    }

    /// Starts a node that prints its address after `announcement`.
    fn run(mut command: Command, announcement: &str) -> Self {
        let name = command.get_program().to_string_lossy().into_owned();
        let process = command.stdout(Stdio::piped()).spawn();
        let mut process = Running(process.unwrap_or_else(|_| panic!("{}", testkit::missing(&name))));

        let mut output = BufReader::new(process.0.stdout.take().unwrap());
        let mut lines = (&mut output).lines().map(Result::unwrap);
        let address = lines.find_map(|line| Some(line.split_once(announcement)?.1.to_owned()));
        let url: Url =
            format!("http://{}", address.expect("the node did not start")).parse().unwrap();
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        Self { chain: Arc::new(Rpc::connect(url.clone()).unwrap()), url, _process: process }
    }

    pub fn ask(&self, method: &str, parameters: Value) -> Value {
        self.chain.request(method, parameters).unwrap()
    }

    /// In batches, since a request has a time limit.
    pub fn mine(&self, blocks: u64) {
        for first in (0..blocks).step_by(50) {
            self.ask("anvil_mine", json!([(blocks - first).min(50)]));
        }
    }

    /// Lets time pass without mining a block.
    pub fn wait(&self, seconds: u32) {
        self.ask("evm_increaseTime", json!([seconds]));
    }

    /// How many transactions an account has sent, mined or not.
    pub fn sent_by(&self, account: Address) -> u64 {
        let count = self.ask("eth_getTransactionCount", json!([account, "pending"]));
        serde_json::from_value::<U64>(count).unwrap().to()
    }

    /// What an account holds, and has ever paid for gas.
    pub fn wealth(&self, account: Address) -> U256 {
        self.chain.balance(account).unwrap() + self.fees(account)
    }

    /// What an account has ever paid for gas.
    pub fn fees(&self, account: Address) -> U256 {
        let own = self.history().into_iter().filter(|(sent, _)| sent["from"] == json!(account));
        own.map(|(_, receipt)| number(&receipt["gasUsed"]) * number(&receipt["effectiveGasPrice"]))
            .sum()
    }

    /// Mines a block with this base fee.
    pub fn set_base_fee(&self, wei: u64) {
        self.ask("anvil_setNextBlockBaseFeePerGas", json!([U64::from(wei)]));
        self.mine(1);
    }

    /// Every transaction on the chain, with its receipt.
    pub fn history(&self) -> Vec<(Value, Value)> {
        let blocks = 1..=self.chain.head().unwrap().number;
        let blocks = blocks.map(|n| self.ask("eth_getBlockByNumber", json!([U64::from(n), true])));
        let transactions =
            blocks.flat_map(|block| block["transactions"].as_array().unwrap().clone());
        transactions
            .map(|sent| {
                let receipt = self.ask("eth_getTransactionReceipt", json!([sent["hash"]]));
                (sent, receipt)
            })
            .collect()
    }
}

/// A quantity in a node's answer.
pub fn number(value: &Value) -> U256 {
    serde_json::from_value(value.clone()).unwrap()
}
