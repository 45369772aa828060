// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Evidence, Recorded, Resignation, Sitter, Terms} from "../src/IArena.sol";
import {IRules} from "../src/IRules.sol";
import {Fields, Planted} from "./Planted.sol";
import {any, equal, implies, pick, VM} from "./Symbols.sol";

/// @notice "Money adds up", as one step of an induction on the Arena's real bytecode: from a state in
/// which it holds its matches plus credits, no call leads to one in which it holds anything else, or in
/// which a reserve has grown.
/// @dev Times, reserves, doubts, signatures, the sender, and the seats that owe, have moved, are flagged,
/// resign, confirm or win are symbolic. Symbolic amounts multiply the paths, so they are tried in the
/// deposits, in a withdrawal, and in one case of each kind of payout.
contract MoneyAddsUp is Planted {
    /// @dev Seat 1 alone owes a move, and then the Rules name these winners, or else seat 0 to move.
    modifier anyAmounts(uint256 named) {
        fund(any(96), any(96), any(120), any(120));
        planted = Fields(5, 7, 2, 0, 1 << 30, 0, 0, 0);
        (nextOwing, winners) = (named == 0 ? 1 : 0, named);
        _;
    }

    /// @dev A drop has a path for each mix of deadlines and for each outcome, so those are tried apart.
    modifier noReserves() {
        planted.reserves = 0;
        _;
    }

    modifier oneOutcome() {
        (planted.flagged, nextOwing) = (0, 1);
        _;
    }

    /// @dev Yices, the default solver, does not finish on these sums.
    /// @custom:halmos --solver z3
    function check_anyAmountsInAWin() public anyAmounts(7) running {
        VM.prank(player(1));
        arena.move(table, round, "", "", new bytes[](0));
    }

    function check_anyAmountsInASlash() public anyAmounts(0) running {
        arena.slash(table, round);
    }

    function check_anyAmountsInARefund() public anyAmounts(0) running {
        arena.abandon(table, round);
    }

    function check_depositAndCancel() public anyAmounts(0) {
        Terms memory terms;
        (terms.rules, terms.clock, terms.reserve) = (IRules(address(this)), CLOCK, uint32(any(32)));
        (terms.stake, terms.bond, terms.expiry) = (uint96(stake), uint96(bond), uint40(any(40)));
        terms.sitters = new Sitter[](3);
        for (uint256 seat; seat < 3; ++seat) {
            terms.sitters[seat].player = player(seat);
        }
        VM.assume(block.timestamp > 0);
        for (uint256 paid; paid < 3; ++paid) {
            address sender = player(pick(4));
            VM.warp(block.timestamp + any(16));
            if (any(1) == 1) {
                VM.prank(sender);
                arena.cancel(terms);
                assert(held() == 0);
                return;
            }
            uint256 value = any(100);
            VM.deal(sender, value);
            VM.prank(sender);
            arena.deposit{value: value}(terms);
            assert(held() == (paid + 1) * (stake + bond));
        }
    }

    function check_withdraw() public anyAmounts(0) {
        address to = player(pick(4));
        VM.prank(player(pick(2)));
        arena.withdraw(to);
        assert(held() == 0);
    }

    function check_move() public running {
        VM.prank(player(pick(4)));
        arena.move(table, round, "", "", new bytes[](0));
    }

    function check_challenge() public running {
        VM.prank(player(pick(4)));
        arena.challenge(table, round, keccak256(""));
    }

    function check_justify() public running {
        Evidence memory evidence;
        arena.justify(table, round, evidence);
    }

    function check_justifyAndResign() public running {
        Evidence memory evidence;
        VM.prank(player(pick(4)));
        arena.justifyAndResign(table, round, evidence);
    }

    function check_advance() public running {
        Recorded[] memory moves = new Recorded[](2);
        (moves[0].seat, moves[1].seat) = (0, uint8(1 + pick(2)));
        arena.advance(table, round, moves);
    }

    function check_resign() public noReserves running {
        VM.prank(player(pick(4)));
        arena.resign(table, round);
    }

    function check_anyReservesInAResignation() public oneOutcome running {
        VM.prank(player(1));
        arena.resign(table, round);
    }

    function check_slash() public noReserves running {
        arena.slash(table, round);
    }

    function check_anyReservesInASlash() public oneOutcome running {
        arena.slash(table, round);
    }

    function check_abandon() public running {
        arena.abandon(table, round);
    }

    function check_settle() public running {
        arena.settle(table, round, bytes.concat(pack(anyFields()), shares()), signatures());
    }

    function check_concede() public running {
        Resignation memory given = Resignation(bytes32(load(HASHES, 0)), 6, uint8(pick(4)), any(1) == 1);
        arena.concede(table, round, given, signatures());
    }

    /// @dev The state that is shown must be like the one that `close` and `confirm` are tried with.
    function check_dispute() public running {
        (Fields memory shown, bytes memory signed) = (anyFields(), signatures());
        VM.prank(player(pick(4)));
        arena.dispute(table, round, pack(shown), signed);
        assert(equal(shown.live, planted.live) & equal(shown.reserves, planted.reserves) == 1);
        assert(shown.owing != 0);
    }

    function check_confirm() public running {
        assumeThatTheDisputeIsSound();
        VM.prank(player(pick(4)));
        arena.confirm(table, round, latest);
    }

    function check_close() public running {
        assumeThatTheDisputeIsSound();
        arena.close(table, round, latest);
    }

    function check_reopen() public running {
        arena.reopen(table, round, signatures());
    }

    /// @dev Only a channel has a dispute, and its state has a mover unless the Rules are asked for one.
    function assumeThatTheDisputeIsSound() private view {
        uint256 resigning = uint8(load(DISPUTES, 0) >> 72);
        VM.assume(equal(planted.deadline, 0) & implies(equal(nextOwing, 0), equal(resigning, 0) ^ 1) == 1);
    }
}
