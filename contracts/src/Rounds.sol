// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Bank} from "./Bank.sol";
import {Step} from "./IRules.sol";
import {Round, Table} from "./Packing.sol";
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
    }

    /// @dev An ended match keeps its slot, or its id and so its proofs could be used again.
    bytes32 internal constant ENDED = bytes32(uint256(1));

    mapping(bytes32 id => bytes32) internal hashes;
    mapping(bytes32 id => Inbox) internal inboxes;

    /// @dev At least one live seat is not among `seats`. Those among `blamed` lose their bonds too.
    function _drop(bytes calldata table, bytes calldata round, uint8 seats, uint8 blamed) internal {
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
            _open(table.id(), keccak256(table), _deadline(table), round.number() + 1, live, step);
            _payAll(table, due);
        }
    }

    function _open(
        bytes32 id,
        bytes32 tableHash,
        uint40 deadline,
        uint32 number,
        uint8 live,
        Step memory step
    ) internal {
        require(step.owing & ~live == 0, BadStep());
        bytes memory round = Round.pack(number, live, deadline, step);
        hashes[id] = _roundDigest(tableHash, keccak256(round));
        emit RoundOpened(id, round);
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

    /// @dev One clock period from now.
    function _deadline(bytes calldata table) internal view returns (uint40) {
        return _in(table.clock());
    }

    function _in(uint32 period) internal view returns (uint40) {
        // 40 bits of seconds last for 34,000 years.
        // forge-lint: disable-next-line(unsafe-typecast)
        return uint40(block.timestamp) + period;
    }

    function _authenticate(bytes calldata table, bytes calldata round)
        internal
        view
        returns (bytes32 tableHash)
    {
        tableHash = keccak256(table);
        require(hashes[table.id()] == _roundDigest(tableHash, keccak256(round)), StaleView());
    }

    function _roundDigest(bytes32 tableHash, bytes32 roundHash) internal pure returns (bytes32 digest) {
        assembly ("memory-safe") {
            mstore(0, tableHash)
            mstore(0x20, roundHash)
            digest := keccak256(0, 0x40)
        }
    }

    function _seatOf(bytes calldata table) internal view returns (uint8) {
        for (uint8 seat; seat < table.seats(); ++seat) {
            if (table.player(seat) == msg.sender) return seat;
        }
        revert NotSeated();
    }
}
