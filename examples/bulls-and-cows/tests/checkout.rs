//! The example against the rest of Fogbound's checkout. `fog new` leaves this file out.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[test]
fn the_generated_files_are_fresh() {
    let path = env::var_os("PATH").unwrap_or_default();
    let path = [Path::new(CHECKOUT).join(".tools")].into_iter().chain(env::split_paths(&path));
    let mut generate = Command::new(env!("CARGO_BIN_EXE_generate"));
    generate.arg("--check").env("PATH", env::join_paths(path).unwrap());
    let output = generate.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_guide_quotes_the_real_code() {
    let guide = fs::read_to_string(Path::new(CHECKOUT).join("docs/your-game.md")).unwrap();
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let folders = ["src", "src/bin", "contracts", "../../client/src/games/lasers"].into_iter();
    let files = folders.flat_map(|folder| fs::read_dir(folder).unwrap().map(Result::unwrap));
    let code: String = files.filter_map(|file| fs::read_to_string(file.path()).ok()).collect();
    let blocks = guide.split("```").skip(1).step_by(2);
    let quotes: Vec<&str> = blocks
        .filter_map(|block| block.strip_prefix("rust").or(block.strip_prefix("solidity")))
        .collect();
    assert!(quotes.len() >= 7);
    for quote in quotes {
        assert!(squeezed(&code).contains(&squeezed(quote)), "{quote}");
    }
}
