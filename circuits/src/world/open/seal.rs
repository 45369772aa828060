//! One form for a room's record, an answer and an explorer's keys: `Poseidon(key) + a byte`.
//!
//! It hides the byte from whoever lacks the key. It binds it too, since a second opening takes two
//! hashes that differ by less than 256. Zero stands for nothing.

use ark_bn254::Fr;
use ark_ff::PrimeField;

use crate::builder::Builder;
use crate::gadgets::bits::{is_zero, pack, private_bits};
use crate::gadgets::poseidon::Domain;
use crate::wire::Wire;

const PAD: Domain = Domain::new("fogbound.open.pad");

/// A sealed byte, with the key that opens it. The default is nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Sealed {
    /// The public value, which hides the byte.
    pub value: Fr,
    /// The secret that opens the seal. A room's is its seed.
    pub key: Fr,
    /// The byte that is sealed.
    pub byte: u8,
}

impl Sealed {
    /// Seals `byte`. No key may seal twice.
    pub fn new(key: Fr, byte: u8) -> Self {
        Self { value: PAD.hash(key, Fr::default()) + Fr::from(byte), key, byte }
    }

    /// Opens a sealed value, or returns `None` if this is the wrong key.
    pub fn open(value: Fr, key: Fr) -> Option<Self> {
        let [byte, 0, 0, 0] = (value - Self::new(key, 0).value).into_bigint().0 else {
            return None;
        };
        Some(Self { value, key, byte: byte.try_into().ok()? })
    }

    /// Makes the sealed value the next public input, and opens it to so many bits. An absent seal
    /// opens to zeros.
    pub(super) fn input(&self, cs: &mut Builder<'_>, bits: usize) -> SealedWires {
        const OPENS: &str = "a seal opens to what it holds";
        let value = cs.input(self.value);
        let key = cs.private("a seal's key", self.key);
        let bits = private_bits(cs, "what a seal holds", self.byte.into(), bits);
        let absent = is_zero(cs, "only zero stands for nothing", &value);
        let sealed = seal(cs, &key, &pack(&bits));
        cs.enforce(OPENS, &absent.not(), &(sealed - value), &Wire::default());
        cs.enforce(OPENS, &absent, &pack(&bits), &Wire::default());
        SealedWires { present: absent.not(), key, bits }
    }
}

/// A [`Sealed`] in a circuit.
pub(super) struct SealedWires {
    pub present: Wire,
    pub key: Wire,
    pub bits: Vec<Wire>,
}

/// Computes the value of [`Sealed::new`] in a circuit.
pub(super) fn seal(cs: &mut Builder<'_>, key: &Wire, byte: &Wire) -> Wire {
    PAD.hash_wires(cs, key, &Wire::default()) + byte
}
