// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena} from "./IArena.sol";

/// @notice The Arena's payments. No receiver can block another's.
abstract contract Bank is IArena {
    /// @dev Enough for a smart wallet. A receiver that needs more is credited instead.
    uint256 private constant PAYMENT_GAS = 50_000;

    mapping(address player => uint256) public credits;

    function withdraw(address to) external {
        uint256 amount = credits[msg.sender];
        credits[msg.sender] = 0;
        emit Withdrawn(msg.sender, to, amount);
        require(to != address(0) && _send(to, amount, gasleft()), TransferFailed());
    }

    /// @dev Adds exactly `amount` to `due`. The last seat with a share gets the odd wei.
    function _split(uint256[] memory due, uint256 amount, uint32[] memory shares) internal pure {
        uint256 total;
        for (uint256 seat; seat < shares.length; ++seat) {
            total += shares[seat];
        }
        for (uint256 seat; total > 0; ++seat) {
            uint256 part = amount * shares[seat] / total;
            due[seat] += part;
            amount -= part;
            total -= shares[seat];
        }
    }

    function _pay(bytes32 id, address player, uint256 amount) internal {
        if (amount == 0) return;
        bool credited = !_send(player, amount, PAYMENT_GAS);
        if (credited) credits[player] += amount;
        emit Paid(id, player, amount, credited);
    }

    /// @dev In assembly, because Solidity would copy the receiver's return data at our expense.
    function _send(address to, uint256 amount, uint256 gasLimit) private returns (bool sent) {
        assembly ("memory-safe") {
            sent := call(gasLimit, to, amount, 0, 0, 0, 0)
        }
    }
}
