//! What one seat has seen.

use anyhow::{Context, Result};
use fogbound::arena::Played;

use crate::circuit::Code;

/// All that one seat knows.
#[derive(Clone, Default)]
pub struct View {
    /// The seat's number.
    pub seat: usize,
    /// The seat's code, once that is hidden.
    pub code: Option<Code>,
    /// Each seat's guesses, with their scores once those are in.
    pub guesses: [Vec<(Code, Option<[u8; 2]>)>; 2],
}

impl View {
    /// Takes in the public part of a round. One that ended in a forfeit does not count.
    pub fn observe(&mut self, played: &Played) -> Result<()> {
        if played.round.number == 0 || !played.dropped.is_empty() {
            return Ok(());
        }
        for made in &played.moves {
            let seat = usize::from(made.seat);
            let data = &made.data[..];
            if played.round.number % 2 == 1 {
                self.guesses[seat].push((data.try_into()?, None));
            } else {
                let guess = self.guesses[1 - seat].last_mut().context("nothing was guessed")?;
                // The last byte of each of the two words that follow the proof.
                guess.1 = Some([data[287], data[319]]);
            }
        }
        Ok(())
    }

    /// The other seat's guess, if this seat has yet to score it.
    pub(crate) fn awaiting_score(&self) -> Option<Code> {
        self.guesses[1 - self.seat].last().filter(|guess| guess.1.is_none()).map(|guess| guess.0)
    }
}
