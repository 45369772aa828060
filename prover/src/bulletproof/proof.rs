//! A proof's messages, and their bytes.

use ark_bn254::{Fr, G1Affine};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};

use super::shape::Shape;
use crate::compressed::read_g1;

/// The size of a point, and of a scalar.
const ITEM_BYTES: usize = 32;
/// The number of points before those of the rounds.
const FIRST_POINTS: usize = 8;
/// The number of scalars before those of the tail.
const FIRST_SCALARS: usize = 3;
/// The powers of `x` whose coefficients in `t` are committed to. The verifier computes the second.
pub const COMMITTED_POWERS: [usize; 5] = [1, 3, 4, 5, 6];

/// All that a prover says. Its bytes are the points and then the scalars, each in this order.
pub struct Proof {
    /// The commitments to the gates' factors, to their outputs and to the masks: `A_I`, `A_O`, `S`.
    pub wires: [G1Affine; 3],
    /// The commitments to the coefficients of [`COMMITTED_POWERS`].
    pub coefficients: [G1Affine; 5],
    /// The points `L` and `R` of each round.
    pub rounds: Vec<[G1Affine; 2]>,
    /// The value `t(x)`, its blinding `τ`, and the vectors' blinding `μ`.
    pub openings: [Fr; 3],
    /// The left and the right vector after the last round.
    pub tail: [Vec<Fr>; 2],
}

impl Proof {
    /// The size of a proof of this shape.
    pub fn bytes(shape: Shape) -> usize {
        ITEM_BYTES * (FIRST_POINTS + 2 * shape.rounds + FIRST_SCALARS + 2 * shape.tail)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let points = self.wires.iter().chain(&self.coefficients).chain(self.rounds.as_flattened());
        let scalars = self.openings.iter().chain(self.tail.iter().flatten());
        points.flat_map(encode).chain(scalars.flat_map(encode)).collect()
    }

    /// Reads a proof. It refuses any other length, and any item that is not in its one encoding.
    pub fn from_bytes(bytes: &[u8], shape: Shape) -> Option<Self> {
        if bytes.len() != Self::bytes(shape) {
            return None;
        }
        let (points, scalars) = bytes.split_at(ITEM_BYTES * (FIRST_POINTS + 2 * shape.rounds));
        let points = read_g1(points).ok()?;
        let scalars = scalars.chunks(ITEM_BYTES).map(Fr::deserialize_compressed);
        let scalars: Vec<Fr> = scalars.collect::<Result<_, _>>().ok()?;

        let (wires, points) = points.split_first_chunk()?;
        let (coefficients, rounds) = points.split_first_chunk()?;
        let (openings, tail) = scalars.split_first_chunk()?;
        let (left, right) = tail.split_at(shape.tail);
        Some(Self {
            wires: *wires,
            coefficients: *coefficients,
            rounds: rounds.as_chunks().0.to_vec(),
            openings: *openings,
            tail: [left.to_vec(), right.to_vec()],
        })
    }
}

/// The bytes of a point or a scalar.
pub fn encode(item: &impl CanonicalSerialize) -> [u8; ITEM_BYTES] {
    let mut bytes = [0; ITEM_BYTES];
    item.serialize_compressed(&mut bytes[..]).expect("points and scalars have 32 bytes");
    bytes
}
