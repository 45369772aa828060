//! Seeded damage to valid inputs, for the tests of parsers. It has no feedback from coverage.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

/// Edges of counts and lengths, and what is special in text, JSON and RLP.
const TOKENS: [&[u8]; 20] = [
    &[0; 4],
    &[0; 32],
    &[1, 0, 0, 0],
    &[0xff; 4],
    &[0xff; 8],
    &[0xff; 32],
    &[0xff, 0xff, 0xff, 0x7f],
    &[0x80],
    &[0xc0],
    b"\x1b[2J",
    "\u{202e}\u{e9}\u{130}".as_bytes(),
    b"\n",
    b" ",
    b":",
    b",",
    b"\"",
    b"[]",
    b"-1",
    b"0",
    b"18446744073709551616",
];

/// Gives `parse` so many damaged copies of `samples`. It says whether it took one, and asserts
/// whatever must then hold.
///
/// # Panics
///
/// If `parse` does, refuses a sample, or takes every damaged copy.
pub fn run(name: &str, cases: u64, samples: &[Vec<u8>], mut parse: impl FnMut(&[u8]) -> bool) {
    assert!(samples.iter().all(|sample| parse(sample)), "{name}: a sample is refused");
    let mut taken = 0;
    for seed in 0..cases {
        let input = damaged(samples, &mut ChaCha20Rng::seed_from_u64(seed));
        let Ok(is_taken) = catch_unwind(AssertUnwindSafe(|| parse(&input))) else {
            panic!("{name} fails with seed {seed}, on {:.2000}", input.escape_ascii().to_string());
        };
        taken += u64::from(is_taken);
    }
    println!("{name}: took {taken} of {cases}");
    assert!(taken < cases, "{name} takes anything");
}

fn damaged(samples: &[Vec<u8>], rng: &mut impl Rng) -> Vec<u8> {
    let mut input = samples.choose(rng).expect("there is a sample").clone();
    for _ in 0..*[1, 1, 1, 2, 3, 8].choose(rng).expect("it is not empty") {
        // Headers hold most of the structure.
        let reach = if rng.gen_ratio(1, 4) { input.len().min(128) } else { input.len() };
        let at = rng.gen_range(0..=reach);
        let donor = samples.choose(rng).expect("there is a sample");
        let byte = input.get(at).copied().unwrap_or(0);
        let new = match rng.gen_range(0..6) {
            0 => vec![byte ^ 1 << rng.gen_range(0..8)],
            1 => vec![byte.wrapping_add(if rng.r#gen() { 1 } else { u8::MAX })],
            2 => vec![rng.r#gen()],
            3 => donor
                .iter()
                .skip(rng.gen_range(0..=donor.len()))
                .take(rng.gen_range(1..70))
                .copied()
                .collect(),
            _ => TOKENS.choose(rng).expect("it is not empty").to_vec(),
        };
        let (removed, new) = match rng.gen_range(0..16) {
            0 => (input.len(), Vec::new()),
            1 | 2 => (rng.gen_range(1..9), Vec::new()),
            3..=5 => (0, new),
            _ => (new.len(), new),
        };
        input.splice(at..input.len().min(at + removed), new);
    }
    input
}
