// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Bank} from "./Bank.sol";
import {Clocks} from "./Clocks.sol";
import {Step} from "./IRules.sol";
import {hashOf, Header, Round, Table} from "./Packing.sol";
import {Seats} from "./Seats.sol";

/// @notice How a running match opens a round, drops seats and ends, whoever asks for it.
/// @dev A running match holds every seat's stake and every live seat's bond. There is no
/// reentrancy lock: Rules are called statically, and money leaves only after a match's last write.
abstract contract Rounds is Bank {
    using Round for bytes;
    using Table for bytes;
    using Seats for uint8;

    /// @dev The moves so far in a round with several movers. They are kept out of the digest, so
    /// that one seat's move cannot invalidate another's in flight.
    struct Inbox {
        uint8 seats;
        bytes31 chain;
        // What those seats took from their reserves, as `Seconds`.
        uint256 overtime;
    }

    /// @dev An ended match keeps its slot, or its id and so its proofs could be used again.
    bytes32 internal constant ENDED = bytes32(uint256(1));

    mapping(bytes32 id => bytes32) internal hashes;
    mapping(bytes32 id => Inbox) internal inboxes;

    /// @dev At least one live seat is not among `seats`. Those among `blamed` lose their bonds too.
    function _drop(bytes calldata table, bytes calldata round, uint8 seats, uint8 blamed) internal {
        uint256 overtime = inboxes[table.id()].overtime + Clocks.overtime(round, _waiting(table, round));
        delete inboxes[table.id()];
        uint8 live = round.live() & ~seats;
        uint256[] memory due = new uint256[](table.seats());
        _split(due, table.bond() * (seats & blamed).count(), live.equalShares(due.length));
        _returnBonds(table, seats & ~blamed, due);

        Step memory step;
        if (live.count() == 1) step.state = abi.encode(live.equalShares(due.length));
        else step = table.rules().drop(round.state(), seats);

        if (step.owing == 0) {
            _award(table, live, step.state, due);
        } else {
            Header memory next =
                Clocks.start(round.number() + 1, live, table.clock(), round.reserves() - overtime);
            _open(table.id(), keccak256(table), next, step);
            _payAll(table, due);
        }
    }

    function _open(bytes32 id, bytes32 tableHash, Header memory own, Step memory step) internal {
        require(step.owing & ~own.live == 0, BadStep());
        bytes memory header = Round.pack(own, step);
        hashes[id] = _digest(tableHash, keccak256(header), keccak256(step.state));
        emit RoundOpened(id, bytes.concat(header, step.state));
    }

    /// @dev Ends the match with the pot split as the final state says.
    function _award(bytes calldata table, uint8 live, bytes memory finalState, uint256[] memory due)
        internal
    {
        uint32[] memory shares = abi.decode(finalState, (uint32[]));
        require(shares.length == due.length, BadStep());
        uint8 winners = Seats.withShares(shares);
        require(winners != 0 && winners & ~live == 0, BadStep());
        _split(due, table.stake() * due.length, shares);
        _end(table, live, winners, due);
    }

    /// @dev Seats that dropped out earlier get their stakes too: nobody has won them.
    function _refund(bytes calldata table, uint8 live) internal {
        delete inboxes[table.id()];
        uint256[] memory due = new uint256[](table.seats());
        for (uint256 seat; seat < due.length; ++seat) {
            due[seat] = table.stake();
        }
        _end(table, live, 0, due);
    }

    /// @dev Pays each seat what it is `due`, and the live seats their bonds.
    function _end(bytes calldata table, uint8 live, uint8 winners, uint256[] memory due) private {
        _returnBonds(table, live, due);
        hashes[table.id()] = ENDED;
        emit Ended(table.id(), winners);
        _payAll(table, due);
    }

    function _returnBonds(bytes calldata table, uint8 seats, uint256[] memory due) private pure {
        for (uint8 seat; seat < due.length; ++seat) {
            if (seats.has(seat)) due[seat] += table.bond();
        }
    }

    function _payAll(bytes calldata table, uint256[] memory due) private {
        for (uint256 seat; seat < due.length; ++seat) {
            _pay(table.id(), table.player(seat), due[seat]);
        }
    }

    /// @dev The seats that have yet to move in this round.
    function _waiting(bytes calldata table, bytes calldata round) internal view returns (uint8) {
        return round.owing() & ~inboxes[table.id()].seats;
    }

    function _authenticate(bytes calldata table, bytes calldata round)
        internal
        view
        returns (bytes32 tableHash)
    {
        tableHash = hashOf(table);
        bytes32 digest = _digest(tableHash, hashOf(round[:Round.HEADER_BYTES]), hashOf(round.state()));
        require(hashes[table.id()] == digest, StaleView());
    }

    /// @dev The state is hashed apart, so that a challenge costs the same whatever its size.
    function _digest(bytes32 tableHash, bytes32 headerHash, bytes32 stateHash)
        internal
        pure
        returns (bytes32)
    {
        return keccak256(abi.encode(tableHash, headerHash, stateHash));
    }

    function _seatOf(bytes calldata table) internal view returns (uint8) {
        for (uint8 seat; seat < table.seats(); ++seat) {
            if (table.player(seat) == msg.sender) return seat;
        }
        revert NotSeated();
    }
}
