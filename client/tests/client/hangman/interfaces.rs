//! Hangman's word lists, bot, screen and lines.

use std::fs;
use std::sync::Arc;

use fogbound::Day;
use fogbound::game::{Bot, Screen};
use fogbound::hangman::{
    Choice, FrequencyBot, HangmanScreen, Leg, Legs, Progress, View, WordList, daily_word,
};
use fogbound_circuits::hangman::Guess;
use rand::seq::SliceRandom;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use serde_json::Value;

use super::harness::{WORDS, dictionary, list, word};
use crate::support::{assert_in_order, fog, rng};

#[test]
fn two_legs_are_played_in_lines_and_are_the_default_only_for_a_stake() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "fog\n").unwrap();
    let play = format!("play hangman --legs 2 --words {}", file.path().display());
    assert_in_order(
        &fog(&play, Some(b"z\nfog\nboard\nfog\n")).out,
        &[
            "You made 1 wrong guess. Now the roles are swapped.",
            "Lives: 2\nLeg 2 of 2. FOG took 1 wrong guess.",
            "You hid a word",
            "Bot made no wrong guess at FOG, against 1 in the first leg.",
            "Bot won.",
        ],
    );
    assert_in_order(&fog("play hangman -h", None).out, &["--legs", "[default: 1]"]);
    assert_in_order(&fog("host hangman -h", None).out, &["--legs", "[default: 2]"]);
}

#[test]
fn a_word_list_reads_the_same_however_it_was_saved() {
    let clean = list("apple banana cherry");
    let untidy = "\u{feff}Cherry\r\n\r\n  APPLE\t\r\napple\rbanana\u{a0}\nno\nice cream\nisn't\n\u{1b}[2J\n\u{feff}banana";
    let utf16: Vec<u8> = untidy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [untidy.as_bytes(), &utf16] {
        let list = WordList::parse(file).unwrap();
        assert_eq!(list.attachment(), clean);
        let report = list.report();
        assert_in_order(
            &report,
            &[
                "3 words. Repeats: 2.",
                "played: 4.",
                "line 6, \"no\": a word has 3",
                "line 7",
                "line 8",
                "line 9, \"\\u{1b}[2J\"",
            ],
        );
    }
    assert!(WordList::parse(b"a\nb\n").err().unwrap().to_string().contains("line 2"));
    assert!(
        WordList::parse(&b"ok\nfine\n".repeat(500)).unwrap().report().ends_with("and 490 more")
    );
}

#[test]
fn the_hangman_bot_finds_most_english_words() {
    let english =
        Arc::new(dictionary(std::str::from_utf8(&WordList::english().attachment()).unwrap()));
    let mut bot = FrequencyBot::new(rng(0));
    let mut found = 0;
    for &secret in english.words().choose_multiple(&mut rng(1), 200) {
        let leg = Leg { set: Some((0, secret.length())), ..Leg::default() };
        let progress = Progress { leg, ..Progress::new(Legs::One) };
        let mut view = View { is_setter: false, word: None, progress, dictionary: english.clone() };
        while !view.progress.leg.is_over() {
            let Ok(Choice::Guess(guess)) = view.allow(bot.choose(&view)) else { panic!() };
            view.progress.leg.answers.push((guess, secret.answer(guess)));
        }
        found += usize::from(view.progress.leg.lives() > 0);
    }
    println!("{found} of 200");
    assert!(found >= 180);
}

#[test]
fn the_screen_shows_the_gallows_and_takes_keys_and_clicks() {
    let answers = ["a", "z", "cabana"]
        .map(|guess| guess.parse().unwrap())
        .map(|guess| (guess, word("banana").answer(guess)));
    let leg = Leg { set: Some((0, 6)), answers: answers.into(), ..Leg::default() };
    let progress = Progress { leg, ..Progress::new(Legs::Two) };
    let view =
        View { is_setter: false, word: None, progress, dictionary: Arc::new(dictionary(WORDS)) };
    let mut screen = HangmanScreen::default();
    let mut terminal = Terminal::new(TestBackend::new(80, 11)).unwrap();
    let frame = terminal.draw(|frame| screen.draw(frame, frame.area(), &view, true)).unwrap();
    let rows: Vec<String> = frame
        .buffer
        .content
        .chunks(80)
        .map(|row| row.iter().map(|cell| cell.symbol()).collect())
        .collect();
    assert_in_order(
        &rows.concat(),
        &["_ A _ A _ A", "|     O", "[A]  B", "|     |", "Y   ·", "Wrong: Z CABANA", "♥ ♥ ♥ ♥ · ·"],
    );
    assert!(rows[10].contains("Leg 1 of 2. Fewer wrong guesses win."), "{}", rows[10]);

    let mut press = |keys: &str| {
        keys.chars()
            .map(KeyCode::Char)
            .chain([KeyCode::Enter])
            .map(|key| screen.handle(&view, &Event::Key(key.into())))
            .last()
            .unwrap()
    };
    assert_eq!(press("q"), Ok(Some(Choice::Guess(Guess::Letter(17)))));
    assert_eq!(press("Banana"), Ok(Some(Choice::Guess(Guess::Word(word("banana"))))));
    assert_eq!(press("ñ"), Ok(Some(Choice::Guess(Guess::Letter(14)))));
    assert_eq!(press("z").unwrap_err().0, "you already tried Z");
    let column = rows[5].chars().position(|symbol| symbol == 'P').unwrap() as u16;
    let click = MouseEvent {
        kind: MouseEventKind::Down(MouseButton::Left),
        column,
        row: 5,
        modifiers: KeyModifiers::NONE,
    };
    assert_eq!(
        screen.handle(&view, &Event::Mouse(click)),
        Ok(Some(Choice::Guess(Guess::Letter(16))))
    );
}

