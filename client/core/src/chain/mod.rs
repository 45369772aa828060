//! The little that a client needs of a chain, with two implementations.

mod budget;
#[path = "../../../net/src/node/connection.rs"]
mod connection;
#[path = "../../../net/src/node/delivery.rs"]
mod delivery;
mod embedded;
#[path = "../../../net/src/node/fees.rs"]
mod fees;
#[path = "../../../net/src/node/history.rs"]
mod history;
#[path = "../../../net/src/node/market.rs"]
mod market;
mod profile;
#[path = "../../../net/src/node/quote.rs"]
mod quote;
#[path = "../../../net/src/node/rpc.rs"]
mod rpc;
#[path = "../../../net/src/node/sender.rs"]
mod sender;

use std::ops::RangeInclusive;
use std::sync::Arc;

use alloy::primitives::{Address, B256, Bytes, LogData, U256};
use alloy::signers::local::{MnemonicBuilder, PrivateKeySigner};
use alloy::sol_types::SolCall;
use alloy_rlp::{RlpDecodable, RlpEncodable};
pub use budget::{Budget, Charge, Claim, Ledger, Plan, Sheet};
pub use connection::is_loopback;
pub use embedded::Embedded;
pub use market::Cost;
pub use profile::Profile;
pub use reqwest::Url;
pub use rpc::Rpc;

use crate::cli::units::amount;

/// The chain id of anvil, and of the embedded chain.
pub const DEVELOPMENT_CHAIN_ID: u64 = 31337;

/// An account that can sign.
pub type Wallet = PrivateKeySigner;

/// One of the accounts that anvil and the embedded chain fund. Their keys are public.
pub fn development_wallet(index: u8) -> Wallet {
    let builder = MnemonicBuilder::english()
        .phrase("test test test test test test test test test test test junk")
        .index(u32::from(index));
    builder.and_then(|builder| builder.build()).expect("anvil's mnemonic is valid")
}

/// Which chain this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Network {
    /// Its EIP-155 id.
    pub chain_id: u64,
    /// Whether it is in this process or on this machine's loopback interface.
    pub local: bool,
}

impl Network {
    /// Whether its money is certainly play money.
    pub fn is_development(&self) -> bool {
        self.local && self.chain_id == DEVELOPMENT_CHAIN_ID
    }
}

/// A block, as far as following a chain needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Block {
    /// Its height.
    pub number: u64,
    /// Changes if a reorg replaces this block or any before it.
    pub hash: B256,
    /// Its time, in Unix seconds.
    pub timestamp: u64,
}

/// An event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Log {
    /// The height of its block.
    pub block: u64,
    /// Its topics and data.
    pub data: LogData,
}

/// Which of a contract's events to read.
#[derive(Clone, Copy, Debug)]
pub enum Selection<'a> {
    /// Those whose first indexed argument is this.
    Subject(B256),
    /// Those with one of these signature hashes.
    Events(&'a [B256]),
}

/// What to send. The chain fills in the nonce and the fees.
#[derive(Clone, Debug, Default)]
pub struct Transaction {
    /// The receiver. None creates a contract.
    pub to: Option<Address>,
    /// The calldata or creation code.
    pub data: Bytes,
    /// The wei to send along.
    pub value: U256,
    /// A gas limit. Without one, a transaction that would revert is not sent.
    pub gas: Option<u64>,
    /// Gas to allow beyond the estimate, for what others can change before it is mined.
    pub spare_gas: u64,
    /// How many quarters of its time are gone, from 0 to 3. With each, it survives a steeper rise of the
    /// base fee, and its tip rises faster when it is left out.
    pub urgency: u8,
    /// What pays for it. Without a budget it pays at most five times the base fee and 2 gwei.
    pub budget: Option<Arc<Budget>>,
    /// How much of the budget it may draw on.
    pub claim: Claim,
}

impl Transaction {
    /// A call of a contract's function.
    pub fn call(to: Address, call: &impl SolCall) -> Self {
        Self { to: Some(to), data: call.abi_encode().into(), ..Self::default() }
    }

