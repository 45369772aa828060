//! Why a host and a guest do not play after all.

use crate::text::printable;

/// Why a match that a guest has asked for does not start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Parting {
    #[error("the host does not answer on the relays, and has most likely left")]
    HostGone,
    #[error("the offer is taken: the host plays somebody else")]
    Taken,
    #[error("the host has withdrawn the offer")]
    Withdrawn,
    /// It holds the host's own words, which may be any text.
    #[error("the host has turned your deposit away, saying: {:.120}", printable(.0))]
    Refused(String),
    #[error("another guest has left the table")]
    TableChanged,
    #[error("the other deposits did not come in time")]
    Overdue,
    #[error("the match was called off")]
    Cancelled,
}
