// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Clocks} from "./Clocks.sol";
import {Terms} from "./IArena.sol";
import {Step} from "./IRules.sol";
import {Header, Seconds, Table} from "./Packing.sol";
import {Rounds} from "./Rounds.sol";
import {Seats} from "./Seats.sol";

/// @notice A match from its first deposit until it starts or is called off.
/// @dev Its slot holds the deposits' deadline and the seats that have paid, and no hash. So one deposit
/// cannot invalidate another in flight, and no round's digest is so small that it could pass for them.
abstract contract Deposits is Rounds {
    using Seats for uint8;

    /// @notice The most seconds from the first deposit to the last, so that no start comes as a surprise.
    uint256 public constant DEPOSIT_TIME = 10 minutes;

    function deposit(Terms calldata terms) external payable {
        (bytes32 id, uint40 due, uint8 paid) = _pending(terms);
        uint8 seat = _sender(terms);
        require(seat != 0, NotSeated());
        require(paid & seat == 0, AlreadyPaid());
        require(block.timestamp <= due, Overdue());
        require(msg.value == uint256(terms.stake) + terms.bond, WrongDeposit());

        emit Deposited(id, msg.sender, due);
        if ((paid | seat).count() == terms.sitters.length) _start(id, terms);
        else hashes[id] = bytes32(uint256(due) << 8 | paid | seat);
    }

    function cancel(Terms calldata terms) external {
        (bytes32 id, uint40 due, uint8 paid) = _pending(terms);
        require(_sender(terms) != 0 || block.timestamp > due, NotSeated());

        hashes[id] = ENDED;
        emit Ended(id, 0);
        for (uint8 seat; seat < terms.sitters.length; ++seat) {
            if (paid.has(seat)) _pay(id, terms.sitters[seat].player, uint256(terms.stake) + terms.bond);
        }
    }

    function _start(bytes32 id, Terms calldata terms) private {
        uint8 seats = uint8(terms.sitters.length);
        bytes32 context = keccak256(abi.encode(block.chainid, address(this), id));
        Step memory step = terms.rules.start(context, terms.config, seats);
        require(step.owing != 0, BadStep());

        Header memory header = Clocks.start(0, Seats.all(seats), terms.clock, 0);
        for (uint8 seat; seat < seats; ++seat) {
            header.reserves |= Seconds.only(seat, terms.reserve);
        }
        if (terms.patience != 0) header.deadline = 0;
        _open(id, keccak256(Table.pack(id, terms)), header, step);
    }

    /// @dev Reads a match that has not started. Terms that are new are checked and announced.
    function _pending(Terms calldata terms) private returns (bytes32 id, uint40 due, uint8 paid) {
        id = keccak256(abi.encode(terms));
        uint256 stored = uint256(hashes[id]);
        require(hashes[id] != ENDED && stored >> 48 == 0, NotPending());
        // forge-lint: disable-next-line(unsafe-typecast)
        if (stored != 0) return (id, uint40(stored >> 8), uint8(stored));

        require(terms.sitters.length >= 2 && terms.sitters.length <= Seats.MAX, BadTerms());
        require(terms.clock > 0, BadTerms());
        emit Offered(id, terms);
        due = Clocks.fromNow(DEPOSIT_TIME);
        if (terms.expiry < due) due = terms.expiry;
    }

    /// @dev The set of the sender's seat, which is empty if it has none. A player who is named twice can pay
    /// only for its first seat, so such a match never starts.
    function _sender(Terms calldata terms) private view returns (uint8) {
        for (uint8 seat; seat < terms.sitters.length; ++seat) {
            if (terms.sitters[seat].player == msg.sender) return Seats.only(seat);
        }
        return 0;
    }
}
