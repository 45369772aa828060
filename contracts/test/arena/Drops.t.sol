// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena} from "../../src/IArena.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {ScriptedRules} from "../support/ScriptedRules.sol";
import {vm} from "../support/Test.sol";

contract DropsTest is ArenaTest {
    function test_silenceCostsTheStakeAndTheBond() public {
        begin(2, 1, 0);
        vm.warp(game.deadline() + RESERVE);
        expectRefusal(IArena.NobodyIsLate.selector);
        game.slash();
        // A lone survivor wins without asking the Rules.
        breakRules(ScriptedRules.Mood.Reverting);
        runOutTheClock();
        game.slash();
        vm.assertEq(game.winners(), 2);
        assertBalances([0, 2 * DEPOSIT, 0]);
    }

    function test_resigningKeepsTheBond() public {
        begin(2, 1, 0);
        game.resign(1);
        assertBalances([2 * STAKE + BOND, BOND, 0]);
    }

    function test_aFlaggedSeatLosesItsBondByResigning() public {
        begin(3, 1, 2);
        game.resign(1);
        assertBalances([BOND / 2, 0, BOND / 2]);
        game.resign(0);
        assertBalances([BOND / 2 + BOND, 0, 3 * STAKE + BOND + BOND / 2]);
    }

    function test_nobodyResignsTwiceOrAfterTheDeadline() public {
        begin(3, 1, 0);
        game.resign(2);
        expectRefusal(IArena.NotSeated.selector);
        game.resign(2);
        runOutTheClock();
        for (uint8 seat; seat < 2; ++seat) {
            expectRefusal(IArena.ClockRanOut.selector);
            game.resign(seat);
        }
    }

    function test_onlyTheLateAreSlashedAndTheOthersPlayOn() public {
        begin(4, 0x0b, 0);
        game.move(0, "a");
        runOutTheClock();
        script(5, 0);
        game.slash();

        vm.assertEq(game.live(), 5);
        vm.assertEq(game.state(), abi.encode(0x0a));
        vm.assertEq(game.deadline(), vm.getBlockTimestamp() + CLOCK);
        assertBalances([BOND, 0, BOND]);
        // The drop discarded the round's moves.
        game.move(0, "again");
    }

    function test_ifNobodyIsLeftTheStakesGoBack() public {
        begin(3, 4, 0);
        runOutTheClock();
        script(3, 0);
        game.slash();
        runOutTheClock();
        game.slash();
        vm.assertEq(game.winners(), 0);
        assertBalances([DEPOSIT + BOND / 2, DEPOSIT + BOND / 2, STAKE]);
    }

    function testFuzz_brokenRulesHoldTheMoneyOnlyForTheGracePeriod(uint8 mood) public {
        begin(3, 1, 0);
        breakRules(ScriptedRules.Mood(1 + mood % 3));
        runOutTheClock();
        game.tolerateRefusals();
        game.slash();
        vm.assertFalse(game.worked());

        vm.warp(game.deadline() + RESERVE + arena.GRACE_PERIOD());
        expectRefusal(IArena.CannotAbandon.selector);
        game.abandon();
        wait(1);
        game.abandon();
        assertBalances([DEPOSIT, DEPOSIT, DEPOSIT]);
        expectRefusal(IArena.StaleView.selector);
        game.abandon();
    }

    function test_aLoserCannotWaitOutASlowWinner() public {
        begin(2, 1, 0);
        vm.warp(game.deadline() + 10 * arena.GRACE_PERIOD());
        expectRefusal(IArena.CannotAbandon.selector);
        game.abandon();
        game.slash();
        assertBalances([0, 2 * DEPOSIT, 0]);
    }
}
