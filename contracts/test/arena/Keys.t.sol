// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Evidence, IArena} from "../../src/IArena.sol";
import {IRules} from "../../src/IRules.sol";
import {ArenaTest} from "../support/ArenaTest.sol";
import {commitmentTo, keysOf} from "../support/Players.sol";
import {ScriptedRules} from "../support/ScriptedRules.sol";
import {vm} from "../support/Test.sol";

contract KeysTest is ArenaTest {
    function test_theRulesGetTheStateTheSeatTheMoveAndTheKeys() public {
        begin(3, 2, 0);
        vm.expectCall(address(rules), abi.encodeCall(IRules.check, (game.state(), 1, "a", keysOf(1))));
        game.move(1, "a");
    }

    function test_aLoneMoveNeedsItsSeatsKeys() public {
        begin(3, 1, 0);
        assertNoMoveUnderWrongKeys();
    }

    function test_aMoveAmongSeveralNeedsItsSeatsKeys() public {
        begin(2, 3, 0);
        assertNoMoveUnderWrongKeys();
    }

    function test_justifyingNeedsTheMoversKeys() public {
        beginInDoubt("a");
        bytes[][7] memory wrong = wrongKeys();
        for (uint256 i; i < wrong.length; ++i) {
            expectRefusal(IArena.WrongKeys.selector);
            game.justifyAndResign(0, game.evidence(wrong[i]));
        }
        game.challenge(1);
        for (uint256 i; i < wrong.length; ++i) {
            expectRefusal(IArena.WrongKeys.selector);
            game.justify(game.evidence(wrong[i]));
        }
    }

    function testFuzz_everyBitOfEveryKeyCounts(uint16 position, bool inSpare) public {
        begin(3, 1, 0);
        bytes[] memory keys = keysOf(0);
        bytes memory key = keys[inSpare ? 1 : 0];
        key[position / 8 % key.length] ^= bytes1(0x80) >> position % 8;
        expectRefusal(IArena.WrongKeys.selector);
        game.moveWith(0, "a", "", keys);
    }

    function test_aHashStandsInOnlyForAKeyThatTheMoveDoesNotNeed() public {
        begin(3, 1, 0);
        expectRefusal(ScriptedRules.Refused.selector);
        game.moveWith(0, "a", "", withHash(0));
        game.moveWith(0, "a", "", withHash(1));
        vm.assertEq(game.number(), 1);
    }

    function test_aChallengerWhoJustifiesWithAHashConvictsNobody() public {
        beginInDoubt("a");
        game.challenge(1);
        Evidence memory useless = game.evidence(withHash(0));
        expectRefusal(ScriptedRules.Refused.selector);
        game.send(1, abi.encodeCall(IArena.justify, (game.table(), game.round(), useless)));
        game.justify(game.evidence(withHash(1)));
        vm.assertEq(game.winners(), 1);
    }

    function assertNoMoveUnderWrongKeys() private {
        bytes[][7] memory wrong = wrongKeys();
        for (uint256 i; i < wrong.length; ++i) {
            expectRefusal(IArena.WrongKeys.selector);
            game.moveWith(0, "a", "", wrong[i]);
        }
        game.move(0, "a");
    }

    /// @dev Seat 0's keys, with one replaced by its hash.
    function withHash(uint256 circuit) private pure returns (bytes[] memory keys) {
        keys = keysOf(0);
        keys[circuit] = bytes.concat(keccak256(keys[circuit]));
    }

    /// @dev In place of seat 0's keys: another seat's, none, one too few, one too many, the two swapped,
    /// their commitment, and their joined hashes.
    function wrongKeys() private pure returns (bytes[][7] memory wrong) {
        bytes[] memory right = keysOf(0);
        wrong = [
            keysOf(1),
            new bytes[](0),
            new bytes[](1),
            new bytes[](3),
            keysOf(0),
            new bytes[](1),
            new bytes[](1)
        ];
        wrong[2][0] = right[0];
        (wrong[3][0], wrong[3][1]) = (right[0], right[1]);
        (wrong[4][0], wrong[4][1]) = (right[1], right[0]);
        wrong[5][0] = bytes.concat(commitmentTo(right));
        wrong[6][0] = bytes.concat(keccak256(right[0]), keccak256(right[1]));
    }
}
