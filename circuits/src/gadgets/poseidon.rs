//! Poseidon on two field elements, with circomlib's parameters: width 3, x^5, 8 full and 57
//! partial rounds. The capacity element holds a domain tag.

use std::array;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use ark_bn254::Fr;
use light_poseidon::parameters::bn254_x5::get_poseidon_parameters;
use light_poseidon::{Poseidon, PoseidonHasher, PoseidonParameters};

use crate::{Builder, Wire};

const WIDTH: usize = 3;
const RULE: &str = "a hash is computed faithfully";

fn parameters() -> PoseidonParameters<Fr> {
    get_poseidon_parameters(WIDTH as u8).expect("the library has parameters for width 3")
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
        thread_local! {
            // Building a hasher costs about as much as using it.
            static HASHERS: RefCell<HashMap<Domain, Poseidon<Fr>>> = RefCell::default();
        }
        HASHERS.with_borrow_mut(|hashers| {
            let new = || Poseidon::<Fr>::with_domain_tag_circom(WIDTH - 1, self.tag());
            let hasher = hashers.entry(self).or_insert_with(|| new().expect("width 3 exists"));
            hasher.hash(&[left, right]).expect("two inputs fit width 3")
        })
    }

    /// [`Self::hash`] in a circuit, for 240 constraints.
    pub fn hash_wires(self, cs: &mut Builder<'_>, left: &Wire, right: &Wire) -> Wire {
        static PARAMETERS: LazyLock<PoseidonParameters<Fr>> = LazyLock::new(parameters);
        let PoseidonParameters { ark, mds, full_rounds, partial_rounds, .. } = &*PARAMETERS;
        let partial = full_rounds / 2..full_rounds / 2 + partial_rounds;

        let mut state = [Wire::constant(self.tag()), left.clone(), right.clone()];
        for (round, constants) in ark.chunks(WIDTH).enumerate() {
            for (lane, (wire, constant)) in state.iter_mut().zip(constants).enumerate() {
                let keyed = Wire::constant(*constant) + &*wire;
                *wire = match (round, lane) {
                    // The tag is a constant, so its first power needs no constraints.
                    (0, 0) => Wire::constant(ark_ff::Field::pow(&keyed.value(), [5])),
                    (_, 1..) if partial.contains(&round) => keyed,
                    _ => fifth_power(cs, &keyed),
                };
            }
            state = array::from_fn(|row| state.iter().zip(&mds[row]).map(|(w, m)| w * *m).sum());
        }
        let [digest, ..] = state;
        digest
    }
}

fn fifth_power(cs: &mut Builder<'_>, base: &Wire) -> Wire {
    let square = cs.product(RULE, base, base);
    let fourth = cs.product(RULE, &square, &square);
    cs.product(RULE, &fourth, base)
}
