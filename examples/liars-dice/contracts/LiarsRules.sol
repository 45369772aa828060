// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Draws} from "fogbound/Draws.sol";
import {IRules, Step} from "fogbound/IRules.sol";
import {Seats} from "fogbound/Seats.sol";
import {CountVerifier} from "./CountVerifier.sol";

/// @notice Liar's dice. In each hand all seats draw, then bid in turn, and after a call prove their counts.
contract LiarsRules is IRules {
    using Draws for Draws.State;

    struct State {
        Draws.State draws;
        bool isCalled;
        uint8 turn;
        uint8 bidder;
        // The bid "at least n dice show f" is 6 * (n - 1) + f. Zero is no bid, and as a move it is a call.
        uint8 bid;
        // The dice that each seat holds, which at the end are its share of the pot.
        uint32[] held;
    }

    CountVerifier public immutable VERIFIER;

    error BadTerms();
    error IllegalMove();
    error InvalidProof();

    constructor(CountVerifier verifier) {
        VERIFIER = verifier;
    }

    function start(bytes32 context, bytes calldata config, uint8 seats) external pure returns (Step memory) {
        require(seats >= 2 && seats <= Seats.MAX && config.length == 0, BadTerms());
        State memory s = State(Draws.start(context, seats), false, 0, 0, 0, new uint32[](seats));
        for (uint8 seat; seat < seats; ++seat) {
            s.held[seat] = 5;
        }
        return _step(s);
    }

    function check(bytes calldata state, uint8 seat, bytes calldata move, bytes[] calldata keys)
        external
        view
    {
        State memory s = abi.decode(state, (State));
        if (s.draws.isUnderWay()) return s.draws.check(seat, move);
        require(move.length == (s.isCalled ? 257 : 1), IllegalMove());
        uint8 said = uint8(move[0]);
        if (!s.isCalled) {
            require(said == 0 ? s.bid != 0 : said > s.bid, IllegalMove());
        } else {
            (uint256 commitment, uint256 seed) = s.draws.secretInputs(seat);
            uint256[5] memory inputs = [commitment, seed, 2 ** s.held[seat] - 1, (s.bid - 1) % 6 + 1, said];
            (uint256[2] memory a, uint256[2][2] memory b, uint256[2] memory c) =
                abi.decode(move[1:], (uint256[2], uint256[2][2], uint256[2]));
            require(VERIFIER.verifyProof(keys[0], a, b, c, inputs), InvalidProof());
        }
    }

    function advance(bytes calldata state, bytes[] calldata moves) external pure returns (Step memory) {
        State memory s = abi.decode(state, (State));
        if (s.draws.isUnderWay()) {
            if (s.draws.advance(moves)) (s.turn, s.bid, s.isCalled) = (s.draws.publicSeat(0), 0, false);
        } else if (s.isCalled) {
            uint256 found;
            for (uint256 i; i < moves.length; ++i) {
                found += uint8(moves[i][0]);
            }
            uint8 loser = found > (s.bid - 1) / 6 ? s.turn : s.bidder;
            if (--s.held[loser] == 0) return Step({owing: 0, flagged: 0, state: abi.encode(s.held)});
            s.draws.begin();
        } else if (moves[0][0] == 0) {
            s.isCalled = true;
        } else {
            (s.bidder, s.bid) = (s.turn, uint8(moves[0][0]));
            s.turn = s.draws.seatAfter(s.turn);
        }
        return _step(s);
    }

    /// @dev Whoever drops loses all its dice, which ends the match. Playing on would give its allies a new roll.
    function drop(bytes calldata state, uint8 seats) external pure returns (Step memory) {
        State memory s = abi.decode(state, (State));
        for (uint8 seat; seat < s.held.length; ++seat) {
            if (Seats.has(seats, seat)) s.held[seat] = 0;
        }
        return Step({owing: 0, flagged: 0, state: abi.encode(s.held)});
    }

    function _step(State memory s) private pure returns (Step memory) {
        uint8 owing = s.draws.isUnderWay() || s.isCalled ? s.draws.seats : Seats.only(s.turn);
        return Step({owing: owing, flagged: s.draws.flagged(), state: abi.encode(s)});
    }
}
