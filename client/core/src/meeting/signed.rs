//! Messages that an account has signed.

use std::ops::Deref;

use alloy::primitives::{Address, Bytes, Signature};
use alloy::signers::SignerSync;
use alloy_rlp::{Decodable, Encodable, RlpDecodable, RlpEncodable};

use crate::chain::Wallet;
use crate::relay::nostr::LARGEST_NOTICE;

const FORMAT: u8 = 1;

/// What an account can say in a meeting.
pub trait Statement: Encodable + Decodable {
    /// The words that start what is signed, so that no signature serves another purpose.
    const HEADING: &str;

    /// The account that must have signed it.
    fn author(&self) -> Option<Address>;
}

#[derive(RlpEncodable, RlpDecodable)]
struct Envelope {
    format: u8,
    body: Bytes,
    signature: [u8; 65],
}

/// A statement with its author's signature (EIP-191).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signed<T> {
    statement: T,
    bytes: Bytes,
}

impl<T: Statement> Signed<T> {
    /// Signs a statement. Others take it only if `wallet` is its author's.
    pub fn new(statement: T, wallet: &Wallet) -> Self {
        let body: Bytes = alloy_rlp::encode(&statement).into();
        let signature = wallet.sign_message_sync(&Self::text(&body));
        let signature = signature.expect("a private key signs any message").as_bytes();
        let bytes = alloy_rlp::encode(Envelope { format: FORMAT, body, signature }).into();
        Self { statement, bytes }
    }

    /// The statement in these bytes, if its author has signed it.
    pub fn open(bytes: &[u8]) -> Option<Self> {
        Self::open_if(bytes, |_| true)
    }

    /// Does what [`Self::open`] does, and spends no time on the signature of a statement that is not wanted.
    pub fn open_if(bytes: &[u8], is_wanted: impl FnOnce(&T) -> bool) -> Option<Self> {
        let envelope = (bytes.len() <= LARGEST_NOTICE).then(|| alloy_rlp::decode_exact(bytes))?;
        let Envelope { format: FORMAT, body, signature } = envelope.ok()? else { return None };
        let statement: T = alloy_rlp::decode_exact(&body).ok().filter(is_wanted)?;
        let signature = Signature::from_raw_array(&signature).ok()?;
        let signer = signature.recover_address_from_msg(Self::text(&body)).ok()?;
        let bytes = Bytes::copy_from_slice(bytes);
        (statement.author() == Some(signer)).then_some(Self { statement, bytes })
    }

    /// The statement and the signature, as they travel.
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    fn text(body: &[u8]) -> Vec<u8> {
        [T::HEADING.as_bytes(), &[b'\n', FORMAT], body].concat()
    }
}

impl<T> Deref for Signed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.statement
    }
}
