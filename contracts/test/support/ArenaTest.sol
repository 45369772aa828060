// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Arena} from "../../src/Arena.sol";
import {Sitter, Terms} from "../../src/IArena.sol";
import {Step} from "../../src/IRules.sol";
import {Match, newMatch} from "./Match.sol";
import {commitmentTo, keysOf, player} from "./Players.sol";
import {ScriptedRules} from "./ScriptedRules.sol";
import {Signed, signerOf} from "./Signing.sol";
import {vm} from "./Test.sol";

/// @notice One match on scripted Rules. Each player starts with exactly one deposit.
abstract contract ArenaTest {
    uint96 internal constant STAKE = 1000;
    uint96 internal constant BOND = 100;
    uint96 internal constant DEPOSIT = STAKE + BOND;
    uint32 internal constant CLOCK = 600;
    uint32 internal constant RESERVE = 900;
    uint32 internal constant WINDOW = CLOCK + RESERVE;

    Arena internal arena = Arena(vm.deployCode("Arena.sol:Arena"));
    ScriptedRules internal rules = ScriptedRules(vm.deployCode("ScriptedRules.sol:ScriptedRules"));
    Match internal game;
    uint32 internal patience;

    /// @dev It is public only because the compiler runs out of stack if it may inline it.
    function terms(uint8 seats) public view returns (Terms memory made) {
        (made.rules, made.stake, made.bond) = (rules, STAKE, BOND);
        (made.clock, made.reserve, made.patience) = (CLOCK, RESERVE, patience);
        made.expiry = uint40(vm.getBlockTimestamp()) + 1 days;
        made.sitters = new Sitter[](seats);
        for (uint256 seat; seat < seats; ++seat) {
            Sitter memory sitter = made.sitters[seat];
            (sitter.player, sitter.signer) = (player(seat), signerOf(player(seat)));
            sitter.keys = commitmentTo(keysOf(seat));
        }
    }

    function script(uint8 owing, uint8 flagged) internal {
        rules.script(Step({owing: owing, flagged: flagged, state: ""}), ScriptedRules.Mood.Obedient);
    }

    function scriptEnd(uint32[3] memory shares, uint8 seats) internal {
        uint32[] memory list = new uint32[](seats);
        for (uint256 seat; seat < seats && seat < 3; ++seat) {
            list[seat] = shares[seat];
        }
        rules.script(Step({owing: 0, flagged: 0, state: abi.encode(list)}), ScriptedRules.Mood.Obedient);
    }

    function breakRules(ScriptedRules.Mood mood) internal {
        rules.script(Step({owing: 1, flagged: 0, state: ""}), mood);
    }

    /// @dev The Arena hears nothing of it yet.
    function agree(Terms memory agreed) internal {
        game = newMatch(arena, agreed);
    }

    function deposit(uint256 seat) internal {
        vm.deal(player(seat), DEPOSIT);
        game.deposit(seat, DEPOSIT);
    }

    function start(Terms memory agreed) internal {
        agree(agreed);
        for (uint256 seat; seat < agreed.sitters.length; ++seat) {
            deposit(seat);
        }
    }

    function begin(uint8 seats, uint8 owing, uint8 flagged) internal {
        script(owing, flagged);
        start(terms(seats));
    }

    /// @dev Seat 0 makes a move that goes unchecked, and seat 1 owes the answer.
    function beginInDoubt(bytes memory data) internal {
        begin(2, 1, 0);
        script(2, 0);
        game.moveWith(0, data, "", new bytes[](0));
    }

    /// @dev A state of the channel in which seat 0 owes a move, and seat 1 is flagged.
    function stateAt(uint32 number) internal view returns (Signed memory) {
        return game.signed(number, game.live(), 1, 2, "state");
    }

    function won(uint256 seat) internal view returns (Signed memory) {
        uint32[] memory shares = new uint32[](game.seats());
        shares[seat] = 1;
        return game.signed(9, game.live(), 0, 0, abi.encode(shares));
    }

    function expectRefusal(bytes4 selector) internal {
        game.expectRefusal(selector);
    }

    function wait(uint256 period) internal {
        vm.warp(vm.getBlockTimestamp() + period);
    }

    /// @dev Goes to the first moment at which a seat with a whole reserve is late.
    function runOutTheClock() internal {
        vm.warp(game.deadline() + RESERVE + 1);
    }

    function assertBalances(uint96[3] memory expected) internal view {
        for (uint256 seat; seat < 3; ++seat) {
            vm.assertEq(player(seat).balance, expected[seat]);
        }
    }
}
