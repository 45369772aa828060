//! Poseidon with circomlib's parameters, x^5 and 8 full rounds. Two elements take width 3, and a list
//! takes width 13, where each costs a fifth as much. The capacity element holds a domain tag.

use std::sync::LazyLock;

use ark_bn254::Fr;
use ark_ff::{Field, PrimeField};

use super::permutation::Permutation;
use crate::builder::Builder;
use crate::wire::Wire;

const WIDE: usize = 13;
const RULE: &str = "a hash is computed faithfully";

static OF_PAIRS: LazyLock<Permutation> = LazyLock::new(|| Permutation::new(3));
static OF_LISTS: LazyLock<Permutation> = LazyLock::new(|| Permutation::new(WIDE as u8));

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
        self.compress(&OF_PAIRS, &[left, right])
    }

    /// The hash of a list. All lists of one domain must have the same length.
    pub fn hash_many(self, values: &[Fr]) -> Fr {
        chain(values, |block| self.compress(&OF_LISTS, block))
    }

    fn compress(self, permutation: &Permutation, block: &[Fr]) -> Fr {
        permutation
            .first_lane([&[self.tag()], block].concat(), |base| base.square().square() * base)
    }

    /// Computes [`Self::hash`] in a circuit, for 240 constraints.
    pub fn hash_wires(self, cs: &mut Builder<'_>, left: &Wire, right: &Wire) -> Wire {
        self.compress_wires(cs, &OF_PAIRS, &[left.clone(), right.clone()])
    }

    /// Computes [`Self::hash_many`] in a circuit, for 504 constraints with each eleven values.
    pub fn hash_many_wires(self, cs: &mut Builder<'_>, values: &[Wire]) -> Wire {
        chain(values, |block| self.compress_wires(cs, &OF_LISTS, block))
    }

    fn compress_wires(
        self,
        cs: &mut Builder<'_>,
        permutation: &Permutation,
        block: &[Wire],
    ) -> Wire {
        let mut is_tag = true;
        permutation.first_lane([&[Wire::constant(self.tag())], block].concat(), |base| {
            // The tag is a constant, so its first power needs no constraints.
            if std::mem::take(&mut is_tag) {
                Wire::constant(base.value().pow([5]))
            } else {
                fifth_power(cs, base)
            }
        })
    }
}

/// Hashes a list block by block. Each block is the hash so far, and then the next values, filled up
/// with zeros.
fn chain<T: Clone + Default>(values: &[T], mut compress: impl FnMut(&[T]) -> T) -> T {
    values.chunks(WIDE - 2).fold(T::default(), |so_far, values| {
        let mut block = [&[so_far], values].concat();
        block.resize(WIDE - 1, T::default());
        compress(&block)
    })
}

fn fifth_power(cs: &mut Builder<'_>, base: &Wire) -> Wire {
    let square = cs.product(RULE, base, base);
    let fourth = cs.product(RULE, &square, &square);
    cs.product(RULE, &fourth, base)
}
