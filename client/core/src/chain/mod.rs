//! The little that a client needs of a chain, and a chain in this process.

mod budget;
mod embedded;
mod error;
mod group;
mod interface;
mod ledger;
mod network;
mod nodes;
mod precompiles;
mod profile;
mod transaction;

pub(crate) use budget::Ledger;
pub use budget::{Allowance, Budget, Charge, Claim, Plan, Sheet};
pub(crate) use embedded::read_with;
pub use embedded::{Embedded, read};
pub use error::{ChainError, Shortfall};
pub(crate) use group::remoteness;
pub use group::{GRACE, Group, successes};
pub use interface::{Block, Chain, Log, Nodes, Proved, Selection};
pub use ledger::KeepBlock;
pub use network::{DEVELOPMENT_CHAIN_ID, Network, is_loopback};
pub use profile::Profile;
pub use transaction::{Cost, Receipt, Transaction, Wallet, development_wallet};
pub use url::Url;
