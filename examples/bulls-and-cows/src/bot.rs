//! Playing without a person.

use fogbound::game::Bot;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha20Rng;

use crate::circuit::{Code, codes, score};
use crate::game::Bulls;
use crate::view::View;

/// A bot that picks any code that fits the scores so far.
pub struct BullsBot(ChaCha20Rng);

impl Bot<Bulls> for BullsBot {
    fn new(rng: ChaCha20Rng) -> Self {
        Self(rng)
    }

    fn choose(&mut self, view: &View) -> Code {
        let own = &view.guesses[view.seat];
        let fits = |&code: &Code| own.iter().all(|&(guess, got)| got == Some(score(code, guess)));
        codes().filter(fits).choose(&mut self.0).expect("proved scores fit the true code")
    }
}
