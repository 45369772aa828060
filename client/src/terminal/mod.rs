//! Standard input and output, the full screen, and Ctrl-C.

mod full_screen;
mod input;
pub mod interrupt;
mod output;

pub use full_screen::{FullScreen, has_screen, key_line, outline, panel};
pub use input::{confirm, read_lines, read_lines_up_to};
pub use output::{FOG, Program, attach_output, detach_output, note, say};
