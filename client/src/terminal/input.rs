//! Reading standard input.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use anyhow::{Result, ensure};
use fogbound_core::game::Illegal;

/// The most bytes of a line that a person types, which is far more than any move needs.
const LONGEST_LINE: u64 = 1000;

/// The lines of standard input that are not blank, trimmed. It reads at most one line ahead.
pub fn read_lines() -> Receiver<Result<String, Illegal>> {
    read_lines_up_to(LONGEST_LINE, |line| Ok(line.to_owned()))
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
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    ensure!(["y", "yes"].contains(&&*answer.trim().to_lowercase()), "nothing was sent");
    Ok(())
}
