// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {TurnVerifier} from "../../src/battleship/TurnVerifier.sol";
import {slice, vm} from "../support/Test.sol";
import {RecordedGame} from "./RecordedGame.sol";

/// @notice The generated verifier, by its raw arguments: a key, then 8 words of proof and 3 inputs.
contract VerifierTest is RecordedGame {
    uint256 private constant PLENTY = 1_000_000;

    bytes private valid;

    function setUp() public override {
        super.setUp();
        uint256[11] memory turn = abi.decode(moves[2], (uint256[11]));
        uint256 challenge = uint256(keccak256(abi.encode(context, 2, 0, turn[8], turn[9], 0))) % R;
        valid = abi.encode(
            abi.decode(moves[2], (uint256[8])),
            challenge,
            addmod(wordAt(moves[0], 8), wordAt(moves[1], 11), R),
            addmod(turn[8], mulmod(challenge, turn[9], R), R)
        );
    }

    function test_aRustProofPassesAndTrailingCalldataChangesNothing() public view {
        vm.assertTrue(verdict(valid));
        vm.assertTrue(answer(bytes.concat(callOf(keys[1], valid), valid)));
        vm.assertFalse(answer(bytes.concat(callOf(keys[1], withWord(valid, 10, 1)), valid)));
    }

    function test_noWordCanChangeOrHasAnAlias() public view {
        for (uint256 i; i < 11; ++i) {
            vm.assertFalse(verdict(withWord(valid, i, wordAt(valid, i) + 1)));
            vm.assertFalse(verdict(withWord(valid, i, wordAt(valid, i) + (i < 8 ? Q : R))));
        }
    }

    function test_swappedG2LimbsFail() public view {
        bytes memory swapped = valid;
        for (uint256 i = 2; i < 6; ++i) {
            swapped = withWord(swapped, i, wordAt(valid, i ^ 1));
        }
        vm.assertFalse(verdict(swapped));
    }

    function test_badProofsPassAtNoGasLimit() public view {
        bytes memory zero = valid;
        for (uint256 i; i < 8; ++i) {
            zero = withWord(zero, i, 0);
        }
        bytes memory onCurve = withWord(valid, 7, Q - wordAt(valid, 7));
        bytes[4] memory bad = [zero, onCurve, withWord(valid, 0, 1), withWord(valid, 2, 1)];
        for (uint256 i; i < bad.length; ++i) {
            vm.assertFalse(verdict(bad[i]));
            for (uint256 gasLimit; gasLimit < 240_000; gasLimit += 997) {
                (bool returned, bool passed) = ask(callOf(keys[1], bad[i]), gasLimit);
                vm.assertFalse(returned && passed);
            }
        }
    }

    function test_aValidProofFailsBelowOneGasLimitAndPassesAboveIt() public view {
        bytes memory call = callOf(keys[1], valid);
        bool passedWithLess;
        for (uint256 gasLimit; gasLimit < 240_000; gasLimit += 997) {
            (, bool passed) = ask(call, gasLimit);
            // The pairing alone costs 181,000.
            vm.assertFalse(passed && gasLimit < 181_000);
            vm.assertFalse(passedWithLess && !passed);
            passedWithLess = passed;
        }
        vm.assertTrue(passedWithLess);
    }

    /// @dev The whole key stays in the calldata, so a verifier that read past the length would pass it.
    function test_aKeyOfEveryOtherLengthFails() public view {
        bytes memory key = keys[1];
        bytes memory request = callOf(bytes.concat(key, key), valid);
        for (uint256 length; length <= 2 * key.length; ++length) {
            // The length follows the selector and twelve words.
            assembly ("memory-safe") {
                mstore(add(request, add(0x24, mul(12, 0x20))), length)
            }
            vm.assertTrue(answer(request) == (length == key.length));
        }
    }

    function test_noWordOfTheKeyCanChangeOrHasAnAlias() public view {
        bytes memory key = keys[1];
        for (uint256 i; i < key.length / 32; ++i) {
            vm.assertFalse(answer(callOf(withWord(key, i, wordAt(key, i) + 1), valid)));
            vm.assertFalse(answer(callOf(withWord(key, i, wordAt(key, i) + Q), valid)));
        }
    }

    function test_anotherWellFormedKeyFails() public view {
        vm.assertFalse(answer(callOf(slice(keys[0], 0, keys[1].length), valid)));
    }

    function verdict(bytes memory arguments) private view returns (bool) {
        return answer(callOf(keys[1], arguments));
    }

    function answer(bytes memory call) private view returns (bool) {
        (bool returned, bool passed) = ask(call, PLENTY);
        vm.assertTrue(returned, "an invalid proof or key gives false, not a revert");
        return passed;
    }

    function callOf(bytes memory key, bytes memory arguments) private pure returns (bytes memory) {
        uint256[11] memory words = abi.decode(arguments, (uint256[11]));
        return abi.encodeWithSelector(TurnVerifier.verifyProof.selector, key, words);
    }

    function ask(bytes memory call, uint256 gasLimit) private view returns (bool returned, bool passed) {
        bytes memory result;
        (returned, result) = address(rules.TURN_VERIFIER()).staticcall{gas: gasLimit}(call);
        passed = returned && abi.decode(result, (bool));
    }
}
