// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IRules} from "./IRules.sol";

/// @notice The holder of a seat.
struct Sitter {
    address player;
    // The key that signs for the seat in a channel.
    address signer;
    // For the player alone: what it derives that key from, with its account's.
    bytes32 nonce;
    // Commits to the verifying keys under which the seat proves: the hash of their joined hashes.
    bytes32 keys;
}

/// @notice What players agree to. The hash of the terms is the match's id.
struct Terms {
    IRules rules;
    bytes config;
    uint96 stake;
    uint96 bond;
    // The free seconds for each move.
    uint32 clock;
    // The seconds that each seat has for the whole match, from which a slower move takes the excess.
    uint32 reserve;
    // The last moment for a deposit.
    uint40 expiry;
    // For clients alone: the blocks, its own included, that a move needs before it is answered.
    uint8 confirmations;
    // Zero for a match on the chain. Otherwise it starts in a channel, where clients give each move
    // this many free seconds.
    uint32 patience;
    // For clients alone: the addresses of the match's relays, with spaces between them.
    string relays;
    // Every seat, with the host's first.
    Sitter[] sitters;
}

/// @notice What both of the last two seats sign, as EIP-712 data, when one gives up in a channel.
struct Resignation {
    bytes32 epoch;
    uint32 round;
    uint8 seat;
    bool forfeitsBond;
}

/// @notice A move that was recorded in a round with several movers.
struct Recorded {
    uint8 seat;
    bytes data;
}

/// @notice What the Rules need in order to check a move that went unchecked.
struct Evidence {
    // The Rules' state before the move.
    bytes state;
    bytes move;
    bytes[] keys;
}

/// @notice Holds the money and the clocks of matches of any game. It has no owner, upgrade or fee.
/// @dev It stores one hash for each match. Callers pass in the rest, as the events last gave it.
/// Packing.sol gives the layout of a `table` and a `round`.
///
/// Safety assumes nothing of Rules contracts or players: a match can pay out only what was paid
/// into it, and only to its own seats. Whether that is the right payout is up to its Rules and keys.
///
/// Liveness assumes that a player can get a transaction mined within one clock period.
///
/// `keys` are the mover's verifying keys, one for each of the game's circuits. A key that the move does
/// not need may be given as its 32-byte hash.
///
/// In a channel, `round` is the one that opened it, and `digests` at that time is its epoch. A state is
/// a packed round, signed as the EIP-712 data `State(bytes32 epoch,uint32 round,bytes32 hash)` in the
/// domain "Fogbound", version "2", with the chain id and this contract. `signatures` holds r, s and v
/// from each live seat, in order. There, safety too needs a dispute to be answered within its window.
interface IArena {
    /// @notice The Arena sees these terms for the first time.
    event Offered(bytes32 indexed id, Terms terms);
    /// @param due The last moment for the other deposits.
    event Deposited(bytes32 indexed id, address indexed player, uint40 due);
    event RoundOpened(bytes32 indexed id, bytes round);
    /// @param seal The move's secret, sealed so that only its mover can read it.
    event Moved(bytes32 indexed id, uint8 seat, bytes data, bytes seal);
    /// @notice The seat doubts the last move. The round that follows waits for that to be justified.
    event Challenged(bytes32 indexed id, uint8 seat);
    /// @notice The last move has passed the Rules' check.
    event Justified(bytes32 indexed id);
    event Resigned(bytes32 indexed id, uint8 seat);
    event Slashed(bytes32 indexed id, uint8 seats);
    /// @param deadline The last moment for showing a later state.
    event Disputed(bytes32 indexed id, uint8 seat, uint40 deadline);
    /// @notice A state that all live seats signed. It voids the confirmations of the one before.
    event Shown(bytes32 indexed id, bytes round);
    /// @notice The seat has no later state to show.
    event Confirmed(bytes32 indexed id, uint8 seat);
    /// @notice A resignation that takes effect when the dispute closes.
    event Resigning(bytes32 indexed id, uint8 seat);
    /// @notice The dispute is over, and the match is on the chain from its latest state.
    event Closed(bytes32 indexed id);
    /// @notice The resignation that follows was signed in this round of the channel.
    event Conceded(bytes32 indexed id, uint32 round);
    /// @param winners The seats with a share of the pot. None means that the stakes went back.
    event Ended(bytes32 indexed id, uint8 winners);
    /// @param credited Whether the player did not accept the money, and must `withdraw` it.
    event Paid(bytes32 indexed id, address player, uint256 amount, bool credited);
    event Withdrawn(address indexed player, address to, uint256 amount);

