//! The daily word, and words as people write them.

use std::collections::BTreeSet;
use std::iter::successors;
use std::sync::Arc;

use fogbound_circuits::hangman::{Dictionary, Guess, Word};
use fogbound_core::game::{Bot, Level};
use fogbound_games::Day;
use fogbound_games::hangman::{
    Choice, FrequencyBot, Leg, Legs, Progress, View, WordList, daily_title, daily_word,
    shared_result,
};
use rand::Rng;

use crate::support::rng;

fn english() -> Arc<Dictionary> {
    let attachment = WordList::english().attachment();
    let words = str::from_utf8(&attachment).unwrap().lines().map(|word| word.parse().unwrap());
    Arc::new(Dictionary::new(words.collect()).unwrap())
}

fn view(dictionary: &Arc<Dictionary>, is_setter: bool) -> View {
    View {
        is_setter,
        word: None,
        progress: Progress::new(Legs::One),
        dictionary: dictionary.clone(),
    }
}

#[test]
fn the_daily_word_is_in_the_english_list_and_does_not_repeat_for_five_years() {
    let english = english();
    let first: Day = "2027-01-01".parse().unwrap();
    let days = successors(Some(first), |day| Some(day.next()));
    let words: Vec<Word> = days.take(1885).map(daily_word).collect();
    assert!(words.iter().all(|&word| english.contains(word)));
    assert_eq!(BTreeSet::from_iter(&words).len(), words.len());
    // People compare their results, so the word of a date is the same in every release.
    let pinned = [0, 1, 365, 1884].map(|at| words[at].to_string());
    assert_eq!(pinned, ["GARLIC", "ROSEMARY", "BRIGHT", "CHOIR"]);
}

#[test]
fn a_shared_result_is_the_same_for_any_word_and_any_letters() {
    let shared = |word: &str, guesses: &str| {
        let word: Word = word.parse().unwrap();
        let guesses = guesses.split_whitespace().map(|guess| guess.parse::<Guess>().unwrap());
        let answers = guesses.map(|guess| (guess, word.answer(guess))).collect();
        let leg = Leg { set: Some((1, word.length())), answers, ..Leg::default() };
        shared_result(&daily_title("2027-01-04".parse().unwrap()), &leg)
    };
    let found = shared("apple", "p z a apple");
    assert_eq!(
        found,
        "Fogbound hangman: Daily word 2027-01-04\nFound with 5 of 6 lives left 🟩⬛🟩🟩"
    );
    assert_eq!(shared("banana", "a e n b"), found);
    assert!(shared("apple", "p b c d f g h").ends_with("\nHanged 🟩⬛⬛⬛⬛⬛⬛"));
    assert!(shared("apple", "").ends_with("\nGave up"));
}

#[test]
fn frequencies_and_accents_do_no_harm() {
    let clean =
        WordList::parse(b"cafe\nstrasse\naeble\noeuvre\nsmorrebrod\nlodz\nnan\nviet\nfin").unwrap();
    let accented = "Café STRAẞE æble Œuvre smørrebrød Łódź nan Việt ﬁn";
    let decomposed =
        "cafe\u{301} straße Æble œuvre SMØRREBRØD ło\u{301}dz\u{301} NaN vie\u{323}\u{302}t fin";
    for words in [accented, decomposed] {
        for line in [
            "{}",
            "{} 1234",
            "{}\t0.25",
            "{},12",
            "{}\t１２\tnoun",
            "{}; 1.234,5",
            "\"{}\",\"1,234\"",
            "{} 2.5E-07",
            "{}\t1\u{202f}234",
            "{},12 %,,",
            "   17 {}",
            "3\t{}\t99",
        ] {
            let lines: Vec<String> =
                words.split(' ').map(|word| line.replace("{}", word)).collect();
            let list =
                WordList::parse(format!("word,count\r\n;;\r\n{}", lines.join("\r\n")).as_bytes())
                    .unwrap();
            assert_eq!(list.attachment(), clean.attachment(), "{line}");
            let report = list.report();
            assert!(
                report.contains("played: 1.\n  line 1, \"word,count\": a line has one word"),
                "{report}"
            );
        }
    }
}

