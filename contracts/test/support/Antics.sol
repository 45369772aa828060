// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena, Resignation} from "../../src/IArena.sol";
import {Step} from "../../src/IRules.sol";
import {Seats} from "../../src/Seats.sol";
import {Dice} from "./Dice.sol";
import {Match} from "./Match.sol";
import {keysOf, STRANGER} from "./Players.sol";
import {ScriptedRules} from "./ScriptedRules.sol";
import {Signed} from "./Signing.sol";
import {vm} from "./Test.sol";

/// @notice What seats do to one match at random, with lying Rules, false moves, false challenges, and
/// channels whose seats sign anything.
abstract contract Antics is Dice {
    using Seats for uint8;

    uint32 internal constant CLOCK = 1 hours;
    uint32 internal constant LONGEST_RESERVE = 2 hours;
    uint256 internal constant GRACE_PERIOD = 30 days;

    ScriptedRules internal immutable RULES = ScriptedRules(vm.deployCode("ScriptedRules.sol:ScriptedRules"));
    uint8 internal immutable SEATS;

    /// @notice How often the Arena has taken each kind of call.
    mapping(bytes4 selector => uint256) public taken;

    constructor(uint8 seats) {
        SEATS = seats;
    }

    function _pay(Match game) internal {
        for (uint256 tries; tries < 3 * SEATS && !game.started() && !game.ended(); ++tries) {
            _script(Seats.all(SEATS));
            if (_oneIn(16 * uint256(SEATS))) {
                game.cancel(_oneIn(2) ? STRANGER : _roll(SEATS));
                _note(game, IArena.cancel.selector);
            } else {
                game.deposit(tries < SEATS ? _roll(SEATS) : tries % SEATS, game.price());
                _note(game, IArena.deposit.selector);
            }
        }
    }

    function _playOnTheChain(Match game) internal {
        uint256 choice = _roll(16);
        _script(game.live());
        if (_oneIn(4)) _wait(CLOCK + _roll(LONGEST_RESERVE / 4));
        if (game.isChallenged() && choice < 10 || game.isInDoubt() && choice < 7) {
            _doubt(game);
        } else if (choice < 10) {
            _move(game);
        } else if (choice < 12) {
            game.reopen(game.signReturn());
            _note(game, IArena.reopen.selector);
        } else if (choice == 12) {
            game.resign(_roll(SEATS));
            _note(game, IArena.resign.selector);
        } else if (choice == 13) {
            _resignDownToTwo(game);
        } else if (choice == 14) {
            _wait(CLOCK + _roll(2 * LONGEST_RESERVE));
            game.slash();
            _note(game, IArena.slash.selector);
        } else {
            _wait(GRACE_PERIOD + _roll(4 * LONGEST_RESERVE));
            game.abandon();
            _note(game, IArena.abandon.selector);
        }
    }

    function _playInAChannel(Match game) internal {
        (uint256 choice, uint256 seat) = (_roll(9), _roll(SEATS));
        _script(game.live());
        if (choice < 3) {
            _show(game, seat);
        } else if (choice == 3) {
            Resignation memory given = Resignation({
                epoch: game.epoch(), round: 0, seat: uint8(_roll(SEATS)), forfeitsBond: _oneIn(2)
            });
            game.concede(given, game.signResignation(given));
            _note(game, IArena.concede.selector);
        } else if (choice == 4) {
            game.resign(seat);
        } else if (choice < 8) {
            game.openDispute(seat);
            for (seat = 0; seat < SEATS; ++seat) {
                if (_oneIn(2 * uint256(SEATS))) continue;
                game.confirm(seat);
                _note(game, IArena.confirm.selector);
            }
        } else {
            _wait(CLOCK + _roll(2 * LONGEST_RESERVE));
            game.close();
            _note(game, IArena.close.selector);
        }
    }

    /// @dev Nearly all who owe a move make it, and then somebody advances.
    function _move(Match game) private {
        (uint32 round, uint8 live, uint8 owing) = (game.number(), game.live(), game.owing());
        // Mostly the turn passes between the last two seats, so that the move goes unchecked.
        if (live.count() == 2 && !_oneIn(4)) _scriptTurn(owing == live ? live : live & ~owing);
        for (uint8 seat; seat < SEATS && !game.ended() && game.number() == round; ++seat) {
            if (owing.has(seat) == _oneIn(8)) continue;
            bool isFalse = _oneIn(4 * owing.count());
            game.move(seat, isFalse ? bytes("cheat") : bytes("m"));
            if (!_note(game, IArena.move.selector) || !isFalse) continue;
            vm.assertTrue(
                !game.ended() && game.isInDoubt() && game.owing() == live & ~owing && live.count() == 2,
                "a false move passes only if the one other seat can challenge it"
            );
        }
        game.advance();
        _note(game, IArena.advance.selector);
    }

    /// @dev Chance alone would seldom leave two seats of eight, and only then do moves go unchecked.
    function _resignDownToTwo(Match game) private {
        uint8 first = uint8(_roll(SEATS));
        for (uint8 i; i < SEATS && game.live().count() > 2; ++i) {
            uint8 seat = (first + i) % SEATS;
            _scriptTurn(game.live() & ~Seats.only(seat));
            game.resign(seat);
        }
    }

    /// @dev Only for a match with an unchecked move.
    function _doubt(Match game) private {
        uint8 owing = game.owing().first();
        bool isTrue = keccak256(game.lastMove()) != keccak256("cheat");
        if (game.isChallenged()) {
            bool isInTime = vm.getBlockTimestamp() <= game.deadline() + game.reserve(owing);
            game.justify(game.evidence(keysOf(owing)));
            bool worked = _note(game, IArena.justify.selector);
            vm.assertTrue(worked == (isTrue && isInTime), "exactly a true move is justified in time");
            if (worked) vm.assertEq(game.winners(), Seats.only(owing), "a justified mover wins");
        } else if (_oneIn(4)) {
            uint8 mover = (game.live() & ~game.owing()).first();
            game.justifyAndResign(mover, game.evidence(keysOf(mover)));
            bool worked = _note(game, IArena.justifyAndResign.selector);
            vm.assertTrue(isTrue || !worked, "no false move is justified");
        } else {
            bool isInTime = vm.getBlockTimestamp() <= game.deadline() + game.reserve(owing);
            game.challenge(owing);
            vm.assertTrue(_note(game, IArena.challenge.selector) == isInTime, "a timely challenge is taken");
        }
    }

    function _show(Match game, uint256 seat) private {
        Step memory step = _step(game.live());
        uint32 number = game.number() + uint32(_roll(9));
        Signed memory shown = game.signed(number, game.live(), step.owing, step.flagged, step.state);
        if (_oneIn(3)) {
            // Any byte of the header but the round's number may be false.
            shown.state[4 + _roll(_oneIn(2) ? 1 : 73)] = bytes1(uint8(_roll(256)));
            shown = game.signedRound(shown.state);
        }
        if (step.owing == 0) game.settle(shown);
        else game.dispute(seat, shown);
        _note(game, step.owing == 0 ? IArena.settle.selector : IArena.dispute.selector);
    }

    function _script(uint8 live) private {
        RULES.script(_step(live), ScriptedRules.Mood(_oneIn(8) ? _roll(4) : 0));
    }

    /// @dev The first of `seats` is to move next.
    function _scriptTurn(uint8 seats) private {
        Step memory step = Step({owing: Seats.only(seats.first()), flagged: uint8(_roll(256)), state: ""});
        RULES.script(step, ScriptedRules.Mood.Obedient);
    }

    /// @dev Mostly a plausible step, and sometimes a lie.
    function _step(uint8 live) private returns (Step memory step) {
        uint8 allowed = _oneIn(6) ? type(uint8).max : live;
        step = Step({owing: uint8(_roll(256)) & allowed, flagged: uint8(_roll(256)), state: ""});
        if (step.owing == 0) step.owing = Seats.only(live.first());
        if (_oneIn(8)) {
            uint32[] memory shares = new uint32[](_oneIn(8) ? _roll(10) : SEATS);
            for (uint8 seat; seat < shares.length; ++seat) {
                if (allowed.has(seat)) shares[seat] = uint32(_oneIn(2) ? _roll(3) : _roll(2 ** 32));
            }
            (step.owing, step.state) = (0, abi.encode(shares));
        }
    }

    function _note(Match game, bytes4 selector) private returns (bool worked) {
        worked = game.worked();
        if (worked) ++taken[selector];
    }

    function _wait(uint256 period) internal {
        vm.warp(vm.getBlockTimestamp() + period);
    }
}
