//! What the page asks of the worker about laser bounties, and what it is told.

use alloy::primitives::{Address, B256};
use fogbound_games::lasers::Solvable;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::desk::LaserAppraisal;
use crate::stakes::protocol::Payer;

/// What one job does with laser bounties. A `number` is that of a published puzzle.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "errand", rename_all = "snake_case", deny_unknown_fields)]
pub enum BountyErrand {
    /// Lists the newest puzzles with numbers below `before`, and checks their authors' proofs.
    List { chain_id: u64, before: Option<u64> },
    /// Lists one puzzle, and checks its author's proof.
    Show { chain_id: u64, number: u64 },
    /// Fetches and checks the key under which a puzzle is solved.
    FetchKey { chain_id: u64, number: u64 },
    /// Proves that these pieces solve a puzzle, and has its bounty paid to the wallet.
    Claim { payer: Payer, number: u64, pieces: String },
    /// Puts a bounty on a puzzle.
    Publish { payer: Payer, offer: BountyOffer },
    /// Lists the puzzles of this browser's play accounts, and sends expired bounties back if that needs no wallet.
    ListOwn { chain_id: u64 },
    /// Does what `list_own` does, once this wallet's play account is found.
    FindOwn { payer: Payer },
    /// Sends an expired bounty back to the wallet, which pays for the gas.
    Reclaim { payer: Payer, number: u64 },
    /// Sends the key of one of the visitor's puzzles to the relays again.
    Share { chain_id: u64, number: u64 },
}

/// What an author has chosen.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BountyOffer {
    /// The puzzle's text.
    pub puzzle: String,
    /// The pieces that solve it.
    pub pieces: String,
    /// The bounty in ether, as it was typed.
    pub amount: String,
    /// For how many seconds the bounty stands.
    pub open_for: u32,
    /// What the bot made of the puzzle. It runs in another worker, since it could hold up a match for too long.
    pub appraisal: LaserAppraisal,
}

/// What a job has found or done. A `hash` is that of its transaction, if it needed one.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "bounty", rename_all = "snake_case")]
pub enum BountyNews {
    /// These are the puzzles, newest first. It comes again whenever more is known of them.
    Listed {
        rows: Vec<BountyRow>,
        /// The `before` that lists older ones, if there are any.
        older: Option<u64>,
    },
    /// The puzzle is on the board.
    Published {
        number: u64,
        /// Whether this job put it there. Otherwise the visitor's earlier bounty on it still stands.
        is_new: bool,
        #[schemars(with = "Option<String>")]
        hash: Option<B256>,
    },
    /// The wallet is listed as a solver.
    Claimed {
        /// Whether the wallet got the bounty.
        has_won: bool,
        #[schemars(with = "Option<String>")]
        hash: Option<B256>,
    },
    /// An expired bounty has gone back to the wallet.
    Reclaimed {
        number: u64,
        #[schemars(with = "Option<String>")]
        hash: Option<B256>,
    },
    /// The key is fetched and checked, or has been sent.
    KeyIsThere,
}

/// One published puzzle. Anybody can have written its title and named its relays.
#[derive(Clone, Serialize, JsonSchema)]
pub struct BountyRow {
    pub chain_id: u64,
    pub number: u64,
    pub title: String,
    /// The puzzle's text, unless the page cannot show it.
    pub puzzle: Option<String>,
    /// The account that published it.
    #[schemars(with = "String")]
    pub author: Address,
    /// The wallet to which its bounty goes back, if its author is one of this browser's play accounts.
    #[schemars(with = "Option<String>")]
    pub own_wallet: Option<Address>,
    /// The bounty, such as "0.01 ETH".
    pub amount: String,
    /// The last Unix time at which the bounty can be won.
    pub expiry: u64,
    pub state: BountyState,
    /// How many have solved it.
    pub solved: u64,
    /// Who got the bounty.
    #[schemars(with = "Option<String>")]
    pub winner: Option<Address>,
    /// What its author's proof shows. It is null while that is not checked.
    pub solvable: Option<Solvable>,
    /// Whether it rests on a ceremony's keys, so that only `fog` can claim it.
    pub needs_fog: bool,
    /// Those of the relays with its key that cannot be inside the visitor's own network.
    pub relays: Vec<String>,
}

/// What has become of a bounty.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BountyState {
    /// The first solver gets it.
    Open,
    /// Nobody won it in time, and its author has yet to take it back.
    Expired,
    /// The first solver has it.
    Won,
    /// Its author has it back.
    Reclaimed,
}
