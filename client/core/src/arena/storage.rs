//! Where the Arena stores a match's hash and its dispute, so that a node can be asked to prove them.

use alloy::primitives::{B256, U256, keccak256};
use alloy::sol_types::SolValue;

/// The hash of every match that has ended.
pub(crate) const ENDED: B256 = B256::with_last_byte(1);
/// The slots of the mappings `hashes` and `disputes`.
const HASHES: u64 = 1;
const DISPUTES: u64 = 3;

/// The slots from which the Arena works out the digest of the match with this id.
pub(crate) fn slots_of(id: B256) -> [U256; 3] {
    let entry = |mapping: u64| -> U256 { keccak256((id, mapping).abi_encode()).into() };
    [entry(HASHES), entry(DISPUTES), entry(DISPUTES).wrapping_add(U256::ONE)]
}

/// What the Arena's `digests` gives when the slots of a match hold these values.
pub(crate) fn digest_of([hash, dispute, latest]: [U256; 3]) -> B256 {
    // From its lowest bit, the slot has 40 bits of deadline, 32 of round and 8 of resigning seats.
    let deadline = dispute.as_limbs()[0] & ((1 << 40) - 1);
    let resigning = dispute.byte(9);
    if deadline == 0 || B256::from(hash) == ENDED {
        return hash.into();
    }
    disputed_digest(hash.into(), deadline, resigning, latest.into())
}

/// The digest of a match in dispute. `latest` is the hash of the last state that was shown.
pub(super) fn disputed_digest(epoch: B256, deadline: u64, resigning: u8, latest: B256) -> B256 {
    keccak256((epoch, deadline, u64::from(resigning), latest).abi_encode())
}
