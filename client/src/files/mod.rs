//! What the command keeps on disk: the journal, keys, caches, deployments, results, settings and wallets.

mod access;
mod cache;
mod commands;
mod deployment;
mod journal;
mod journal_file;
mod key_folder;
mod keystore;
mod personal_keys;
mod private;
mod results;
mod settings;

pub(crate) use access::{Access, AccessFolder};
pub use cache::FolderCache;
pub(crate) use commands::CommandsFile;
pub(crate) use deployment::DeploymentFile;
pub(crate) use journal::open_journal_sharing;
pub use journal::{JOURNAL_FILE, export_journal, import_journal, open_journal};
pub use key_folder::{KeyFolders, holds_keys, read_keys, write_keys};
pub(crate) use keystore::Keystore;
pub use personal_keys::PersonalKeyFolder;
pub use private::{create_private_folder, write_private};
pub(crate) use results::ResultsFile;
pub(crate) use settings::Settings;
