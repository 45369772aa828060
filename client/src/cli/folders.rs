//! Where each command keeps its files, and which folder all commands share.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use directories::ProjectDirs;

/// The folder inside `fog`'s that holds the data folders of other crates' commands.
const OTHER_COMMANDS: &str = "commands";

/// The folders of one command.
#[derive(Clone)]
pub(super) struct Folders {
    /// The folder that takes the place of the platform's folders.
    pub chosen: Option<PathBuf>,
    /// The first of the command's games that `fog` lacks. The process's name would not do, since renaming a
    /// program must not hide its matches.
    pub own_game: Option<&'static str>,
}

impl Folders {
    /// The folder for the command's matches, and for all that belongs to them.
    pub fn data(&self) -> Result<PathBuf> {
        self.chosen.clone().map_or_else(|| usual_data(self.own_game), Ok)
    }

    /// The folder for what a player sets up only once. That is `fog`'s, unless one outside it was chosen.
    pub fn shared(&self) -> Result<PathBuf> {
        let is_among_usual = |chosen: &Path| {
            usual_data(None).is_ok_and(|fogs| chosen.parent() == Some(&fogs.join(OTHER_COMMANDS)))
        };
        let apart = self.chosen.clone().filter(|chosen| !is_among_usual(chosen));
        apart.map_or_else(|| usual_data(None), Ok)
    }

    /// The folder for what can be made again.
    pub fn cache(&self) -> Result<PathBuf> {
        self.chosen.clone().map_or_else(|| Ok(platform()?.cache_dir().to_owned()), Ok)
    }

    /// The data folders of the other commands that share with this one.
    pub fn others(&self) -> Result<Vec<PathBuf>> {
        let shared = self.shared()?;
        let commands = fs::read_dir(shared.join(OTHER_COMMANDS)).into_iter().flatten().flatten();
        let mut folders: Vec<PathBuf> = commands.map(|it| it.path()).chain([shared]).collect();
        let own = self.data()?.canonicalize().ok();
        folders.retain(|folder| folder.canonicalize().ok() != own);
        folders.sort();
        Ok(folders)
    }

    /// The name under which `deploy` writes its file for this chain.
    pub fn deployment_file(&self, chain_id: u64) -> PathBuf {
        let game = self.own_game.map(|game| format!("{}-", file_name(game)));
        format!("fogbound-{}{chain_id}.json", game.unwrap_or_default()).into()
    }
}

/// The default data folder of the command that is named after this game, or without one that of `fog`.
pub(super) fn usual_data(own_game: Option<&str>) -> Result<PathBuf> {
    let fogs = platform()?.data_local_dir().to_owned();
    Ok(match own_game {
        Some(game) => fogs.join(OTHER_COMMANDS).join(file_name(game)),
        None => fogs,
    })
}

fn platform() -> Result<ProjectDirs> {
    ProjectDirs::from("", "", "fogbound").context("there is no home folder: pass --data-dir")
}

/// A game's name as one part of a path.
fn file_name(game: &str) -> String {
    game.replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
}
