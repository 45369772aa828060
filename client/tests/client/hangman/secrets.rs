//! A word that is shown after a match has ended early, and what a spectator sees.

use alloy::primitives::B256;
use fogbound::game::{Game, History, Lines, Player, Programmable, ShownSecrets};
use fogbound::hangman::{Choice, Hangman, HangmanLines, Legs};
use pollster::FutureExt;

use super::harness::{GUESSER, Match, SETTER, word};
use crate::support::rng;

impl Match {
    fn secret_of(&mut self, seat: usize) -> Vec<u8> {
        self.drivers[seat].refresh().block_on().unwrap();
        self.drivers[seat].player().unwrap().reveal(&mut rng(0)).unwrap()
    }

    fn with_history<T>(&mut self, read: impl FnOnce(History<'_>) -> T) -> T {
        self.drivers[GUESSER].refresh().block_on().unwrap();
        let record = self.drivers[GUESSER].record();
        let names = ["Ada", "Bob"].map(str::to_owned);
        let config = &record.terms.config;
        read(History { context: B256::ZERO, config, names: &names, played: &record.played })
    }

    fn check(&mut self, seat: usize, secret: &[u8]) -> Result<String, String> {
        let checked = self.with_history(|it| Hangman::check_secrets(it, seat as u8, secret, None));
        checked.map_err(|error| error.to_string())
    }
}

#[test]
fn a_word_that_no_answer_showed_is_checked_and_drawn() {
    let mut game = Match::with_word("banana");
    game.guess("a z");
    assert!(game.secret_of(GUESSER).is_empty());
    let secret = game.secret_of(SETTER);

    let mut view = game.drivers[GUESSER].view().unwrap().clone();
    let said = game.with_history(|it| Hangman::check_secrets(it, 0, &secret, Some(&mut view)));
    assert_eq!(said.unwrap(), "Ada hid the word BANANA.");
    assert!(HangmanLines::picture(&view).contains("Word: BANANA"));
    assert_eq!(Hangman::json_view(&view).position.word.unwrap(), "banana");

    let mut board = |shown: ShownSecrets| {
        game.with_history(|it| Hangman::public_board(it, None, &shown)).unwrap().unwrap()
    };
    let hidden = board(ShownSecrets::new());
    assert!(hidden.picture.contains("Word: _A_A_A\nWrong: Z\nLives: 5"), "{}", hidden.picture);
    assert!(hidden.position["word"].is_null());
    assert_eq!(board([(0, secret.into())].into()).position["word"], "banana");

    game.guess("banana");
    assert!(game.secret_of(SETTER).is_empty());
}

#[test]
fn a_false_word_is_refused() {
    let mut game = Match::with_word("banana");
    game.guess("a");
    let secret = game.secret_of(SETTER);
    // CABANA agrees with every answer, so only the commitment can tell.
    let other_word = [&word("cabana").code().to_be_bytes()[..], &secret[16..]].concat();
    assert_eq!(
        game.check(SETTER, &other_word).unwrap_err(),
        "that is not the word that was hidden"
    );
    assert_eq!(game.check(GUESSER, &secret).unwrap_err(), "that seat has no hidden word");

    let flipped = (0..8 * secret.len()).map(|bit| {
        let mut flipped = secret.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        flipped
    });
    let resized =
        [0, 16, 47, 49].map(|length| secret.iter().copied().cycle().take(length).collect());
    for forged in flipped.chain(resized) {
        assert!(game.check(SETTER, &forged).is_err(), "{forged:?}");
    }
    assert!(game.check(SETTER, &secret).is_ok());
}

#[test]
fn in_a_second_leg_only_its_own_word_is_shown_and_each_seat_has_its_figures() {
    let mut game = Match::start_with(Legs::Two);
    game.play(SETTER, Choice::Set(word("fog")));
    let first = game.secret_of(SETTER);
    for guess in ["z", "o", "fog"] {
        game.play(GUESSER, Choice::Guess(guess.parse().unwrap()));
        game.play(SETTER, Choice::Answer);
    }
    assert!(game.secret_of(SETTER).is_empty() && game.secret_of(GUESSER).is_empty());

    game.leg(GUESSER, "bandit", "a");
    let second = game.secret_of(GUESSER);
    assert_eq!(game.check(GUESSER, &second).unwrap(), "Bob hid the word BANDIT.");
    assert!(game.check(SETTER, &first).is_err() && game.check(GUESSER, &first).is_err());

    let figures = Hangman::figures(game.drivers[GUESSER].view().unwrap());
    let figures: Vec<String> =
        figures.iter().map(|it| format!("{} {}", it.name, it.value)).collect();
    assert_eq!(figures, ["Guesses 3", "Wrong 1", "Accuracy 67%", "Lives that your word took 0"]);
}
