// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IRules, Step} from "../../src/IRules.sol";
import {Seats} from "../../src/Seats.sol";

/// @notice A game for testing clients at many seats. In the first and the last round all show one byte
/// at once, and the highest totals win. Between them come as many turns as the config has bytes, in
/// which one seat shows a byte, and is flagged.
contract HighCardRules is IRules {
    using Seats for uint8;

    struct State {
        uint8 round;
        uint8 last;
        uint8 live;
        uint32[] totals;
    }

    function start(bytes32, bytes calldata config, uint8 seats) external pure returns (Step memory) {
        return _next(
            State({
                round: 0, last: uint8(config.length) + 1, live: Seats.all(seats), totals: new uint32[](seats)
            })
        );
    }

    function check(bytes calldata, uint8, bytes calldata move, bytes[] calldata) external pure {
        require(move.length == 1);
    }

    function advance(bytes calldata encoded, bytes[] calldata moves) external pure returns (Step memory) {
        State memory state = abi.decode(encoded, (State));
        (uint32 best, uint8 owing) = (0, _owing(state));
        for (uint8 seat; seat < state.totals.length; ++seat) {
            if (owing.has(seat)) state.totals[seat] += uint8(moves[owing.countBelow(seat)][0]);
            if (state.live.has(seat) && state.totals[seat] > best) best = state.totals[seat];
        }
        if (++state.round <= state.last) return _next(state);

        for (uint8 seat; seat < state.totals.length; ++seat) {
            state.totals[seat] = state.live.has(seat) && state.totals[seat] == best ? 1 : 0;
        }
        return Step({owing: 0, flagged: 0, state: abi.encode(state.totals)});
    }

    function drop(bytes calldata encoded, uint8 seats) external pure returns (Step memory) {
        State memory state = abi.decode(encoded, (State));
        state.live &= ~seats;
        return _next(state);
    }

    function _next(State memory state) private pure returns (Step memory) {
        uint8 owing = _owing(state);
        return Step({owing: owing, flagged: owing == state.live ? 0 : owing, state: abi.encode(state)});
    }

    function _owing(State memory state) private pure returns (uint8) {
        if (state.round == 0 || state.round == state.last) return state.live;
        uint8 seat;
        while (!state.live.has(seat) || state.live.countBelow(seat) != state.round % state.live.count()) ++seat;
        return Seats.only(seat);
    }
}
