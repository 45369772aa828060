//! An embedded chain's blocks as bytes, with which it can outlive its process.

use alloy::primitives::{Address, Bytes, Log, U256};
use alloy_rlp::{RlpDecodable, RlpEncodable};
use revm::database::InMemoryDB;
use revm::state::{Account, AccountInfo, Bytecode, EvmState};

use super::error::ChainError;

/// Stores one more block, and returns once it would survive the end of the process.
pub type KeepBlock = Box<dyn Fn(&[u8]) -> Result<(), ChainError> + Send + Sync>;

/// What one block has changed. Restoring it runs no code, so it checks no proof again.
#[derive(RlpEncodable, RlpDecodable)]
pub(super) struct KeptBlock {
    pub time: u64,
    pub events: Vec<Log>,
    accounts: Vec<KeptAccount>,
}

#[derive(RlpEncodable, RlpDecodable)]
struct KeptAccount {
    address: Address,
    balance: U256,
    nonce: u64,
    /// The account's code if this block created it. Otherwise it is empty.
    code: Bytes,
    slots: Vec<KeptSlot>,
}

#[derive(RlpEncodable, RlpDecodable)]
struct KeptSlot {
    key: U256,
    value: U256,
}

impl KeptBlock {
    pub fn new(time: u64, events: Vec<Log>, changes: &EvmState) -> Self {
        let touched = changes.iter().filter(|(_, account)| account.is_touched());
        let accounts = touched.map(|(&address, account)| KeptAccount::new(address, account));
        Self { time, events, accounts: accounts.collect() }
    }

    /// Makes the block's changes again.
    pub fn apply(&self, database: &mut InMemoryDB) {
        for KeptAccount { address, balance, nonce, code, slots } in &self.accounts {
            let Ok(known) = database.load_account(*address);
            let mut info = AccountInfo { balance: *balance, nonce: *nonce, ..known.info.clone() };
            if !code.is_empty() {
                info = info.with_code(Bytecode::new_legacy(code.clone()));
            }
            database.insert_account_info(*address, info);
            for slot in slots {
                let Ok(()) = database.insert_account_storage(*address, slot.key, slot.value);
            }
        }
    }
}

impl KeptAccount {
    fn new(address: Address, account: &Account) -> Self {
        let AccountInfo { balance, nonce, code, .. } = &account.info;
        let code = code.as_ref().filter(|_| account.is_created()).map(Bytecode::original_bytes);
        let changed = account.changed_storage_slots();
        let slots = changed.map(|(&key, slot)| KeptSlot { key, value: slot.present_value });
        Self {
            address,
            balance: *balance,
            nonce: *nonce,
            code: code.unwrap_or_default(),
            slots: slots.collect(),
        }
    }
}
