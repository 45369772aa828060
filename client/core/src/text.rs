//! Other people's text, made fit for a message.

use std::error::Error;
use std::iter;

const LONGEST_QUOTE: usize = 32;

/// The start of `text` in quotes, with anything escaped that a terminal might act on.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(LONGEST_QUOTE).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

/// The text with spaces in place of control codes, and of marks that reorder text.
pub fn printable(text: &str) -> String {
    let is_mark = |c| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| c.is_control() || is_mark(c), " ")
}

/// The text with a capital for its first letter.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// An error's message, and then those of its causes. A cause that only repeats the one before is left out.
pub fn with_causes(error: &dyn Error) -> String {
    let causes = iter::successors(Some(error), |&error| error.source());
    let mut messages: Vec<String> = causes.map(ToString::to_string).collect();
    messages.dedup_by(|later, earlier| later.ends_with(&**earlier));
    messages.join(": ")
}
