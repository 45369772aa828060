//! The files of a new game.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::manifest;
use super::name::Name;
use super::source::{EXAMPLE, Source};

/// The files and folders of the example that a new game gets, under its own name.
const COPIED: [&str; 5] = [".gitignore", "README.md", "contracts", "src", "tests"];
/// The example's tests of what only a checkout has, such as the manual.
const CHECKOUT_TESTS: &str = "tests/checkout.rs";
/// Where a checkout has the Solidity that games import.
const SOLIDITY: &str = "contracts/src";
/// Where a new game has its copy of that.
const SOLIDITY_COPY: &str = "lib/fogbound";

/// Each file's path in the game's folder, and its text.
pub fn files(source: &Source, name: &Name) -> Result<Vec<(PathBuf, String)>> {
    let foundry = source.read(format!("{EXAMPLE}/foundry.toml"))?;
    let mut files = vec![
        ("Cargo.toml".into(), manifest::of(source, name)?),
        // Cargo keeps the versions with which Fogbound was tested, and drops what the game does not need.
        ("Cargo.lock".into(), source.read("Cargo.lock")?),
        ("rustfmt.toml".into(), source.read("rustfmt.toml")?),
        ("foundry.toml".into(), foundry.replace(&format!("../../{SOLIDITY}"), SOLIDITY_COPY)),
    ];

    let example = source.root().join(EXAMPLE);
    for part in COPIED {
        for path in list(WalkDir::new(example.join(part)), &example)? {
            if path != Path::new(CHECKOUT_TESTS) {
                let text = source.read(Path::new(EXAMPLE).join(&path))?;
                files.push((name.rename(&path.to_string_lossy()).into(), name.rename(&text)));
            }
        }
    }

    // The folders below it hold the built-in games.
    let solidity = source.root().join(SOLIDITY);
    for path in list(WalkDir::new(&solidity).max_depth(1), &solidity)? {
        let text = source.read(Path::new(SOLIDITY).join(&path))?;
        files.push((Path::new(SOLIDITY_COPY).join(path), text));
    }
    Ok(files)
}

/// The paths below `base` of the files that a walk finds. It leaves out what an editor or a desktop hides there.
fn list(walk: WalkDir, base: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in walk {
        let entry = entry.context("that version of Fogbound lacks a part of the example")?;
        let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        if entry.file_type().is_file() && !is_hidden {
            paths.push(entry.path().strip_prefix(base)?.to_owned());
        }
    }
    Ok(paths)
}
