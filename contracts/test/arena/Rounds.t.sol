// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena, Recorded} from "../../src/IArena.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {keysOf} from "../support/Players.sol";
import {ScriptedRules} from "../support/ScriptedRules.sol";
import {slice, vm} from "../support/Test.sol";

contract RoundsTest is ArenaTest {
    function test_aLoneMoveOpensTheNextRoundAndRestartsTheClock() public {
        begin(2, 1, 0);
        script(2, 0);
        vm.warp(game.deadline());
        game.move(0, "a");
        vm.assertEq(game.number(), 1);
        vm.assertEq(game.owing(), 2);
        vm.assertEq(game.deadline(), vm.getBlockTimestamp() + CLOCK);
    }

    function test_onlyAValidTimelyMoveOfAnOwingSeatCounts() public {
        begin(2, 1, 0);
        expectRefusal(IArena.NotYourMove.selector);
        game.move(1, "a");
        expectRefusal(IArena.NotSeated.selector);
        game.move(5, "a");
        expectRefusal(ScriptedRules.Refused.selector);
        game.move(0, "cheat");
        runOutTheClock();
        expectRefusal(IArena.ClockRanOut.selector);
        game.move(0, "a");
    }

    function testFuzz_aForgedTableOrRoundIsRefused(uint16 position, bool inTable) public {
        begin(3, 1, 0);
        (bytes memory table, bytes memory round) = (game.table(), game.round());
        bytes memory forged = inTable ? table : round;
        forged[position / 8 % forged.length] ^= bytes1(0x80) >> position % 8;

        expectRefusal(IArena.StaleView.selector);
        game.send(0, abi.encodeCall(IArena.resign, (table, round)));
    }

    function test_bytesCannotBeShiftedFromTheRoundToTheTable() public {
        begin(2, 1, 0);
        bytes memory round = game.round();
        bytes memory table = bytes.concat(game.table(), round[0]);
        expectRefusal(IArena.StaleView.selector);
        game.send(0, abi.encodeCall(IArena.resign, (table, slice(round, 1, round.length))));
    }

    function test_anOldRoundCannotBePlayedAgain() public {
        begin(2, 1, 0);
        game.move(0, "a");
        (bytes memory old, bytes memory oldState) = (game.round(), game.state());
        game.move(0, "a");
        vm.assertEq(game.state(), oldState);
        expectRefusal(IArena.StaleView.selector);
        game.send(0, abi.encodeCall(IArena.move, (game.table(), old, "a", "", keysOf(0))));
    }

    function test_severalMoversPlayInAnyOrderAgainstOneFrozenRound() public {
        begin(8, 0x85, 0);
        game.move(7, "last");
        game.move(0, "first");
        expectRefusal(IArena.NotYourMove.selector);
        game.move(7, "second thoughts");
        expectRefusal(IArena.MovesDoNotMatch.selector);
        game.advance();
        game.move(2, "middle");
        vm.assertEq(game.number(), 0);

        game.advance();
        bytes[] memory bySeat = new bytes[](3);
        (bySeat[0], bySeat[1], bySeat[2]) = ("first", "middle", "last");
        vm.assertEq(game.state(), abi.encode(bySeat));
        game.move(7, "the inbox is empty again");
    }

    function test_advancingTakesExactlyTheRecordedMoves() public {
        begin(3, 3, 0);
        expectRefusal(IArena.MovesDoNotMatch.selector);
        game.advance();
        game.move(0, "a");
        game.move(1, "b");

        Recorded[][3] memory forged = [game.moves(), game.moves(), new Recorded[](0)];
        forged[0][1].data = "c";
        (forged[1][0].seat, forged[1][1].seat) = (1, 0);
        for (uint256 i; i < forged.length; ++i) {
            expectRefusal(IArena.MovesDoNotMatch.selector);
            game.send(0, abi.encodeCall(IArena.advance, (game.table(), game.round(), forged[i])));
        }
    }

    function test_aCompleteRoundAdvancesAfterTheDeadlineAndSlashesNobody() public {
        begin(2, 3, 0);
        game.move(0, "a");
        game.move(1, "b");
        runOutTheClock();
        expectRefusal(IArena.NobodyIsLate.selector);
        game.slash();
        game.advance();
        vm.assertEq(game.number(), 1);
    }

    function test_rulesCannotNameASeatThatIsOut() public {
        begin(3, 1, 0);
        game.resign(2);
        for (uint8 owing = 4; owing <= 8; owing += 4) {
            script(owing, 0);
            expectRefusal(IArena.BadStep.selector);
            game.move(0, "a");
        }
    }
}
