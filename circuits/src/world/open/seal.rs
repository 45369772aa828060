//! One form for a room's record, an answer and an explorer's keys: `Poseidon(key) + a code`.
//!
//! It hides the code from whoever lacks the key. It binds it too, since a code has at most twelve bits,
//! and a second opening takes two hashes that differ by less than 2^12. Zero stands for nothing.

use ark_bn254::Fr;
use ark_ff::PrimeField;

use crate::builder::Builder;
use crate::gadgets::bits::{is_zero, pack, private_bits};
use crate::gadgets::poseidon::Domain;
use crate::wire::Wire;
use crate::world::keyring::KeyringWires;
use crate::world::room::RoomWires;

const PAD: Domain = Domain::new("fogbound.open.pad");

/// A sealed code, with the key that opens it. The default is nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Sealed {
    /// The public value, which hides the code.
    pub value: Fr,
    /// The secret that opens the seal. A room's is its seed.
    pub key: Fr,
    /// The code that is sealed.
    pub code: u16,
}

impl Sealed {
    /// Seals `code`. No key may seal twice.
    pub fn new(key: Fr, code: u16) -> Self {
        Self { value: PAD.hash(key, Fr::default()) + Fr::from(code), key, code }
    }

    /// Opens a sealed value, or returns `None` if this is the wrong key.
    pub fn open(value: Fr, key: Fr) -> Option<Self> {
        let [code, 0, 0, 0] = (value - Self::new(key, 0).value).into_bigint().0 else {
            return None;
        };
        Some(Self { value, key, code: code.try_into().ok()? })
    }

    /// Makes the sealed value the next public input, and opens it to so many bits. An absent seal
    /// opens to zeros.
    pub(super) fn input(&self, cs: &mut Builder<'_>, bits: usize) -> SealedWires {
        const OPENS: &str = "a seal opens to what it holds";
        let value = cs.input(self.value);
        let key = cs.private("a seal's key", self.key);
        let bits = private_bits(cs, "what a seal holds", self.code.into(), bits);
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
pub(super) fn seal(cs: &mut Builder<'_>, key: &Wire, code: &Wire) -> Wire {
    PAD.hash_wires(cs, key, &Wire::default()) + code
}

/// Takes what `room` holds. The sealed `keys` are the next public input, and the one after is the keys
/// that are then held, sealed under `salt` so that nobody sees whether they changed. Returns the keys
/// from before, and the flags of [`KeyringWires::enter`].
pub(super) fn enter(
    cs: &mut Builder<'_>,
    room: &RoomWires,
    keys: &Sealed,
    salt: Fr,
) -> (KeyringWires, [Wire; 2]) {
    let before = KeyringWires::of(&keys.input(cs, KeyringWires::BITS).bits);
    let (after, news) = before.enter(cs, &room.content, &room.biome);
    let salt = cs.private("the salt", salt);
    let sealed = seal(cs, &salt, &after.code());
    cs.output("the new seal holds the keys", &sealed);
    (before, news)
}
