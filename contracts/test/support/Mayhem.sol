// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Arena} from "../../src/Arena.sol";
import {IArena, Resignation, Terms} from "../../src/IArena.sol";
import {Step} from "../../src/IRules.sol";
import {Round} from "../../src/Packing.sol";
import {Seats} from "../../src/Seats.sol";
import {GasBurner, Reenterer, Refuser, ReturnBomber} from "./Receivers.sol";
import {ScriptedRules} from "./ScriptedRules.sol";
import {Signing} from "./Signing.sol";
import {vm} from "./Test.sol";
import {Tracked, Tracker} from "./Tracker.sol";

/// @notice Plays several matches at once, at random, with lying Rules, hostile receivers, and
/// channels whose seats sign anything.
contract Mayhem {
    using Seats for uint8;
    using Signing for Tracked;
    using Tracker for Tracked;

    uint256 private constant TABLES = 3;
    uint256 private constant PLAYERS = 9;
    uint256 private constant FUNDS = 2 ** 120;
    address private constant SAFE = address(0x5afe);

    Arena public immutable ARENA = new Arena();
    ScriptedRules private immutable RULES = new ScriptedRules();
    uint8 private immutable SEATS;

    Tracked[TABLES] private games;
    uint256 private entropy;
    uint256 public started;

    constructor(uint8 seats) {
        SEATS = seats;
        bytes[4] memory hostile = [
            type(Refuser).runtimeCode,
            type(GasBurner).runtimeCode,
            type(ReturnBomber).runtimeCode,
            type(Reenterer).runtimeCode
        ];
        for (uint256 i; i < PLAYERS; ++i) {
            vm.deal(_player(i), FUNDS);
            if (i % 2 == 1) vm.etch(_player(i), hostile[i / 2]);
        }
    }

    /// @notice One random action on one random match.
    function act(uint256 seed) external {
        entropy = uint256(keccak256(abi.encode(entropy, seed)));
        uint256 table = _roll(TABLES);
        Tracked storage game = games[table];
        if (game.ended || game.sitters.length == 0) _offer(game);
        else if (!game.started) _seat(game);
        else if (game.round.deadline == 0) this.playInChannel(table);
        else _play(game);

        if (_roll(4) == 0) {
            address player = _player(_roll(PLAYERS));
            vm.prank(player);
            try ARENA.withdraw{gas: 200_000}(_roll(2) == 0 ? player : SAFE) {} catch {}
        }
    }

    /// @notice What the Arena must hold, by the events alone.
    function owed() external view returns (uint256 total) {
        for (uint256 i; i < TABLES; ++i) {
            Tracked storage game = games[i];
            if (game.ended) continue;
            uint256 bonds = game.started ? game.round.live.count() : game.sitters.length;
            total += game.sitters.length * game.terms.stake + bonds * game.terms.bond;
        }
        for (uint256 i; i < PLAYERS; ++i) {
            total += ARENA.credits(_player(i));
        }
    }

    /// @notice What has left the players' hands for good.
    function missing() external view returns (uint256 total) {
        total = PLAYERS * FUNDS - SAFE.balance;
        for (uint256 i; i < PLAYERS; ++i) {
            total -= _player(i).balance;
        }
    }

    /// @notice Takes all money out, with no help from the Rules.
    function windUp() external {
        RULES.script(Step({owing: 0, flagged: 0, state: ""}), ScriptedRules.Mood.Reverting);
        for (uint256 i; i < TABLES; ++i) {
            Tracked storage game = games[i];
            for (uint256 seat; seat < game.sitters.length; ++seat) {
                bytes memory call = abi.encodeCall(IArena.dispute, (game.table(), game.packedRound(), "", ""));
                _try(game, game.sitters[seat].player, 0, call);
            }
        }
        vm.warp(vm.getBlockTimestamp() + 2 days);
        for (uint256 i; i < TABLES; ++i) {
            _close(games[i]);
        }
        vm.warp(vm.getBlockTimestamp() + 2 * ARENA.GRACE_PERIOD());
        for (uint256 i; i < TABLES; ++i) {
            Tracked storage game = games[i];
            while (!game.started && !game.ended && game.sitters.length > 0) {
                require(
                    _try(
                        game,
                        game.sitters[0].player,
                        0,
                        abi.encodeCall(IArena.unseat, (game.terms, game.sitters))
                    )
                );
            }
            if (!game.started || game.ended) continue;
            if (_try(game, SAFE, 0, abi.encodeCall(IArena.slash, (game.table(), game.packedRound())))) {
                continue;
            }
            require(_try(game, SAFE, 0, abi.encodeCall(IArena.abandon, (game.table(), game.packedRound()))));
        }
        for (uint256 i; i < PLAYERS; ++i) {
            vm.prank(_player(i));
            ARENA.withdraw(SAFE);
        }
    }

    function _offer(Tracked storage game) private {
        Terms memory terms;
        (terms.host, terms.salt) = (_player(_roll(PLAYERS)), bytes32(entropy));
        (terms.rules, terms.seats, terms.clock) = (RULES, SEATS, 1 days);
        terms.stake = _roll(4) == 0 ? type(uint96).max : uint96(_roll(1000));
        terms.bond = _roll(4) == 0 ? type(uint96).max : uint96(_roll(100));
        terms.patience = uint32(_roll(2));
        terms.expiry = type(uint40).max;
        (game.terms, game.started, game.ended) = (terms, false, false);
        require(
            _try(
                game,
                terms.host,
                _deposit(game),
                abi.encodeCall(IArena.offer, (terms, Signing.signerOf(terms.host)))
            )
        );
        _seat(game);
    }

    function _seat(Tracked storage game) private {
        for (uint256 tries; tries < 3 * SEATS && !game.started && !game.ended; ++tries) {
            address player = _player(_roll(PLAYERS));
            _script(Seats.all(SEATS));
            if (_roll(8) == 0) {
                _try(game, player, 0, abi.encodeCall(IArena.unseat, (game.terms, game.sitters)));
            } else {
                _try(
                    game,
                    player,
                    _deposit(game),
                    abi.encodeCall(IArena.join, (game.terms, game.sitters, Signing.signerOf(player)))
                );
            }
        }
        if (game.started) ++started;
    }

    function _play(Tracked storage game) private {
        uint256 choice = _roll(16);
        address player = game.sitters[_roll(SEATS)].player;
        _script(game.round.live);
        if (choice < 10) {
            // Nearly all who owe a move make it, and then somebody advances.
            uint32 round = game.round.number;
            for (uint8 seat; seat < SEATS && !game.ended && game.round.number == round; ++seat) {
                if (_roll(8) == 0) continue;
                _try(
                    game,
                    game.sitters[seat].player,
                    0,
                    abi.encodeCall(IArena.move, (game.table(), game.packedRound(), "m"))
                );
            }
            _try(
                game,
                player,
                0,
                abi.encodeCall(IArena.advance, (game.table(), game.packedRound(), game.moves))
            );
        } else if (choice == 10) {
            bytes memory signatures = game.signState(address(ARENA), game.opened());
            _try(
                game, player, 0, abi.encodeCall(IArena.reopen, (game.table(), game.packedRound(), signatures))
            );
        } else if (choice < 13) {
            _try(game, player, 0, abi.encodeCall(IArena.resign, (game.table(), game.packedRound())));
        } else {
            uint256 late = game.round.deadline + 1 + (choice == 15 ? ARENA.GRACE_PERIOD() : 0);
            if (late > vm.getBlockTimestamp()) vm.warp(late);
            bytes4 selector = choice == 15 ? IArena.abandon.selector : IArena.slash.selector;
            _try(game, player, 0, abi.encodeWithSelector(selector, game.table(), game.packedRound()));
        }
    }

    /// @dev It is external only because the compiler runs out of stack if it may inline it.
    function playInChannel(uint256 number) external {
        Tracked storage game = games[number];
        (uint256 choice, address player) = (_roll(8), game.sitters[_roll(SEATS)].player);
        (bytes memory table, bytes memory round) = (game.table(), game.packedRound());
        _script(game.round.live);
        if (choice < 3) {
            Step memory step = _step(game.round.live);
            uint8 live = _roll(4) == 0 ? uint8(_roll(256)) : game.round.live;
            bytes memory state = Round.pack(game.round.number + uint32(_roll(9)), live, 0, step);
            bytes4 selector = step.owing == 0 ? IArena.settle.selector : IArena.dispute.selector;
            bytes memory signatures = game.signState(address(ARENA), state);
            _try(game, player, 0, abi.encodeWithSelector(selector, table, round, state, signatures));
        } else if (choice == 3) {
            Resignation memory given = Resignation({
                epoch: game.epoch(round), round: 0, seat: uint8(_roll(SEATS)), forfeitsBond: _roll(2) == 0
            });
            bytes memory signatures = game.signResignation(address(ARENA), given);
            _try(game, player, 0, abi.encodeCall(IArena.concede, (table, round, given, signatures)));
        } else if (choice == 4) {
            _try(game, player, 0, abi.encodeCall(IArena.resign, (table, round)));
        } else {
            vm.warp(vm.getBlockTimestamp() + 1 days + 1);
            _close(game);
        }
    }

    function _close(Tracked storage game) private {
        _try(game, SAFE, 0, abi.encodeCall(IArena.close, (game.table(), game.packedRound(), game.latest)));
    }

    function _script(uint8 live) private {
        RULES.script(_step(live), ScriptedRules.Mood(_roll(8) == 0 ? _roll(4) : 0));
    }

    /// @dev Mostly a plausible step, and sometimes a lie.
    function _step(uint8 live) private returns (Step memory step) {
        uint8 allowed = _roll(6) == 0 ? type(uint8).max : live;
        step = Step({owing: uint8(_roll(256)) & allowed, flagged: uint8(_roll(256)), state: ""});
        if (step.owing == 0 || _roll(8) == 0) {
            uint32[] memory shares = new uint32[](_roll(8) == 0 ? _roll(10) : SEATS);
            for (uint8 seat; seat < shares.length; ++seat) {
                if (allowed.has(seat)) shares[seat] = uint32(_roll(2) == 0 ? _roll(3) : _roll(2 ** 32));
            }
            (step.owing, step.state) = (0, abi.encode(shares));
        }
    }

    function _try(Tracked storage game, address sender, uint256 value, bytes memory call)
        private
        returns (bool ok)
    {
        vm.recordLogs();
        vm.prank(sender);
        (ok,) = address(ARENA).call{value: value}(call);
        // The recording also holds the events of a call that reverted.
        if (ok) game.follow();
        else vm.getRecordedLogs();
    }

    function _deposit(Tracked storage game) private view returns (uint256) {
        return uint256(game.terms.stake) + game.terms.bond;
    }

    function _roll(uint256 sides) private returns (uint256) {
        entropy = uint256(keccak256(abi.encode(entropy)));
        return entropy % sides;
    }

    function _player(uint256 number) private pure returns (address) {
        return address(uint160(uint256(keccak256(abi.encode("player", number)))));
    }
}