#[test]
fn what_does_not_fold_is_left_out_with_its_cause() {
    let list =
        WordList::parse(&["fog\nтуман 3\n🦄\nt×t\nmp3 9\n12\ncaf".as_bytes(), b"\xe9"].concat())
            .unwrap();
    assert_eq!(list.attachment()[..], *b"fog\n");
    let report = list.report();
    let causes: Vec<&str> =
        report.lines().skip(1).map(|line| line.split_once("\": ").unwrap().1).collect();
    assert_eq!(causes[..4], ["only the letters A to Z can be played"; 4]);
    assert!(causes[4].contains("one word") && causes[5].contains("not UTF-8"), "{report}");
}

#[test]
fn typed_words_and_guesses_fold_as_a_list_does() {
    let words = ["cafe", "strasse"].map(|word| word.parse::<Word>().unwrap());
    let dictionary = Arc::new(Dictionary::new(words.into()).unwrap());
    assert_eq!(view(&dictionary, true).read("Straße"), Ok(Choice::Set(words[1])));
    let mut guesser = view(&dictionary, false);
    guesser.progress.leg.set = Some((0, 4));
    assert_eq!(guesser.read("cafe\u{301}"), Ok(Choice::Guess(Guess::Word(words[0]))));
    for letter in ["é", "E\u{300}"] {
        assert_eq!(guesser.read(letter), Ok(Choice::Guess(Guess::Letter(5))));
    }
    assert!(guesser.read("е").is_err(), "that letter is Cyrillic");
}

/// Plays one leg, and gives the number of wrong guesses.
fn misses(english: &Arc<Dictionary>, setter: Level, guesser: Level, seed: u64) -> usize {
    let [mut setter, mut guesser] = [(setter, 2 * seed), (guesser, 2 * seed + 1)]
        .map(|(level, seed)| FrequencyBot::at_level(rng(seed), level));
    let hider = view(english, true);
    let Ok(Choice::Set(word)) = hider.allow(setter.choose(&hider)) else { panic!() };
    let mut view = view(english, false);
    view.progress.leg.set = Some((0, word.length()));
    while !view.progress.leg.is_over() {
        let Ok(Choice::Guess(guess)) = view.allow(guesser.choose(&view)) else { panic!() };
        view.progress.leg.answers.push((guess, word.answer(guess)));
    }
    view.progress.leg.misses().count()
}

/// Plays matches of two legs between each two levels, and fails unless the higher wins far more.
fn compare_levels(matches: usize) {
    let english = english();
    let seeds = &mut rng(0);
    let mut seed = || u64::from(seeds.r#gen::<u32>());
    for [low, high] in [[0, 1], [1, 2], [0, 2]].map(|pair| pair.map(|at| Level::ALL[at])) {
        let mut play =
            |_| [misses(&english, low, high, seed()), misses(&english, high, low, seed())];
        let results: Vec<[usize; 2]> = (0..matches).map(&mut play).collect();
        let won = results.iter().filter(|[own, other]| own < other).count();
        let lost = results.iter().filter(|[own, other]| own > other).count();
        let found = [0, 1].map(|side| results.iter().filter(|misses| misses[side] < 6).count());
        println!(
            "{high:?} against {low:?}: {won} won and {lost} lost of {matches}; words found {found:?}"
        );
        assert!(won > 2 * lost);
    }
}

#[test]
fn a_higher_level_beats_a_lower_one() {
    compare_levels(30);
}

#[test]
#[ignore = "measures 1,500 matches"]
fn a_higher_level_beats_a_lower_one_over_many_matches() {
    compare_levels(500);
}
