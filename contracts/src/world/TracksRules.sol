// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IRules, Step} from "../IRules.sol";
import {Seats} from "../Seats.sol";
import {EchoVerifier} from "./EchoVerifier.sol";
import {Fold} from "./Fold.sol";
import {FoldedVerifier} from "./FoldedVerifier.sol";
import {News, Race, Races} from "./Race.sol";

/// @notice The hidden world in which explorers are unseen, and leave footprints. The config is two
/// bytes for the move limit.
/// @dev All explorers commit to a key, and then take turns. The mover steps, which ends in a blinded
/// query for its room. The others answer, and the mover arrives. A lap of turns is always finished.
/// A cast of a move to `bytes32` reads its first word, and drops the rest on purpose.
contract TracksRules is IRules {
    using Races for News;
    using Races for Race;
    using Seats for uint8;

    enum Phase {
        Enrol,
        Step,
        // The mover brings everybody's anonymous answers, or nothing.
        Gather,
        // All others answer by name.
        Answer,
        Arrive
    }

    struct Explorer {
        uint256 key;
        // Hides its room, keys and memory. It is zero before the first move.
        uint256 commitment;
    }

    struct Turn {
        // Hides the mover in its new room.
        uint256 venture;
        uint256[4] query;
        uint256 random;
        // Each answer's digest of its tags, and its point. Fewer than three repeat the last.
        uint256[2][3] echoes;
    }

    struct State {
        Race race;
        Phase phase;
        uint8 mover;
        uint8 escaped;
        Turn turn;
        Explorer[] explorers;
    }

    /// @dev An answer is a nullifier, the digest of its tags, a point, 64 tags, the digest of its question
    /// and a proof.
    uint256 private constant ECHO_AT = 32;
    uint256 private constant PROOF_AT = (3 + 64 + 1) * 32;
    uint256 private constant ANSWER_BYTES = PROOF_AT + Races.PROOF_BYTES;
    uint256 private constant STEP_BYTES = 5 * 32;
    uint256 private constant ARRIVAL_BYTES = 3 * 32;

    address public immutable STEP_VERIFIER;
    address public immutable ECHO_VERIFIER;
    address public immutable ARRIVE_VERIFIER;

    error AnsweredTwice();

    constructor(FoldedVerifier step, EchoVerifier echo, FoldedVerifier arrive) {
        (STEP_VERIFIER, ECHO_VERIFIER, ARRIVE_VERIFIER) = (address(step), address(echo), address(arrive));
    }

    function start(bytes32 context, bytes calldata config, uint8 seats) external pure returns (Step memory) {
        require(config.length == 2, Races.BadConfig());
        State memory s;
        s.race = Races.start(context, config, seats);
        s.explorers = new Explorer[](seats);
        return _step(s);
    }

    function check(bytes calldata state, uint8 seat, bytes calldata move, bytes[] calldata keys)
        external
        view
    {
        State memory s = abi.decode(state, (State));
        // A key needs no proof, since its owner must open it to answer. Others' proofs name it too.
        if (s.phase == Phase.Enrol) {
            // forge-lint: disable-next-line(unsafe-typecast)
            require(move.length == 32 && uint256(bytes32(move)) < Fold.R, Races.MalformedMove());
        } else if (s.phase == Phase.Step) {
            _checkStep(s, move, keys[0]);
        } else if (s.phase == Phase.Gather) {
            _checkBatch(s, move, keys[1]);
        } else if (s.phase == Phase.Answer) {
            _checkAnswer(s, Seats.only(seat), move, keys[1]);
        } else {
            _checkArrival(s, move, keys[2]);
        }
    }

    function advance(bytes calldata state, bytes[] calldata moves) external pure returns (Step memory) {
        State memory s = abi.decode(state, (State));
        ++s.race.round;
        if (s.phase == Phase.Enrol) {
            for (uint8 seat; seat < s.race.seats; ++seat) {
                if (s.race.live.has(seat)) {
                    s.explorers[seat].key = uint256(bytes32(moves[s.race.live.countBelow(seat)]));
                }
            }
            (s.phase, s.mover) = (Phase.Step, s.race.live.first());
        } else if (s.phase == Phase.Step) {
            (s.turn.venture, s.turn.query) = abi.decode(moves[0], (uint256, uint256[4]));
            s.phase = Phase.Gather;
        } else if (s.phase == Phase.Arrive) {
            News memory news;
            (news, s.explorers[s.mover].commitment) = abi.decode(moves[0], (News, uint256));
            if (news.escaped) s.escaped |= Seats.only(s.mover);
            _endTurn(s);
        } else if (moves[0].length == 0) {
            s.phase = Phase.Answer;
        } else {
            _takeAnswers(s, moves);
        }
        return _step(s);
    }

    function drop(bytes calldata state, uint8 seats) external pure returns (Step memory) {
        State memory s = abi.decode(state, (State));
        ++s.race.round;
        s.race.live &= ~seats;
        if (s.phase != Phase.Enrol && seats.has(s.mover)) _endTurn(s);
        return _step(s);
    }

    function _checkStep(State memory s, bytes calldata move, bytes calldata key) private view {
        require(move.length == STEP_BYTES + Races.PROOF_BYTES, Races.MalformedMove());
        bytes memory words = abi.encodePacked(
            s.explorers[s.mover].commitment, move[:STEP_BYTES], s.race.claim(s.mover, s.mover)
        );
        Races.verify(STEP_VERIFIER, key, move[STEP_BYTES:], words);
    }

    /// @dev A key has one nullifier, so as many distinct ones as there are others leave nobody out.
    function _checkBatch(State memory s, bytes calldata move, bytes calldata key) private view {
        if (move.length == 0) return;
        require(move.length == _others(s).count() * ANSWER_BYTES, Races.MalformedMove());
        for (uint256 offset; offset < move.length; offset += ANSWER_BYTES) {
            for (uint256 earlier; earlier < offset; earlier += ANSWER_BYTES) {
                require(bytes32(move[earlier:]) != bytes32(move[offset:]), AnsweredTwice());
            }
            _checkAnswer(s, _others(s), move[offset:offset + ANSWER_BYTES], key);
        }
    }

    /// @dev Beside the fold, the nullifier and the question's digest are public inputs, for a mixer's sake.
    function _checkAnswer(State memory s, uint8 group, bytes calldata answer, bytes calldata key)
        private
        view
    {
        require(answer.length == ANSWER_BYTES, Races.MalformedMove());
        (uint256 asked, uint256 digest) = abi.decode(answer[PROOF_AT - 32:], (uint256, uint256));
        bytes memory words = abi.encodePacked(answer[:PROOF_AT], _question(s, group));
        (uint256 hash, uint256 value) = Fold.fold(words, digest);
        bytes memory inputs = abi.encodePacked(answer[:32], digest, hash, value, asked);
        Races.verifyInputs(ECHO_VERIFIER, EchoVerifier.verifyProof.selector, key, answer[PROOF_AT:], inputs);
    }

    /// @dev The turn is not the round, so that going by name gives the same nullifiers and no new draw.
    /// It names the living, so that the mover cannot work out what an ally's death would draw.
    function _question(State memory s, uint8 group) private pure returns (bytes memory) {
        // Two seats that have not moved may have enrolled the same key, so a name is claimed too.
        uint256 claim = s.race.claim(group.count() == 1 ? group.first() : s.mover, 0);
        Explorer[3] memory members;
        for (uint256 i; i < 3; ++i) {
            members[i] = s.explorers[group.first()];
            if (group.count() > 1) group &= group - 1;
        }
        uint256 turn = Fold.toField(keccak256(abi.encode(s.race.context, s.race.moves, s.mover, s.race.live)));
        return abi.encode(s.turn.query, members, turn, claim);
    }

    /// @dev The nullifiers are summed, so that their order gives the mover no choice of worlds.
    function _takeAnswers(State memory s, bytes[] calldata moves) private pure {
        (uint256 count, uint256 sum) = (_others(s).count(), 0);
        for (uint256 i; i < 3; ++i) {
            uint256 which = i < count ? i : count - 1;
            bytes calldata answer = s.phase == Phase.Gather ? moves[0][which * ANSWER_BYTES:] : moves[which];
            s.turn.echoes[i] = abi.decode(answer[ECHO_AT:], (uint256[2]));
            // forge-lint: disable-next-line(unsafe-typecast)
            if (i < count) sum += uint256(bytes32(answer));
        }
        (s.phase, s.turn.random) = (Phase.Arrive, Fold.toField(keccak256(abi.encode(sum))));
    }

    /// @dev An arrival is the news of the room, and the mover's new commitment.
    function _checkArrival(State memory s, bytes calldata move, bytes calldata key) private view {
        require(move.length == ARRIVAL_BYTES + Races.PROOF_BYTES, Races.MalformedMove());
        (News memory news, uint256 commitment) = abi.decode(move, (News, uint256));
        uint256 claim = s.race.claim(s.mover, news.flags());
        bytes memory words = abi.encode(
            s.explorers[s.mover].key, s.turn.venture, s.turn.random, s.turn.echoes, commitment, claim
        );
        Races.verify(ARRIVE_VERIFIER, key, move[ARRIVAL_BYTES:], words);
    }

    function _endTurn(State memory s) private pure {
        (s.phase, s.mover) = (Phase.Step, s.race.turnAfter(s.mover));
        delete s.turn;
    }

    function _others(State memory s) private pure returns (uint8) {
        return s.race.live & ~Seats.only(s.mover);
    }

    /// @dev The others are flagged while their nullifiers can still be taken out of the draw.
    function _step(State memory s) private pure returns (Step memory) {
        uint8 winners = s.phase == Phase.Step ? s.race.winnersBefore(s.mover, s.escaped) : 0;
        if (winners != 0) return s.race.finish(winners);
        // One answerer cannot be anonymous. Nor may a seat of two bring a proof in the other's name: it
        // would be checked under the bringer's keys, which the other has made.
        if (s.phase == Phase.Gather && _others(s).count() == 1) s.phase = Phase.Answer;

        uint8 owing = s.phase == Phase.Answer ? _others(s) : Seats.only(s.mover);
        bool isAsking = s.phase == Phase.Gather || s.phase == Phase.Answer;
        return Step({
            owing: s.phase == Phase.Enrol ? s.race.live : owing,
            flagged: s.race.flagged(isAsking ? _others(s) : 0),
            state: abi.encode(s)
        });
    }
}
