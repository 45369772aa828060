//! The gadgets on which a fact's having one value rests.

use ark_babyjubjub::{EdwardsAffine, Fr as Scalar};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField, UniformRand};
use fogbound_circuits::gadgets::bits::{low_bits, pack, private_bits};
use fogbound_circuits::gadgets::curve::{PointWires, SecretKey, SubgroupPoint};
use fogbound_circuits::gadgets::elligator::{map_to_curve, map_to_curve_wires};
use fogbound_circuits::gadgets::fixed_base::FixedBase;
use fogbound_circuits::gadgets::fold::{DIGEST_AT, Folded};
use fogbound_circuits::gadgets::subset_sums::{SubsetSums, subset_sum};
use fogbound_circuits::world::traceless::SameShare;
use fogbound_circuits::{Builder, Fr, Statement, trace, witness};

use crate::{Checker, Gadget, rng};

const IN_SUBGROUP: &str = "a point is in the prime-order subgroup";

fn low_u128(value: Fr) -> u128 {
    let [low, high, ..] = value.into_bigint().0;
    u128::from(high) << 64 | u128::from(low)
}

fn point(seed: u64) -> SubgroupPoint {
    SecretKey::random(&mut rng(seed)).times(&SubgroupPoint::GENERATOR)
}

fn output(cs: &mut Builder<'_>, point: &PointWires) {
    point.coordinates().into_iter().for_each(|coordinate| cs.output("the result", coordinate));
}

fn honest_values(statement: &dyn Statement, wanted: &str) -> Vec<Fr> {
    let mut values = Vec::new();
    trace(statement, &mut |_, name, value| {
        if name == wanted {
            values.push(value);
        }
        value
    });
    values
}

/// The eight points of small order.
fn torsion() -> impl Iterator<Item = EdwardsAffine> {
    let points = (2u64..).filter_map(|y| EdwardsAffine::get_point_from_y_unchecked(y.into(), true));
    let mut small = points.map(|point| point.mul_bigint(Scalar::MODULUS));
    let generator = small.find(|point| point.double().double() != EdwardsAffine::zero()).unwrap();
    (0..8).map(move |times| (generator * Scalar::from(times)).into_affine())
}

#[test]
fn a_hash_has_one_set_of_low_bits() {
    let gadget = |value| {
        Gadget(move |cs: &mut Builder<'_>| {
            let wire = cs.input(value);
            let low = pack(&low_bits(cs, "bits", &wire));
            cs.output("low", &low);
        })
    };
    let checker = Checker::of(&gadget(Fr::ZERO));
    let rng = &mut rng(0);
    let mut aliases = 0;
    for value in [Fr::ZERO, Fr::ONE].into_iter().chain((0..40).map(|_| Fr::rand(rng))) {
        assert_eq!(witness(&gadget(value)).unwrap()[2], Fr::from(low_u128(value) << 2 >> 2));
        let mut alias = value.into_bigint();
        alias.add_with_carry(&Fr::MODULUS);
        if alias.num_bits() <= 254 {
            let forced: Vec<_> =
                (0..254).map(|at| ("bits", at, Fr::from(alias.get_bit(at)))).collect();
            assert_eq!(checker.broken_rule(&gadget(value), &forced), "bits");
            aliases += 1;
        }
    }
    assert!(aliases > 5);
}

#[test]
fn a_hash_maps_to_one_point_of_the_subgroup_or_its_negative() {
    const WHICH: &str = "which abscissa is taken";
    let gadget = |hash| {
        Gadget(move |cs: &mut Builder<'_>| {
            let hash = cs.input(hash);
            let point = map_to_curve_wires(cs, &hash);
            output(cs, &point);
        })
    };
    let checker = Checker::of(&gadget(Fr::ONE));
    let rng = &mut rng(0);
    let mut seconds = Fr::ZERO;
    for hash in (0..40).map(|_| Fr::rand(rng)) {
        let statement = gadget(hash);
        let point = map_to_curve(hash);
        assert_eq!(SubgroupPoint::new(point.coordinates()), Some(point));
        assert_eq!(witness(&statement).unwrap()[2..4], point.coordinates());

        let [which, ordinate] =
            [WHICH, "the ordinate"].map(|name| honest_values(&statement, name)[0]);
        let other_abscissa = checker.broken_rule(&statement, &[(WHICH, 0, Fr::ONE - which)]);
        assert_eq!(other_abscissa, "the mapped point is on the curve");
        let off_curve = checker.broken_rule(&statement, &[("the ordinate", 0, ordinate + Fr::ONE)]);
        assert_eq!(off_curve, "the mapped point is on the curve");
        let negated = checker.force(&statement, &[("the ordinate", 0, -ordinate)]);
        assert_eq!((negated.broken, &negated.inputs()[1..]), (None, &[-point.x(), point.y()][..]));
        seconds += which;
    }
    assert!((10..30).contains(&low_u128(seconds)));
    assert!(checker.unconstrained(&gadget(Fr::from(3))).is_empty());
}

