//! circom's `.sym` file, which has a line `signal,wire,component,name` for each signal.
//!
//! A wire is a position in the witness, and is -1 for a signal that the compiler removed. Several
//! signals can share a wire. The `.r1cs` counts the signals and gives one for each wire, so a file
//! from another compilation shows unless it has the very same layout.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::text::{self, escaped, quoted};
use crate::files;
use crate::r1cs_file::Signals;

/// The most bytes that a file may have for each signal, so that junk is refused before it is read.
const BYTES_PER_SIGNAL: u64 = 4 << 10;

const MISMATCH: &str = "it is not from the compilation that made the .r1cs";

/// The escaped names of a circuit's signals.
pub struct Names {
    by_wire: Vec<Vec<String>>,
    removed: Vec<String>,
}

impl Names {
    /// Reads a `.sym` file, and refuses it unless it agrees with `signals`.
    pub fn read(path: &Path, signals: &Signals) -> Result<Self> {
        let limit = signals.count.clamp(1 << 12, 1 << 32) * BYTES_PER_SIGNAL;
        files::read_text(path, limit, |text| Self::parse(text, signals)).map_err(
            |error| match error.downcast_ref().map(io::Error::kind) {
                Some(io::ErrorKind::FileTooLarge) => anyhow!("{error:#}, so {MISMATCH}"),
                _ => error,
            },
        )
    }

    fn parse(text: &str, signals: &Signals) -> Result<Self> {
        let wires: HashMap<u64, usize> = signals.by_wire.iter().copied().zip(0..).collect();
        let mut names =
            Self { by_wire: vec![Vec::new(); signals.by_wire.len()], removed: Vec::new() };
        let mut seen = HashSet::new();
        for (number, line) in text::lines(text) {
            let line = Line::parse(line).with_context(|| format!("line {number}"))?;
            line.check(signals, wires.get(&line.signal).copied())
                .with_context(|| format!("{MISMATCH}: line {number}"))?;
            ensure!(seen.insert(line.signal), "line {number}: signal {} is repeated", line.signal);
            let list = line.wire.map_or(&mut names.removed, |wire| &mut names.by_wire[wire]);
            // Most wires have one name, and a plain push would make room for four.
            if list.is_empty() {
                list.reserve_exact(1);
            }
            list.push(escaped(line.name));
        }
        // Signal 0 is the constant one, which needs no line.
        if let Some(missing) = (1..signals.count).find(|signal| !seen.contains(signal)) {
            let last = signals.count - 1;
            bail!("it is cut short, or {MISMATCH}: it has no line for signal {missing} of {last}");
        }
        Ok(names)
    }

    /// The names of a wire, in the order of the file.
    pub fn of(&self, wire: usize) -> &[String] {
        &self.by_wire[wire]
    }

    /// The names of the signals that have a wire.
    pub fn kept(&self) -> impl Iterator<Item = &String> {
        self.by_wire.iter().flatten()
    }

    /// The names of the signals that the compiler removed.
    pub fn removed(&self) -> impl Iterator<Item = &String> {
        self.removed.iter()
    }
}

struct Line<'a> {
    signal: u64,
    wire: Option<usize>,
    name: &'a str,
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Result<Self> {
        let fields: Vec<&str> = line.splitn(4, ',').map(str::trim).collect();
        let [signal, wire, component, name] = fields[..] else {
            bail!("expected signal,wire,component,name, but found {}", quoted(line));
        };
        let number = |field: &str, role: &str| {
            let parsed = field.parse::<usize>().ok();
            parsed.with_context(|| format!("{} is not the number of a {role}", quoted(field)))
        };
        let signal = number(signal, "signal")? as u64;
        let wire = if wire == "-1" { None } else { Some(number(wire, "wire")?) };
        number(component, "component")?;
        ensure!(!name.is_empty(), "the name is missing");
        Ok(Self { signal, wire, name })
    }

    /// Compares the line with the `.r1cs`, which may have a wire for its signal.
    fn check(&self, signals: &Signals, expected: Option<usize>) -> Result<()> {
        let Self { signal, wire, name } = *self;
        let last_signal = signals.count.saturating_sub(1);
        let last_wire = signals.by_wire.len() - 1;
        let conflict = match (wire, expected) {
            _ if signal > last_signal => {
                format!("is signal {signal}, but the circuit's last signal is {last_signal}")
            }
            (Some(wire), _) if wire > last_wire => {
                format!("is on wire {wire}, but the circuit's last wire is {last_wire}")
            }
            (Some(wire), Some(expected)) if wire != expected => {
                format!("is on wire {wire}, but the circuit has that signal on wire {expected}")
            }
            (None, Some(expected)) => {
                format!("has no wire, but the circuit has that signal on wire {expected}")
            }
            _ => return Ok(()),
        };
        bail!("{} {conflict}", quoted(name))
    }
}
