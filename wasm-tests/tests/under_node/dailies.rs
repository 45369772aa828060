//! Daily words and seeded puzzles on 32 bits, against this machine's.

use super::module::run;

#[path = "../../src/dailies.rs"]
mod natively;

#[test]
fn a_dates_word_and_a_seeds_puzzle_are_the_same_as_natively() {
    assert_eq!(run(&["dailies"]), natively::results().unwrap());
}
