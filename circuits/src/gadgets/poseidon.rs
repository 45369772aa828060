//! Poseidon with circomlib's parameters, x^5 and 8 full rounds. Two elements take width 3, and a list
//! takes width 13, where each costs a fifth as much. The capacity element holds a domain tag.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use ark_bn254::Fr;
use light_poseidon::parameters::bn254_x5::get_poseidon_parameters;
use light_poseidon::{Poseidon, PoseidonHasher, PoseidonParameters};

use crate::{Builder, Wire};

const WIDE: usize = 13;
const RULE: &str = "a hash is computed faithfully";

fn parameters(width: u8) -> PoseidonParameters<Fr> {
    get_poseidon_parameters(width).expect("the library has parameters up to width 13")
}

/// One use of the hash. Hashes in different domains are unrelated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Domain(&'static str);

impl Domain {
    /// A domain named by up to 31 bytes, which fit one field element.
    pub const fn new(name: &'static str) -> Self {
        assert!(name.len() < 32, "a domain's name must fit a field element");
        Self(name)
    }

    fn tag(self) -> Fr {
        ark_ff::PrimeField::from_be_bytes_mod_order(self.0.as_bytes())
    }

    /// The hash of `left` and `right`.
    pub fn hash(self, left: Fr, right: Fr) -> Fr {
        self.compress(&[left, right])
    }

    /// The hash of a list. All lists of one domain must have the same length.
    pub fn hash_many(self, values: &[Fr]) -> Fr {
        chain(values, |block| self.compress(block))
    }

    fn compress(self, block: &[Fr]) -> Fr {
        thread_local! {
            // Building a hasher costs about as much as using it.
            static HASHERS: RefCell<HashMap<(Domain, usize), Poseidon<Fr>>> = RefCell::default();
        }
        HASHERS.with_borrow_mut(|hashers| {
            let new = || Poseidon::<Fr>::with_domain_tag_circom(block.len(), self.tag());
            let hasher = hashers.entry((self, block.len()));
            let hasher = hasher.or_insert_with(|| new().expect("the width exists"));
            hasher.hash(block).expect("the block fits the width")
        })
    }

    /// [`Self::hash`] in a circuit, for 240 constraints.
    pub fn hash_wires(self, cs: &mut Builder<'_>, left: &Wire, right: &Wire) -> Wire {
        static PARAMETERS: LazyLock<PoseidonParameters<Fr>> = LazyLock::new(|| parameters(3));
        self.compress_wires(cs, &PARAMETERS, &[left.clone(), right.clone()])
    }

    /// [`Self::hash_many`] in a circuit, for 504 constraints with each eleven values.
    pub fn hash_many_wires(self, cs: &mut Builder<'_>, values: &[Wire]) -> Wire {
        static PARAMETERS: LazyLock<PoseidonParameters<Fr>> =
            LazyLock::new(|| parameters(WIDE as u8));
        chain(values, |block| self.compress_wires(cs, &PARAMETERS, block))
    }

    fn compress_wires(
        self,
        cs: &mut Builder<'_>,
        parameters: &PoseidonParameters<Fr>,
        block: &[Wire],
    ) -> Wire {
        let PoseidonParameters { ark, mds, full_rounds, partial_rounds, width, .. } = parameters;
        let partial = full_rounds / 2..full_rounds / 2 + partial_rounds;

        let mut state = [&[Wire::constant(self.tag())], block].concat();
        for (round, constants) in ark.chunks(*width).enumerate() {
            for (lane, (wire, constant)) in state.iter_mut().zip(constants).enumerate() {
                let keyed = Wire::constant(*constant) + &*wire;
                *wire = match (round, lane) {
                    // The tag is a constant, so its first power needs no constraints.
                    (0, 0) => Wire::constant(ark_ff::Field::pow(&keyed.value(), [5])),
                    (_, 1..) if partial.contains(&round) => keyed,
                    _ => fifth_power(cs, &keyed),
                };
            }
            state =
                mds.iter().map(|row| state.iter().zip(row).map(|(w, m)| w * *m).sum()).collect();
        }
        state.swap_remove(0)
    }
}

/// Each block is the hash so far, and then the next values, filled up with zeros.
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
