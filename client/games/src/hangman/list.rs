//! Word lists, as people save them.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use alloy::primitives::Bytes;
use anyhow::{Context, Result, ensure};
use ark_ff::MontFp;
use fogbound_circuits::Fr;
use fogbound_circuits::hangman::{BadWord, Dictionary, MOST_WORDS, Word};
use fogbound_core::text::quoted;

/// How many of the entries that cannot be played a report shows.
const REJECTS_SHOWN: usize = 10;
/// The shipped list's root, which would take longer to work out than all the rest of starting a match.
const ENGLISH_ROOT: Fr =
    MontFp!("3074707323467667928570168638401183546922287382825068458732136983048284331105");

/// The words of a list that can be played, and what was left out.
pub struct WordList {
    dictionary: Dictionary,
    repeats: usize,
    rejects: usize,
    /// The first few entries that cannot be played, each with its line.
    examples: Vec<(usize, String, BadWord)>,
}

impl WordList {
    /// The list that ships with the game. `english.LICENSE` has its source.
    pub fn english() -> Self {
        Self::parse(include_bytes!("english.txt")).expect("the list has words")
    }

    /// Reads a file that has a word on each line. Case, order, repeats, blank lines, line ends and the
    /// white space around a word do not matter.
    pub fn parse(file: &[u8]) -> Result<Self> {
        let text = encoding_rs::UTF_8.decode(file).0.replace("\r\n", "\n");
        let mut words = Vec::new();
        let mut rejects = 0;
        let mut examples = Vec::new();
        // Lists that were joined have a byte-order mark in the middle.
        let lines = text
            .split(['\n', '\r'])
            .map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
        for (number, line) in (1..).zip(lines).filter(|(_, line)| !line.is_empty()) {
            match line.parse::<Word>() {
                Ok(word) => words.push(word),
                Err(cause) => {
                    rejects += 1;
                    if rejects <= REJECTS_SHOWN {
                        examples.push((number, quoted(line), cause));
                    }
                }
            }
        }
        let read = words.len();
        ensure!(read > 0, "it has no word that can be played{}", describe(&examples));
        let dictionary =
            Dictionary::new(words).with_context(|| format!("it has over {MOST_WORDS} words"))?;
        Ok(Self { repeats: read - dictionary.words().len(), dictionary, rejects, examples })
    }

    /// Says what was read, for the person who passed the file.
    pub fn report(&self) -> String {
        let words = self.dictionary.words().len();
        let Self { repeats, rejects, .. } = self;
        let more =
            (*rejects > REJECTS_SHOWN).then(|| format!("\n  and {} more", rejects - REJECTS_SHOWN));
        format!(
            "{words} words. Repeats: {repeats}. Entries that cannot be played: {rejects}.{}{}",
            describe(&self.examples),
            more.unwrap_or_default()
        )
    }

    /// Writes the words in the one fixed form that a match's attachment has.
    pub fn attachment(&self) -> Bytes {
        let line = |word: &Word| word.letters().map(|letter| b'`' + letter).chain(*b"\n");
        self.dictionary.words().iter().flat_map(line).collect()
    }
}

fn describe(examples: &[(usize, String, BadWord)]) -> String {
    examples.iter().map(|(line, text, cause)| format!("\n  line {line}, {text}: {cause}")).collect()
}

/// The dictionary of an attachment. The last one is kept, since a large tree takes seconds.
pub fn dictionary(attachment: &Bytes) -> Result<Arc<Dictionary>> {
    static LAST: Mutex<Option<(Bytes, Arc<Dictionary>)>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, dictionary)) = last.as_ref().filter(|(known, _)| known == attachment) {
        return Ok(dictionary.clone());
    }
    let dictionary =
        WordList::parse(attachment).context("the match's word list is missing")?.dictionary;
    Ok(last.insert((attachment.clone(), Arc::new(dictionary))).1.clone())
}

/// The root of an attachment's dictionary, which stands for it in the terms.
pub fn root(attachment: &Bytes) -> Result<Fr> {
    static ENGLISH: LazyLock<Bytes> = LazyLock::new(|| WordList::english().attachment());
    Ok(if *attachment == *ENGLISH { ENGLISH_ROOT } else { dictionary(attachment)?.root() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_english_root_is_that_of_the_shipped_list() {
        assert_eq!(WordList::english().dictionary.root().to_string(), ENGLISH_ROOT.to_string());
    }
}
