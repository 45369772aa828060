//! The puzzle board's interface, from the file that `cargo xtask generate` takes from forge.

#![allow(missing_docs, reason = "PuzzleBoard.sol documents the bindings")]

use alloy::sol_types::SolInterface;

alloy::sol!(
    #[derive(Debug, PartialEq, Eq)]
    PuzzleBoard,
    "src/lasers/PuzzleBoard.abi.json"
);

/// Puts a revert of the puzzle board into words.
pub(super) fn explain(revert: &[u8]) -> Option<&'static str> {
    use PuzzleBoard::PuzzleBoardErrors::*;
    Some(match PuzzleBoard::PuzzleBoardErrors::abi_decode(revert).ok()? {
        BadPuzzle(_) => "the expiry has passed, or the title or the list of relays is too long",
        WrongDeposit(_) => "the deposit is not the bounty",
        AlreadyPublished(_) => "this puzzle is already published",
        AlreadySolved(_) => "this address has already solved it",
        InvalidProof(_) => "the proof is invalid",
        NotTheAuthor(_) => "this account is not the puzzle's author",
        NothingToReclaim(_) => "the bounty is gone, or has not expired",
        TransferFailed(_) => "the receiver did not take the money",
    })
}
