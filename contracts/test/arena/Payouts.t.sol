// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena} from "../../src/IArena.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {player} from "../support/Players.sol";
import {GasBurner, Reenterer, Refuser, Replayer, ReturnBomber} from "../support/Receivers.sol";
import {vm} from "../support/Test.sol";

contract PayoutsTest is ArenaTest {
    function testFuzz_thePotIsSplitByTheSharesToTheLastWei(uint32[3] memory shares) public {
        shares[1] |= 1;
        begin(3, 1, 0);
        scriptEnd(shares, 3);
        game.move(0, "a");

        uint256 total = uint256(shares[0]) + shares[1] + shares[2];
        for (uint256 seat; seat < 3; ++seat) {
            uint256 fair = uint256(3 * STAKE) * shares[seat] / total;
            uint256 won = player(seat).balance - BOND;
            vm.assertTrue(fair <= won && won <= fair + (shares[seat] == 0 ? 0 : 2));
        }
        vm.assertEq(address(arena).balance, 0);
        expectRefusal(IArena.StaleView.selector);
        game.move(0, "a");
    }

    function test_sharesMustFitTheLiveSeats() public {
        begin(3, 1, 0);
        game.resign(2);
        uint32[3][4] memory shares =
            [[uint32(0), 0, 0], [uint32(1), 0, 1], [uint32(1), 1, 0], [uint32(1), 1, 0]];
        uint8[4] memory lengths = [3, 3, 2, 4];
        for (uint256 i; i < shares.length; ++i) {
            scriptEnd(shares[i], lengths[i]);
            expectRefusal(IArena.BadStep.selector);
            game.move(0, "a");
        }
    }

    function testFuzz_aHostileReceiverBlocksNobodyAndKeepsItsCredit(uint8 kind) public {
        bytes[3] memory hostile =
            [type(Refuser).runtimeCode, type(GasBurner).runtimeCode, type(ReturnBomber).runtimeCode];
        begin(3, 4, 0);
        vm.etch(player(0), hostile[kind % 3]);
        scriptEnd([uint32(1), 1, 1], 3);
        game.limitGas(300_000);
        game.move(2, "a");
        assertBalances([0, DEPOSIT, DEPOSIT]);

        address[2] memory useless = [player(0), address(0)];
        for (uint256 i; i < useless.length; ++i) {
            vm.expectRevert(IArena.TransferFailed.selector);
            vm.prank(player(0));
            arena.withdraw{gas: 300_000}(useless[i]);
        }
        for (uint256 i; i < 2; ++i) {
            vm.prank(player(0));
            arena.withdraw(player(7));
            vm.assertEq(player(7).balance, DEPOSIT);
        }
    }

    function test_aCreditCannotBeWithdrawnTwiceByReentering() public {
        begin(2, 1, 0);
        vm.etch(player(0), type(Refuser).runtimeCode);
        game.resign(0);
        vm.deal(address(arena), 1 ether);
        vm.etch(player(0), type(Reenterer).runtimeCode);
        vm.prank(player(0));
        arena.withdraw(player(0));
        vm.assertEq(player(0).balance, BOND);
    }

    function test_aPaymentCannotBeRepeatedByReentering() public {
        begin(3, 1, 0);
        vm.etch(player(1), type(Replayer).runtimeCode);
        Replayer replayer = Replayer(payable(player(1)));
        replayer.arm(abi.encodeCall(IArena.resign, (game.table(), game.round())));
        game.resign(1);
        vm.assertFalse(replayer.worked());
        assertBalances([0, BOND, 0]);
    }
}
