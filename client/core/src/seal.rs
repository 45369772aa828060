//! A move's secret, sealed so that it can travel with the move and only its mover's account can read it.
//!
//! A seal is a nonce, and then the ChaCha20-Poly1305 encryption of the secret's length, the secret and
//! padding. The key derives from the account's and the match. The round, the seat and the move are associated data.

use alloy::primitives::{B256, Bytes, keccak256};
use alloy::sol_types::SolValue;
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{ChaCha20Poly1305, KeyInit};

use crate::chain::Wallet;
use crate::game::{Move, Place};

const NONCE_BYTES: usize = 12;
/// The most bytes of a seal, as on the chain. A longer one could make a move too large for the others' backups.
const LONGEST_SEAL: usize = 4096;

/// A move as it travels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SealedMove {
    /// What the Rules check.
    pub data: Bytes,
    /// The move's secret, sealed. It is empty if the move has none.
    pub seal: Bytes,
}

impl SealedMove {
    /// The content of a channel's message: the seal's length in two bytes, the seal, and the data.
    pub fn to_content(&self) -> Bytes {
        let length = u16::try_from(self.seal.len()).unwrap_or(u16::MAX);
        [&length.to_be_bytes()[..], &self.seal, &self.data].concat().into()
    }

    /// The move in a message's content, unless that is malformed.
    pub fn from_content(content: &Bytes) -> Option<Self> {
        let end = 2 + usize::from(u16::from_be_bytes(*content.first_chunk()?));
        (end <= content.len().min(2 + LONGEST_SEAL))
            .then(|| Self { seal: content.slice(2..end), data: content.slice(end..) })
    }
}

/// Seals a move's secret, padded to a multiple of `block` bytes.
///
/// The nonce is a keyed hash of all that is sealed. So another move gets another nonce even from a seat that
/// has lost its journal, and the same move always makes the same transaction.
pub(crate) fn seal(wallet: &Wallet, place: Place, made: Move, block: usize) -> SealedMove {
    let Move { data, secret } = made;
    if secret.is_empty() {
        return SealedMove { data, seal: Bytes::new() };
    }
    let mut plain = [&(secret.len() as u16).to_be_bytes()[..], &secret].concat();
    plain.resize(2 + secret.len().next_multiple_of(block.max(1)), 0);
    let aad = associated_data(place, &data);
    let hash = keccak256([&key(b"Fogbound seal nonce", wallet, place)[..], &aad, &plain].concat());
    let nonce = &hash[..NONCE_BYTES];
    let sealed = cipher(wallet, place).encrypt(nonce.into(), Payload { msg: &plain, aad: &aad });
    let sealed = sealed.expect("a secret is far shorter than the cipher allows");
    SealedMove { data, seal: [nonce, &sealed].concat().into() }
}

/// The secret in a seal, if this account sealed it for this very move. An empty seal holds an empty secret.
pub(crate) fn open(wallet: &Wallet, place: Place, data: &[u8], seal: &[u8]) -> Option<Vec<u8>> {
    if seal.is_empty() {
        return Some(Vec::new());
    }
    let (nonce, msg) = seal.split_at_checked(NONCE_BYTES)?;
    let aad = associated_data(place, data);
    let plain = cipher(wallet, place).decrypt(nonce.into(), Payload { msg, aad: &aad }).ok()?;
    let (length, padded) = plain.split_first_chunk()?;
    Some(padded.get(..u16::from_be_bytes(*length).into())?.to_vec())
}

fn cipher(wallet: &Wallet, place: Place) -> ChaCha20Poly1305 {
    ChaCha20Poly1305::new(&key(b"Fogbound seal key", wallet, place).0.into())
}

fn key(purpose: &[u8], wallet: &Wallet, place: Place) -> B256 {
    keccak256([purpose, &wallet.to_bytes()[..], &place.context[..]].concat())
}

fn associated_data(place: Place, data: &[u8]) -> Vec<u8> {
    (place.context, place.round, u32::from(place.seat), keccak256(data)).abi_encode()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chain::development_wallet;

    const PLACE: Place = Place { context: B256::repeat_byte(7), round: 3, seat: 1 };

    fn sealed(data: &'static [u8], secret: &[u8]) -> SealedMove {
        seal(&development_wallet(0), PLACE, Move { data: data.into(), secret: secret.into() }, 80)
    }

    #[test]
    fn every_secret_comes_back_and_its_length_stays_hidden_within_a_block() {
        for length in 1..=200usize {
            let secret: Vec<u8> = (0..length).map(|at| at as u8).collect();
            let made = sealed(b"move", &secret);
            assert_eq!(made.seal.len(), 30 + length.div_ceil(80) * 80);
            assert_eq!(open(&development_wallet(0), PLACE, b"move", &made.seal), Some(secret));
            assert_eq!(SealedMove::from_content(&made.to_content()), Some(made));
        }
    }

    #[test]
    fn a_seal_opens_only_for_its_account_place_and_move() {
        let own = development_wallet(0);
        let seal = sealed(b"move", b"secret").seal;
        assert_eq!(open(&development_wallet(1), PLACE, b"move", &seal), None);
        assert_eq!(open(&own, PLACE, b"other", &seal), None);
        for place in [
            Place { context: B256::ZERO, ..PLACE },
            Place { round: 4, ..PLACE },
            Place { seat: 0, ..PLACE },
        ] {
            assert_eq!(open(&own, place, b"move", &seal), None);
        }
        for length in 1..seal.len() {
            assert_eq!(open(&own, PLACE, b"move", &seal[..length]), None);
        }
    }

    #[test]
    fn a_move_with_a_seal_that_the_arena_would_refuse_is_malformed() {
        for (length, is_taken) in [(LONGEST_SEAL, true), (LONGEST_SEAL + 1, false)] {
            let made = SealedMove { data: Bytes::new(), seal: vec![0; length].into() };
            assert_eq!(SealedMove::from_content(&made.to_content()).is_some(), is_taken);
        }
    }

    #[test]
    fn two_moves_for_one_place_never_share_a_nonce() {
        let nonce = |data, secret| sealed(data, secret).seal.slice(..NONCE_BYTES);
        assert_eq!(nonce(b"move", b"one"), nonce(b"move", b"one"));
        assert_ne!(nonce(b"move", b"one"), nonce(b"move", b"two"));
        assert_ne!(nonce(b"move", b"one"), nonce(b"other", b"one"));
    }
}
