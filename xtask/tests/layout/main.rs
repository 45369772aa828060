//! The client's layout: no cycles of files, and dependencies that run one way.

mod cycles;
mod dependencies;
mod modules;
