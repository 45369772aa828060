use ark_babyjubjub::{EdwardsAffine, Fr as Scalar};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, Field, MontFp, PrimeField, UniformRand};
use fogbound_circuits::gadgets::bits::{enforce_at_most, is_zero, modulo_three};
use fogbound_circuits::gadgets::curve::{PointWires, SecretKey, SubgroupPoint};
use fogbound_circuits::gadgets::poseidon::Domain;
use fogbound_circuits::{Builder, Fr, Statement, Wire, trace, witness};
use light_poseidon::{Poseidon, PoseidonHasher};

use crate::{Checker, Gadget, INVERSE_HINT, rng};

#[test]
fn poseidon_matches_the_published_vector_and_its_gadget() {
    // circomlib's poseidon([1, 2]). The empty name is circomlib's zero tag.
    let published: Fr =
        MontFp!("7853200120776062878684798364095072458815029376092732009249414926327459813530");
    assert_eq!(Domain::new("").hash(Fr::from(1), Fr::from(2)), published);
    assert_ne!(Domain::new("other").hash(Fr::from(1), Fr::from(2)), published);

    let rng = &mut rng(0);
    for domain in [Domain::new(""), Domain::new("other")] {
        let (left, right) = (Fr::rand(rng), Fr::rand(rng));
        let hash = Gadget(|cs: &mut Builder<'_>| {
            let [left, right] = [left, right].map(|value| cs.private("input", value));
            let digest = domain.hash_wires(cs, &left, &right);
            cs.output("digest", &digest);
        });
        let checker = Checker::of(&hash);
        assert_eq!(checker.force(&hash, &[]).inputs(), [domain.hash(left, right)]);
        assert_eq!(checker.0.constraints(), 240 + 1);
        assert!(checker.unconstrained(&hash).is_empty());
    }
}

#[test]
fn poseidon_agrees_with_the_textbook_form_at_every_width() {
    let domain = Domain::new("A");
    let rng = &mut rng(1);
    let textbook = |block: &[Fr]| {
        let hasher = Poseidon::<Fr>::with_domain_tag_circom(block.len(), Fr::from(b'A'));
        hasher.unwrap().hash(block).unwrap()
    };
    for _ in 0..4 {
        let values: [Fr; 25] = std::array::from_fn(|_| Fr::rand(rng));
        assert_eq!(domain.hash(values[0], values[1]), textbook(&values[..2]));
        for count in 1..=12 {
            assert_eq!(domain.hash_many(&values[..count]), textbook(&values[..count]));
        }
        let second = textbook(&[&[textbook(&values[..12])], &values[12..23]].concat());
        assert_eq!(domain.hash_many(&values), textbook(&[&[second], &values[23..]].concat()));
    }
}

#[test]
fn a_comparison_bounds_its_operand() {
    let at_most_99 = |value: Fr| {
        Gadget(move |cs: &mut Builder<'_>| {
            let wire = cs.private("value", value);
            enforce_at_most(cs, "range", &wire, 99);
        })
    };
    let checker = Checker::of(&at_most_99(Fr::ZERO));
    for value in -130i64..260 {
        let accepted = checker.force(&at_most_99(value.into()), &[]).broken.is_none();
        assert_eq!(accepted, (0..=99).contains(&value), "{value}");
    }
    for power in 7..254 {
        assert_eq!(checker.broken_rule(&at_most_99(Fr::from(2).pow([power])), &[]), "range");
    }
    // 100 has seven bits, and 99 − 100 is "spelt" by a bit of −1.
    let mut minus_one: Vec<_> = (7..14).map(|at| ("range", at, Fr::ZERO)).collect();
    minus_one[0].2 = -Fr::ONE;
    assert_eq!(checker.broken_rule(&at_most_99(100.into()), &minus_one), "range");
}

#[test]
fn a_number_has_one_remainder_modulo_three() {
    for number in 0..32 {
        let gadget = Gadget(|cs: &mut Builder<'_>| {
            let wire = cs.input(number.into());
            modulo_three(cs, "remainder", &wire, 5);
        });
        // Every choice of the remainder's two bits and the quotient's four.
        let passes = |&choice: &u64| {
            trace(&gadget, &mut |at, _, _| Fr::from(choice >> at & 1)).broken.is_none()
        };
        assert_eq!(Vec::from_iter((0..64).filter(passes)), [((number / 3) << 2) + number % 3]);
    }
}

