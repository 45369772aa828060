// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IRules, Step} from "../IRules.sol";
import {Seats} from "../Seats.sol";
import {Fold} from "./Fold.sol";
import {FoldedVerifier} from "./FoldedVerifier.sol";
import {News, Race, Races} from "./Race.sol";

/// @notice The hidden world with no trace of anybody. The config is two bytes for the move limit,
/// and two for the moves between shifts, or zero for none.
/// @dev Two kinds of round alternate. All explorers stride, which ends in a blinded query for their
/// room. Then each answers the others' queries with its share of the world key. An escape shows in the
/// next stride, so one more follows the limit. A point is given by its x.
contract TracelessRules is IRules {
    using Races for News;
    using Races for Race;
    using Seats for uint8;

    enum Phase {
        Stride,
        Answer,
        // A death cut off the answers, so all stay where they are and ask again.
        Again
    }

    struct PendingStep {
        uint256 commitment;
        uint256[6] query;
    }

    struct Explorer {
        // The commitment to its share, from its first stride on.
        uint256 share;
        PendingStep pending;
        // From each other seat in order. Zeros add nothing.
        uint256[6][3] answers;
    }

    struct State {
        Race race;
        uint16 period;
        uint16 era;
        Phase phase;
        Explorer[] explorers;
    }

    /// @dev A stride is the news of the room that is left, and the pending step. The first adds its share.
    uint256 private constant STRIDE_BYTES = 9 * 32;
    /// @dev An answering move is six points for each other living seat, and then a proof for each.
    uint256 private constant ANSWER_BYTES = 6 * 32;

    address public immutable STRIDE_VERIFIER;
    address public immutable QUERY_VERIFIER;

    constructor(FoldedVerifier strideVerifier, FoldedVerifier queryVerifier) {
        (STRIDE_VERIFIER, QUERY_VERIFIER) = (address(strideVerifier), address(queryVerifier));
    }

    function start(bytes32 context, bytes calldata config, uint8 seats) external pure returns (Step memory) {
        require(config.length == 4, Races.BadConfig());
        State memory s;
        s.race = Races.start(context, config[:2], seats);
        s.period = uint16(bytes2(config[2:]));
        s.explorers = new Explorer[](seats);
        return _step(s);
    }

    function check(bytes calldata state, uint8 seat, bytes calldata move, bytes[] calldata keys)
        external
        view
    {
        State memory s = abi.decode(state, (State));
        if (s.phase == Phase.Answer) _checkAnswers(s, seat, move, keys[1]);
        else _checkStride(s, seat, move, keys[0]);
    }

    function advance(bytes calldata state, bytes[] calldata moves) external pure returns (Step memory) {
        State memory s = abi.decode(state, (State));
        ++s.race.round;
        uint8 escaped;
        for (uint8 seat; seat < s.race.seats; ++seat) {
            if (!s.race.live.has(seat)) continue;
            bytes calldata move = moves[s.race.live.countBelow(seat)];
            if (s.phase == Phase.Answer) _takeAnswers(s, seat, move);
            else if (_takeStride(s.explorers[seat], move)) escaped |= Seats.only(seat);
        }
        if (escaped != 0) return s.race.finish(escaped);

        if (s.phase == Phase.Stride && s.race.moves++ == s.race.limit) return s.race.finish(s.race.live);
        if (s.phase == Phase.Answer && s.period != 0 && s.race.moves % s.period == 0) ++s.era;
        s.phase = s.phase == Phase.Answer ? Phase.Stride : Phase.Answer;
        return _step(s);
    }

    /// @dev A smaller key alone would not do for a shift. Answers are public one by one, so an explorer
    /// could work out beforehand how each death would change the rooms that it has seen.
    function drop(bytes calldata state, uint8 seats) external pure returns (Step memory) {
        State memory s = abi.decode(state, (State));
        ++s.race.round;
        ++s.era;
        s.race.live &= ~seats;
        if (s.phase == Phase.Answer) s.phase = Phase.Again;
        return _step(s);
    }

    function _checkStride(State memory s, uint8 seat, bytes calldata move, bytes calldata key) private view {
        Explorer memory before = s.explorers[seat];
        uint256 length = STRIDE_BYTES + (before.share == 0 ? 32 : 0);
        require(move.length == length + Races.PROOF_BYTES, Races.MalformedMove());
        if (before.share == 0) before.share = uint256(bytes32(move[STRIDE_BYTES:]));
        (News memory news, PendingStep memory pending) = abi.decode(move, (News, PendingStep));

        uint256 flags = news.flags() | (s.phase == Phase.Again ? 4 : 0) | seat << 3;
        uint256 realm = Fold.toField(keccak256(abi.encode(s.race.context, s.era)));
        bytes memory words = abi.encode(before, realm, pending, s.race.claim(seat, flags));
        Races.verify(STRIDE_VERIFIER, key, move[length:], words);
    }

    function _takeStride(Explorer memory explorer, bytes calldata move) private pure returns (bool escaped) {
        if (explorer.share == 0) explorer.share = uint256(bytes32(move[STRIDE_BYTES:]));
        News memory news;
        (news, explorer.pending) = abi.decode(move, (News, PendingStep));
        delete explorer.answers;
        return news.escaped;
    }

    function _checkAnswers(State memory s, uint8 seat, bytes calldata move, bytes calldata key) private view {
        uint8 askers = s.race.live & ~Seats.only(seat);
        require(move.length == askers.count() * (ANSWER_BYTES + Races.PROOF_BYTES), Races.MalformedMove());
        bytes calldata proofs = move[askers.count() * ANSWER_BYTES:];
        (uint256 share, uint256 claim) = (s.explorers[seat].share, s.race.claim(seat, 0));
        for (uint8 asker; asker < s.race.seats; ++asker) {
            if (!askers.has(asker)) continue;
            bytes memory words =
                abi.encodePacked(share, s.explorers[asker].pending.query, move[:ANSWER_BYTES], claim);
            bytes calldata proof = proofs[:Races.PROOF_BYTES];
            Races.verify(QUERY_VERIFIER, key, proof, words);
            (move, proofs) = (move[ANSWER_BYTES:], proofs[Races.PROOF_BYTES:]);
        }
    }

    function _takeAnswers(State memory s, uint8 seat, bytes calldata move) private pure {
        for (uint8 asker; asker < s.race.seats; ++asker) {
            if (asker == seat || !s.race.live.has(asker)) continue;
            s.explorers[asker].answers[seat < asker ? seat : seat - 1] = abi.decode(move, (uint256[6]));
            move = move[ANSWER_BYTES:];
        }
    }

    /// @dev Whoever answers last has seen its own room first, so leaving then costs the bond.
    function _step(State memory s) private pure returns (Step memory) {
        uint8 flagged = s.race.flagged(s.phase == Phase.Answer ? s.race.live : 0);
        return Step({owing: s.race.live, flagged: flagged, state: abi.encode(s)});
    }
}
