//! Each back end against arkworks, at the edges of its bounds.

use ark_bn254::{FqConfig, FrConfig};
use ark_ff::{AdditiveGroup, BigInteger, UniformRand};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

use super::*;

/// Stored values from 0 to 2p − 1, with long runs of equal bits to provoke carries.
fn stored<M: Modulus>(rng: &mut ChaCha20Rng) -> [u64; 4] {
    let power = Element::<M>::from(2).pow([rng.gen_range(0..254)]);
    let (one, random) = (Element::<M>::ONE, Element::<M>::rand(rng));
    let choices = [Element::ZERO, one, -one, power, power - one, -power, random, random];
    let mut integer = choices.choose(rng).unwrap().into_bigint();
    if rng.r#gen() {
        integer.add_with_carry(&M::MODULUS);
    }
    integer.0
}

fn agrees_with_arkworks<B: Backend, M: Modulus>(backend: B) {
    let rng = &mut ChaCha20Rng::seed_from_u64(0);
    let scale = Element::<M>::from(B::RADIX_RATIO).inverse().unwrap();
    let mut two_p = M::MODULUS;
    two_p.mul2();
    let read = |lanes: B::Lanes<M>| -> Vec<Element<M>> {
        let mut lines = vec![Line::default(); B::WIDTH];
        Lanes::scatter([lanes; 2], &mut lines);
        assert!(lines.iter().all(|line| BigInt(line.0[0]) < two_p && line.0[0] == line.0[1]));
        lines.iter().map(|line| as_element(line.0[0]) * scale).collect()
    };
    for _ in 0..20_000 / B::WIDTH {
        let mut pair = || {
            let lines: Vec<Line> = (0..B::WIDTH).map(|_| Line([stored::<M>(rng), stored::<M>(rng)])).collect();
            backend.gather::<M>(|lane| &lines[lane])
        };
        let ([a, b], [c, d]) = (pair(), pair());
        let mask = rng.r#gen();
        let [real, imaginary] =
            Lanes::complex_mul([a.loose_add(b), c.loose_sub(d)], [a.loose_sub(b), c.loose_add(d)]);
        let results = [
            a.add(b),
            a.sub(b),
            a.sub_both(b, c),
            a.loose_add(b).mul(c.loose_sub(d)),
            a.loose_sub(b).square(),
            b.sub(a.negate(mask)),
            a.select(mask, b),
            real,
            imaginary,
            Lanes::norm([a.loose_add(b), c.loose_sub(d)]),
        ]
        .map(read);
        let (inverse, zeros) = (backend.invert(a).map(read), backend.zeros(a));
        let [a, b, c, d] = [a, b, c, d].map(read);
        for lane in 0..B::WIDTH {
            let (set, [a, b, c, d]) = (mask >> lane & 1 == 1, [a[lane], b[lane], c[lane], d[lane]]);
            let expected = [
                a + b,
                a - b,
                a - b - c,
                (a + b) * (c - d),
                (a - b).square(),
                if set { b + a } else { b - a },
                if set { b } else { a },
                (a + b) * (a - b) - (c - d) * (c + d),
                (a + b) * (c + d) + (c - d) * (a - b),
                (a + b).square() + (c - d).square(),
            ];
            assert_eq!(results.each_ref().map(|result| result[lane]), expected);
            assert_eq!(zeros >> lane & 1 == 1, a.is_zero());
        }
        assert_eq!(inverse, a.iter().map(Field::inverse).collect());
    }
}

#[test]
fn the_portable_back_end_agrees_with_arkworks() {
    agrees_with_arkworks::<_, FqConfig>(Portable);
    agrees_with_arkworks::<_, FrConfig>(Portable);
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_vector_back_end_agrees_with_arkworks_where_the_cpu_has_it() {
    let Some(ifma) = Ifma::detect() else { return eprintln!("this CPU has no AVX-512 IFMA") };
    agrees_with_arkworks::<_, FqConfig>(ifma);
    agrees_with_arkworks::<_, FrConfig>(ifma);
}
