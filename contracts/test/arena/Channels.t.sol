// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena, Resignation} from "../../src/IArena.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {STRANGER} from "../support/Players.sol";
import {ScriptedRules} from "../support/ScriptedRules.sol";
import {Signed} from "../support/Signing.sol";
import {slice, vm} from "../support/Test.sol";

contract ChannelsTest is ArenaTest {
    function setUp() public {
        patience = 1;
    }

    function test_aFinalStatePaysAtOnce() public {
        begin(3, 1, 0);
        game.settle(won(2));
        assertBalances([BOND, BOND, 3 * STAKE + BOND]);
    }

    function test_aChannelHasNoClockAndTakesNoMoves() public {
        begin(3, 1, 0);
        expectRefusal(IArena.InChannel.selector);
        game.move(0, "m");
        wait(365 days);
        expectRefusal(IArena.InChannel.selector);
        game.slash();
        expectRefusal(IArena.CannotAbandon.selector);
        game.abandon();
        expectRefusal(IArena.MovesDoNotMatch.selector);
        game.advance();
        expectRefusal(IArena.StaleView.selector);
        game.close();
    }

    function test_aMatchOnTheChainTakesNoSignedState() public {
        patience = 0;
        begin(2, 1, 0);
        Signed memory last = won(0);
        expectRefusal(IArena.NotInChannel.selector);
        game.settle(last);
        expectRefusal(IArena.NotInChannel.selector);
        game.openDispute(0);
    }

    function testFuzz_everyByteOfEverySignatureCounts(uint256 place, uint8 change) public {
        begin(3, 1, 0);
        Signed memory last = won(0);
        last.signatures[place % 195] ^= bytes1(change % 255 + 1);
        expectRefusal(IArena.BadSignature.selector);
        game.settle(last);
    }

    function test_fewerSignaturesOrAnotherChainsDoNotCount() public {
        begin(3, 1, 0);
        for (uint256 signers; signers < 3; ++signers) {
            Signed memory partly = won(0);
            partly.signatures = slice(partly.signatures, 0, 65 * signers);
            expectRefusal(IArena.BadSignature.selector);
            game.settle(partly);
        }

        Signed memory last = won(0);
        vm.chainId(1);
        expectRefusal(IArena.BadSignature.selector);
        game.settle(last);
    }

    function test_evenAllSeatsCannotChangeWhoIsLiveOrOwes() public {
        begin(3, 1, 0);
        Signed[4] memory bad = [game.signed(1, 3, 1, 0, ""), game.signed(1, 7, 8, 0, ""), won(0), stateAt(1)];
        bad[3] = game.signedRound(slice(bad[3].state, 0, 76));
        for (uint256 i; i < bad.length; ++i) {
            expectRefusal(IArena.BadStep.selector);
            game.dispute(0, bad[i]);
        }
        Signed memory running = game.signed(1, 7, 1, 0, abi.encode([uint32(0x20), 3, 1, 0, 0]));
        expectRefusal(IArena.BadStep.selector);
        game.settle(running);
    }

    function test_aSignedStateBringsNoDeadlineChallengeOrDoubtOntoTheChain() public {
        begin(2, 1, 0);
        bytes memory odd = abi.encodePacked(
            slice(stateAt(3).state, 0, 7), type(uint40).max, true, game.reserves(), keccak256("doubt")
        );
        game.dispute(0, game.signedRound(odd));
        wait(WINDOW + 1);
        game.close();
        vm.assertEq(game.deadline(), vm.getBlockTimestamp() + CLOCK);
        vm.assertFalse(game.isChallenged() || game.isInDoubt());
    }

    function test_onlyASeatOpensADisputeButAnyoneAnswers() public {
        begin(2, 1, 0);
        Signed memory later = stateAt(5);
        expectRefusal(IArena.NotSeated.selector);
        game.dispute(STRANGER, later);
        game.openDispute(1);
        game.dispute(STRANGER, later);
        expectRefusal(IArena.NotLater.selector);
        game.dispute(1, later);
    }

    function test_theWindowIsNeverExtendedAndThenSignaturesAreVoid() public {
        begin(2, 1, 0);
        (Signed memory tooLate, Signed memory last) = (stateAt(8), won(1));
        game.dispute(0, stateAt(3));
        wait(WINDOW);
        game.dispute(1, stateAt(7));
        expectRefusal(IArena.ClockStillRunning.selector);
        game.close();
        wait(1);
        expectRefusal(IArena.ClockRanOut.selector);
        game.dispute(1, tooLate);
        expectRefusal(IArena.ClockRanOut.selector);
        game.settle(last);
        expectRefusal(IArena.ClockRanOut.selector);
        game.resign(1);

        expectRefusal(IArena.StaleView.selector);
        game.send(1, abi.encodeCall(IArena.close, (game.table(), game.round(), tooLate.state)));
        game.close();
        vm.assertEq(game.number(), 7);
        vm.assertEq(game.deadline(), vm.getBlockTimestamp() + CLOCK);
        expectRefusal(IArena.NotInChannel.selector);
        game.settle(last);
    }

    function test_resigningCountsFromTheLatestState() public {
        begin(3, 1, 0);
        game.resign(1);
        game.resign(2);
        expectRefusal(IArena.NotSeated.selector);
        game.resign(2);
        expectRefusal(IArena.LastSeat.selector);
        game.resign(0);
        game.dispute(0, stateAt(4));
        wait(WINDOW + 1 + arena.GRACE_PERIOD());
        expectRefusal(IArena.CannotAbandon.selector);
        game.abandon();
        game.close();
        // That state flags seat 1.
        assertBalances([3 * STAKE + 2 * BOND, 0, BOND]);
    }

    function test_rulesThatCannotDropHoldNoStakeForEver() public {
        begin(3, 1, 0);
        game.resign(2);
        breakRules(ScriptedRules.Mood.Reverting);
        wait(WINDOW + arena.GRACE_PERIOD());
        expectRefusal(IArena.CannotAbandon.selector);
        game.abandon();
        wait(1);
        game.abandon();
        assertBalances([DEPOSIT, DEPOSIT, DEPOSIT]);
    }

    function test_aSignedResignationNeedsTwoSeatsAndThisEpoch() public {
        begin(3, 1, 0);
        Resignation memory given = Resignation({epoch: game.epoch(), round: 0, seat: 1, forfeitsBond: true});
        bytes memory signatures = game.signResignation(given);
        expectRefusal(IArena.NotSeated.selector);
        game.concede(given, signatures);

        game.resign(2);
        wait(WINDOW + 1);
        game.close();
        game.reopen(game.signReturn());
        expectRefusal(IArena.NotSeated.selector);
        game.openDispute(2);
        signatures = game.signResignation(given);
        expectRefusal(IArena.StaleView.selector);
        game.concede(given, signatures);

        given.epoch = game.epoch();
        expectRefusal(IArena.BadSignature.selector);
        game.concede(given, signatures);
        game.concede(given, game.signResignation(given));
        assertBalances([3 * STAKE + 2 * BOND, 0, BOND]);
    }

    function test_returningNeedsAFinishedRoundTimeAndAnEmptyInbox() public {
        begin(2, 1, 0);
        Signed memory ofFirstEpoch = stateAt(8);
        game.dispute(0, stateAt(3));
        wait(WINDOW + 1);
        game.close();
        bytes memory signatures = game.signReturn();
        expectRefusal(IArena.CannotReopen.selector);
        game.reopen(signatures);

        script(3, 0);
        game.move(0, "m");
        signatures = game.signReturn();
        game.move(0, "m");
        expectRefusal(IArena.CannotReopen.selector);
        game.reopen(signatures);
        game.move(1, "m");
        game.advance();
        expectRefusal(IArena.BadSignature.selector);
        game.reopen(signatures);

        signatures = game.signReturn();
        vm.warp(game.deadline() + 1);
        expectRefusal(IArena.ClockRanOut.selector);
        game.reopen(signatures);
        vm.warp(game.deadline());
        game.reopen(signatures);
        vm.assertEq(game.deadline(), 0);
        expectRefusal(IArena.ClockRanOut.selector);
        game.reopen(signatures);
        expectRefusal(IArena.BadSignature.selector);
        game.dispute(0, ofFirstEpoch);
        game.settle(won(1));
        assertBalances([BOND, 2 * STAKE + BOND, 0]);
    }
}
