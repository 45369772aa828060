//! The reasons for not staking.

use alloy::primitives::{Address, U256};

use super::parting::Parting;
use crate::chain::{ChainError, Cost};
use crate::relay::ParcelError;
use crate::retry::{Retry, Retryable};
use crate::units::{ether, round_up, short_ether, span};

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
    #[error("the terms give two seats the same signer")]
    SharedSigner,
    #[error("the terms are not those of the offer: they differ in the {0}")]
    NotAsOffered(&'static str),
    #[error("a bond of {} is more than the stake of {}, so a lost connection would cost more than a lost game", ether(*.bond), ether(*.stake))]
    BondTooLarge { bond: U256, stake: U256 },
    #[error("a bond of {} lets a loser walk away almost for free: it must be {} or more", ether(*.bond), ether(*.least))]
    BondTooSmall { bond: U256, least: U256 },
    #[error("a bond of {} lets a player drop out cheaply to help an ally: with three seats or more it must be the whole stake, {}", ether(*.bond), ether(*.stake))]
    BondInvitesAllies { bond: U256, stake: U256 },
    #[error(
        "on {chain}, {given} confirmations take too much of a clock of {clock} s: {most} is the most"
    )]
    TooManyConfirmations { chain: String, given: u8, clock: u32, most: u8 },
    #[error(
        "a patience of {patience} s would take an honest move to the chain: it must be {least} s or more"
    )]
    PatienceTooShort { patience: u32, least: u32 },
    #[error("the clock and the reserve come to {}, which a restart or a slow node could use up: they must come to {} or more", span(*.window), span(*.least))]
    TooLittleTime { window: u64, least: u64 },
    #[error("this clock and reserve could lock the stake for {}, and {} is the most", span(*.whole), span(*.most))]
    TooLong { whole: u64, most: u64 },
    /// The game finds that its own terms favour one seat.
    #[error("{0:#}")]
    UnfairGame(anyhow::Error),
    #[error("the stake and bond come to {}, which is over your limit of {}", ether(*.deposit), ether(*.most))]
    OverMostDeposit { deposit: U256, most: U256 },
    #[error("three or more seats need a ceremony's keys")]
    NeedsCeremony,
    #[error("the match is not played with the keys that you have chosen")]
    OtherKindOfKeys,
    #[error("a name has {0} characters at most, and no control codes")]
    BadName(usize),
    #[error("a match can be reserved for {0} addresses at most")]
    TooManyGuests(usize),
    #[error("this is your own offer")]
    OwnOffer,
    #[error("the offer expired before its seats were filled")]
    NeverTaken,
    #[error(
        "the offer is withdrawn, because guests have called off {0} matches just as you paid, which costs you gas"
    )]
    FalseStarts(usize),
    #[error("a guest's deposit is no longer on the chain")]
    GuestsUnpaid,
    #[error("nothing was staked, because your keys cannot be sent")]
    OwnKeysNotSent(#[source] ParcelError),
    #[error("the opponent's keys cannot be fetched")]
    TheirKeysMissing(#[source] ParcelError),
    #[error("the opponent's keys come too slowly")]
    TheirKeysTooSlow,
    #[error("the opponent has not said where its keys are")]
    TheirKeysUnnamed,
    /// It came to nothing before the player had paid.
    #[error(transparent)]
    Parted(#[from] Parting),
    #[error("{0}. Your deposit is back")]
    CalledOff(Parting),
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
    #[error("the offer has expired, or is about to")]
    Expired,
    #[error("this match is not on offer: it was called off, or is over")]
    NotOnOffer,
    #[error("the match is reserved, and not for {0}")]
    NotInvited(Address),
    #[error(
        "the rematch that was offered has other terms than the last match, so nothing was staked"
    )]
    NoRematch,
    #[error("{0} already has a seat: resume the match with the journal that took it")]
    AlreadySeated(Address),
    #[error("nothing was sent, because the match cannot be read from this node")]
    Unreadable(#[source] ChainError),
    #[error("the node's newest block is {} old by this machine's clock: set that clock right, or use another node", span(*.seconds))]
    NodeBehind { seconds: u64 },
    #[error("too little money: the stake and bond come to {}, but {player} has {}", ether(*.deposit), short_ether(*.balance))]
    CannotDeposit { player: Address, deposit: U256, balance: U256 },
    #[error(
        "too little money: the stake, the bond and the gas for the longest game come to {}, so send {player} {} more",
        ether(*.needed),
        ether(round_up(*.needed - *.balance))
    )]
    CannotPlayOut { player: Address, needed: U256, balance: U256 },
    #[error("too little money: this takes {} with gas, but {payer} has {}", ether(round_up(*.needed)), short_ether(*.balance))]
    CannotPay { payer: Address, needed: U256, balance: U256 },
    /// A budget of `least_budget` would do. So would `least_stake`, if the budget follows from the stake.
    #[error("gas is too dear for this match: the longest game must fit half of its budget of {}", ether(*.budget))]
    GasTooDear { budget: U256, least_budget: U256, least_stake: Option<U256>, is_host: bool },
    /// A single command would cost more than was agreed. A limit of `enough` would do.
    #[error("nothing was sent, because it would cost {cost}")]
    OverLimit { cost: Cost, enough: U256 },
}

impl StakeError {
    /// Whether a host who meets this while it checks a match can still play other guests.
    pub(crate) fn is_guests_fault(&self) -> bool {
        matches!(
            self,
            Self::BadSeats
                | Self::SharedSigner
                | Self::NotOnOffer
                | Self::Expired
                | Self::GuestsUnpaid
        )
    }
}

impl Retryable for StakeError {
    fn retry(&self) -> Retry {
        match self {
            Self::Unreadable(error) => error.retry(),
            _ => Retry::Never,
        }
    }
}
