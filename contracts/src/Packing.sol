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

/// @dev The Keccak-256 of `data`. The built-in function allocates a copy, which each move would pay for five times.
function hashOf(bytes calldata data) pure returns (bytes32 hash) {
    assembly ("memory-safe") {
        let free := mload(0x40)
        calldatacopy(free, data.offset, data.length)
        hash := keccak256(free, data.length)
    }
}

/// @notice What stays the same throughout a running match: id (32 bytes), rules (20), stake (12),
/// bond (12), clock (4), reserve (4), then each seat's player (20), signer (20) and keys (32).
library Table {
    uint256 private constant FIXED_BYTES = 84;
    uint256 private constant SEAT_BYTES = 72;

    function pack(bytes32 matchId, Terms calldata terms) internal pure returns (bytes memory table) {
        table = abi.encodePacked(matchId, terms.rules, terms.stake, terms.bond, terms.clock, terms.reserve);
        for (uint256 seat; seat < terms.sitters.length; ++seat) {
            Sitter calldata sitter = terms.sitters[seat];
            table = abi.encodePacked(table, sitter.player, sitter.signer, sitter.keys);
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

    function reserve(bytes calldata table) internal pure returns (uint32) {
        return uint32(bytes4(wordFrom(table, 80)));
    }

    function seats(bytes calldata table) internal pure returns (uint256) {
        unchecked {
            return (table.length - FIXED_BYTES) / SEAT_BYTES;
        }
    }

    function player(bytes calldata table, uint256 seat) internal pure returns (address) {
        return address(bytes20(_ofSeat(table, seat, 0)));
    }

    function signer(bytes calldata table, uint256 seat) internal pure returns (address) {
        return address(bytes20(_ofSeat(table, seat, 20)));
    }

    function keys(bytes calldata table, uint256 seat) internal pure returns (bytes32) {
        return _ofSeat(table, seat, 40);
    }

    function _ofSeat(bytes calldata table, uint256 seat, uint256 offset) private pure returns (bytes32) {
        unchecked {
            return wordFrom(table, FIXED_BYTES + SEAT_BYTES * seat + offset);
        }
    }
}

/// @notice Seconds for each seat, in 32 bits each, with seat 0's highest. Two such words are added and
/// subtracted as numbers, since no seat is ever charged more than it has.
library Seconds {
    function only(uint8 seat, uint256 time) internal pure returns (uint256) {
        // forge-lint: disable-next-line(incorrect-shift)
        return time << 224 >> (uint256(seat) << 5);
    }

    function get(uint256 times, uint8 seat) internal pure returns (uint256) {
        return times << (uint256(seat) << 5) >> 224;
    }
}

/// @notice The Arena's own part of a round.
struct Header {
    uint32 number;
    uint8 live;
    // When the free time for moving ends. It is zero in a channel.
    uint40 deadline;
    // Whether the unchecked move has been challenged. Its mover then owes, and the state is empty.
    bool isChallenged;
    // What is left of each seat's reserve, as `Seconds`.
    uint256 reserves;
    // The hash of an unchecked move that led to this round, and of the state before it. Otherwise zero.
    bytes32 doubt;
}

/// @notice What stays the same throughout a round. Its header has its number (4 bytes); the live, owing
/// and flagged seats (1 each); the deadline (5); whether it is challenged (1); the reserves (32); and the
/// doubt (32). Then comes the Rules' state.
library Round {
    uint256 internal constant HEADER_BYTES = 77;

    /// @return header The round without its state.
    function pack(Header memory own, Step memory next) internal pure returns (bytes memory header) {
        bytes memory seats = abi.encodePacked(own.number, own.live, next.owing, next.flagged);
        return abi.encodePacked(seats, own.deadline, own.isChallenged, own.reserves, own.doubt);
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

    function isChallenged(bytes calldata round) internal pure returns (bool) {
        return bytes1(wordFrom(round, 12)) != 0;
    }

    function reserves(bytes calldata round) internal pure returns (uint256) {
        return uint256(wordFrom(round, 13));
    }

    function doubt(bytes calldata round) internal pure returns (bytes32) {
        return wordFrom(round, 45);
    }

    function state(bytes calldata round) internal pure returns (bytes calldata) {
        return round[HEADER_BYTES:];
    }

    function isChannel(bytes calldata round) internal pure returns (bool) {
        return deadline(round) == 0;
    }

    /// @notice The live seats that owe no move.
    function idle(bytes calldata round) internal pure returns (uint8) {
        return live(round) & ~owing(round);
    }

    /// @notice The last moment for the move of `seat`.
    function lastMoment(bytes calldata round, uint8 seat) internal pure returns (uint256) {
        unchecked {
            return deadline(round) + Seconds.get(reserves(round), seat);
        }
    }

    function step(bytes calldata round) internal pure returns (Step memory) {
        return Step({owing: owing(round), flagged: flagged(round), state: state(round)});
    }
}
