//! A published puzzle, as the contract has it.

use alloy::primitives::Address;
use ark_ff::{BigInt, PrimeField};
use fogbound_circuits::Fr;
use fogbound_circuits::lasers::{Grid, Inventory, Puzzle};
use fogbound_core::text::printable;
use fogbound_core::units::{date, ether};

use super::bindings::PuzzleBoard;
use super::key::PuzzleKey;
use super::level::Level;

/// What became of a bounty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bounty {
    /// It is still in the contract, though it may have expired.
    Open,
    /// The first solver has it.
    Won,
    /// The author has it back.
    Reclaimed,
}

/// A published puzzle.
#[derive(Clone, Debug)]
pub struct Posting {
    /// The puzzle, its author and its bounty, as the contract has them.
    pub terms: PuzzleBoard::Puzzle,
    /// The puzzle and its title, unless the published numbers stand for no puzzle.
    pub level: Option<Level>,
    /// What became of its bounty.
    pub bounty: Bounty,
    /// How many have solved it.
    pub solved: u64,
    /// The first few who solved it.
    pub solvers: Vec<Address>,
    /// The block in which it was published.
    pub block: u64,
}

impl Posting {
    /// The puzzle's title, which is safe to print.
    pub fn title(&self) -> &str {
        self.level.as_ref().map_or("(not a puzzle)", |level| &level.title)
    }

    /// The key under which it is solved.
    pub fn key(&self) -> PuzzleKey {
        PuzzleKey::of(&self.terms)
    }

    /// Whether its author can take the bounty back at the Unix time `now`.
    pub fn has_expired(&self, now: u64) -> bool {
        self.bounty == Bounty::Open && now > self.terms.expiry.to()
    }

    /// Whether a solution would win the bounty at the Unix time `now`.
    pub fn can_be_won(&self, now: u64) -> bool {
        self.bounty == Bounty::Open && !self.has_expired(now)
    }

    /// Whether `solver` got the bounty.
    pub fn is_won_by(&self, solver: Address) -> bool {
        self.bounty == Bounty::Won && self.solvers.first() == Some(&solver)
    }

    /// Tells the bounty and what has become of it by the Unix time `now`.
    pub fn status(&self, now: u64) -> String {
        let bounty = ether(self.terms.bounty.to());
        match self.bounty {
            Bounty::Open if self.has_expired(now) => format!("{bounty}, expired"),
            Bounty::Open => format!("{bounty} until {}", date(self.terms.expiry.to())),
            Bounty::Won => format!("{bounty}, won"),
            Bounty::Reclaimed => format!("{bounty}, reclaimed"),
        }
    }
}

impl From<PuzzleBoard::postedReturn> for Posting {
    fn from(posted: PuzzleBoard::postedReturn) -> Self {
        let title = String::from_utf8_lossy(&posted.puzzle.title);
        let level = puzzle_of(&posted.puzzle).map(|puzzle| Level::new(&title, puzzle));
        let bounty = match posted.bounty {
            0 => Bounty::Open,
            1 => Bounty::Won,
            _ => Bounty::Reclaimed,
        };
        Self {
            terms: posted.puzzle,
            level,
            bounty,
            solved: posted.solved.saturating_to(),
            solvers: posted.first,
            block: posted.publishedIn,
        }
    }
}

/// The terms that an author agrees to, each with a label of one word. `keys` says where the key is from.
pub fn terms_in_words(
    terms: &PuzzleBoard::Puzzle,
    chain: &str,
    keys: &str,
) -> Vec<(&'static str, String)> {
    let title = printable(&String::from_utf8_lossy(&terms.title));
    let bounty = ether(terms.bounty.to());
    let expiry = date(terms.expiry.to());
    vec![
        ("Puzzle", format!("{title} on {chain}")),
        ("Bounty", format!("{bounty} for the first solver until {expiry}, and then yours again")),
        ("Keys", keys.to_owned()),
    ]
}

/// Unpacks the puzzle that some terms stand for, if they stand for one.
pub(super) fn puzzle_of(terms: &PuzzleBoard::Puzzle) -> Option<Puzzle> {
    let words: Option<Vec<Fr>> =
        terms.grid.iter().map(|word| Fr::from_bigint(BigInt(word.into_limbs()))).collect();
    Some(Puzzle {
        grid: Grid::from_words(words?.try_into().ok()?)?,
        inventory: Inventory::from_code(terms.inventory)?,
    })
}
