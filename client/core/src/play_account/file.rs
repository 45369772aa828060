//! A play account as a file, which a visitor keeps where the browser's own data could be lost.

use alloy::primitives::{Address, B256};
use serde::{Deserialize, Serialize};

use super::account::PlayAccount;
use crate::chain::Wallet;

const FORMAT: u32 = 1;
/// The most bytes of a file. A real one has about 250.
const LARGEST: usize = 4096;

/// Why a file gives no play account. No message quotes the file, which holds a key.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum AccountFileError {
    #[error("this is not a saved play account")]
    Malformed,
    #[error("this is not a saved play account, or it was changed: line {0} cannot be read")]
    BadLine(usize),
    #[error("the saved play account is damaged: its wallet's address fails its checksum")]
    BadWallet,
    #[error("a newer release has saved this play account")]
    Newer,
    #[error("the saved play account is damaged: its key is not that of its address")]
    OtherKey,
}

#[derive(Deserialize)]
struct Header {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct AccountFile {
    format: u32,
    chain_id: u64,
    /// It is text, since its mixed case is a checksum. A slip in it would send the money to nobody.
    wallet: String,
    account: Address,
    private_key: B256,
}

impl PlayAccount {
    /// The text of the account's file, which holds its key in the clear.
    pub fn to_file(&self) -> String {
        let file = AccountFile {
            format: FORMAT,
            chain_id: self.chain_id,
            wallet: self.wallet.to_string(),
            account: self.address(),
            private_key: self.key.to_bytes(),
        };
        serde_json::to_string_pretty(&file).expect("its fields are plain") + "\n"
    }

    /// Reads the text of a file.
    pub fn from_file(text: &str) -> Result<Self, AccountFileError> {
        use AccountFileError::{BadLine, BadWallet, Malformed, Newer, OtherKey};
        if text.len() > LARGEST {
            return Err(Malformed);
        }
        let bad_line = |error: serde_json::Error| BadLine(error.line());
        match serde_json::from_str(text).map_err(bad_line)? {
            Header { format: FORMAT } => {}
            Header { format: 0 } => return Err(Malformed),
            Header { .. } => return Err(Newer),
        }
        let file: AccountFile = serde_json::from_str(text).map_err(bad_line)?;
        let wallet = Address::parse_checksummed(&file.wallet, None).map_err(|_| BadWallet)?;
        let key = Wallet::from_bytes(&file.private_key).map_err(|_| OtherKey)?;
        if key.address() != file.account {
            return Err(OtherKey);
        }
        Ok(Self { wallet, chain_id: file.chain_id, key })
    }
}
