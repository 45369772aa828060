//! The kit's secret dice, against a prover who wants to pick them.

use ark_ff::{BigInteger, Field, PrimeField, UniformRand};
use fogbound_circuits::draw::{Dice, DrawKey, Draws, NoDraws, Roll, Seed, ShownDice};
use fogbound_circuits::gadgets::poseidon::Domain;
use fogbound_circuits::{Fr, witness};
use rand::Rng;

use crate::{Checker, rng};

const LOW_BITS: &str = "a roll is the low bits of its hash";
const QUOTIENT: &str = "a roll's quotient is small";
const DIGITS: &str = "the faces are the roll's lowest digits";

type Integer = <Fr as PrimeField>::BigInt;
type Forced = Vec<(&'static str, usize, Fr)>;

/// The first four words of a `Draws.State`.
fn state(history: u8, seats: u8, stage: u8) -> Vec<u8> {
    [history, 0, seats, stage].iter().flat_map(|&low| [&[0; 31][..], &[low]].concat()).collect()
}

/// The seed of a draw with one move, which need not be a share.
fn seed(seats: u8, data: &[u8]) -> Seed {
    Draws::read(&state(1, seats, 1)).unwrap().outcome([(0, data)]).unwrap()
}

fn hash_of(statement: &ShownDice) -> Integer {
    Domain::new("fogbound.draw.roll").hash(statement.roll.key, statement.roll.seed).into_bigint()
}

/// Forces the first so many bits of this name to be those of `number`.
fn bits(name: &'static str, number: Integer, count: usize) -> Forced {
    (0..count).map(|at| (name, at, number.get_bit(at).into())).collect()
}

/// Pearson's statistic, for cells that should be equally likely.
fn chi_squared(counts: &[u32]) -> f64 {
    let expected = f64::from(counts.iter().sum::<u32>()) / counts.len() as f64;
    counts.iter().map(|&count| (f64::from(count) - expected).powi(2) / expected).sum()
}

#[test]
fn the_circuit_is_pinned() {
    let checker = Checker::of(&ShownDice::example());
    let pin = format!("{} {} {}", checker.0.constraints(), checker.0.inputs, checker.digest());
    assert_eq!(pin, "1037 7 10608d0f2be6676e");
}

#[test]
fn the_circuit_rolls_as_plain_rust_does() {
    let rng = &mut rng(0);
    for (count, sides) in [(1, 2), (63, 2), (5, 6), (24, 6), (3, 8), (11, 52), (8, 255)] {
        let dice = Dice::new(count, sides);
        let checker = Checker::of(&ShownDice { dice, roll: Roll::default() });
        for _ in 0..10 {
            let (key, seat) = (DrawKey::random(rng), rng.gen_range(0..8));
            let roll = key.roll(&seed(0xff, &[rng.r#gen()]), seat);
            let trace = checker.force(&ShownDice { dice, roll }, &[]);
            assert_eq!(trace.broken, None);
            let [commitment, _seed, faces @ ..] = trace.inputs() else { unreachable!() };
            assert_eq!(commitment.into_bigint().to_bytes_be(), key.commitment()[32..]);
            assert_eq!(faces, dice.faces(&roll).into_iter().map(Fr::from).collect::<Vec<_>>());
        }
    }
}

#[test]
fn dice_with_too_many_outcomes_or_too_few_sides_are_refused() {
    for (count, sides) in [(64, 2), (25, 6), (1, 1), (1, 0)] {
        assert!(std::panic::catch_unwind(|| Dice::new(count, sides)).is_err());
    }
}

#[test]
fn another_key_or_face_does_not_fit_the_inputs() {
    let statement = ShownDice::example();
    let checker = Checker::of(&statement);
    let honest = witness(&statement).unwrap();
    let mut other_key = checker.force(&statement, &[("the draw's key", 0, 5.into())]).witness;
    other_key[1] = honest[1];
    assert!(checker.first_broken(&other_key).is_some());
    for face in 3..8 {
        let mut cheat = honest.clone();
        cheat[face] += Fr::ONE;
        assert!(checker.first_broken(&cheat).is_some());
    }
}

#[test]
fn the_bits_of_the_hash_plus_the_modulus_are_no_second_roll() {
    // The sum must still have 254 bits, as it does for about a third of all hashes.
    let with_alias = |seed: u64| {
        let statement = ShownDice::example();
        let statement =
            ShownDice { roll: Roll { seed: seed.into(), ..statement.roll }, ..statement };
        let mut alias = hash_of(&statement);
        alias.add_with_carry(&Fr::MODULUS);
        (alias.num_bits() <= 254).then_some((statement, alias))
    };
    let (statement, alias) = (0..).find_map(with_alias).unwrap();
    let checker = Checker::of(&statement);
    assert_eq!(checker.broken_rule(&statement, &bits(LOW_BITS, alias, 254)), LOW_BITS);
    assert_eq!(checker.broken_rule(&statement, &bits(LOW_BITS, 5u8.into(), 126)), LOW_BITS);
}

#[test]
fn a_prover_cannot_pick_a_face_by_the_quotient() {
    let statement = ShownDice::example();
    let checker = Checker::of(&statement);
    let picked = Fr::from((statement.dice.faces(&statement.roll)[0] + 1) % 6);
    let face = ("a face", 0, picked);
    assert_eq!(checker.broken_rule(&statement, &[face]), DIGITS);

    // In the field any face has a quotient, which is no small number.
    let excess = picked - Fr::from(statement.dice.faces(&statement.roll)[0]);
    let hash = hash_of(&statement).0;
    let number = (u128::from(hash[1]) << 64 | u128::from(hash[0])) % (1 << 126);
    let lowest_bit = Fr::from(number / 6u128.pow(5) % 2);
    let solved = (QUOTIENT, 0, lowest_bit - excess / Fr::from(6u64.pow(5)));
    assert_eq!(checker.broken_rule(&statement, &[face, solved]), QUOTIENT);
}

#[test]
fn a_prover_cannot_carry_between_faces() {
    let statement = ShownDice::example();
    let checker = Checker::of(&statement);
    let faces = statement.dice.faces(&statement.roll);
    for carry in [Fr::ONE, -Fr::ONE, Fr::rand(&mut rng(0))] {
        let low = ("a face", 0, Fr::from(faces[0]) + carry * Fr::from(6));
        let high = ("a face", 1, Fr::from(faces[1]) - carry);
        assert_eq!(checker.broken_rule(&statement, &[low, high]), "a face is on its die");
    }
}

/// Each bound on the statistic is passed by chance once in a thousand times.
#[test]
fn faces_and_pairs_of_them_are_uniform() {
    let key = DrawKey::random(&mut rng(0));
    let mut pairs = [[0; 36]; 4];
    for draw in 0..7200u32 {
        let faces = Dice::new(5, 6).faces(&key.roll(&seed(0b11, &draw.to_be_bytes()), 0));
        for (counts, pair) in pairs.iter_mut().zip(faces.windows(2)) {
            counts[usize::from(6 * pair[0] + pair[1])] += 1;
        }
    }
    assert!(pairs.iter().all(|counts| chi_squared(counts) < 66.6), "{pairs:?}");
}

#[test]
fn a_public_seat_is_uniform_among_the_live_ones() {
    let mut counts = [0; 8];
    for draw in 0..3000u32 {
        counts[usize::from(seed(0b1000_0110, &draw.to_be_bytes()).public_seat(0))] += 1;
    }
    let live = [counts[1], counts[2], counts[7]];
    assert_eq!(live.iter().sum::<u32>(), 3000);
    assert!(chi_squared(&live) < 13.8, "{counts:?}");
}

/// `contracts/test/draws/Draws.t.sol` has the same numbers.
#[test]
fn public_numbers_are_those_of_the_contract() {
    let seed = seed(1, b"share");
    let numbers = [(0, 1000), (1, 1000), (u64::MAX, u64::MAX)];
    assert_eq!(
        numbers.map(|(label, bound)| seed.public_number(label, bound)),
        [899, 783, 8148821018298309]
    );
}

#[test]
fn commitments_give_no_seed_and_other_states_are_refused() {
    for stage in [0, 2] {
        assert_eq!(Draws::read(&state(1, 3, stage)).unwrap().outcome([(0, &[1][..])]), None);
    }
    for junk in [&state(1, 3, 3)[..], &state(1, 0, 1), &state(1, 3, 1)[..127], &[1; 128]] {
        assert_eq!(Draws::read(junk), Err(NoDraws));
    }
}
