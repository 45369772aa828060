// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Channels} from "./Channels.sol";
import {Recorded, Sitter, Terms} from "./IArena.sol";
import {Step} from "./IRules.sol";
import {Round, Table} from "./Packing.sol";
import {Seats} from "./Seats.sol";

/// @notice Offers, and play on the chain. IArena.sol describes the whole contract.
contract Arena is Channels {
    using Round for bytes;
    using Table for bytes;
    using Seats for uint8;

    uint256 public constant GRACE_PERIOD = 30 days;

    // Offers

    function offer(Terms calldata terms, address signer) external payable returns (bytes32 id) {
        require(terms.host == msg.sender && terms.clock > 0, BadTerms());
        require(terms.seats >= 2 && terms.seats <= Seats.MAX, BadTerms());
        require(terms.guests.length == 0 || terms.guests.length + 1 >= terms.seats, BadTerms());
        _checkDeposit(terms);
        id = keccak256(abi.encode(terms));
        require(hashes[id] == 0, AlreadyOffered());

        Sitter[] memory seated = new Sitter[](1);
        seated[0] = Sitter({player: msg.sender, signer: signer});
        hashes[id] = _offerDigest(id, seated);
        emit Offered(id, terms.rules, terms);
        emit Seated(id, seated);
    }

    function join(Terms calldata terms, Sitter[] calldata sitters, address signer) external payable {
        bytes32 id = _authenticate(terms, sitters);
        _checkDeposit(terms);
        require(_find(sitters) == sitters.length, AlreadySeated());
        require(_isInvited(terms.guests), NotInvited());

        Sitter[] memory seated = new Sitter[](sitters.length + 1);
        for (uint256 seat; seat < sitters.length; ++seat) {
            seated[seat] = sitters[seat];
        }
        seated[sitters.length] = Sitter({player: msg.sender, signer: signer});
        emit Seated(id, seated);
        if (seated.length < terms.seats) {
            hashes[id] = _offerDigest(id, seated);
            return;
        }

        bytes32 context = keccak256(abi.encode(block.chainid, address(this), id));
        Step memory step = terms.rules.start(context, terms.config, terms.seats);
        require(step.owing != 0, BadStep());
        uint40 deadline = terms.patience == 0 ? _in(terms.clock) : 0;
        _open(id, keccak256(Table.pack(id, terms, seated)), deadline, 0, Seats.all(terms.seats), step);
    }

    function unseat(Terms calldata terms, Sitter[] calldata sitters) external {
        bytes32 id = _authenticate(terms, sitters);
        uint256 leaver = _find(sitters);
        require(leaver < sitters.length, NotSeated());

        Sitter[] memory seated = new Sitter[](sitters.length - 1);
        for (uint256 seat; seat < seated.length; ++seat) {
            seated[seat] = sitters[seat < leaver ? seat : seat + 1];
        }
        hashes[id] = seated.length == 0 ? ENDED : _offerDigest(id, seated);
        emit Seated(id, seated);
        if (seated.length == 0) emit Ended(id, 0);
        _pay(id, msg.sender, uint256(terms.stake) + terms.bond);
    }

    // Play

    function move(bytes calldata table, bytes calldata round, bytes calldata data) external {
        bytes32 tableHash = _authenticate(table, round);
        require(!round.isChannel(), InChannel());
        // Late moves are refused, or a staller could wait for each slash and front-run it.
        require(block.timestamp <= round.deadline(), ClockRanOut());
        uint8 seat = _seatOf(table);
        require(round.owing().has(seat), NotYourMove());
        table.rules().check(round.state(), seat, data);
        emit Moved(table.id(), seat, data);

        if (round.owing() == Seats.only(seat)) {
            bytes[] memory moves = new bytes[](1);
            moves[0] = data;
            _advance(table, tableHash, round, moves);
        } else {
            Inbox memory inbox = inboxes[table.id()];
            require(!inbox.seats.has(seat), NotYourMove());
            inboxes[table.id()] =
                Inbox({seats: inbox.seats | Seats.only(seat), chain: _link(inbox.chain, seat, data)});
        }
    }

    /// @dev It has no deadline: every move was made in time, so nobody is late.
    function advance(bytes calldata table, bytes calldata round, Recorded[] calldata moves) external {
        bytes32 tableHash = _authenticate(table, round);
        bytes31 chain;
        for (uint256 i; i < moves.length; ++i) {
            chain = _link(chain, moves[i].seat, moves[i].data);
        }
        require(_late(table, round) == 0 && chain == inboxes[table.id()].chain, MovesDoNotMatch());

        bytes[] memory bySeat = new bytes[](moves.length);
        for (uint256 i; i < moves.length; ++i) {
            bySeat[round.owing().countBelow(moves[i].seat)] = moves[i].data;
        }
        delete inboxes[table.id()];
        _advance(table, tableHash, round, bySeat);
    }

    function resign(bytes calldata table, bytes calldata round) external {
        _authenticate(table, round);
        uint8 seat = _seatOf(table);
        require(round.live().has(seat), NotSeated());
        if (round.isChannel()) return _resignInChannel(table, round, seat);
        // Or a late seat could save its bond, and an accomplice could restart a late seat's clock.
        require(block.timestamp <= round.deadline(), ClockRanOut());

        emit Resigned(table.id(), seat);
        _drop(table, round, Seats.only(seat), round.flagged());
    }

    function slash(bytes calldata table, bytes calldata round) external {
        _authenticate(table, round);
        require(!round.isChannel(), InChannel());
        require(block.timestamp > round.deadline(), ClockStillRunning());
        uint8 late = _late(table, round);
        require(late != 0, NobodyIsLate());

        emit Slashed(table.id(), late);
        if (late == round.live()) _refund(table, late);
        else _drop(table, round, late, late);
    }

    function abandon(bytes calldata table, bytes calldata round) external {
        _authenticate(table, round);
        (uint256 deadline, uint8 leaving) = (round.deadline(), _late(table, round));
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

    function _advance(bytes calldata table, bytes32 tableHash, bytes calldata round, bytes[] memory moves)
        private
    {
        Step memory step = table.rules().advance(round.state(), moves);
        if (step.owing == 0) _award(table, round.live(), step.state, new uint256[](table.seats()));
        else _open(table.id(), tableHash, _deadline(table), round.number() + 1, round.live(), step);
    }

    function _checkDeposit(Terms calldata terms) private view {
        require(block.timestamp <= terms.expiry, OfferExpired());
        require(msg.value == uint256(terms.stake) + terms.bond, WrongDeposit());
    }

    function _authenticate(Terms calldata terms, Sitter[] calldata sitters)
        private
        view
        returns (bytes32 id)
    {
        id = keccak256(abi.encode(terms));
        require(hashes[id] == _offerDigest(id, sitters), StaleView());
    }

    /// @dev It hashes more bytes than a round's digest does, so neither can pass for the other.
    function _offerDigest(bytes32 id, Sitter[] memory sitters) private pure returns (bytes32) {
        return keccak256(abi.encode(id, sitters));
    }

    function _link(bytes31 chain, uint8 seat, bytes calldata data) private pure returns (bytes31) {
        return bytes31(keccak256(abi.encode(chain, seat, data)));
    }

    function _late(bytes calldata table, bytes calldata round) private view returns (uint8) {
        return round.owing() & ~inboxes[table.id()].seats;
    }

    /// @dev The sender's seat, or the number of seats.
    function _find(Sitter[] calldata sitters) private view returns (uint256 seat) {
        while (seat < sitters.length && sitters[seat].player != msg.sender) ++seat;
    }

    function _isInvited(address[] calldata guests) private view returns (bool invited) {
        for (uint256 i; i < guests.length; ++i) {
            if (guests[i] == msg.sender) return true;
        }
        return guests.length == 0;
    }
}
