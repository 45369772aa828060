//! Dice that one seat alone sees, in plain Rust and in a circuit.
//!
//! *These faces are the lowest digits of the hash of my committed key and this seed.*

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;

use crate::builder::{Builder, Statement};
use crate::gadgets::bits::{enforce_at_most, low_bits, low_u128, pack, private_bits};
use crate::gadgets::poseidon::Domain;
use crate::wire::Wire;

const COMMITMENT: Domain = Domain::new("fogbound.draw.key");
const ROLL: Domain = Domain::new("fogbound.draw.roll");
/// How many bits of the hash are used, which is what [`low_bits`] gives.
const BITS: usize = 126;

/// Hides a key. It needs no salt, since a key is random.
pub(super) fn commitment(key: Fr) -> Fr {
    COMMITMENT.hash(key, Fr::ZERO)
}

/// What one seat's dice in one draw follow from. [`DrawKey::roll`](super::DrawKey::roll) gives it.
#[derive(Clone, Copy, Default)]
pub struct Roll {
    /// The seat's secret key.
    pub key: Fr,
    /// The draw's public seed for that seat.
    pub seed: Fr,
}

/// A number of equal dice, whose faces count from zero.
#[derive(Clone, Copy, Debug)]
pub struct Dice {
    count: u32,
    sides: u8,
}

impl Dice {
    /// So many dice with so many sides each.
    ///
    /// # Panics
    ///
    /// A die needs two sides, and all together must have fewer than 2^64 outcomes. That keeps the
    /// distance from perfect dice below 2^-63, and the circuit's sums far below the field's order.
    pub const fn new(count: u32, sides: u8) -> Self {
        assert!(sides >= 2, "a die has at least two sides");
        let outcomes = (sides as u64).checked_pow(count);
        assert!(outcomes.is_some(), "the dice of one roll must have fewer than 2^64 outcomes");
        Self { count, sides }
    }

    /// The faces that `roll` gives.
    pub fn faces(self, roll: &Roll) -> Vec<u8> {
        self.divide(ROLL.hash(roll.key, roll.seed)).0
    }

    /// Computes [`Self::faces`] in a circuit. It adds two public inputs, the key's commitment and the
    /// seed, which the Rules get from `Draws.secretInputs`.
    pub fn face_wires(self, cs: &mut Builder<'_>, roll: &Roll) -> Vec<Wire> {
        let key = cs.private("the draw's key", roll.key);
        let commitment = COMMITMENT.hash_wires(cs, &key, &Wire::default());
        cs.output("the key is the one committed to", &commitment);
        let seed = cs.input(roll.seed);
        let hash = ROLL.hash_wires(cs, &key, &seed);
        let number = pack(&low_bits(cs, "a roll is the low bits of its hash", &hash));

        // With the faces and the quotient in their ranges, no sum wraps, and a number has one division.
        let (faces, quotient) = self.divide(number.value());
        let faces: Vec<Wire> =
            faces.iter().map(|&face| cs.private("a face", face.into())).collect();
        for face in &faces {
            enforce_at_most(cs, "a face is on its die", face, u64::from(self.sides) - 1);
        }
        let quotient = pack(&private_bits(cs, "a roll's quotient is small", quotient.into(), BITS));
        let whole = faces.iter().rev().fold(quotient, |high, face| high * self.sides + face);
        cs.enforce_equal("the faces are the roll's lowest digits", &whole, &number);
        faces
    }

    /// Splits the low bits of `hash` into the faces, least significant first, and what is left above them.
    fn divide(self, hash: Fr) -> (Vec<u8>, u128) {
        let sides = u128::from(self.sides);
        let mut rest = low_u128(hash) % (1 << BITS);
        let mut faces = Vec::new();
        for _ in 0..self.count {
            faces.push((rest % sides) as u8);
            rest /= sides;
        }
        (faces, rest)
    }
}

/// The statement that shows a whole roll, and keeps the key for later ones. Its inputs are the commitment,
/// the seed, and each face.
#[derive(Clone, Copy)]
pub struct ShownDice {
    /// What is rolled.
    pub dice: Dice,
    /// The prover's roll.
    pub roll: Roll,
}

impl ShownDice {
    /// A true statement about five dice with six sides.
    pub fn example() -> Self {
        Self { dice: Dice::new(5, 6), roll: Roll { key: Fr::from(1), seed: Fr::from(2) } }
    }
}

impl Statement for ShownDice {
    fn build(&self, cs: &mut Builder<'_>) {
        for face in self.dice.face_wires(cs, &self.roll) {
            cs.output("the faces are those shown", &face);
        }
    }
}
