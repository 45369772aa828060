//! The text that a wallet signs, and the key that follows from its signature.

use alloy::primitives::{Address, Signature, keccak256};
use url::{Position, Url};

use crate::chain::Wallet;

/// What sets a play account's key apart from any other hash of a signature.
const KEY_LABEL: &[u8] = b"fogbound play account 1";

/// An account that plays for one wallet on one chain.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayAccount {
    /// The wallet's address, to which money goes back.
    pub wallet: Address,
    /// The chain's id.
    pub chain_id: u64,
    /// The account's own key.
    pub key: Wallet,
}

/// A site's request for the signature from which a play account derives.
pub struct KeyRequest<'a> {
    /// The site's origin.
    pub site: &'a Url,
    /// The wallet's address.
    pub wallet: Address,
    /// The chain's id.
    pub chain_id: u64,
}

impl PlayAccount {
    /// An account that only its [file](Self::to_file) can bring back.
    pub fn random(wallet: Address, chain_id: u64) -> Self {
        Self { wallet, chain_id, key: Wallet::random() }
    }

    /// The account's own address.
    pub fn address(&self) -> Address {
        self.key.address()
    }
}

impl KeyRequest<'_> {
    /// The text to sign. Any change to it would give every visitor another account.
    ///
    /// It has the form of EIP-4361, so that a wallet objects when another site asks for it. Its nonce and time
    /// are fixed, since the signature must be the same each time and is never sent anywhere.
    pub fn message(&self) -> String {
        let Self { site, wallet, chain_id } = self;
        let domain = &site[Position::BeforeHost..Position::AfterPort];
        let origin = &site[..Position::AfterPort];
        format!(
            "{domain} wants you to sign in with your Ethereum account:\n\
             {wallet}\n\n\
             This signature is the key to your Fogbound play account, and to all that it holds. \
             Sign it only at {domain}.\n\n\
             URI: {origin}\n\
             Version: 1\n\
             Chain ID: {chain_id}\n\
             Nonce: fogboundplay1\n\
             Issued At: 2027-01-01T00:00:00Z"
        )
    }

    /// The account for this answer to `personal_sign`. There is none unless the wallet's own key has signed the
    /// message: a contract's signature can change, and a constant would be everybody's key.
    pub fn derive(&self, signature: &[u8]) -> Option<PlayAccount> {
        // Wallets write the last byte in two ways, and either sign of `s` is valid.
        let signature = Signature::from_raw(signature).ok()?.normalized_s();
        if signature.recover_address_from_msg(self.message()).ok()? != self.wallet {
            return None;
        }
        let seed = keccak256([KEY_LABEL, &signature.as_bytes()[..64]].concat());
        let key = Wallet::from_bytes(&seed).ok()?;
        Some(PlayAccount { wallet: self.wallet, chain_id: self.chain_id, key })
    }
}
