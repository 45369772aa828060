//! The verifying keys under which one seat proves, and where a match's keys come from.

use alloy::primitives::{B256, Bytes, keccak256};
use alloy_rlp::{BufMut, Decodable, Encodable, RlpDecodableWrapper, RlpEncodableWrapper};
use fogbound_prover::VerifyingKey;
use verifier_gen::evm::key_words;

use super::error::KeyError;

/// A verifying key for each of a game's circuits, as its verifiers take them.
#[derive(Clone, Debug, Default, PartialEq, Eq, RlpEncodableWrapper, RlpDecodableWrapper)]
pub struct VerifyingKeys(pub Vec<Bytes>);

impl VerifyingKeys {
    /// Encodes these keys. It fails if anybody could forge proofs under one.
    pub fn new<'a>(keys: impl IntoIterator<Item = &'a VerifyingKey>) -> Result<Self, KeyError> {
        let encode = |key| Ok(key_words(key)?.concat().into());
        keys.into_iter().map(encode).collect::<Result<_, _>>().map(Self)
    }

    /// What a match's terms say of them: the hash of their joined hashes.
    pub fn commitment(&self) -> B256 {
        keccak256(self.0.iter().flat_map(keccak256).collect::<Vec<u8>>())
    }
}

/// Who made a match's keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyOrigin {
    /// They come from a public seed, so anybody can forge proofs.
    Development,
    /// Each seat proves under keys that its opponent made.
    Personal,
    /// All seats prove under the ceremony's keys with this digest.
    Ceremony(B256),
    /// There are no keys. Only a friendly match can do without.
    Bulletproofs,
}

impl KeyOrigin {
    /// The name of the proof system.
    pub fn proof_system(self) -> &'static str {
        if self == Self::Bulletproofs { "Bulletproofs" } else { "Groth16" }
    }

    /// The digest of the keys, if they are a ceremony's.
    pub fn ceremony(self) -> Option<B256> {
        if let Self::Ceremony(digest) = self { Some(digest) } else { None }
    }
}

/// The stored form is empty for development keys, the byte 1 for personal ones, the byte 2 for none, or
/// else the digest.
impl Encodable for KeyOrigin {
    fn encode(&self, out: &mut dyn BufMut) {
        let bytes: &[u8] = match self {
            Self::Development => &[],
            Self::Personal => &[1],
            Self::Bulletproofs => &[2],
            Self::Ceremony(digest) => &digest[..],
        };
        bytes.encode(out);
    }
}

impl Decodable for KeyOrigin {
    fn decode(bytes: &mut &[u8]) -> alloy_rlp::Result<Self> {
        match &Bytes::decode(bytes)?[..] {
            [] => Ok(Self::Development),
            [1] => Ok(Self::Personal),
            [2] => Ok(Self::Bulletproofs),
            digest => B256::try_from(digest)
                .map(Self::Ceremony)
                .map_err(|_| alloy_rlp::Error::UnexpectedLength),
        }
    }
}
