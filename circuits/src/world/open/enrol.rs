//! The enrolment proof.
//!
//! *I know the secret of this public key,* so others can encrypt to it.
//!
//! The inputs are the key's x and the claim.

use crate::builder::{Builder, Statement};
use crate::gadgets::curve::{SecretKey, SecretKeyWires};
use crate::gadgets::fixed_base::GENERATOR;
use crate::world::claim::claim;

/// The statement of the enrolment proof: an explorer knows the secret of its public key.
#[derive(Clone)]
pub struct Enrol {
    /// The hash that binds the proof to its match, round and seat.
    pub tag: u128,
    /// The explorer's key.
    pub secret: SecretKey,
}

impl Enrol {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        Self { tag: 0, secret: SecretKey([1; 31]) }
    }
}

impl Statement for Enrol {
    fn build(&self, cs: &mut Builder<'_>) {
        output_public_key(cs, &self.secret);
        claim(cs, self.tag, &[]);
    }
}

/// Makes the x of the public key of `secret` the next public input.
pub(super) fn output_public_key(cs: &mut Builder<'_>, secret: &SecretKey) -> SecretKeyWires {
    let secret = secret.wires(cs);
    let public = GENERATOR.times(cs, &secret);
    cs.output("the public key is the secret's", public.x());
    secret
}
