// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IRules, Step} from "../IRules.sol";
import {Seats} from "../Seats.sol";
import {Atlas, Opening, Room} from "./Atlas.sol";
import {Fold} from "./Fold.sol";
import {FoldedVerifier} from "./FoldedVerifier.sol";
import {News, Race, Races} from "./Race.sol";

/// @notice The hidden world with public positions and private rooms. The config is two bytes for the
/// move limit.
/// @dev All explorers enrol, and then take turns. A turn is a walk. If that ends in a room that the
/// mover has not seen, others tell it what it is owed, and it settles the room. A lap of turns is
/// always finished, so that no seat wins by being first in the order.
/// A cast of a move to `bytes32` reads its first word, and drops the rest on purpose.
contract OpenRules is IRules {
    using Atlas for Opening;
    using Atlas for uint256;
    using Races for News;
    using Races for Race;
    using Seats for uint8;

    enum Phase {
        Enrol,
        Walk,
        Tell,
        Settle
    }

    struct Explorer {
        uint256 position;
        uint256 publicKey;
        // Its keys under a seal, or zero at the start and after a return to the hall, when it has none.
        uint256 keys;
        // The last link that it revealed of its hash chain, and for which entry.
        bytes32 link;
        uint16 depth;
    }

    /// @dev The mover's way into a room that it has not seen.
    struct Entry {
        Opening target;
        // The target's neighbour in each direction, and the room diagonally across its block.
        Room[5] around;
        bool isNew;
        // What a new room inherits: four doors and the biome. Each is a record until it has been told.
        uint256[5] sources;
        // For each source, the seat that must tell it, as a set. An old room is told as the first.
        uint8[5] tellers;
        uint256 random;
    }

    struct State {
        Race race;
        Phase phase;
        uint8 mover;
        uint8 escaped;
        uint16 entries;
        bytes32 atlas;
        Entry entry;
        Explorer[] explorers;
    }

    /// @dev Steps 0 to 3 are directions. The other two are one word, with no proof.
    struct Walk {
        uint256 step;
        // The news of a room that the mover knows, and its keys under a new seal.
        News news;
        uint256 keys;
        Opening target;
        Opening[5] around;
    }

    uint256 private constant STAY = 4;
    uint256 private constant RETURN = 5;
    uint256 private constant WALK_BYTES = (4 + 6 * 12) * 32;
    uint256 private constant SETTLING_BYTES = 4 * 32;
    /// @dev A letter is an ephemeral key, and a part for each source.
    uint256 private constant LETTER_BYTES = 6 * 32;

    address public immutable ENROL_VERIFIER;
    address public immutable WALK_VERIFIER;
    address public immutable TELL_VERIFIER;
    address public immutable SETTLE_VERIFIER;

    error OutsideTheWorld();
    error FalseRoom();
    error FalseLink();

    constructor(FoldedVerifier enrol, FoldedVerifier walk, FoldedVerifier tell, FoldedVerifier settle) {
        (ENROL_VERIFIER, WALK_VERIFIER) = (address(enrol), address(walk));
        (TELL_VERIFIER, SETTLE_VERIFIER) = (address(tell), address(settle));
    }

    function start(bytes32 context, bytes calldata config, uint8 seats) external pure returns (Step memory) {
        require(config.length == 2, Races.BadConfig());
        State memory s;
        s.race = Races.start(context, config, seats);
        s.explorers = new Explorer[](seats);
        return _step(s);
    }

    function check(bytes calldata state, uint8 seat, bytes calldata move, bytes[] calldata keys)
        external
        view
    {
        State memory s = abi.decode(state, (State));
        if (s.phase == Phase.Enrol) _checkEnrolment(s, seat, move, keys[0]);
        else if (s.phase == Phase.Walk) _checkWalk(s, move, keys[1]);
        else if (s.phase == Phase.Tell) _checkTelling(s, seat, move, keys[2]);
        else _checkSettling(s, move, keys[3]);
    }

    function advance(bytes calldata state, bytes[] calldata moves) external pure returns (Step memory) {
        State memory s = abi.decode(state, (State));
        ++s.race.round;
        if (s.phase == Phase.Enrol) _takeEnrolments(s, moves);
        else if (s.phase == Phase.Walk) _takeWalk(s, moves[0]);
        else if (s.phase == Phase.Tell) _takeTellings(s, moves);
        else _takeSettling(s, moves[0]);
        return _step(s);
    }

    function drop(bytes calldata state, uint8 seats) external pure returns (Step memory) {
        State memory s = abi.decode(state, (State));
        ++s.race.round;
        s.race.live &= ~seats;
        if (s.phase != Phase.Enrol && seats.has(s.mover)) _endTurn(s, false);
        else if (s.phase == Phase.Tell) _openTelling(s);
        return _step(s);
    }

    // Enrolling: a public key, and the end of a hash chain.

    function _checkEnrolment(State memory s, uint8 seat, bytes calldata move, bytes calldata key)
        private
        view
    {
        require(move.length == 64 + Races.PROOF_BYTES, Races.MalformedMove());
        // forge-lint: disable-next-line(unsafe-typecast)
        bytes memory words = abi.encode(bytes32(move), s.race.claim(seat, 0));
        Races.verify(ENROL_VERIFIER, key, move[64:], words);
    }

    function _takeEnrolments(State memory s, bytes[] calldata moves) private pure {
        for (uint8 seat; seat < s.race.seats; ++seat) {
            if (!s.race.live.has(seat)) continue;
            Explorer memory explorer = s.explorers[seat];
            bytes calldata move = moves[s.race.live.countBelow(seat)];
            (explorer.publicKey, explorer.link) = abi.decode(move, (uint256, bytes32));
            explorer.position = Atlas.start(seat);
        }
        (s.phase, s.mover) = (Phase.Walk, s.race.live.first());
    }

    // Walking

    function _checkWalk(State memory s, bytes calldata move, bytes calldata key) private view {
        // forge-lint: disable-next-line(unsafe-typecast)
        uint256 step = uint256(bytes32(move));
        uint256 length = step < STAY ? WALK_BYTES + Races.PROOF_BYTES : 32;
        require(step <= RETURN && move.length == length, Races.MalformedMove());
        if (step >= STAY) return;

        (Walk memory walk, Explorer memory mover) = (abi.decode(move, (Walk)), s.explorers[s.mover]);
        (bool exists, uint256 target) = mover.position.beside(step);
        require(exists, OutsideTheWorld());
        require(walk.target.root(target) == s.atlas, FalseRoom());
        for (uint256 i; i < 5; ++i) {
            (, uint256 position) = target.beside(i);
            require(walk.around[i].root(i < 4 ? position : target.diagonal()) == s.atlas, FalseRoom());
        }

        bytes memory words = abi.encode(
            target.isHall() ? 0 : walk.around[step ^ 2].room.record,
            walk.target.room.knowers.has(s.mover) ? walk.target.room.record : 0,
            mover.keys,
            walk.keys,
            s.race.claim(s.mover, walk.news.flags() | step << 2 | mover.position.lock(step) << 4)
        );
        Races.verify(WALK_VERIFIER, key, move[WALK_BYTES:], words);
    }

    function _takeWalk(State memory s, bytes calldata move) private pure {
        // forge-lint: disable-next-line(unsafe-typecast)
        (uint256 step, Explorer memory mover) = (uint256(bytes32(move)), s.explorers[s.mover]);
        if (step == RETURN) (mover.position, mover.keys) = (Atlas.start(s.mover), 0);
        if (step >= STAY) return _endTurn(s, false);

        Walk memory walk = abi.decode(move, (Walk));
        (, mover.position) = mover.position.beside(step);
        mover.keys = walk.keys;
        if (mover.position.isHall() || walk.target.room.knowers.has(s.mover)) {
            return _endTurn(s, walk.news.escaped);
        }
        s.entry.target = walk.target;
        for (uint256 i; i < 5; ++i) {
            s.entry.around[i] = walk.around[i].room;
        }
        _openTelling(s);
    }

    // Telling: for a new room the next link, and then a letter if the seat is named.

    /// @dev Each telling takes its own links, so those shown in a round that a drop cut off are never
    /// used. The mover therefore cannot work out what an ally's death would draw.
    function _openTelling(State memory s) private pure {
        ++s.entries;
        s.phase = Phase.Tell;
        _nameTellers(s);
    }

    /// @dev A room that no living explorer knows counts as one that was never made.
    function _nameTellers(State memory s) private pure {
        Entry memory entry = s.entry;
        delete entry.sources;
        delete entry.tellers;
        entry.isNew = entry.target.room.knowers & s.race.live == 0;
        if (!entry.isNew) return _nameTeller(s, 0, entry.target.room);

        for (uint256 i; i < 5; ++i) {
            _nameTeller(s, i, entry.around[i]);
        }
        uint256 position = s.explorers[s.mover].position;
        _nameTeller(s, 4, entry.around[position & 1 == 0 ? 1 : 3]);
        _nameTeller(s, 4, entry.around[position & 32 == 0 ? 2 : 0]);
    }

    /// @dev Of several rooms for one source, one that the mover knows stands, since it needs no letter.
    function _nameTeller(State memory s, uint256 source, Room memory room) private pure {
        uint8 knowers = room.knowers & s.race.live;
        if (knowers == 0 || (s.entry.sources[source] != 0 && s.entry.tellers[source] == 0)) return;
        s.entry.sources[source] = room.record;
        s.entry.tellers[source] = knowers.has(s.mover) ? 0 : Seats.only(knowers.first());
    }

    function _checkTelling(State memory s, uint8 seat, bytes calldata move, bytes calldata key) private view {
        Entry memory entry = s.entry;
        uint256[5] memory records;
        bool isNamed;
        for (uint256 i; i < 5; ++i) {
            if (entry.tellers[i].has(seat)) (records[i], isNamed) = (entry.sources[i], true);
        }
        uint256 length = (entry.isNew ? 32 : 0) + (isNamed ? LETTER_BYTES + Races.PROOF_BYTES : 0);
        require(move.length == length, Races.MalformedMove());

        if (entry.isNew) {
            // forge-lint: disable-next-line(unsafe-typecast)
            bytes32 link = bytes32(move);
            for (uint256 depth = s.explorers[seat].depth; depth < s.entries; ++depth) {
                link = Atlas.hash(link, bytes32(uint256(seat) + 1));
            }
            require(link == s.explorers[seat].link, FalseLink());
            move = move[32:];
        }
        if (!isNamed) return;
        uint256 claim = s.race.claim(seat, entry.isNew ? 0 : 1);
        bytes memory words =
            abi.encodePacked(s.explorers[s.mover].publicKey, records, move[:LETTER_BYTES], claim);
        Races.verify(TELL_VERIFIER, key, move[LETTER_BYTES:], words);
    }

    function _takeTellings(State memory s, bytes[] calldata moves) private pure {
        (Entry memory entry, uint8 owing) = (s.entry, _owing(s));
        s.phase = Phase.Settle;
        if (!entry.isNew) {
            delete entry.sources;
            return;
        }
        bytes32 random = s.race.context;
        for (uint8 seat; seat < s.race.seats; ++seat) {
            if (!owing.has(seat)) continue;
            bytes calldata move = moves[owing.countBelow(seat)];
            // forge-lint: disable-next-line(unsafe-typecast)
            (s.explorers[seat].link, s.explorers[seat].depth) = (bytes32(move), s.entries);
            // forge-lint: disable-next-line(unsafe-typecast)
            random = Atlas.hash(random, bytes32(move));
            for (uint256 i; i < 5; ++i) {
                if (entry.tellers[i].has(seat)) entry.sources[i] = uint256(bytes32(move[(2 + i) * 32:]));
            }
        }
        entry.random = Fold.toField(random);
    }

    // Settling: the news of the room, its record, and the mover's keys under a new seal.

    function _checkSettling(State memory s, bytes calldata move, bytes calldata key) private view {
        require(move.length == SETTLING_BYTES + Races.PROOF_BYTES, Races.MalformedMove());
        (News memory news, uint256 record, uint256 keys) = abi.decode(move, (News, uint256, uint256));
        (Entry memory entry, Explorer memory mover) = (s.entry, s.explorers[s.mover]);
        require(entry.isNew || record == entry.target.room.record, FalseRoom());
        uint256 claim =
            s.race.claim(s.mover, news.flags() | (entry.isNew && mover.position.isShrine() ? 4 : 0));
        bytes memory words =
            abi.encode(mover.publicKey, entry.random, entry.sources, record, mover.keys, keys, claim);
        Races.verify(SETTLE_VERIFIER, key, move[SETTLING_BYTES:], words);
    }

    function _takeSettling(State memory s, bytes calldata move) private pure {
        (Opening memory target, Explorer memory mover) = (s.entry.target, s.explorers[s.mover]);
        News memory news;
        (news, target.room.record, mover.keys) = abi.decode(move, (News, uint256, uint256));
        target.room.knowers = (s.entry.isNew ? 0 : target.room.knowers) | Seats.only(s.mover);
        s.atlas = target.root(mover.position);
        _endTurn(s, news.escaped);
    }

    // Turns

    function _endTurn(State memory s, bool escaped) private pure {
        if (escaped) s.escaped |= Seats.only(s.mover);
        (s.phase, s.mover) = (Phase.Walk, s.race.turnAfter(s.mover));
        delete s.entry;
    }

    function _owing(State memory s) private pure returns (uint8) {
        if (s.phase == Phase.Enrol) return s.race.live;
        if (s.phase != Phase.Tell) return Seats.only(s.mover);
        return s.entry.isNew ? s.race.live & ~Seats.only(s.mover) : s.entry.tellers[0];
    }

    function _step(State memory s) private pure returns (Step memory) {
        uint8 winners = s.phase == Phase.Walk ? s.race.winnersBefore(s.mover, s.escaped) : 0;
        if (winners != 0) return s.race.finish(winners);
        uint8 owing = _owing(s);
        uint8 flagged = s.race.flagged(s.phase == Phase.Tell ? owing : 0);
        return Step({owing: owing, flagged: flagged, state: abi.encode(s)});
    }
}
