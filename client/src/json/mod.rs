//! The JSON lines with which another program plays or watches. `docs/programs.md` describes them.

mod answer;
mod event;
mod reporter;
mod schema;

pub use answer::{Answer, True, read_answers};
pub use event::Event;
pub(crate) use reporter::Reporter;
pub use schema::GameSchemas;