#[test]
fn a_zero_test_cannot_be_forced_to_a_false_result() {
    for value in [0, 5] {
        let test = Gadget(|cs: &mut Builder<'_>| {
            let wire = cs.private("value", value.into());
            is_zero(cs, "zero", &wire);
        });
        let lie = ("zero", 0, Fr::from(value != 0));
        for inverse in [Fr::ZERO, Fr::ONE, Fr::from(5).inverse().unwrap()] {
            let hint = (INVERSE_HINT, 0, inverse);
            assert_eq!(Checker::of(&test).broken_rule(&test, &[lie, hint]), "zero");
        }
    }
}

#[test]
fn two_unequal_constants_are_never_equal() {
    let absurd = Gadget(|cs: &mut Builder<'_>| {
        cs.enforce_equal("one is two", &Wire::constant(1), &Wire::constant(2));
    });
    assert_eq!(Checker::of(&absurd).broken_rule(&absurd, &[]), "one is two");
}

fn multiplication(secret: SecretKey, point: [Fr; 2]) -> impl Statement {
    Gadget(move |cs: &mut Builder<'_>| {
        let coordinates = point.map(|value| cs.input(value));
        let point = PointWires::checked(cs, coordinates);
        let product = secret.wires(cs).times(cs, &point);
        product.coordinates().into_iter().for_each(|wire| cs.output("product", wire));
    })
}

#[test]
fn scalar_multiplication_agrees_with_the_curve_library_even_for_extreme_keys() {
    let rng = &mut rng(1);
    let mut secrets = vec![SecretKey([0; 31]), SecretKey([0xff; 31]), SecretKey([0x55; 31])];
    secrets.extend((0..8).map(|_| SecretKey::random(rng)));
    for secret in secrets {
        for point in
            [SubgroupPoint::GENERATOR, SecretKey::random(rng).times(&SubgroupPoint::GENERATOR)]
        {
            let witness = witness(&multiplication(secret, point.coordinates())).unwrap();
            assert_eq!(witness[3..5], secret.times(&point).coordinates());
        }
    }
}

#[test]
fn no_secret_key_is_zero_or_an_alias_of_another() {
    // The largest key did not wrap around the order, so no key does.
    let as_integer = |key: SecretKey| Fr::from(key.scalar().into_bigint());
    let floor = Fr::from(2).pow([248]);
    assert_eq!(as_integer(SecretKey([0; 31])), floor + Fr::ONE);
    assert_eq!(as_integer(SecretKey([0xff; 31])), floor * Fr::from(3) - Fr::ONE);

    // The lowest bit is worth two: try to spell s + l, and 0, with it.
    let statement = multiplication(SecretKey([0; 31]), SubgroupPoint::GENERATOR.coordinates());
    let checker = Checker::of(&statement);
    let rule = "a secret key is made of bits";
    for offset in [Fr::from(Scalar::MODULUS), -floor - Fr::ONE] {
        assert_eq!(checker.broken_rule(&statement, &[(rule, 0, offset / Fr::from(2))]), rule);
    }
}

/// The eight points of small order, from ERC-2494's generator of the whole group.
pub fn torsion() -> Vec<EdwardsAffine> {
    let whole = EdwardsAffine::new_unchecked(
        MontFp!("995203441582195749578291179787384436505546430278305826713579947235728471134"),
        MontFp!("5472060717959818805561601436314318772137091100104008585924551046643952123905"),
    );
    let of_order_eight = whole.mul_bigint(Scalar::MODULUS).into_affine();
    assert!(!of_order_eight.mul_bigint([4]).into_affine().is_zero());
    (0..8).map(|multiple| of_order_eight.mul_bigint([multiple]).into_affine()).collect()
}

#[test]
fn points_outside_the_subgroup_are_refused() {
    let good = EdwardsAffine::generator();
    let mut bad = torsion();
    bad.extend(torsion()[1..].iter().map(|&small| (good + small).into_affine()));
    bad.push(EdwardsAffine::new_unchecked(good.x, good.y + Fr::ONE));

    let check = |point: EdwardsAffine| {
        Gadget(move |cs: &mut Builder<'_>| {
            let coordinates = [point.x, point.y].map(|value| cs.input(value));
            PointWires::checked(cs, coordinates);
        })
    };
    let checker = Checker::of(&check(good));
    assert_eq!(checker.force(&check(good), &[]).broken, None);
    for point in bad {
        assert_eq!(SubgroupPoint::new([point.x, point.y]), None);
        assert!(checker.force(&check(point), &[]).broken.is_some());
        // No other choice of the point's "eighth" helps.
        for small in torsion() {
            let eighth = (good.mul_by_cofactor_inv() + small).into_affine();
            let rule = "a point is in the prime-order subgroup";
            assert_eq!(
                checker.broken_rule(&check(point), &[(rule, 0, eighth.x), (rule, 1, eighth.y)]),
                rule
            );
        }
    }
}
