//! Each way to craft a key, and the step of the check that refuses it.

use ark_bn254::{Bn254, Fq, Fq2, Fr, G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};
use ark_groth16::Groth16;
use ark_serialize::CanonicalDeserialize;
use blake2::{Blake2b512, Digest};
use fogbound_prover::compressed::BadPoint;
use fogbound_prover::{Proof, VerifyingKey};
use rand::Rng;
use testkit::maker::{Maker, encode, point_of_small_order};
use verifier_gen::UnsoundKey;
use verifier_gen::personal::{BadKey, Layout};

use super::{BITS, FIRST_BIT, circuit, maker, maker_for, refusal, witness};
use crate::rng;

type Craft = fn(&mut Maker);

fn crafted(craft: impl FnOnce(&mut Maker)) -> Vec<u8> {
    let mut maker = maker();
    craft(&mut maker);
    maker.bytes()
}

/// Changes the bytes from a section's start on, and proves knowledge anew.
fn with_section(name: &str, change: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let maker = maker();
    let mut points = maker.points();
    let (_, start, _) = maker.sections().into_iter().find(|section| section.0 == name).unwrap();
    change(&mut points[start..]);
    maker.sign(points)
}

fn add_to_point(bytes: &mut [u8], addend: G2Affine) {
    let point = G2Affine::deserialize_compressed_unchecked(&bytes[..64]).unwrap();
    bytes[..64].copy_from_slice(&encode(&[(point + addend).into_affine()]));
}

#[test]
fn every_single_changed_point_is_refused() {
    fn sent(maker: &mut Maker) -> Vec<&mut Fr> {
        let Maker { alpha, beta, delta, ic, a, b, l, h, e, in_a, in_b } = maker;
        let mut points = vec![alpha, beta, delta];
        points.extend([ic, l, h, e].into_iter().flatten());
        for (section, used) in [(a, in_a), (b, in_b)] {
            let used = section.iter_mut().enumerate().filter(|(at, _)| used.contains(at));
            points.extend(used.map(|(_, point)| point));
        }
        points
    }
    assert_eq!(refusal(&maker().bytes()), None);
    for at in 0..sent(&mut maker()).len() {
        let key = crafted(|maker| *sent(maker)[at] += Fr::ONE);
        assert_eq!(refusal(&key), Some(BadKey::Incomplete), "point {at}");
    }
}

#[test]
fn structured_changes_are_refused() {
    let crafts: [Craft; 10] = [
        |maker| maker.h.fill(Fr::ZERO),
        |maker| maker.e.fill(Fr::ZERO),
        |maker| maker.b.fill(Fr::ZERO),
        |maker| maker.h.reverse(),
        |maker| maker.l.swap(0, 1),
        |maker| maker.l.iter_mut().for_each(|point| *point = -*point),
        // These two cancel for any assignment whose values are all equal.
        |maker| {
            maker.l[0] += Fr::ONE;
            maker.l[1] -= Fr::ONE;
        },
        // This cancels for any assignment whose constant is two.
        |maker| {
            maker.alpha += Fr::from(2);
            maker.a[0] -= Fr::ONE;
        },
        |maker| maker.h = maker_for(&circuit(), 1).h,
        |maker| std::mem::swap(&mut maker.alpha, &mut maker.beta),
    ];
    for (at, craft) in crafts.into_iter().enumerate() {
        assert_eq!(refusal(&crafted(craft)), Some(BadKey::Incomplete), "craft {at}");
    }
}

#[test]
fn an_honest_key_of_another_circuit_with_the_same_layout_is_refused() {
    for side in 0..3 {
        let mut other = circuit();
        [&mut other.a, &mut other.b, &mut other.c][side][2][0].0 += Fr::ONE;
        assert_eq!(refusal(&maker_for(&other, 0).bytes()), Some(BadKey::Incomplete));
    }
}

/// The maker spoils the L point of the product, which is set for one secret of those with two bits.
#[test]
fn a_key_that_fails_for_one_witness_of_a_statement_is_refused() {
    let mut crafted = maker().degenerate(|_| Fr::ONE);
    assert_eq!(refusal(&crafted.bytes()), None);
    crafted.l[BITS] += Fr::ONE;
    assert_eq!(refusal(&crafted.bytes()), Some(BadKey::Incomplete));

    let key: VerifyingKey = Layout::of(&circuit()).verifying_key(&crafted.bytes()).unwrap();
    let prepared = key.clone().into();
    let fails = |secret: &u32| {
        let z = witness(*secret);
        let dot = |points: &[Fr], z: &[Fr]| points.iter().zip(z).map(|(p, z)| p * z).sum::<Fr>();
        let a = G1Affine::generator() * (crafted.alpha + dot(&crafted.a, &z));
        let c = G1Affine::generator() * dot(&crafted.l, &z[FIRST_BIT..]);
        let proof = Proof { a: a.into(), b: key.beta_g2, c: c.into() };
        !Groth16::<Bn254>::verify_proof(&prepared, &proof, &z[1..FIRST_BIT]).unwrap()
    };
    let secrets = (0..1u32 << BITS).filter(|secret| secret.count_ones() == 2);
    assert_eq!(secrets.filter(fails).collect::<Vec<_>>(), [0b11]);
}

