//! Reads the page's links to puzzles and to proofs.

/// What such a link has between its page's address and its puzzle.
const ROUTE: &str = "#/lasers/";

/// The parts of a link's fragment.
pub struct Link<'a> {
    /// The puzzle's name or text.
    pub puzzle: &'a str,
    /// The text of a proof that the puzzle has been solved.
    pub proof: Option<&'a str>,
}

impl<'a> Link<'a> {
    /// Takes a link apart, with any quotes and full stop after it. Gives nothing for any other text.
    pub fn read(text: &'a str) -> Option<Self> {
        let path = text.split_once(ROUTE)?.1.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        Some(match path.split_once('/') {
            Some((puzzle, proof)) => Self { puzzle, proof: Some(proof) },
            None => Self { puzzle: path, proof: None },
        })
    }
}
