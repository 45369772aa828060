//! The Fogbound that a new game depends on: a checkout, or a commit of a repository.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Args;
use fogbound_core::chain::Url;
use fogbound_core::text::{printable, quoted};
use tempfile::TempDir;

use crate::terminal::note;

/// The folder of a checkout from which a new game is made.
pub const EXAMPLE: &str = "examples/bulls-and-cows";

#[derive(Args)]
pub struct SourceOptions {
    /// Depend on this checkout of Fogbound [default: the one that holds the current folder, or this command]
    #[arg(long, value_name = "FOLDER", conflicts_with = "git")]
    path: Option<PathBuf>,
    /// Depend on the repository of Fogbound at this URL, which is cloned with git
    #[arg(long, value_name = "URL")]
    git: Option<String>,
    /// The commit, tag or branch of that repository. The game is pinned to its commit [default: HEAD]
    #[arg(long, value_name = "REVISION", requires = "git")]
    rev: Option<String>,
}

/// One version of Fogbound, with its files at hand.
pub enum Source {
    Checkout(PathBuf),
    Repository { url: Url, commit: String, clone: TempDir },
}

impl SourceOptions {
    /// Finds the checkout, or clones the repository.
    pub fn open(&self) -> Result<Source> {
        let source = match (&self.git, &self.path) {
            (Some(url), _) => clone(url, self.rev.as_deref().unwrap_or("HEAD"))?,
            (None, Some(path)) => Source::Checkout(
                path.canonicalize().with_context(|| format!("cannot read {path:?}"))?,
            ),
            (None, None) => Source::Checkout(nearby_checkout().context(
                "a game depends on Fogbound's source: pass its checkout to --path, or the URL of its \
                 repository to --git",
            )?),
        };
        ensure!(
            is_checkout(source.root()),
            "{} is not Fogbound's source: it has no {EXAMPLE}",
            source.describe()
        );
        Ok(source)
    }
}

impl Source {
    /// The folder with the workspace's `Cargo.toml`.
    pub fn root(&self) -> &Path {
        match self {
            Self::Checkout(root) => root,
            Self::Repository { clone, .. } => clone.path(),
        }
    }

    /// Reads one of its files.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<String> {
        let path = path.as_ref();
        fs::read_to_string(self.root().join(path))
            .with_context(|| format!("cannot read {path:?} in {}", self.describe()))
    }

    /// Says which Fogbound this is.
    pub fn describe(&self) -> String {
        match self {
            Self::Checkout(root) => format!("the folder {root:?}"),
            Self::Repository { url, commit, .. } => format!("commit {commit:.12} of {url}"),
        }
    }
}

fn is_checkout(folder: &Path) -> bool {
    folder.join(EXAMPLE).join("Cargo.toml").is_file()
}

/// The checkout that holds the current folder, or else the running command.
fn nearby_checkout() -> Option<PathBuf> {
    let mut places = [env::current_dir(), env::current_exe()].into_iter().flatten();
    places.find_map(|place| place.ancestors().find(|it| is_checkout(it)).map(Path::to_owned))
}

fn clone(url: &str, revision: &str) -> Result<Source> {
    // Cargo takes neither a plain path nor the short form of an SSH address.
    let parsed = Url::parse(url).ok().filter(|url| !url.cannot_be_a_base());
    let url = parsed.with_context(|| {
        format!(
            "--git takes a URL that starts with https://, ssh:// or file://, not {}",
            quoted(url)
        )
    })?;
    note(format!("Cloning {url}…"));
    let clone = TempDir::new()?;
    git(clone.path(), &["clone", "--quiet", "--no-checkout", "--", url.as_str(), "."])?;
    let find = |name: &str| {
        let commit = format!("{name}^{{commit}}");
        git(clone.path(), &["rev-parse", "--verify", "--end-of-options", &commit]).ok()
    };
    let commit = find(revision).or_else(|| find(&format!("origin/{revision}")));
    let commit = commit
        .with_context(|| format!("{url} has no commit, tag or branch {}", quoted(revision)))?;
    git(clone.path(), &["checkout", "--quiet", "--detach", &commit])?;
    Ok(Source::Repository { url, commit, clone })
}

/// Runs git in a folder, and gives what it prints.
fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    let mut git = Command::new("git");
    // Inside one of git's hooks, these would point it at the person's own repository.
    for variable in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
        git.env_remove(variable);
    }
    let output = git.args(arguments).current_dir(folder).output();
    let output = output.context("cannot run git: install it, or pass a checkout to --path")?;
    let [out, err] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    ensure!(output.status.success(), "git {} failed: {}", arguments[0], printable(err.trim()));
    Ok(out.trim().to_owned())
}
