// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IRules} from "./IRules.sol";

/// @notice What players agree to. The hash of the terms is the match's id.
struct Terms {
    address host;
    // Tells apart a host's matches on otherwise equal terms.
    bytes32 salt;
    IRules rules;
    bytes config;
    uint8 seats;
    uint96 stake;
    uint96 bond;
    // Seconds for each round.
    uint32 clock;
    // The last moment for joining.
    uint40 expiry;
    // For clients alone: the blocks, its own included, that a move needs before it is answered.
    uint8 confirmations;
    // If not empty, the only addresses that may join.
    address[] guests;
    // Zero for a match on the chain. Otherwise it starts in a channel, where clients dispute a move or
    // a signature that is this many seconds late.
    uint32 patience;
    // For clients alone: the addresses of the channel's relays, with spaces between them.
    string relays;
}

/// @notice The holder of a seat.
struct Sitter {
    address player;
    // The key that signs for the seat in a channel. It serves one match, and holds no money.
    address signer;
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

/// @notice Holds the money and the clocks of matches of any game. It has no owner, upgrade or fee.
/// @dev It stores one hash for each match. Callers pass in the rest, as the events last gave it.
/// Packing.sol gives the layout of a `table` and a `round`.
///
/// Safety assumes nothing of Rules contracts or players: a match can pay out only what was paid
/// into it, and only to its own seats. Whether that is the right payout is up to its Rules.
///
/// Liveness assumes that a player can get a transaction mined within one clock period.
///
/// In a channel, `round` is the one that opened it, and `digests` at that time is its epoch. A state is
/// a packed round, signed as the EIP-712 data `State(bytes32 epoch,uint32 round,bytes32 hash)` in the
/// domain "Fogbound", version "1", with the chain id and this contract. `signatures` holds r, s and v
/// from each live seat, in order. There, safety too needs a dispute to be answered within one period.
interface IArena {
    event Offered(bytes32 indexed id, IRules indexed rules, Terms terms);
    /// @notice The players so far, in the order of their seats.
    event Seated(bytes32 indexed id, Sitter[] sitters);
    event RoundOpened(bytes32 indexed id, bytes round);
    event Moved(bytes32 indexed id, uint8 seat, bytes data);
    event Resigned(bytes32 indexed id, uint8 seat);
    event Slashed(bytes32 indexed id, uint8 seats);
    /// @param deadline The last moment for showing a later state.
    event Disputed(bytes32 indexed id, uint8 seat, uint40 deadline);
    /// @notice A state that all live seats signed.
    event Shown(bytes32 indexed id, bytes round);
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
    error AlreadyOffered();
    error WrongDeposit();
    error OfferExpired();
    error NotInvited();
    error AlreadySeated();
    error NotSeated();
    /// @notice The match is unknown, or is not in the state that the caller passed in.
    error StaleView();
    error NotYourMove();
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
    /// @notice All other seats have resigned, so this one has won.
    error LastSeat();
    error CannotReopen();

    /// @notice Opens a match and takes seat 0. Send the stake plus the bond.
    function offer(Terms calldata terms, address signer) external payable returns (bytes32 id);

    /// @notice Takes the next seat. Send the stake plus the bond. The last seat starts the match.
    function join(Terms calldata terms, Sitter[] calldata sitters, address signer) external payable;

    /// @notice Gives up a seat in a match that is not yet full, for a full refund.
    function unseat(Terms calldata terms, Sitter[] calldata sitters) external;

    /// @notice Makes the sender's move. If it is the round's only one, the next round opens.
    function move(bytes calldata table, bytes calldata round, bytes calldata data) external;

    /// @notice Ends a round with several movers, once all have moved. Anyone may call it.
    /// @param moves The round's moves, in the order in which they were made.
    function advance(bytes calldata table, bytes calldata round, Recorded[] calldata moves) external;

    /// @notice Forfeits the sender's stake. Its bond comes back, unless the round flags its seat.
    /// In a channel this opens a dispute, and counts from the state in which that closes.
    function resign(bytes calldata table, bytes calldata round) external;

    /// @notice After the deadline, drops the seats that still owe a move. Anyone may call it.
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

    /// @notice Likewise, for a resignation that leaves one seat.
    function concede(
        bytes calldata table,
        bytes calldata round,
        Resignation calldata resignation,
        bytes calldata signatures
    ) external;

    /// @notice Opens a window of one clock period, or shows a later state within it. Only a live seat
    /// may open one, and nothing extends it.
    /// @param latest May be empty when opening, for the state that began the channel.
    function dispute(
        bytes calldata table,
        bytes calldata round,
        bytes calldata latest,
        bytes calldata signatures
    ) external;

    /// @notice After the window, starts the clock in the latest state. Anyone may call it.
    function close(bytes calldata table, bytes calldata round, bytes calldata latest) external;

    /// @notice Returns to a channel, in a round that came after the dispute's and has no move yet.
    /// @param signatures Of this round without its deadline, in the epoch that it will open.
    function reopen(bytes calldata table, bytes calldata round, bytes calldata signatures) external;

    /// @notice Sends all of the sender's credit to `to`.
    function withdraw(address to) external;

    /// @notice The hash of a match's state and open dispute: 0 if it was never offered, and 1 once it has ended.
    function digests(bytes32 id) external view returns (bytes32);

    function credits(address player) external view returns (uint256);
}
