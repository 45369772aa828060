//! The list of findings that a circuit's author accepts.
//!
//! An entry is a signal's name, `variable N` or `public input N`, and `#` starts a comment. In a
//! name, `*` stands for one whole number. It stands for nothing wider, so that an entry cannot come
//! to cover a signal that its author never saw.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::text::{self, escaped, quoted};
use crate::files;

const MAX_BYTES: u64 = 64 << 20;

/// Where a value is, as [`crate::checks::Fault`] counts it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Position {
    Input(usize),
    Variable(usize),
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(at) => write!(out, "public input {at}"),
            Self::Variable(at) => write!(out, "variable {at}"),
        }
    }
}

/// What one line allows.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Entry {
    Position(Position),
    /// An escaped name, in which any number may be a `*`.
    Name(String),
}

impl Entry {
    fn parse(text: &str) -> Result<Self> {
        let number = |word: &str| {
            word.parse().ok().with_context(|| format!("{} is not a position", quoted(word)))
        };
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["variable", at] => Ok(Self::Position(Position::Variable(number(at)?))),
            ["public", "input", at] => Ok(Self::Position(Position::Input(number(at)?))),
            [name] => Ok(Self::Name(name.split('*').map(escaped).collect::<Vec<_>>().join("*"))),
            _ => bail!(
                "expected one name, `variable N` or `public input N`, but found {}. \
                 Start a comment with #",
                quoted(text)
            ),
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Position(position) => position.fmt(out),
            Self::Name(name) => name.fmt(out),
        }
    }
}

/// The entries of an allow list, each known by the first line that has it.
#[derive(Default)]
pub struct AllowList {
    lines: HashMap<Entry, usize>,
    /// For a name with all its numbers starred, the choices of them that entries have starred. A
    /// name is looked up once for each choice, rather than compared with every entry.
    stars: HashMap<String, HashSet<Vec<bool>>>,
}

impl AllowList {
    /// Reads an allow list.
    pub fn read(path: &Path) -> Result<Self> {
        files::read_text(path, MAX_BYTES, Self::parse)
    }

    fn parse(text: &str) -> Result<Self> {
        let mut list = Self::default();
        for (number, line) in text::lines(text) {
            let entry = line.split_once('#').map_or(line, |(entry, _comment)| entry);
            if !entry.is_empty() {
                list.add(number, entry.trim_end()).with_context(|| format!("line {number}"))?;
            }
        }
        Ok(list)
    }

    fn add(&mut self, line: usize, text: &str) -> Result<()> {
        let entry = Entry::parse(text)?;
        if let Entry::Name(name) = &entry
            && name.contains('*')
        {
            let is_whole = |piece: &str| piece == "*" || !piece.contains('*');
            ensure!(pieces(name).all(is_whole), "a * stands for one whole number, as in out[*]");
            let choice = pieces(name).map(|piece| piece == "*").collect();
            self.stars.entry(skeleton(name)).or_default().insert(choice);
        }
        self.lines.entry(entry).or_insert(line);
        Ok(())
    }

    /// Lists every entry with its line, in the order of the file.
    pub fn entries(&self) -> Vec<(usize, &Entry)> {
        let mut entries: Vec<_> = self.lines.iter().map(|(entry, &line)| (line, entry)).collect();
        entries.sort_unstable_by_key(|&(line, _)| line);
        entries
    }

    /// Finds the line that allows a position.
    pub fn line_for(&self, position: Position) -> Option<usize> {
        self.lines.get(&Entry::Position(position)).copied()
    }

    /// Finds the lines that allow an escaped name.
    pub fn lines_for(&self, name: &str) -> Vec<usize> {
        let starred = |choice: &Vec<bool>| -> String {
            pieces(name).zip(choice).map(|(piece, &star)| if star { "*" } else { piece }).collect()
        };
        let choices = self.stars.get(&skeleton(name)).into_iter().flatten();
        let spellings = choices.map(starred).chain([name.to_owned()]);
        spellings.filter_map(|name| self.lines.get(&Entry::Name(name)).copied()).collect()
    }
}

fn is_numeric(character: char) -> bool {
    character.is_ascii_digit() || character == '*'
}

/// Splits a name into its numbers and what is between them.
fn pieces(mut name: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let in_number = is_numeric(name.chars().next()?);
        let end = name.find(|next| is_numeric(next) != in_number).unwrap_or(name.len());
        let (piece, rest) = name.split_at(end);
        name = rest;
        Some(piece)
    })
}

/// Puts a `*` for each number in a name.
fn skeleton(name: &str) -> String {
    pieces(name).map(|piece| if piece.starts_with(is_numeric) { "*" } else { piece }).collect()
}
