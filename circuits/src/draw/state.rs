//! What everybody knows of a match's draws, as `Draws.sol` keeps it.

use ark_bn254::{Fq, Fr, G1Affine};
use ark_ff::{Field, PrimeField};

use super::words::{Word, keccak, number_word};

/// These keep the two uses of a seed apart.
const PUBLIC: u64 = 0;
const SECRET: u64 = 1;

/// The error for Rules that keep their draws elsewhere, or have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the Rules' state does not begin with a Draws.State")]
pub struct NoDraws;

/// What the live seats owe the draws in a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Each owes the commitment to its key.
    Committing,
    /// Each owes its share of a seed.
    Drawing,
    /// The round is the game's own.
    Idle,
}

/// A match's draws at the start of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draws {
    /// What the round is for.
    pub stage: Stage,
    history: Word,
    seats: u8,
}

impl Draws {
    /// Reads the Rules' state, which is the `abi.encode` of a struct whose first field is a `Draws.State`.
    pub fn read(state: &[u8]) -> Result<Self, NoDraws> {
        // A struct with a field of variable length begins with its offset.
        let fields = state.strip_prefix(&number_word(32)).unwrap_or(state);
        let &[history, _seed, seats, stage, ..] = fields.as_chunks().0 else {
            return Err(NoDraws);
        };
        let byte = |word: Word| (word == number_word(word[31].into())).then_some(word[31]);
        let seats = byte(seats).filter(|&seats| seats != 0).ok_or(NoDraws)?;
        let stage = match byte(stage) {
            Some(0) => Stage::Committing,
            Some(1) => Stage::Drawing,
            Some(2) => Stage::Idle,
            _ => return Err(NoDraws),
        };
        Ok(Self { stage, history, seats })
    }

    /// The seed that this round gives, if it is one of shares. It takes each live seat with its move, in
    /// any order.
    pub fn outcome<'a>(&self, moves: impl IntoIterator<Item = (u8, &'a [u8])>) -> Option<Seed> {
        if self.stage != Stage::Drawing {
            return None;
        }
        let mut moves: Vec<_> = moves.into_iter().collect();
        moves.sort_unstable();
        let hash = moves.iter().fold(self.history, |history, (_, data)| keccak(&[&history, data]));
        Some(Seed { hash, seats: self.seats })
    }

    /// The point that `seat` signs in this round. Nobody knows its logarithm.
    pub(super) fn point(&self, seat: u8) -> G1Affine {
        let hash = keccak(&[&self.history, &number_word(seat.into())]);
        let mut x = Fq::from_be_bytes_mod_order(&hash);
        loop {
            // In this field a root is the power (q + 1) / 4, which is the one that the contract takes.
            if let Some(y) = (x.square() * x + Fq::from(3)).sqrt() {
                return G1Affine::new_unchecked(x, y);
            }
            x += Fq::ONE;
        }
    }
}

/// The public outcome of one draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed {
    hash: Word,
    seats: u8,
}

impl Seed {
    /// A public number below `bound`, which must not be zero. Each `label` gives an unrelated one.
    pub fn public_number(&self, label: u64, bound: u64) -> u64 {
        let append = |high: u128, &byte: &u8| (high << 8 | u128::from(byte)) % u128::from(bound);
        self.derive(PUBLIC, label).iter().fold(0, append) as u64
    }

    /// The live seat whose place among them is the [`Self::public_number`] of this `label`.
    pub fn public_seat(&self, label: u64) -> u8 {
        let live: Vec<u8> = (0..8).filter(|seat| self.seats >> seat & 1 == 1).collect();
        live[self.public_number(label, live.len() as u64) as usize]
    }

    /// What the secret dice of `seat` are rolled from, beside its key.
    pub(super) fn for_seat(&self, seat: u8) -> Fr {
        Fr::from_be_bytes_mod_order(&self.derive(SECRET, seat.into()))
    }

    fn derive(&self, kind: u64, label: u64) -> Word {
        keccak(&[&self.hash, &number_word(kind), &number_word(label)])
    }
}
