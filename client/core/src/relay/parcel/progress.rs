//! How far a parcel has come.

/// How much of a parcel has travelled, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The bytes that have arrived.
    pub done: usize,
    /// All bytes.
    pub total: usize,
}
