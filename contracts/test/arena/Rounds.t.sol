// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena, Recorded} from "../../src/IArena.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {ScriptedRules} from "../support/ScriptedRules.sol";
import {vm} from "../support/Test.sol";
import {Round, Tracked, Tracker} from "../support/Tracker.sol";

contract RoundsTest is ArenaTest {
    using Tracker for Tracked;

    function test_aLoneMoveOpensTheNextRoundAndRestartsTheClock() public {
        begin(2, 1, 0);
        script(2, 0);
        vm.warp(game.round.deadline);
        move(0, "a");
        vm.assertEq(game.round.number, 1);
        vm.assertEq(game.round.owing, 2);
        vm.assertEq(game.round.deadline, vm.getBlockTimestamp() + CLOCK);
    }

    function test_onlyAValidTimelyMoveOfAnOwingSeatCounts() public {
        begin(2, 1, 0);
        expectRefusal(IArena.NotYourMove.selector);
        move(1, "a");
        expectRefusal(IArena.NotSeated.selector);
        move(5, "a");
        expectRefusal(ScriptedRules.Refused.selector);
        move(0, "cheat");
        runOutTheClock();
        expectRefusal(IArena.ClockRanOut.selector);
        move(0, "a");
    }

    function testFuzz_aForgedTableOrRoundIsRefused(uint16 position, bool inTable) public {
        begin(3, 1, 0);
        (bytes memory table, bytes memory round) = (game.table(), game.packedRound());
        bytes memory forged = inTable ? table : round;
        forged[position / 8 % forged.length] ^= bytes1(0x80) >> position % 8;

        vm.expectRevert(IArena.StaleView.selector);
        vm.prank(player(0));
        arena.resign(table, round);
    }

    function test_bytesCannotBeShiftedFromTheRoundToTheTable() public {
        begin(2, 1, 0);
        vm.expectRevert(IArena.StaleView.selector);
        vm.prank(player(0));
        arena.resign(bytes.concat(game.table(), game.packedRound()), "");
    }

    function test_anOldRoundCannotBePlayedAgain() public {
        begin(2, 1, 0);
        move(0, "a");
        Round memory old = game.round;
        move(0, "a");
        vm.assertEq(game.round.state, old.state);
        game.round = old;
        expectRefusal(IArena.StaleView.selector);
        move(0, "a");
    }

    function test_severalMoversPlayInAnyOrderAgainstOneFrozenRound() public {
        begin(8, 0x85, 0);
        move(7, "last");
        move(0, "first");
        expectRefusal(IArena.NotYourMove.selector);
        move(7, "second thoughts");
        expectRefusal(IArena.MovesDoNotMatch.selector);
        advance();
        move(2, "middle");
        vm.assertEq(game.round.number, 0);

        advance();
        bytes[] memory bySeat = new bytes[](3);
        (bySeat[0], bySeat[1], bySeat[2]) = ("first", "middle", "last");
        vm.assertEq(game.round.state, abi.encode(bySeat));
        move(7, "the inbox is empty again");
    }

    function test_advancingTakesExactlyTheRecordedMoves() public {
        begin(3, 3, 0);
        expectRefusal(IArena.MovesDoNotMatch.selector);
        advance();
        move(0, "a");
        move(1, "b");

        game.moves[1].data = "c";
        expectRefusal(IArena.MovesDoNotMatch.selector);
        advance();
        game.moves[0] = Recorded({seat: 1, data: "a"});
        game.moves[1] = Recorded({seat: 0, data: "b"});
        expectRefusal(IArena.MovesDoNotMatch.selector);
        advance();
        delete game.moves;
        expectRefusal(IArena.MovesDoNotMatch.selector);
        advance();
    }

    function test_aCompleteRoundAdvancesAfterTheDeadlineAndSlashesNobody() public {
        begin(2, 3, 0);
        move(0, "a");
        move(1, "b");
        runOutTheClock();
        expectRefusal(IArena.NobodyIsLate.selector);
        slash();
        advance();
        vm.assertEq(game.round.number, 1);
    }

    function test_rulesCannotNameASeatThatIsOut() public {
        begin(3, 1, 0);
        resign(2);
        for (uint8 owing = 4; owing <= 8; owing += 4) {
            script(owing, 0);
            expectRefusal(IArena.BadStep.selector);
            move(0, "a");
        }
    }
}
