//! The journal: its file, its locks, a disk that fails, damage, and moving it to another machine.

mod damage;
#[cfg(unix)]
mod disk;
mod file;
mod flips;
mod locks;
pub mod sample;
mod speed;
mod transfer;
