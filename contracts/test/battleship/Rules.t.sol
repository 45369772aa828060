// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Step} from "../../src/IRules.sol";
import {BattleshipRules} from "../../src/battleship/BattleshipRules.sol";
import {vm} from "../support/Test.sol";
import {RecordedGame} from "./RecordedGame.sol";

contract BattleshipRulesTest is RecordedGame {
    function test_aProvedGameEndsWithItsWinner() public view {
        Step memory step = stepAt(0, context);
        for (uint8 round; round < moves.length; ++round) {
            vm.assertEq(step.owing, 1 + round % 2);
            rules.check(step.state, round % 2, moves[round], keys);
            step = after_(step, moves[round]);
        }
        assertShares(step, 1, 0);
    }

    function test_afterAHundredShotsEachOnlyTheLastAnswerCanStopADraw() public view {
        Step memory step = stepAt(2, context);
        for (uint256 shots; shots < 200; ++shots) {
            step = after_(step, moves[2]);
        }
        vm.assertEq(step.owing, 1);
        assertShares(after_(step, moves[2]), 1, 1);
        assertShares(after_(step, defeat()), 0, 1);
    }

    function test_aSunkSeatOneHasItsLastShotInEveryRound() public view {
        Step memory step = stepAt(2, context);
        for (uint256 shots; shots < 100; ++shots) {
            // Both seats have fired as often, so a sunk seat 0 has lost.
            assertShares(after_(step, defeat()), 0, 1);
            step = after_(step, moves[2]);

            Step memory lastAnswer = after_(step, defeat());
            vm.assertEq(lastAnswer.owing, 1);
            assertShares(after_(lastAnswer, moves[2]), 1, 0);
            assertShares(after_(lastAnswer, defeat()), 1, 1);
            step = after_(step, moves[3]);
        }
    }

    function test_theLastAnswerIsProvedLikeAnyOther() public {
        uint256 last = moves.length - 1;
        assertInvalid(stepAt(last, context), 0, withWord(moves[last], 10, 1));
    }

    /// @dev The Arena can advance with a move that nobody has checked.
    function testFuzz_anUncheckedTurnCannotBloatTheState(uint256[11] memory words) public view {
        Step memory step = after_(stepAt(3, context), abi.encode(words));
        vm.assertEq(step.owing, 1);
        vm.assertEq(step.state.length, 4 * 32);
    }

    function test_onlyKnownFleetsAtTwoSeatsStart() public {
        bytes[3] memory configs = [bytes(""), hex"02", hex"0000"];
        for (uint256 i; i < configs.length; ++i) {
            vm.expectRevert(BattleshipRules.BadConfig.selector);
            rules.start(context, configs[i], 2);
        }
        vm.expectRevert(BattleshipRules.TwoSeatsOnly.selector);
        rules.start(context, LADDER, 3);
    }

    function test_aFleetOfTheOtherKindIsRefused() public {
        assertInvalid(rules.start(context, hex"00", 2), 0, moves[0]);
    }

    function test_aProofServesNoOtherSeatRoundOrContext() public {
        for (uint8 round; round < 4; ++round) {
            (Step memory step, uint8 seat) = (stepAt(round, context), round % 2);
            bytes[2] memory proofs = [moves[round], rerandomised(moves[round])];
            for (uint256 i; i < proofs.length; ++i) {
                rules.check(step.state, seat, proofs[i], keys);
                assertInvalid(step, 1 - seat, proofs[i]);
                assertInvalid(stepAt(round, context ^ bytes32(uint256(1))), seat, proofs[i]);
                assertInvalid(stepAt(round ^ 1, context), 1 - seat, proofs[i]);
            }
        }
        // The same commitments and message, and only the round's number differs.
        Step memory later = stepAt(2, context);
        later.state = withWord(later.state, 0, 4);
        assertInvalid(later, 0, moves[2]);
    }

    function test_everyWordOfAMoveIsBound() public {
        for (uint8 round = 1; round < 3; ++round) {
            (Step memory step, bytes memory move) = (stepAt(round, context), moves[round]);
            for (uint256 i = 8; i < move.length / 32; ++i) {
                assertInvalid(step, round % 2, withWord(move, i, wordAt(move, i) ^ 1));
                vm.expectRevert(
                    round == 1
                        ? BattleshipRules.InvalidProof.selector
                        : BattleshipRules.MalformedMove.selector
                );
                rules.check(step.state, round % 2, withWord(move, i, wordAt(move, i) + R), keys);
            }
        }
    }

    /// @dev Junk that folds to the proved value under the honest move's challenge.
    function test_aJunkCiphertextCannotBeBalancedByAJunkCommitment() public {
        (uint256 commitment, uint256 ciphertext) = (wordAt(moves[2], 8), wordAt(moves[2], 9));
        uint256 challenge = uint256(keccak256(abi.encode(context, 2, 0, commitment, ciphertext, 0))) % R;
        bytes memory junk = withWord(moves[2], 8, addmod(commitment, challenge, R));
        assertInvalid(stepAt(2, context), 0, withWord(junk, 9, ciphertext - 1));
    }

    function test_aLoserCannotHideItsDefeat() public {
        assertInvalid(stepAt(moves.length - 2, context), 1, withWord(defeat(), 10, 0));
    }

    function test_aMoveHasExactlyOneLength() public {
        for (uint8 round = 1; round < 3; ++round) {
            Step memory step = stepAt(round, context);
            bytes[2] memory malformed = [bytes(""), bytes.concat(moves[round], hex"00")];
            for (uint256 i; i < malformed.length; ++i) {
                vm.expectRevert(BattleshipRules.MalformedMove.selector);
                rules.check(step.state, round % 2, malformed[i], keys);
                vm.expectRevert(BattleshipRules.MalformedMove.selector);
                after_(step, malformed[i]);
            }
        }
    }

    /// @dev The move in which seat 1 admits that its fleet is gone.
    function defeat() private view returns (bytes memory) {
        return moves[moves.length - 2];
    }

    function assertInvalid(Step memory step, uint8 seat, bytes memory move) private {
        vm.expectRevert(BattleshipRules.InvalidProof.selector);
        rules.check(step.state, seat, move, keys);
    }

    function assertShares(Step memory step, uint32 first, uint32 second) private pure {
        vm.assertEq(step.owing, 0);
        vm.assertEq(abi.encodePacked(abi.decode(step.state, (uint32[]))), abi.encode(first, second));
    }
}
