// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena, Recorded, Sitter, Terms} from "../../src/IArena.sol";
import {Table} from "../../src/Packing.sol";
import {Vm, vm} from "./Test.sol";

struct Round {
    uint32 number;
    uint8 live;
    uint8 owing;
    uint8 flagged;
    uint40 deadline;
    bytes state;
}

/// @notice A match as a client knows it: from the events alone.
struct Tracked {
    Terms terms;
    Sitter[] sitters;
    Round round;
    Recorded[] moves;
    // The latest state of a channel.
    bytes latest;
    bool started;
    bool ended;
    uint8 winners;
}

library Tracker {
    function id(Tracked storage game) internal view returns (bytes32) {
        return keccak256(abi.encode(game.terms));
    }

    function table(Tracked storage game) internal view returns (bytes memory) {
        return Table.pack(id(game), game.terms, game.sitters);
    }

    function packedRound(Tracked storage game) internal view returns (bytes memory) {
        Round memory round = game.round;
        return
            abi.encodePacked(
                round.number, round.live, round.owing, round.flagged, round.deadline, round.state
            );
    }

    /// @notice Takes in the events since `vm.recordLogs`, which must all be this match's.
    function follow(Tracked storage game) internal {
        Vm.Log[] memory logs = vm.getRecordedLogs();
        for (uint256 i; i < logs.length; ++i) {
            (bytes32 kind, bytes memory data) = (logs[i].topics[0], logs[i].data);
            if (kind == IArena.Seated.selector) {
                game.sitters = abi.decode(data, (Sitter[]));
            } else if (kind == IArena.Shown.selector) {
                game.latest = abi.decode(data, (bytes));
            } else if (kind == IArena.RoundOpened.selector) {
                game.latest = abi.decode(data, (bytes));
                (game.round, game.started) = (_unpack(game.latest), true);
                delete game.moves;
            } else if (kind == IArena.Moved.selector) {
                (uint8 seat, bytes memory move) = abi.decode(data, (uint8, bytes));
                game.moves.push(Recorded({seat: seat, data: move}));
            } else if (kind == IArena.Ended.selector) {
                (game.winners, game.ended) = (abi.decode(data, (uint8)), true);
            }
        }
    }

    function _unpack(bytes memory packed) private pure returns (Round memory round) {
        for (uint256 i; i < 4; ++i) {
            round.number = round.number << 8 | uint8(packed[i]);
        }
        (round.live, round.owing, round.flagged) = (uint8(packed[4]), uint8(packed[5]), uint8(packed[6]));
        for (uint256 i = 7; i < 12; ++i) {
            round.deadline = round.deadline << 8 | uint8(packed[i]);
        }
        round.state = new bytes(packed.length - 12);
        for (uint256 i; i < round.state.length; ++i) {
            round.state[i] = packed[12 + i];
        }
    }
}
