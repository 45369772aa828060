//! The front ends of a session: the full screen, plain lines, JSON lines and the demo.

pub mod demo;
mod gallery;
pub mod lines;
pub mod program;
mod remote;
pub mod screen;

pub use remote::RemoteSession;