#[test]
fn an_x_names_one_point_of_the_subgroup_or_none() {
    let gadget = |x| {
        Gadget(move |cs: &mut Builder<'_>| {
            let x = cs.input(x);
            let point = PointWires::from_x(cs, &x);
            output(cs, &point);
        })
    };
    let checker = Checker::of(&gadget(Fr::ONE));
    for point in (0..8).map(point) {
        assert_eq!(SubgroupPoint::from_x(point.x()), Some(point));
        assert_eq!(witness(&gadget(point.x())).unwrap()[2..4], point.coordinates());
        let [x, y] = point.coordinates();
        for small in torsion() {
            let shifted = (EdwardsAffine::new(x, y) + small).into_affine();
            // Adding the point of order two only negates x, which then names the opposite point.
            let is_named = small.x == Fr::ZERO;
            assert_eq!(SubgroupPoint::from_x(shifted.x).is_some(), is_named);
            assert_eq!(checker.force(&gadget(shifted.x), &[]).broken.is_none(), is_named);
            assert!(SubgroupPoint::from_x(small.x).is_none() && witness(&gadget(small.x)).is_err());
        }
    }
}

#[test]
fn a_sum_may_pass_through_the_identity_but_not_end_there() {
    let sum = |xs: [Fr; 3]| {
        let statement = Gadget(move |cs: &mut Builder<'_>| {
            let xs = xs.map(|x| cs.input(x));
            let sum = PointWires::constant(&point(0)).plus(cs, &xs);
            output(cs, &sum);
        });
        witness(&statement).ok().map(|witness| witness[4])
    };
    let [a, b, c] = [0, 1, 2].map(point);
    assert_eq!(sum([b.x(), Fr::ZERO, c.x()]), SubgroupPoint::sum([a, b, c]).map(|sum| sum.x()));
    assert_eq!(sum([a.x(), a.x(), a.x()]), SubgroupPoint::sum([a; 4]).map(|sum| sum.x()));
    assert_eq!(sum([-a.x(), Fr::ZERO, c.x()]), Some(c.x()));
    assert_eq!(sum([-a.x(), b.x(), -b.x()]), None);
}

#[test]
fn an_unblinding_has_one_result() {
    let key = SecretKey::random(&mut rng(9));
    let blinded = point(1);
    let statement = Gadget(|cs: &mut Builder<'_>| {
        let quotient = key.wires(cs).divide(cs, &PointWires::constant(&blinded));
        output(cs, &quotient);
    });
    let checker = Checker::of(&statement);
    let truth = key.divide(&blinded);
    assert_eq!(key.times(&truth), blinded);
    assert_eq!(witness(&statement).unwrap()[1..3], truth.coordinates());

    let honest = honest_values(&statement, IN_SUBGROUP);
    let eighth = EdwardsAffine::new(honest[0], honest[1]);
    let force = |hint: EdwardsAffine| {
        checker.force(&statement, &[(IN_SUBGROUP, 0, hint.x), (IN_SUBGROUP, 1, hint.y)])
    };
    for small in torsion() {
        let run = force((eighth + small).into_affine());
        assert_eq!((run.broken, run.inputs()), (None, &truth.coordinates()[..]));
        assert!(force(small).broken.is_some());
    }
    for other in [-eighth, (eighth + eighth).into_affine()] {
        assert_eq!(force(other).broken.unwrap().0, "a quotient times the key is the point");
    }
    assert_eq!(
        force(EdwardsAffine::new_unchecked(eighth.x, eighth.x)).broken.unwrap().0,
        IN_SUBGROUP
    );
}

