//! `fog play --json`, as another program sees it.

mod answers;
mod games;
mod manual;
mod process;
mod schemas;
mod secrets;
