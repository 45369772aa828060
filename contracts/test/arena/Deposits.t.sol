// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena, Terms} from "../../src/IArena.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {player, STRANGER} from "../support/Players.sol";
import {ScriptedRules} from "../support/ScriptedRules.sol";
import {vm} from "../support/Test.sol";

contract DepositsTest is ArenaTest {
    function testFuzz_depositsComeInAnyOrderAndTheLastStartsTheMatch(uint8 seats, uint256 order) public {
        seats = 2 + seats % 7;
        script(1, 0);
        agree(terms(seats));
        uint8[8] memory unpaid = [0, 1, 2, 3, 4, 5, 6, 7];
        for (uint256 left = seats; left > 0; --left) {
            vm.assertFalse(game.started());
            wait(60);
            deposit(unpaid[order % left]);
            unpaid[order % left] = unpaid[left - 1];
            order /= left;
        }

        vm.assertEq(game.live(), (uint256(2) ** seats) - 1);
        vm.assertEq(game.deadline(), vm.getBlockTimestamp() + CLOCK);
        vm.assertEq(address(arena).balance, uint256(seats) * DEPOSIT);
        for (uint256 seat; seat < 8; ++seat) {
            vm.assertEq(game.reserve(seat), seat < seats ? RESERVE : 0);
        }
    }

    function test_onlyTheFirstDepositAnnouncesTheTerms() public {
        script(1, 0);
        agree(terms(3));
        vm.assertEq(arena.digests(game.ID()), bytes32(0), "the terms are unknown");
        deposit(2);
        vm.assertEq(game.events(), bytes.concat(IArena.Offered.selector, IArena.Deposited.selector));
        deposit(0);
        vm.assertEq(game.events(), bytes.concat(IArena.Deposited.selector));
        deposit(1);
        vm.assertEq(game.events(), bytes.concat(IArena.Deposited.selector, IArena.RoundOpened.selector));
    }

    function test_theContextBindsChainArenaAndMatch() public {
        vm.chainId(77);
        begin(2, 1, 0);
        vm.assertEq(game.state(), abi.encode(keccak256(abi.encode(77, arena, game.ID()))));
    }

    function test_badTermsAreRefused() public {
        Terms[4] memory bad = [terms(0), terms(1), terms(9), terms(2)];
        bad[3].clock = 0;
        for (uint256 i; i < bad.length; ++i) {
            agree(bad[i]);
            expectRefusal(IArena.BadTerms.selector);
            deposit(0);
            expectRefusal(IArena.BadTerms.selector);
            game.cancel(0);
        }
    }

    function test_theDepositMustBeExact() public {
        agree(terms(2));
        vm.deal(player(0), 2 * DEPOSIT);
        uint96[4] memory wrong = [0, STAKE, DEPOSIT - 1, DEPOSIT + 1];
        for (uint256 i; i < wrong.length; ++i) {
            expectRefusal(IArena.WrongDeposit.selector);
            game.deposit(0, wrong[i]);
        }
    }

    function test_onlyANamedPlayerPaysAndOnlyOnce() public {
        agree(terms(3));
        expectRefusal(IArena.NotSeated.selector);
        deposit(STRANGER);
        deposit(1);
        expectRefusal(IArena.AlreadyPaid.selector);
        deposit(1);
    }

    function test_aDepositUnderOtherTermsStartsNothing() public {
        script(1, 0);
        Terms[4] memory changed = [terms(2), terms(2), terms(2), terms(2)];
        changed[0].sitters[1].signer = changed[0].sitters[0].signer;
        changed[1].sitters[0].keys = changed[1].sitters[1].keys;
        changed[2].reserve = 0;
        changed[3].relays = "wss://relay.example";
        agree(terms(2));
        deposit(1);
        for (uint256 i; i < changed.length; ++i) {
            agree(changed[i]);
            deposit(0);
            vm.assertEq(game.paid(), 1);
            vm.assertFalse(game.started());
        }
    }

    function test_aPlayerWhoIsNamedTwiceStartsNoMatchAndIsRefundedOnce() public {
        script(1, 0);
        Terms memory twice = terms(3);
        twice.sitters[2].player = player(0);
        agree(twice);
        deposit(0);
        deposit(1);
        vm.deal(player(0), DEPOSIT);
        expectRefusal(IArena.AlreadyPaid.selector);
        game.deposit(2, DEPOSIT);
        game.cancel(1);
        assertBalances([2 * DEPOSIT, DEPOSIT, 0]);
    }

    function test_allDepositsAreDueWithinTenMinutesOfTheFirst() public {
        script(1, 0);
        agree(terms(3));
        wait(1 hours);
        deposit(1);
        wait(10 minutes);
        deposit(2);
        vm.assertEq(game.due(), vm.getBlockTimestamp());
        wait(1);
        expectRefusal(IArena.Overdue.selector);
        deposit(0);
    }

    function test_noDepositComesAfterTheExpiry() public {
        Terms memory agreed = terms(3);
        agree(agreed);
        vm.warp(agreed.expiry + 1);
        expectRefusal(IArena.Overdue.selector);
        deposit(0);

        vm.warp(agreed.expiry);
        deposit(0);
        wait(1);
        expectRefusal(IArena.Overdue.selector);
        deposit(1);
    }

    function test_aMatchStartsOnlyIfSomeOfItsSeatsOweAMove() public {
        agree(terms(2));
        deposit(0);
        for (uint8 owing; owing <= 4; owing += 4) {
            script(owing, 0);
            expectRefusal(IArena.BadStep.selector);
            deposit(1);
        }
    }

    function test_rulesThatCannotStartTrapNoMoney() public {
        breakRules(ScriptedRules.Mood.Reverting);
        agree(terms(2));
        deposit(0);
        expectRefusal(ScriptedRules.Refused.selector);
        deposit(1);
        game.cancel(0);
        assertBalances([DEPOSIT, DEPOSIT, 0]);
    }
}
