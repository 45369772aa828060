//! Cheaters who set the wires themselves, which no witness can do.

use ark_bn254::G1Affine;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, Field, UniformRand, Zero};
use verifier_gen::R1cs;

use super::transcript::Transcript;
use super::vectors::{inverse, powers};
use super::*;
use crate::backend::Portable;
use crate::tests::circuit::random_r1cs;

/// verifier-gen links the library as it is built without tests, whose types are distinct.
fn system_of(backend: impl Backend, r1cs: &R1cs) -> Bulletproofs {
    let R1cs { inputs, variables, a, b, c } = r1cs;
    let circuit = Constraints { inputs: *inputs, variables: *variables, a, b, c };
    Bulletproofs::on(backend, circuit, TableBudget::new(0))
}

fn rng() -> StdRng {
    StdRng::seed_from_u64(0)
}

fn honest_gates(system: &Bulletproofs, witness: &[Fr]) -> Vec<Gate> {
    system.layout.gates_of(&system.layout.values(witness).unwrap(), system.shape.length())
}

fn is_accepted(system: &Bulletproofs, inputs: &[Fr], gates: &[Gate]) -> bool {
    system.verify(&system.prove_gates(inputs, gates, &mut rng(), &|_, _| ()).to_bytes(), inputs)
}

pub fn shapes_hold_their_gates() {
    for gates in 0..70_000 {
        let shape = Shape::holding(gates);
        assert!(shape.length() >= gates.max(1) && 2 * shape.length() <= 3 * gates + 2, "{gates}");
        assert!(gates > 32_768 || Proof::bytes(shape) <= 1440, "{gates}");
    }
}

pub fn proofs_are_the_same_everywhere(backend: impl Backend) {
    for (constraints, seed) in [0, 1, 30, 120].into_iter().zip(0..) {
        let (r1cs, witness) = random_r1cs(constraints, 2, seed);
        let expected = system_of(Portable, &r1cs).prove(&witness, &mut rng()).unwrap();
        let system = system_of(backend, &r1cs);
        for _ in ["without tables", "with tables"] {
            assert_eq!(system.prove(&witness, &mut rng()).unwrap(), expected);
            assert!(system.verify(&expected, &witness[1..=2]));
            while system.generators.grow_tables(99, 100) {}
        }
    }
}

/// The number of independent rows, by Gaussian elimination.
fn rank(rows: impl IntoIterator<Item = Vec<Fr>>) -> usize {
    let mut basis: Vec<(usize, Vec<Fr>)> = Vec::new();
    for mut row in rows {
        for (pivot, known) in &basis {
            let factor = row[*pivot];
            row.iter_mut().zip(known).for_each(|(value, known)| *value -= factor * known);
        }
        if let Some(pivot) = row.iter().position(|value| !value.is_zero()) {
            let inverse = row[pivot].inverse().unwrap();
            basis.push((pivot, row.iter().map(|value| inverse * value).collect()));
        }
    }
    basis.len()
}

/// A circuit whose constraints are all gates, and in which many variables need spare wires.
fn tangle(seed: u64) -> R1cs {
    let rng = &mut StdRng::seed_from_u64(seed);
    let variables = rng.gen_range(4..16);
    let mut sums: Vec<Vec<(Fr, usize)>> = Vec::new();
    for _ in 0..3 * rng.gen_range(1..8) {
        let mut term = |first| (Fr::from(rng.gen_range(1..3)), rng.gen_range(first..variables));
        let fresh = [term(2), term(0), term(0)][..1 + seed as usize % 3].to_vec();
        let repeated = sums.last().filter(|_| rng.gen_ratio(1, 4)).cloned();
        sums.push(repeated.unwrap_or(fresh));
    }
    // The output of a bit's constraint is the empty sum.
    sums.iter_mut().skip(2).step_by(3).filter(|_| rng.gen_ratio(1, 5)).for_each(Vec::clear);
    let [a, b, c] = [0, 1, 2].map(|side| sums.iter().skip(side).step_by(3).cloned().collect());
    R1cs { inputs: 1, variables, a, b, c }
}

