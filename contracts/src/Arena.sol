// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena, Recorded, Terms} from "./IArena.sol";
import {Step} from "./IRules.sol";
import {Round, Table} from "./Packing.sol";
import {Seats} from "./Seats.sol";

/// @dev A running match holds every seat's stake and every live seat's bond. There is no
/// reentrancy lock: Rules are called statically, and money leaves only after a match's last write.
contract Arena is IArena {
    using Round for bytes;
    using Table for bytes;
    using Seats for uint8;

    /// @dev The moves so far in a round with several movers. They are kept out of the digest, so
    /// that one seat's move cannot invalidate another's in flight.
    struct Inbox {
        uint8 seats;
        bytes31 chain;
    }

    uint256 public constant GRACE_PERIOD = 30 days;
    /// @dev Enough for a smart wallet. A receiver that needs more is credited instead.
    uint256 private constant PAYMENT_GAS = 50_000;
    /// @dev An ended match keeps its slot, or its id and so its proofs could be used again.
    bytes32 private constant ENDED = bytes32(uint256(1));

    mapping(bytes32 id => bytes32) public digests;
    mapping(address player => uint256) public credits;
    mapping(bytes32 id => Inbox) private inboxes;

    // Offers

    function offer(Terms calldata terms) external payable returns (bytes32 id) {
        require(terms.host == msg.sender && terms.clock > 0, BadTerms());
        require(terms.seats >= 2 && terms.seats <= Seats.MAX, BadTerms());
        require(terms.guests.length == 0 || terms.guests.length + 1 >= terms.seats, BadTerms());
        _checkDeposit(terms);
        id = keccak256(abi.encode(terms));
        require(digests[id] == 0, AlreadyOffered());

        address[] memory players = new address[](1);
        players[0] = msg.sender;
        digests[id] = _offerDigest(id, players);
        emit Offered(id, terms.rules, terms);
        emit Seated(id, players);
    }

    function join(Terms calldata terms, address[] calldata players) external payable {
        bytes32 id = _authenticate(terms, players);
        _checkDeposit(terms);
        require(_find(players) == players.length, AlreadySeated());
        require(terms.guests.length == 0 || _find(terms.guests) < terms.guests.length, NotInvited());

        address[] memory seated = new address[](players.length + 1);
        for (uint256 seat; seat < players.length; ++seat) {
            seated[seat] = players[seat];
        }
        seated[players.length] = msg.sender;
        emit Seated(id, seated);
        if (seated.length < terms.seats) {
            digests[id] = _offerDigest(id, seated);
            return;
        }

        bytes32 context = keccak256(abi.encode(block.chainid, address(this), id));
        Step memory step = terms.rules.start(context, terms.config, terms.seats);
        require(step.owing != 0, BadStep());
        _open(id, keccak256(Table.pack(id, terms, seated)), terms.clock, 0, Seats.all(terms.seats), step);
    }

    function unseat(Terms calldata terms, address[] calldata players) external {
        bytes32 id = _authenticate(terms, players);
        uint256 leaver = _find(players);
        require(leaver < players.length, NotSeated());

        address[] memory seated = new address[](players.length - 1);
        for (uint256 seat; seat < seated.length; ++seat) {
            seated[seat] = players[seat < leaver ? seat : seat + 1];
        }
        digests[id] = seated.length == 0 ? ENDED : _offerDigest(id, seated);
        emit Seated(id, seated);
        if (seated.length == 0) emit Ended(id, 0);
        _pay(id, msg.sender, uint256(terms.stake) + terms.bond);
    }

    // Play

    function move(bytes calldata table, bytes calldata round, bytes calldata data) external {
        bytes32 tableHash = _authenticate(table, round);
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
            chain = _link(chain, moves[i].seat, moves[i].move);
        }
        require(_late(table, round) == 0 && chain == inboxes[table.id()].chain, MovesDoNotMatch());

        bytes[] memory bySeat = new bytes[](moves.length);
        for (uint256 i; i < moves.length; ++i) {
            bySeat[round.owing().countBelow(moves[i].seat)] = moves[i].move;
        }
        delete inboxes[table.id()];
        _advance(table, tableHash, round, bySeat);
    }

    function resign(bytes calldata table, bytes calldata round) external {
        _authenticate(table, round);
        // Or a late seat could save its bond, and an accomplice could restart a late seat's clock.
        require(block.timestamp <= round.deadline(), ClockRanOut());
        uint8 seat = _seatOf(table);
        require(round.live().has(seat), NotSeated());

        emit Resigned(table.id(), seat);
        _drop(table, round, Seats.only(seat), round.flagged().has(seat));
    }

    function slash(bytes calldata table, bytes calldata round) external {
        _authenticate(table, round);
        require(block.timestamp > round.deadline(), ClockStillRunning());
        uint8 late = _late(table, round);
        require(late != 0, NobodyIsLate());

        emit Slashed(table.id(), late);
        if (late == round.live()) _refund(table, late);
        else _drop(table, round, late, true);
    }

    function abandon(bytes calldata table, bytes calldata round) external {
        _authenticate(table, round);
        require(block.timestamp > round.deadline() + GRACE_PERIOD, CannotAbandon());
        // With fewer than two seats on time, `slash` needs no Rules. A winner who is slow to call
        // it keeps the win.
        require((round.live() & ~_late(table, round)).count() >= 2, CannotAbandon());
        _refund(table, round.live());
    }

    function withdraw(address to) external {
        uint256 amount = credits[msg.sender];
        credits[msg.sender] = 0;
        emit Withdrawn(msg.sender, to, amount);
        require(to != address(0) && _send(to, amount, gasleft()), TransferFailed());
    }

    // Rounds

    function _advance(bytes calldata table, bytes32 tableHash, bytes calldata round, bytes[] memory moves)
        private
    {
        Step memory step = table.rules().advance(round.state(), moves);
        if (step.owing == 0) _award(table, round.live(), step.state, new uint256[](table.seats()));
        else _open(table.id(), tableHash, table.clock(), round.number() + 1, round.live(), step);
    }

    /// @dev At least one live seat is not among `seats`.
    function _drop(bytes calldata table, bytes calldata round, uint8 seats, bool forfeitBonds) private {
        delete inboxes[table.id()];
        uint8 live = round.live() & ~seats;
        uint256[] memory due = new uint256[](table.seats());
        _split(due, table.bond() * seats.count(), (forfeitBonds ? live : seats).equalShares(due.length));

        Step memory step;
        if (live.count() == 1) step.state = abi.encode(live.equalShares(due.length));
        else step = table.rules().drop(round.state(), seats);

        if (step.owing == 0) {
            _award(table, live, step.state, due);
        } else {
            _open(table.id(), keccak256(table), table.clock(), round.number() + 1, live, step);
            _payAll(table, due);
        }
    }

    function _open(bytes32 id, bytes32 tableHash, uint32 clock, uint32 number, uint8 live, Step memory step)
        private
    {
        require(step.owing & ~live == 0, BadStep());
        // 40 bits of seconds last for 34,000 years.
        // forge-lint: disable-next-line(unsafe-typecast)
        bytes memory round = Round.pack(number, live, uint40(block.timestamp) + clock, step);
        digests[id] = _roundDigest(tableHash, keccak256(round));
        emit RoundOpened(id, round);
    }

    /// @dev Ends the match with the pot split as the final state says.
    function _award(bytes calldata table, uint8 live, bytes memory finalState, uint256[] memory due) private {
        uint32[] memory shares = abi.decode(finalState, (uint32[]));
        require(shares.length == due.length, BadStep());
        uint8 winners = Seats.withShares(shares);
        require(winners != 0 && winners & ~live == 0, BadStep());
        _split(due, table.stake() * due.length, shares);
        _end(table, live, winners, due);
    }

    /// @dev Seats that dropped out earlier get their stakes too: nobody has won them.
    function _refund(bytes calldata table, uint8 live) private {
        delete inboxes[table.id()];
        uint256[] memory due = new uint256[](table.seats());
        for (uint256 seat; seat < due.length; ++seat) {
            due[seat] = table.stake();
        }
        _end(table, live, 0, due);
    }

    /// @dev Pays each seat what it is `due`, and the live seats their bonds.
    function _end(bytes calldata table, uint8 live, uint8 winners, uint256[] memory due) private {
        for (uint8 seat; seat < due.length; ++seat) {
            if (live.has(seat)) due[seat] += table.bond();
        }
        digests[table.id()] = ENDED;
        emit Ended(table.id(), winners);
        _payAll(table, due);
    }

    // Money

    /// @dev Adds exactly `amount` to `due`. The last seat with a share gets the odd wei.
    function _split(uint256[] memory due, uint256 amount, uint32[] memory shares) private pure {
        uint256 total;
        for (uint256 seat; seat < shares.length; ++seat) {
            total += shares[seat];
        }
        for (uint256 seat; total > 0; ++seat) {
            uint256 part = amount * shares[seat] / total;
            due[seat] += part;
            amount -= part;
            total -= shares[seat];
        }
    }

    function _payAll(bytes calldata table, uint256[] memory due) private {
        for (uint256 seat; seat < due.length; ++seat) {
            _pay(table.id(), table.player(seat), due[seat]);
        }
    }

    function _pay(bytes32 id, address player, uint256 amount) private {
        if (amount == 0) return;
        bool credited = !_send(player, amount, PAYMENT_GAS);
        if (credited) credits[player] += amount;
        emit Paid(id, player, amount, credited);
    }

    /// @dev In assembly, because Solidity would copy the receiver's return data at our expense.
    function _send(address to, uint256 amount, uint256 gasLimit) private returns (bool sent) {
        assembly ("memory-safe") {
            sent := call(gasLimit, to, amount, 0, 0, 0, 0)
        }
    }

    function _checkDeposit(Terms calldata terms) private view {
        require(block.timestamp <= terms.expiry, OfferExpired());
        require(msg.value == uint256(terms.stake) + terms.bond, WrongDeposit());
    }

    // Views

    function _authenticate(Terms calldata terms, address[] calldata players)
        private
        view
        returns (bytes32 id)
    {
        id = keccak256(abi.encode(terms));
        require(digests[id] == _offerDigest(id, players), StaleView());
    }

    function _authenticate(bytes calldata table, bytes calldata round)
        private
        view
        returns (bytes32 tableHash)
    {
        tableHash = keccak256(table);
        require(digests[table.id()] == _roundDigest(tableHash, keccak256(round)), StaleView());
    }

    function _roundDigest(bytes32 tableHash, bytes32 roundHash) private pure returns (bytes32 digest) {
        assembly ("memory-safe") {
            mstore(0, tableHash)
            mstore(0x20, roundHash)
            digest := keccak256(0, 0x40)
        }
    }

    /// @dev It hashes more bytes than a round's digest does, so neither can pass for the other.
    function _offerDigest(bytes32 id, address[] memory players) private pure returns (bytes32) {
        return keccak256(abi.encode(id, players));
    }

    function _link(bytes31 chain, uint8 seat, bytes calldata data) private pure returns (bytes31) {
        return bytes31(keccak256(abi.encode(chain, seat, data)));
    }

    function _late(bytes calldata table, bytes calldata round) private view returns (uint8) {
        return round.owing() & ~inboxes[table.id()].seats;
    }

    function _seatOf(bytes calldata table) private view returns (uint8) {
        for (uint8 seat; seat < table.seats(); ++seat) {
            if (table.player(seat) == msg.sender) return seat;
        }
        revert NotSeated();
    }

    /// @dev The sender's place in `list`, or the list's length.
    function _find(address[] calldata list) private view returns (uint256 place) {
        while (place < list.length && list[place] != msg.sender) ++place;
    }
}
