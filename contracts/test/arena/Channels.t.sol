// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena, Resignation} from "../../src/IArena.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {ScriptedRules} from "../support/ScriptedRules.sol";
import {Signing} from "../support/Signing.sol";
import {vm} from "../support/Test.sol";
import {Tracked, Tracker} from "../support/Tracker.sol";

contract ChannelsTest is ArenaTest {
    using Signing for Tracked;
    using Tracker for Tracked;

    struct Signed {
        bytes state;
        bytes signatures;
    }

    Signed private none;

    function setUp() public {
        patience = 1;
    }

    function signed(uint32 number, uint8 live, uint8 owing, uint8 flagged, bytes memory state)
        internal
        view
        returns (Signed memory made)
    {
        made.state = abi.encodePacked(number, live, owing, flagged, uint40(0), state);
        made.signatures = game.signState(address(arena), made.state);
    }

    function stateAt(uint32 number) internal view returns (Signed memory) {
        return signed(number, game.round.live, 1, 2, "state");
    }

    function won(uint256 seat) internal view returns (Signed memory) {
        uint32[] memory shares = new uint32[](game.sitters.length);
        shares[seat] = 1;
        return signed(9, game.round.live, 0, 0, abi.encode(shares));
    }

    function settle(Signed memory last) internal by(99) {
        arena.settle(game.table(), game.packedRound(), last.state, last.signatures);
    }

    function dispute(uint256 seat, Signed memory latest) internal by(seat) {
        arena.dispute(game.table(), game.packedRound(), latest.state, latest.signatures);
    }

    function concede(Resignation memory given, bytes memory signatures) internal by(99) {
        arena.concede(game.table(), game.packedRound(), given, signatures);
    }

    function close() internal by(99) {
        arena.close(game.table(), game.packedRound(), game.latest);
    }

    function reopen(bytes memory signatures) internal by(99) {
        arena.reopen(game.table(), game.packedRound(), signatures);
    }

    function wait(uint256 period) internal {
        vm.warp(vm.getBlockTimestamp() + period);
    }

    function takeOnChain(Signed memory latest) internal {
        dispute(0, latest);
        wait(CLOCK + 1);
        close();
    }

    function test_aFinalStatePaysAtOnce() public {
        begin(3, 1, 0);
        settle(won(2));
        assertBalances([BOND, BOND, 3 * STAKE + BOND]);
    }

    function test_aChannelHasNoClockAndTakesNoMoves() public {
        begin(3, 1, 0);
        expectRefusal(IArena.InChannel.selector);
        move(0, "m");
        wait(365 days);
        expectRefusal(IArena.InChannel.selector);
        slash();
        expectRefusal(IArena.CannotAbandon.selector);
        abandon();
        expectRefusal(IArena.MovesDoNotMatch.selector);
        advance();
        expectRefusal(IArena.StaleView.selector);
        close();
    }

    function test_aMatchOnTheChainTakesNoSignedState() public {
        patience = 0;
        begin(2, 1, 0);
        Signed memory last = won(0);
        expectRefusal(IArena.NotInChannel.selector);
        settle(last);
        expectRefusal(IArena.NotInChannel.selector);
        dispute(0, none);
    }

    function testFuzz_everyByteOfEverySignatureCounts(uint256 place, uint8 change) public {
        begin(3, 1, 0);
        Signed memory last = won(0);
        last.signatures[place % 195] ^= bytes1(change % 255 + 1);
        expectRefusal(IArena.BadSignature.selector);
        settle(last);
    }

    function test_fewerSignaturesOrAnotherChainsDoNotCount() public {
        begin(3, 1, 0);
        for (uint256 signers; signers < 3; ++signers) {
            Signed memory partly = won(0);
            bytes memory signatures = partly.signatures;
            assembly ("memory-safe") {
                mstore(signatures, mul(65, signers))
            }
            expectRefusal(IArena.BadSignature.selector);
            settle(partly);
        }

        Signed memory last = won(0);
        vm.chainId(1);
        expectRefusal(IArena.BadSignature.selector);
        settle(last);
    }

    function test_evenAllSeatsCannotChangeWhoIsLiveOrOwes() public {
        begin(3, 1, 0);
        Signed[4] memory bad = [signed(1, 3, 1, 0, ""), signed(1, 7, 8, 0, ""), won(0), stateAt(1)];
        bad[3].state = hex"0000000107010000";
        bad[3].signatures = game.signState(address(arena), bad[3].state);
        for (uint256 i; i < bad.length; ++i) {
            expectRefusal(IArena.BadStep.selector);
            dispute(0, bad[i]);
        }
        Signed memory running = signed(1, 7, 1, 0, abi.encode([uint32(0x20), 3, 1, 0, 0]));
        expectRefusal(IArena.BadStep.selector);
        settle(running);
    }

    function test_onlyASeatOpensADisputeButAnyoneAnswers() public {
        begin(2, 1, 0);
        Signed memory later = stateAt(5);
        expectRefusal(IArena.NotSeated.selector);
        dispute(99, later);
        dispute(1, none);
        dispute(99, later);
        expectRefusal(IArena.NotLater.selector);
        dispute(1, later);
    }

    function test_theWindowIsNeverExtendedAndThenSignaturesAreVoid() public {
        begin(2, 1, 0);
        (Signed memory tooLate, Signed memory last) = (stateAt(8), won(1));
        dispute(0, stateAt(3));
        wait(CLOCK);
        dispute(1, stateAt(7));
        expectRefusal(IArena.ClockStillRunning.selector);
        close();
        wait(1);
        expectRefusal(IArena.ClockRanOut.selector);
        dispute(1, tooLate);
        expectRefusal(IArena.ClockRanOut.selector);
        settle(last);
        expectRefusal(IArena.ClockRanOut.selector);
        resign(1);

        bytes memory latest = game.latest;
        game.latest = tooLate.state;
        expectRefusal(IArena.StaleView.selector);
        close();
        game.latest = latest;
        close();
        vm.assertEq(game.round.number, 7);
        vm.assertEq(game.round.deadline, vm.getBlockTimestamp() + CLOCK);
        expectRefusal(IArena.NotInChannel.selector);
        settle(last);
    }

    function test_resigningCountsFromTheLatestState() public {
        begin(3, 1, 0);
        resign(1);
        resign(2);
        expectRefusal(IArena.NotSeated.selector);
        resign(2);
        expectRefusal(IArena.LastSeat.selector);
        resign(0);
        dispute(0, stateAt(4));
        wait(CLOCK + 1 + arena.GRACE_PERIOD());
        expectRefusal(IArena.CannotAbandon.selector);
        abandon();
        close();
        // That state flags seat 1.
        assertBalances([3 * STAKE + 2 * BOND, 0, BOND]);
    }

    function test_rulesThatCannotDropHoldNoStakeForEver() public {
        begin(3, 1, 0);
        resign(2);
        breakRules(ScriptedRules.Mood.Reverting);
        wait(CLOCK + arena.GRACE_PERIOD());
        expectRefusal(IArena.CannotAbandon.selector);
        abandon();
        wait(1);
        abandon();
        assertBalances([DEPOSIT, DEPOSIT, DEPOSIT]);
    }

    function test_aSignedResignationNeedsTwoSeatsAndThisEpoch() public {
        begin(3, 1, 0);
        Resignation memory given =
            Resignation({epoch: game.epoch(game.packedRound()), round: 0, seat: 1, forfeitsBond: true});
        bytes memory signatures = game.signResignation(address(arena), given);
        expectRefusal(IArena.NotSeated.selector);
        concede(given, signatures);

        resign(2);
        wait(CLOCK + 1);
        close();
        reopen(game.signState(address(arena), game.opened()));
        expectRefusal(IArena.NotSeated.selector);
        dispute(2, none);
        signatures = game.signResignation(address(arena), given);
        expectRefusal(IArena.StaleView.selector);
        concede(given, signatures);

        given.epoch = game.epoch(game.packedRound());
        expectRefusal(IArena.BadSignature.selector);
        concede(given, signatures);
        concede(given, game.signResignation(address(arena), given));
        assertBalances([3 * STAKE + 2 * BOND, 0, BOND]);
    }

    function test_returningNeedsAFinishedRoundTimeAndAnEmptyInbox() public {
        begin(2, 1, 0);
        Signed memory ofFirstEpoch = stateAt(8);
        takeOnChain(stateAt(3));
        bytes memory signatures = game.signState(address(arena), game.opened());
        expectRefusal(IArena.CannotReopen.selector);
        reopen(signatures);

        script(3, 0);
        move(0, "m");
        signatures = game.signState(address(arena), game.opened());
        move(0, "m");
        expectRefusal(IArena.CannotReopen.selector);
        reopen(signatures);
        move(1, "m");
        advance();
        expectRefusal(IArena.BadSignature.selector);
        reopen(signatures);

        signatures = game.signState(address(arena), game.opened());
        runOutTheClock();
        expectRefusal(IArena.ClockRanOut.selector);
        reopen(signatures);
        vm.warp(game.round.deadline);
        reopen(signatures);
        vm.assertEq(game.round.deadline, 0);
        expectRefusal(IArena.ClockRanOut.selector);
        reopen(signatures);
        expectRefusal(IArena.BadSignature.selector);
        dispute(0, ofFirstEpoch);
        settle(won(1));
        assertBalances([BOND, 2 * STAKE + BOND, 0]);
    }
}
