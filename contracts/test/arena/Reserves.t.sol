// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena, Terms} from "../../src/IArena.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {ScriptedRules} from "../support/ScriptedRules.sol";
import {Signed} from "../support/Signing.sol";
import {vm} from "../support/Test.sol";

contract ReservesTest is ArenaTest {
    function testFuzz_aMoveCostsItsSeatExactlyTheTimeBeyondTheClock(uint8 seat, uint16 taken) public {
        (seat, taken) = (seat % 8, taken % 1501);
        begin(8, uint8(2 ** seat), 0);
        wait(taken);
        game.move(seat, "a");
        for (uint256 each; each < 8; ++each) {
            vm.assertEq(game.reserve(each), each == seat && taken > CLOCK ? WINDOW - taken : RESERVE);
        }
    }

    function test_aReserveIsSpentOnceAndQuickMovesEarnNothingBack() public {
        begin(3, 1, 0);
        wait(CLOCK + RESERVE);
        game.move(0, "a");
        game.move(0, "quick");
        wait(CLOCK);
        game.move(0, "a");
        assertReserves([0, RESERVE, RESERVE]);

        wait(CLOCK + 1);
        expectRefusal(IArena.ClockRanOut.selector);
        game.move(0, "a");
        script(2, 0);
        game.slash();
        vm.assertEq(game.live(), 6);
    }

    function test_severalMoversPayForTheirOwnTimeOnceTheRoundAdvances() public {
        begin(3, 7, 0);
        bytes32 digest = arena.digests(game.ID());
        game.move(1, "a");
        wait(CLOCK + 10);
        game.move(2, "a");
        wait(20);
        game.move(0, "a");
        vm.assertEq(arena.digests(game.ID()), digest, "a charge voids no move in flight");

        wait(1 days);
        game.advance();
        assertReserves([RESERVE - 30, RESERVE, RESERVE - 10]);
        for (uint256 seat; seat < 3; ++seat) {
            game.move(seat, "quick");
        }
        game.advance();
        assertReserves([RESERVE - 30, RESERVE, RESERVE - 10]);
    }

    function test_eachOfSeveralMoversHasItsOwnDeadline() public {
        beginAfterASlowMove(4, 800, 7);
        wait(CLOCK + 40);
        game.move(1, "a");
        wait(60);
        expectRefusal(IArena.NobodyIsLate.selector);
        game.slash();
        wait(1);
        expectRefusal(IArena.ClockRanOut.selector);
        game.move(0, "a");

        script(2, 0);
        game.slash();
        vm.assertEq(game.live(), 0x0e);
        assertReserves([0, RESERVE - 40, RESERVE - 101]);
        vm.assertEq(game.reserve(3), RESERVE);
        game.move(1, "quick");
        assertReserves([0, RESERVE - 40, RESERVE - 101]);
    }

    function test_aLateSeatDoesNotStopTheOthersMoving() public {
        beginAfterASlowMove(2, RESERVE, 3);
        wait(CLOCK + RESERVE);
        game.move(1, "a");
        wait(1 days);
        game.slash();
        assertBalances([0, 2 * DEPOSIT, 0]);
    }

    function test_nobodyResignsOnceAnySeatIsLate() public {
        beginAfterASlowMove(3, RESERVE, 3);
        wait(CLOCK + 1);
        for (uint256 seat; seat < 3; ++seat) {
            expectRefusal(IArena.ClockRanOut.selector);
            game.resign(seat);
        }
    }

    function test_aSeatThatHasMovedIsNeverLate() public {
        beginAfterASlowMove(3, RESERVE, 3);
        game.move(0, "a");
        wait(CLOCK + 5);
        expectRefusal(IArena.NobodyIsLate.selector);
        game.slash();
        game.resign(2);
        assertReserves([0, RESERVE - 5, RESERVE]);
    }

    function test_anAccompliceWhoResignsRefillsNoReserve() public {
        begin(3, 1, 0);
        wait(CLOCK + RESERVE);
        game.resign(2);
        assertReserves([0, RESERVE, RESERVE]);
    }

    function test_reservesLastThroughAReturnADisputeAndADrop() public {
        beginAfterASlowMove(3, 300, 1);
        game.reopen(game.signReturn());
        assertReserves([RESERVE - 300, RESERVE, RESERVE]);

        wait(1 days);
        game.dispute(0, stateAt(5));
        vm.assertEq(game.windowEnd(), vm.getBlockTimestamp() + WINDOW);
        wait(WINDOW + 1);
        game.close();
        assertReserves([RESERVE - 300, RESERVE, RESERVE]);

        game.move(0, "a");
        game.reopen(game.signReturn());
        game.resign(2);
        wait(WINDOW + 1);
        game.close();
        vm.assertEq(game.live(), 3);
        assertReserves([RESERVE - 300, RESERVE, RESERVE]);
    }

    function test_aSlowSeatCannotEscapeItsChargeIntoTheChannel() public {
        beginAfterASlowMove(2, 0, 1);
        wait(CLOCK + 1);
        expectRefusal(IArena.ClockRanOut.selector);
        game.reopen(game.signReturn());
    }

    function testFuzz_evenAllSeatsCannotSignOtherReserves(uint8 bit) public {
        patience = 1;
        begin(2, 1, 0);
        Signed[2] memory shown = [stateAt(1), won(0)];
        for (uint256 i; i < shown.length; ++i) {
            shown[i].state[13 + bit / 8] ^= bytes1(0x80) >> bit % 8;
            shown[i] = game.signedRound(shown[i].state);
        }
        expectRefusal(IArena.BadStep.selector);
        game.dispute(0, shown[0]);
        expectRefusal(IArena.BadStep.selector);
        game.settle(shown[1]);
    }

    function test_theLongestReservesDoNotSpillIntoEachOther() public {
        uint32 most = type(uint32).max;
        Terms memory longest = terms(3);
        (longest.clock, longest.reserve) = (most, most);
        script(6, 0);
        start(longest);
        wait(2 * uint256(most));
        game.move(1, "a");
        game.move(2, "a");
        game.advance();
        assertReserves([most, 0, 0]);

        game.reopen(game.signReturn());
        game.openDispute(0);
        vm.assertEq(game.windowEnd(), vm.getBlockTimestamp() + 2 * uint256(most));
    }

    function test_theGracePeriodStartsOnlyWhenAWholeReserveWouldBeGone() public {
        beginAfterASlowMove(3, RESERVE, 1);
        breakRules(ScriptedRules.Mood.Reverting);
        wait(CLOCK + RESERVE + arena.GRACE_PERIOD());
        expectRefusal(IArena.CannotAbandon.selector);
        game.abandon();
        wait(1);
        game.abandon();
        assertBalances([DEPOSIT, DEPOSIT, DEPOSIT]);
    }

    /// @dev Seat 0 spends so much of its reserve, and then `owing` owe a move.
    function beginAfterASlowMove(uint8 seats, uint32 spent, uint8 owing) private {
        begin(seats, 1, 0);
        script(owing, 0);
        wait(CLOCK + spent);
        game.move(0, "slow");
    }

    function assertReserves(uint32[3] memory expected) private view {
        for (uint256 seat; seat < 3; ++seat) {
            vm.assertEq(game.reserve(seat), expected[seat]);
        }
    }
}
