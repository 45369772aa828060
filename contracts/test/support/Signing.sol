// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Resignation} from "../../src/IArena.sol";
import {Seats} from "../../src/Seats.sol";
import {slice, vm} from "./Test.sol";
import {Tracker} from "./Tracker.sol";

/// @notice A packed round, with a signature from each live seat.
struct Signed {
    bytes state;
    bytes signatures;
}

/// @dev A player's address is also its session key.
function signerOf(address player) pure returns (address) {
    return vm.addr(uint160(player));
}

/// @notice Signs for every live seat of a match.
abstract contract Signing is Tracker {
    /// @notice The epoch of the open channel, or of one that would open in this round.
    function epoch() public view returns (bytes32) {
        return _roundDigest(_channelHeader());
    }

    /// @notice A state of the channel, with the reserves as they are on the chain.
    function signed(uint32 itsNumber, uint8 itsLive, uint8 itsOwing, uint8 itsFlagged, bytes memory itsState)
        public
        view
        returns (Signed memory)
    {
        bytes memory head = abi.encodePacked(itsNumber, itsLive, itsOwing, itsFlagged);
        return signedRound(bytes.concat(head, slice(_channelHeader(), 7, 77), itsState));
    }

    function signedRound(bytes memory packed) public view returns (Signed memory) {
        bytes32 kind = keccak256("State(bytes32 epoch,uint32 round,bytes32 hash)");
        uint32 itsNumber = uint32(bytes4(slice(packed, 0, 4)));
        bytes memory data = abi.encode(kind, epoch(), itsNumber, keccak256(packed));
        return Signed({state: packed, signatures: _sign(data)});
    }

    /// @notice The signatures that `reopen` needs in this round.
    function signReturn() public view returns (bytes memory) {
        return signedRound(bytes.concat(_channelHeader(), state, slice(header, 45, 77))).signatures;
    }

    function signResignation(Resignation memory resignation) public view returns (bytes memory) {
        bytes32 kind = keccak256("Resignation(bytes32 epoch,uint32 round,uint8 seat,bool forfeitsBond)");
        return _sign(abi.encode(kind, resignation));
    }

    /// @dev The header without its deadline, challenge and doubt.
    function _channelHeader() private view returns (bytes memory) {
        return abi.encodePacked(slice(header, 0, 7), new bytes(6), reserves(), new bytes(32));
    }

    function _sign(bytes memory data) private view returns (bytes memory signatures) {
        bytes32 kind =
            keccak256("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)");
        bytes32 domain =
            keccak256(abi.encode(kind, keccak256("Fogbound"), keccak256("2"), vm.getChainId(), ARENA));
        bytes32 message = keccak256(abi.encodePacked(hex"1901", domain, keccak256(data)));
        uint8 signers = live();
        for (uint8 seat; seat < players.length; ++seat) {
            if (!Seats.has(signers, seat)) continue;
            (uint8 v, bytes32 r, bytes32 s) = vm.sign(uint160(players[seat]), message);
            signatures = abi.encodePacked(signatures, r, s, v);
        }
    }
}
