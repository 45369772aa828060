//! The name of a new game, and what it turns the example's names into.

use std::fmt;

use anyhow::{Result, ensure};
use fogbound_core::text::{capitalised, quoted};

use crate::cli::catalog::is_built_in;

/// A hash's domain has at most 31 bytes, and the game adds a word of its own to the name.
const LONGEST: usize = 24;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return \
    self static struct super trait true try type typeof unsafe unsized use virtual where while yield";
/// The names of Rust's own crates, of the folders beside a built command, and of devices on Windows.
const RESERVED: &str =
    "alloc core proc-macro std test build deps examples incremental aux con nul prn";
/// The names of Fogbound's commands and examples, and of the new game's second command.
const TAKEN: &str = "fog fog-prove world bulls bulls-and-cows liars liars-dice generate";

/// A name that suits a game, a package, a command and a folder.
pub struct Name(String);

impl Name {
    /// Checks what a person has typed.
    pub fn new(text: &str) -> Result<Self> {
        let shown = quoted(text);
        let is_word = |word: &str| {
            let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
            !word.is_empty() && word.bytes().all(is_plain)
        };
        ensure!(
            text.starts_with(|first: char| first.is_ascii_lowercase())
                && text.split('-').all(is_word),
            "{shown} cannot name a game: start with a small letter from a to z, and go on with those, \
             digits and single hyphens, as in treasure-hunt"
        );
        ensure!(
            (2..=LONGEST).contains(&text.len()),
            "a game's name has 2 to {LONGEST} characters, and {shown} has {}",
            text.len()
        );
        let is_among = |names: &str| names.split(' ').any(|name| name == text);
        ensure!(!is_among(KEYWORDS), "{shown} is a keyword of Rust: choose another name");
        ensure!(!is_among(RESERVED), "{shown} is reserved by Cargo: choose another name");
        ensure!(
            !is_among(TAKEN) && !is_built_in(text) && !text.starts_with("fogbound"),
            "Fogbound has a game, a command or a package like {shown}: choose another name"
        );
        Ok(Self(text.to_owned()))
    }

    /// The name as it was typed.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name of the game's library. Its ending keeps it apart from whatever the code imports.
    pub fn library(&self) -> String {
        format!("{}_game", self.0.replace('-', "_"))
    }

    /// Puts this name in place of the example's, in a file or in a path. Bulls as a score stay bulls.
    pub fn rename(&self, text: &str) -> String {
        let name = &self.0;
        let camel: String = name.split('-').map(capitalised).collect();
        let types = ["Bot", "Lines", "Player", "Rules", "View"];
        let uses = ["= \"", "bin/", "bin\\", "EXE_", "demo ", "play ", "schema "];
        let mut changes = vec![
            ("bulls-and-cows".to_owned(), name.clone()),
            ("bulls_and_cows".to_owned(), self.library()),
            ("Bulls and cows".to_owned(), "Bulls and cows".to_owned()),
        ];
        changes.extend(types.map(|kind| (format!("Bulls{kind}"), format!("{camel}{kind}"))));
        changes.push(("Bulls".to_owned(), format!("{camel}Game")));
        changes.extend(uses.map(|lead| (format!("{lead}bulls"), format!("{lead}{name}"))));
        replace_all(text, &changes)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Replaces whole words in one pass, so that a new name which holds an old one is not replaced again.
fn replace_all(mut text: &str, changes: &[(String, String)]) -> String {
    let mut changed = String::new();
    while let Some(first) = text.chars().next() {
        let goes_on = |next: char| next.is_ascii_alphanumeric() || "-_".contains(next);
        let change = changes.iter().find_map(|(old, new)| {
            text.strip_prefix(old).filter(|rest| !rest.starts_with(goes_on)).map(|rest| (new, rest))
        });
        match change {
            Some((new, rest)) => {
                changed.push_str(new);
                text = rest;
            }
            None => {
                changed.push(first);
                text = &text[first.len_utf8()..];
            }
        }
    }
    changed
}
