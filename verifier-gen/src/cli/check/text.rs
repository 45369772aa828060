//! The lines of a text file, and their contents made fit for a terminal.

const LONGEST_QUOTE: usize = 60;

/// Lists the lines that are not blank, trimmed, each with its number.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

/// Spells a name as one word of visible ASCII, which neither a terminal nor an allow list takes for
/// anything but a name. The names that circom writes stay as they are.
pub fn escaped(name: &str) -> String {
    let mut word = String::with_capacity(name.len());
    for character in name.chars() {
        if character.is_ascii_graphic() && !matches!(character, '#' | '*') {
            word.push(character);
        } else {
            word.extend(character.escape_unicode());
        }
    }
    word
}

/// Quotes the start of `text`, with anything escaped that a terminal might act on.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(LONGEST_QUOTE).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}
