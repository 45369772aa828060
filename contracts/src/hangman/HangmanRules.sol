// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IRules, Step} from "../IRules.sol";
import {Seats} from "../Seats.sol";
import {AnswerVerifier} from "./AnswerVerifier.sol";
import {WordVerifier} from "./WordVerifier.sol";

/// @notice Hangman. The config is the dictionary's root, and then one byte for the setter's seat.
/// @dev In round 0 the setter commits to a word. Then guesses and answers alternate. Each guess
/// uses up a letter or a life, so there are at most 21.
///
/// A word is 5 bits a letter, the first lowest, with A as 1. A guess is a word or one letter.
contract HangmanRules is IRules {
    struct Proof {
        uint256[2] a;
        uint256[2][2] b;
        uint256[2] c;
    }

    // The state, by offset. From TRIED on it lists the wrong words, and then the unanswered guess.
    uint256 private constant CONTEXT = 0;
    /// @dev The dictionary's root in round 0, and from then on the commitment.
    uint256 private constant ANCHOR = 32;
    uint256 private constant SETTER = 64;
    uint256 private constant ROUND = 65;
    uint256 private constant LENGTH = 66;
    uint256 private constant LIVES = 67;
    /// @dev A bit for each position that is still hidden.
    uint256 private constant HIDDEN = 68;
    /// @dev A bit for each letter that was guessed.
    uint256 private constant USED = 70;
    uint256 private constant TRIED = 74;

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
        require(config.length == 33 && _word(config, 0) < R && uint8(config[32]) <= 1, BadConfig());
        bytes memory state = abi.encodePacked(context, config, new bytes(TRIED - ROUND));
        return Step({owing: Seats.only(uint8(config[32])), flagged: 0, state: state});
    }

    function check(bytes calldata state, uint8 seat, bytes calldata move, bytes[] calldata keys)
        external
        view
    {
        uint8 round = uint8(state[ROUND]);
        if (round % 2 == 1) return _checkGuess(state, move);
        uint256 place = uint256(keccak256(abi.encode(_word(state, CONTEXT), round, seat)));
        require(
            round == 0
                ? _verifyWord(state, place, move, keys[0])
                : _verifyAnswer(state, place, move, keys[1]),
            InvalidProof()
        );
    }

    function advance(bytes calldata state, bytes[] calldata moves) external pure returns (Step memory) {
        (bytes calldata move, uint8 round, uint8 setter) =
            (moves[0], uint8(state[ROUND]), uint8(state[SETTER]));
        if (round == 0) {
            uint8 length = uint8(move[PROOF_BYTES + 32]);
            bytes memory opened = abi.encodePacked(
                state[:ANCHOR],
                _word(move, PROOF_BYTES),
                setter,
                uint8(1),
                length,
                uint8(6),
                type(uint16).max >> (16 - length),
                uint32(0)
            );
            return Step({owing: Seats.only(1 - setter), flagged: 0, state: opened});
        }
        if (round % 2 == 1) {
            bytes memory asked = bytes.concat(state, move);
            asked[ROUND] = bytes1(round + 1);
            return Step({owing: Seats.only(setter), flagged: 0, state: asked});
        }

        (uint16 hidden, uint8 lives) = _outcome(state, move);
        if (hidden == 0 || lives == 0) {
            uint8 winner = Seats.only(lives == 0 ? setter : 1 - setter);
            return Step({owing: 0, flagged: 0, state: abi.encode(Seats.equalShares(winner, 2))});
        }
        bool wasLetter = _guess(state, state.length - WORD_BYTES) < 32;
        bytes memory answered = abi.encodePacked(
            state[:ROUND],
            round + 1,
            state[LENGTH],
            lives,
            hidden,
            _used(state) | (wasLetter ? uint32(1) << uint8(state[state.length - 1]) : 0),
            state[TRIED:state.length - (wasLetter ? WORD_BYTES : 0)]
        );
        return Step({owing: Seats.only(1 - setter), flagged: 0, state: answered});
    }

    function drop(bytes calldata, uint8) external pure returns (Step memory) {
        revert TwoSeatsOnly();
    }

    /// @dev Any word of the right length may be tried. One outside the dictionary is simply wrong.
    function _checkGuess(bytes calldata state, bytes calldata move) private pure {
        require(move.length == WORD_BYTES, MalformedMove());
        uint256 guess = _guess(move, 0);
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
        require(move.length == PROOF_BYTES + 33, MalformedMove());
        uint256 length = uint8(move[PROOF_BYTES + 32]);
        require(length >= 3 && length <= 16, MalformedMove());
        Proof calldata proof = _proof(move);
        uint256[4] memory inputs = [place % R, _word(state, ANCHOR), _word(move, PROOF_BYTES), length];
        return WORD_VERIFIER.verifyProof(key, proof.a, proof.b, proof.c, inputs);
    }

    /// @dev The move is a proof, two bytes of positions, and the word or zeros. The circuit packs its
    /// claim in the same way.
    function _verifyAnswer(bytes calldata state, uint256 place, bytes calldata move, bytes calldata key)
        private
        view
        returns (bool)
    {
        require(move.length == PROOF_BYTES + 2 + WORD_BYTES, MalformedMove());
        (uint16 hidden, uint8 lives) = _outcome(state, move);
        uint256 claim = (place >> 180) << 80 | _guess(move, PROOF_BYTES + 2);
        claim = claim << 1 | (hidden == 0 || lives == 0 ? 1 : 0);
        claim = claim << 16 | _positions(move);
        claim = claim << 80 | _guess(state, state.length - WORD_BYTES);
        Proof calldata proof = _proof(move);
        return ANSWER_VERIFIER.verifyProof(key, proof.a, proof.b, proof.c, [_word(state, ANCHOR), claim]);
    }

    function _outcome(bytes calldata state, bytes calldata answer)
        private
        pure
        returns (uint16 hidden, uint8 lives)
    {
        uint16 positions = _positions(answer);
        hidden = uint16(bytes2(state[HIDDEN:USED])) & ~positions;
        lives = uint8(state[LIVES]) - (positions == 0 ? 1 : 0);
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
