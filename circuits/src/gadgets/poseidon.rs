//! Poseidon with circomlib's parameters, x^5 and 8 full rounds. A permutation is one element wider
//! than what it hashes, and that element holds a domain tag. The wider it is, the less each value
//! costs: 120 constraints for each of two, and 42 for each of twelve.

use std::sync::OnceLock;

use ark_bn254::Fr;
use ark_ff::{Field, PrimeField};

use super::permutation::Permutation;
use crate::builder::Builder;
use crate::wire::Wire;

/// The most values that one permutation hashes.
const MOST_VALUES: usize = 12;
const RULE: &str = "a hash is computed faithfully";

/// The permutation that hashes so many values.
fn permutation(values: usize) -> &'static Permutation {
    static MADE: [OnceLock<Permutation>; MOST_VALUES] = [const { OnceLock::new() }; MOST_VALUES];
    MADE[values - 1].get_or_init(|| Permutation::new(values + 1))
}

/// A tag that sets one use of the hash apart. Hashes in different domains are unrelated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Domain(&'static str);

impl Domain {
    /// A domain named by up to 31 bytes, which fit one field element.
    pub const fn new(name: &'static str) -> Self {
        assert!(name.len() < 32, "a domain's name must fit a field element");
        Self(name)
    }

    fn tag(self) -> Fr {
        Fr::from_be_bytes_mod_order(self.0.as_bytes())
    }

    /// The hash of `left` and `right`.
    pub fn hash(self, left: Fr, right: Fr) -> Fr {
        self.compress(&[left, right])
    }

    /// The hash of a list, which is not empty. Lists of different lengths may collide, so each
    /// use of a domain must fix its length.
    pub fn hash_many(self, values: &[Fr]) -> Fr {
        chain(values, |block| self.compress(block))
    }

    fn compress(self, block: &[Fr]) -> Fr {
        permutation(block.len())
            .first_lane([&[self.tag()], block].concat(), |base| base.square().square() * base)
    }

    /// Computes [`Self::hash`] in a circuit, for 240 constraints.
    pub fn hash_wires(self, cs: &mut Builder<'_>, left: &Wire, right: &Wire) -> Wire {
        self.compress_wires(cs, &[left.clone(), right.clone()])
    }

    /// Computes [`Self::hash_many`] in a circuit, for 261 constraints with three values and 504
    /// with twelve.
    pub fn hash_many_wires(self, cs: &mut Builder<'_>, values: &[Wire]) -> Wire {
        chain(values, |block| self.compress_wires(cs, block))
    }

    fn compress_wires(self, cs: &mut Builder<'_>, block: &[Wire]) -> Wire {
        let mut is_tag = true;
        let state = [&[Wire::constant(self.tag())], block].concat();
        permutation(block.len()).first_lane(state, |base| {
            // The tag is a constant, so its first power needs no constraints.
            if std::mem::take(&mut is_tag) {
                Wire::constant(base.value().pow([5]))
            } else {
                fifth_power(cs, base)
            }
        })
    }
}

/// Hashes a list block by block. Each block after the first is the hash so far, and then the next
/// values.
fn chain<T: Clone>(values: &[T], mut compress: impl FnMut(&[T]) -> T) -> T {
    let (first, rest) = values.split_at(values.len().min(MOST_VALUES));
    let start = compress(first);
    rest.chunks(MOST_VALUES - 1).fold(start, |so_far, next| compress(&[&[so_far], next].concat()))
}

fn fifth_power(cs: &mut Builder<'_>, base: &Wire) -> Wire {
    let square = cs.product(RULE, base, base);
    let fourth = cs.product(RULE, &square, &square);
    cs.product(RULE, &fourth, base)
}
