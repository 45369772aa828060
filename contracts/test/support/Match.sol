// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Evidence, IArena, Resignation, Terms} from "../../src/IArena.sol";
import {keysOf, player, STRANGER} from "./Players.sol";
import {Signed, Signing} from "./Signing.sol";
import {vm} from "./Test.sol";
import {Tracker} from "./Tracker.sol";

/// @dev Tests load contracts by name, since compiling a copy into each test takes minutes.
function newMatch(IArena arena, Terms memory terms) returns (Match) {
    return Match(vm.deployCode("Match.sol:Match", abi.encode(arena, terms)));
}

/// @notice Calls the Arena for the seats of one match. What anyone may call, a stranger calls.
contract Match is Signing {
    /// @notice The gas that the Arena took for the last call.
    uint256 public gasUsed;
    /// @notice Whether the Arena took the last call.
    bool public worked;
    uint256 public price;

    bytes private encodedTerms;
    bytes4 private expected;
    bool private isTolerant;
    uint256 private gasLimit = 100_000_000;

    constructor(IArena arena, Terms memory terms) Tracker(arena, terms) {
        encodedTerms = abi.encode(terms);
        price = uint256(terms.stake) + terms.bond;
    }

    /// @notice The next call must revert with this error.
    function expectRefusal(bytes4 selector) external {
        expected = selector;
    }

    /// @notice From now on a call that reverts does not fail the test.
    function tolerateRefusals() external {
        isTolerant = true;
    }

    function limitGas(uint256 limit) external {
        gasLimit = limit;
    }

    function deposit(uint256 seat, uint256 value) external {
        _send(seat, value, bytes.concat(IArena.deposit.selector, encodedTerms));
    }

    function cancel(uint256 seat) external {
        send(seat, bytes.concat(IArena.cancel.selector, encodedTerms));
    }

    function move(uint256 seat, bytes memory data) external {
        moveWith(seat, data, "", keysOf(seat));
    }

    function moveWith(uint256 seat, bytes memory data, bytes memory seal, bytes[] memory keys) public {
        send(seat, abi.encodeCall(IArena.move, (table, round(), data, seal, keys)));
    }

    function challenge(uint256 seat) external {
        send(seat, abi.encodeCall(IArena.challenge, (table, header, keccak256(state))));
    }

    /// @notice The last move and the state before it, with these keys.
    function evidence(bytes[] memory keys) public view returns (Evidence memory) {
        return Evidence({state: stateBeforeLastMove, move: lastMove, keys: keys});
    }

    function justify(Evidence memory given) external {
        send(STRANGER, abi.encodeCall(IArena.justify, (table, round(), given)));
    }

    function justifyAndResign(uint256 seat, Evidence memory given) external {
        send(seat, abi.encodeCall(IArena.justifyAndResign, (table, round(), given)));
    }

    function advance() external {
        send(STRANGER, abi.encodeCall(IArena.advance, (table, round(), recorded)));
    }

    function resign(uint256 seat) external {
        send(seat, abi.encodeCall(IArena.resign, (table, round())));
    }

    function slash() external {
        send(STRANGER, abi.encodeCall(IArena.slash, (table, round())));
    }

    function abandon() external {
        send(STRANGER, abi.encodeCall(IArena.abandon, (table, round())));
    }

    function settle(Signed memory last) external {
        send(STRANGER, abi.encodeCall(IArena.settle, (table, round(), last.state, last.signatures)));
    }

    function concede(Resignation memory given, bytes memory signatures) external {
        send(STRANGER, abi.encodeCall(IArena.concede, (table, round(), given, signatures)));
    }

    function openDispute(uint256 seat) external {
        dispute(seat, Signed({state: "", signatures: ""}));
    }

    function dispute(uint256 seat, Signed memory shown) public {
        send(seat, abi.encodeCall(IArena.dispute, (table, round(), shown.state, shown.signatures)));
    }

    function confirm(uint256 seat) external {
        send(seat, abi.encodeCall(IArena.confirm, (table, round(), latest)));
    }

    function close() external {
        send(STRANGER, abi.encodeCall(IArena.close, (table, round(), latest)));
    }

    function reopen(bytes memory signatures) external {
        send(STRANGER, abi.encodeCall(IArena.reopen, (table, round(), signatures)));
    }

    function send(uint256 seat, bytes memory call) public {
        _send(seat, 0, call);
    }

    function _send(uint256 seat, uint256 value, bytes memory call) private {
        vm.recordLogs();
        vm.prank(seat < players.length ? players[seat] : player(seat));
        (bool ok, bytes memory reason) = address(ARENA).call{value: value, gas: gasLimit}(call);
        gasUsed = vm.lastCallGas().gasTotalUsed;
        worked = ok;
        // The recording also holds the events of a call that reverted.
        if (ok) follow();
        else vm.getRecordedLogs();

        if (expected != 0) {
            vm.assertEq(reason, bytes.concat(expected), "the call is refused with the expected error");
            expected = 0;
        } else if (!ok && !isTolerant) {
            assembly ("memory-safe") {
                revert(add(reason, 0x20), mload(reason))
            }
        }
    }
}
