// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena} from "../../src/IArena.sol";
import {Mayhem} from "../support/Mayhem.sol";
import {vm} from "../support/Test.sol";

/// @dev Each action also asserts that no reserve grows, that no false move escapes a challenge, and that
/// the events tell the whole state.
abstract contract MoneyInvariants {
    struct FuzzSelector {
        address addr;
        bytes4[] selectors;
    }

    Mayhem internal mayhem;

    function seats() internal pure virtual returns (uint8);

    function setUp() public {
        mayhem = Mayhem(vm.deployCode("Mayhem.sol:Mayhem", abi.encode(seats())));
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

    function test_theRandomPlayGetsEveryKindOfCallThrough() public {
        for (uint256 seed; seed < 800; ++seed) {
            mayhem.act(seed);
        }
        bytes4[16] memory calls = [
            IArena.deposit.selector,
            IArena.cancel.selector,
            IArena.move.selector,
            IArena.advance.selector,
            IArena.challenge.selector,
            IArena.justify.selector,
            IArena.resign.selector,
            IArena.justifyAndResign.selector,
            IArena.slash.selector,
            IArena.abandon.selector,
            IArena.settle.selector,
            IArena.concede.selector,
            IArena.dispute.selector,
            IArena.confirm.selector,
            IArena.close.selector,
            IArena.reopen.selector
        ];
        for (uint256 i; i < calls.length; ++i) {
            vm.assertLe(1, mayhem.taken(calls[i]));
        }
    }
}

contract EightSeatsTest is MoneyInvariants {
    function seats() internal pure override returns (uint8) {
        return 8;
    }
}
