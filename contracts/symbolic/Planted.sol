// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena} from "../src/IArena.sol";
import {IRules, Step} from "../src/IRules.sol";
import {any, atMost, differ, equal, implies, SVM, VM} from "./Symbols.sol";

/// @notice A round's header, with a word for each field.
struct Fields {
    uint256 number;
    uint256 live;
    uint256 owing;
    uint256 flagged;
    uint256 deadline;
    uint256 isChallenged;
    uint256 reserves;
    uint256 doubt;
}

/// @notice Writes any sound match into the Arena's storage, and asserts that it is sound after a call.
/// @dev There are three seats, of which the first refuses payments and the last may be out. Winners have
/// the weights 2, 1 and 1. This contract is also the Rules.
abstract contract Planted {
    bytes32 internal constant ID = keccak256("match");
    uint32 internal constant CLOCK = 600;
    uint256 internal constant ENDED = 1;

    // The slots of the Arena's mappings.
    uint256 internal constant CREDITS = 0;
    uint256 internal constant HASHES = 1;
    uint256 internal constant INBOXES = 2;
    uint256 internal constant DISPUTES = 3;

    IArena internal arena;
    uint256 internal stake;
    uint256 internal bond;
    uint256 private others;

    Fields internal planted;
    // What the Rules say next.
    uint256 internal nextOwing;
    uint256 internal winners;

    bytes internal table;
    bytes internal round;
    // The latest state of the dispute, if one is open.
    bytes internal latest;

    function setUp() public {
        bytes memory code = VM.getCode("target/symbolic/out/Arena.sol/Arena.json");
        assembly ("memory-safe") {
            sstore(arena.slot, create(0, add(code, 0x20), mload(code)))
        }
        VM.etch(player(0), hex"5f5ffd");
        planted = anyFields();
        (planted.number, planted.live, planted.reserves) = (5, 0, any(96) << 160);
        (nextOwing, winners) = (any(8), any(3));
        VM.warp(any(39));
        fund(1_000_003, 1001, 1 ether, 7);
    }

    function fund(uint256 newStake, uint256 newBond, uint256 ofOthers, uint256 credit) internal {
        (stake, bond, others) = (newStake, newBond, ofOthers);
        VM.store(address(arena), keccak256(abi.encode(player(0), CREDITS)), bytes32(credit));
        VM.deal(address(arena), others + credit);
    }

    /// @dev After the call the match has ended and holds nothing. Or else, whichever round its hash stands
    /// for, that is sound, the match holds every stake and that round's bonds, and no reserve has grown.
    modifier running() {
        plant();
        _;
        (uint256 hash, uint256 amount) = (load(HASHES, 0), held());
        Fields memory next = anyFields();
        uint256 fits = isSound(next) & equal(amount, worth(next.live)) & equal(next.live & ~planted.live, 0);
        for (uint256 seat; seat < 8; ++seat) {
            fits &= atMost(secondsOf(next.reserves, seat), secondsOf(planted.reserves, seat));
        }
        uint256 isNext = equal(hash, digest(pack(next), bytes32(any(256))));
        // Halmos knows that hashes of unequal inputs differ, so this tells it that no digest is ENDED.
        VM.assume(uint256(keccak256(abi.encode(any(256)))) == ENDED);
        assert(implies(equal(hash, ENDED), equal(amount, 0)) & implies(isNext, fits) == 1);
    }

    /// @dev A check that has named the live seats gets no recorded move and no dispute.
    function plant() private {
        if (planted.live == 0) {
            planted.live = any(1) == 1 ? 7 : 3;
            store(INBOXES, 0, any(256));
            store(INBOXES, 1, any(96) << 160);
            plantDispute();
        }
        VM.assume(isSound(planted) == 1);
        table = abi.encodePacked(ID, this, uint96(stake), uint96(bond), CLOCK, uint32(any(32)));
        for (uint256 seat; seat < 3; ++seat) {
            // These Rules need no keys.
            table = abi.encodePacked(table, player(seat), player(seat), keccak256(""));
        }
        round = pack(planted);
        store(HASHES, 0, digest(round, keccak256("")));
        VM.deal(address(arena), address(arena).balance + worth(planted.live));
    }

    function plantDispute() private {
        Fields memory shown = planted;
        (shown.number, shown.owing, shown.deadline) = (6, nextOwing, 0);
        latest = pack(shown);
        (uint256 resigning, uint256 confirmed) = (any(3) & planted.live, any(3) & planted.live);
        VM.assume(resigning != planted.live);
        // The slot holds a deadline, a round's number, and those two sets.
        store(DISPUTES, 0, any(40) | any(3) << 40 | resigning << 72 | confirmed << 80);
        store(DISPUTES, 1, uint256(keccak256(latest)));
    }

    /// @dev What the Arena counts on in a round, and in the inbox beside it.
    function isSound(Fields memory it) private view returns (uint256 truth) {
        uint256 hasTwoSeats = equal(it.live, 3) | equal(it.live, 5) | equal(it.live, 6);
        truth = (hasTwoSeats | equal(it.live, 7)) & differ(it.owing, 0) & equal(it.owing & ~it.live, 0);
        truth &= implies(differ(it.doubt, 0), hasTwoSeats & differ(it.owing, it.live));
        truth &= implies(differ(it.isChallenged, 0), differ(it.doubt, 0));

        (uint256 moved, uint256 overtime) = (load(INBOXES, 0) & 0xff, load(INBOXES, 1));
        uint256 hasOneMover = equal(it.owing, 1) | equal(it.owing, 2) | equal(it.owing, 4);
        truth &= implies(hasOneMover | equal(it.deadline, 0), equal(moved, 0)) & equal(moved & ~it.owing, 0);
        truth &= implies(equal(it.deadline, 0), equal(it.doubt, 0));
        for (uint256 seat; seat < 3; ++seat) {
            uint256 charge = secondsOf(overtime, seat);
            truth &= atMost(charge, secondsOf(it.reserves, seat))
            & implies(differ(charge, 0), moved >> seat & 1);
        }
    }

    /// @dev As Rules, it accepts any move, and answers anything else with any step.
    fallback(bytes calldata) external returns (bytes memory) {
        if (msg.sig == IRules.check.selector) return "";
        bytes memory state = nextOwing == 0 ? shares() : bytes("");
        return abi.encode(Step(uint8(nextOwing), uint8(planted.flagged), state));
    }

    function shares() internal view returns (bytes memory) {
        uint32[] memory list = new uint32[](3);
        for (uint256 seat; seat < 3; ++seat) {
            if ((winners >> seat) & 1 == 1) list[seat] = seat == 0 ? 2 : 1;
        }
        return abi.encode(list);
    }

    /// @dev What the Arena holds for this match. It wraps if that is less than nothing.
    function held() internal view returns (uint256 amount) {
        unchecked {
            amount = address(arena).balance - others;
            for (uint256 seat; seat < 4; ++seat) {
                amount -= arena.credits(player(seat));
            }
        }
    }

    /// @dev For two or three live seats.
    function worth(uint256 live) private view returns (uint256) {
        unchecked {
            return 3 * stake + 2 * bond + (bond & (0 - equal(live, 7)));
        }
    }

    function anyFields() internal pure returns (Fields memory) {
        return Fields(any(32), any(8), any(8), any(8), any(40), any(8), any(256), any(256));
    }

    function pack(Fields memory it) internal pure returns (bytes memory) {
        bytes memory seats =
            abi.encodePacked(uint32(it.number), uint8(it.live), uint8(it.owing), uint8(it.flagged));
        return abi.encodePacked(seats, uint40(it.deadline), uint8(it.isChallenged), it.reserves, it.doubt);
    }

    function secondsOf(uint256 times, uint256 seat) private pure returns (uint256) {
        return uint32(times >> (224 - 32 * seat));
    }

    function digest(bytes memory header, bytes32 stateHash) private view returns (uint256) {
        return uint256(keccak256(abi.encode(keccak256(table), keccak256(header), stateHash)));
    }

    function signatures() internal view returns (bytes memory) {
        return SVM.createBytes(planted.live == 7 ? 195 : 130, "signatures");
    }

    function load(uint256 mappingSlot, uint256 word) internal view returns (uint256) {
        return uint256(VM.load(address(arena), slot(mappingSlot, word)));
    }

    function store(uint256 mappingSlot, uint256 word, uint256 value) private {
        VM.store(address(arena), slot(mappingSlot, word), bytes32(value));
    }

    function slot(uint256 mappingSlot, uint256 word) private pure returns (bytes32) {
        return bytes32(uint256(keccak256(abi.encode(ID, mappingSlot))) + word);
    }

    /// @dev Seat 3 is a stranger.
    function player(uint256 seat) internal pure returns (address) {
        return address(uint160(0x1000 + seat));
    }
}
