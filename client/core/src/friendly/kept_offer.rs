//! A friendly offer as bytes, with which its host can put it out again.

use alloy::primitives::{B256, Bytes};
use alloy_rlp::{RlpDecodable, RlpEncodable};

use crate::chain::Wallet;
use crate::meeting::{Offer, Signed};

const FORMAT_VERSION: u8 = 1;

/// An offer with the key that signed it, which is as secret as the host's journal.
#[derive(Clone)]
pub struct KeptOffer {
    /// The offer.
    pub offer: Signed<Offer>,
    /// Whether it stays out of the lobby.
    pub is_private: bool,
    pub(super) signer: Wallet,
}

#[derive(RlpEncodable, RlpDecodable)]
struct Fields {
    format: u8,
    offer: Bytes,
    is_private: bool,
    key: B256,
}

impl KeptOffer {
    /// The format's version and the fields, as RLP.
    pub fn to_bytes(&self) -> Vec<u8> {
        alloy_rlp::encode(Fields {
            format: FORMAT_VERSION,
            offer: Bytes::copy_from_slice(self.offer.bytes()),
            is_private: self.is_private,
            key: self.signer.to_bytes(),
        })
    }

    /// Reads what [`Self::to_bytes`] gave. There is nothing if the bytes are damaged, or of another format.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let Fields { format, offer, is_private, key } = alloy_rlp::decode_exact(bytes).ok()?;
        let offer: Signed<Offer> = Signed::open(&offer)?;
        let signer = Wallet::from_bytes(&key).ok()?;
        let is_whole = format == FORMAT_VERSION && signer.address() == offer.host();
        is_whole.then_some(Self { offer, is_private, signer })
    }
}
