// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Channels} from "./Channels.sol";
import {Clocks} from "./Clocks.sol";
import {Deposits} from "./Deposits.sol";
import {Doubts} from "./Doubts.sol";
import {Evidence, Recorded} from "./IArena.sol";
import {Step} from "./IRules.sol";
import {Header, Round, Table} from "./Packing.sol";
import {Seats} from "./Seats.sol";

/// @notice Play on the chain. IArena.sol describes the whole contract.
contract Arena is Deposits, Doubts, Channels {
    using Round for bytes;
    using Table for bytes;
    using Seats for uint8;

    uint256 public constant GRACE_PERIOD = 30 days;
    /// @notice The most bytes of a move that goes unchecked, and of a seal. The other seat must read both.
    uint256 public constant LONGEST_UNCHECKED = 4096;

    function move(
        bytes calldata table,
        bytes calldata round,
        bytes calldata data,
        bytes calldata seal,
        bytes[] calldata keys
    ) external {
        bytes32 tableHash = _authenticate(table, round);
        uint8 seat = _mover(table, round);
        require(seal.length <= LONGEST_UNCHECKED, SealTooLong());
        emit Moved(table.id(), seat, data, seal);
        uint256 overtime = Clocks.overtime(round, Seats.only(seat));

        if (round.owing() != Seats.only(seat)) {
            _check(table, round.state(), seat, data, keys);
            Inbox storage inbox = inboxes[table.id()];
            require(!inbox.seats.has(seat), NotYourMove());
            (inbox.seats, inbox.chain) = (inbox.seats | Seats.only(seat), _link(inbox.chain, seat, data));
            if (overtime != 0) inbox.overtime += overtime;
            return;
        }

        bytes[] memory moves = new bytes[](1);
        moves[0] = data;
        Step memory step = table.rules().advance(round.state(), moves);
        bytes32 doubt;
        if (round.live().count() == 2 && step.owing == round.idle() && data.length <= LONGEST_UNCHECKED) {
            doubt = _doubt(round.state(), data);
        } else {
            _check(table, round.state(), seat, data, keys);
        }
        _follow(table, tableHash, round, step, overtime, doubt);
    }

    /// @dev It has no deadline: every move was made in time, so nobody is late.
    function advance(bytes calldata table, bytes calldata round, Recorded[] calldata moves) external {
        bytes32 tableHash = _authenticate(table, round);
        Inbox memory inbox = inboxes[table.id()];
        bytes31 chain;
        for (uint256 i; i < moves.length; ++i) {
            chain = _link(chain, moves[i].seat, moves[i].data);
        }
        require(inbox.seats == round.owing() && chain == inbox.chain, MovesDoNotMatch());

        bytes[] memory bySeat = new bytes[](moves.length);
        for (uint256 i; i < moves.length; ++i) {
            bySeat[round.owing().countBelow(moves[i].seat)] = moves[i].data;
        }
        delete inboxes[table.id()];
        _follow(table, tableHash, round, table.rules().advance(round.state(), bySeat), inbox.overtime, 0);
    }

    /// @dev Without the blame, a seat could try a false move, and resign just ahead of the challenge.
    function resign(bytes calldata table, bytes calldata round) external {
        _authenticate(table, round);
        _resign(table, round, round.doubt() == 0 ? 0 : round.idle());
    }

    function justifyAndResign(bytes calldata table, bytes calldata round, Evidence calldata evidence)
        external
    {
        _authenticate(table, round);
        require(round.doubt() != 0 && !round.isChallenged(), NothingToJustify());
        _justify(table, round, round.idle().first(), evidence);
        _resign(table, round, 0);
    }

    function slash(bytes calldata table, bytes calldata round) external {
        _authenticate(table, round);
        require(!round.isChannel(), InChannel());
        uint8 late = Clocks.late(round, _waiting(table, round));
        require(late != 0, NobodyIsLate());

        emit Slashed(table.id(), late);
        if (late == round.live()) _refund(table, late);
        else _drop(table, round, late, late);
    }

    function abandon(bytes calldata table, bytes calldata round) external {
        _authenticate(table, round);
        (uint256 deadline, uint8 leaving) = (round.deadline() + table.reserve(), _waiting(table, round));
        if (round.isChannel()) {
            // Closing a dispute needs the Rules only to drop those who resigned.
            (deadline, leaving) = (disputes[table.id()].deadline, disputes[table.id()].resigning);
            require(leaving != 0, CannotAbandon());
        }
        require(block.timestamp > deadline + GRACE_PERIOD, CannotAbandon());
        // With fewer than two seats left, `slash` and `close` need no Rules. A winner who is slow to
        // call them keeps the win.
        require((round.live() & ~leaving).count() >= 2, CannotAbandon());
        _refund(table, round.live());
    }

    /// @dev Opens the round that the Rules say follows, or ends the match.
    function _follow(
        bytes calldata table,
        bytes32 tableHash,
        bytes calldata round,
        Step memory step,
        uint256 overtime,
        bytes32 doubt
    ) private {
        if (step.owing == 0) {
            return _award(table, round.live(), step.state, new uint256[](table.seats()));
        }
        Header memory next =
            Clocks.start(round.number() + 1, round.live(), table.clock(), round.reserves() - overtime);
        next.doubt = doubt;
        _open(table.id(), tableHash, next, step);
    }

    /// @param suspect The seat whose last move is unchecked, if there is one.
    function _resign(bytes calldata table, bytes calldata round, uint8 suspect) private {
        uint8 seat = _seatOf(table);
        require(round.live().has(seat), NotSeated());
        if (round.isChannel()) return _resignInChannel(table, round, seat);
        require(!round.isChallenged(), UnderChallenge());
        // Or a late seat could save its bond, and an accomplice could restart a late seat's clock.
        require(Clocks.late(round, _waiting(table, round)) == 0, ClockRanOut());

        emit Resigned(table.id(), seat);
        _drop(table, round, Seats.only(seat), round.flagged() | suspect);
    }

    function _link(bytes31 chain, uint8 seat, bytes calldata data) private pure returns (bytes31) {
        return bytes31(keccak256(abi.encode(chain, seat, data)));
    }
}
