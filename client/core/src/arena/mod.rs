//! The Arena contract: its interface, and a match as its events tell it.

mod follower;
mod record;
mod round;

use alloy::primitives::{Address, B256, U256, keccak256};
use alloy::sol_types::{SolInterface, SolValue};
pub use bindings::{IArena, IRules, Recorded, Resignation, Sitter, Terms};
pub use follower::Follower;
pub use record::{Ending, Epoch, Played, Record};
pub use round::{Round, Seats};

pub(crate) const CREATION_CODE: &str = include_str!("Arena.hex");

#[allow(missing_docs, reason = "IArena.sol and IRules.sol document these")]
mod bindings {
    alloy::sol! {
        #![sol(extra_derives(Debug, PartialEq, Eq))]

        #[derive(alloy_rlp::RlpEncodable, alloy_rlp::RlpDecodable)]
        struct Terms {
            address host;
            bytes32 salt;
            address rules;
            bytes config;
            uint8 seats;
            uint96 stake;
            uint96 bond;
            uint32 clock;
            uint40 expiry;
            uint8 confirmations;
            address[] guests;
            uint32 patience;
            string relays;
        }

        struct Sitter {
            address player;
            address signer;
        }

        struct Resignation {
            bytes32 epoch;
            uint32 round;
            uint8 seat;
            bool forfeitsBond;
        }

        struct Step {
            uint8 owing;
            uint8 flagged;
            bytes state;
        }

        struct Recorded {
            uint8 seat;
            bytes data;
        }

        interface IArena {
            event Offered(bytes32 indexed id, address indexed rules, Terms terms);
            event Seated(bytes32 indexed id, Sitter[] sitters);
            event RoundOpened(bytes32 indexed id, bytes round);
            event Moved(bytes32 indexed id, uint8 seat, bytes data);
            event Resigned(bytes32 indexed id, uint8 seat);
            event Slashed(bytes32 indexed id, uint8 seats);
            event Disputed(bytes32 indexed id, uint8 seat, uint40 deadline);
            event Shown(bytes32 indexed id, bytes round);
            event Resigning(bytes32 indexed id, uint8 seat);
            event Closed(bytes32 indexed id);
            event Conceded(bytes32 indexed id, uint32 round);
            event Ended(bytes32 indexed id, uint8 winners);
            event Paid(bytes32 indexed id, address player, uint256 amount, bool credited);

            error BadTerms();
            error AlreadyOffered();
            error WrongDeposit();
            error OfferExpired();
            error NotInvited();
            error AlreadySeated();
            error NotSeated();
            error StaleView();
            error NotYourMove();
            error ClockRanOut();
            error ClockStillRunning();
            error NobodyIsLate();
            error MovesDoNotMatch();
            error BadStep();
            error CannotAbandon();
            error TransferFailed();
            error InChannel();
            error NotInChannel();
            error BadSignature();
            error NotLater();
            error LastSeat();
            error CannotReopen();

            function offer(Terms terms, address signer) external payable returns (bytes32 id);
            function join(Terms terms, Sitter[] sitters, address signer) external payable;
            function unseat(Terms terms, Sitter[] sitters) external;
            function r#move(bytes table, bytes round, bytes data) external;
            function advance(bytes table, bytes round, Recorded[] moves) external;
            function resign(bytes table, bytes round) external;
            function slash(bytes table, bytes round) external;
            function settle(bytes table, bytes round, bytes last, bytes signatures) external;
            function concede(bytes table, bytes round, Resignation resignation, bytes signatures) external;
            function dispute(bytes table, bytes round, bytes latest, bytes signatures) external;
            function close(bytes table, bytes round, bytes latest) external;
            function reopen(bytes table, bytes round, bytes signatures) external;
            function withdraw(address to) external;
            function digests(bytes32 id) external view returns (bytes32);
            function credits(address player) external view returns (uint256);
        }

        interface IRules {
            function start(bytes32 context, bytes config, uint8 seats) external view;
            function check(bytes state, uint8 seat, bytes data) external view;
            function advance(bytes state, bytes[] moves) external view returns (Step);
        }
    }
}

impl Terms {
    /// The id of the match on these terms.
    pub fn id(&self) -> B256 {
        keccak256(self.abi_encode())
    }

    /// Whether the match starts in a channel.
    pub fn has_channel(&self) -> bool {
        self.patience != 0
    }

    /// What each seat pays in: the stake and the bond.
    pub fn deposit(&self) -> U256 {
        U256::from(self.stake) + U256::from(self.bond)
    }

    /// The pot and one bond: what a seat loses, at most, by not playing on. It is a match's usual gas budget.
    pub fn at_risk(&self) -> U256 {
        U256::from(self.stake) * U256::from(self.seats) + U256::from(self.bond)
    }
}

/// The value that binds a match's proofs to its chain, Arena and id.
pub fn context(chain_id: u64, arena: Address, id: B256) -> B256 {
    keccak256((chain_id, arena, id).abi_encode())
}

/// Puts a revert into words.
pub(crate) fn explain(revert: &[u8]) -> String {
    use IArena::IArenaErrors::*;
    let reason = match IArena::IArenaErrors::abi_decode(revert) {
        Ok(BadTerms(_)) => "these terms are not allowed",
        Ok(AlreadyOffered(_)) => "this match was already offered",
        Ok(WrongDeposit(_)) => "the deposit is not the stake plus the bond",
        Ok(OfferExpired(_)) => "the offer has expired",
        Ok(NotInvited(_)) => "the match is reserved for other addresses",
        Ok(AlreadySeated(_)) => "this account already has a seat",
        Ok(NotSeated(_)) => "this account has no seat in the match",
        Ok(StaleView(_)) => "the match has moved on",
        Ok(NotYourMove(_)) => "this seat owes no move",
        Ok(ClockRanOut(_)) => "the clock has run out",
        Ok(ClockStillRunning(_)) => "the clock is still running",
        Ok(NobodyIsLate(_)) => "every move is in",
        Ok(MovesDoNotMatch(_)) => "these are not the round's moves",
        Ok(BadStep(_)) => "the game's Rules contract is broken",
        Ok(CannotAbandon(_)) => "the match cannot be abandoned",
        Ok(TransferFailed(_)) => "the receiver did not take the money",
        Ok(InChannel(_)) => "the match is in a channel",
        Ok(NotInChannel(_)) => "the match is on the chain",
        Ok(BadSignature(_)) => "a seat's signature is missing or wrong",
        Ok(NotLater(_)) => "the dispute already has that state or a later one",
        Ok(LastSeat(_)) => "all other seats have resigned",
        Ok(CannotReopen(_)) => "the match cannot return to a channel in this round",
        Err(_) => return format!("error 0x{:.8}", alloy::hex::encode(revert)),
    };
    reason.to_owned()
}
