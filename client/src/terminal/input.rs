//! Reading standard input.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use fogbound_core::game::Illegal;

use super::interrupt;

/// The most bytes of a line that a person types, which is far more than any move needs.
const LONGEST_LINE: u64 = 1000;

/// The lines of standard input that are not blank, trimmed. It reads at most one line ahead.
pub fn read_lines() -> Receiver<Result<String, Illegal>> {
    read_lines_up_to(LONGEST_LINE, |line| Ok(line.to_owned()))
}

/// What [`read_lines`] gives, for a process that may play several matches. Their reader never lets go of
/// standard input, so they all share it.
#[derive(Clone, Copy)]
pub struct TypedLines(&'static Mutex<Receiver<Result<String, Illegal>>>);

static TYPED_LINES: OnceLock<Mutex<Receiver<Result<String, Illegal>>>> = OnceLock::new();

impl TypedLines {
    /// Starts to read, unless that has been done.
    pub fn open() -> Self {
        Self(TYPED_LINES.get_or_init(|| read_lines().into()))
    }

    /// The next line, if it comes within `timeout`.
    pub fn next(self, timeout: Duration) -> Result<Result<String, Illegal>, RecvTimeoutError> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(timeout)
    }
}

/// What `parse` makes of each line of standard input that is not blank. A line of `longest` bytes or more
/// is refused, and is not held in memory.
pub fn read_lines_up_to<T: Send + 'static>(
    longest: u64,
    parse: fn(&str) -> Result<T, Illegal>,
) -> Receiver<Result<T, Illegal>> {
    let (lines, receiver) = mpsc::sync_channel(0);
    thread::spawn(move || -> Option<()> {
        let mut input = io::stdin().lock();
        loop {
            let mut bytes = Vec::new();
            let length = (&mut input).take(longest).read_until(b'\n', &mut bytes).ok()?;
            let text = String::from_utf8_lossy(&bytes);
            let text = text.trim_start_matches('\u{feff}').trim();
            if length == 0 {
                return None;
            } else if length as u64 == longest && !bytes.ends_with(b"\n") {
                lines.send(Err(Illegal(format!("the line is over {longest} bytes")))).ok()?;
                input.skip_until(b'\n').ok()?;
            } else if !text.is_empty() {
                lines.send(parse(text)).ok()?;
            }
        }
    });
    receiver
}

/// Asks a question, unless `--yes` has answered it, and fails unless the answer is yes.
pub fn confirm(question: &str, yes: bool) -> Result<()> {
    if yes {
        return Ok(());
    }
    ensure!(io::stdin().is_terminal(), "nothing was sent: pass --yes to agree without a terminal");
    write!(io::stderr(), "{question} [y/N] ")?;
    let answer = match TYPED_LINES.get() {
        Some(_) => TypedLines::open().next(Duration::MAX).ok().and_then(Result::ok),
        None => io::stdin().lines().next().transpose()?,
    };
    let answer = answer.unwrap_or_default();
    let is_yes = ["y", "yes"].contains(&&*answer.trim().to_lowercase());
    ensure!(is_yes && !interrupt::is_caught(), "nothing was sent");
    Ok(())
}
