//! What the page and the worker for stakes tell each other.
//!
//! That worker runs jobs. A job is much like an activity: it takes the same orders and gives the same events.
//! Its last event is `left` or `failed`. A match whose job has ended too early gets a new one, named by its id.

use alloy::primitives::{Address, B256};
use fogbound_core::session::SeatStatus;
use fogbound_core::staking::Summary;
use fogbound_core::units::Wei;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bounties::BountyErrand;
use crate::games::{GameInfo, Setup};
use crate::protocol::{Event, FailureKind, Order, Visitor};

/// What the worker knows of the site when it starts.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StakesSite {
    /// The page's origin, which the wallet's signature names.
    pub origin: String,
    /// The chains on which one can play.
    pub chains: Vec<ChainNodes>,
    /// The visitor, for the matches that the worker takes up by itself.
    pub visitor: Visitor,
}

/// The nodes of one chain.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChainNodes {
    /// The chain's id.
    pub id: u64,
    /// The nodes' addresses. With several, any one may fail or lie.
    pub nodes: Vec<String>,
}

/// What the page tells the worker.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "to", rename_all = "snake_case", deny_unknown_fields)]
pub enum StakesOrder {
    /// Starts a job.
    Start {
        /// A name for it that no running job has.
        job: String,
        /// What it does.
        task: Task,
        /// The visitor's name and relays.
        visitor: Visitor,
    },
    /// Gives a job an order. Before a match starts, `leave` withdraws its offer or takes back its deposit.
    Job {
        /// The job's name.
        job: String,
        /// The order.
        order: Order,
    },
    /// Sends a play account's money to its wallet as soon as no match needs it.
    SendBack {
        /// The play account.
        #[schemars(with = "String")]
        account: Address,
    },
}

/// What one job does.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "task", rename_all = "snake_case", deny_unknown_fields)]
pub enum Task {
    /// Offers a match for a stake, and plays it and its rematches.
    Host {
        /// The wallet.
        payer: Payer,
        /// The game and its own terms.
        setup: Setup,
        /// The terms that every game has.
        terms: StakeTerms,
    },
    /// Takes a seat, and plays the match and its rematches.
    Join {
        /// The wallet.
        payer: Payer,
        /// The invitation's text.
        invitation: String,
    },
    /// Finds a wallet's play account, takes up its open matches, and has its spare money sent back.
    Recover {
        /// The wallet.
        payer: Payer,
        /// For how many days back deposits are looked for.
        days: u16,
    },
    /// Does for a saved play account what `recover` does for a wallet. No new match is played from it.
    Restore {
        /// The text of the saved file.
        file: String,
        /// For how many days back deposits are looked for.
        days: u16,
    },
    /// Takes up a match that `is_elsewhere`. The rest of it is played on the chain.
    TakeUp {
        /// The match's id.
        #[schemars(with = "String")]
        id: B256,
    },
    /// Steps through a match that is over.
    Replay {
        /// The match's id.
        #[schemars(with = "String")]
        id: B256,
    },
    /// Gives a play account as a file.
    Export {
        /// The play account.
        #[schemars(with = "String")]
        account: Address,
    },
    /// Lists, publishes, claims or takes back laser bounties.
    Bounty {
        /// What it does with them.
        errand: BountyErrand,
    },
}

/// One account of the visitor's wallet, on one chain.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Payer {
    /// The account's address.
    #[schemars(with = "String")]
    pub wallet: Address,
    /// The chain's id.
    pub chain_id: u64,
    /// The wallet's `rdns`, as it has announced itself by EIP-6963.
    pub brand: String,
}

/// The terms that a host chooses. What is null is as usual.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StakeTerms {
    /// Each seat's part of the pot in ether, as it was typed.
    pub stake: Option<String>,
    /// The free seconds for each move.
    pub clock: Option<u32>,
    /// The seconds that each seat has for the whole match.
    pub reserve: Option<u32>,
    /// The only account that may join. For a guest in a browser, that is their play account.
    pub against: Option<String>,
    /// Whether every move is a transaction.
    pub is_on_chain: bool,
}

/// What a job needs of the visitor or the wallet. The visitor can always `leave` instead.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Ask {
    /// The wallet is to sign this text with `personal_sign`. The answer is `signed`.
    Sign {
        /// The wallet's account.
        #[schemars(with = "String")]
        wallet: Address,
        /// The text.
        message: String,
        /// Whether this is the second signature, which shows whether the wallet always signs alike. The visitor
        /// may then answer `save_instead`.
        is_repeat: bool,
    },
    /// The visitor is to save the play account, which nothing else could bring back. The answer is `yes`.
    Save {
        /// A name for the file.
        name: String,
        /// Its bytes, in hex.
        bytes: String,
    },
    /// The visitor is to agree to this. The answer is `yes`. It is asked again whenever the payment changes.
    Agree {
        /// What is agreed to.
        summary: Summary,
        /// The Unix time by which the match is over at the latest, if this is about a match.
        over_by: Option<u64>,
        /// What the wallet will be asked for.
        payment: Payment,
    },
    /// The wallet is to send this. It needs no answer, since the job watches the play account's balance.
    Pay {
        /// The transaction.
        payment: Payment,
    },
}