/// With the inputs fixed, the wires that some witness gives have as many degrees of freedom as the
/// matrices' private columns have rank. The ties must leave no more, beside the spare wires that
/// follow from those, or that no constraint can tell apart.
pub fn no_use_of_a_variable_is_untied() {
    let rng = &mut rng();
    let mut spare_gates = 0;
    for seed in 0..300 {
        let r1cs = tangle(seed);
        let layout = system_of(Portable, &r1cs).layout;
        let gates = layout.gates();
        spare_gates += gates - r1cs.constraints();
        let mut flattened = || -> Vec<Fr> {
            let weights = layout.flatten(Fr::rand(rng), &[Fr::ONE], gates).weights;
            weights.iter().flat_map(|it| [it.left, it.right, it.output]).collect()
        };
        let ties: Vec<Vec<Fr>> = (0..3 * gates).map(|_| flattened()).collect();
        let used = 3 * r1cs.constraints();
        let on_spares = rank(ties.iter().map(|tie| tie[used..].to_vec()));
        let freedom = used - (rank(ties) - on_spares);

        let dense = |terms: &Vec<(Fr, usize)>| {
            let mut row = vec![Fr::ZERO; r1cs.variables];
            terms.iter().for_each(|(coefficient, at)| row[*at] += coefficient);
            row.split_off(2)
        };
        assert_eq!(freedom, rank(r1cs.a.iter().chain(&r1cs.b).chain(&r1cs.c).map(dense)), "{seed}");
    }
    assert!(spare_gates > 0);
}

/// Each cheat keeps every product right, so only a tie can refuse it.
pub fn broken_ties_are_refused() {
    // With the input 36: x·x = y, x·y = z, (x + y)·(x + y) = 36, z·y = v, and v = 16·x.
    let sum = |terms: &[(u8, usize)]| terms.iter().map(|&(k, at)| (Fr::from(k), at)).collect();
    let [x, y, z, v] = [2, 3, 4, 5].map(|at| (1, at));
    let r1cs = R1cs {
        inputs: 1,
        variables: 6,
        a: vec![sum(&[x]), sum(&[x]), sum(&[x, y]), sum(&[z]), sum(&[(16, 0)])],
        b: vec![sum(&[x]), sum(&[y]), sum(&[x, y]), sum(&[y]), sum(&[x])],
        c: vec![sum(&[y]), sum(&[z]), sum(&[(1, 1)]), sum(&[v]), sum(&[v])],
    };
    let witness = [1, 36, 2, 4, 8, 32].map(Fr::from);
    let inputs = &witness[1..2];
    let system = system_of(Portable, &r1cs);
    let honest = honest_gates(&system, &witness);
    assert_eq!(honest.len(), 4);
    assert!(is_accepted(&system, inputs, &honest));

    let (one, two, half) = (Fr::ONE, Fr::from(2), Fr::from(2).inverse().unwrap());
    for at in 0..honest.len() {
        for [left, right] in [[two, one], [one, two], [two, half], [-one, -one]] {
            let mut gates = honest.clone();
            gates[at].left *= left;
            gates[at].right *= right;
            gates[at].output *= left * right;
            assert!(!is_accepted(&system, inputs, &gates), "gate {at}");
        }
    }
}

/// A cheater may put anything into the added gates, and they still must be gates.
pub fn padding_opens_no_hole() {
    let (system, witness) = (0..)
        .map(|seed| random_r1cs(60, 1, seed))
        .map(|(r1cs, witness)| (system_of(Portable, &r1cs), witness))
        .find(|(system, _)| system.padded_multipliers() > system.multipliers())
        .unwrap();
    let inputs = &witness[1..2];
    let mut gates = honest_gates(&system, &witness);
    let last = gates.len() - 1;
    gates[last] = Gate { left: Fr::from(2), right: Fr::from(3), output: Fr::from(6) };
    assert!(is_accepted(&system, inputs, &gates));

    gates[last].output += Fr::ONE;
    assert!(!is_accepted(&system, inputs, &gates));
    // Nor does one wrong product make up for another.
    gates[0].output -= Fr::ONE;
    assert!(!is_accepted(&system, inputs, &gates));
}

