// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IRules, Step} from "../IRules.sol";
import {Seats} from "../Seats.sol";
import {AnswerVerifier} from "./AnswerVerifier.sol";
import {WordVerifier} from "./WordVerifier.sol";

/// @notice Hangman. The config is the dictionary's root, and then one byte: its lowest bit is the first
/// setter's seat, and its next is set for a match of two legs.
/// @dev In a leg the setter commits to a word. Then guesses and answers alternate. Each guess uses up a
/// letter or a life, so there are at most 21. The last answer shows the word.
///
/// In a second leg the roles are swapped, and fewer wrong guesses win. The seats move in turn throughout,
/// and rounds are counted across the legs, so that no proof serves in both.
///
/// A word is 5 bits a letter, the first lowest, with A as 1. A guess is a word or one letter.
contract HangmanRules is IRules {
    struct Proof {
        uint256[2] a;
        uint256[2][2] b;
        uint256[2] c;
    }

    enum Leg {
        Only,
        First,
        Second
    }

    enum Phase {
        Word,
        Guess,
        Answer
    }

    // The state, by offset. It is read in place, since every move would pay for decoding it.
    uint256 private constant LEG = 0;
    uint256 private constant PHASE = 1;
    uint256 private constant ROUND = 2;
    uint256 private constant SETTER = 3;
    /// @dev In the second leg, the wrong guesses of the first.
    uint256 private constant MARK = 4;
    uint256 private constant CONTEXT = 5;
    uint256 private constant ROOT = 37;
    // The rest is there once the leg's word is set.
    uint256 private constant COMMITMENT = 69;
    uint256 private constant LENGTH = 101;
    uint256 private constant MISSES = 102;
    /// @dev A bit for each position that is still hidden.
    uint256 private constant HIDDEN = 103;
    /// @dev A bit for each letter that was guessed.
    uint256 private constant USED = 105;
    /// @dev The wrong words, and then the unanswered guess.
    uint256 private constant TRIED = 109;

    uint8 private constant LIVES = 6;
    uint256 private constant WORD_BYTES = 10;
    uint256 private constant PROOF_BYTES = 256;
    uint256 private constant R = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001;

    WordVerifier public immutable WORD_VERIFIER;
    AnswerVerifier public immutable ANSWER_VERIFIER;

    error BadConfig();
    error MalformedMove();
    error RepeatedGuess();
    error InvalidProof();
    error TwoSeatsOnly();

    constructor(WordVerifier wordVerifier, AnswerVerifier answerVerifier) {
        WORD_VERIFIER = wordVerifier;
        ANSWER_VERIFIER = answerVerifier;
    }

    function start(bytes32 context, bytes calldata config, uint8 seats) external pure returns (Step memory) {
        require(seats == 2, TwoSeatsOnly());
        require(config.length == 33 && _word(config, 0) < R && uint8(config[32]) <= 3, BadConfig());
        Leg leg = uint8(config[32]) & 2 == 0 ? Leg.Only : Leg.First;
        return _openLeg(leg, 0, uint8(config[32]) & 1, 0, bytes.concat(context, config[:32]));
    }

    function check(bytes calldata state, uint8 seat, bytes calldata move, bytes[] calldata keys)
        external
        view
    {
        Phase phase = _phase(state, move);
        if (phase == Phase.Guess) return _checkGuess(state, _guess(move, 0));
        uint256 place = uint256(keccak256(abi.encode(_word(state, CONTEXT), uint8(state[ROUND]), seat)));
        bool valid = phase == Phase.Word
            ? _verifyWord(state, place, move, keys[0])
            : _verifyAnswer(state, place, move, keys[1]);
        require(valid, InvalidProof());
    }

    function advance(bytes calldata state, bytes[] calldata moves) external pure returns (Step memory) {
        bytes calldata move = moves[0];
        Phase phase = _phase(state, move);
        if (phase == Phase.Guess) return _next(Phase.Answer, bytes.concat(state, move));
        if (phase == Phase.Word) {
            uint16 blanks = ~(type(uint16).max << uint8(move[PROOF_BYTES + 32]));
            return
                _next(Phase.Guess, abi.encodePacked(state, move[PROOF_BYTES:], uint8(0), blanks, uint32(0)));
        }

        (uint16 hidden, uint8 misses, bool isLast) = _outcome(state, move);
        if (isLast) return _endLeg(state, misses);
        uint256 guess = _pending(state);
        // A guess below 32 is a letter. Any other is a word, whose bit the cast cuts off.
        // forge-lint: disable-next-line(unsafe-typecast)
        uint32 letter = uint32(uint256(1) << guess);
        bytes memory answered = abi.encodePacked(
            state[:MISSES],
            misses,
            hidden,
            _used(state) | letter,
            state[TRIED:state.length - (guess < 32 ? WORD_BYTES : 0)]
        );
        return _next(Phase.Guess, answered);
    }

    function drop(bytes calldata, uint8) external pure returns (Step memory) {
        revert TwoSeatsOnly();
    }

    /// @dev It refuses a move of the wrong length, so that one which nobody has checked cannot bloat
    /// the state.
    function _phase(bytes calldata state, bytes calldata move) private pure returns (Phase phase) {
        phase = Phase(uint8(state[PHASE]));
        uint256 length = WORD_BYTES;
        if (phase == Phase.Word) length = PROOF_BYTES + 33;
        if (phase == Phase.Answer) length = PROOF_BYTES + 2 + WORD_BYTES;
        require(move.length == length, MalformedMove());
    }

    /// @dev Any word of the right length may be tried. One outside the dictionary is simply wrong.
    function _checkGuess(bytes calldata state, uint256 guess) private pure {
        uint256 letters = guess < 32 ? 1 : uint8(state[LENGTH]);
        require(guess >> (5 * letters) == 0, MalformedMove());
        for (uint256 i; i < letters; ++i) {
            uint256 letter = (guess >> (5 * i)) & 31;
            require(letter >= 1 && letter <= 26, MalformedMove());
        }
        require((uint256(_used(state)) >> guess) & 1 == 0, RepeatedGuess());
        for (uint256 offset = TRIED; offset < state.length; offset += WORD_BYTES) {
            require(_guess(state, offset) != guess, RepeatedGuess());
        }
    }

    /// @dev The move is a proof, the commitment, and one byte of length.
    function _verifyWord(bytes calldata state, uint256 place, bytes calldata move, bytes calldata key)
        private
        view
        returns (bool)
    {
        uint256 length = uint8(move[PROOF_BYTES + 32]);
        require(length >= 3 && length <= 16, MalformedMove());
        Proof calldata proof = _proof(move);
        uint256[4] memory inputs = [place % R, _word(state, ROOT), _word(move, PROOF_BYTES), length];
        return WORD_VERIFIER.verifyProof(key, proof.a, proof.b, proof.c, inputs);
    }

    /// @dev The move is a proof, two bytes of positions, and the word or zeros. The circuit packs its
    /// claim in the same way.
    function _verifyAnswer(bytes calldata state, uint256 place, bytes calldata move, bytes calldata key)
        private
        view
        returns (bool)
    {
        (,, bool isLast) = _outcome(state, move);
        uint256 claim = (place >> 180) << 80 | _guess(move, PROOF_BYTES + 2);
        claim = claim << 1 | (isLast ? 1 : 0);
        claim = claim << 16 | _positions(move);
        claim = claim << 80 | _pending(state);
        Proof calldata proof = _proof(move);
        return ANSWER_VERIFIER.verifyProof(key, proof.a, proof.b, proof.c, [_word(state, COMMITMENT), claim]);
    }

    /// @dev The second guesser has lost with one wrong guess more than the first, so the leg ends there.
    function _outcome(bytes calldata state, bytes calldata answer)
        private
        pure
        returns (uint16 hidden, uint8 misses, bool isLast)
    {
        uint16 positions = _positions(answer);
        hidden = uint16(bytes2(state[HIDDEN:USED])) & ~positions;
        misses = uint8(state[MISSES]) + (positions == 0 ? 1 : 0);
        isLast = hidden == 0 || misses == LIVES || (_leg(state) == Leg.Second && misses > uint8(state[MARK]));
    }

    /// @dev A hanged guesser has made six wrong guesses, which is more than any who finds the word.
    function _endLeg(bytes calldata state, uint8 misses) private pure returns (Step memory) {
        (uint8 setter, uint8 mark) = (uint8(state[SETTER]), uint8(state[MARK]));
        uint8 guesser = 1 - setter;
        if (_leg(state) == Leg.First) {
            return _openLeg(Leg.Second, uint8(state[ROUND]) + 1, guesser, misses, state[CONTEXT:COMMITMENT]);
        }
        uint8 winners = Seats.all(2);
        if (_leg(state) == Leg.Only) winners = Seats.only(misses < LIVES ? guesser : setter);
        else if (misses != mark) winners = Seats.only(misses < mark ? guesser : setter);
        return Step({owing: 0, flagged: 0, state: abi.encode(Seats.equalShares(winners, 2))});
    }

    function _openLeg(Leg leg, uint8 round, uint8 setter, uint8 mark, bytes memory contextAndRoot)
        private
        pure
        returns (Step memory)
    {
        bytes memory state = abi.encodePacked(leg, Phase.Word, round, setter, mark, contextAndRoot);
        return Step({owing: Seats.only(setter), flagged: 0, state: state});
    }

    /// @dev The step into the next round of the same leg.
    function _next(Phase phase, bytes memory state) private pure returns (Step memory) {
        state[PHASE] = bytes1(uint8(phase));
        state[ROUND] = bytes1(uint8(state[ROUND]) + 1);
        uint8 setter = uint8(state[SETTER]);
        return Step({owing: Seats.only(phase == Phase.Guess ? 1 - setter : setter), flagged: 0, state: state});
    }

    function _leg(bytes calldata state) private pure returns (Leg) {
        return Leg(uint8(state[LEG]));
    }

    function _pending(bytes calldata state) private pure returns (uint256) {
        return _guess(state, state.length - WORD_BYTES);
    }

    function _positions(bytes calldata answer) private pure returns (uint16) {
        return uint16(bytes2(answer[PROOF_BYTES:PROOF_BYTES + 2]));
    }

    function _used(bytes calldata state) private pure returns (uint32) {
        return uint32(bytes4(state[USED:TRIED]));
    }

    function _guess(bytes calldata data, uint256 offset) private pure returns (uint256) {
        return uint80(bytes10(data[offset:offset + WORD_BYTES]));
    }

    function _word(bytes calldata data, uint256 offset) private pure returns (uint256) {
        return uint256(bytes32(data[offset:offset + 32]));
    }

    /// @dev It is plain words, so it is read in place. The caller has checked the move's length.
    function _proof(bytes calldata move) private pure returns (Proof calldata proof) {
        assembly ("memory-safe") {
            proof := move.offset
        }
    }
}