    error BadTerms();
    /// @notice The match has started, or is over.
    error NotPending();
    error WrongDeposit();
    error AlreadyPaid();
    error Overdue();
    error NotSeated();
    /// @notice The match is unknown, or is not in the state that the caller passed in.
    error StaleView();
    error NotYourMove();
    error SealTooLong();
    error WrongKeys();
    error NothingToChallenge();
    error NothingToJustify();
    error UnderChallenge();
    error NotChallenged();
    error WrongEvidence();
    error ClockRanOut();
    error ClockStillRunning();
    error NobodyIsLate();
    error MovesDoNotMatch();
    /// @notice The Rules named a seat that is out, or gave shares that do not fit the seats.
    error BadStep();
    error CannotAbandon();
    error TransferFailed();
    error InChannel();
    error NotInChannel();
    error BadSignature();
    error NotLater();
    error AlreadyConfirmed();
    /// @notice All other seats have resigned, so this one has won.
    error LastSeat();
    error CannotReopen();

    /// @notice Pays for the sender's seat: send the stake plus the bond. All deposits are due by the
    /// expiry, and within ten minutes of the first. The last one starts the match.
    function deposit(Terms calldata terms) external payable;

    /// @notice Calls off a match that has not started, for good, and returns its deposits. Any seat may,
    /// and anyone once the deposits are overdue.
    function cancel(Terms calldata terms) external;

    /// @notice Makes the sender's move. If it is the round's only one, the next round opens.
    /// @dev With two live seats, a round's only move of at most 4 kB goes unchecked if it hands the next
    /// round to the other seat alone. It needs no `keys` then. That seat accepts it by moving.
    function move(
        bytes calldata table,
        bytes calldata round,
        bytes calldata data,
        bytes calldata seal,
        bytes[] calldata keys
    ) external;

    /// @notice Doubts the unchecked move that led to this round, in place of answering it. Its mover is
    /// slashed unless it is justified in that seat's time. If it is, the sender is slashed.
    /// @param header The round without its state, which a false move could have bloated.
    function challenge(bytes calldata table, bytes calldata header, bytes32 stateHash) external;

    /// @notice Has the Rules check a challenged move, and slashes its challenger. Anyone may call it.
    function justify(bytes calldata table, bytes calldata round, Evidence calldata evidence) external;

    /// @notice Ends a round with several movers, once all have moved. Anyone may call it.
    /// @param moves The round's moves, in the order in which they were made.
    function advance(bytes calldata table, bytes calldata round, Recorded[] calldata moves) external;

    /// @notice Forfeits the sender's stake. Its bond comes back, unless the round flags its seat or its own
    /// last move is still unchecked. In a channel this opens a dispute, and counts from the state in
    /// which that closes.
    function resign(bytes calldata table, bytes calldata round) external;

    /// @notice Resigns after the Rules have checked the last move, so that it does not cost the bond.
    function justifyAndResign(bytes calldata table, bytes calldata round, Evidence calldata evidence) external;

    /// @notice Drops the seats that owe a move and have no time left. Anyone may call it.
    function slash(bytes calldata table, bytes calldata round) external;

    /// @notice Returns the stakes of a match that its Rules have held up for the grace period.
    function abandon(bytes calldata table, bytes calldata round) external;

    /// @notice Pays out a channel's final state. Anyone may call it, until a dispute's window ends.
    function settle(
        bytes calldata table,
        bytes calldata round,
        bytes calldata last,
        bytes calldata signatures
    ) external;

    /// @notice Pays out a resignation that leaves one seat, on the same conditions as `settle`.
    function concede(
        bytes calldata table,
        bytes calldata round,
        Resignation calldata resignation,
        bytes calldata signatures
    ) external;

    /// @notice Opens a window of the clock plus a whole reserve, or shows a later state within it. Only a
    /// live seat may open one, and nothing extends it.
    /// @param latest May be empty when opening, for the state that began the channel.
    function dispute(
        bytes calldata table,
        bytes calldata round,
        bytes calldata latest,
        bytes calldata signatures
    ) external;

    /// @notice Says that the sender has no later state than the dispute's. Once every live seat has, the
    /// dispute closes. A reorg can replay this, so a seat must sign nothing more in the epoch.
    function confirm(bytes calldata table, bytes calldata round, bytes calldata latest) external;

    /// @notice After the window, starts the clock in the latest state. Anyone may call it.
    function close(bytes calldata table, bytes calldata round, bytes calldata latest) external;

    /// @notice Returns to a channel, in the free time of a round that came after the dispute's and has no
    /// move yet. It accepts the move that led to that round.
    /// @param signatures Of this round as it will open the channel, followed by its doubt, in that epoch.
    function reopen(bytes calldata table, bytes calldata round, bytes calldata signatures) external;

    /// @notice Sends all of the sender's credit to `to`.
    function withdraw(address to) external;

    /// @notice The hash of a match's state and open dispute. It is 0 for unknown terms, and 1 once the match
    /// has ended. While deposits are awaited it is their deadline, above a byte for the seats that have paid.
    function digests(bytes32 id) external view returns (bytes32);

    function credits(address player) external view returns (uint256);
}
