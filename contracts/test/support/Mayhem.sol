// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Arena} from "../../src/Arena.sol";
import {Sitter, Terms} from "../../src/IArena.sol";
import {Step} from "../../src/IRules.sol";
import {Seats} from "../../src/Seats.sol";
import {Antics} from "./Antics.sol";
import {Match, newMatch} from "./Match.sol";
import {commitmentTo, keysOf, player, STRANGER} from "./Players.sol";
import {GasBurner, Reenterer, Refuser, ReturnBomber} from "./Receivers.sol";
import {ScriptedRules} from "./ScriptedRules.sol";
import {signerOf} from "./Signing.sol";
import {vm} from "./Test.sol";

/// @notice Plays several matches at once, at random, among players of whom some are hostile receivers.
contract Mayhem is Antics {
    using Seats for uint8;

    uint256 private constant TABLES = 3;
    uint256 private constant PLAYERS = 9;
    uint256 private constant FUNDS = 2 ** 120;
    address private constant SAFE = address(0x5afe);

    Arena public immutable ARENA = Arena(vm.deployCode("Arena.sol:Arena"));

    Match[TABLES] private games;
    uint256[TABLES] private stakes;
    /// @dev The matches keep their own times, or one's wait would make the seats of all others late.
    uint256[TABLES] private times;
    uint256 public started;

    constructor(uint8 seats) Antics(seats) {
        bytes[4] memory hostile = [
            type(Refuser).runtimeCode,
            type(GasBurner).runtimeCode,
            type(ReturnBomber).runtimeCode,
            type(Reenterer).runtimeCode
        ];
        for (uint256 i; i < PLAYERS; ++i) {
            vm.deal(player(i), FUNDS);
            if (i % 2 == 1) vm.etch(player(i), hostile[i / 2]);
        }
        for (uint256 table; table < TABLES; ++table) {
            times[table] = 1;
            _agree(table);
        }
    }

    /// @notice One random action on one random match.
    function act(uint256 seed) external {
        entropy = uint256(keccak256(abi.encode(entropy, seed)));
        uint256 table = _roll(TABLES);
        vm.warp(times[table]);
        if (games[table].ended()) _agree(table);

        Match game = games[table];
        if (!game.started()) {
            _pay(game);
            if (game.started()) ++started;
            else _wait(_roll(15 minutes));
        } else {
            uint256 reserves = game.reserves();
            if (game.deadline() == 0) _playInAChannel(game);
            else _playOnTheChain(game);
            _assertNoReserveGrew(reserves, game.reserves());
        }
        times[table] = vm.getBlockTimestamp();

        if (_oneIn(4)) {
            address receiver = player(_roll(PLAYERS));
            vm.prank(receiver);
            try ARENA.withdraw{gas: 200_000}(_oneIn(2) ? receiver : SAFE) {} catch {}
        }
        // Any state may be a match's last, so some are wound up at once.
        if (_oneIn(16)) _end(table);
    }

    /// @notice What the Arena must hold, by the events alone.
    function owed() external view returns (uint256 total) {
        for (uint256 table; table < TABLES; ++table) {
            Match game = games[table];
            if (game.ended()) continue;
            uint256 payers = game.paid().count();
            uint256 bonds = game.started() ? game.live().count() : payers;
            total += payers * stakes[table] + bonds * (game.price() - stakes[table]);
        }
        for (uint256 i; i < PLAYERS; ++i) {
            total += ARENA.credits(player(i));
        }
    }

    /// @notice What has left the players' hands for good.
    function missing() external view returns (uint256 total) {
        total = PLAYERS * FUNDS - SAFE.balance;
        for (uint256 i; i < PLAYERS; ++i) {
            total -= player(i).balance;
        }
    }

    /// @notice Takes all money out.
    function windUp() external {
        for (uint256 table; table < TABLES; ++table) {
            _end(table);
        }
        for (uint256 i; i < PLAYERS; ++i) {
            vm.prank(player(i));
            ARENA.withdraw(SAFE);
        }
    }

    /// @dev Ends a match with one call by one seat at most, and with no help from the Rules.
    function _end(uint256 table) private {
        Match game = games[table];
        if (game.ended()) return;
        vm.warp(times[table]);
        RULES.script(Step({owing: 0, flagged: 0, state: ""}), ScriptedRules.Mood.Reverting);
        if (game.started()) game.openDispute(game.live().first());
        _wait(CLOCK + LONGEST_RESERVE + 1);
        game.cancel(STRANGER);
        game.close();
        _wait(CLOCK + LONGEST_RESERVE + 1);
        game.slash();
        _wait(GRACE_PERIOD);
        game.abandon();
        vm.assertTrue(game.ended(), "every match can be ended");
    }

    function _agree(uint256 table) private {
        Terms memory terms;
        (terms.rules, terms.clock) = (RULES, CLOCK);
        terms.reserve = uint32(_oneIn(4) ? 0 : _roll(LONGEST_RESERVE + 1));
        terms.stake = _oneIn(4) ? type(uint96).max : uint96(_roll(1000));
        terms.bond = _oneIn(4) ? type(uint96).max : uint96(_roll(100));
        terms.patience = uint32(_roll(2));
        terms.expiry = uint40(times[table] + _roll(CLOCK));
        terms.sitters = new Sitter[](SEATS);
        uint256 first = _roll(PLAYERS);
        for (uint256 seat; seat < SEATS; ++seat) {
            address holder = player((first + seat) % PLAYERS);
            terms.sitters[seat] = Sitter({
                player: holder,
                signer: signerOf(holder),
                nonce: bytes32(entropy),
                keys: commitmentTo(keysOf(seat))
            });
        }
        stakes[table] = terms.stake;
        games[table] = newMatch(ARENA, terms);
        games[table].tolerateRefusals();
    }

    function _assertNoReserveGrew(uint256 earlier, uint256 later) private pure {
        for (uint256 shift; shift < 256; shift += 32) {
            vm.assertLe(later << shift >> 224, earlier << shift >> 224, "no reserve grows");
        }
    }
}
