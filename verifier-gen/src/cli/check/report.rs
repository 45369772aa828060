//! What `check` says about a circuit that fails.

use std::collections::{BTreeSet, HashSet};

use super::allow::{AllowList, Entry, Position};
use super::names::Names;
use crate::R1cs;

/// The number of items after which a list is cut.
const SHOWN: usize = 20;

/// Words the faults of one circuit.
pub struct Report<'a> {
    pub circuit: &'a R1cs,
    pub names: Option<&'a Names>,
    /// Whether long lists are shown whole.
    pub show_all: bool,
}

impl Report<'_> {
    /// The wire that a value is on.
    fn wire(position: Position) -> usize {
        match position {
            Position::Input(at) => at + 1,
            Position::Variable(at) => at,
        }
    }

    /// The names of a value, if any are known.
    pub fn names_of(&self, position: Position) -> &[String] {
        self.names.map_or(&[], |names| names.of(Self::wire(position)))
    }

    /// Names a broken constraint and its signals. Their values are secrets, and stay out of logs.
    pub fn broken(&self, row: usize) -> String {
        let heading = format!("constraint {row} does not hold");
        let wires: BTreeSet<usize> = self.wires_in(row).filter(|&wire| wire != 0).collect();
        let names: Vec<_> = wires.iter().filter_map(|&wire| self.names?.of(wire).first()).collect();
        if names.is_empty() {
            return heading;
        }
        format!("{heading}. Its signals are:{}", self.list(&names, |name| name.to_string()))
    }

    /// Lists values that can change alone, each as a line that an allow list takes.
    pub fn free(&self, positions: &[Position]) -> String {
        let used: HashSet<usize> =
            (0..self.circuit.constraints()).flat_map(|row| self.wires_in(row)).collect();
        let line = |&position: &Position| {
            let (entry, mut notes) = match self.names_of(position) {
                [] => (position.to_string(), Vec::new()),
                [name] => (name.clone(), vec![position.to_string()]),
                [name, other, ..] => (name.clone(), vec![format!("{position}, also {other}")]),
            };
            if !used.contains(&Self::wire(position)) {
                notes.push("in no constraint".to_owned());
                // Nothing but the name is left of such a test, and a name is no reason to pass it.
                if entry.ends_with(".inv") {
                    notes.push("as when --O2 folds a zero test away".to_owned());
                }
            }
            if notes.is_empty() { entry } else { format!("{entry}  # {}", notes.join(", ")) }
        };
        let hint = if self.names.is_some() { "" } else { " Pass --sym to see names." };
        format!(
            "{} can change alone and break no constraint:{}\n\
             If one is harmless, copy its line into a file and pass that to --allow.{hint}",
            counted(positions.len(), "value", "values"),
            self.list(positions, line),
        )
    }

    /// Lists the entries of `list` that allow nothing, each with the reason.
    pub fn unused(&self, list: &AllowList, entries: &[(usize, &Entry)]) -> String {
        let lines_for = |names: &mut dyn Iterator<Item = &String>| -> HashSet<usize> {
            names.flat_map(|name| list.lines_for(name)).collect()
        };
        let known =
            self.names.map(|all| [lines_for(&mut all.kept()), lines_for(&mut all.removed())]);
        let line = |&(line, entry): &(usize, &Entry)| {
            let reason = match (entry, &known) {
                (Entry::Position(position), _) if !self.has(*position) => "is not in the circuit",
                (Entry::Position(_), _) => "is no finding with these values",
                (Entry::Name(_), None) => "is a name, which needs --sym",
                (_, Some([kept, _])) if kept.contains(&line) => "is no finding with these values",
                (_, Some([_, removed])) if removed.contains(&line) => "was removed by the compiler",
                (Entry::Name(name), _) if name.contains('*') => {
                    "matches no name in the .sym file (a * stands only for a number)"
                }
                _ => "is not in the .sym file",
            };
            format!("line {line}: {entry} {reason}")
        };
        format!(
            "{} nothing:{}\nCorrect or remove each, or add a witness that needs it.",
            counted(entries.len(), "entry allows", "entries allow"),
            self.list(entries, line),
        )
    }

    fn has(&self, position: Position) -> bool {
        let R1cs { inputs, variables, .. } = *self.circuit;
        match position {
            Position::Input(at) => at < inputs,
            Position::Variable(at) => inputs < at && at < variables,
        }
    }

    fn wires_in(&self, row: usize) -> impl Iterator<Item = usize> {
        let R1cs { a, b, c, .. } = self.circuit;
        a[row].iter().chain(&b[row]).chain(&c[row]).map(|&(_, wire)| wire)
    }

    /// Puts each item on a new, indented line.
    fn list<T>(&self, items: &[T], line: impl Fn(&T) -> String) -> String {
        let shown = if self.show_all { items.len() } else { items.len().min(SHOWN) };
        let mut lines: Vec<String> = items[..shown].iter().map(line).collect();
        if shown < items.len() {
            lines.push(format!("# and {} more, which --all shows", items.len() - shown));
        }
        lines.iter().flat_map(|line| ["\n  ", line]).collect()
    }
}

/// Writes a number with the form of a word that goes with it.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
