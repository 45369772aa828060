// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

/// @notice Ties many words to a proof by three public inputs.
/// @dev The prover sends a digest, which its circuit shows to be a hash of the words that it used. The
/// circuit and this library each evaluate their words as a polynomial, at the sum of that digest and the
/// Keccak hash of the words here. The point depends on both lists, so two that differ cannot be made to
/// agree there. `gadgets/fold.rs` in the circuits' crate is the other side.
library Fold {
    /// @dev The order of the circuits' field.
    uint256 internal constant R = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001;

    error OutsideTheField();

    /// @param words Whole words, of which the first is the highest coefficient. Each must be in the field,
    /// since two that differ by its order would pass for each other.
    function fold(bytes memory words, uint256 digest) internal pure returns (uint256 hash, uint256 value) {
        hash = toField(keccak256(words));
        uint256 point = addmod(hash, digest, R);
        bool isInField = true;
        assembly ("memory-safe") {
            let end := add(add(words, 0x20), mload(words))
            for { let next := add(words, 0x20) } lt(next, end) { next := add(next, 0x20) } {
                isInField := and(isInField, lt(mload(next), R))
                value := addmod(mulmod(value, point, R), mload(next), R)
            }
        }
        require(isInField, OutsideTheField());
    }

    /// @notice A hash that fits the circuits' field.
    function toField(bytes32 hash) internal pure returns (uint256) {
        return uint256(hash) >> 8;
    }
}
