// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Sitter, Terms} from "./IArena.sol";
import {IRules, Step} from "./IRules.sol";

// Every move passes in a table and a round, and logs the next round. They are packed, big-endian
// and without padding, and read in place: as ABI structs they would cost about 7,000 gas more.
// Reading checks no length, since the Arena first checks that it packed or measured these bytes.

/// @dev The 32 bytes from `offset` on. The caller keeps only those of its field.
function wordFrom(bytes calldata packed, uint256 offset) pure returns (bytes32 word) {
    assembly ("memory-safe") {
        word := calldataload(add(packed.offset, offset))
    }
}

/// @notice What stays the same throughout a running match:
/// id (32 bytes), rules (20), stake (12), bond (12), clock (4), then each seat's player and signer (20 each).
library Table {
    function pack(bytes32 matchId, Terms memory terms, Sitter[] memory sitters)
        internal
        pure
        returns (bytes memory table)
    {
        table = abi.encodePacked(matchId, terms.rules, terms.stake, terms.bond, terms.clock);
        for (uint256 seat; seat < sitters.length; ++seat) {
            table = abi.encodePacked(table, sitters[seat].player, sitters[seat].signer);
        }
    }

    function id(bytes calldata table) internal pure returns (bytes32) {
        return wordFrom(table, 0);
    }

    function rules(bytes calldata table) internal pure returns (IRules) {
        return IRules(address(bytes20(wordFrom(table, 32))));
    }

    function stake(bytes calldata table) internal pure returns (uint256) {
        return uint96(bytes12(wordFrom(table, 52)));
    }

    function bond(bytes calldata table) internal pure returns (uint256) {
        return uint96(bytes12(wordFrom(table, 64)));
    }

    function clock(bytes calldata table) internal pure returns (uint32) {
        return uint32(bytes4(wordFrom(table, 76)));
    }

    function seats(bytes calldata table) internal pure returns (uint256) {
        unchecked {
            return (table.length - 80) / 40;
        }
    }

    function player(bytes calldata table, uint256 seat) internal pure returns (address) {
        unchecked {
            return address(bytes20(wordFrom(table, 80 + 40 * seat)));
        }
    }

    function signer(bytes calldata table, uint256 seat) internal pure returns (address) {
        return address(bytes20(wordFrom(table, 100 + 40 * seat)));
    }
}

/// @notice What stays the same throughout a round: its number (4 bytes); the live, owing and
/// flagged seats (1 each); the last moment for moving (5), which is zero in a channel; then the
/// Rules' state.
library Round {
    uint256 internal constant HEADER_BYTES = 12;

    function pack(uint32 roundNumber, uint8 liveSeats, uint40 lastMoment, Step memory next)
        internal
        pure
        returns (bytes memory)
    {
        return abi.encodePacked(roundNumber, liveSeats, next.owing, next.flagged, lastMoment, next.state);
    }

    function number(bytes calldata round) internal pure returns (uint32) {
        return uint32(bytes4(wordFrom(round, 0)));
    }

    function live(bytes calldata round) internal pure returns (uint8) {
        return uint8(bytes1(wordFrom(round, 4)));
    }

    function owing(bytes calldata round) internal pure returns (uint8) {
        return uint8(bytes1(wordFrom(round, 5)));
    }

    function flagged(bytes calldata round) internal pure returns (uint8) {
        return uint8(bytes1(wordFrom(round, 6)));
    }

    function deadline(bytes calldata round) internal pure returns (uint256) {
        return uint40(bytes5(wordFrom(round, 7)));
    }

    function state(bytes calldata round) internal pure returns (bytes calldata) {
        return round[HEADER_BYTES:];
    }

    function isChannel(bytes calldata round) internal pure returns (bool) {
        return deadline(round) == 0;
    }

    function step(bytes calldata round) internal pure returns (Step memory) {
        return Step({owing: owing(round), flagged: flagged(round), state: state(round)});
    }
}
