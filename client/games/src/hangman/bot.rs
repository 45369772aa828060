//! Hangman's bot.

use fogbound_circuits::hangman::{Guess, Word};
use fogbound_core::game::{Bot, Level};
use rand::Rng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha20Rng;

use super::daily::EVERYDAY;
use super::game::Hangman;
use super::view::{Choice, View};

/// Hangman's bot.
///
/// | Level | Guesses | Sets |
/// |---|---|---|
/// | Easy | As the hard bot does one time in five, and otherwise common letters by luck | An everyday word with many different letters |
/// | Normal | As the hard bot does half of the time, and otherwise by luck | Any everyday word |
/// | Hard | The letter that most of the words still possible have | The word with the fewest different letters of a few |
pub struct FrequencyBot {
    rng: ChaCha20Rng,
    level: Level,
}

/// How many random words the bot picks its own from. More would make its word easier to foresee.
const WORDS_WEIGHED: usize = 4;
/// The fewest everyday words that a list must have for the bot to keep to them.
const FEWEST_EVERYDAY: usize = 200;

impl FrequencyBot {
    fn guess(&mut self, view: &View) -> Guess {
        let thinks = match self.level {
            Level::Easy => self.rng.gen_ratio(1, 5),
            Level::Normal => self.rng.gen_ratio(1, 2),
            Level::Hard => true,
        };
        if thinks { self.best_guess(view) } else { self.lucky_guess(view) }
    }

    /// Draws a letter by how many words of that length have it, whatever the answers were. The counts are
    /// squared, so that rare letters come as seldom as they do to a person.
    fn lucky_guess(&mut self, view: &View) -> Guess {
        let length = view.progress.leg.length();
        let words = view.dictionary.words().iter().filter(|word| word.length() == length);
        let letter_sets: Vec<u32> = words.map(letter_set).collect();
        let weight = |letter: &Guess| {
            let count = letter_sets.iter().filter(|&set| set >> letter.code() & 1 == 1).count();
            (count as u64).pow(2)
        };
        let unused = unused_letters(view);
        *unused.choose_weighted(&mut self.rng, weight).unwrap_or(&unused[0])
    }

    fn best_guess(&mut self, view: &View) -> Guess {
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
        let mut unused = unused_letters(view);
        unused.shuffle(&mut self.rng);
        // A letter that every word has in the same places tells nothing, and costs gas.
        let worth = |&letter: &Guess| {
            let tells =
                possible.windows(2).any(|pair| pair[0].answer(letter) != pair[1].answer(letter));
            (tells, possible.iter().filter(|word| word.answer(letter) != 0).count())
        };
        unused.into_iter().max_by_key(worth).expect("a game ends before the letters do")
    }

    /// Picks a word. One with few different letters gives a guesser little to hit.
    fn word(&mut self, view: &View) -> Word {
        let all = view.dictionary.words();
        let everyday: Vec<Word> =
            EVERYDAY.iter().copied().filter(|&word| view.dictionary.contains(word)).collect();
        let keeps_to_everyday = self.level != Level::Hard && everyday.len() >= FEWEST_EVERYDAY;
        let words = if keeps_to_everyday { &everyday } else { all };
        let mut sample = words.choose_multiple(&mut self.rng, WORDS_WEIGHED);
        let variety = |word: &&Word| letter_set(word).count_ones();
        let word = match self.level {
            Level::Easy => sample.max_by_key(variety),
            Level::Normal => sample.next(),
            Level::Hard => sample.min_by_key(variety),
        };
        *word.expect("a dictionary has a word")
    }
}

/// A bit for each letter that a word has, from bit 1 for A.
fn letter_set(word: &Word) -> u32 {
    word.letters().fold(0, |set, letter| set | 1 << letter)
}

fn unused_letters(view: &View) -> Vec<Guess> {
    let letters = (1..=26).map(Guess::Letter);
    letters.filter(|&letter| view.allow(Choice::Guess(letter)).is_ok()).collect()
}

impl Bot<Hangman> for FrequencyBot {
    fn new(rng: ChaCha20Rng) -> Self {
        Self::at_level(rng, Level::Hard)
    }

    fn at_level(rng: ChaCha20Rng, level: Level) -> Self {
        Self { rng, level }
    }

    fn choose(&mut self, view: &View) -> Choice {
        if view.is_setter { Choice::Set(self.word(view)) } else { Choice::Guess(self.guess(view)) }
    }
}
