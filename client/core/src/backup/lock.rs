//! Encrypts backups to the account that makes them.

use alloy::primitives::{B256, Bytes, keccak256};
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{ChaCha20Poly1305, KeyInit};

use crate::chain::Wallet;

const FORMAT: u8 = 1;
const NONCE_BYTES: usize = 12;

/// One account's key to its backups.
#[derive(Clone)]
pub(super) struct Lock(B256);

impl Lock {
    pub fn of(wallet: &Wallet) -> Self {
        Self(keccak256([b"Fogbound backup", &wallet.to_bytes()[..]].concat()))
    }

    /// The account's own topic for a public subject. Nobody else can tell what lies under it, or aim junk at it.
    pub fn topic(&self, subject: B256) -> B256 {
        self.derive(b"topic", subject)
    }

    /// Encrypts bytes that belong under `topic`. The same bytes give the same result, so a relay that has
    /// them is not sent them again.
    pub fn close(&self, topic: B256, plain: &[u8]) -> Bytes {
        let hash = self.derive(b"nonce", keccak256([topic, keccak256(plain)].concat()));
        let nonce = &hash[..NONCE_BYTES];
        let closed = self.cipher().encrypt(nonce.into(), Payload { msg: plain, aad: &topic[..] });
        [&[FORMAT], nonce, &closed.expect("a backup is far shorter than the cipher allows")]
            .concat()
            .into()
    }

    /// The bytes that this account has encrypted for `topic`, if these are such.
    pub fn open(&self, topic: B256, closed: &[u8]) -> Option<Vec<u8>> {
        let (nonce, msg) = closed.strip_prefix(&[FORMAT])?.split_at_checked(NONCE_BYTES)?;
        self.cipher().decrypt(nonce.into(), Payload { msg, aad: &topic[..] }).ok()
    }

    fn cipher(&self) -> ChaCha20Poly1305 {
        ChaCha20Poly1305::new(&self.derive(b"cipher", B256::ZERO).0.into())
    }

    fn derive(&self, purpose: &[u8], subject: B256) -> B256 {
        keccak256([&self.0[..], &subject[..], purpose].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chain::development_wallet;

    #[test]
    fn a_backup_opens_only_whole_for_its_account_and_under_its_topic() {
        let [own, other] = [0, 1].map(|account| Lock::of(&development_wallet(account)));
        let topic = own.topic(B256::ZERO);
        let closed = own.close(topic, b"backup");
        assert_eq!(own.open(topic, &closed).unwrap(), b"backup");
        assert_ne!(topic, other.topic(B256::ZERO));
        assert_eq!(other.open(topic, &closed), None);
        assert_eq!(own.open(B256::ZERO, &closed), None);
        for at in 0..closed.len() {
            let mut changed = closed.to_vec();
            changed[at] ^= 1;
            assert_eq!(own.open(topic, &changed), None);
            assert_eq!(own.open(topic, &closed[..at]), None);
        }
    }

    #[test]
    fn no_two_backups_share_a_nonce() {
        let lock = Lock::of(&development_wallet(0));
        let nonce =
            |topic, plain| lock.close(B256::repeat_byte(topic), plain).slice(1..=NONCE_BYTES);
        assert_eq!(nonce(0, b"one"), nonce(0, b"one"));
        assert_ne!(nonce(0, b"one"), nonce(0, b"two"));
        assert_ne!(nonce(0, b"one"), nonce(1, b"one"));
    }
}
