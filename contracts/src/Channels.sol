// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Clocks} from "./Clocks.sol";
import {Resignation} from "./IArena.sol";
import {Step} from "./IRules.sol";
import {Header, Round, Table} from "./Packing.sol";
import {Rounds} from "./Rounds.sol";
import {Seats} from "./Seats.sol";

/// @notice Matches that are played off the chain, by states that every live seat signs.
/// @dev A round without a deadline opens a channel, and its hash is the channel's epoch. So a
/// signature names the match, its seats, and the state from which the channel began.
abstract contract Channels is Rounds {
    using Round for bytes;
    using Table for bytes;
    using Seats for uint8;

    /// @dev It is kept out of the match's hash. Otherwise a cheater could show old states one by one,
    /// each just ahead of an honest answer, and void every answer until the window closed.
    struct Dispute {
        // The last moment for showing a state. It is zero while no dispute is open.
        uint40 deadline;
        // The round of the latest state. It outlives the dispute, for `reopen`.
        uint32 number;
        uint8 resigning;
        // The seats that have confirmed the latest state.
        uint8 confirmed;
        bytes32 latest;
    }

    bytes32 private constant DOMAIN =
        keccak256("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)");
    bytes32 private constant STATE = keccak256("State(bytes32 epoch,uint32 round,bytes32 hash)");
    bytes32 private constant RESIGNATION =
        keccak256("Resignation(bytes32 epoch,uint32 round,uint8 seat,bool forfeitsBond)");
    uint256 private constant SIGNATURE_BYTES = 65;

    mapping(bytes32 id => Dispute) internal disputes;

    function settle(
        bytes calldata table,
        bytes calldata round,
        bytes calldata last,
        bytes calldata signatures
    ) external {
        _show(table, round, last, signatures);
        require(last.owing() == 0, BadStep());
        _award(table, round.live(), last.state(), new uint256[](table.seats()));
    }

    function concede(
        bytes calldata table,
        bytes calldata round,
        Resignation calldata resignation,
        bytes calldata signatures
    ) external {
        require(resignation.epoch == _epoch(table, round), StaleView());
        // With more seats the game goes on, and only a dispute finds the state to go on from.
        require(round.live().count() == 2 && round.live().has(resignation.seat), NotSeated());
        _verify(table, round.live(), keccak256(abi.encode(RESIGNATION, resignation)), signatures);

        emit Conceded(table.id(), resignation.round);
        emit Resigned(table.id(), resignation.seat);
        uint8 leaver = Seats.only(resignation.seat);
        _drop(table, round, leaver, resignation.forfeitsBond ? leaver : 0);
    }

    function dispute(
        bytes calldata table,
        bytes calldata round,
        bytes calldata latest,
        bytes calldata signatures
    ) external {
        Dispute storage open = disputes[table.id()];
        if (open.deadline == 0) {
            _openDispute(table, round);
            if (latest.length == 0) return;
        }
        _show(table, round, latest, signatures);
        require(latest.number() > open.number, NotLater());
        require(latest.owing() != 0 && latest.owing() & ~round.live() == 0, BadStep());
        (open.number, open.confirmed, open.latest) = (latest.number(), 0, keccak256(latest));
    }

    function confirm(bytes calldata table, bytes calldata round, bytes calldata latest) external {
        _epoch(table, round);
        Dispute storage open = disputes[table.id()];
        require(keccak256(latest) == open.latest, StaleView());
        uint8 seat = _seatOf(table);
        require(round.live().has(seat), NotSeated());
        require(!open.confirmed.has(seat), AlreadyConfirmed());

        open.confirmed |= Seats.only(seat);
        emit Confirmed(table.id(), seat);
        if (open.confirmed == round.live()) _close(table, latest);
    }

    function close(bytes calldata table, bytes calldata round, bytes calldata latest) external {
        _authenticate(table, round);
        Dispute storage open = disputes[table.id()];
        // No state has the hash zero, so this fails unless a dispute is open.
        require(keccak256(latest) == open.latest, StaleView());
        require(block.timestamp > open.deadline, ClockStillRunning());
        _close(table, latest);
    }

    function reopen(bytes calldata table, bytes calldata round, bytes calldata signatures) external {
        bytes32 tableHash = _authenticate(table, round);
        require(!round.isChallenged(), UnderChallenge());
        // Or a slow seat could escape its charge. A round in a channel has no deadline, so it fails too.
        require(block.timestamp <= round.deadline(), ClockRanOut());
        // Each return needs progress on the chain, so a match ends, and no epoch comes twice.
        require(
            round.number() > disputes[table.id()].number && inboxes[table.id()].seats == 0, CannotReopen()
        );

        Header memory own;
        (own.number, own.live, own.reserves) = (round.number(), round.live(), round.reserves());
        Step memory step = round.step();
        bytes memory header = Round.pack(own, step);
        bytes32 epoch = _digest(tableHash, keccak256(header), keccak256(step.state));
        // After a reorg, a false move could lead to the same state. So the seats sign for this very move.
        bytes32 opening = keccak256(bytes.concat(header, step.state, round.doubt()));
        _verify(table, own.live, keccak256(abi.encode(STATE, epoch, own.number, opening)), signatures);
        _open(table.id(), tableHash, own, step);
    }

    function digests(bytes32 id) external view returns (bytes32) {
        Dispute memory open = disputes[id];
        if (open.deadline == 0 || hashes[id] == ENDED) return hashes[id];
        return keccak256(abi.encode(hashes[id], open.deadline, open.resigning, open.confirmed, open.latest));
    }

    /// @dev It waits for the window, or resigning would take the others back to the channel's start.
    function _resignInChannel(bytes calldata table, bytes calldata round, uint8 seat) internal {
        Dispute storage open = disputes[table.id()];
        if (open.deadline == 0) _openDispute(table, round);
        require(block.timestamp <= open.deadline, ClockRanOut());
        require(!open.resigning.has(seat), NotSeated());
        open.resigning |= Seats.only(seat);
        require(open.resigning != round.live(), LastSeat());
        emit Resigning(table.id(), seat);
    }

    /// @dev The Arena knows `latest` by its hash, and all live seats have signed it or it opened the channel.
    function _close(bytes calldata table, bytes calldata latest) private {
        uint8 resigning = disputes[table.id()].resigning;
        delete disputes[table.id()];
        disputes[table.id()].number = latest.number();

        emit Closed(table.id());
        if (resigning == 0) {
            Header memory header =
                Clocks.start(latest.number(), latest.live(), table.clock(), latest.reserves());
            return _open(table.id(), keccak256(table), header, latest.step());
        }
        for (uint8 seat; seat < Seats.MAX; ++seat) {
            if (resigning.has(seat)) emit Resigned(table.id(), seat);
        }
        _drop(table, latest, resigning, latest.flagged());
    }

    function _openDispute(bytes calldata table, bytes calldata round) private {
        _epoch(table, round);
        uint8 seat = _seatOf(table);
        require(round.live().has(seat), NotSeated());
        uint40 deadline = Clocks.fromNow(uint256(table.clock()) + table.reserve());
        Dispute storage open = disputes[table.id()];
        (open.deadline, open.number, open.latest) = (deadline, round.number(), keccak256(round));
        emit Disputed(table.id(), seat, deadline);
    }

    function _show(
        bytes calldata table,
        bytes calldata round,
        bytes calldata shown,
        bytes calldata signatures
    ) private {
        bytes32 epoch = _epoch(table, round);
        // Seats that all collude may sign anything, but must not bring back a bond that was paid out.
        require(shown.length >= Round.HEADER_BYTES && shown.live() == round.live(), BadStep());
        // Nor may they buy time: `abandon` counts on no reserve being longer than the terms say.
        require(shown.reserves() == round.reserves(), BadStep());
        _verify(
            table,
            round.live(),
            keccak256(abi.encode(STATE, epoch, shown.number(), keccak256(shown))),
            signatures
        );
        emit Shown(table.id(), shown);
    }

    /// @dev The epoch of a channel whose signatures still count.
    function _epoch(bytes calldata table, bytes calldata round) private view returns (bytes32) {
        _authenticate(table, round);
        require(round.isChannel(), NotInChannel());
        uint256 deadline = disputes[table.id()].deadline;
        require(deadline == 0 || block.timestamp <= deadline, ClockRanOut());
        return hashes[table.id()];
    }

    /// @dev A signature's mirror image passes too, which is harmless: nothing is keyed by its bytes.
    function _verify(bytes calldata table, uint8 live, bytes32 structHash, bytes calldata signatures)
        private
        view
    {
        require(signatures.length == SIGNATURE_BYTES * live.count(), BadSignature());
        bytes32 domain = keccak256(
            abi.encode(DOMAIN, keccak256("Fogbound"), keccak256("2"), block.chainid, address(this))
        );
        bytes32 message = keccak256(abi.encodePacked("\x19\x01", domain, structHash));
        for (uint8 seat; signatures.length > 0; ++seat) {
            if (!live.has(seat)) continue;
            address signer = ecrecover(
                message, uint8(signatures[64]), bytes32(signatures[:32]), bytes32(signatures[32:64])
            );
            require(signer != address(0) && signer == table.signer(seat), BadSignature());
            signatures = signatures[SIGNATURE_BYTES:];
        }
    }
}
