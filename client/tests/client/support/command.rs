//! Runs the `fog` binary with an empty environment.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

/// The exit code and output of a finished command.
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// The command with these arguments, in the home folder `home`, with piped input and output.
pub fn fog_command(arguments: &str, home: &Path) -> Command {
    let mut fog = Command::new(env!("CARGO_BIN_EXE_fog"));
    fog.args(arguments.split(' ')).env_clear().env("HOME", home).current_dir(home);
    fog.stdin(Stdio::piped()).stdout(Stdio::piped());
    fog
}

/// Runs the command in an empty folder. With no `input`, standard input stays open and silent.
pub fn fog(arguments: &str, input: Option<&[u8]>) -> Run {
    let home = tempfile::tempdir().unwrap();
    let mut child = fog_command(arguments, home.path()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take();
    let output = thread::scope(|scope| {
        if let Some(input) = input {
            let mut stdin = stdin.take().unwrap();
            scope.spawn(move || stdin.write_all(input));
        }
        child.wait_with_output().unwrap()
    });
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code(), out, err }
}

/// Fails unless `text` holds these parts, one after the other.
pub fn assert_in_order(text: &str, expected: &[&str]) {
    expected.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in:\n{rest}\n\nof:\n{text}")).1
    });
}
