//! A slow and plain Bulletproofs verifier, written from `docs/bulletproofs.md` alone.
//!
//! It shares only the circuit's digest with the library. If the two disagree, then one of them
//! departs from the specification.

mod bytes;
mod equations;
mod examples;
mod generators;
mod matrices;
mod transcript;
mod verifier;

use ark_bn254::{Fq, Fr};
use ark_ec::CurveGroup;
use ark_ff::{BigInteger, Field, PrimeField};
use fogbound_prover::Bulletproofs;

use crate::circuit::random_r1cs;
use crate::rng;
use bytes::{IDENTITY, Item, LARGER, item};
use equations::Wiring;
use examples::Example;
use generators::point_at;
use transcript::Transcript;
use verifier::{Checks, Textbook};

/// Both verifiers of one circuit, and an honest proof that both accept.
struct Case {
    library: Bulletproofs,
    textbook: Textbook,
    witness: Vec<Fr>,
    inputs: Vec<Fr>,
    proof: Vec<u8>,
}

impl Case {
    fn new((r1cs, witness): Example) -> Self {
        let library = Bulletproofs::new(&r1cs);
        let textbook = Textbook::new(&r1cs);
        assert_eq!(library.proof_bytes(), textbook.proof_bytes());
        let inputs = witness[1..=r1cs.inputs].to_vec();
        let proof = library.prove(&witness, &mut rng(0)).unwrap();
        let case = Self { library, textbook, witness, inputs, proof };
        assert!(case.accepts(&case.proof, &case.inputs));
        case
    }

    /// Asks both verifiers, which must agree.
    #[track_caller]
    fn accepts(&self, proof: &[u8], inputs: &[Fr]) -> bool {
        let verdict = self.textbook.verify(proof, inputs);
        assert_eq!(self.library.verify(proof, inputs), verdict, "the library is on the left");
        verdict
    }

    /// Adds one to a variable and proves that witness. Returns the proof and its inputs.
    fn prove_changed(&self, variable: usize) -> (Vec<u8>, Vec<Fr>) {
        let mut witness = self.witness.clone();
        witness[variable] += Fr::ONE;
        let proof = self.library.prove_unchecked(&witness, &mut rng(1)).unwrap();
        (proof, witness[1..=self.inputs.len()].to_vec())
    }

    fn items(&self) -> &[Item] {
        self.proof.as_chunks().0
    }

    /// The honest proof with one item replaced.
    fn with_item(&self, at: usize, item: Item) -> Vec<u8> {
        let mut items = self.items().to_vec();
        items[at] = item;
        items.concat()
    }
}

/// Checks the honest proof, and then a proof with each variable changed in turn.
fn agree_on(example: Example) {
    let case = Case::new(example);
    for variable in 1..case.witness.len() {
        let (proof, inputs) = case.prove_changed(variable);
        // A proof commits to wires only, so one with a wrong private value may still be good.
        let accepted = case.accepts(&proof, &inputs);
        assert!(!accepted || inputs == case.inputs, "a wrong input was accepted");
    }
}

fn with_flags(mut bytes: Item, flags: u8) -> Item {
    bytes[31] |= flags;
    bytes
}

fn identity() -> Item {
    with_flags([0; 32], IDENTITY)
}

#[test]
fn both_agree_on_spare_wires() {
    assert_eq!(Wiring::of(&examples::spare_wires().0).spare_wires, 1);
    agree_on(examples::spare_wires());
    assert_eq!(Wiring::of(&examples::many_spare_wires().0).spare_wires, 3);
    agree_on(examples::many_spare_wires());
}

#[test]
fn both_agree_on_bits() {
    agree_on(examples::bits());
}

#[test]
fn both_agree_on_linear_constraints() {
    agree_on(examples::linear_constraints());
}

#[test]
fn both_agree_on_repeated_sums() {
    agree_on(examples::repeated_sums());
}

#[test]
fn both_agree_without_gates() {
    agree_on(examples::no_gates());
}

#[test]
fn both_agree_on_rounds_and_padding() {
    let shapes =
        [(1, 0, 1), (17, 0, 17), (18, 1, 9), (19, 1, 10), (32, 1, 16), (33, 2, 9), (113, 4, 8)];
    for (gates, rounds, rest) in shapes {
        let case = Case::new(examples::squares(gates));
        assert_eq!((case.textbook.rounds, case.textbook.rest), (rounds, rest));
        assert_eq!(case.library.multipliers(), gates);
        for variable in [1, case.witness.len() - 1] {
            let (proof, inputs) = case.prove_changed(variable);
            assert!(!case.accepts(&proof, &inputs), "{gates} gates, variable {variable}");
        }
    }
}

#[test]
fn both_agree_on_random_circuits() {
    let mut refused = 0;
    for seed in 0..40 {
        let case = Case::new(random_r1cs(2 * seed, seed % 4, seed as u64));
        let (proof, inputs) = case.prove_changed(1 + seed % (case.witness.len() - 1));
        refused += usize::from(!case.accepts(&proof, &inputs));
    }
    assert!(refused >= 20, "only {refused} changed witnesses were refused");
}

#[test]
fn a_false_witness_fails_only_the_polynomial_check() {
    let case = Case::new(examples::squares(19));
    let (proof, inputs) = case.prove_changed(1);
    let checks = case.textbook.check(&proof, &inputs, Transcript::new(None));
    assert_eq!(checks, Some(Checks { polynomial: false, inner_product: true }));
}

