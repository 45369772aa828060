// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Arena} from "../../src/Arena.sol";
import {Terms} from "../../src/IArena.sol";
import {Step} from "../../src/IRules.sol";
import {ScriptedRules} from "./ScriptedRules.sol";
import {Signing} from "./Signing.sol";
import {vm} from "./Test.sol";
import {Tracked, Tracker} from "./Tracker.sol";

/// @notice One match on scripted Rules. Each player starts with exactly one deposit.
abstract contract ArenaTest {
    using Tracker for Tracked;

    uint96 internal constant STAKE = 1000;
    uint96 internal constant BOND = 100;
    uint96 internal constant DEPOSIT = STAKE + BOND;
    uint32 internal constant CLOCK = 600;

    Arena internal arena = new Arena();
    ScriptedRules internal rules = new ScriptedRules();
    Tracked internal game;
    bool internal refusing;
    uint32 internal patience;

    function player(uint256 seat) internal pure returns (address) {
        return address(uint160(uint256(keccak256(abi.encode("player", seat)))));
    }

    function terms(uint8 seats) internal view returns (Terms memory made) {
        (made.host, made.rules, made.seats) = (player(0), rules, seats);
        (made.stake, made.bond, made.clock) = (STAKE, BOND, CLOCK);
        made.patience = patience;
        made.expiry = uint40(vm.getBlockTimestamp()) + 1 days;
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

    function begin(uint8 seats, uint8 owing, uint8 flagged) internal {
        script(owing, flagged);
        offer(terms(seats));
        for (uint8 seat = 1; seat < seats; ++seat) {
            join(seat);
        }
    }

    modifier by(uint256 seat) {
        vm.recordLogs();
        vm.prank(player(seat));
        _;
        // The recording also holds the events of a call that reverted.
        if (refusing) vm.getRecordedLogs();
        else game.follow();
        refusing = false;
    }

    function expectRefusal(bytes4 selector) internal {
        refusing = true;
        vm.expectRevert(selector);
    }

    function offer(Terms memory offered) internal by(0) {
        game.terms = offered;
        vm.deal(player(0), DEPOSIT);
        arena.offer{value: DEPOSIT}(offered, Signing.signerOf(player(0)));
    }

    function join(uint256 seat) internal by(seat) {
        vm.deal(player(seat), DEPOSIT);
        arena.join{value: DEPOSIT}(game.terms, game.sitters, Signing.signerOf(player(seat)));
    }

    function unseat(uint256 seat) internal by(seat) {
        arena.unseat(game.terms, game.sitters);
    }

    function move(uint256 seat, bytes memory data) internal by(seat) {
        arena.move(game.table(), game.packedRound(), data);
    }

    function resign(uint256 seat) internal by(seat) {
        arena.resign(game.table(), game.packedRound());
    }

    // These three are called by a stranger.

    function advance() internal by(99) {
        arena.advance(game.table(), game.packedRound(), game.moves);
    }

    function slash() internal by(99) {
        arena.slash(game.table(), game.packedRound());
    }

    function abandon() internal by(99) {
        arena.abandon(game.table(), game.packedRound());
    }

    function runOutTheClock() internal {
        vm.warp(game.round.deadline + 1);
    }

    function assertBalances(uint96[3] memory expected) internal view {
        for (uint256 seat; seat < 3; ++seat) {
            vm.assertEq(player(seat).balance, expected[seat]);
        }
    }
}
