//! Breaking long lines, but never inside an amount, a figure or a command.

use textwrap::{Options, WordSplitter};

/// The words that belong to the number before them.
const UNITS: [&str; 7] = ["ETH", "gwei", "gas", "ms", "s", "bytes", "UTC"];
/// The most bytes of a label, such as those in the summary before a stake.
const LONGEST_LABEL: usize = 9;
/// Stands for a space at which no line may break.
const BOND: &str = "\u{a0}";

/// The lines of a text on a screen with so many `columns`. A command of this `program` stays on one line, so
/// that it can be copied.
pub fn wrap(text: &str, columns: u16, program: &str) -> Vec<String> {
    let options =
        Options::new(columns.into()).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    let wrap_line = |line: &str| -> Vec<String> {
        let bonded = bond(line, program);
        let indent = " ".repeat(hanging_indent(line));
        textwrap::wrap(&bonded, options.clone().subsequent_indent(&indent))
            .iter()
            .map(|part| part.replace(BOND, " "))
            .collect()
    };
    text.split('\n').flat_map(wrap_line).collect()
}

/// The column in which the text of a line starts, after any short label and the gap behind that.
fn hanging_indent(line: &str) -> usize {
    let gap = line.find("  ").filter(|&gap| gap < LONGEST_LABEL);
    gap.map_or(0, |gap| line.len() - line[gap..].trim_start().len())
}

/// The line with a [`BOND`] in the place of each space that must not break.
fn bond(line: &str, program: &str) -> String {
    let mut bonded = String::new();
    let mut is_quoted = false;
    let mut is_command = false;
    for (place, word) in line.split(' ').enumerate() {
        let is_unit = UNITS.contains(&word.trim_end_matches(|c: char| c.is_ascii_punctuation()));
        let is_amount = is_unit && bonded.ends_with(|c: char| c.is_ascii_digit());
        let is_figure = bonded.ends_with(':') && word.starts_with(|c: char| c.is_ascii_digit());
        if place > 0 {
            let is_bonded = is_quoted || is_command || is_amount || is_figure;
            bonded += if is_bonded { BOND } else { " " };
        }
        // A command that is not in quotes starts its line or follows a colon, and runs to the end.
        let lead = bonded.trim_end();
        is_command |= word == program && (lead.is_empty() || lead.ends_with(':'));
        is_quoted ^= word.matches('`').count() % 2 == 1;
        bonded += word;
    }
    bonded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_width_breaks_an_amount_or_a_command_or_loses_a_word() {
        let text = "You got 0.021 ETH for 88,602 gas, so see `fog matches --all` now. Hits: 17.\n\nGo on with: fog resume 1a2b";
        for columns in 1..70 {
            let lines = wrap(text, columns, "fog");
            for whole in
                ["0.021 ETH", "88,602 gas,", "Hits: 17.", "`fog matches --all`", "fog resume 1a2b"]
            {
                assert!(lines.iter().any(|line| line.contains(whole)), "{lines:?}");
            }
            assert!(lines.join(" ").split_whitespace().eq(text.split_whitespace()));
            assert!(
                lines.iter().all(|line| line.len() <= usize::from(columns).max(19)),
                "{lines:?}"
            );
        }
    }
}
