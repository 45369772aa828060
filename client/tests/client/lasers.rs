//! The puzzle board, with real proofs.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use alloy::primitives::aliases::{U40, U96};
use alloy::primitives::{Address, B256, Bytes, U256, keccak256};
use alloy::sol_types::{SolCall, SolError, SolValue};
use ark_ff::PrimeField;
use fogbound::chain::{Chain, ChainError, Embedded, Transaction, Wallet, development_wallet};
use fogbound::lasers::PuzzleBoard::{self, Puzzle, publishCall, reclaimCall, solveCall};
use fogbound::lasers::{Board, BoardError, Bounty, Claim, LASERS, Level, PuzzleKey, SOLUTION};
use fogbound::{Deployment, Keys};
use fogbound_circuits::lasers::{Grid, Solution};
use fogbound_circuits::{Fr, witness};
use pollster::FutureExt;
use rand::rngs::OsRng;
use serde_json::Value;
use testkit::ManualClock;
use verifier_gen::evm::proof_words;

use crate::support::{assert_in_order, fog, funded_chain};

const BOUNTY: u64 = 1000;
const EXPIRY: u64 = 100;

static KEYS: LazyLock<Arc<Keys>> =
    LazyLock::new(|| Arc::new(Keys::development(&LASERS, None, &|_| ()).unwrap()));

/// A board with one published puzzle, at the time 1.
struct Posted {
    chain: Arc<Embedded>,
    clock: Arc<ManualClock>,
    board: Board,
    terms: Puzzle,
    solution: Grid,
}

fn people() -> [Wallet; 3] {
    [0, 1, 2].map(development_wallet)
}

impl Posted {
    fn new() -> Self {
        let clock = ManualClock::at(1);
        let [author, ..] = people();
        let chain = funded_chain(clock.clone());
        let board = deploy(&chain);
        let level = &Level::built_in()[0];
        let key = PuzzleKey::shared(&KEYS, chain.network()).unwrap();
        let terms = Board::terms(level, &key, author.address(), U96::from(BOUNTY), EXPIRY);
        let solution = level.check_solution("mirror D3 nw").unwrap();
        assert_eq!(board.publish(&author, &terms, &Bytes::new()).block_on().unwrap().0, 1);
        Self { chain, clock, board, terms, solution }
    }

    fn proof(&self, solver: &Wallet) -> Claim {
        self.board.prove(&KEYS, &self.terms, &self.solution, solver.address()).unwrap()
    }

    #[track_caller]
    fn refuses<E: SolError>(&self, to: Address, from: &Wallet, call: &impl SolCall, value: u64) {
        let sent = self
            .chain
            .send(from, Transaction { value: U256::from(value), ..Transaction::call(to, call) });
        assert_eq!(sent.block_on(), Err(ChainError::Reverted(E::SELECTOR.into())));
    }

    fn gains(&self) -> [i64; 3] {
        let start = 10_000 * 10i128.pow(18);
        people().map(|wallet| {
            (self.chain.balance(wallet.address()).block_on().unwrap().to::<i128>() - start) as i64
        })
    }
}

fn deploy(chain: &Arc<Embedded>) -> Board {
    let deployment = Deployment::create(chain, &development_wallet(0), KEYS.game()).unwrap();
    Board::new(chain.clone(), &deployment).block_on().unwrap()
}

fn solve(number: u64, solver: &Wallet, claim: &Claim) -> solveCall {
    let Claim { key, proof } = claim.clone();
    solveCall { number: U256::from(number), solver: solver.address(), key, proof }
}

#[test]
fn the_first_solver_is_paid_and_a_copied_proof_steals_nothing() {
    use PuzzleBoard::{AlreadySolved, InvalidProof, NothingToReclaim};
    let posted = Posted::new();
    let [author, solver, thief] = people();
    let board = posted.board.address;
    let proof = posted.proof(&solver);

    // To another address, to the same grid under other terms, and to another contract.
    posted.refuses::<InvalidProof>(board, &thief, &solve(1, &thief, &proof), 0);
    let twin = Puzzle { bounty: U96::ZERO, ..posted.terms.clone() };
    let other = deploy(&posted.chain);
    for (board, terms, number) in [(&posted.board, &twin, 2), (&other, &posted.terms, 1)] {
        board.publish(&author, terms, &Bytes::new()).block_on().unwrap();
        posted.refuses::<InvalidProof>(board.address, &solver, &solve(number, &solver, &proof), 0);
    }

    posted
        .chain
        .send(&thief, Transaction::call(board, &solve(1, &solver, &proof)))
        .block_on()
        .unwrap();
    posted.refuses::<AlreadySolved>(board, &solver, &solve(1, &solver, &proof), 0);
    posted.board.solve(&thief, 1, &posted.proof(&thief)).block_on().unwrap();
    assert_eq!(posted.gains(), [-2000, 1000, 0]);
    let posting = posted.board.posting(1).block_on().unwrap();
    assert_eq!(posting.bounty, Bounty::Won);
    assert_eq!(posting.solvers, [solver.address(), thief.address()]);
    posted.clock.advance(Duration::from_secs(EXPIRY));
    posted.refuses::<NothingToReclaim>(
        board,
        &author,
        &reclaimCall { number: U256::ONE, to: author.address() },
        0,
    );
}

