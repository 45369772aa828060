// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {Seats} from "./Seats.sol";

/// @notice Random draws among the seats of a match. If one live seat is honest, nobody can choose an outcome.
/// A seat can still see one and back out, so the Rules' `drop` must not make that pay.
/// @dev In one round every seat commits to a key. Each draw is then one more round, in which every seat
/// signs the history so far. A BLS signature is unique, so a seat has one valid move, which nobody else can
/// foresee. The hash of all those shares is the draw's seed.
///
/// Opening a committed number would be cheaper. But after a reorg a cheater could then commit again, knowing
/// the other numbers, and pick the outcome. Here another commitment changes every seat's share.
///
/// In Rust, `fogbound::game::Drawer` makes the moves, and `fogbound_circuits::draw` proves a secret roll.
library Draws {
    enum Stage {
        Committing,
        Drawing,
        Idle
    }

    /// @dev A game keeps this as the first field of its state, which is where players look for it.
    struct State {
        // The hash of the match's context, and of every commitment, share and drop since.
        bytes32 history;
        // The outcome of the last draw, or zero before the first.
        bytes32 seed;
        // The live seats. All of them owe a move in each round of a draw.
        uint8 seats;
        Stage stage;
        // The seats that made the last seed.
        uint8 drawnBy;
        Commitment[8] commitments;
    }

    struct Commitment {
        // The hash of the public key that checks the seat's shares.
        bytes32 signer;
        // The Poseidon hash of the key that rolls the seat's secret dice.
        uint256 roller;
    }

    /// @dev The orders of BN254's scalar field and of its base field.
    uint256 private constant R = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001;
    uint256 private constant Q = 0x30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47;
    /// @dev The generator of G2, as EIP-197 encodes it.
    bytes private constant G2 = hex"198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2"
        hex"1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed"
        hex"090689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b"
        hex"12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa";
    address private constant MODEXP = address(5);
    address private constant PAIRING = address(8);

    uint256 private constant COMMITMENT_BYTES = 64;
    /// @dev A share is a point of G1, and the seat's public key follows it in the move.
    uint256 private constant SHARE_BYTES = 64;
    uint256 private constant PUBLIC_KEY_BYTES = 128;
    /// @dev These keep the two uses of a seed apart.
    uint256 private constant PUBLIC = 0;
    uint256 private constant SECRET = 1;

    error MalformedCommitment();
    error InvalidShare();
    error NothingDrawn();

    /// @notice The state before the first round, at a table of so many `seats`. The first draw is under way.
    function start(bytes32 context, uint8 seats) internal pure returns (State memory draws) {
        draws.history = context;
        draws.seats = Seats.all(seats);
    }

    /// @notice Starts another draw, unless one is under way.
    function begin(State memory draws) internal pure {
        if (draws.stage == Stage.Idle) draws.stage = Stage.Drawing;
    }

    /// @notice Whether this round belongs to a draw. If so, its moves go to `check` and `advance`.
    function isUnderWay(State memory draws) internal pure returns (bool) {
        return draws.stage != Stage.Idle;
    }

    /// @notice Reverts unless `move` is the commitment or the share that `seat` owes.
    /// @dev A commitment needs no proof. Whoever cannot open it cannot move later, and is slashed.
    function check(State memory draws, uint8 seat, bytes calldata move) internal view {
        if (draws.stage == Stage.Committing) {
            require(move.length == COMMITMENT_BYTES, MalformedCommitment());
            require(abi.decode(move, (Commitment)).roller < R, MalformedCommitment());
            return;
        }
        require(move.length == SHARE_BYTES + PUBLIC_KEY_BYTES, InvalidShare());
        bytes calldata publicKey = move[SHARE_BYTES:];
        require(keccak256(publicKey) == draws.commitments[seat].signer, InvalidShare());

        // It checks e(share, G2) = e(point, public key). The precompile fails on a coordinate that is out
        // of range, and on a point outside its group, so a share has no second form.
        (uint256 x, uint256 y) = _point(keccak256(abi.encode(draws.history, seat)));
        bytes memory pairs = bytes.concat(move[:SHARE_BYTES], G2, abi.encode(x, Q - y), publicKey);
        (bool success, bytes memory result) = PAIRING.staticcall(pairs);
        require(success && abi.decode(result, (bool)), InvalidShare());
    }

    /// @notice Takes in a round of the draw, with one move of each live seat.
    /// @dev Two or more seats move in such a round, so the Arena has checked every move.
    /// @return isDrawn Whether there is a new seed. After the commitments, it takes one more round.
    function advance(State memory draws, bytes[] calldata moves) internal pure returns (bool isDrawn) {
        isDrawn = draws.stage == Stage.Drawing;
        for (uint8 seat; seat < Seats.MAX; ++seat) {
            if (!Seats.has(draws.seats, seat)) continue;
            bytes calldata move = moves[Seats.countBelow(draws.seats, seat)];
            draws.history = keccak256(bytes.concat(draws.history, move));
            if (!isDrawn) draws.commitments[seat] = abi.decode(move, (Commitment));
        }
        if (isDrawn) (draws.seed, draws.drawnBy) = (draws.history, draws.seats);
        draws.stage = isDrawn ? Stage.Idle : Stage.Drawing;
    }

    /// @notice Goes on without `seats`. The last seed stands.
    /// @dev The history changes, so a seat that withholds its share cannot know what is drawn without it.
    /// Its allies still get a second chance, which can cost them as little as one survivor's part of a bond.
    /// Rules that end the match at a drop give them none, and need not call this.
    function drop(State memory draws, uint8 seats) internal pure {
        draws.seats &= ~seats;
        draws.history = keccak256(abi.encode(draws.history, seats));
    }

    /// @notice The seats to flag in any round in which a drop leads to a new draw, or ends the match early.
    /// @dev Resigning could spare an ally a bad roll. With two seats it loses the match, and buys nothing.
    function flagged(State memory draws) internal pure returns (uint8) {
        return Seats.count(draws.seats) > 2 ? draws.seats : 0;
    }

    /// @notice A public number below `bound`, from the last draw. Each `label` gives an unrelated one.
    function publicNumber(State memory draws, uint256 label, uint256 bound) internal pure returns (uint256) {
        return _derive(draws, PUBLIC, label) % bound;
    }

    /// @notice The seat whose place among those of the last draw is the `publicNumber` of this `label`.
    /// @dev It may have dropped since. Picking among the live seats would let allies steer it by resigning.
    function publicSeat(State memory draws, uint256 label) internal pure returns (uint8) {
        uint8 seats = draws.drawnBy;
        for (uint256 skipped = publicNumber(draws, label, Seats.count(seats)); skipped > 0; --skipped) {
            seats &= seats - 1;
        }
        return Seats.first(seats);
    }

    /// @notice The live seat whose turn follows that of `seat`, round the table.
    function seatAfter(State memory draws, uint8 seat) internal pure returns (uint8) {
        uint8 later = draws.seats & ~Seats.all(seat + 1);
        return Seats.first(later != 0 ? later : draws.seats);
    }

    /// @notice The two public inputs of a proof about the dice that `seat` has rolled in the last draw.
    /// @dev The second binds the proof to its match, draw and seat.
    function secretInputs(State memory draws, uint8 seat)
        internal
        pure
        returns (uint256 commitment, uint256 seed)
    {
        return (draws.commitments[seat].roller, _derive(draws, SECRET, seat) % R);
    }

    /// @dev While a draw is under way, the seed is that of the draw before, which everybody knows.
    function _derive(State memory draws, uint256 kind, uint256 label) private pure returns (uint256) {
        require(!isUnderWay(draws), NothingDrawn());
        return uint256(keccak256(abi.encode(draws.seed, kind, label)));
    }

    /// @dev The first point of G1 whose x is not below the hash. Each try succeeds half of the time.
    function _point(bytes32 hash) private view returns (uint256 x, uint256 y) {
        x = uint256(hash) % Q;
        while (true) {
            uint256 square = addmod(mulmod(mulmod(x, x, Q), x, Q), 3, Q);
            (bool success, bytes memory root) =
                MODEXP.staticcall(abi.encode(32, 32, 32, square, (Q + 1) / 4, Q));
            require(success, InvalidShare());
            y = abi.decode(root, (uint256));
            if (mulmod(y, y, Q) == square) break;
            x = addmod(x, 1, Q);
        }
    }
}