#[test]
fn fixed_windows_agree_with_the_curve_library_even_for_extreme_keys() {
    // Each of these has one digit in all its windows, as the least and the greatest key do.
    let repeating = (0..8u32).map(|digit| {
        let three_bytes = (digit * 0o1111_1111).to_le_bytes();
        SecretKey(std::array::from_fn(|at| three_bytes[at % 3]))
    });
    let keys =
        Vec::from_iter(repeating.chain((0..8).map(|seed| SecretKey::random(&mut rng(seed)))));
    for base in [SubgroupPoint::GENERATOR, point(0)] {
        let multiples = FixedBase::new(&base);
        for key in &keys {
            let statement = Gadget(|cs: &mut Builder<'_>| {
                let key = key.wires(cs);
                let product = multiples.times(cs, &key);
                output(cs, &product);
            });
            assert_eq!(witness(&statement).unwrap()[1..3], key.times(&base).coordinates());
            assert!(Checker::of(&statement).unconstrained(&statement).is_empty());
        }
    }
}

#[test]
fn every_subset_has_one_sum_even_if_its_points_repeat_or_cancel() {
    let [a, b] = [0, 1].map(point);
    let points = [a, a, a.negative(), b, b.negative(), b];
    for chosen in 0..64 {
        let statement = Gadget(|cs: &mut Builder<'_>| {
            let bits = private_bits(cs, "chosen", chosen.into(), points.len());
            cs.output("the choice", &pack(&bits));
            let sums = SubsetSums::new(cs, &points.each_ref().map(PointWires::constant));
            let x = sums.x(cs, &bits);
            cs.output("the result", &x);
        });
        let sum = subset_sum(&points, chosen).map_or(Fr::ZERO, |sum| sum.x());
        assert_eq!(witness(&statement).unwrap()[2], sum);
        assert!(Checker::of(&statement).unconstrained(&statement).is_empty());
    }
    assert_eq!(subset_sum(&points, 0b001111), SubgroupPoint::sum([a, b]));
}

#[test]
fn other_words_cannot_be_folded_to_the_same_inputs() {
    let folded = |words: [Fr; 3]| {
        Folded(Gadget(move |cs: &mut Builder<'_>| drop(words.map(|word| cs.input(word)))))
    };
    let [a, b, c] = [5, 6, 7].map(Fr::from);
    let checker = Checker::of(&folded([a, b, c]));
    let honest = witness(&folded([a, b, c])).unwrap();
    let point = honest[1] + honest[DIGEST_AT];
    assert_eq!((checker.0.inputs, honest[3]), (3, (a * point + b) * point + c));

    // These agree with the true words at the true point. But they have another digest, and with that
    // the contract takes another point.
    let false_words = [a, b + Fr::ONE, c - point];
    let mut forged = witness(&folded(false_words)).unwrap();
    assert_ne!(forged[DIGEST_AT], honest[DIGEST_AT]);
    let products = forged.len() - 2;
    forged[products..].copy_from_slice(&[a * point, (a * point + b + Fr::ONE) * point]);
    forged[3] = honest[3];
    forged[1] = point - forged[DIGEST_AT];
    assert_eq!(checker.first_broken(&forged), None, "only the Keccak hash is false");
    forged[1] = honest[1];
    assert!(checker.first_broken(&forged).is_some());
    forged[DIGEST_AT] = honest[DIGEST_AT];
    assert!(checker.first_broken(&forged).is_some());
}

#[test]
fn one_share_is_shown_only_if_it_made_every_pair() {
    let [share, other] = [1, 2].map(|seed| SecretKey::random(&mut rng(seed)));
    let pairs: Vec<_> = (3..7).map(point).map(|base| [base, share.times(&base)]).collect();
    let proof = SameShare::prove(&share, &pairs, &mut rng(0));
    assert!(proof.holds(&pairs) && !proof.holds(&pairs[1..]));
    for at in 0..pairs.len() {
        let mut mixed = pairs.clone();
        mixed[at][1] = other.times(&mixed[at][0]);
        assert!(!proof.holds(&mixed));
        assert!(
            [share, other]
                .iter()
                .all(|key| !SameShare::prove(key, &mixed, &mut rng(0)).holds(&mixed))
        );
    }
}
