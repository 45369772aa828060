// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IRules, Step} from "../IRules.sol";
import {Seats} from "../Seats.sol";
import {SetupVerifier} from "./SetupVerifier.sol";
import {TurnVerifier} from "./TurnVerifier.sol";

/// @notice Battleship. The config is one byte: 0 for the classic fleet, 1 for the ladder.
/// @dev Seats take rounds in turn, seat 0 first. Rounds 0 and 1 are the set-up. Each later round
/// answers the last shot and fires the next, all sealed: this contract learns only when a fleet
/// is gone.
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
        uint256 moverCommitment;
        uint256 otherCommitment;
        // The message that the mover must answer.
        uint256 ciphertext;
    }

    struct SetupMove {
        Proof proof;
        bytes32 entropy;
        uint256 commitment;
        uint256[2] key;
        uint256 ciphertext;
    }

    struct TurnMove {
        Proof proof;
        // Keeps the pad fresh, should a reorg make a round be played twice.
        bytes32 entropy;
        // Zero if the mover's fleet is gone.
        uint256 commitment;
        uint256 ciphertext;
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
    uint256 private constant SETUP_MOVE_BYTES = 13 * 32;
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
        Opening memory opening = Opening({
            round: 0, context: context, fleet: uint8(config[0]), peer: [BASE_X, BASE_Y], commitment: 0
        });
        return _next(0, abi.encode(opening));
    }

    /// @dev The verifiers refuse any input that is not below R, so no value has an alias.
    function check(bytes calldata state, uint8 seat, bytes calldata move) external view {
        bool valid = _inSetup(state) ? _verifySetup(state, seat, move) : _verifyTurn(state, seat, move);
        require(valid, InvalidProof());
    }

    function advance(bytes calldata state, bytes[] calldata moves) external pure returns (Step memory) {
        if (_inSetup(state)) return _afterSetup(state, moves[0]);

        Battle memory battle = abi.decode(state, (Battle));
        TurnMove memory turn = abi.decode(moves[0], (TurnMove));
        if (turn.commitment == 0) return _over(_mover(battle.round + 1));
        if (battle.round == LAST_ROUND) return _over(Seats.all(2));

        battle.round += 1;
        battle.moverCommitment = battle.otherCommitment;
        battle.otherCommitment = turn.commitment;
        battle.ciphertext = turn.ciphertext;
        return _next(battle.round, abi.encode(battle));
    }

    function drop(bytes calldata, uint8) external pure returns (Step memory) {
        revert TwoSeatsOnly();
    }

    function _verifySetup(bytes calldata state, uint8 seat, bytes calldata move) private view returns (bool) {
        require(move.length == SETUP_MOVE_BYTES, MalformedMove());
        Opening memory opening = abi.decode(state, (Opening));
        SetupMove memory setup = abi.decode(move, (SetupMove));
        uint256[8] memory inputs = [
            _nonce(opening.context, opening.round, seat, setup.entropy),
            opening.fleet,
            opening.peer[0],
            opening.peer[1],
            setup.commitment,
            setup.key[0],
            setup.key[1],
            setup.ciphertext
        ];
        return SETUP_VERIFIER.verifyProof(setup.proof.a, setup.proof.b, setup.proof.c, inputs);
    }

    function _verifyTurn(bytes calldata state, uint8 seat, bytes calldata move) private view returns (bool) {
        require(move.length == TURN_MOVE_BYTES, MalformedMove());
        Battle memory battle = abi.decode(state, (Battle));
        TurnMove memory turn = abi.decode(move, (TurnMove));
        uint256[4] memory inputs = [
            _nonce(battle.context, battle.round, seat, turn.entropy),
            addmod(battle.moverCommitment, battle.ciphertext, R),
            turn.commitment,
            turn.ciphertext
        ];
        return TURN_VERIFIER.verifyProof(turn.proof.a, turn.proof.b, turn.proof.c, inputs);
    }

    function _afterSetup(bytes calldata state, bytes calldata move) private pure returns (Step memory) {
        Opening memory opening = abi.decode(state, (Opening));
        SetupMove memory setup = abi.decode(move, (SetupMove));
        if (opening.round == 0) {
            (opening.round, opening.peer, opening.commitment) = (1, setup.key, setup.commitment);
            return _next(1, abi.encode(opening));
        }
        Battle memory battle = Battle({
            round: SETUP_ROUNDS,
            context: opening.context,
            moverCommitment: opening.commitment,
            otherCommitment: setup.commitment,
            ciphertext: setup.ciphertext
        });
        return _next(SETUP_ROUNDS, abi.encode(battle));
    }

    /// @dev The nonce of a move's pad. As a public input, it also ties the proof to its place.
    function _nonce(bytes32 context, uint256 round, uint8 seat, bytes32 entropy)
        private
        pure
        returns (uint256)
    {
        return uint256(keccak256(abi.encode(context, round, seat, entropy))) % R;
    }

    function _inSetup(bytes calldata state) private pure returns (bool) {
        return abi.decode(state, (uint256)) < SETUP_ROUNDS;
    }

    function _mover(uint256 round) private pure returns (uint8) {
        return Seats.only(round % 2 == 0 ? 0 : 1);
    }

    function _next(uint256 round, bytes memory state) private pure returns (Step memory) {
        return Step({owing: _mover(round), flagged: 0, state: state});
    }

    function _over(uint8 winners) private pure returns (Step memory) {
        return Step({owing: 0, flagged: 0, state: abi.encode(Seats.equalShares(winners, 2))});
    }
}
