//! The Arena's interface and bytecode, from the files that `cargo xtask generate` takes from forge.

#![allow(missing_docs, reason = "IArena.sol and IRules.sol document the bindings")]

use alloy::sol_types::SolInterface;

pub(crate) const CREATION_CODE: &str = include_str!("Arena.hex");

alloy::sol!(
    #[derive(Debug, PartialEq, Eq)]
    IArena,
    "src/arena/IArena.abi.json"
);

alloy::sol!(
    #[derive(Debug, PartialEq, Eq)]
    IRules,
    "src/arena/IRules.abi.json"
);

/// Puts a revert into words.
pub(crate) fn explain(revert: &[u8]) -> String {
    use IArena::IArenaErrors::*;
    let reason = match IArena::IArenaErrors::abi_decode(revert) {
        Ok(BadTerms(_)) => "these terms are not allowed",
        Ok(NotPending(_)) => "the match has started, or is over",
        Ok(WrongDeposit(_)) => "the deposit is not the stake plus the bond",
        Ok(AlreadyPaid(_)) => "this account has paid already",
        Ok(Overdue(_)) => "the time for deposits is over",
        Ok(NotSeated(_)) => "this account has no seat in the match",
        Ok(StaleView(_)) => "the match has moved on",
        Ok(NotYourMove(_)) => "this seat owes no move",
        Ok(SealTooLong(_)) => "the move's sealed secret is too long",
        Ok(WrongKeys(_)) => "these are not the seat's keys",
        Ok(NothingToChallenge(_) | NothingToJustify(_)) => "no move is unchecked",
        Ok(UnderChallenge(_)) => "a move is being challenged",
        Ok(NotChallenged(_)) => "no move is being challenged",
        Ok(WrongEvidence(_)) => "that is not the unchecked move",
        Ok(AlreadyConfirmed(_)) => "this seat has confirmed that state already",
        Ok(ClockRanOut(_)) => "the clock has run out",
        Ok(ClockStillRunning(_)) => "the clock is still running",
        Ok(NobodyIsLate(_)) => "nobody is late",
        Ok(MovesDoNotMatch(_)) => "these are not the round's moves",
        Ok(BadStep(_)) => "the game's Rules contract is broken",
        Ok(CannotAbandon(_)) => "the match cannot be abandoned",
        Ok(TransferFailed(_)) => "the receiver did not take the money",
        Ok(InChannel(_)) => "the match is in a channel",
        Ok(NotInChannel(_)) => "the match is on the chain",
        Ok(BadSignature(_)) => "a seat's signature is missing or wrong",
        Ok(NotLater(_)) => "the dispute already has that state or a later one",
        Ok(LastSeat(_)) => "all other seats have resigned",
        Ok(CannotReopen(_)) => "the match cannot return to a channel in this round",
        Err(_) => return format!("error 0x{:.8}", alloy::hex::encode(revert)),
    };
    reason.to_owned()
}
