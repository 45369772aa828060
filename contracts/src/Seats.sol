// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

/// @notice Sets of seats as bit masks, with seat 0 in the lowest bit.
library Seats {
    uint8 internal constant MAX = 8;
    uint8 private constant FIRST = 1;

    function only(uint8 seat) internal pure returns (uint8) {
        return FIRST << seat;
    }

    /// @notice The first `seats` seats.
    function all(uint8 seats) internal pure returns (uint8) {
        return ~(type(uint8).max << seats);
    }

    function has(uint8 set, uint8 seat) internal pure returns (bool) {
        return set & only(seat) != 0;
    }

    function count(uint8 set) internal pure returns (uint256 seats) {
        for (; set != 0; set &= set - 1) {
            ++seats;
        }
    }

    /// @notice The lowest member. The set must not be empty.
    function first(uint8 set) internal pure returns (uint8 seat) {
        while (!has(set, seat)) ++seat;
    }

    function countBelow(uint8 set, uint8 seat) internal pure returns (uint256) {
        return count(set & all(seat));
    }

    /// @notice One share for each member of `set`, at a table of `seats`.
    function equalShares(uint8 set, uint256 seats) internal pure returns (uint32[] memory shares) {
        shares = new uint32[](seats);
        for (uint8 seat; seat < seats; ++seat) {
            if (has(set, seat)) shares[seat] = 1;
        }
    }

    function withShares(uint32[] memory shares) internal pure returns (uint8 set) {
        for (uint8 seat; seat < shares.length; ++seat) {
            if (shares[seat] != 0) set |= only(seat);
        }
    }
}
