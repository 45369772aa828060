//! A node that a test starts, and blocking requests to it.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::thread;

use alloy::primitives::{Address, Bytes, U64, U256, address};
use fogbound::chain::{Block, Chain, Rpc, Url};
use fogbound::clock;
use pollster::FutureExt;
use serde_json::{Value, json};

/// The chain id of Sepolia.
pub const SEPOLIA: &str = "11155111";
/// The address of the CREATE2 factory.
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

    /// Starts an anvil with Sepolia's chain id, which mines by the clock. Its gas is cheap enough for the
    /// usual stake.
    pub fn testnet() -> Self {
        Self::with(&["--chain-id", SEPOLIA, "--block-time", "0.05", "--base-fee", "1000000"])
    }

    pub fn with(arguments: &[&str]) -> Self {
        let mut command = testkit::tool("anvil");
        command.args(["--host", "127.0.0.1", "--port", "0", "--enable-tx-gas-limit"]);
        command.args(arguments);
        Self::run(command, "Listening on ")
    }

    /// Starts an anvil with Sepolia's chain id that mines on demand, and hides that from [`Self::chain`].
    pub fn posing_as_live() -> Self {
        let anvil = Self::with(&["--chain-id", SEPOLIA, "--no-mining"]);
        anvil.ask("evm_setAutomine", json!([true]));
        anvil
    }

    /// Starts Hardhat in place of anvil, under Amsterdam's rules. It knows none of anvil's own methods.
    pub fn hardhat() -> Self {
        Self::hardhat_with(&[])
    }

    pub fn hardhat_with(arguments: &[&str]) -> Self {
        let mut command = testkit::tool("hardhat");
        command.args(["node", "--hostname", "127.0.0.1", "--port", "0"]).args(arguments);
        let node = Self::run(command, "Started HTTP and WebSocket JSON-RPC server at http://");
        // Unlike anvil and Sepolia, it starts without the CREATE2 factory.
        let factory = Self::start().code(FACTORY);
        node.ask("hardhat_setCode", json!([FACTORY, factory]));
        node
    }

    /// Starts a node that prints its address after `announcement`.
    fn run(mut command: Command, announcement: &str) -> Self {
        let name = command.get_program().to_string_lossy().into_owned();
        let process = command.stdout(Stdio::piped()).spawn();
        let mut process =
            Running(process.unwrap_or_else(|_| panic!("{}", testkit::missing(&name))));

        let mut output = BufReader::new(process.0.stdout.take().unwrap());
        let mut lines = (&mut output).lines().map(Result::unwrap);
        let address = lines.find_map(|line| Some(line.split_once(announcement)?.1.to_owned()));
        let url: Url =
            format!("http://{}", address.expect("the node did not start")).parse().unwrap();
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        Self { chain: Arc::new(connect(&url)), url, _process: process }
    }

    pub fn ask(&self, method: &str, parameters: Value) -> Value {
        ask(&self.chain, method, parameters)
    }

    pub fn head(&self) -> Block {
        self.chain.head().block_on().unwrap()
    }

    pub fn code(&self, address: Address) -> Bytes {
        self.chain.code(address).block_on().unwrap()
    }

    pub fn balance(&self, account: Address) -> U256 {
        self.chain.balance(account).block_on().unwrap()
    }

    /// Mines blocks. It asks in batches, since a request has a time limit.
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
        self.balance(account) + self.fees(account)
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
        let blocks = 1..=self.head().number;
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

    /// The gas of each transaction that did not create a contract.
    pub fn gas_of_calls(&self) -> Vec<u64> {
        let calls = self.history().into_iter().filter(|(sent, _)| !sent["to"].is_null());
        calls.map(|(_, receipt)| number(&receipt["gasUsed"]).to()).collect()
    }

    /// Whether any transaction was mined and failed.
    pub fn has_failed_transaction(&self) -> bool {
        self.history().iter().any(|(_, receipt)| receipt["status"] != "0x1")
    }
}

/// Connects to a node, on the system's clock.
pub fn connect(url: &Url) -> Rpc {
    Rpc::connect(url.clone(), clock::system()).block_on().unwrap()
}

/// Makes a request that must succeed.
#[track_caller]
pub fn ask(node: &Rpc, method: &str, parameters: Value) -> Value {
    node.request(method, parameters).block_on().unwrap()
}

/// A quantity in a node's answer.
pub fn number(value: &Value) -> U256 {
    serde_json::from_value(value.clone()).unwrap()
}
