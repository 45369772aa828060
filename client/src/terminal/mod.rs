//! Standard input and output, the full screen, and Ctrl-C.

mod footer;
mod full_screen;
mod input;
pub mod interrupt;
mod output;
mod wrapping;

pub use footer::Footer;
pub use full_screen::{FullScreen, has_screen, key_line, outline, panel};
pub use input::{TypedLines, confirm, read_lines, read_lines_up_to};
pub use output::{FOG, Program, attach_output, detach_output, note, say};
pub use wrapping::wrap;
