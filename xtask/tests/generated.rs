//! The committed verifiers, fixtures and bytecode are what the sources give.

use std::process::Command;

#[test]
fn no_generated_file_is_stale() {
    let check = Command::new(env!("CARGO_BIN_EXE_xtask")).args(["generate", "--check"]).output();
    let check = check.unwrap();
    assert!(check.status.success(), "{}", String::from_utf8_lossy(&check.stderr));
}
