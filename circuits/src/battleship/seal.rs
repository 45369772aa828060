//! Sealed messages: `ciphertext = message + Poseidon(match key, nonce)`.
//!
//! A message has 10 bits and a ciphertext 254, so finding a second key, nonce or message for a
//! ciphertext means breaking the hash. A ciphertext is therefore also the commitment to the
//! match key: whoever opens one and seals the next must use the same key for both.

use ark_bn254::Fr;
use ark_ff::PrimeField;

use super::board::{Answer, SQUARE_BITS};
use super::square::Square;
use crate::builder::Builder;
use crate::gadgets::bits::{pack, private_bits};
use crate::gadgets::curve::{SecretKey, SubgroupPoint};
use crate::gadgets::poseidon::Domain;
use crate::wire::Wire;

const PAD: Domain = Domain::new("fogbound.battleship.pad");
const ANSWER_BITS: usize = 3;
/// The square index that stands for "no shot". It is no square, so it misses.
const NO_SHOT: u8 = 127;

/// What one player tells the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message {
    /// The answer to the last shot.
    pub answer: Answer,
    /// The next shot. Only the greeting has none.
    pub shot: Option<Square>,
}

impl Message {
    /// The message that ends the set-up, for the first turn to answer.
    pub const GREETING: Self = Self { answer: Answer::Miss, shot: None };

    pub(super) fn packed(self) -> Fr {
        let answer = match self.answer {
            Answer::Miss => 0,
            Answer::Hit => 1,
            Answer::Sunk(length) => 1 + u64::from(length),
        };
        Fr::from(answer << SQUARE_BITS | u64::from(self.shot.map_or(NO_SHOT, Square::index)))
    }

    fn unpack(packed: Fr) -> Option<Self> {
        let [low, 0, 0, 0] = packed.into_bigint().0 else { return None };
        let answer = match low >> SQUARE_BITS {
            0 => Answer::Miss,
            1 => Answer::Hit,
            sunk @ 2..=6 => Answer::Sunk(sunk as u8 - 1),
            _ => return None,
        };
        let shot = match low as u8 & NO_SHOT {
            NO_SHOT => None,
            index => Some(Square::from_index(index)?),
        };
        Some(Self { answer, shot })
    }
}

/// A [`Message`] as the chain sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sealed {
    /// The value that makes the pad fresh. It comes from the sender's freshly salted commitment.
    pub nonce: Fr,
    /// The message plus the pad.
    pub ciphertext: Fr,
}

/// The key of one match. It opens shots and answers, and nothing else.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct MatchKey(pub Fr);

impl MatchKey {
    /// The key that both players arrive at: the x coordinate of their Diffie-Hellman point.
    pub fn agree(own: &SecretKey, peer: &SubgroupPoint) -> Self {
        Self(own.times(peer).coordinates()[0])
    }

    /// Encrypts `message` with the pad that this key and `nonce` give.
    pub fn seal(self, nonce: Fr, message: Message) -> Sealed {
        Sealed { nonce, ciphertext: message.packed() + PAD.hash(self.0, nonce) }
    }

    /// Decrypts a message, or returns `None` if this is the wrong key.
    pub fn open(self, sealed: Sealed) -> Option<Message> {
        Message::unpack(sealed.ciphertext - PAD.hash(self.0, sealed.nonce))
    }
}

/// Computes [`MatchKey::seal`] in a circuit, for a packed message.
pub(super) fn seal(cs: &mut Builder<'_>, key: &Wire, nonce: &Wire, message: &Wire) -> Wire {
    PAD.hash_wires(cs, key, nonce) + message
}

/// Packs an answer and a shot into a message. The answer is 0 for a miss, else 1 plus any length
/// sunk.
pub(super) fn message(answer: &Wire, shot: &Wire) -> Wire {
    answer * (1u64 << SQUARE_BITS) + shot
}

/// Allocates a message as private bits, and returns its packed form and its shot.
pub(super) fn private_message(cs: &mut Builder<'_>, message: Message) -> (Wire, Wire) {
    let count = SQUARE_BITS + ANSWER_BITS;
    let bits = private_bits(cs, "the message received is made of bits", message.packed(), count);
    (pack(&bits), pack(&bits[..SQUARE_BITS]))
}
