//! A running `fog play --json`, whose every line is checked against the published schemas.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::schemas::Schema;
use crate::support::fog_command;

/// How long one game may take, with its keys, on a busy machine.
pub const TIME_LIMIT: Duration = Duration::from_secs(300);

/// The home folder of all these tests, so that each game's keys are made once.
pub fn shared_home() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

/// The command's process, which is ended when this is dropped.
pub struct Fog {
    /// Every event so far.
    pub events: Vec<Value>,
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
    event_schema: Schema,
    answer_schema: Schema,
    deadline: Instant,
}

impl Fog {
    /// Starts `fog play --json` with these arguments, of which the first is the game.
    pub fn play(arguments: &str) -> Self {
        let game = arguments.split(' ').next().unwrap();
        let mut child =
            fog_command(&format!("play {arguments} --json"), shared_home()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self {
            events: Vec::new(),
            input: child.stdin.take(),
            child,
            lines,
            event_schema: Schema::published(game, "events"),
            answer_schema: Schema::published(game, "answers"),
            deadline: Instant::now() + TIME_LIMIT,
        }
    }

    /// Reads the next event, unless the output has ended.
    fn read(&mut self) -> Option<Value> {
        let line = match self
            .lines
            .recv_timeout(self.deadline.saturating_duration_since(Instant::now()))
        {
            Ok(line) => line,
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) => panic!("stuck after {:?}", self.events.last()),
        };
        let event: Value = serde_json::from_str(&line).expect(&line);
        assert!(event.is_object(), "{line}");
        self.event_schema.assert_allows(&event);
        self.events.push(event.clone());
        Some(event)
    }

    /// Reads up to the next `ask`, `refused` or `end`, which must be the one that is named.
    #[track_caller]
    pub fn expect(&mut self, name: &str) -> Value {
        let event = self.next_turn();
        assert_eq!(event["event"], name, "{event}");
        event
    }

    /// Reads up to the next `ask`, `refused` or `end`.
    #[track_caller]
    pub fn next_turn(&mut self) -> Value {
        while let Some(event) = self.read() {
            if ["ask", "refused", "end"].contains(&event["event"].as_str().unwrap()) {
                return event;
            }
        }
        panic!("the output ended with {:?}", self.events.last())
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Writes an answer that the schema allows.
    pub fn answer(&mut self, answer: Value) {
        self.answer_schema.assert_allows(&answer);
        self.write(format!("{answer}\n").as_bytes());
    }

    pub fn choose(&mut self, choice: Value) {
        self.answer(json!({"choice": choice}));
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Answers every question with what `choose` makes of it, and gives the `end` event. No choice may be refused.
    #[track_caller]
    pub fn play_out(&mut self, mut choose: impl FnMut(&Value) -> Value) -> Value {
        loop {
            let event = self.next_turn();
            if event["event"] == "end" {
                self.assert_exits();
                return event;
            }
            assert_eq!(event["event"], "ask", "{event}");
            self.choose(choose(&event));
        }
    }

    /// Gives the `end` event, which must come with no further question.
    #[track_caller]
    pub fn end(&mut self) -> Value {
        self.play_out(|ask| panic!("{ask}"))
    }

    #[track_caller]
    fn assert_exits(&mut self) {
        assert_eq!(self.read(), None, "nothing follows the end");
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
    }

    /// The events so far that have this name.
    pub fn named(&self, name: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["event"] == name).collect()
    }
}

impl Drop for Fog {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The first of a question's choices.
pub fn first_choice(ask: &Value) -> Value {
    ask["choices"][0].clone()
}
