// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

/// @dev A number that no seat has.
uint256 constant STRANGER = 99;

function player(uint256 number) pure returns (address) {
    return address(uint160(uint256(keccak256(abi.encode("player", number)))));
}

/// @notice A seat's two verifying keys under scripted Rules, which need only the first.
function keysOf(uint256 seat) pure returns (bytes[] memory keys) {
    keys = new bytes[](2);
    keys[0] = abi.encode("needed", seat);
    keys[1] = abi.encode("spare", seat);
}

function commitmentTo(bytes[] memory keys) pure returns (bytes32) {
    return keccak256(bytes.concat(keccak256(keys[0]), keccak256(keys[1])));
}
