// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Clocks} from "./Clocks.sol";
import {Evidence} from "./IArena.sol";
import {Step} from "./IRules.sol";
import {hashOf, Header, Round, Table} from "./Packing.sol";
import {Rounds} from "./Rounds.sol";
import {Seats} from "./Seats.sol";

/// @notice Checking moves, at once or only when the other seat doubts one.
/// @dev Only a check that succeeds is ever acted on, so no lack of gas can convict anybody. A challenge
/// always ends the match, since it drops one of the last two seats.
abstract contract Doubts is Rounds {
    using Round for bytes;
    using Table for bytes;
    using Seats for uint8;

    function challenge(bytes calldata table, bytes calldata header, bytes32 stateHash) external {
        bytes32 tableHash = keccak256(table);
        require(hashes[table.id()] == _digest(tableHash, keccak256(header), stateHash), StaleView());
        require(header.doubt() != 0, NothingToChallenge());
        uint8 seat = _mover(table, header);

        uint256 reserves = header.reserves() - Clocks.overtime(header, header.owing());
        Header memory next = Clocks.start(header.number(), header.live(), table.clock(), reserves);
        (next.isChallenged, next.doubt) = (true, header.doubt());
        emit Challenged(table.id(), seat);
        _open(table.id(), tableHash, next, Step({owing: header.idle(), flagged: 0, state: ""}));
    }

    function justify(bytes calldata table, bytes calldata round, Evidence calldata evidence) external {
        _authenticate(table, round);
        require(round.isChallenged(), NotChallenged());
        require(Clocks.late(round, round.owing()) == 0, ClockRanOut());
        _justify(table, round, round.owing().first(), evidence);

        emit Slashed(table.id(), round.idle());
        _drop(table, round, round.idle(), round.idle());
    }

    /// @dev Reverts unless `evidence` is the unchecked move of `seat` behind this round, and is valid.
    function _justify(bytes calldata table, bytes calldata round, uint8 seat, Evidence calldata evidence)
        internal
    {
        require(round.doubt() == _doubt(evidence.state, evidence.move), WrongEvidence());
        _check(table, evidence.state, seat, evidence.move, evidence.keys);
        emit Justified(table.id());
    }

    /// @dev A hash in place of a key can only make the Rules refuse, since no verifier takes so short a key.
    function _check(
        bytes calldata table,
        bytes calldata state,
        uint8 seat,
        bytes calldata data,
        bytes[] calldata keys
    ) internal view {
        bytes32[] memory keyHashes = new bytes32[](keys.length);
        for (uint256 i; i < keys.length; ++i) {
            bytes calldata key = keys[i];
            // forge-lint: disable-next-line(unsafe-typecast)
            keyHashes[i] = key.length == 32 ? bytes32(key) : keccak256(key);
        }
        require(keccak256(abi.encodePacked(keyHashes)) == table.keys(seat), WrongKeys());
        table.rules().check(state, seat, data, keys);
    }

    function _doubt(bytes calldata state, bytes calldata data) internal pure returns (bytes32) {
        return keccak256(abi.encode(hashOf(state), hashOf(data)));
    }

    /// @dev The sender's seat, if it may move or challenge now. Late moves are refused, or a staller could
    /// wait for each slash and front-run it.
    function _mover(bytes calldata table, bytes calldata round) internal view returns (uint8 seat) {
        require(!round.isChannel(), InChannel());
        require(!round.isChallenged(), UnderChallenge());
        seat = _seatOf(table);
        require(round.owing().has(seat), NotYourMove());
        require(block.timestamp <= round.lastMoment(seat), ClockRanOut());
    }
}
