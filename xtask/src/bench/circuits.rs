//! Circuits of any size, for the benchmarks.

use fogbound_circuits::gadgets::bits::{pack, private_bits, unpack};
use fogbound_circuits::gadgets::poseidon::Domain;
use fogbound_circuits::{Builder, Fr, Statement, Wire};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Shape {
    /// A chain of Poseidon hashes: every value is a full field element
    FullWidth,
    /// Additions, rotations and exclusive ors of 32-bit words, as in SHA-256: every value is a bit
    BitHeavy,
}

impl Shape {
    /// A circuit of at most `constraints`, and nearly that many.
    pub fn circuit(self, constraints: usize) -> Box<dyn Statement> {
        match self {
            Self::FullWidth => Box::new(HashChain { hashes: constraints.saturating_sub(1) / 240 }),
            Self::BitHeavy => Box::new(Mixer { rounds: constraints.saturating_sub(65) / 66 }),
        }
    }
}

struct HashChain {
    hashes: usize,
}

impl Statement for HashChain {
    fn build(&self, cs: &mut Builder<'_>) {
        let mut digest = cs.private("seed", Fr::from(1));
        for link in 0..self.hashes {
            let link = cs.private("link", Fr::from(link as u64));
            digest = Domain::new("benchmark").hash_wires(cs, &digest, &link);
        }
        cs.output("digest", &digest);
    }
}

struct Mixer {
    rounds: usize,
}

impl Statement for Mixer {
    fn build(&self, cs: &mut Builder<'_>) {
        let [mut a, mut b] =
            [0x6a09_e667u32, 0xbb67_ae85].map(|seed| private_bits(cs, "seed", seed.into(), 32));
        for _ in 0..self.rounds {
            a = unpack(cs, "sum", &(pack(&a) + pack(&b)), 33);
            a.pop();
            b.rotate_left(7);
            b = a.iter().zip(&b).map(|(a, b)| xor(cs, a, b)).collect();
        }
        cs.output("word", &pack(&b));
    }
}

fn xor(cs: &mut Builder<'_>, a: &Wire, b: &Wire) -> Wire {
    let result = cs.private("xor", Fr::from(a.value() != b.value()));
    cs.enforce("xor", &(a * 2), b, &(a + b - &result));
    result
}
