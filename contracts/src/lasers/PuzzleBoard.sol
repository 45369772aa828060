// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.27;

import {SolutionVerifier} from "./SolutionVerifier.sol";

/// @notice Laser puzzles with bounties. It has no owner, upgrade or fee.
/// @dev Puzzles are kept in storage, since they outlive the range of events that nodes will search.
/// Money leaves only after the last write, and only to an address that its owner chose.
contract PuzzleBoard {
    struct Puzzle {
        address author;
        uint96 bounty;
        // The last moment for winning the bounty.
        uint40 expiry;
        uint128 inventory;
        // The hash of the verifying key under which solutions are proved. Its author chooses it.
        bytes32 key;
        // For clients alone: the digest of the parcel that holds the proving key, or zero for a ceremony's.
        bytes32 parcel;
        uint256[6] grid;
        // Not a string, which a client might mend before it hashes it.
        bytes title;
        // For clients alone: the relays that were sent the parcel, with spaces between them.
        bytes relays;
    }

    struct Proof {
        uint256[2] a;
        uint256[2][2] b;
        uint256[2] c;
    }

    enum Bounty {
        Open,
        Won,
        Reclaimed
    }

    struct Posting {
        Puzzle puzzle;
        Bounty bounty;
        uint64 publishedIn;
        address[] solvers;
        mapping(address => bool) hasSolved;
    }

    uint256 private constant R = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001;
    uint256 private constant LONGEST_TITLE = 64;
    uint256 private constant LONGEST_RELAYS = 256;
    uint256 private constant LONGEST_PROOF = 2048;
    uint256 private constant SOLVERS_SHOWN = 8;

    SolutionVerifier public immutable VERIFIER;

    /// @notice A puzzle's number, from 1, by its hash. Zero means that it is not published.
    mapping(bytes32 hash => uint256) public numbers;
    Posting[] private postings;

    event Published(uint256 indexed number, address indexed author, bytes solvable);
    event Solved(uint256 indexed number, address indexed solver, uint256 paid);
    event Reclaimed(uint256 indexed number);

    error BadPuzzle();
    error WrongDeposit();
    error AlreadyPublished();
    error AlreadySolved();
    error InvalidProof();
    error NotTheAuthor();
    error NothingToReclaim();
    error TransferFailed();

    constructor(SolutionVerifier verifier) {
        VERIFIER = verifier;
    }

    /// @notice Send the bounty.
    /// @param solvable For clients alone: the author's Bulletproof that the puzzle can be solved. It goes
    /// into the event. A Groth16 proof would show nothing, since an author can forge one under its own key.
    function publish(Puzzle calldata puzzle, bytes calldata solvable) external payable {
        require(puzzle.author == msg.sender, NotTheAuthor());
        require(puzzle.expiry > block.timestamp, BadPuzzle());
        require(puzzle.title.length <= LONGEST_TITLE && puzzle.relays.length <= LONGEST_RELAYS, BadPuzzle());
        require(solvable.length <= LONGEST_PROOF, BadPuzzle());
        require(msg.value == puzzle.bounty, WrongDeposit());
        bytes32 hash = keccak256(abi.encode(puzzle));
        require(numbers[hash] == 0, AlreadyPublished());

        Posting storage posting = postings.push();
        posting.puzzle = puzzle;
        posting.publishedIn = uint64(block.number);
        numbers[hash] = postings.length;
        emit Published(postings.length, msg.sender, solvable);
    }

    /// @notice Lists `solver`, and pays it if it is the first and in time. Anyone may send this: the
    /// proof names the solver, so copying it steals nothing.
    function solve(uint256 number, address solver, bytes calldata key, Proof calldata proof) external {
        Posting storage posting = postings[number - 1];
        require(!posting.hasSolved[solver], AlreadySolved());
        Puzzle memory puzzle = posting.puzzle;
        _verify(puzzle, solver, key, proof);

        posting.hasSolved[solver] = true;
        posting.solvers.push(solver);
        bool wins = posting.bounty == Bounty.Open && block.timestamp <= puzzle.expiry;
        if (wins) posting.bounty = Bounty.Won;
        emit Solved(number, solver, wins ? puzzle.bounty : 0);
        if (wins) _pay(solver, puzzle.bounty);
    }

    /// @notice After the expiry, sends a bounty that nobody won to where its author says.
    function reclaim(uint256 number, address to) external {
        Posting storage posting = postings[number - 1];
        require(posting.puzzle.author == msg.sender, NotTheAuthor());
        require(posting.bounty == Bounty.Open && block.timestamp > posting.puzzle.expiry, NothingToReclaim());
        posting.bounty = Bounty.Reclaimed;
        emit Reclaimed(number);
        _pay(to, posting.puzzle.bounty);
    }

    function count() external view returns (uint256) {
        return postings.length;
    }

    /// @return puzzle The puzzle.
    /// @return bounty What became of its bounty.
    /// @return solved How many have solved it.
    /// @return first The first few of them. The `Solved` events have all.
    /// @return publishedIn The block that has its `Published` event.
    function posted(uint256 number)
        external
        view
        returns (
            Puzzle memory puzzle,
            Bounty bounty,
            uint256 solved,
            address[] memory first,
            uint64 publishedIn
        )
    {
        Posting storage posting = postings[number - 1];
        (puzzle, bounty, solved) = (posting.puzzle, posting.bounty, posting.solvers.length);
        publishedIn = posting.publishedIn;
        first = new address[](solved < SOLVERS_SHOWN ? solved : SOLVERS_SHOWN);
        for (uint256 i; i < first.length; ++i) {
            first[i] = posting.solvers[i];
        }
    }

    function hasSolved(uint256 number, address solver) external view returns (bool) {
        return postings[number - 1].hasSolved[solver];
    }

    function _verify(Puzzle memory puzzle, address solver, bytes calldata key, Proof calldata proof)
        private
        view
    {
        require(keccak256(key) == puzzle.key, InvalidProof());
        bytes32 hash = keccak256(abi.encode(puzzle));
        uint256[8] memory inputs;
        inputs[0] = uint256(keccak256(abi.encode(block.chainid, address(this), hash, solver))) % R;
        for (uint256 i; i < 6; ++i) {
            inputs[i + 1] = puzzle.grid[i];
        }
        inputs[7] = puzzle.inventory;
        require(VERIFIER.verifyProof(key, proof.a, proof.b, proof.c, inputs), InvalidProof());
    }

    function _pay(address to, uint256 amount) private {
        (bool sent,) = to.call{value: amount}("");
        require(to != address(0) && sent, TransferFailed());
    }
}
