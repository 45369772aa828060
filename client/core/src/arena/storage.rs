//! Where the Arena stores a match's hash and its dispute, so that a node can be asked to prove them.

use alloy::primitives::{B256, U256, keccak256};
use alloy::sol_types::SolValue;

use super::round::Seats;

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
    // From its lowest bit, the slot has 40 bits of deadline, 32 of round, and 8 each of resigning and
    // confirming seats.
    let deadline = dispute.as_limbs()[0] & ((1 << 40) - 1);
    let seats = [dispute.byte(9), dispute.byte(10)].map(Seats);
    if deadline == 0 || B256::from(hash) == ENDED {
        return hash.into();
    }
    disputed_digest(hash.into(), deadline, seats, latest.into())
}

/// The digest of a match in dispute. `seats` are those that resign and those that confirm. `latest` is the
/// hash of the last state that was shown.
pub(super) fn disputed_digest(epoch: B256, deadline: u64, seats: [Seats; 2], latest: B256) -> B256 {
    keccak256((epoch, deadline, seats.map(|seats| u64::from(seats.0)), latest).abi_encode())
}
