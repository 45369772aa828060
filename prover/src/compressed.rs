//! Reads many compressed points at once, in the form that arkworks writes.
//!
//! A point is its x, little-endian, and in G2 the real part comes first. The top bit of the last
//! byte says that y is the larger of its two values. The bit below it marks the identity, all of
//! whose other bits are zero. So each point has one encoding, and no other is taken.

use ark_bn254::{G1Affine, G2Affine};
use ark_ec::short_weierstrass::{Affine, SWCurveConfig, SWFlags};
use ark_ff::{Field, Zero};
use ark_serialize::CanonicalDeserializeWithFlags;
use rayon::prelude::*;

use crate::roots::{Roots, roots};

/// The size of a point of G1.
pub const G1_BYTES: usize = 32;
/// The size of a point of G2.
pub const G2_BYTES: usize = 64;

/// The number of points in one parallel task.
const BATCH: usize = 256;

/// Why bytes are no point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum BadPoint {
    #[error("a point that is not in its one valid encoding")]
    Encoding,
    #[error("a point that is off its curve")]
    OffCurve,
}

/// Reads points of G1.
pub fn read_g1(bytes: &[u8]) -> Result<Vec<G1Affine>, BadPoint> {
    read(bytes, G1_BYTES)
}

/// Reads points of G2's curve. They may lie outside the subgroup.
pub fn read_g2(bytes: &[u8]) -> Result<Vec<G2Affine>, BadPoint> {
    read(bytes, G2_BYTES)
}

fn read<G: SWCurveConfig<BaseField: Roots>>(
    bytes: &[u8],
    size: usize,
) -> Result<Vec<Affine<G>>, BadPoint> {
    let batches = bytes.par_chunks(BATCH * size).map(|bytes| read_batch(bytes, size));
    Ok(batches.collect::<Result<Vec<_>, _>>()?.concat())
}

fn read_batch<G: SWCurveConfig<BaseField: Roots>>(
    bytes: &[u8],
    size: usize,
) -> Result<Vec<Affine<G>>, BadPoint> {
    let parsed = bytes.chunks(size).map(G::BaseField::deserialize_with_flags);
    let parsed: Vec<(G::BaseField, SWFlags)> =
        parsed.collect::<Result<_, _>>().map_err(|_| BadPoint::Encoding)?;
    let squares: Vec<_> = parsed.iter().map(|(x, _)| G::add_b(x.square() * x)).collect();
    let roots = roots(&squares);
    let point = |at: usize| {
        let (x, flags) = parsed[at];
        if flags.is_infinity() {
            return x.is_zero().then(Affine::identity).ok_or(BadPoint::Encoding);
        }
        if roots[at].square() != squares[at] {
            return Err(BadPoint::OffCurve);
        }
        let point = Affine::new_unchecked(x, roots[at]);
        Ok(if point.to_flags() == flags { point } else { -point })
    };
    (0..parsed.len()).map(point).collect()
}
