//! Checked rows of any table. Nothing else in the journal reads or writes a row.

mod reading;
mod row;
mod search;
mod writing;

pub(super) use reading::{first_good, good, read};
pub(super) use row::Row;
pub(super) use search::{Wanted, search};
pub(super) use writing::{add, adopt, ensure, newcomers, put, remove, set};
