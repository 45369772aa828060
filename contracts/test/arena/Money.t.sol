// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Mayhem} from "../support/Mayhem.sol";
import {vm} from "../support/Test.sol";

abstract contract MoneyInvariants {
    struct FuzzSelector {
        address addr;
        bytes4[] selectors;
    }

    Mayhem private mayhem;

    function seats() internal pure virtual returns (uint8);

    function setUp() public {
        mayhem = new Mayhem(seats());
    }

    function targetContracts() public view returns (address[] memory targets) {
        targets = new address[](1);
        targets[0] = address(mayhem);
    }

    function targetSelectors() public view returns (FuzzSelector[] memory targets) {
        targets = new FuzzSelector[](1);
        targets[0] = FuzzSelector({addr: address(mayhem), selectors: new bytes4[](1)});
        targets[0].selectors[0] = Mayhem.act.selector;
    }

    function invariant_moneyAddsUp() public view {
        uint256 held = address(mayhem.ARENA()).balance;
        vm.assertEq(held, mayhem.owed(), "the Arena holds exactly its open matches plus credits");
        vm.assertEq(held, mayhem.missing(), "money goes only to the players");
    }

    function afterInvariant() public {
        vm.assertTrue(mayhem.started() >= 3, "the run really played matches");
        mayhem.windUp();
        vm.assertEq(address(mayhem.ARENA()).balance, 0, "no money is stuck");
    }
}

contract TwoSeatsTest is MoneyInvariants {
    function seats() internal pure override returns (uint8) {
        return 2;
    }
}

contract ThreeSeatsTest is MoneyInvariants {
    function seats() internal pure override returns (uint8) {
        return 3;
    }
}

contract EightSeatsTest is MoneyInvariants {
    function seats() internal pure override returns (uint8) {
        return 8;
    }
}
