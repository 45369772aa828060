//! Hangman's JSON forms.

use fogbound_circuits::hangman::{Guess, Word};
use fogbound_core::game::{Game, Player};
use fogbound_games::hangman::{
    self, Choice, Hangman, HangmanPlayer, Leg, Legs, Role, View, WordList,
};
use rand::seq::SliceRandom;
use serde_json::json;

use crate::support::{assert_refused, choices_of, read, rng, seat, view_of};

const WORDS: &str = "apple\nample\nangle\nmaple\ntable\ncable\nfog\nbog\ndog\nmist";

/// The setter's view and the guesser's, before the word is set.
fn views() -> [View; 2] {
    let words = WordList::parse(WORDS.as_bytes()).unwrap().attachment();
    let config = hangman::config(Role::Setter, Legs::One, &words).unwrap();
    let player = |number| HangmanPlayer::new(seat(number, config.clone(), words.clone())).unwrap();
    [0, 1].map(|number| player(number).view().clone())
}

/// The guesser's view, after these guesses at "apple".
fn after(guesses: &[&str]) -> View {
    let [_, mut view] = views();
    let word: Word = "apple".parse().unwrap();
    let guesses = guesses.iter().map(|text| text.parse::<Guess>().unwrap());
    view.progress.leg.set = Some((0, word.length()));
    view.progress.leg.answers = guesses.map(|guess| (guess, word.answer(guess))).collect();
    view
}

#[test]
fn listed_choices_are_legal_and_hold_every_untried_letter() {
    for seed in 0..32 {
        let rng = &mut rng(seed);
        let [setter, mut guesser] = views();
        let listed = choices_of::<Hangman>(&setter, rng);
        assert_eq!(listed.len(), 8);
        assert!(listed.iter().all(|word| read::<Hangman>(&setter, word).is_ok()));
        let Ok(Choice::Set(word)) = read::<Hangman>(&setter, &listed[0]) else {
            panic!("{listed:?}")
        };

        guesser.progress.leg.set = Some((0, word.length()));
        while !guesser.progress.leg.is_over() {
            let listed = choices_of::<Hangman>(&guesser, rng);
            assert!(listed.iter().all(|guess| read::<Hangman>(&guesser, guess).is_ok()));
            for letter in ('a'..='z').map(|letter| json!({"guess": letter})) {
                assert_eq!(listed.contains(&letter), read::<Hangman>(&guesser, &letter).is_ok());
            }
            // The hidden word is still untried, so some whole word is on offer.
            assert!(listed.last().unwrap()["guess"].as_str().unwrap().len() == word.length());
            let choice = read::<Hangman>(&guesser, listed.choose(rng).unwrap());
            let Ok(Choice::Guess(guess)) = choice else { panic!("{choice:?}") };
            guesser.progress.leg.answers.push((guess, word.answer(guess)));
        }
    }
}

#[test]
fn the_view_has_its_published_names_and_only_the_setter_has_the_word() {
    let mut view = after(&["p", "z", "table"]);
    view.progress.leg.pending = "e".parse().ok();
    let mut expected = json!({
        "role": "guesser",
        "length": 5,
        "pattern": "_pp__",
        "word": null,
        "is_word_shown": false,
        "lives": 4,
        "guesses": [
            {"guess": "p", "positions": [1, 2]},
            {"guess": "z", "positions": []},
            {"guess": "table", "positions": []},
        ],
        "misses": ["z", "table"],
        "pending": "e",
        "dictionary_size": 10,
        "legs": 1,
        "leg": 1,
        "first_leg": null,
    });
    assert_eq!(view_of::<Hangman>(&view), expected);

    view.is_setter = true;
    view.word = "apple".parse().ok();
    expected["role"] = json!("setter");
    expected["word"] = json!("apple");
    assert_eq!(view_of::<Hangman>(&view), expected);
}

#[test]
fn the_second_legs_view_has_the_first_leg_and_the_lives_that_it_leaves() {
    let first = Leg { shown: "apple".parse().ok(), ..after(&["z", "apple"]).progress.leg };
    let mut view = after(&["x"]);
    view.progress.legs = Legs::Two;
    view.progress.first = Some(first);
    view.progress.leg.mark = Some(1);

    let seen = view_of::<Hangman>(&view);
    assert_eq!([&seen["legs"], &seen["leg"], &seen["lives"]], [2, 2, 1]);
    let guesses = json!([
        {"guess": "z", "positions": []},
        {"guess": "apple", "positions": [0, 1, 2, 3, 4]},
    ]);
    assert_eq!(seen["first_leg"], json!({"word": "apple", "guesses": guesses, "misses": ["z"]}));
}

#[test]
fn a_config_tells_its_roles_and_legs_and_only_two_legs_are_fair() {
    let words = WordList::parse(WORDS.as_bytes()).unwrap().attachment();
    for (role, legs, told) in [
        (Role::Setter, Legs::One, "one word, which the host sets"),
        (Role::Guesser, Legs::One, "one word, which the host guesses"),
        (Role::Setter, Legs::Two, "two words, of which the host sets the first"),
        (Role::Guesser, Legs::Two, "two words, of which the host guesses the first"),
    ] {
        let config = hangman::config(role, legs, &words).unwrap();
        assert_eq!(hangman::describe(&config), format!("hangman with {told},"));
        let refusal = Hangman::check_fairness(&config).err();
        assert_eq!(refusal.is_some_and(|cause| cause.is::<hangman::OneLeg>()), legs == Legs::One);
    }
}

#[test]
fn bad_choices_are_refused_with_the_reason() {
    let [setter, _] = views();
    let cases = [
        (json!({"guess": "e"}), "the other player guesses"),
        (json!({"set": "zebra"}), "ZEBRA is not in the dictionary"),
        (json!({"set": "a\u{7}c"}), r#""a\u{7}c" cannot be played"#),
    ];
    assert_refused::<Hangman>(&setter, &cases);
    let cases = [
        (json!({"set": "apple"}), "the word is not yours to set"),
        (json!({"guess": "P"}), "you already tried P"),
        (json!({"guess": "fog"}), "the word has 5 letters, not 3"),
        (json!({"guess": ""}), "\"\" cannot be played"),
        (json!({"guess": "e", "set": "apple"}), "a single key"),
    ];
    assert_refused::<Hangman>(&after(&["p"]), &cases);
}
