//! What the command makes of bad, untidy, early and missing answers.

use serde_json::{Value, json};

use super::process::{Fog, first_choice};

/// The matches that every kind of answer is tried in. Lasers has a loop of its own.
const GAMES: [&str; 5] = [
    "battleship",
    "hangman --role guesser",
    "hangman --role setter --channel",
    "world --mode open --moves 3",
    "lasers 8",
];

/// Writes a line, which must be refused with this reason. The question `ask` must then come again.
#[track_caller]
fn assert_refused(fog: &mut Fog, ask: &Value, line: &[u8], reason: &str) {
    let moves = fog.named("move").len();
    fog.write(&[line, b"\n"].concat());
    let refusal = fog.expect("refused");
    let given = refusal["reason"].as_str().unwrap();
    assert!(given.contains(reason), "{given}");
    assert!(given.len() < 400 && !given.contains(char::is_control), "{given}");

    let again = fog.expect("ask");
    for field in ["round", "view", "choices"] {
        assert_eq!(again[field], ask[field]);
    }
    assert_eq!(fog.named("move").len(), moves);
}

fn assert_resigned(end: &Value) {
    assert_eq!(end["resigned"], json!([0]));
    assert!(!end["winners"].as_array().unwrap().contains(&json!(0)));
    assert_eq!(end["slashed"], json!([]));
}

#[test]
fn a_line_that_is_no_answer_is_refused_and_the_question_comes_again() {
    for game in GAMES {
        let mut fog = Fog::play(game);
        let ask = fog.expect("ask");
        let legal = first_choice(&ask);
        let nested = format!("{{\"choice\":{}{}}}", "[".repeat(20_000), "]".repeat(20_000));
        let oversized =
            format!("{{\"choice\":{legal}}}{}{{\"resign\":true}}", " ".repeat(64 << 10));
        for (line, reason) in [
            ("B7".to_owned(), "one JSON object"),
            ("\u{1b}[2J".to_owned(), "one JSON object"),
            ("{}".to_owned(), "one JSON object"),
            ("\"resign\"".to_owned(), "one JSON object"),
            (format!("{{\"choice\":{legal}"), "one JSON object"),
            (format!("{{\"choice\":{legal}}}{{\"choice\":{legal}}}"), "trailing characters"),
            (json!({"move": legal}).to_string(), "unknown variant `move`"),
            (json!({"choice": legal, "note": 1}).to_string(), "with one field"),
            (json!({"choice": legal, "resign": true}).to_string(), "with one field"),
            (json!({"resign": false}).to_string(), "only true is allowed"),
            (json!({"choice": null}).to_string(), "no choice of this game"),
            (json!({"choice": {"fly": "away"}}).to_string(), "no choice of this game"),
            (json!({"choice": "x".repeat(10_000)}).to_string(), "no choice of this game"),
            (nested, "recursion limit"),
            (oversized, "over 65536 bytes"),
        ] {
            assert_refused(&mut fog, &ask, line.as_bytes(), reason);
        }
        assert_refused(&mut fog, &ask, b"\xff\xfe", "one JSON object");

        fog.choose(legal);
        let next = fog.next_turn();
        assert!(next["event"] != "refused" && next["view"] != ask["view"], "{next}");
    }
}

#[test]
fn an_illegal_choice_is_refused_with_the_rule_that_it_breaks() {
    let crowded = vec![json!({"bow": "A1", "direction": "across"}); 5];
    let mirror = |square| json!({"place": {"square": square, "kind": "mirror", "facing": "n"}});
    let games = [
        (
            "battleship",
            vec![
                (json!({"fire": "A1"}), "place your fleet first"),
                (json!({"place": []}), "5 ships, not 0"),
                (json!({"place": crowded}), "ship 2 does not fit"),
                (
                    json!({"place": [{"bow": "A1", "direction": "down", "length": 5}]}),
                    "unknown field",
                ),
            ],
        ),
        ("hangman --role guesser", vec![(json!({"guess": "7"}), "A to Z")]),
        ("hangman --role setter", vec![(json!({"set": "xqzzy"}), "not in the dictionary")]),
        (
            "lasers 1",
            vec![
                (mirror("A3"), "A3 holds a fixed piece"),
                (json!({"remove": "B1"}), "no piece on B1"),
            ],
        ),
    ];
    for (game, choices) in games {
        let mut fog = Fog::play(game);
        let ask = fog.expect("ask");
        for (choice, reason) in choices {
            assert_refused(
                &mut fog,
                &ask,
                json!({"choice": choice}).to_string().as_bytes(),
                reason,
            );
        }
    }
}

#[test]
fn a_walk_into_a_wall_or_a_lock_is_refused() {
    let mut fog = Fog::play("world --mode open --moves 60 --seed 1");
    // A room has four open doors one time in sixteen, so going north soon finds a shut way.
    let (ask, wall) = loop {
        let ask = fog.expect("ask");
        let is_wall = |way: &&str| !ask["choices"].as_array().unwrap().contains(&json!(way));
        match ["up", "right", "down", "left"].into_iter().find(is_wall) {
            Some(wall) => break (ask, wall),
            None => fog.choose(json!("up")),
        }
    };
    let walk = json!({"choice": wall}).to_string();
    assert_refused(&mut fog, &ask, walk.as_bytes(), &format!("the way {wall}"));
}

#[test]
fn a_byte_order_mark_crlf_blank_lines_and_no_last_line_break_make_no_difference() {
    let mut fog = Fog::play("hangman --role guesser");
    for line in [
        "\u{feff}{\"choice\":{\"guess\":\"q\"}}\r\n",
        "\r\n \n\t{ \"choice\" : {\"guess\": \"X\"} } \r\n",
    ] {
        fog.expect("ask");
        fog.write(line.as_bytes());
    }
    fog.expect("ask");
    fog.write(b"{\"choice\":{\"guess\":\"j\"}}");
    fog.close_input();
    assert_eq!(guesses(&fog.expect("ask")["view"]), ["q", "x", "j"]);
}

fn guesses(view: &Value) -> Vec<&Value> {
    view["guesses"].as_array().unwrap().iter().map(|answered| &answered["guess"]).collect()
}

#[test]
fn a_program_resigns_by_saying_so() {
    for game in GAMES {
        let mut fog = Fog::play(game);
        fog.expect("ask");
        fog.answer(json!({"resign": true}));
        assert_resigned(&fog.end());
    }
}

#[test]
fn a_program_resigns_a_practice_match_by_ending_its_input() {
    for game in GAMES {
        let mut fog = Fog::play(game);
        fog.close_input();
        fog.expect("ask");
        assert_resigned(&fog.end());
    }
}

#[test]
fn answers_that_are_piped_ahead_are_taken_in_order_and_one_for_each_question() {
    for flag in ["", " --channel"] {
        let mut fog = Fog::play(&format!("hangman --role guesser{flag}"));
        for letter in ["q", "x", "x", "j"] {
            fog.choose(json!({"guess": letter}));
        }
        fog.write(b"nonsense\n");
        fog.choose(json!({"guess": "z"}));
        fog.answer(json!({"resign": true}));
        fog.choose(json!({"guess": "e"}));
        fog.close_input();

        for name in ["ask", "ask", "ask", "refused", "ask", "ask", "refused", "ask", "ask"] {
            fog.expect(name);
        }
        let end = fog.end();
        assert_eq!(guesses(&end["view"]), ["q", "x", "j", "z"]);
        assert_resigned(&end);
    }
}
