// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IRules, Step} from "fogbound/IRules.sol";
import {Seats} from "fogbound/Seats.sol";
import {ScoreVerifier} from "./ScoreVerifier.sol";

/// @notice Bulls and cows. Both seats move in every round: they commit to their codes in round 0,
/// guess in each odd round, and score the other's guess in each even one.
contract BullsRules is IRules {
    struct State {
        bytes32 context;
        uint256 round;
        uint256[2] commitments;
        bytes4[2] guesses;
    }

    struct Score {
        uint256[2] a;
        uint256[2][2] b;
        uint256[2] c;
        uint256 bulls;
        uint256 cows;
    }

    uint256 private constant R = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001;
    uint256 private constant GUESSES = 10;
    uint8 private constant BOTH = 3;

    ScoreVerifier public immutable VERIFIER;

    error BadTerms();
    error MalformedMove();
    error InvalidProof();

    constructor(ScoreVerifier verifier) {
        VERIFIER = verifier;
    }

    function start(bytes32 context, bytes calldata config, uint8 seats) external pure returns (Step memory) {
        require(seats == 2 && config.length == 0, BadTerms());
        State memory s;
        s.context = context;
        return Step({owing: BOTH, flagged: 0, state: abi.encode(s)});
    }

    function check(bytes calldata state, uint8 seat, bytes calldata move, bytes[] calldata keys)
        external
        view
    {
        State memory s = abi.decode(state, (State));
        // A commitment needs no proof. Whoever cannot open it to a code cannot score, and is slashed.
        require(move.length == (s.round == 0 ? 32 : s.round % 2 == 1 ? 4 : 320), MalformedMove());
        if (s.round % 2 == 1) {
            for (uint256 i; i < 4; ++i) {
                require(uint8(move[i]) <= 9, MalformedMove());
                for (uint256 j; j < i; ++j) {
                    require(move[i] != move[j], MalformedMove());
                }
            }
        } else if (s.round > 0) {
            Score memory score = abi.decode(move, (Score));
            uint256 place = uint256(keccak256(abi.encode(s.context, s.round, seat))) % R;
            uint256[5] memory inputs =
                [place, s.commitments[seat], uint32(s.guesses[1 - seat]), score.bulls, score.cows];
            require(VERIFIER.verifyProof(keys[0], score.a, score.b, score.c, inputs), InvalidProof());
        }
    }

    function advance(bytes calldata state, bytes[] calldata moves) external pure returns (Step memory) {
        State memory s = abi.decode(state, (State));
        uint8 winners;
        for (uint8 seat; seat < 2; ++seat) {
            if (s.round == 0) s.commitments[seat] = uint256(bytes32(moves[seat]));
            else if (s.round % 2 == 1) s.guesses[seat] = bytes4(moves[seat]);
            else if (abi.decode(moves[seat], (Score)).bulls == 4) winners |= Seats.only(1 - seat);
        }
        if (winners == 0 && s.round == 2 * GUESSES) winners = BOTH;
        if (winners != 0) {
            return Step({owing: 0, flagged: 0, state: abi.encode(Seats.equalShares(winners, 2))});
        }
        ++s.round;
        return Step({owing: BOTH, flagged: 0, state: abi.encode(s)});
    }

    /// @dev With two seats the Arena never asks: the one that is left has won.
    function drop(bytes calldata, uint8) external pure returns (Step memory) {
        revert BadTerms();
    }
}
