//! Why a parcel did not travel.

use crate::relay::complaint::{Complaint, joined};
use crate::retry::{Retry, Retryable};

/// Why a parcel cannot be sent or fetched.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParcelError {
    /// It has more bytes than a parcel can hold, or than the receiver will take.
    #[error("it has {size} bytes, and {most} is the most")]
    TooLarge {
        /// The bytes that it has, or that its index claims.
        size: u64,
        /// The limit.
        most: usize,
    },
    /// The index or a piece has the right hash, but is not what a parcel is made of.
    #[error("it is not packed as this release packs a parcel")]
    Malformed,
    /// No relay gave the index in time.
    #[error("no relay has it{}", in_brackets(.0))]
    NotFound(Vec<Complaint>),
    /// No relay gave one of the remaining pieces in time.
    #[error("no relay has {missing} of its {pieces} pieces{}", in_brackets(.complaints))]
    Incomplete {
        /// How many pieces did not come.
        missing: usize,
        /// How many pieces there are.
        pieces: usize,
        /// The relays that were refusing us or could not be reached.
        complaints: Vec<Complaint>,
    },
    /// No relay took all pieces. There is a complaint about each.
    #[error("no relay will carry it{}", in_brackets(.0))]
    NoneTakes(Vec<Complaint>),
}

impl Retryable for ParcelError {
    fn retry(&self) -> Retry {
        match self {
            Self::TooLarge { .. } | Self::Malformed => Retry::Never,
            Self::NotFound(_) | Self::Incomplete { .. } | Self::NoneTakes(_) => Retry::AfterChange,
        }
    }
}

fn in_brackets(complaints: &[Complaint]) -> String {
    if complaints.is_empty() { String::new() } else { format!(" ({})", joined(complaints)) }
}
