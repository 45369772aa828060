// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena} from "../../src/IArena.sol";
import {vm} from "./Test.sol";

contract Refuser {
    receive() external payable {
        revert();
    }
}

contract GasBurner {
    receive() external payable {
        assembly ("memory-safe") {
            invalid()
        }
    }
}

contract ReturnBomber {
    receive() external payable {
        assembly ("memory-safe") {
            revert(0, 100000)
        }
    }
}

/// @notice On being paid, it tries to take its credit again, and keeps whatever it gets.
contract Reenterer {
    receive() external payable {
        if (IArena(msg.sender).credits(address(this)) > 0) IArena(msg.sender).withdraw(address(this));
    }
}

/// @notice On being paid, it repeats a call to the payer, and notes whether that worked.
contract Replayer {
    /// @dev A contract whose code is the call. Reading it from storage would use up a payment's gas.
    address private holder;
    bool public worked;

    function arm(bytes calldata call) external {
        holder = address(0xca11);
        vm.etch(holder, call);
    }

    receive() external payable {
        (bool ok,) = msg.sender.call(holder.code);
        if (ok) worked = true;
    }
}
