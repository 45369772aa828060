// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena, Terms} from "../../src/IArena.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {ScriptedRules} from "../support/ScriptedRules.sol";
import {vm} from "../support/Test.sol";
import {Tracked, Tracker} from "../support/Tracker.sol";

contract OffersTest is ArenaTest {
    using Tracker for Tracked;

    function testFuzz_theLastSeatStartsTheMatch(uint8 seats) public {
        seats = 2 + seats % 7;
        begin(seats, 1, 0);
        vm.assertEq(game.round.live, (uint256(2) ** seats) - 1);
        vm.assertEq(game.round.deadline, block.timestamp + CLOCK);
        vm.assertEq(address(arena).balance, uint256(seats) * DEPOSIT);

        expectRefusal(IArena.StaleView.selector);
        join(seats);
        expectRefusal(IArena.StaleView.selector);
        unseat(0);
    }

    function test_theContextBindsChainArenaAndMatch() public {
        vm.chainId(77);
        begin(2, 1, 0);
        vm.assertEq(game.round.state, abi.encode(keccak256(abi.encode(77, arena, game.id()))));
    }

    function test_badTermsAreRefused() public {
        Terms[5] memory bad = [terms(1), terms(9), terms(2), terms(2), terms(3)];
        bad[2].clock = 0;
        bad[3].host = player(1);
        bad[4].guests = new address[](1);
        for (uint256 i; i < bad.length; ++i) {
            expectRefusal(IArena.BadTerms.selector);
            offer(bad[i]);
        }
    }

    function test_theDepositMustBeExact() public {
        Terms memory cheap = terms(2);
        cheap.stake -= 1;
        expectRefusal(IArena.WrongDeposit.selector);
        offer(cheap);

        offer(terms(2));
        expectRefusal(IArena.WrongDeposit.selector);
        arena.join{value: DEPOSIT - 1}(game.terms, game.sitters, address(0));
    }

    function test_joiningNamesTheTermsAndThePlayers() public {
        offer(terms(3));
        game.terms.clock = 1;
        expectRefusal(IArena.StaleView.selector);
        join(1);

        game.terms.clock = CLOCK;
        game.sitters[0].player = player(2);
        expectRefusal(IArena.StaleView.selector);
        join(1);
    }

    function test_nobodySitsTwice() public {
        offer(terms(3));
        expectRefusal(IArena.AlreadySeated.selector);
        join(0);
    }

    function test_aReservedMatchTakesOnlyItsGuests() public {
        script(1, 0);
        Terms memory reserved = terms(2);
        reserved.guests = new address[](1);
        reserved.guests[0] = player(2);
        offer(reserved);
        expectRefusal(IArena.NotInvited.selector);
        join(1);
        join(2);
        vm.assertTrue(game.started);
    }

    function test_anExpiredOfferCanOnlyBeLeft() public {
        offer(terms(3));
        vm.warp(game.terms.expiry);
        join(1);
        vm.warp(game.terms.expiry + 1);
        expectRefusal(IArena.OfferExpired.selector);
        join(2);
        unseat(0);
        unseat(1);
        assertBalances([DEPOSIT, DEPOSIT, DEPOSIT]);
    }

    function test_leavingFreesTheSeatOnce() public {
        offer(terms(4));
        join(1);
        join(2);
        unseat(1);
        vm.assertEq(game.sitters.length, 2);
        vm.assertEq(
            abi.encode(game.sitters[0].player, game.sitters[1].player), abi.encode(player(0), player(2))
        );
        expectRefusal(IArena.NotSeated.selector);
        unseat(1);
        assertBalances([0, DEPOSIT, 0]);
    }

    function test_anIdIsNeverUsedAgain() public {
        offer(terms(2));
        expectRefusal(IArena.AlreadyOffered.selector);
        offer(terms(2));
        unseat(0);
        vm.assertTrue(game.ended);
        expectRefusal(IArena.AlreadyOffered.selector);
        offer(terms(2));
        expectRefusal(IArena.StaleView.selector);
        join(1);
    }

    function test_aMatchStartsOnlyIfSomeOfItsSeatsOweAMove() public {
        offer(terms(2));
        for (uint8 owing; owing <= 4; owing += 4) {
            script(owing, 0);
            expectRefusal(IArena.BadStep.selector);
            join(1);
        }
    }

    function test_rulesThatCannotStartTrapNoMoney() public {
        breakRules(ScriptedRules.Mood.Reverting);
        offer(terms(2));
        expectRefusal(ScriptedRules.Refused.selector);
        join(1);
        unseat(0);
        assertBalances([DEPOSIT, DEPOSIT, 0]);
    }
}