/// The last challenge is the verifier's alone, so no other verifier's agreement would show a gap in it.
pub fn every_item_moves_the_challenges() {
    const ITEMS: usize = 20;
    let last_challenge = |changed: usize| {
        let scalar = |item: usize| Fr::from(1 + u8::from(item == changed));
        let point = |item: usize| (G1Affine::generator() * scalar(item)).into_affine();
        let mut transcript = Transcript::new(&[u8::from(changed == 0); 32], &[1, 2].map(scalar));
        transcript.wires(&[3, 4, 5].map(point));
        transcript.coefficients(&[6, 7, 8, 9, 10].map(point));
        transcript.openings(&[11, 12, 13].map(scalar));
        transcript.round(&[14, 15].map(point));
        transcript.tail(&[[16, 17], [18, 19]].map(|items| items.map(scalar).to_vec()))
    };
    let challenges: std::collections::BTreeSet<Fr> = (0..=ITEMS).map(last_challenge).collect();
    assert_eq!(challenges.len(), ITEMS + 1);
}

/// A circuit whose proofs have no rounds, and so show `l(x)` and `r(x)` whole. It gives a witness too.
fn without_rounds() -> (Bulletproofs, Vec<Fr>) {
    let (r1cs, witness) = random_r1cs(3, 1, 0);
    let system = system_of(Portable, &r1cs);
    assert!(system.shape.rounds == 0 && system.multipliers() > 0);
    (system, witness)
}

/// A verifier accepts a proof that hides nothing, so this works the masks out from the witness.
pub fn every_wire_is_masked_and_every_commitment_blinded() {
    let (system, witness) = without_rounds();
    let (inputs, gates) = (&witness[1..2], honest_gates(&system, &witness));
    let mut seen = std::collections::BTreeSet::from([Fr::ZERO]);
    for seed in 0..2 {
        let proof =
            system.prove_gates(inputs, &gates, &mut StdRng::seed_from_u64(seed), &|_, _| ());
        let mut transcript = Transcript::new(&system.digest, inputs);
        let [y, z] = transcript.wires(&proof.wires);
        let x = powers(transcript.coefficients(&proof.coefficients), 4);
        let ties = system.layout.flatten(z, inputs, gates.len()).weights;
        let mut masks = Vec::new();
        for (at, y) in powers(y, gates.len()).into_iter().enumerate() {
            let (gate, tie) = (gates[at], ties[at]);
            let left = (gate.left + inverse(y) * tie.right) * x[1] + gate.output * x[2];
            let right = tie.output - y + (y * gate.right + tie.left) * x[1];
            masks.push([
                (proof.tail[0][at] - left) * inverse(x[3]),
                (proof.tail[1][at] - right) * inverse(y * x[3]),
            ]);
        }
        assert!(masks.as_flattened().iter().all(|&mask| seen.insert(mask)));

        let unblinded = system.commit_to_wires(&gates, &masks, [Fr::ZERO; 3]);
        let blindings = [0, 1, 2].map(|at| proof.wires[at] - unblinded[at]);
        assert!(blindings.iter().all(|blinding| !blinding.is_zero()));
        // The blindings add up to the one that the proof opens, so the masks above are the prover's.
        let opened = system.generators.commit(Fr::ZERO, proof.openings[2]);
        assert_eq!(blindings[0] * x[1] + blindings[1] * x[2] + blindings[2] * x[3], opened);
    }
}

/// With a weight that it could foresee, a prover could make an error in one check cancel one in the other.
pub fn the_last_challenge_joins_the_two_checks() {
    let (system, witness) = without_rounds();
    let inputs = &witness[1..2];
    let mut proof =
        system.prove_gates(inputs, &honest_gates(&system, &witness), &mut rng(), &|_, _| ());
    proof.openings[1] += Fr::ONE;

    let mut transcript = Transcript::new(&system.digest, inputs);
    transcript.wires(&proof.wires);
    transcript.coefficients(&proof.coefficients);
    transcript.openings(&proof.openings);
    let weight = transcript.tail(&proof.tail);
    assert_eq!(system.discrepancy(&proof, inputs), system.generators.commit(Fr::ZERO, -weight));
}
