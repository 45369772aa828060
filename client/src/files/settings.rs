//! What `fog setup` remembers for later commands.
//!
//! A node's address may hold an API key, so the file is for its owner alone.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use verifier_gen::files;

use super::private::write_private;
use crate::terminal::FOG;

const FORMAT_VERSION: u64 = 1;
const LARGEST_FILE: u64 = 64 << 10;

/// What a player has told `fog setup`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The addresses of the nodes to use when none is named.
    pub nodes: Vec<String>,
    /// What other players see as the player's name.
    pub name: String,
}

impl Settings {
    /// The settings in this file, or empty ones if it is missing.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let damaged = || format!("{path:?} is damaged: delete it, and run `{FOG} setup` again");
        let json = files::read_json_up_to(path, LARGEST_FILE).with_context(damaged)?;
        let version = json["format"].as_u64().with_context(damaged)?;
        ensure!(version == FORMAT_VERSION, "{path:?} is in format {version}: upgrade {FOG}");
        serde_json::from_value(json).with_context(damaged)
    }

    /// Replaces the file.
    pub fn write(&self, path: &Path) -> Result<()> {
        let mut json = serde_json::to_value(self)?;
        json["format"] = FORMAT_VERSION.into();
        write_private(path, format!("{json:#}\n").as_bytes())
            .with_context(|| format!("cannot write {path:?}"))
    }
}