#[test]
fn an_expired_bounty_goes_back_to_its_author_once() {
    use PuzzleBoard::{NotTheAuthor, NothingToReclaim, TransferFailed};
    let posted = Posted::new();
    let [author, solver, _] = people();
    let board = posted.board.address;
    let reclaim = reclaimCall { number: U256::ONE, to: solver.address() };
    posted.clock.advance(Duration::from_secs(EXPIRY - 1));
    posted.refuses::<NothingToReclaim>(board, &author, &reclaim, 0);
    posted.clock.advance(Duration::from_secs(1));
    posted.refuses::<NotTheAuthor>(board, &solver, &reclaim, 0);
    // The board itself takes no plain payment.
    for to in [Address::ZERO, board] {
        posted.refuses::<TransferFailed>(board, &author, &reclaimCall { to, ..reclaim }, 0);
    }
    posted.board.solve(&solver, 1, &posted.proof(&solver)).block_on().unwrap();
    assert_eq!(posted.gains(), [-1000, 0, 0]);
    posted.board.reclaim(&author, 1).block_on().unwrap();
    posted.refuses::<NothingToReclaim>(board, &author, &reclaim, 0);
    assert_eq!(posted.gains(), [0, 0, 0]);
}

#[test]
fn a_puzzle_is_published_only_by_its_author_and_with_its_bounty() {
    use PuzzleBoard::{AlreadyPublished, BadPuzzle, NotTheAuthor, WrongDeposit};
    let posted = Posted::new();
    let [author, _, thief] = people();
    let publish = |change: &dyn Fn(&mut Puzzle)| {
        let mut puzzle = posted.terms.clone();
        change(&mut puzzle);
        publishCall { puzzle, solvable: Bytes::new() }
    };
    let board = posted.board.address;
    posted.refuses::<AlreadyPublished>(board, &author, &publish(&|_| ()), BOUNTY);
    posted.refuses::<NotTheAuthor>(board, &thief, &publish(&|_| ()), BOUNTY);
    let crowded = publish(&|puzzle| puzzle.relays = vec![b'x'; 257].into());
    posted.refuses::<BadPuzzle>(board, &author, &crowded, BOUNTY);
    let long_proof = publishCall { solvable: vec![1; 2049].into(), ..publish(&|_| ()) };
    posted.refuses::<BadPuzzle>(board, &author, &long_proof, BOUNTY);
    posted.refuses::<WrongDeposit>(
        board,
        &author,
        &publish(&|puzzle| puzzle.bounty += U96::ONE),
        BOUNTY,
    );
    posted.refuses::<BadPuzzle>(
        board,
        &author,
        &publish(&|puzzle| puzzle.expiry = U40::ONE),
        BOUNTY,
    );
    posted.refuses::<BadPuzzle>(
        board,
        &author,
        &publish(&|puzzle| puzzle.title = "x".repeat(65).into_bytes().into()),
        BOUNTY,
    );

    let terms = Puzzle {
        title: ["\u{1b}[2Jred\u{202e}".as_bytes(), &[0xff]].concat().into(),
        ..posted.terms.clone()
    };
    posted.board.publish(&author, &terms, &Bytes::new()).block_on().unwrap();
    // A hostile title neither reaches the terminal nor keeps a solver from the bounty.
    let posting = posted.board.posting(2).block_on().unwrap();
    assert_eq!(posting.level.unwrap().title, " [2Jred \u{fffd}");
    let proof =
        posted.board.prove(&KEYS, &posting.terms, &posted.solution, thief.address()).unwrap();
    posted.board.solve(&thief, 2, &proof).block_on().unwrap();
}

#[test]
fn a_solution_counts_only_under_the_key_that_the_author_named() {
    let posted = Posted::new();
    let [author, _, thief] = people();
    let guarded = Puzzle { key: B256::repeat_byte(1), ..posted.terms.clone() };
    posted.board.publish(&author, &guarded, &Bytes::new()).block_on().unwrap();
    let refusal = posted.board.prove(&KEYS, &guarded, &posted.solution, thief.address());
    assert!(matches!(refusal, Err(BoardError::OtherKeys)));

    // This proof is for the very puzzle and thief, under a key with which the thief could forge any.
    let board = posted.board.address;
    let place =
        (posted.chain.network().chain_id, board, keccak256(guarded.abi_encode()), thief.address());
    let challenge = Fr::from_be_bytes_mod_order(&keccak256(place.abi_encode()).0);
    let statement =
        Solution { challenge, puzzle: Level::built_in()[0].puzzle, attempt: posted.solution };
    let proof =
        KEYS.prover(&SOLUTION).unwrap().prove(&witness(&statement).unwrap(), &mut OsRng).unwrap();
    let proof = SolValue::abi_decode(proof_words(&proof).as_flattened()).unwrap();
    let claim = Claim { key: KEYS.own().0[0].clone(), proof };
    posted.refuses::<PuzzleBoard::InvalidProof>(board, &thief, &solve(2, &thief, &claim), 0);
}

#[test]
fn a_puzzle_is_played_in_lines_to_its_bounty() {
    let script = b"prism D3 n\nmirror A3 n\nmirror D3\nfly\nMirror d3 W\r\nmirror B1 n\nlist\nremove B1\nturn D3\n";
    let run = fog("play lasers --bounty 2ether", Some(script));
    assert_in_order(
        &run.out,
        &[
            "First light",
            "the red target at D1 is dark",
            "no prism left",
            "A3 holds a fixed piece",
            "must face one of",
            "such as mirror C3 ne",
            "Pieces left: none",
            "no mirror left",
            "mirror D3 w, yours",
            "you have no piece on B1",
            "Tr✓",
            "You won the bounty of 2 ETH",
        ],
    );
    let report: Value = serde_json::from_str(&fog("demo lasers 8 --json", None).out).unwrap();
    assert_eq!((&report["puzzle"], &report["proofs"]), (&"Rainbow".into(), &1.into()));
}
