//! Words as people write them, in the letters that can be played.

use std::borrow::Cow;
use std::str::FromStr;

use deunicode::deunicode_char;

/// Takes the accents off Latin letters, and spells out those such as `ß`, `æ` and `ø`. Other characters
/// stay as they are, since a word of another script would be a different word in A to Z.
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut folded = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            // These are the accents that follow their letter in decomposed text.
            '\u{300}'..='\u{36f}' => {}
            _ if let Some(plain) = plain_letters(character) => folded.push_str(plain),
            _ => folded.push(character),
        }
    }
    folded.into()
}

/// Reads a word or a guess, with its accents folded.
pub(super) fn read<T: FromStr>(text: &str) -> Result<T, T::Err> {
    fold(text).parse()
}

fn plain_letters(character: char) -> Option<&'static str> {
    // These are Unicode's blocks of Latin letters beyond ASCII, and its Latin ligatures.
    let is_latin = matches!(character, '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}' | '\u{fb00}'..='\u{fb06}');
    deunicode_char(character)
        .filter(|plain| is_latin && character.is_alphabetic() && !plain.is_empty())
}
