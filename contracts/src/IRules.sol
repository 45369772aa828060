// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

/// @notice What a game says comes next. Sets of seats are bit masks, with seat 0 in the lowest bit.
struct Step {
    // The seats that owe a move. None means that the game is over.
    uint8 owing;
    // The seats that lose their bond if they resign now, because others depend on their move.
    uint8 flagged;
    // Opaque to the Arena while the game runs. At the end it is `abi.encode(uint32[] shares)`,
    // one for each seat, and the pot is split in that proportion.
    bytes state;
}

/// @notice A game: a state machine with no storage, which the Arena calls with `staticcall`.
/// @dev A game has at least one round, and at most a bounded number. In every state that it can reach, an
/// honest seat that owes a move must be able to make one, and `advance` must accept whatever
/// `check` accepted, so `check` has to bound the size of a move. Each client runs this code by
/// itself, so its results must not depend on the block, the caller, the gas or any storage, and no move
/// may make `check` take more than a few million gas.
///
/// A seat's keys may come from its opponent, who can forge proofs under them. So with two seats, a move
/// must hold no proof but its mover's own.
interface IRules {
    /// @param context Binds the chain, the Arena and the match. Every proof should depend on it.
    function start(bytes32 context, bytes calldata config, uint8 seats) external view returns (Step memory);

    /// @notice Reverts unless `move` is valid. The Arena has checked that `seat` owes a move.
    /// @param keys The seat's verifying key for each circuit, to be passed to that circuit's verifier.
    function check(bytes calldata state, uint8 seat, bytes calldata move, bytes[] calldata keys) external view;

    /// @dev A round's only move may not have been checked. If `check` would refuse it, this may revert or
    /// give any step: the Arena acts on none that the other seat cannot challenge.
    /// @param moves One move for each seat that owed one, in the order of the seats.
    function advance(bytes calldata state, bytes[] calldata moves) external view returns (Step memory);

    /// @notice The step after `seats` forfeit. Called only while two or more seats remain.
    function drop(bytes calldata state, uint8 seats) external view returns (Step memory);
}
