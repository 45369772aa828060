//! The menu that `fog` alone opens. It only picks a command, and shows that command for the next time.

mod entries;
mod list;
mod pages;

pub(super) use entries::Picked;
pub(super) use pages::{Menu, goes_back};
