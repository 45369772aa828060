//! The back end for WebAssembly, against this machine's.

use super::module::run;

#[path = "../../src/arithmetic.rs"]
mod natively;

#[test]
fn sums_proofs_and_a_contribution_are_the_same_as_natively() {
    let expected = natively::results().unwrap();
    let found = run(&["arithmetic"]);
    for (name, expected) in expected.as_object().unwrap() {
        assert!(found[name] == *expected, "the results differ in their {name}");
    }
}
