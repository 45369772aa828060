//! What a seed fixes before a game begins.

use std::fmt;

use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

/// A kind of chain, and the times of a match on it. They are in seconds.
#[derive(Clone, Copy)]
pub struct Pace {
    pub name: &'static str,
    pub chain_id: u64,
    /// The milliseconds between blocks, unless the chain mines on demand.
    pub block_time: Option<u64>,
    /// The step by which simulated time passes, and so the shortest sleep.
    pub tick: u64,
    pub clock: u64,
    pub reserve: u64,
    pub patience: u64,
    /// What is left of the clock when the bot moves.
    pub margin: u64,
}

const SLOW: Pace = Pace {
    name: "12 s blocks",
    chain_id: 11_155_111,
    block_time: Some(12_000),
    tick: 4,
    clock: 600,
    reserve: 0,
    patience: 120,
    margin: 120,
};
const FAST: Pace = Pace {
    name: "200 ms blocks",
    chain_id: 84_532,
    block_time: Some(200),
    tick: 1,
    clock: 120,
    reserve: 180,
    patience: 40,
    margin: 22,
};
const ON_DEMAND: Pace = Pace { name: "blocks on demand", block_time: None, reserve: 120, ..SLOW };

impl Pace {
    pub fn is_fast(&self) -> bool {
        self.chain_id == FAST.chain_id
    }

    /// The longest that a setback lasts.
    pub fn longest_setback(&self) -> u64 {
        self.margin / 3 / self.tick * self.tick
    }
}

/// The chain, the terms and the nodes of one game.
#[derive(Clone, Copy)]
pub struct Setting {
    pub seed: u64,
    pub pace: Pace,
    pub has_channel: bool,
    /// How many nodes each seat has.
    pub nodes: [usize; 2],
}

impl Setting {
    /// The periods have no common factor, so a few seeds show each value and many show each combination.
    pub fn of(seed: u64) -> Self {
        let pace = match seed % 7 {
            1 => FAST,
            2 => ON_DEMAND,
            _ => SLOW,
        };
        let nodes = [seed % 3, (seed + seed / 3 + 1) % 3].map(|more| 1 + more as usize);
        Self { seed, pace, has_channel: seed % 4 != 3, nodes }
    }

    /// The dice of the part of the game that has this name.
    pub fn dice(&self, name: &str) -> ChaCha20Rng {
        ChaCha20Rng::from_seed(alloy::primitives::keccak256(format!("{} {name}", self.seed)).0)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = if self.has_channel { "in a channel" } else { "on the chain" };
        let [host, guest] = self.nodes;
        write!(out, "{place}, {}, {host} and {guest} nodes", self.pace.name)
    }
}
