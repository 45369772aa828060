//! Each back end against arkworks, at the edges of its bounds.

use ark_bn254::{FqConfig, FrConfig};
use ark_ff::{AdditiveGroup, BigInteger, UniformRand};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

use super::*;

/// Draws a stored value from 0 to `bound` times p, with long runs of equal bits to provoke carries.
fn stored<M: Modulus>(bound: u64, rng: &mut ChaCha20Rng) -> [u64; 4] {
    let power = Element::<M>::from(2).pow([rng.gen_range(0..254)]);
    let one = Element::<M>::ONE;
    let random = Element::<M>::rand(rng);
    let choices = [Element::ZERO, one, -one, power, power - one, -power, random, random];
    let mut integer = choices.choose(rng).unwrap().into_bigint();
    for _ in 0..rng.gen_range(0..bound + u64::from(integer.is_zero())) {
        integer.add_with_carry(&M::MODULUS);
    }
    integer.0
}

fn check_field<B: Backend, M: Modulus>(backend: B, bound: u64) {
    let rng = &mut ChaCha20Rng::seed_from_u64(0);
    let scale = Element::<M>::from(B::RADIX_RATIO).inverse().unwrap();
    let largest = M::MODULUS.mul_low(&bound.into());
    let read = |lanes: B::Lanes<M>| -> Vec<Element<M>> {
        let mut lines = vec![Line::default(); B::WIDTH];
        Lanes::scatter([&lanes; 2], &mut lines);
        assert!(lines.iter().all(|line| BigInt(line.0[0]) <= largest && line.0[0] == line.0[1]));
        lines.iter().map(|line| as_element(line.0[0]) * scale).collect()
    };
    for _ in 0..20_000 / B::WIDTH {
        let mut pair = || {
            let lines: Vec<Line> = (0..B::WIDTH)
                .map(|_| Line([stored::<M>(bound, rng), stored::<M>(bound, rng)]))
                .collect();
            backend.gather::<M>(|lane| &lines[lane])
        };
        let ([a, b], [c, d]) = &(pair(), pair());
        let mask = rng.r#gen();
        let loosest = [&a.signed_sub(mask, b), &c.signed_sub(mask, d)];
        let [real, imaginary] =
            Lanes::complex_mul_sub(loosest, [&b.signed_sub(mask, c), loosest[0]], [[], []]);
        let [real_less, imaginary_less] = Lanes::complex_mul_sub([a, b], loosest, [[c], [d]]);
        let [real_square, imaginary_square] = Lanes::complex_square_sub([a, b], [[c, d], [d, a]]);
        let results = [
            a.add(b),
            a.sub(b),
            a.negate(mask),
            a.select(mask, b),
            a.loose_add(b).mul(&c.loose_sub(d)),
            loosest[0].mul(loosest[1]),
            a.mul_sub(loosest[1], [b, c]),
            a.square_sub([b, c]),
            Lanes::norm(loosest),
            real,
            imaginary,
            real_less,
            imaginary_less,
            real_square,
            imaginary_square,
        ]
        .map(read);
        let inverse = backend.invert(a).map(read);
        let zeros = backend.zeros(a);
        let [a, b, c, d] = [*a, *b, *c, *d].map(read);
        for lane in 0..B::WIDTH {
            let set = mask >> lane & 1 == 1;
            let [a, b, c, d] = [a[lane], b[lane], c[lane], d[lane]];
            let [e, f, g] = [(a, b), (c, d), (b, c)].map(|(x, y)| if set { -x - y } else { x - y });
            let expected = [
                a + b,
                a - b,
                if set { -a } else { a },
                if set { b } else { a },
                (a + b) * (c - d),
                e * f,
                a * f - b - c,
                a * a - b - c,
                e * e + f * f,
                e * g - f * e,
                e * e + f * g,
                a * e - b * f - c,
                a * f + b * e - d,
                a * a - b * b - c - d,
                (a * b).double() - d - a,
            ];
            assert_eq!(results.each_ref().map(|result| result[lane]), expected);
            assert_eq!(zeros >> lane & 1 == 1, a.is_zero());
        }
        assert_eq!(inverse, a.iter().map(Field::inverse).collect());
    }
}

pub fn arithmetic_agrees_with_arkworks<B: Backend>(backend: B) {
    // The portable back end keeps its values at 2p or less, and the others at 3p.
    let bound = if B::WIDTH == 1 { 2 } else { 3 };
    check_field::<B, FqConfig>(backend, bound);
    check_field::<B, FrConfig>(backend, bound);
}