#[test]
fn either_role_is_played_in_lines_and_a_word_is_never_taken_for_a_command() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "Resign\r\nx\r\n").unwrap();
    let words = format!("play hangman --words {}", file.path().display());
    let run = fog(&words, Some(b"e\nE\n7\nfog\nresist\nboard\nresign\n\"resign\"\n"));
    assert!(run.err.contains("line 2"), "{}", run.err);
    assert_in_order(
        &run.out,
        &[
            "6 letters",
            "Yes: _E____",
            "already tried E",
            "A to Z",
            "6 letters, not 3",
            "not in the dictionary",
            "Lives: 6",
            "in quotes",
            "The word was RESIGN.",
            "You won.",
        ],
    );
    assert!(fog(&words, Some(b"/resign\n")).out.contains("You resigned."));

    let run = fog("play hangman --role setter --seed 1", Some(b"xqzzy\njazz\n"));
    assert_in_order(
        &run.out,
        &[
            "not in the dictionary",
            "You hid a word of 4 letters",
            "Bot guessed",
            "The word was JAZZ.",
            " won.",
        ],
    );
    let report: Value =
        serde_json::from_str(&fog("demo hangman --json --seed 2", None).out).unwrap();
    assert_eq!(report["moves"].as_u64().unwrap(), 2 * report["proofs"].as_u64().unwrap() - 1);
}

#[test]
fn a_larger_terminal_gets_a_larger_gallows_and_keys_that_take_clicks() {
    let secret = word("uncopyrightables");
    let answers = (1..=26).map(Guess::Letter).map(|guess| (guess, secret.answer(guess))).take(11);
    let leg = Leg { set: Some((0, 16)), answers: answers.collect(), ..Leg::default() };
    let progress = Progress { leg, ..Progress::new(Legs::One) };
    let view =
        View { is_setter: false, word: None, progress, dictionary: Arc::new(dictionary(WORDS)) };
    for (width, height, parts) in [
        (80, 11, ["_ _ C _ _ _ _ I G H _ A B _ E _", "[A] [B]", "/|\\"]),
        (80, 15, ["_ _ C _ _ _ _ I G H _ A B _ E _", "[A] [B]", "╱│╲"]),
        (100, 17, ["_  _  C  _  _  _  _  I  G  H  _  A  B  _  E  _", "│[A]││[B]│", "╱│╲"]),
    ] {
        let mut screen = HangmanScreen::default();
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        let frame = terminal.draw(|frame| screen.draw(frame, frame.area(), &view, true)).unwrap();
        let text: String = frame.buffer.content.iter().map(|cell| cell.symbol()).collect();
        assert!(parts.iter().all(|part| text.contains(part)), "{:?}", frame.buffer);

        let (column, row) = frame.buffer.pos_of(text.chars().position(|it| it == 'Z').unwrap());
        let kind = MouseEventKind::Down(MouseButton::Left);
        let click = Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE });
        assert_eq!(screen.handle(&view, &click), Ok(Some(Choice::Guess(Guess::Letter(26)))));
    }
}

#[test]
fn the_daily_word_is_played_to_a_result_and_only_in_practice() {
    let day: Day = "2025-03-01".parse().unwrap();
    let word = daily_word(day);
    let run = fog(&format!("play hangman {day}"), Some(format!("{word}\n").as_bytes()));
    let all = run.out + &run.err;
    assert_in_order(&all, &["You won.", "Daily word 2025-03-01\nFound with 6 of 6 lives left 🟩"]);

    for (arguments, cause) in [
        ("play hangman daily --role setter", "leave out --role"),
        ("play hangman daily --legs 2", "leave out --role"),
        ("play hangman 9999-01-01", "not out yet"),
        ("play hangman dayly", "write daily"),
        ("host hangman daily", "unexpected argument"),
        ("host hangman daily --friendly", "unexpected argument"),
    ] {
        let run = fog(arguments, Some(b""));
        assert!(run.code != Some(0) && run.err.contains(cause), "{arguments}: {}", run.err);
    }
}