    /// The creation of a contract.
    pub fn create(code: impl Into<Bytes>) -> Self {
        Self { data: code.into(), ..Self::default() }
    }
}

/// A mined transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// Its hash, on a chain that has them.
    pub hash: B256,
    /// False if it reverted.
    pub success: bool,
    /// The gas of the whole transaction.
    pub gas: u64,
    /// The wei paid for that gas, and for its data on a rollup.
    pub fee: U256,
    /// The contract that it created.
    pub created: Option<Address>,
}

impl Receipt {
    /// That of something that took no transaction.
    pub const NONE: Self =
        Self { hash: B256::ZERO, success: true, gas: 0, fee: U256::ZERO, created: None };
}

/// What it would take to send a transaction that its budget does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortfall {
    /// The wei that it would cost now.
    pub cost: U256,
    /// A limit that covers that. It is the present one if the transaction is only over its share.
    pub enough: U256,
}

/// Why the chain did not do what was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ChainError {
    /// A contract refused, with this error data. Nothing was mined.
    #[error("the contract refused: {}", crate::arena::explain(.0))]
    Reverted(Bytes),
    /// The node is unreachable, refused the request or lost it. Asking again may help.
    #[error("{0}")]
    Node(String),
    /// Nothing was sent, for want of ether.
    #[error("{0} cannot pay for gas at the present price: send it more ether")]
    Unfunded(Address),
    /// Nothing was sent, because it would cost more than its budget allows.
    #[error("gas costs more than the budget allows: --max-gas {} would do", amount(.0.enough))]
    OverBudget(Shortfall),
    /// Nothing was sent, because the same transaction was mined and failed, with this hash.
    #[error("transaction {0} was mined and failed, so it is not sent again")]
    Failed(B256),
    /// The transaction with this hash may or may not be mined later.
    #[error("transaction {0} is not mined yet")]
    Unsettled(B256),
}

impl ChainError {
    /// Whether `error` leaves open what happened on the chain, so that asking again may settle it.
    pub(crate) fn is_inconclusive(error: &anyhow::Error) -> bool {
        matches!(error.downcast_ref(), Some(Self::Node(_) | Self::Unsettled(_)))
    }
}

/// A chain. Calls block until they are answered, and each has a time limit.
pub trait Chain: Send + Sync {
    /// Which chain this is.
    fn network(&self) -> Network;

    /// The waits that suit it.
    fn profile(&self) -> Profile {
        Profile::of(self.network())
    }

    /// The newest block.
    fn head(&self) -> Result<Block, ChainError>;

    /// The block at this height, if the chain is that long.
    fn block(&self, number: u64) -> Result<Option<Block>, ChainError>;

    /// The timestamp that a transaction sent now would see at the earliest.
    fn now(&self) -> Result<u64, ChainError>;

    /// Runs a call on the state after a recent block, or else the newest. It changes nothing.
    fn call(&self, to: Address, data: Bytes, at: Option<Block>) -> Result<Bytes, ChainError>;

    /// Sends a transaction and waits until it is mined.
    fn send(&self, from: &Wallet, transaction: Transaction) -> Result<Receipt, ChainError>;

    /// Some of a contract's events, in order.
    fn logs(
        &self,
        contract: Address,
        selection: Selection<'_>,
        blocks: RangeInclusive<u64>,
    ) -> Result<Vec<Log>, ChainError>;

    /// The code at an address.
    fn code(&self, address: Address) -> Result<Bytes, ChainError>;

    /// The wei at an address.
    fn balance(&self, address: Address) -> Result<U256, ChainError>;
}

/// Calls a view function and decodes its result.
pub fn read<C: SolCall>(chain: &dyn Chain, to: Address, call: &C) -> Result<C::Return, ChainError> {
    C::abi_decode_returns(&chain.call(to, call.abi_encode().into(), None)?).map_err(|error| {
        ChainError::Node(format!("{} at {to} gave a malformed result: {error}", C::SIGNATURE))
    })
}
