// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena, Recorded, Sitter, Terms} from "../../src/IArena.sol";
import {slice, Vm, vm} from "./Test.sol";

/// @notice A match as a client knows it: from the events alone.
/// @dev It packs and unpacks by itself, so that the tests also pin the layouts of Packing.sol.
abstract contract Tracker {
    IArena public immutable ARENA;
    bytes32 public immutable ID;

    bytes public table;
    address[] internal players;

    // The deposits.
    uint8 public paid;
    uint40 public due;
    bool public started;
    bool public ended;
    uint8 public winners;

    // The open round.
    bytes public header = new bytes(77);
    bytes public state;
    Recorded[] internal recorded;
    bytes public lastMove;
    bytes public stateBeforeLastMove;

    // The open dispute.
    uint40 public windowEnd;
    uint8 public resigning;
    uint8 public confirmed;
    bytes public latest;

    /// @notice The joined selectors of the last call's events.
    bytes public events;

    constructor(IArena arena, Terms memory terms) {
        ARENA = arena;
        ID = keccak256(abi.encode(terms));
        table = abi.encodePacked(ID, terms.rules, terms.stake, terms.bond, terms.clock, terms.reserve);
        for (uint256 seat; seat < terms.sitters.length; ++seat) {
            Sitter memory sitter = terms.sitters[seat];
            table = abi.encodePacked(table, sitter.player, sitter.signer, sitter.keys);
            players.push(sitter.player);
        }
    }

    /// @notice Takes in the events since `vm.recordLogs`, which must account for the Arena's digest.
    function follow() public {
        Vm.Log[] memory logs = vm.getRecordedLogs();
        delete events;
        for (uint256 i; i < logs.length; ++i) {
            if (logs[i].topics[1] != ID) continue;
            events = bytes.concat(events, logs[i].topics[0]);
            _take(logs[i].topics, logs[i].data);
        }
        vm.assertEq(ARENA.digests(ID), _digest(), "the events tell the whole state");
    }

    function round() public view returns (bytes memory) {
        return bytes.concat(header, state);
    }

    function moves() external view returns (Recorded[] memory) {
        return recorded;
    }

    function seats() external view returns (uint256) {
        return players.length;
    }

    function number() public view returns (uint32) {
        return uint32(_field(0, 4));
    }

    function live() public view returns (uint8) {
        return uint8(_field(4, 1));
    }

    function owing() public view returns (uint8) {
        return uint8(_field(5, 1));
    }

    function flagged() public view returns (uint8) {
        return uint8(_field(6, 1));
    }

    function deadline() public view returns (uint256) {
        return _field(7, 5);
    }

    function isChallenged() public view returns (bool) {
        return _field(12, 1) != 0;
    }

    function reserves() public view returns (uint256) {
        return _field(13, 32);
    }

    function reserve(uint256 seat) public view returns (uint256) {
        return _field(13 + 4 * seat, 4);
    }

    function isInDoubt() public view returns (bool) {
        return _field(45, 32) != 0;
    }

    function _roundDigest(bytes memory ofHeader) internal view returns (bytes32) {
        return keccak256(abi.encode(keccak256(table), keccak256(ofHeader), keccak256(state)));
    }

    function _take(bytes32[] memory topics, bytes memory data) private {
        bytes32 kind = topics[0];
        if (kind == IArena.Offered.selector) {
            vm.assertEq(keccak256(data), ID, "the offer gives the whole terms");
        } else if (kind == IArena.Deposited.selector) {
            uint8 seat;
            while (abi.decode(bytes.concat(topics[2]), (address)) != players[seat]) ++seat;
            paid |= uint8(2 ** seat);
            due = abi.decode(data, (uint40));
        } else if (kind == IArena.RoundOpened.selector) {
            bytes memory packed = abi.decode(data, (bytes));
            header = slice(packed, 0, 77);
            state = slice(packed, 77, packed.length);
            (latest, started) = (packed, true);
            delete recorded;
        } else if (kind == IArena.Moved.selector) {
            (uint8 seat, bytes memory move) = abi.decode(data, (uint8, bytes));
            recorded.push(Recorded({seat: seat, data: move}));
            lastMove = move;
            stateBeforeLastMove = state;
        } else if (kind == IArena.Disputed.selector) {
            (, windowEnd) = abi.decode(data, (uint8, uint40));
        } else if (kind == IArena.Shown.selector) {
            (latest, confirmed) = (abi.decode(data, (bytes)), 0);
        } else if (kind == IArena.Confirmed.selector) {
            confirmed |= uint8(2 ** abi.decode(data, (uint8)));
        } else if (kind == IArena.Resigning.selector) {
            resigning |= uint8(2 ** abi.decode(data, (uint8)));
        } else if (kind == IArena.Closed.selector) {
            (windowEnd, resigning, confirmed) = (0, 0, 0);
        } else if (kind == IArena.Ended.selector) {
            (winners, ended) = (abi.decode(data, (uint8)), true);
        }
    }

    function _digest() private view returns (bytes32 digest) {
        if (ended) return bytes32(uint256(1));
        if (!started) return bytes32(uint256(due) << 8 | paid);
        digest = _roundDigest(header);
        if (windowEnd == 0) return digest;
        return keccak256(abi.encode(digest, windowEnd, resigning, confirmed, keccak256(latest)));
    }

    function _field(uint256 offset, uint256 length) private view returns (uint256) {
        return uint256(bytes32(slice(header, offset, offset + length))) >> (256 - 8 * length);
    }
}
