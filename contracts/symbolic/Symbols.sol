// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

/// @notice The cheatcodes of halmos that are used here.
interface Cheats {
    function assume(bool condition) external pure;
    function createBytes(uint256 length, string calldata name) external pure returns (bytes memory);
    function createUint(uint256 bits, string calldata name) external pure returns (uint256);
    function deal(address account, uint256 balance) external;
    function etch(address account, bytes calldata code) external;
    function getCode(string calldata artifact) external view returns (bytes memory);
    function load(address account, bytes32 slot) external view returns (bytes32);
    function prank(address sender) external;
    function store(address account, bytes32 slot, bytes32 value) external;
    function warp(uint256 timestamp) external;
}

Cheats constant VM = Cheats(address(uint160(uint256(keccak256("hevm cheat code")))));
Cheats constant SVM = Cheats(address(uint160(uint256(keccak256("svm cheat code")))));

function any(uint256 bits) pure returns (uint256) {
    return SVM.createUint(bits, "any");
}

/// @dev Any number below `count`, as a constant on each of so many paths.
function pick(uint256 count) pure returns (uint256 picked) {
    while (picked + 1 < count && any(1) == 1) ++picked;
}

// The functions below give 1 for true and 0 for false. Solidity's `&&` and `||` would each split the path.

function equal(uint256 a, uint256 b) pure returns (uint256 truth) {
    assembly ("memory-safe") {
        truth := eq(a, b)
    }
}

function atMost(uint256 a, uint256 b) pure returns (uint256 truth) {
    assembly ("memory-safe") {
        truth := iszero(gt(a, b))
    }
}

function differ(uint256 a, uint256 b) pure returns (uint256) {
    return equal(a, b) ^ 1;
}

function implies(uint256 premise, uint256 conclusion) pure returns (uint256) {
    return (premise ^ 1) | conclusion;
}
