// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IRules, Step} from "../IRules.sol";
import {Seats} from "../Seats.sol";
import {SetupVerifier} from "./SetupVerifier.sol";
import {TurnVerifier} from "./TurnVerifier.sol";

/// @notice Battleship. The config is one byte: 0 for the classic fleet, 1 for the ladder.
/// @dev Seats take rounds in turn, seat 0 first. Rounds 0 and 1 are the set-up. Each later round
/// answers the last shot and fires the next, all sealed: this contract learns only when a fleet
/// is gone. Seat 0 fires first, so the shot with which seat 1 admits its defeat still counts. If that
/// sinks seat 0's fleet, the game is a draw.
contract BattleshipRules is IRules {
    struct Proof {
        uint256[2] a;
        uint256[2][2] b;
        uint256[2] c;
    }

    /// @dev The state in the set-up.
    struct Opening {
        uint256 round;
        bytes32 context;
        uint256 fleet;
        // Seat 0's public key and commitment, once it has moved.
        uint256[2] peer;
        uint256 commitment;
    }

    /// @dev The state after it.
    struct Battle {
        uint256 round;
        bytes32 context;
        // The mover's commitment plus the ciphertext that it must answer. Its proof opens both.
        uint256 toOpen;
        // It is SUNK once seat 1's fleet is gone, since that seat moves no more.
        uint256 otherCommitment;
    }

    struct SetupMove {
        Proof proof;
        uint256 commitment;
        uint256[2] key;
        uint256 ciphertext;
    }

    struct TurnMove {
        Proof proof;
        uint256 commitment;
        uint256 ciphertext;
        // 1 if the mover's fleet is gone, else 0.
        uint256 defeated;
    }

    uint256 private constant R = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001;
    /// @dev ERC-2494's base point, which stands in for the peer that seat 0 does not have yet.
    uint256 private constant BASE_X =
        5299619240641551281634865583518297030282874472190772894086521144482721001553;
    uint256 private constant BASE_Y =
        16950150798460657717958625567821834550301663161624707787222815936182638968203;

    uint256 private constant SETUP_ROUNDS = 2;
    /// @dev The round after 100 shots each. Its answer counts, and its shot does not.
    uint256 private constant LAST_ROUND = SETUP_ROUNDS + 200;
    /// @dev No commitment has this value, which is outside the field.
    uint256 private constant SUNK = type(uint256).max;
    uint256 private constant SETUP_MOVE_BYTES = 12 * 32;
    uint256 private constant TURN_MOVE_BYTES = 11 * 32;

    SetupVerifier public immutable SETUP_VERIFIER;
    TurnVerifier public immutable TURN_VERIFIER;

    error BadConfig();
    error MalformedMove();
    error InvalidProof();
    error TwoSeatsOnly();

    constructor(SetupVerifier setupVerifier, TurnVerifier turnVerifier) {
        SETUP_VERIFIER = setupVerifier;
        TURN_VERIFIER = turnVerifier;
    }

    function start(bytes32 context, bytes calldata config, uint8 seats) external pure returns (Step memory) {
        require(seats == 2, TwoSeatsOnly());
        require(config.length == 1 && uint8(config[0]) <= 1, BadConfig());
        return _opening(0, context, uint8(config[0]), [BASE_X, BASE_Y], 0);
    }

    function check(bytes calldata state, uint8 seat, bytes calldata move, bytes[] calldata keys)
        external
        view
    {
        bool valid = _inSetup(state)
            ? _verifySetup(state, seat, move, keys[0])
            : _verifyTurn(state, seat, move, keys[1]);
        require(valid, InvalidProof());
    }

    function advance(bytes calldata state, bytes[] calldata moves) external pure returns (Step memory) {
        if (_inSetup(state)) return _afterSetup(state, moves[0]);

        (Battle calldata battle, TurnMove calldata turn) = _readTurn(state, moves[0]);
        bool isDefeated = turn.defeated == 1;
        if (battle.otherCommitment == SUNK) return _over(isDefeated ? Seats.all(2) : Seats.only(0));
        if (isDefeated && battle.round % 2 == 0) return _over(Seats.only(1));
        if (battle.round == LAST_ROUND) return _over(Seats.all(2));
        uint256 commitment = isDefeated ? SUNK : turn.commitment;
        return _battle(battle.round + 1, battle.context, battle.otherCommitment, commitment, turn.ciphertext);
    }

    function drop(bytes calldata, uint8) external pure returns (Step memory) {
        revert TwoSeatsOnly();
    }

    /// @dev The first input ties the proof to its place. The verifier refuses any other that is
    /// not below R, so no value has an alias.
    function _verifySetup(bytes calldata state, uint8 seat, bytes calldata move, bytes calldata key)
        private
        view
        returns (bool)
    {
        (Opening calldata opening, SetupMove calldata setup) = _readSetup(state, move);
        uint256[8] memory inputs = [
            uint256(keccak256(abi.encode(opening.context, opening.round, seat, setup.commitment))) % R,
            opening.fleet,
            opening.peer[0],
            opening.peer[1],
            setup.commitment,
            setup.key[0],
            setup.key[1],
            setup.ciphertext
        ];
        return SETUP_VERIFIER.verifyProof(key, setup.proof.a, setup.proof.b, setup.proof.c, inputs);
    }

    /// @dev The circuit folds what it computed in the same way. The challenge ties the proof to
    /// its place, and is drawn from the move, so that no other move folds to the same value.
    function _verifyTurn(bytes calldata state, uint8 seat, bytes calldata move, bytes calldata key)
        private
        view
        returns (bool)
    {
        (Battle calldata battle, TurnMove calldata turn) = _readTurn(state, move);
        require(turn.commitment < R && turn.ciphertext < R && turn.defeated <= 1, MalformedMove());
        bytes memory claim =
            abi.encode(battle.context, battle.round, seat, turn.commitment, turn.ciphertext, turn.defeated);
        uint256 challenge = uint256(keccak256(claim)) % R;
        uint256 folded = addmod(turn.ciphertext, mulmod(challenge, turn.defeated, R), R);
        folded = addmod(turn.commitment, mulmod(challenge, folded, R), R);
        uint256[3] memory inputs = [challenge, battle.toOpen, folded];
        return TURN_VERIFIER.verifyProof(key, turn.proof.a, turn.proof.b, turn.proof.c, inputs);
    }

    function _afterSetup(bytes calldata state, bytes calldata move) private pure returns (Step memory) {
        (Opening calldata opening, SetupMove calldata setup) = _readSetup(state, move);
        if (opening.round == 0) {
            return _opening(1, opening.context, opening.fleet, setup.key, setup.commitment);
        }
        return _battle(SETUP_ROUNDS, opening.context, opening.commitment, setup.commitment, setup.ciphertext);
    }

    /// @dev These structs are plain words, so they are read in place. Decoding them would add
    /// about 8,000 gas to a turn.
    function _readSetup(bytes calldata state, bytes calldata move)
        private
        pure
        returns (Opening calldata opening, SetupMove calldata setup)
    {
        require(move.length == SETUP_MOVE_BYTES, MalformedMove());
        assembly ("memory-safe") {
            opening := state.offset
            setup := move.offset
        }
    }

    function _readTurn(bytes calldata state, bytes calldata move)
        private
        pure
        returns (Battle calldata battle, TurnMove calldata turn)
    {
        require(move.length == TURN_MOVE_BYTES, MalformedMove());
        assembly ("memory-safe") {
            battle := state.offset
            turn := move.offset
        }
    }

    function _inSetup(bytes calldata state) private pure returns (bool) {
        return abi.decode(state, (uint256)) < SETUP_ROUNDS;
    }

    function _mover(uint256 round) private pure returns (uint8) {
        return Seats.only(round % 2 == 0 ? 0 : 1);
    }

    /// @dev The step into an `Opening`.
    function _opening(
        uint256 round,
        bytes32 context,
        uint256 fleet,
        uint256[2] memory peer,
        uint256 commitment
    ) private pure returns (Step memory) {
        return Step({
            owing: _mover(round), flagged: 0, state: abi.encode(round, context, fleet, peer, commitment)
        });
    }

    /// @dev The step into a `Battle`, in which the mover must answer `ciphertext`.
    function _battle(uint256 round, bytes32 context, uint256 movers, uint256 others, uint256 ciphertext)
        private
        pure
        returns (Step memory)
    {
        bytes memory state = abi.encode(round, context, addmod(movers, ciphertext, R), others);
        return Step({owing: _mover(round), flagged: 0, state: state});
    }

    function _over(uint8 winners) private pure returns (Step memory) {
        return Step({owing: 0, flagged: 0, state: abi.encode(Seats.equalShares(winners, 2))});
    }
}
