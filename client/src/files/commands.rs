//! Which command plays which game, so that one command can send a player to another.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use verifier_gen::files;

use super::private::write_private;

const FORMAT_VERSION: u64 = 1;
const LARGEST_FILE: u64 = 64 << 10;

/// The file in which each command of another crate notes its games. It serves only advice.
pub struct CommandsFile(pub PathBuf);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Contents {
    format: u64,
    /// The name of a command, by the name of a game.
    games: BTreeMap<String, String>,
}

impl CommandsFile {
    /// The file's contents. One that is missing or damaged counts as empty.
    fn read(&self) -> Contents {
        let file = files::read_at_most(&self.0, LARGEST_FILE).unwrap_or_default();
        serde_json::from_slice(&file).unwrap_or_default()
    }

    /// The command that last had this game, unless a shell would take its name for more than a word.
    pub fn command_of(&self, game: &str) -> Option<String> {
        let Contents { format, mut games } = self.read();
        let is_plain = |name: &String| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        games.remove(game).filter(|name| format == FORMAT_VERSION && is_plain(name))
    }

    /// Notes that `command` has these games.
    pub fn note(&self, command: &str, games: &[&str]) -> Result<()> {
        let mut contents = self.read();
        ensure!(contents.format <= FORMAT_VERSION, "{:?} is in a newer format", self.0);
        let before = contents.games.clone();
        contents.games.extend(games.iter().map(|&game| (game.to_owned(), command.to_owned())));
        if contents.games != before {
            contents.format = FORMAT_VERSION;
            write_private(&self.0, &serde_json::to_vec_pretty(&contents)?)?;
        }
        Ok(())
    }
}
