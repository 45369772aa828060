// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Draws} from "../../src/Draws.sol";
import {Seats} from "../../src/Seats.sol";
import {vm} from "../support/Test.sol";

/// @notice What follows from a seed. The tests of liar's dice check commitments and shares.
contract DrawsTest {
    using Draws for Draws.State;

    /// @dev A table after its commitments and so many rounds of shares, which need not be valid here.
    function drawn(uint8 seats, bytes[] calldata moves, uint256 rounds)
        external
        pure
        returns (Draws.State memory draws)
    {
        draws = Draws.start(0, seats);
        for (uint256 round; round <= rounds; ++round) {
            draws.begin();
            draws.advance(moves);
        }
    }

    /// @dev A table of three after a first draw, a drop, and a second draw.
    function drawnWithout(uint8 dropped, bytes[] calldata moves)
        external
        view
        returns (Draws.State memory draws)
    {
        draws = this.drawn(3, _moves(3), 1);
        draws.drop(dropped);
        draws.begin();
        draws.advance(moves);
    }

    function number(Draws.State memory draws) external pure returns (uint256) {
        return draws.publicNumber(0, 6);
    }

    /// @dev `circuits/tests/circuits/draw.rs` has the same numbers.
    function testPublicNumbersAreThoseOfRust() external pure {
        Draws.State memory draws;
        draws.stage = Draws.Stage.Idle;
        draws.seed = keccak256(bytes.concat(bytes32(uint256(1)), "share"));
        vm.assertEq(draws.publicNumber(0, 1000), 899);
        vm.assertEq(draws.publicNumber(1, 1000), 783);
        vm.assertEq(draws.publicNumber(type(uint64).max, type(uint64).max), 8148821018298309);
    }

    function testCommitmentsAloneDrawNothing() external {
        Draws.State memory draws = this.drawn(2, _moves(2), 0);
        vm.assertTrue(draws.isUnderWay());
        vm.expectRevert(Draws.NothingDrawn.selector);
        this.number(draws);
    }

    function testTheOldSeedIsNotServedDuringTheNextDraw() external {
        Draws.State memory draws = this.drawn(2, _moves(2), 1);
        draws.begin();
        vm.expectRevert(Draws.NothingDrawn.selector);
        this.number(draws);
    }

    function testFuzzResigningDoesNotSteerAPublicSeat(uint256 label, uint8 allies) external view {
        Draws.State memory draws = this.drawn(8, _moves(8), 1);
        uint8 seat = draws.publicSeat(label);
        draws.drop(allies & ~Seats.all(2));
        vm.assertEq(draws.publicSeat(label), seat);
    }

    function testADrawAfterADropPicksOnlySurvivors() external view {
        Draws.State memory draws = this.drawnWithout(Seats.only(1), _moves(2));
        uint8 picked;
        for (uint256 label; label < 32; ++label) {
            picked |= Seats.only(draws.publicSeat(label));
        }
        vm.assertEq(picked, Seats.only(0) | Seats.only(2));
    }

    function testWithholdingAShareChangesWhatTheOthersSign() external view {
        Draws.State memory draws = this.drawn(3, _moves(3), 0);
        bytes32 signed = draws.history;
        draws.drop(Seats.only(2));
        vm.assertTrue(draws.history != signed);
        vm.assertTrue(draws.isUnderWay());
    }

    function testADropKeepsTheSecretRollsOfTheOthers() external view {
        Draws.State memory draws = this.drawn(3, _moves(3), 1);
        (, uint256 seed) = draws.secretInputs(0);
        draws.drop(Seats.only(1));
        (, uint256 seedAfter) = draws.secretInputs(0);
        vm.assertEq(seedAfter, seed);
        vm.assertFalse(draws.isUnderWay());
    }

    function testFuzzTurnsStartAtALiveSeatAndReachEachOnce(bytes32 seed, uint8 seats) external pure {
        Draws.State memory draws;
        draws.stage = Draws.Stage.Idle;
        draws.seed = seed;
        draws.seats = seats == 0 ? 1 : seats;
        draws.drawnBy = draws.seats;
        uint8 seat = draws.publicSeat(0);
        uint8 reached;
        for (uint256 turn; turn < Seats.count(draws.seats); ++turn) {
            reached |= Seats.only(seat);
            seat = draws.seatAfter(seat);
        }
        vm.assertEq(reached, draws.seats);
    }

    function _moves(uint256 seats) private pure returns (bytes[] memory moves) {
        moves = new bytes[](seats);
        for (uint256 seat; seat < seats; ++seat) {
            moves[seat] = new bytes(64);
        }
    }
}
