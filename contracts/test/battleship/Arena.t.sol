// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Arena} from "../../src/Arena.sol";
import {Evidence, IArena, Sitter, Terms} from "../../src/IArena.sol";
import {IRules} from "../../src/IRules.sol";
import {BattleshipRules} from "../../src/battleship/BattleshipRules.sol";
import {Match, newMatch} from "../support/Match.sol";
import {commitmentTo, player} from "../support/Players.sol";
import {Signed, signerOf} from "../support/Signing.sol";
import {vm} from "../support/Test.sol";
import {RecordedGame} from "./RecordedGame.sol";

/// @notice The recorded game in the Arena, with its real proofs and verifiers.
contract BattleshipArenaTest is RecordedGame {
    uint96 private constant STAKE = 0.01 ether;
    uint96 private constant BOND = 0.001 ether;
    uint96 private constant DEPOSIT = STAKE + BOND;

    Arena private arena = Arena(vm.deployCode("Arena.sol:Arena"));
    Match private game;

    function test_onlyTheLastMoveOfAGameNeedsAKey() public {
        uint256 last = moves.length - 1;
        playUntil(last);
        game.expectRefusal(IArena.WrongKeys.selector);
        game.moveWith(last % 2, moves[last], "", new bytes[](0));
        game.moveWith(last % 2, moves[last], "", turnKeyAlone());
        assertBalances(2 * STAKE + BOND, BOND);
    }

    function test_aFalseMoveIsChallengedAndItsMoverSlashed() public {
        playUntil(3);
        game.moveWith(1, withWord(moves[3], 9, wordAt(moves[3], 9) ^ 1), "", new bytes[](0));
        game.challenge(0);

        Evidence memory evidence = game.evidence(keys);
        game.expectRefusal(BattleshipRules.InvalidProof.selector);
        game.justify(evidence);
        // A cheater can make a key under which its proof passes, but the terms name another.
        evidence.keys[1] = new bytes(keys[1].length);
        game.expectRefusal(IArena.WrongKeys.selector);
        game.justify(evidence);
        (evidence.move, evidence.keys) = (moves[3], keys);
        game.expectRefusal(IArena.WrongEvidence.selector);
        game.justify(evidence);

        vm.warp(game.deadline() + game.reserve(1) + 1);
        game.slash();
        assertBalances(2 * DEPOSIT, 0);
    }

    function test_aTrueSetUpIsJustifiedButNotWithTheHashOfItsKey() public {
        playUntil(1);
        game.challenge(1);
        game.expectRefusal(BattleshipRules.InvalidProof.selector);
        game.justify(game.evidence(turnKeyAlone()));
        game.justify(game.evidence(keys));
        assertBalances(2 * DEPOSIT, 0);
    }

    function test_aTrueTurnIsJustifiedAndNoLackOfGasConvictsItsMover() public {
        playUntil(4);
        game.challenge(0);
        Evidence memory evidence = game.evidence(turnKeyAlone());
        game.tolerateRefusals();
        uint256 limit;
        for (; !game.ended(); limit += 1999) {
            game.limitGas(limit);
            game.justify(evidence);
            vm.assertTrue(game.worked() == game.ended());
        }
        vm.assertLe(200_000, limit);
        assertBalances(0, 2 * DEPOSIT);
    }

    /// forge-config: default.isolate = true
    function test_aTurnCostsAtMostSeventyThousandGas() public {
        playUntil(4);
        bytes memory seal = abi.encodePacked(context, context, context);
        bytes[] memory none;
        bytes memory call = abi.encodeCall(IArena.move, (game.table(), game.round(), moves[4], seal, none));
        vm.assertLe(transact(0, 0, call), 70_000);
    }

    /// forge-config: default.isolate = true
    function test_aGameInAChannelCostsAtMostTwoHundredAndTwentyThousandGas() public {
        Terms memory agreed = terms();
        agreed.patience = 60;
        game = newMatch(arena, agreed);
        bytes memory deposit = abi.encodeCall(IArena.deposit, (agreed));
        uint256 total = transact(1, DEPOSIT, deposit) + transact(0, DEPOSIT, deposit);

        Signed memory last = game.signed(90, 3, 0, 0, stepAt(moves.length, context).state);
        bytes memory table = game.table();
        total += transact(
            0, 0, abi.encodeCall(IArena.settle, (table, game.round(), last.state, last.signatures))
        );
        vm.assertTrue(game.ended());
        vm.assertLe(total, 220_000);
    }

    /// @return gasUsed That of a whole transaction, in a test that isolates its calls.
    function transact(uint256 seat, uint256 value, bytes memory call) private returns (uint256 gasUsed) {
        vm.deal(player(seat), 1 ether);
        vm.recordLogs();
        vm.prank(player(seat));
        (bool ok,) = address(arena).call{value: value}(call);
        gasUsed = vm.lastCallGas().gasTotalUsed;
        vm.assertTrue(ok);
        vm.assertLe(21_000 + 4 * call.length, gasUsed);
        game.follow();
    }

    function terms() private view returns (Terms memory made) {
        (made.rules, made.config, made.stake, made.bond) = (rules, LADDER, STAKE, BOND);
        (made.clock, made.reserve, made.confirmations) = (60, 900, 1);
        made.expiry = type(uint40).max;
        made.relays = "wss://one.example wss://two.example wss://three.example";
        made.sitters = new Sitter[](2);
        for (uint256 seat; seat < 2; ++seat) {
            made.sitters[seat] = Sitter({
                player: player(seat), signer: signerOf(player(seat)), nonce: context, keys: commitmentTo(keys)
            });
        }
    }

    /// @dev The proofs were made for a fixed context, so the match is given the first state for that.
    function playUntil(uint256 round) private {
        vm.mockCall(address(rules), bytes.concat(IRules.start.selector), abi.encode(stepAt(0, context)));
        game = newMatch(arena, terms());
        for (uint256 seat; seat < 2; ++seat) {
            vm.deal(player(seat), DEPOSIT);
            game.deposit(seat, DEPOSIT);
        }
        for (uint256 i; i < round; ++i) {
            game.moveWith(i % 2, moves[i], "", new bytes[](0));
        }
    }

    function turnKeyAlone() private view returns (bytes[] memory given) {
        given = keys;
        given[0] = bytes.concat(keccak256(given[0]));
    }

    function assertBalances(uint256 first, uint256 second) private view {
        vm.assertEq(player(0).balance, first);
        vm.assertEq(player(1).balance, second);
    }
}
