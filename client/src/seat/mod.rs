//! The front ends of a session: the full screen, plain lines, JSON lines and the demo.

pub mod demo;
mod gallery;
pub mod lines;
pub mod program;
mod remote;
pub mod screen;
mod table_lines;

pub use remote::RemoteSession;
