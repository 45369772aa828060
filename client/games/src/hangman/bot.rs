//! Hangman's bot.

use fogbound_circuits::hangman::{Guess, Word};
use fogbound_core::game::Bot;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha20Rng;

use super::game::Hangman;
use super::view::{Choice, View};

/// A bot that guesses the letter which most of the words still possible have. It sets the hardest of
/// a few words.
pub struct FrequencyBot(ChaCha20Rng);

/// How many random words the bot picks its own from. More would make its word easier to foresee.
const WORDS_WEIGHED: usize = 4;

impl FrequencyBot {
    fn guess(&mut self, view: &View) -> Guess {
        let possible: Vec<Word> = view
            .dictionary
            .words()
            .iter()
            .copied()
            .filter(|&word| view.progress.leg.allows(word))
            .collect();
        if let [only] = possible[..] {
            return Guess::Word(only);
        }
        let mut unused: Vec<Guess> = (1..=26)
            .map(Guess::Letter)
            .filter(|&letter| view.allow(Choice::Guess(letter)).is_ok())
            .collect();
        unused.shuffle(&mut self.0);
        // A letter that every word has in the same places tells nothing, and costs gas.
        let worth = |&letter: &Guess| {
            let tells =
                possible.windows(2).any(|pair| pair[0].answer(letter) != pair[1].answer(letter));
            (tells, possible.iter().filter(|word| word.answer(letter) != 0).count())
        };
        unused.into_iter().max_by_key(worth).expect("a game ends before the letters do")
    }

    /// Picks a word with few different letters, which give a guesser little to hit.
    fn word(&mut self, view: &View) -> Word {
        let variety =
            |word: &Word| word.letters().fold(0u32, |seen, letter| seen | 1 << letter).count_ones();
        let sample = view.dictionary.words().choose_multiple(&mut self.0, WORDS_WEIGHED);
        sample.copied().min_by_key(variety).expect("a dictionary has a word")
    }
}

impl Bot<Hangman> for FrequencyBot {
    fn new(rng: ChaCha20Rng) -> Self {
        Self(rng)
    }

    fn choose(&mut self, view: &View) -> Choice {
        if view.is_setter { Choice::Set(self.word(view)) } else { Choice::Guess(self.guess(view)) }
    }
}
