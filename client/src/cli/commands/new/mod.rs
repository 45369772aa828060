//! `fog new`: writes a working game into a folder of its own.
//!
//! The game is the example of bulls and cows under a new name. It is read from the very Fogbound that it
//! will depend on, so its code, its Solidity and its locked versions always fit that one.

mod manifest;
mod name;
mod source;
mod template;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use self::name::Name;
use self::source::SourceOptions;
use crate::terminal::say;

#[derive(Args)]
#[group(id = "new")]
pub struct Options {
    /// The name of the game, of its command and of its folder, such as treasure-hunt
    name: String,
    #[command(flatten)]
    source: SourceOptions,
}

pub fn run(options: &Options) -> Result<()> {
    let name = Name::new(&options.name)?;
    let folder = Path::new(name.as_str());
    ensure_free(folder)?;
    let source = options.source.open()?;
    let files = template::files(&source, &name)?;
    write_whole(folder, &files).with_context(|| format!("cannot write {folder:?}"))?;
    say(format!(
        "Wrote the game {name}, which depends on {}. It is bulls and cows until you change it.\n\
         Play it, and then read its README.md. The first build takes some minutes.\n  \
         cd {name}\n  \
         cargo run -- play {name}",
        source.describe()
    ))
}

/// Fails unless the folder is missing or empty.
fn ensure_free(folder: &Path) -> Result<()> {
    match fs::symlink_metadata(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Ok(found) if !found.is_dir() => bail!("a file named {folder:?} is in the way"),
        _ => {}
    }
    let mut entries = fs::read_dir(folder).with_context(|| format!("cannot read {folder:?}"))?;
    ensure!(entries.next().is_none(), "the folder {folder:?} is not empty: choose another name");
    Ok(())
}

/// Writes the files into a folder that appears whole or not at all.
fn write_whole(folder: &Path, files: &[(PathBuf, String)]) -> Result<()> {
    let temporary = tempfile::tempdir_in(".")?;
    let draft = temporary.path().join(folder);
    for (path, text) in files {
        let path = draft.join(path);
        fs::create_dir_all(path.parent().context("a file has no folder")?)?;
        fs::write(path, text)?;
    }
    // The new name changes the order of imports and the length of lines. The game works without rustfmt too.
    let paths = files.iter().map(|(path, _)| path);
    let sources = paths.filter(|path| path.extension().is_some_and(|it| it == "rs"));
    _ = Command::new("rustfmt").arg("--edition=2024").args(sources).current_dir(&draft).output();
    if folder.exists() {
        fs::remove_dir(folder)?;
    }
    Ok(fs::rename(draft, folder)?)
}
