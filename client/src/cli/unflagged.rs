//! Options for a command that nobody has typed.

use anyhow::Result;
use clap::{Args, Command};

/// The options as they are with no flags: their defaults, and whatever the environment sets.
pub(super) fn unflagged<T: Args>() -> Result<T> {
    let no_flags =
        T::augment_args(Command::new("unflagged")).try_get_matches_from(["unflagged"])?;
    Ok(T::from_arg_matches(&no_flags)?)
}
