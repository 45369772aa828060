// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Resignation} from "../../src/IArena.sol";
import {Seats} from "../../src/Seats.sol";
import {vm} from "./Test.sol";
import {Tracked, Tracker} from "./Tracker.sol";

/// @notice Signs for every live seat of a match. A player's address is also its session key.
library Signing {
    using Tracker for Tracked;

    function signerOf(address player) internal pure returns (address) {
        return vm.addr(uint160(player));
    }

    function epoch(Tracked storage game, bytes memory opening) internal view returns (bytes32) {
        return keccak256(abi.encode(keccak256(game.table()), keccak256(opening)));
    }

    /// @notice The round on the chain, without its deadline.
    function opened(Tracked storage game) internal view returns (bytes memory round) {
        round = game.packedRound();
        for (uint256 i = 7; i < 12; ++i) {
            round[i] = 0;
        }
    }

    function signState(Tracked storage game, address arena, bytes memory state)
        internal
        view
        returns (bytes memory)
    {
        bytes32 kind = keccak256("State(bytes32 epoch,uint32 round,bytes32 hash)");
        // forge-lint: disable-next-line(unsafe-typecast)
        uint32 number = uint32(bytes4(state));
        return _sign(game, arena, abi.encode(kind, epoch(game, opened(game)), number, keccak256(state)));
    }

    function signResignation(Tracked storage game, address arena, Resignation memory resignation)
        internal
        view
        returns (bytes memory)
    {
        bytes32 kind = keccak256("Resignation(bytes32 epoch,uint32 round,uint8 seat,bool forfeitsBond)");
        return _sign(game, arena, abi.encode(kind, resignation));
    }

    function _sign(Tracked storage game, address arena, bytes memory data)
        private
        view
        returns (bytes memory signatures)
    {
        bytes32 kind = keccak256(
            "EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)"
        );
        bytes32 domain =
            keccak256(abi.encode(kind, keccak256("Fogbound"), keccak256("1"), vm.getChainId(), arena));
        bytes32 message = keccak256(abi.encodePacked(hex"1901", domain, keccak256(data)));
        for (uint8 seat; seat < game.sitters.length; ++seat) {
            if (!Seats.has(game.round.live, seat)) continue;
            (uint8 v, bytes32 r, bytes32 s) = vm.sign(uint160(game.sitters[seat].player), message);
            signatures = abi.encodePacked(signatures, r, s, v);
        }
    }
}
