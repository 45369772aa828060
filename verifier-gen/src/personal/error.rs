//! How a personal key fails its check.

use fogbound_prover::compressed::BadPoint;

use crate::UnsoundKey;

/// Why nobody should prove under somebody else's key.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum BadKey {
    #[error("this is not a personal key")]
    WrongKind,
    #[error("the key has format {0}, which this release cannot read")]
    Version(u8),
    #[error("the key has {found} bytes, but one for this circuit has {expected}")]
    Size { expected: usize, found: usize },
    #[error("the key's {0} section holds {1}")]
    Point(&'static str, BadPoint),
    #[error("the key's B section holds a point that is outside the subgroup")]
    OutsideSubgroup,
    #[error(transparent)]
    Unsound(#[from] UnsoundKey),
    #[error("the key was changed, or its maker has not proved that it knows the key's delta")]
    UnknownDelta,
    #[error("the key does not give a valid proof for every witness of this circuit")]
    Incomplete,
}
