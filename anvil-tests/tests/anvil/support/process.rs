//! A running command, whose lines a test reads.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;

use super::deadline::{Deadline, LONGEST_WAIT};

/// A running command, which is killed when this is dropped.
pub struct Process {
    child: Child,
    lines: Receiver<String>,
    /// Both of its outputs, as far as they have been read.
    pub text: String,
}

impl Process {
    pub fn start(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let child = command.spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Self { child, lines, text: String::new() }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Interrupts it, as Ctrl-C does.
    pub fn interrupt(&self) {
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", self.child.id())])
            .status()
            .unwrap();
    }

    pub fn types(&mut self, lines: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{lines}\n").as_bytes()).unwrap();
    }

    #[track_caller]
    fn next_line(&mut self) -> Option<String> {
        let line = self.lines.recv_timeout(LONGEST_WAIT);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "it hangs after:\n{}", self.text);
        self.text.extend(line.iter().flat_map(|line| [line, "\n"]));
        line.ok()
    }

    /// The next line that holds `part`.
    #[track_caller]
    pub fn expect(&mut self, part: &str) -> String {
        let deadline = Deadline::start();
        while let Some(line) = self.next_line() {
            deadline.check(format_args!("{part:?}, after:\n{}", self.text));
            if line.contains(part) {
                return line;
            }
        }
        panic!("it ended without {part:?}:\n{}", self.text);
    }

    #[track_caller]
    pub fn invitation(&mut self) -> String {
        self.expect("fog join fog2").replace("fog join ", "")
    }

    /// Ends its input, and waits. It gives whether it succeeded, and all that it printed.
    #[track_caller]
    pub fn finish(mut self) -> (bool, String) {
        drop(self.child.stdin.take());
        let deadline = Deadline::start();
        while self.next_line().is_some() {
            deadline.check(format_args!("its end, after:\n{}", self.text));
        }
        (self.child.wait().unwrap().success(), std::mem::take(&mut self.text))
    }

    #[track_caller]
    pub fn succeed(self) -> String {
        let (success, text) = self.finish();
        assert!(success, "{text}");
        text
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
