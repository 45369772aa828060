// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Evidence, IArena} from "../../src/IArena.sol";
import {Step} from "../../src/IRules.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {keysOf, STRANGER} from "../support/Players.sol";
import {ScriptedRules} from "../support/ScriptedRules.sol";
import {vm} from "../support/Test.sol";

/// @notice When a move goes unchecked, what accepts it, and resigning until then.
contract UncheckedTest is ArenaTest {
    function test_aMoveGoesUncheckedOnlyFromOneOfTwoLiveSeatsToTheOther() public {
        for (uint8 seats = 2; seats <= 3; ++seats) {
            for (uint8 owing = 1; owing < 2 ** seats; owing += 2) {
                wait(1);
                begin(seats, owing, 0);
                for (uint8 next = 1; next < 2 ** seats; ++next) {
                    if (seats == 2 && owing == 1 && next == 2) continue;
                    script(next, 0);
                    expectRefusal(ScriptedRules.Refused.selector);
                    game.move(0, "cheat");
                }
                script(owing, 0);
                game.move(0, "a");
                vm.assertFalse(game.isInDoubt());
            }
        }
        wait(1);
        beginInDoubt("cheat");
        vm.assertTrue(game.isInDoubt());
    }

    function test_theLastTwoSeatsOfALargerTableMoveUnchecked() public {
        begin(3, 4, 0);
        game.resign(1);
        script(1, 0);
        game.move(2, "a");
        vm.assertTrue(game.isInDoubt());

        expectRefusal(IArena.NotYourMove.selector);
        game.challenge(1);
        expectRefusal(IArena.NotSeated.selector);
        game.justifyAndResign(1, game.evidence(keysOf(2)));
        game.challenge(0);
        game.justify(game.evidence(keysOf(2)));
        assertBalances([0, BOND, 3 * STAKE + 2 * BOND]);
    }

    function test_aMoveThatEndsTheGameIsChecked() public {
        begin(2, 1, 0);
        scriptEnd([uint32(1), 0, 0], 2);
        expectRefusal(ScriptedRules.Refused.selector);
        game.move(0, "cheat");
    }

    function test_aMoveOfMoreThanFourKilobytesIsChecked() public {
        begin(2, 1, 0);
        script(2, 0);
        expectRefusal(ScriptedRules.Refused.selector);
        game.move(0, bytes.concat("cheat", new bytes(4092)));
        game.move(0, new bytes(4097));
        vm.assertFalse(game.isInDoubt());

        script(1, 0);
        game.move(1, bytes.concat("cheat", new bytes(4091)));
        vm.assertTrue(game.isInDoubt());
    }

    function test_aSealHasFourKilobytesAtMost() public {
        begin(2, 1, 0);
        script(2, 0);
        expectRefusal(IArena.SealTooLong.selector);
        game.moveWith(0, "a", new bytes(4097), keysOf(0));
        game.moveWith(0, "a", new bytes(4096), keysOf(0));
    }

    function test_answeringAcceptsAMove() public {
        beginInDoubt("cheat");
        game.move(1, "a");
        vm.assertFalse(game.isInDoubt());
        expectRefusal(IArena.NothingToChallenge.selector);
        game.challenge(1);
        game.resign(0);
        assertBalances([BOND, 2 * STAKE + BOND, 0]);
    }

    function test_returningToTheChannelAcceptsAMove() public {
        beginInDoubt("cheat");
        bytes memory withTheDoubt = game.signedRound(game.round()).signatures;
        expectRefusal(IArena.BadSignature.selector);
        game.reopen(withTheDoubt);
        game.reopen(game.signReturn());
        expectRefusal(IArena.NothingToChallenge.selector);
        game.challenge(1);
    }

    /// @dev After a reorg the mover makes a false move, which even leads to the same state.
    function test_aReturnCannotBeTurnedOnAnotherMove() public {
        begin(2, 1, 0);
        rules.script(Step({owing: 2, flagged: 0, state: "same"}), ScriptedRules.Mood.Obedient);
        uint256 fork = vm.snapshotState();
        game.move(0, "a");
        bytes memory signatures = game.signReturn();
        game.reopen(signatures);

        vm.revertToState(fork);
        game.move(0, "cheat");
        expectRefusal(IArena.BadSignature.selector);
        game.reopen(signatures);
    }

    function test_silenceAfterAFalseMoveIsSlashedLikeAnyOther() public {
        beginInDoubt("cheat");
        runOutTheClock();
        game.slash();
        assertBalances([2 * DEPOSIT, 0, 0]);
    }

    function test_resigningAheadOfTheChallengeSavesNoBond() public {
        beginInDoubt("cheat");
        expectRefusal(ScriptedRules.Refused.selector);
        game.justifyAndResign(0, game.evidence(keysOf(0)));
        game.resign(0);
        assertBalances([0, 2 * DEPOSIT, 0]);
    }

    function test_aMoverWhoJustifiesResignsWithItsBond() public {
        beginInDoubt("a");
        game.justifyAndResign(0, game.evidence(keysOf(0)));
        assertBalances([BOND, 2 * STAKE + BOND, 0]);
    }

    function test_justifyingLiftsNoFlag() public {
        begin(2, 1, 0);
        script(2, 1);
        game.move(0, "a");
        game.justifyAndResign(0, game.evidence(keysOf(0)));
        assertBalances([0, 2 * DEPOSIT, 0]);
    }

    function test_theSeatThatOwesTheAnswerResignsWithItsBond() public {
        beginInDoubt("a");
        game.resign(1);
        assertBalances([2 * STAKE + BOND, BOND, 0]);
    }

    function test_aFalseMoveCannotBeSwappedForATrueOneToResign() public {
        beginInDoubt("cheat");
        Evidence memory other = game.evidence(keysOf(0));
        other.move = "a";
        expectRefusal(IArena.WrongEvidence.selector);
        game.justifyAndResign(0, other);
    }

    function test_onlyASeatResignsWithEvidenceAndOnlyInTime() public {
        beginInDoubt("a");
        Evidence memory evidence = game.evidence(keysOf(0));
        expectRefusal(IArena.NotSeated.selector);
        game.justifyAndResign(STRANGER, evidence);
        runOutTheClock();
        expectRefusal(IArena.ClockRanOut.selector);
        game.justifyAndResign(1, evidence);
    }

    function test_aCheckedMoveNeedsNoJustifying() public {
        begin(2, 1, 0);
        game.move(0, "a");
        expectRefusal(IArena.NothingToJustify.selector);
        game.justifyAndResign(0, game.evidence(keysOf(0)));
    }
}