#[test]
fn both_refuse_a_proof_with_any_item_replaced() {
    for gates in [2, 33] {
        let case = Case::new(examples::squares(gates));
        let other = case.library.prove(&case.witness, &mut rng(2)).unwrap();
        for (at, &from_other) in other.as_chunks().0.iter().enumerate() {
            let zero = if at < case.textbook.points() { identity() } else { [0; 32] };
            // This negates a point, and makes a scalar too large.
            let mut flipped = case.items()[at];
            flipped[31] ^= LARGER;
            for item in [from_other, zero, flipped] {
                assert!(!case.accepts(&case.with_item(at, item), &case.inputs), "item {at}");
            }
        }
    }
}

/// A verifier that simply added its two checks would accept this. It needs a proof without rounds,
/// whose challenges would otherwise change.
#[test]
fn an_error_in_one_check_cannot_cancel_an_error_in_the_other() {
    let case = Case::new(examples::squares(2));
    let (tau, mu) = (case.textbook.points() + 1, case.textbook.points() + 2);
    for shift in [Fr::ONE, -Fr::ONE] {
        let mut items = case.items().to_vec();
        for (at, shift) in [(tau, Fr::ONE), (mu, shift)] {
            items[at] = item((bytes::scalar(&items[at]).unwrap() + shift).into_bigint());
        }
        assert!(!case.accepts(&items.concat(), &case.inputs));
    }
}

#[test]
fn both_refuse_other_inputs() {
    // With no constraints, only the transcript binds the inputs.
    for constraints in [0, 20] {
        let case = Case::new(random_r1cs(constraints, 3, 3));
        for at in 0..3 {
            let mut inputs = case.inputs.clone();
            inputs[at] += Fr::ONE;
            assert!(!case.accepts(&case.proof, &inputs), "input {at}");
        }
        assert!(!case.accepts(&case.proof, &case.inputs[..2]));
        assert!(!case.accepts(&case.proof, &[&case.inputs[..], &[Fr::from(0)]].concat()));
    }
}

#[test]
fn both_refuse_other_lengths() {
    let case = Case::new(examples::squares(2));
    let right = case.proof.len();
    for length in [0, right - 64, right - 32, right - 1, right + 1, right + 32, right + 64] {
        let mut proof = case.proof.clone();
        proof.resize(length, 0);
        assert!(!case.accepts(&proof, &case.inputs), "{length} bytes");
    }
}

#[test]
fn both_refuse_encodings_that_are_not_canonical() {
    let case = Case::new(examples::squares(19));
    let off_curve = (0..).map(Fq::from).find(|&x| point_at(x, false).is_none()).unwrap();
    for (at, &honest) in case.items().iter().enumerate() {
        let malformed = if at < case.textbook.points() {
            let honest_x = bytes::point(&honest).unwrap().into_affine().x;
            vec![
                item(off_curve.into_bigint()),
                with_flags(plus_order(honest_x), honest[31] & LARGER),
                with_flags(honest, IDENTITY),
            ]
        } else {
            vec![plus_order(bytes::scalar(&honest).unwrap()), [0xff; 32]]
        };
        for item in malformed {
            let proof = case.with_item(at, item);
            assert_eq!(case.textbook.check(&proof, &case.inputs, Transcript::new(None)), None);
            assert!(!case.library.verify(&proof, &case.inputs), "item {at}");
        }
    }
}

#[test]
fn both_accept_the_identity_in_its_one_encoding() {
    let case = Case::new(examples::no_gates());
    // With zero wires and no blinding, every point is the identity, `a` is zero and `b` is `−1`.
    let scalars = [0, 0, 0, 0, -1].map(|value| item(Fr::from(value).into_bigint()));
    let proof = |point: Item| [&[point; 8][..], &scalars].concat().concat();
    assert!(case.accepts(&proof(identity()), &case.inputs));
    assert!(!case.accepts(&proof(identity()), &[case.inputs[0] + Fr::ONE]));
    for point in [
        [0; 32],
        with_flags(identity(), LARGER),
        with_flags(item(Fq::ONE.into_bigint()), IDENTITY),
        with_flags(item(Fq::MODULUS), IDENTITY),
    ] {
        assert!(!case.accepts(&proof(point), &case.inputs));
    }
}

/// Adding equal or opposite points takes another path through the library's sums.
#[test]
fn both_refuse_proofs_of_equal_and_opposite_points() {
    let case = Case::new(examples::squares(19));
    let point = item(generators::generator(0).into_affine().x.into_bigint());
    let choices = [identity(), point, with_flags(point, LARGER)];
    for first in choices {
        for second in choices {
            let points = [first, second].repeat(case.textbook.points() / 2);
            for scalar in [0, 1, -1].map(|value| item(Fr::from(value).into_bigint())) {
                let mut items = points.clone();
                items.resize(case.items().len(), scalar);
                assert!(!case.accepts(&items.concat(), &case.inputs));
            }
        }
    }
}

/// Writes a number that a careless reader would reduce to `value`.
fn plus_order<F: PrimeField>(value: F) -> Item {
    let mut number = value.into_bigint();
    number.add_with_carry(&F::MODULUS);
    item(number)
}

#[test]
fn the_library_hashes_every_item_of_the_transcript() {
    let case = Case::new(random_r1cs(70, 3, 4));
    // Without a round, neither check would depend on the challenge that follows the scalars.
    assert!(case.textbook.rounds >= 2);
    let accepted_without = |at| {
        let checks = case.textbook.check(&case.proof, &case.inputs, Transcript::new(Some(at)));
        checks.unwrap() == Checks { polynomial: true, inner_product: true }
    };
    // These are the label, the digest, the inputs, the points, and the scalars `t̂`, `τ` and `μ`.
    let items = 2 + case.inputs.len() + case.textbook.points() + 3;
    for at in 0..items {
        assert!(!accepted_without(at), "item {at}");
    }
    assert!(accepted_without(items), "the loop missed an item");
}
