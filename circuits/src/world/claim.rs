//! The last input of each statement: a hash of the match, round and seat, above a byte of flags.

use ark_bn254::Fr;

use crate::builder::Builder;
use crate::gadgets::bits::{pack, private_bits};
use crate::wire::Wire;

/// The number of bits in the hash that binds a proof to its place.
pub const TAG_BITS: usize = 128;

const FLAGS: u64 = 1 << u8::BITS;

/// The claim of a proof that has no flags.
pub(super) fn bare_claim(tag: u128) -> Fr {
    Fr::from(tag) * Fr::from(FLAGS)
}

/// Makes the claim the next public input: `tag` above these flags, of which the first is lowest.
pub(super) fn claim(cs: &mut Builder<'_>, tag: u128, flags: &[Wire]) {
    let tag = pack(&private_bits(cs, "the tag", tag.into(), TAG_BITS));
    cs.output("the claim is true", &(tag * FLAGS + pack(flags)));
}
