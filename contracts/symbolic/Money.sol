// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {IArena, Recorded, Resignation, Sitter, Terms} from "../src/IArena.sol";
import {IRules, Step} from "../src/IRules.sol";

/// @notice The cheatcodes of halmos that are used here.
interface Cheats {
    function assume(bool condition) external pure;
    function createBytes(uint256 length, string calldata name) external pure returns (bytes memory);
    function createUint(uint256 bits, string calldata name) external pure returns (uint256);
    function deal(address account, uint256 balance) external;
    function etch(address account, bytes calldata code) external;
    function getCode(string calldata artifact) external view returns (bytes memory);
    function load(address account, bytes32 slot) external view returns (bytes32);
    function prank(address sender) external;
    function store(address account, bytes32 slot, bytes32 value) external;
    function warp(uint256 timestamp) external;
}

/// @notice "Money adds up", as one step of an induction on the Arena's real bytecode: from a state in
/// which it holds its matches plus credits, no call leads to one in which it holds anything else.
/// @dev There are three seats, of which the first refuses payments and the last may be out. Winners have
/// the weights 2, 1 and 1. Times, signatures, the sender, and the seats that owe, have moved, are
/// flagged, resign or win are symbolic. Symbolic amounts multiply the paths, so they are tried in
/// the deposits, in a withdrawal, and in one case of each kind of payout. This contract is also the Rules.
contract MoneyAddsUp {
    Cheats private constant VM = Cheats(address(uint160(uint256(keccak256("hevm cheat code")))));
    Cheats private constant SVM = Cheats(address(uint160(uint256(keccak256("svm cheat code")))));
    bytes32 private constant ID = keccak256("match");
    uint32 private constant CLOCK = 600;

    // The slots of the Arena's mappings.
    uint256 private constant CREDITS = 0;
    uint256 private constant HASHES = 1;
    uint256 private constant INBOXES = 2;
    uint256 private constant DISPUTES = 3;

    IArena private arena;
    uint256 private stake;
    uint256 private bond;
    uint256 private others;
    uint256 private live;
    uint256 private owing;
    uint256 private nextOwing;
    uint256 private flagged;
    uint256 private winners;
    bytes private table;
    bytes private round;

    function setUp() public {
        bytes memory code = VM.getCode("target/symbolic/out/Arena.sol/Arena.json");
        assembly ("memory-safe") {
            sstore(arena.slot, create(0, add(code, 0x20), mload(code)))
        }
        VM.etch(player(0), hex"5f5ffd");
        (owing, nextOwing, flagged, winners) = (any(3), any(8), any(8), any(3));
        VM.warp(any(39));
        fund(1_000_003, 1001, 1 ether, 7);
    }

    function fund(uint256 newStake, uint256 newBond, uint256 ofOthers, uint256 credit) private {
        (stake, bond, others) = (newStake, newBond, ofOthers);
        VM.store(address(arena), keccak256(abi.encode(player(0), CREDITS)), bytes32(credit));
        VM.deal(address(arena), others + credit);
    }

    /// @dev Seat 1 alone owes a move, and then the Rules name these winners, or else seat 0 to move.
    modifier anyAmounts(uint256 named) {
        fund(any(96), any(96), any(120), any(120));
        (live, owing, nextOwing, flagged, winners) = (7, 2, named == 0 ? 1 : 0, 0, named);
        _;
    }

    function check_anyAmountsInAWin() public anyAmounts(7) running {
        VM.prank(player(1));
        arena.move(table, round, "");
    }

    function check_anyAmountsInASlash() public anyAmounts(0) running {
        arena.slash(table, round);
    }

    function check_anyAmountsInARefund() public anyAmounts(0) running {
        arena.abandon(table, round);
    }

    function check_offerJoinAndUnseat() public anyAmounts(0) {
        Terms memory terms;
        (terms.host, terms.rules, terms.seats, terms.clock) = (player(0), IRules(address(this)), 3, CLOCK);
        (terms.stake, terms.bond, terms.expiry) = (uint96(stake), uint96(bond), uint40(any(40)));
        for (uint256 seated; seated < 3; ++seated) {
            Sitter[] memory sitters = new Sitter[](seated);
            for (uint256 seat; seat < seated; ++seat) {
                sitters[seat].player = player(seat);
            }
            if (seated > 0 && any(1) == 1) {
                VM.prank(player(pick(4)));
                arena.unseat(terms, sitters);
                assert(held() == (seated - 1) * (stake + bond));
                return;
            }
            uint256 value = any(100);
            VM.deal(player(seated), value);
            VM.prank(player(seated));
            if (seated == 0) arena.offer{value: value}(terms, address(0));
            else arena.join{value: value}(terms, sitters, address(0));
            assert(held() == (seated + 1) * (stake + bond));
        }
    }

    function check_withdraw() public anyAmounts(0) {
        address to = player(pick(4));
        VM.prank(player(pick(2)));
        arena.withdraw(to);
        assert(held() == 0);
    }

    function check_move() public running {
        VM.prank(player(pick(4)));
        arena.move(table, round, "");
    }

    function check_advance() public running {
        Recorded[] memory moves = new Recorded[](2);
        (moves[0].seat, moves[1].seat) = (0, uint8(1 + pick(2)));
        arena.advance(table, round, moves);
    }

    function check_resign() public running {
        VM.prank(player(pick(4)));
        arena.resign(table, round);
    }

    function check_slash() public running {
        arena.slash(table, round);
    }

    function check_abandon() public running {
        arena.abandon(table, round);
    }

    function check_settle() public running {
        arena.settle(table, round, abi.encodePacked(pack(6, any(8), any(8), 0), shares()), signatures());
    }

    function check_concede() public running {
        arena.concede(table, round, Resignation(stored(), 6, uint8(pick(4)), any(1) == 1), signatures());
    }

    function check_dispute() public running {
        (bytes memory latest, bytes memory signed) = (pack(7, any(8), any(8), 0), signatures());
        VM.prank(player(pick(4)));
        arena.dispute(table, round, latest, signed);
    }

    function check_close() public running {
        arena.close(table, round, pack(6, live, nextOwing, 0));
    }

    function check_reopen() public running {
        arena.reopen(table, round, signatures());
    }

    /// @dev Puts a match in round 5. After the call it must have ended and hold nothing, or hold every
    /// stake and the bonds of exactly the seats that its new hash names as live.
    modifier running() {
        plant();
        _;
        (bytes32 hash, uint256 amount) = (stored(), held());
        uint256 fits = both(hash, bytes32(uint256(1)), amount, 0);
        fits |= both(hash, digest(round), amount, worth(live));
        fits |= both(hash, digest(pack(5, live, owing, 0)), amount, worth(live));
        for (uint256 i; i < 8; ++i) {
            uint256 left = liveSet(i % 4);
            if (left & ~live != 0) continue;
            bytes32 next = digest(pack(6 + i / 4, left, nextOwing, block.timestamp + CLOCK));
            fits |= both(hash, next, amount, worth(left));
        }
        assert(fits == 1);
    }

    function plant() private {
        bool isFixed = live != 0;
        if (!isFixed) live = any(1) == 1 ? 7 : 3;
        VM.assume(owing & ~live == 0);
        table = abi.encodePacked(ID, this, uint96(stake), uint96(bond), CLOCK);
        for (uint256 seat; seat < 3; ++seat) {
            table = abi.encodePacked(table, player(seat), player(seat));
        }
        round = pack(5, live, owing, isFixed ? 1 << 30 : any(40));
        VM.store(address(arena), slot(HASHES), digest(round));
        VM.deal(address(arena), address(arena).balance + worth(live));
        if (isFixed) return;
        VM.store(address(arena), slot(INBOXES), bytes32(any(256)));
        // A deadline, a round's number, the live seats that resign, and then the latest state.
        uint256 number = msg.sig == this.check_reopen.selector ? 4 : 6;
        uint256 resigning = any(3) & live;
        VM.assume(resigning != live);
        VM.store(address(arena), slot(DISPUTES), bytes32(any(40) | number << 40 | resigning << 72));
        VM.store(address(arena), bytes32(uint256(slot(DISPUTES)) + 1), keccak256(pack(6, live, nextOwing, 0)));
    }

    /// @dev As Rules, it accepts any move, and answers anything else with any step.
    fallback(bytes calldata) external returns (bytes memory) {
        if (msg.sig == IRules.check.selector) return "";
        return abi.encode(Step(uint8(nextOwing), uint8(flagged), nextOwing == 0 ? shares() : bytes("")));
    }

    function shares() private view returns (bytes memory) {
        uint32[] memory list = new uint32[](3);
        for (uint256 seat; seat < 3; ++seat) {
            if ((winners >> seat) & 1 == 1) list[seat] = seat == 0 ? 2 : 1;
        }
        return abi.encode(list);
    }

    /// @dev What the Arena holds for this match. It wraps if that is less than nothing.
    function held() private view returns (uint256 amount) {
        unchecked {
            amount = address(arena).balance - others;
            for (uint256 seat; seat < 4; ++seat) {
                amount -= arena.credits(player(seat));
            }
        }
    }

    function worth(uint256 seats) private view returns (uint256) {
        unchecked {
            return 3 * stake + (seats == 7 ? 3 : 2) * bond;
        }
    }

    function pack(uint256 number, uint256 seats, uint256 owed, uint256 deadline)
        private
        view
        returns (bytes memory)
    {
        return abi.encodePacked(uint32(number), uint8(seats), uint8(owed), uint8(flagged), uint40(deadline));
    }

    function digest(bytes memory packed) private view returns (bytes32) {
        return keccak256(abi.encode(keccak256(table), keccak256(packed)));
    }

    function stored() private view returns (bytes32) {
        return VM.load(address(arena), slot(HASHES));
    }

    function signatures() private view returns (bytes memory) {
        return SVM.createBytes(live == 7 ? 195 : 130, "signatures");
    }

    function slot(uint256 mappingSlot) private pure returns (bytes32) {
        return keccak256(abi.encode(ID, mappingSlot));
    }

    /// @dev Seat 3 is a stranger.
    function player(uint256 seat) private pure returns (address) {
        return address(uint160(0x1000 + seat));
    }

    function liveSet(uint256 index) private pure returns (uint256) {
        return [3, 5, 6, 7][index];
    }

    function any(uint256 bits) private pure returns (uint256) {
        return SVM.createUint(bits, "any");
    }

    /// @dev Any number below `count`, as a constant on each of so many paths.
    function pick(uint256 count) private pure returns (uint256 picked) {
        while (picked + 1 < count && any(1) == 1) ++picked;
    }

    /// @dev Whether `a == b` and `c == d`, without a branch.
    function both(bytes32 a, bytes32 b, uint256 c, uint256 d) private pure returns (uint256 result) {
        assembly ("memory-safe") {
            result := and(eq(a, b), eq(c, d))
        }
    }
}
