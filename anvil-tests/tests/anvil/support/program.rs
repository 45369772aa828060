//! A command with `--json`, as the program at its other end sees it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::deadline::{Deadline, LONGEST_WAIT};

/// A running command whose standard output is events. It is killed when this is dropped.
pub struct Program {
    child: Child,
    lines: Receiver<String>,
    standard_error: NamedTempFile,
    /// The events that have been read.
    pub events: Vec<Value>,
}

impl Program {
    pub fn start(mut command: Command) -> Self {
        let standard_error = NamedTempFile::new().unwrap();
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(standard_error.reopen().unwrap());
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines, standard_error, events: Vec::new() }
    }

    /// All that it has printed, for a failure's message.
    fn transcript(&self) -> String {
        let events: String = self.events.iter().map(|event| format!("{event}\n")).collect();
        events + &fs::read_to_string(&self.standard_error).unwrap()
    }

    /// The next event, unless the output has ended. Each line must be one JSON object that names its event.
    #[track_caller]
    fn next_event(&mut self) -> Option<Value> {
        let line = self.lines.recv_timeout(LONGEST_WAIT);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "it hangs after:\n{}", self.transcript());
        let line = line.ok()?;
        let event: Value = serde_json::from_str(&line).unwrap_or_default();
        assert!(event["event"].is_string(), "{line:?} is no event, after:\n{}", self.transcript());
        self.events.push(event.clone());
        Some(event)
    }

    /// The next event that has one of these names.
    #[track_caller]
    pub fn expect(&mut self, names: &[&str]) -> Value {
        let deadline = Deadline::start();
        while let Some(event) = self.next_event() {
            if names.iter().any(|name| event["event"] == *name) {
                return event;
            }
            deadline.check(format_args!("one of {names:?}"));
        }
        panic!("it ended without one of {names:?}:\n{}", self.transcript());
    }

    /// Writes one line to its input.
    pub fn answer(&mut self, answer: Value) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{answer}").unwrap();
    }

    /// Answers a question with the first choice that it lists.
    pub fn choose_first(&mut self, ask: &Value) {
        self.answer(json!({"choice": ask["choices"][0]}));
    }

    /// Ends its input, waits for it to exit with this code, and gives all its events.
    #[track_caller]
    pub fn finish(mut self, code: i32) -> Vec<Value> {
        drop(self.child.stdin.take());
        let deadline = Deadline::start();
        while self.next_event().is_some() {
            deadline.check("the end of the events");
        }
        assert_eq!(self.child.wait().unwrap().code(), Some(code), "{}", self.transcript());
        std::mem::take(&mut self.events)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
