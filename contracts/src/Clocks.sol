// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Header, Round, Seconds} from "./Packing.sol";
import {Seats} from "./Seats.sol";

/// @notice Who is late, and what a slow move costs. A seat has the clock for each move, and its reserve
/// for whatever goes beyond that.
library Clocks {
    using Round for bytes;
    using Seats for uint8;

    /// @notice The moment that is so many seconds from now.
    function fromNow(uint256 period) internal view returns (uint40) {
        // 40 bits of seconds last for 34,000 years, and a period has 33 at most.
        // forge-lint: disable-next-line(unsafe-typecast)
        return uint40(block.timestamp + period);
    }

    /// @notice The header of a round that starts now, with no unchecked move behind it.
    function start(uint32 number, uint8 live, uint32 clock, uint256 reserves)
        internal
        view
        returns (Header memory header)
    {
        (header.number, header.live, header.reserves) = (number, live, reserves);
        header.deadline = fromNow(clock);
    }

    /// @notice Those of `waiting` whose clock and reserve have both run out.
    function late(bytes calldata round, uint8 waiting) internal view returns (uint8 seats) {
        for (uint8 seat; waiting >> seat != 0; ++seat) {
            if (waiting.has(seat) && block.timestamp > round.lastMoment(seat)) seats |= Seats.only(seat);
        }
    }

    /// @notice What `waiting` have taken from their reserves in this round so far, as `Seconds`.
    function overtime(bytes calldata round, uint8 waiting) internal view returns (uint256 times) {
        if (block.timestamp <= round.deadline() || round.isChannel()) return 0;
        for (uint8 seat; waiting >> seat != 0; ++seat) {
            uint256 last = round.lastMoment(seat);
            uint256 until = block.timestamp < last ? block.timestamp : last;
            if (waiting.has(seat)) times |= Seconds.only(seat, until - round.deadline());
        }
    }
}
