//! Printing, and the name under which the program runs.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::{env, fmt};

use anyhow::Result;
use fogbound_core::text::printable;
use ratatui::crossterm::terminal;

use super::wrapping::wrap;

/// The most lines that wait for a terminal which takes none. Later ones are dropped.
const LONGEST_BACKLOG: usize = 10_000;

/// The thread that prints while the output is detached.
static PRINTER: Mutex<Option<Printer>> = Mutex::new(None);

/// The command that advice tells the player to run: `fog`, or that of another crate's games.
pub static FOG: Program = Program(OnceLock::new());

/// The name of a command.
pub struct Program(OnceLock<String>);

impl Program {
    pub(crate) fn take_name_of_process(&self) {
        if let Some(name) = PathBuf::from(env::args_os().next().unwrap_or_default()).file_stem() {
            self.0.get_or_init(|| printable(&name.to_string_lossy()));
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.get().map_or("fog", String::as_str))
    }
}

#[derive(Clone, Copy)]
enum Stream {
    Results,
    Notes,
}

impl Stream {
    fn write(self, line: &str) -> io::Result<()> {
        match self {
            Self::Results => write_fitted(io::stdout(), line),
            Self::Notes => write_fitted(io::stderr(), line),
        }
    }

    fn print(self, line: String) -> io::Result<()> {
        let backlog = printer().as_ref().map(|printer| printer.backlog.clone());
        match backlog {
            Some(backlog) => _ = backlog.try_send((self, line)),
            None => self.write(&line)?,
        }
        Ok(())
    }
}

/// Writes a text and a line break. At a terminal, a long line of prose is broken between its words.
fn write_fitted(mut out: impl Write + IsTerminal, text: &str) -> io::Result<()> {
    let is_json = text.starts_with(['{', '[']);
    let size = (out.is_terminal() && !is_json).then(terminal::size).and_then(Result::ok);
    match size {
        Some((columns @ 1.., _)) => {
            writeln!(out, "{}", wrap(text, columns, &FOG.to_string()).join("\n"))
        }
        _ => writeln!(out, "{text}"),
    }
}

struct Printer {
    backlog: SyncSender<(Stream, String)>,
    thread: JoinHandle<()>,
}

fn printer() -> MutexGuard<'static, Option<Printer>> {
    PRINTER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes printing neither wait nor fail, so that Ctrl-S or a full pipe cannot hold up a thread that plays.
pub fn detach_output() {
    printer().get_or_insert_with(|| {
        let (backlog, lines) = mpsc::sync_channel::<(Stream, String)>(LONGEST_BACKLOG);
        let print_all = move || lines.iter().for_each(|(stream, line)| _ = stream.write(&line));
        Printer { backlog, thread: thread::spawn(print_all) }
    });
}

/// Undoes [`detach_output`], once all that waits is printed.
pub fn attach_output() {
    let printer = printer().take();
    if let Some(Printer { backlog, thread }) = printer {
        drop(backlog);
        _ = thread.join();
    }
}

/// Prints a result on standard output. Unlike `println!`, it does not panic if the reader has left.
pub fn say(text: impl fmt::Display) -> Result<()> {
    Ok(Stream::Results.print(text.to_string())?)
}

/// Prints what is not a result, on standard error.
pub fn note(text: impl fmt::Display) {
    _ = Stream::Notes.print(text.to_string());
}
