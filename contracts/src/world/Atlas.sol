// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

/// @notice One leaf of the atlas. All of it is zero until somebody has entered the room.
struct Room {
    // Its facts, sealed under its seed.
    uint256 record;
    // The seats that have stood in it.
    uint8 knowers;
}

/// @notice A room, and the other node at each level above it.
struct Opening {
    Room room;
    bytes32[10] path;
}

/// @notice The 32x32 rooms of the `open` mode, as a Merkle tree. A position is `32 * y + x`, and the
/// directions are up, right, down and left.
library Atlas {
    /// @dev The first of the hall's four rooms. They never get a record.
    uint256 private constant HALL = 16 * 32 + 16;
    /// @dev The bits that tell the rooms of a 2x2 block apart.
    uint256 private constant IN_BLOCK = 33;

    function start(uint8 seat) internal pure returns (uint256) {
        return HALL + (seat & 1) + (seat & 2) * 16;
    }

    function isHall(uint256 position) internal pure returns (bool) {
        return position & ~IN_BLOCK == HALL;
    }

    function isShrine(uint256 position) internal pure returns (bool) {
        return (position % 32) % 3 == 0 && (position / 32) % 3 == 0;
    }

    /// @notice The number of the key that a door takes if it is locked, which is the same from both sides.
    function lock(uint256 position, uint256 direction) internal pure returns (uint256) {
        return (position % 32 + position / 32 + [0, 2, 1, 1][direction]) % 3;
    }

    function diagonal(uint256 position) internal pure returns (uint256) {
        return position ^ IN_BLOCK;
    }

    /// @notice Beyond the world's edge it gives a room of the hall, which is as empty.
    function beside(uint256 position, uint256 direction) internal pure returns (bool exists, uint256) {
        if (direction == 0 && position >= 32) return (true, position - 32);
        if (direction == 1 && position % 32 != 31) return (true, position + 1);
        if (direction == 2 && position < 31 * 32) return (true, position + 32);
        if (direction == 3 && position % 32 != 0) return (true, position - 1);
        return (false, HALL);
    }

    function root(Opening memory opening, uint256 position) internal pure returns (bytes32 node) {
        node = hash(bytes32(opening.room.record), bytes32(uint256(opening.room.knowers)));
        for (uint256 level; level < opening.path.length; ++level) {
            bytes32 other = opening.path[level];
            node = (position >> level) & 1 == 0 ? hash(node, other) : hash(other, node);
        }
    }

    /// @dev Two zeros give zero, so that the paths through empty parts are cheap to send.
    function hash(bytes32 left, bytes32 right) internal pure returns (bytes32 node) {
        if (left | right == 0) return 0;
        assembly ("memory-safe") {
            mstore(0, left)
            mstore(0x20, right)
            node := keccak256(0, 0x40)
        }
    }
}
