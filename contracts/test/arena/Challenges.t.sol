// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Evidence, IArena} from "../../src/IArena.sol";
import {IRules, Step} from "../../src/IRules.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {keysOf, STRANGER} from "../support/Players.sol";
import {ScriptedRules} from "../support/ScriptedRules.sol";
import {vm} from "../support/Test.sol";

contract ChallengesTest is ArenaTest {
    function test_aFalseMoveCostsItsMoverTheStakeAndTheBond() public {
        beginInDoubt("cheat");
        game.challenge(1);
        vm.assertEq(game.events(), bytes.concat(IArena.Challenged.selector, IArena.RoundOpened.selector));
        expectRefusal(ScriptedRules.Refused.selector);
        game.justify(game.evidence(keysOf(0)));

        wait(CLOCK + RESERVE);
        expectRefusal(IArena.NobodyIsLate.selector);
        game.slash();
        wait(1);
        game.slash();
        assertBalances([0, 2 * DEPOSIT, 0]);
    }

    function test_aFalseChallengeCostsTheChallengerTheStakeAndTheBond() public {
        beginInDoubt("a");
        Evidence memory evidence = game.evidence(keysOf(0));
        game.challenge(1);
        vm.expectCall(address(rules), abi.encodeCall(IRules.check, (evidence.state, 0, "a", keysOf(0))));
        game.justify(evidence);
        vm.assertEq(
            game.events(),
            bytes.concat(
                IArena.Justified.selector,
                IArena.Slashed.selector,
                IArena.Ended.selector,
                IArena.Paid.selector
            )
        );
        assertBalances([2 * DEPOSIT, 0, 0]);
        expectRefusal(IArena.StaleView.selector);
        game.justify(evidence);
    }

    function test_onlyTheSeatThatOwesTheAnswerChallengesAndOnlyInTime() public {
        beginInDoubt("cheat");
        expectRefusal(IArena.NotYourMove.selector);
        game.challenge(0);
        expectRefusal(IArena.NotSeated.selector);
        game.challenge(STRANGER);
        runOutTheClock();
        expectRefusal(IArena.ClockRanOut.selector);
        game.challenge(1);
        vm.warp(game.deadline() + RESERVE);
        game.challenge(1);
    }

    function test_neitherTheStartNorACheckedMoveCanBeChallenged() public {
        begin(2, 1, 0);
        expectRefusal(IArena.NothingToChallenge.selector);
        game.challenge(0);
        script(2, 0);
        game.move(0, new bytes(4097));
        expectRefusal(IArena.NothingToChallenge.selector);
        game.challenge(1);
    }

    function test_aMoverCannotSlashItsOpponentByJustifyingUnasked() public {
        beginInDoubt("a");
        for (uint256 seat; seat < 2; ++seat) {
            expectRefusal(IArena.NotChallenged.selector);
            game.justify(game.evidence(keysOf(seat)));
        }
    }

    function test_aChallengedMoverCanDoNothingElse() public {
        assertNothingElseHappens(0);
    }

    function test_aChallengerCanDoNothingElse() public {
        assertNothingElseHappens(1);
    }

    function assertNothingElseHappens(uint256 seat) private {
        beginInDoubt("a");
        bytes memory signedBefore = game.signReturn();
        game.challenge(1);

        expectRefusal(IArena.UnderChallenge.selector);
        game.move(seat, "a");
        expectRefusal(IArena.UnderChallenge.selector);
        game.challenge(seat);
        expectRefusal(IArena.UnderChallenge.selector);
        game.resign(seat);
        expectRefusal(IArena.NothingToJustify.selector);
        game.justifyAndResign(seat, game.evidence(keysOf(1)));
        expectRefusal(IArena.NotInChannel.selector);
        game.openDispute(seat);
        expectRefusal(IArena.UnderChallenge.selector);
        game.reopen(seat == 0 ? signedBefore : game.signReturn());
        expectRefusal(IArena.MovesDoNotMatch.selector);
        game.advance();
        wait(10 * arena.GRACE_PERIOD());
        expectRefusal(IArena.CannotAbandon.selector);
        game.abandon();
    }

    function test_onlyTheVeryBytesJustifyAMove() public {
        beginInDoubt("cheat");
        bytes memory stateAfter = game.state();
        game.challenge(1);
        Evidence[4] memory other;
        for (uint256 i; i < other.length; ++i) {
            other[i] = game.evidence(keysOf(0));
        }
        other[0].move = "a";
        other[1].state = stateAfter;
        // The same bytes in all, with the border between state and move shifted.
        (other[2].state, other[2].move) = (bytes.concat(other[2].state, "c"), "heat");
        (other[3].state, other[3].move) = (other[3].move, other[3].state);
        for (uint256 i; i < other.length; ++i) {
            expectRefusal(IArena.WrongEvidence.selector);
            game.justify(other[i]);
        }
    }

    function test_theMoverHasTheClockAndWhatIsLeftOfItsOwnReserveToJustify() public {
        begin(2, 1, 0);
        script(2, 0);
        wait(CLOCK + 100);
        game.move(0, "a");
        wait(CLOCK + 700);
        game.challenge(1);
        vm.assertEq(game.reserve(1), RESERVE - 700);

        uint256 lastMoment = vm.getBlockTimestamp() + CLOCK + RESERVE - 100;
        vm.warp(lastMoment + 1);
        expectRefusal(IArena.ClockRanOut.selector);
        game.justify(game.evidence(keysOf(0)));
        vm.warp(lastMoment);
        expectRefusal(IArena.NobodyIsLate.selector);
        game.slash();
        game.justify(game.evidence(keysOf(0)));
        vm.assertEq(game.winners(), 1);
    }

    function test_justifyingWithTooLittleGasConvictsNobody() public {
        beginInDoubt("a");
        game.challenge(1);
        Evidence memory evidence = game.evidence(keysOf(0));
        game.tolerateRefusals();
        uint256 limit;
        for (; !game.ended(); limit += 499) {
            game.limitGas(limit);
            game.justify(evidence);
            vm.assertTrue(game.worked() == game.ended());
        }
        vm.assertLe(20_000, limit);
        assertBalances([2 * DEPOSIT, 0, 0]);
    }

    /// @dev After a reorg the mover makes a true move, which even leads to the same state.
    function test_aChallengeCannotBeTurnedOnAnotherMove() public {
        begin(2, 1, 0);
        rules.script(Step({owing: 2, flagged: 0, state: "same"}), ScriptedRules.Mood.Obedient);
        uint256 fork = vm.snapshotState();
        game.move(0, "cheat");
        bytes memory call = abi.encodeCall(IArena.challenge, (game.table(), game.header(), keccak256("same")));
        game.send(1, call);

        vm.revertToState(fork);
        game.move(0, "a");
        expectRefusal(IArena.StaleView.selector);
        game.send(1, call);
    }

    function testFuzz_aChallengeWithAForgedViewIsRefused(uint16 position, uint8 part) public {
        beginInDoubt("cheat");
        bytes[3] memory parts = [game.table(), game.header(), bytes.concat(keccak256(game.state()))];
        bytes memory forged = parts[part % 3];
        forged[position / 8 % forged.length] ^= bytes1(0x80) >> position % 8;
        expectRefusal(IArena.StaleView.selector);
        game.send(1, abi.encodeCall(IArena.challenge, (parts[0], parts[1], abi.decode(parts[2], (bytes32)))));
    }

    function test_noBloatMakesConvictingDearer() public {
        uint256 fork = vm.snapshotState();
        bytes memory plain = gasToConvict("cheat", "s");
        vm.revertToState(fork);
        vm.assertEq(gasToConvict(bytes.concat("cheat", new bytes(4091)), new bytes(50_000)), plain);
    }

    /// @dev The gas of the challenge and of the slash, and the size of the round that the slash passes in.
    function gasToConvict(bytes memory data, bytes memory stateAfter) private returns (bytes memory) {
        begin(2, 1, 0);
        rules.script(Step({owing: 2, flagged: 0, state: stateAfter}), ScriptedRules.Mood.Obedient);
        game.moveWith(0, data, data, keysOf(0));
        game.challenge(1);
        uint256 forChallenge = game.gasUsed();
        runOutTheClock();
        game.slash();
        vm.assertEq(game.winners(), 2);
        return abi.encode(forChallenge, game.gasUsed(), game.round().length);
    }
}