/// The answer to an [`Ask`].
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "answer", rename_all = "snake_case", deny_unknown_fields)]
pub enum Answer {
    /// The visitor agrees, or has saved the file.
    Yes,
    /// The wallet has signed.
    Signed {
        /// What it gave, in hex.
        signature: String,
    },
    /// The visitor would rather save the play account than sign again.
    SaveInstead,
}

/// A top-up of a play account.
#[derive(Clone, Copy, Serialize, JsonSchema)]
pub struct Payment {
    /// The chain's id.
    pub chain_id: u64,
    /// The wallet's account. Money goes back to this one, so no other may pay.
    #[schemars(with = "String")]
    pub from: Address,
    /// The play account.
    #[schemars(with = "String")]
    pub to: Address,
    /// The amount. It is zero if the play account has enough.
    pub amount: Wei,
    /// What the wallet's account holds.
    pub wallet_balance: Wei,
    /// Whether that covers the amount and the transaction's gas.
    pub is_affordable: bool,
}

/// What the worker tells the page.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "news", rename_all = "snake_case")]
pub enum StakesNews<'a> {
    /// A job has an event.
    Job {
        /// The job's name.
        job: &'a str,
        /// The event.
        event: &'a Event,
    },
    /// All accounts and matches. It comes at the start, and whenever anything in it changes.
    Overview {
        /// The play accounts, oldest first.
        accounts: Vec<AccountRow>,
        /// The matches, newest first.
        matches: Vec<MatchRow>,
    },
    /// The worker has ended for this reason, with all its jobs.
    Failed {
        /// The kind of failure.
        kind: FailureKind,
        /// The cause.
        message: String,
    },
}

/// How one play account stands.
#[derive(Serialize, JsonSchema)]
pub struct AccountRow {
    /// Its address.
    #[schemars(with = "String")]
    pub account: Address,
    /// The wallet's account to which its money goes back.
    #[schemars(with = "String")]
    pub wallet: Address,
    /// The chain's id.
    pub chain_id: u64,
    /// Whether the wallet's signature gives it again. Otherwise only its file does.
    pub is_derived: bool,
    /// What it holds, once a node has said.
    pub balance: Option<Wei>,
    /// Whether it holds more than sending it back would cost.
    pub has_money: bool,
    /// What its matches lack of their gas budgets, if that is much. The wallet should send it.
    pub lacks: Option<Wei>,
    /// Whether a match, an offer or a payment needs this tab now.
    pub is_busy: bool,
    /// Whether the worker should be started on the next visit, since something may be left to do.
    pub needs_looking_after: bool,
    /// The last time that money went back to the wallet.
    pub sent_back: Option<SentBack>,
    /// What is going wrong, while the worker tries again. It may quote a node.
    pub trouble: Option<String>,
}

/// A transaction from a play account to its wallet.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SentBack {
    /// Its hash.
    #[schemars(with = "String")]
    pub hash: B256,
    /// What it carried.
    pub amount: Wei,
}

/// How one match stands.
#[derive(Clone, Serialize, JsonSchema)]
pub struct MatchRow {
    /// The match's id.
    #[schemars(with = "String")]
    pub id: B256,
    /// The id of the offer from which it came.
    #[schemars(with = "String")]
    pub offer: B256,
    /// The job that plays it or has just played it. That job's snapshots say more.
    pub job: Option<String>,
    /// The play account.
    #[schemars(with = "String")]
    pub account: Address,
    /// The chain's id.
    pub chain_id: u64,
    /// The game.
    pub game: GameInfo,
    /// The other seat's account.
    #[schemars(with = "String")]
    pub opponent: Address,
    /// Each seat's part of the pot.
    pub stake: Wei,
    /// What a seat also loses if its time runs out.
    pub bond: Wei,
    /// What this browser has spent on the match's gas.
    pub gas_spent: Wei,
    /// The Unix time by which it had to start.
    pub starts_by: u64,
    /// The Unix time by which it is over at the latest.
    pub over_by: u64,
    /// Where it stands, with the payout once it is over. It is null until a node has said.
    pub status: Option<SeatStatus>,
    /// Whether nothing is left to do for it.
    pub is_finished: bool,
    /// Whether the chain has it and this browser does not. Another browser may be playing it.
    pub is_elsewhere: bool,
}
