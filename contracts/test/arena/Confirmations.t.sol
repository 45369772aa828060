// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena} from "../../src/IArena.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {STRANGER} from "../support/Players.sol";
import {ScriptedRules} from "../support/ScriptedRules.sol";
import {Signed} from "../support/Signing.sol";
import {vm} from "../support/Test.sol";

contract ConfirmationsTest is ArenaTest {
    function setUp() public {
        patience = 1;
    }

    function testFuzz_aDisputeClosesWithTheLastLiveSeatsConfirmation(uint8 seats, uint8 first) public {
        seats = 2 + seats % 7;
        begin(seats, 1, 0);
        game.dispute(0, stateAt(4));
        for (uint256 i; i < seats; ++i) {
            vm.assertEq(game.deadline(), 0);
            wait(1);
            game.confirm((first + i) % seats);
        }
        vm.assertEq(
            game.events(),
            bytes.concat(IArena.Confirmed.selector, IArena.Closed.selector, IArena.RoundOpened.selector)
        );
        vm.assertEq(game.number(), 4);
        vm.assertEq(game.deadline(), vm.getBlockTimestamp() + CLOCK);
    }

    function test_onlyAnOpenDisputeCanBeConfirmed() public {
        begin(2, 1, 0);
        expectRefusal(IArena.StaleView.selector);
        game.confirm(0);
        game.openDispute(0);
        game.confirm(0);

        wait(WINDOW + 1);
        expectRefusal(IArena.ClockRanOut.selector);
        game.confirm(1);
        game.close();
        expectRefusal(IArena.NotInChannel.selector);
        game.confirm(1);
    }

    function test_nobodyConfirmsForAnotherSeat() public {
        begin(2, 1, 0);
        game.openDispute(0);
        game.confirm(0);
        expectRefusal(IArena.AlreadyConfirmed.selector);
        game.confirm(0);
        expectRefusal(IArena.NotSeated.selector);
        game.confirm(STRANGER);
        expectRefusal(IArena.ClockStillRunning.selector);
        game.close();
    }

    function test_aLaterStateVoidsConfirmationsBothMinedAndInFlight() public {
        begin(3, 1, 0);
        game.dispute(0, stateAt(3));
        bytes memory ofTheOldState = confirmation();
        game.confirm(0);
        game.confirm(1);
        game.dispute(STRANGER, stateAt(4));
        expectRefusal(IArena.StaleView.selector);
        game.send(2, ofTheOldState);

        game.confirm(2);
        game.confirm(0);
        vm.assertEq(game.deadline(), 0);
        game.confirm(1);
        vm.assertEq(game.number(), 4);
    }

    function test_showingTheSameStateAgainVoidsNoConfirmation() public {
        begin(2, 1, 0);
        game.dispute(0, stateAt(3));
        game.confirm(0);
        expectRefusal(IArena.NotLater.selector);
        game.dispute(1, stateAt(3));
        game.confirm(1);
        vm.assertEq(game.number(), 3);
    }

    function test_aConfirmationCountsInNoLaterEpoch() public {
        begin(2, 1, 0);
        game.dispute(0, stateAt(3));
        bytes memory ofTheFirstEpoch = confirmation();
        game.confirm(0);
        wait(WINDOW + 1);
        game.close();
        game.move(0, "a");
        game.reopen(game.signReturn());

        game.openDispute(1);
        expectRefusal(IArena.StaleView.selector);
        game.send(0, ofTheFirstEpoch);
        game.confirm(1);
        vm.assertEq(game.deadline(), 0);
    }

    function test_aDroppedSeatNeitherConfirmsNorIsAwaited() public {
        begin(3, 1, 0);
        game.resign(2);
        for (uint256 seat; seat < 3; ++seat) {
            game.confirm(seat);
        }
        vm.assertEq(game.live(), 3);
        game.reopen(game.signReturn());

        game.openDispute(0);
        expectRefusal(IArena.NotSeated.selector);
        game.confirm(2);
        game.confirm(0);
        game.confirm(1);
        vm.assertEq(game.deadline(), vm.getBlockTimestamp() + CLOCK);
    }

    function test_aSeatThatResignsIsStillAwaitedAndPaysByTheConfirmedState() public {
        begin(2, 1, 0);
        game.dispute(0, stateAt(3));
        game.confirm(0);
        game.resign(1);
        vm.assertFalse(game.ended());
        game.confirm(1);
        // That state flags seat 1.
        assertBalances([2 * DEPOSIT, 0, 0]);
    }

    function test_aSeatCannotResignOnAnOldStateByConfirmingIt() public {
        begin(2, 1, 0);
        game.resign(1);
        game.confirm(1);
        game.dispute(0, stateAt(3));
        game.confirm(0);
        wait(WINDOW + 1);
        game.close();
        assertBalances([2 * DEPOSIT, 0, 0]);
    }

    function test_aFinalStateBeatsADisputeThatItsLoserHasConfirmed() public {
        begin(2, 1, 0);
        game.dispute(0, stateAt(3));
        game.confirm(0);
        game.settle(won(1));
        expectRefusal(IArena.StaleView.selector);
        game.confirm(1);
        assertBalances([BOND, 2 * STAKE + BOND, 0]);
    }

    function test_signaturesAreVoidOnceAllHaveConfirmed() public {
        begin(2, 1, 0);
        (Signed memory later, Signed memory last) = (stateAt(3), won(1));
        game.openDispute(0);
        game.confirm(0);
        game.confirm(1);
        expectRefusal(IArena.NotInChannel.selector);
        game.dispute(1, later);
        expectRefusal(IArena.NotInChannel.selector);
        game.settle(last);
        expectRefusal(IArena.CannotReopen.selector);
        game.reopen(game.signReturn());
    }

    function test_confirmationsTrapNoMoneyUnderRulesThatCannotDrop() public {
        begin(3, 1, 0);
        game.resign(2);
        breakRules(ScriptedRules.Mood.Reverting);
        game.confirm(0);
        game.confirm(1);
        expectRefusal(ScriptedRules.Refused.selector);
        game.confirm(2);
        wait(WINDOW + arena.GRACE_PERIOD() + 1);
        game.abandon();
        assertBalances([DEPOSIT, DEPOSIT, DEPOSIT]);
    }

    function confirmation() private view returns (bytes memory) {
        return abi.encodeCall(IArena.confirm, (game.table(), game.round(), game.latest()));
    }
}
