//! The published JSON Schemas.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use serde_json::{Value, json};

use crate::support::fog;

/// One process of Ajv for all tests. It ends with its input.
///
/// The Rust validators turn on ahash's random seeds, which would change arkworks in tests alone.
static VALIDATOR: LazyLock<Mutex<Child>> = LazyLock::new(|| {
    let mut node = Command::new("node");
    node.arg("tests/client/programs/validate.cjs").stdin(Stdio::piped()).stdout(Stdio::piped());
    Mutex::new(node.spawn().expect("this test needs Node"))
});

/// A schema in `docs/schemas`.
pub struct Schema(PathBuf);

impl Schema {
    /// The schema of a game's `events` or `answers`.
    pub fn published(game: &str, lines: &str) -> Self {
        Self(testkit::root().join(format!("docs/schemas/{game}-{lines}.json")))
    }

    /// Says why the schema does not allow a line, unless it does.
    fn faults(&self, line: &Value) -> Option<String> {
        let mut validator = VALIDATOR.lock().unwrap_or_else(PoisonError::into_inner);
        let request = format!("{}\n", json!([self.0, line]));
        let mut verdict = String::new();
        let sent = validator.stdin.as_mut().unwrap().write_all(request.as_bytes());
        BufReader::new(validator.stdout.as_mut().unwrap()).read_line(&mut verdict).unwrap();
        assert!(sent.is_ok() && !verdict.is_empty(), "{}", testkit::missing("ajv"));
        serde_json::from_str(&verdict).unwrap()
    }

    #[track_caller]
    pub fn assert_allows(&self, line: &Value) {
        assert_eq!(self.faults(line), None, "{line}");
    }
}

#[test]
fn the_published_schemas_are_those_that_the_command_prints() {
    for game in ["battleship", "hangman", "world", "lasers"] {
        for lines in ["events", "answers"] {
            let run = fog(&format!("schema {game} {lines}"), None);
            assert_eq!(run.code, Some(0), "{}", run.err);
            let Schema(path) = Schema::published(game, lines);
            let is_current = fs::read_to_string(&path).is_ok_and(|published| published == run.out);
            assert!(is_current, "{} is stale: run scripts/schemas", path.display());
        }
    }
}

#[test]
fn the_schemas_refuse_what_the_command_neither_takes_nor_prints() {
    let answers = Schema::published("battleship", "answers");
    for answer in
        [json!({"choice": {"fire": "B7"}}), json!({"resign": true}), json!({"max_gas": "100"})]
    {
        answers.assert_allows(&answer);
    }
    for answer in [
        json!({"choice": {"guess": "e"}}),
        json!({"choice": {"fire": "B7"}, "note": 1}),
        json!({"resign": false}),
        json!({"max_gas": 100}),
        json!({}),
    ] {
        assert!(answers.faults(&answer).is_some(), "{answer}");
    }

    let events = Schema::published("battleship", "events");
    for event in [
        json!({"event": "ask", "round": 0, "view": {}, "choices": [], "seconds_left": 1}),
        json!({"event": "refused"}),
        json!({"reason": "none"}),
    ] {
        assert!(events.faults(&event).is_some(), "{event}");
    }
}
