// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena, Terms} from "../../src/IArena.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {player, STRANGER} from "../support/Players.sol";
import {Refuser, Replayer} from "../support/Receivers.sol";
import {vm} from "../support/Test.sol";

contract CancelsTest is ArenaTest {
    function testFuzz_anySeatCancelsAndExactlyThoseWhoPaidAreRefunded(uint8 payers, uint8 seat) public {
        payers %= 255;
        agree(terms(8));
        for (uint256 payer; payer < 8; ++payer) {
            if ((payers >> payer) & 1 == 1) deposit(payer);
        }
        game.cancel(seat % 8);

        vm.assertTrue(game.ended());
        vm.assertEq(game.winners(), 0);
        for (uint256 payer; payer < 8; ++payer) {
            vm.assertEq(player(payer).balance, ((payers >> payer) & 1) * DEPOSIT);
        }
        vm.assertEq(address(arena).balance, 0);
    }

    function test_aStrangerCancelsOnlyOnceTheDepositsAreOverdue() public {
        agree(terms(2));
        deposit(1);
        vm.warp(game.due());
        expectRefusal(IArena.NotSeated.selector);
        game.cancel(STRANGER);
        wait(1);
        game.cancel(STRANGER);
        assertBalances([0, DEPOSIT, 0]);
    }

    function test_aStrangerCannotSpoilTermsThatNobodyHasPaidFor() public {
        Terms memory agreed = terms(2);
        agree(agreed);
        vm.warp(agreed.expiry);
        expectRefusal(IArena.NotSeated.selector);
        game.cancel(STRANGER);
    }

    function test_aSeatCanCallOffTermsAheadOfAnyDeposit() public {
        agree(terms(2));
        game.cancel(0);
        vm.assertEq(game.events(), bytes.concat(IArena.Offered.selector, IArena.Ended.selector));
        assertNotPending();
    }

    function test_noIdIsUsedAgainAfterACancel() public {
        agree(terms(2));
        deposit(0);
        game.cancel(0);
        assertNotPending();
    }

    function test_aMatchThatHasStartedIsNeverPendingAgain() public {
        begin(2, 1, 0);
        assertNotPending();
        game.resign(0);
        assertNotPending();

        patience = 1;
        begin(2, 1, 0);
        assertNotPending();
        wait(2 days);
        expectRefusal(IArena.NotPending.selector);
        game.cancel(STRANGER);
    }

    function test_aPendingMatchCannotBePlayed() public {
        agree(terms(2));
        deposit(0);
        expectRefusal(IArena.StaleView.selector);
        game.resign(0);
        expectRefusal(IArena.StaleView.selector);
        game.challenge(0);
    }

    function test_aHostileReceiverNeitherBlocksNorRepeatsARefund() public {
        Terms memory agreed = terms(4);
        agree(agreed);
        for (uint256 seat; seat < 3; ++seat) {
            deposit(seat);
        }
        vm.deal(address(arena), 1 ether);
        vm.etch(player(0), type(Refuser).runtimeCode);
        vm.etch(player(1), type(Replayer).runtimeCode);
        Replayer replayer = Replayer(payable(player(1)));
        replayer.arm(abi.encodeCall(IArena.cancel, (agreed)));
        game.cancel(3);

        vm.assertFalse(replayer.worked());
        vm.assertEq(arena.credits(player(0)), DEPOSIT);
        assertBalances([0, DEPOSIT, DEPOSIT]);
    }

    function assertNotPending() private {
        for (uint256 seat; seat < 2; ++seat) {
            expectRefusal(IArena.NotPending.selector);
            deposit(seat);
            expectRefusal(IArena.NotPending.selector);
            game.cancel(seat);
        }
    }
}
