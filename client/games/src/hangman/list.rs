//! Word lists, as people save them.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use alloy::primitives::Bytes;
use anyhow::{Context, Result, ensure};
use ark_ff::MontFp;
use fogbound_circuits::Fr;
use fogbound_circuits::hangman::{BadWord, Dictionary, MOST_WORDS, Word};
use fogbound_core::text::quoted;
use fogbound_core::units::counted;

use super::spelling;

/// How many of the entries that cannot be played a report shows.
const REJECTS_SHOWN: usize = 10;
/// The shipped list's root, which would take longer to work out than all the rest of starting a match.
const ENGLISH_ROOT: Fr =
    MontFp!("3074707323467667928570168638401183546922287382825068458732136983048284331105");
/// The roots of the shipped list's branches, one on each line. A browser would take most of a second for them.
const ENGLISH_BRANCHES: &str = include_str!("english.branches");

/// Why a line of a list cannot be played.
#[derive(Clone, Copy, Debug, thiserror::Error)]
enum BadLine {
    #[error(transparent)]
    Word(#[from] BadWord),
    #[error("a line has one word, which only a number may follow")]
    NotOneWord,
    #[error("this is not UTF-8: save the file as that")]
    Encoding,
}

/// The words of a list that can be played, and what was left out.
pub struct WordList {
    dictionary: Dictionary,
    repeats: usize,
    /// How many entries had accents that were folded.
    folded: usize,
    rejects: usize,
    /// The first few entries that cannot be played, each with its line.
    examples: Vec<(usize, String, BadLine)>,
}

impl WordList {
    /// The list that ships with the game. `english.LICENSE` has its source.
    pub fn english() -> Self {
        Self::parse(include_bytes!("english.txt")).expect("the list has words")
    }

    /// Reads a file that has a word on each line. Case, accents, order, repeats, blank lines, line ends
    /// and numbers beside a word do not matter.
    pub fn parse(file: &[u8]) -> Result<Self> {
        let text = encoding_rs::UTF_8.decode(file).0.replace("\r\n", "\n");
        let mut words = Vec::new();
        let mut rejects = 0;
        let mut examples = Vec::new();
        let mut folded = 0;
        for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
            match read_line(line) {
                Ok(None) => {}
                Ok(Some((word, is_folded))) => {
                    words.push(word);
                    folded += usize::from(is_folded);
                }
                Err(cause) => {
                    rejects += 1;
                    if rejects <= REJECTS_SHOWN {
                        examples.push((number, quoted(line.trim()), cause));
                    }
                }
            }
        }
        let read = words.len();
        ensure!(read > 0, "it has no word that can be played{}", describe(&examples));
        let dictionary =
            Dictionary::new(words).with_context(|| format!("it has over {MOST_WORDS} words"))?;
        Ok(Self { repeats: read - dictionary.words().len(), dictionary, folded, rejects, examples })
    }

    /// Says what was read, for the person who passed the file.
    pub fn report(&self) -> String {
        let words = counted(self.dictionary.words().len(), "word");
        let Self { repeats, folded, rejects, .. } = self;
        let folded = if *folded > 0 { format!(" Folded to A-Z: {folded}.") } else { String::new() };
        let more =
            (*rejects > REJECTS_SHOWN).then(|| format!("\n  and {} more", rejects - REJECTS_SHOWN));
        format!(
            "{words}. Repeats: {repeats}.{folded} Entries that cannot be played: {rejects}.{}{}",
            describe(&self.examples),
            more.unwrap_or_default()
        )
    }

    /// The words that can be played.
    pub fn into_dictionary(self) -> Dictionary {
        self.dictionary
    }

    /// Writes the words in the one fixed form that a match's attachment has.
    pub fn attachment(&self) -> Bytes {
        let line = |word: &Word| word.letters().map(|letter| b'`' + letter).chain(*b"\n");
        self.dictionary.words().iter().flat_map(line).collect()
    }
}

/// Reads the word on a line that is not blank, and says whether it had to be folded.
fn read_line(line: &str) -> Result<Option<(Word, bool)>, BadLine> {
    // Spreadsheets put quotes around cells, and lists that were joined have a byte-order mark in the middle.
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\u{feff}');
    let mut cells = line.split(is_separator).filter(|cell| !cell.is_empty()).peekable();
    if cells.peek().is_none() {
        return Ok(None);
    }
    let mut cells = cells.skip_while(|cell| is_number(cell));
    let word = cells.next().ok_or(BadLine::NotOneWord)?;
    // In a table, the columns after the frequency may hold anything, such as the part of speech.
    let is_table = line.contains(['\t', ',', ';']);
    let is_alone = if is_table { cells.next().is_none_or(is_number) } else { cells.all(is_number) };
    if word.contains(char::REPLACEMENT_CHARACTER) {
        Err(BadLine::Encoding)
    } else if is_alone {
        Ok(Some((spelling::read(word)?, !word.is_ascii())))
    } else {
        Err(BadLine::NotOneWord)
    }
}

/// Whether a cell is a number in some country's way of writing, such as `1.234`, `1'234`, `2.5e-7` or `3%`.
fn is_number(cell: &str) -> bool {
    let is_part = |c: char| c.is_numeric() || ".'’%+-−()$€£".contains(c);
    let (digits, exponent) = cell.split_once(['e', 'E']).unwrap_or((cell, "0"));
    [digits, exponent].iter().all(|part| !part.is_empty() && part.chars().all(is_part))
}

fn describe(examples: &[(usize, String, BadLine)]) -> String {
    examples.iter().map(|(line, text, cause)| format!("\n  line {line}, {text}: {cause}")).collect()
}

/// The dictionary of an attachment. The last one is kept, since a large tree takes seconds.
pub fn dictionary(attachment: &Bytes) -> Result<Arc<Dictionary>> {
    static LAST: Mutex<Option<(Bytes, Arc<Dictionary>)>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, dictionary)) = last.as_ref().filter(|(known, _)| known == attachment) {
        return Ok(dictionary.clone());
    }
    let mut dictionary =
        WordList::parse(attachment).context("the match's word list is missing")?.dictionary;
    if *attachment == english_attachment() {
        let read = |line: &str| line.parse().expect("each line is a number");
        dictionary = dictionary.with_branches(ENGLISH_BRANCHES.lines().map(read).collect());
    }
    Ok(last.insert((attachment.clone(), Arc::new(dictionary))).1.clone())
}

/// The list that ships with the game, as a match holds it. It is parsed once.
pub fn english_attachment() -> Bytes {
    static ENGLISH: LazyLock<Bytes> = LazyLock::new(|| WordList::english().attachment());
    ENGLISH.clone()
}

/// The root of an attachment's dictionary, which stands for it in the terms.
pub fn root(attachment: &Bytes) -> Result<Fr> {
    let is_english = *attachment == english_attachment();
    Ok(if is_english { ENGLISH_ROOT } else { dictionary(attachment)?.root() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_english_root_is_that_of_the_shipped_list() {
        assert_eq!(WordList::english().dictionary.root().to_string(), ENGLISH_ROOT.to_string());
    }

    #[test]
    fn the_english_branches_are_those_of_the_shipped_list() {
        let english = WordList::english().dictionary;
        let lines: String = english.branches().iter().map(|root| format!("{root}\n")).collect();
        assert!(lines.lines().eq(ENGLISH_BRANCHES.lines()), "english.branches should be:\n{lines}");
    }
}
