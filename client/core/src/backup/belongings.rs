//! What a seat needs besides the chain and the transcript, and its way to a relay and back.

use alloy::primitives::{B256, Bytes};
use alloy_rlp::{RlpDecodable, RlpEncodable};

use super::lock::Lock;
use crate::chain::Wallet;
use crate::keys::{KeyOrigin, Keys, VerifyingKeys};
use crate::relay::{Courier, Parcel, ParcelError, Progress};

/// What belongings are encrypted for. It names no match, so a rematch finds the same parcel at the relay.
const ANY_MATCH: B256 = B256::ZERO;

/// A seat's personal keys and its attachment. A ceremony's keys are left out, since all players have their folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Belongings {
    /// The personal keys under which the seat proves.
    pub(crate) proving: Bytes,
    /// The personal keys that check the opponent's proofs.
    pub(crate) others: VerifyingKeys,
    /// The part of the terms that is too large for the chain.
    pub attachment: Bytes,
}

impl Belongings {
    pub(crate) fn new(keys: &Keys, attachment: Bytes) -> Self {
        if keys.origin() != KeyOrigin::Personal {
            return Self { attachment, ..Self::default() };
        }
        Self { proving: keys.personal_bytes.clone(), others: keys.others().clone(), attachment }
    }

    /// Whether the match has personal keys.
    pub fn has_keys(&self) -> bool {
        !self.proving.is_empty()
    }

    /// Packs them for the match with this context. The parcel's label, which is filed by match, names its digest.
    pub(super) fn pack(&self, lock: &Lock, context: B256) -> Result<Parcel, ParcelError> {
        let parcel = Parcel::new(lock.close(ANY_MATCH, &alloy_rlp::encode(self)))?;
        let topic = lock.topic(context);
        let label = lock.close(topic, &parcel.digest()[..]);
        Ok(parcel.with_label(topic, label))
    }

    /// Fetches what `wallet` has left with the courier's relays for the match with this context.
    pub async fn fetch(
        courier: &Courier,
        wallet: &Wallet,
        context: B256,
        report: impl FnMut(Progress),
    ) -> Result<Self, ParcelError> {
        let lock = Lock::of(wallet);
        let topic = lock.topic(context);
        let read = |label: &[u8]| B256::try_from(&lock.open(topic, label)?[..]).ok();
        let digest = courier.find_label(topic, read).await?;
        let closed = courier.fetch(digest, Parcel::LARGEST, report).await?;
        let plain = lock.open(ANY_MATCH, &closed).ok_or(ParcelError::Malformed)?;
        alloy_rlp::decode_exact(plain).map_err(|_| ParcelError::Malformed)
    }
}
