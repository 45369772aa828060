// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena} from "../../src/IArena.sol";
import {IRules, Step} from "../../src/IRules.sol";
import {keysOf} from "./Players.sol";

/// @notice Rules that say whatever a test tells them to, honest or not.
contract ScriptedRules is IRules {
    enum Mood {
        Obedient,
        Reverting,
        Garbled,
        Reentrant
    }

    error Refused();

    Step private next;
    Mood private mood;

    /// @dev A step with an empty state is given the call's arguments as its state.
    function script(Step calldata step, Mood newMood) external {
        (next, mood) = (step, newMood);
    }

    function start(bytes32 context, bytes calldata, uint8) external view returns (Step memory) {
        return _answer(abi.encode(context));
    }

    /// @dev A move is valid under its seat's first key, unless it starts with "cheat".
    function check(bytes calldata, uint8 seat, bytes calldata move, bytes[] calldata keys) external pure {
        require(keccak256(keys[0]) == keccak256(keysOf(seat)[0]), Refused());
        require(move.length < 5 || keccak256(move[:5]) != keccak256("cheat"), Refused());
    }

    function advance(bytes calldata, bytes[] calldata moves) external view returns (Step memory) {
        return _answer(abi.encode(moves));
    }

    function drop(bytes calldata, uint8 seats) external view returns (Step memory) {
        return _answer(abi.encode(seats));
    }

    function _answer(bytes memory arguments) private view returns (Step memory step) {
        require(mood != Mood.Reverting, Refused());
        if (mood == Mood.Garbled) {
            assembly ("memory-safe") {
                mstore(0, not(0))
                return(0, 0x20)
            }
        }
        if (mood == Mood.Reentrant) {
            // A static call cannot write, so the Arena must refuse this.
            function(address) external withdraw = IArena(msg.sender).withdraw;
            function(address) external view disguised;
            assembly ("memory-safe") {
                disguised.address := withdraw.address
                disguised.selector := withdraw.selector
            }
            disguised{gas: 100_000}(address(this));
        }
        step = next;
        if (step.state.length == 0) step.state = arguments;
    }
}
