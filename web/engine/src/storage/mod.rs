//! What the page's engine stores: SQLite databases in the browser's private file system.
//!
//! ```text
//! fogbound/guard          A file that one worker holds open, so that no other can use the next three
//! fogbound/friendly       The journal of all friendly matches, and the personal keys and standing offer
//! fogbound/shelf          The list of practice matches, and their development keys
//! fogbound/practice/ID    One practice match's journal and chain
//! fogbound/stakes-guard   A file that the worker for stakes holds open
//! fogbound/stakes         The journal of all matches for stakes, their personal keys, and the play accounts
//! ```

mod belongings;
mod browser;
mod database;
mod folder;
mod friendly;
mod practice;
mod shelf;
mod stakes;

pub use browser::StorageError;
pub use folder::Storage;
pub use friendly::FriendlyStore;
pub use practice::{PracticeFacts, PracticeStore};
pub use shelf::Shelf;
pub use stakes::{AccountNotes, Source, StakesStore};
