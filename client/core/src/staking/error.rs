//! The reasons for not staking.

use alloy::primitives::{Address, U256};

use crate::chain::{ChainError, Cost};
use crate::retry::{Retry, Retryable};
use crate::units::{ether, round_up, span};

/// Why no money was sent.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum StakeError {
    #[error("these keys were not checked for staking")]
    UncheckedKeys,
    #[error("the match uses development keys, with which anyone can forge proofs")]
    DevelopmentKeys,
    #[error("the match uses contracts other than the {0} deployment that was checked")]
    OtherContracts(&'static str),
    #[error("on {chain}, moves must wait for {fewest} or more confirmations, not {given}")]
    TooFewConfirmations { chain: String, fewest: u8, given: u8 },
    #[error(
        "a clock of {clock} s is too short for {chain} with {confirmations} confirmations: it must be {shortest} s or more"
    )]
    ClockTooShort { chain: String, clock: u32, confirmations: u8, shortest: u32 },
    #[error("a clock of over 7 days would lock the stake for too long")]
    ClockTooLong,
    #[error("a match needs 2 to 8 seats, each with a player of its own")]
    BadSeats,
    #[error("a match of {seats} seats needs a guest for each but the first, and {named} are named")]
    OtherNumberOfGuests { seats: u8, named: usize },
    #[error("the terms give your seat a signer that is not yours, who could sign your stake away")]
    OtherSigner,
    #[error("the match is reserved for your own address")]
    OwnGuest,
    #[error("a channel needs a patience of a second or more")]
    NoPatience,
    #[error(
        "the patience cannot be longer than the clock, which is all that a move is sure to get"
    )]
    PatienceTooLong,
    #[error("{0} cannot be played on these terms")]
    Unplayable(&'static str, #[source] ChainError),
    /// The game finds that the attachment is not the one that the terms stand for.
    #[error("{0:#}")]
    OtherAttachment(anyhow::Error),
    #[error("an offer can stand for a day at most")]
    OpenTooLong,
    #[error("the offer stands for over a day")]
    ExpiresTooLate,
    #[error("the offer has expired")]
    Expired,
    #[error("this match is not on offer: it was called off, or is over")]
    NotOnOffer,
    #[error("the match is reserved, and not for {0}")]
    NotInvited(Address),
    #[error("{0} already has a seat: resume the match with the journal that took it")]
    AlreadySeated(Address),
    #[error("nothing was sent, because the match cannot be read from this node")]
    Unreadable(#[source] ChainError),
    #[error("the node's newest block is {} old by this machine's clock: set that clock right, or use another node", span(*.seconds))]
    NodeBehind { seconds: u64 },
    #[error("too little money: the stake and bond come to {}, but {player} has {}", ether(*.deposit), ether(*.balance))]
    CannotDeposit { player: Address, deposit: U256, balance: U256 },
    #[error(
        "too little money: the stake, the bond and the gas for the longest game come to {}, so send {player} {} more",
        ether(*.needed),
        ether(round_up(*.needed - *.balance))
    )]
    CannotPlayOut { player: Address, needed: U256, balance: U256 },
    #[error("too little money: this takes {} with gas, but {payer} has {}", ether(round_up(*.needed)), ether(*.balance))]
    CannotPay { payer: Address, needed: U256, balance: U256 },
    /// A budget of `least_budget` would do. So would `least_stake`, if the budget follows from the stake.
    #[error("gas is too dear for this match: the longest game must fit half of its budget of {}", ether(*.budget))]
    GasTooDear { budget: U256, least_budget: U256, least_stake: Option<U256>, is_host: bool },
    /// A single command would cost more than was agreed. A limit of `enough` would do.
    #[error("nothing was sent, because it would cost {cost}")]
    OverLimit { cost: Cost, enough: U256 },
}

impl Retryable for StakeError {
    fn retry(&self) -> Retry {
        match self {
            Self::Unreadable(error) => error.retry(),
            _ => Retry::Never,
        }
    }
}