/// Each of these keys satisfies the check's equation.
#[test]
fn a_key_that_no_verifier_may_hold_is_refused() {
    use UnsoundKey::*;
    fn development(name: &str) -> Fr {
        let seed = format!("fogbound development keys v1: {name}");
        Fr::from_le_bytes_mod_order(&Blake2b512::digest(seed))
    }
    let cases: [(Craft, UnsoundKey); 8] = [
        (|maker| maker.alpha = Fr::ZERO, Identity("alpha")),
        (|maker| maker.beta = Fr::ZERO, Identity("beta")),
        (|maker| maker.delta = Fr::ONE, Related("delta", "gamma")),
        (|maker| maker.delta = -Fr::ONE, Related("delta", "gamma")),
        (|maker| maker.beta = Fr::ONE, Related("beta", "gamma")),
        (|maker| maker.beta = maker.delta, Related("beta", "delta")),
        (|maker| maker.alpha = development("alpha"), Development),
        (|maker| maker.delta = development("delta"), Development),
    ];
    for (craft, cause) in cases {
        let mut maker = maker();
        craft(&mut maker);
        assert_eq!(refusal(&maker.degenerate(|_| Fr::ONE).bytes()), Some(cause.into()));
    }
    let all_zero = maker().degenerate(|_| Fr::ZERO);
    assert_eq!(refusal(&all_zero.bytes()), Some(UnboundInput(0).into()));
    let no_delta = crafted(|maker| maker.delta = Fr::ZERO);
    assert_eq!(refusal(&no_delta), Some(Identity("delta").into()));
}

#[test]
fn points_off_their_curve_or_in_another_encoding_are_refused() {
    let off_g1 = (1..).map(Fq::from).find(|x| G1Affine::get_ys_from_x_unchecked(*x).is_none());
    let off_g2 = (1..).map(Fq2::from).find(|x| G2Affine::get_ys_from_x_unchecked(*x).is_none());
    for (name, _, size) in maker().sections() {
        let off_curve =
            if size == 32 { encode(&[off_g1.unwrap()]) } else { encode(&[off_g2.unwrap()]) };
        let key = with_section(name, |bytes| bytes[..size].copy_from_slice(&off_curve));
        assert_eq!(refusal(&key), Some(BadKey::Point(name, BadPoint::OffCurve)));

        let encodings: [fn(&mut [u8]); 4] = [
            |point| point[point.len() - 1] |= 0xc0,
            |point| point[point.len() - 1] = point[point.len() - 1] & 0x3f | 0x40,
            |point| point[..32].copy_from_slice(&Fq::MODULUS.to_bytes_le()),
            |point| point[point.len() - 1] |= 0x3f,
        ];
        for encoding in encodings {
            let key = with_section(name, |bytes| encoding(&mut bytes[..size]));
            assert_eq!(refusal(&key), Some(BadKey::Point(name, BadPoint::Encoding)));
        }
    }
}

#[test]
fn points_outside_the_subgroup_are_refused() {
    let small = point_of_small_order();
    let any = (1..).find_map(|x| G2Affine::get_point_from_x_unchecked(Fq2::from(x), true)).unwrap();
    for addend in [small, any] {
        for name in ["beta", "delta"] {
            let key = with_section(name, |bytes| add_to_point(bytes, addend));
            assert_eq!(refusal(&key), Some(UnsoundKey::Malformed.into()));
        }
        for at in 0..maker().in_b.len() {
            let key = with_section("B", |bytes| add_to_point(&mut bytes[64 * at..], addend));
            assert_eq!(refusal(&key), Some(BadKey::OutsideSubgroup));
        }
    }
    let cancelling = with_section("B", |bytes| {
        add_to_point(&mut bytes[64..], small);
        add_to_point(&mut bytes[128..], -small);
    });
    assert_eq!(refusal(&cancelling), Some(BadKey::OutsideSubgroup));
}

#[test]
fn a_wrong_or_transplanted_proof_of_knowledge_is_refused() {
    let key = maker().bytes();
    let (points, proof) = key.split_at(key.len() - 64);
    let stranger = maker_for(&circuit(), 1);
    let strangers_key = stranger.bytes();
    // This key has the same delta, and would pass with a proof of its own.
    let sibling = maker().degenerate(|_| Fr::ONE).points();
    let mut alias = Fr::deserialize_compressed(&proof[32..]).unwrap().into_bigint();
    alias.add_with_carry(&Fr::MODULUS);
    let forgeries = [
        [points, &[0; 64]].concat(),
        [points, &proof[32..], &proof[..32]].concat(),
        [points, &proof[..32], &alias.to_bytes_le()].concat(),
        [points, &strangers_key[points.len()..]].concat(),
        stranger.sign(points.to_vec()),
        [&sibling, proof].concat(),
    ];
    for (at, forgery) in forgeries.iter().enumerate() {
        assert_eq!(refusal(forgery), Some(BadKey::UnknownDelta), "forgery {at}");
    }
}

#[test]
fn a_wrong_size_kind_or_version_is_refused() {
    let key = maker().bytes();
    let expected = key.len();
    for found in [5, 100, expected - 32, expected - 1, expected + 1, expected + 32, 1 << 24] {
        let mut resized = key.clone();
        resized.resize(found, 0);
        assert_eq!(refusal(&resized), Some(BadKey::Size { expected, found }));
    }
    for other in [&b""[..], b"fogk", &key[1..], &crate::key().to_zkey()] {
        assert_eq!(refusal(other), Some(BadKey::WrongKind));
    }
    assert_eq!(refusal(&[b"fogk\x02", &key[5..]].concat()), Some(BadKey::Version(2)));
}

#[test]
fn a_flipped_bit_is_refused_even_with_a_new_proof_of_knowledge() {
    let rng = &mut rng();
    let maker = maker();
    let honest = maker.points();
    for _ in 0..150 {
        let mut points = honest.clone();
        let at = rng.gen_range(0..points.len());
        points[at] ^= 1 << rng.gen_range(0..8);
        assert!(refusal(&maker.sign(points)).is_some(), "byte {at}");
    }
}
