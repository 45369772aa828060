// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Step} from "../../src/IRules.sol";
import {BattleshipRules} from "../../src/battleship/BattleshipRules.sol";
import {SetupVerifier} from "../../src/battleship/SetupVerifier.sol";
import {TurnVerifier} from "../../src/battleship/TurnVerifier.sol";
import {vm} from "../support/Test.sol";

/// @notice A whole game with proofs from the Rust prover, which seat 0 wins.
abstract contract RecordedGame {
    uint256 internal constant R = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001;
    uint256 internal constant Q = 0x30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47;
    bytes internal constant LADDER = hex"01";

    BattleshipRules internal rules;
    bytes32 internal context;
    bytes[] internal keys;
    bytes[] internal moves;

    function setUp() public virtual {
        // forge-lint: disable-next-line(unsafe-cheatcode)
        string memory json = vm.readFile("contracts/test/battleship/game.json");
        rules = new BattleshipRules(new SetupVerifier(), new TurnVerifier());
        keys = [vm.parseJsonBytes(json, ".setupKey"), vm.parseJsonBytes(json, ".turnKey")];
        context = vm.parseJsonBytes32(json, ".context");
        moves = vm.parseJsonBytesArray(json, ".moves");
    }

    function after_(Step memory step, bytes memory move) internal view returns (Step memory) {
        bytes[] memory made = new bytes[](1);
        made[0] = move;
        return rules.advance(step.state, made);
    }

    function stepAt(uint256 round, bytes32 underContext) internal view returns (Step memory step) {
        step = rules.start(underContext, LADDER, 2);
        for (uint256 i; i < round; ++i) {
            step = after_(step, moves[i]);
        }
    }

    function wordAt(bytes memory data, uint256 index) internal pure returns (uint256 word) {
        assembly ("memory-safe") {
            word := mload(add(data, mul(add(index, 1), 0x20)))
        }
    }

    function withWord(bytes memory data, uint256 index, uint256 word)
        internal
        pure
        returns (bytes memory copy)
    {
        copy = bytes.concat(data);
        assembly ("memory-safe") {
            mstore(add(copy, mul(add(index, 1), 0x20)), word)
        }
    }

    /// @notice Turns a proof (A, B, C) at the start of `data` into the equally valid (-A, -B, C).
    function rerandomised(bytes memory data) internal pure returns (bytes memory) {
        uint8[3] memory heights = [1, 4, 5];
        for (uint256 i; i < heights.length; ++i) {
            data = withWord(data, heights[i], Q - wordAt(data, heights[i]));
        }
        return data;
    }
}
