// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Step} from "../IRules.sol";
import {Seats} from "../Seats.sol";
import {Fold} from "./Fold.sol";
import {FoldedVerifier} from "./FoldedVerifier.sol";

/// @notice What the state of the hidden world starts with, in every mode.
struct Race {
    bytes32 context;
    // Counts rounds as the Arena does, so that no proof serves twice.
    uint32 round;
    uint8 seats;
    uint8 live;
    // The moves that each explorer has made, and may make.
    uint16 moves;
    uint16 limit;
}

/// @notice What an explorer must tell everybody of the room that it has seen.
struct News {
    bool escaped;
    bool foundLastKey;
}

/// @notice The terms, the ending and the proofs that the modes share.
/// @dev A move is some words, and then its proofs. A proof is of a list of words, whose last is a claim:
/// a hash of the match, round and seat, above a byte of flags.
library Races {
    /// @dev A proof comes after the digest with which its words are folded.
    uint256 internal constant PROOF_BYTES = 32 + 256;
    uint256 private constant LONGEST_LIMIT = 1000;

    error BadConfig();
    error TwoToFourSeats();
    error MalformedMove();
    error InvalidProof();

    /// @param limit Two bytes.
    function start(bytes32 context, bytes calldata limit, uint8 seats)
        internal
        pure
        returns (Race memory race)
    {
        require(seats >= 2 && seats <= 4, TwoToFourSeats());
        (race.context, race.seats, race.live) = (context, seats, Seats.all(seats));
        race.limit = uint8(limit[0]) * uint16(256) + uint8(limit[1]);
        require(race.limit >= 1 && race.limit <= LONGEST_LIMIT, BadConfig());
    }

    function finish(Race memory race, uint8 winners) internal pure returns (Step memory) {
        return Step({owing: 0, flagged: 0, state: abi.encode(Seats.equalShares(winners, race.seats))});
    }

    /// @notice Where explorers take turns: the next mover. It counts a move for all when a lap ends.
    function turnAfter(Race memory race, uint8 mover) internal pure returns (uint8) {
        uint8 later = race.live & ~Seats.all(mover + 1);
        if (later == 0) ++race.moves;
        return Seats.first(later == 0 ? race.live : later);
    }

    /// @notice Who has won when it comes to the turn of `mover`, or nobody.
    function winnersBefore(Race memory race, uint8 mover, uint8 escaped) internal pure returns (uint8) {
        // Only if no living seat is before the mover has none had a turn more than another.
        if (Seats.countBelow(race.live, mover) != 0) return 0;
        if (escaped & race.live != 0) return escaped & race.live;
        return race.moves == race.limit ? race.live : 0;
    }

    /// @notice The seats that lose their bond if they resign, given those on whose move others depend.
    /// @dev While three live, a death redraws some of the dungeon for those who play on. Allies must pay
    /// for that, so all are flagged.
    function flagged(Race memory race, uint8 needed) internal pure returns (uint8) {
        return Seats.count(race.live) >= 3 ? race.live : needed;
    }

    /// @notice The lowest two flags of a claim.
    function flags(News memory news) internal pure returns (uint256) {
        return (news.escaped ? 1 : 0) | (news.foundLastKey ? 2 : 0);
    }

    function claim(Race memory race, uint8 seat, uint256 flagByte) internal pure returns (uint256) {
        return (uint256(keccak256(abi.encode(race.context, race.round, seat))) >> 128) << 8 | flagByte;
    }

    /// @notice Reverts unless `proof` is exactly one proof of these words under `key`.
    function verify(address verifier, bytes calldata key, bytes calldata proof, bytes memory words)
        internal
        view
    {
        uint256 digest = uint256(bytes32(proof[:32]));
        (uint256 hash, uint256 value) = Fold.fold(words, digest);
        verifyInputs(
            verifier, FoldedVerifier.verifyProof.selector, key, proof, abi.encode(hash, digest, value)
        );
    }

    /// @notice Reverts unless `proof` is exactly one proof with these public inputs under `key`.
    function verifyInputs(
        address verifier,
        bytes4 selector,
        bytes calldata key,
        bytes calldata proof,
        bytes memory inputs
    ) internal view {
        require(proof.length == PROOF_BYTES, MalformedMove());
        // The key's own offset takes the place of the digest.
        uint256 keyOffset = PROOF_BYTES + inputs.length;
        bytes memory call = abi.encodePacked(selector, keyOffset, proof[32:], inputs, key.length, key);
        (bool ok, bytes memory valid) = verifier.staticcall(call);
        require(ok && abi.decode(valid, (bool)), InvalidProof());
    }
}
