//! Other people's text, made fit for a message.

const LONGEST_QUOTE: usize = 32;

/// The start of `text` in quotes, with anything escaped that a terminal might act on.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(LONGEST_QUOTE).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

/// Control codes, and marks that reorder text, become spaces.
pub fn printable(text: &str) -> String {
    let is_mark = |c| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| c.is_control() || is_mark(c), " ")
}
